"""What other programs see: the MCP tools, the server, the Hermes plugin and the page's script object."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters

import graphmem
from graphmem.server.page_door import ROUTES
from tests.release.command_surface import run
from tests.release.json_surface import note_keys, write_vault

# Read before any test hides the environment.
CHROMIUM = os.environ.get("GRAPHMEM_CHROMIUM") or next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
_QUIET = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]

PACKAGE_ROOT = Path(graphmem.__file__).parents[1]
"""A child process starts here, so that it runs the graphmem under test and not another that is installed."""


def mcp_tools(folder):
    pinned = ["--db", str(folder / "mcp.db"), "--space", "shared", "--tz", "UTC"]
    arguments = ["-E", "-m", "graphmem", *pinned, "mcp", "--origin", "agent"]

    async def listing():
        server = StdioServerParameters(command=sys.executable, args=arguments, cwd=PACKAGE_ROOT)
        async with Client(server) as client:
            return (await client.list_tools()).tools

    return {
        tool.name: {"read only": tool.annotations.read_only_hint, "arguments": _arguments(tool.input_schema)}
        for tool in asyncio.run(listing())
    }


def _arguments(schema):
    found = {}
    for name, about in schema["properties"].items():
        found[name] = {"types": [each["type"] for each in about.get("anyOf", [about])]}
        found[name] |= {key: about[key] for key in ("enum", "default") if key in about}
        found[name] |= {"required": True} if name in schema.get("required", ()) else {}
    return found


def server(folder):
    db = folder / "served.db"
    run("--db", db, "add", "Olena", "knows", "Taras")
    command = [sys.executable, "-E", "-m", "graphmem", "--db", db, "--json", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=PACKAGE_ROOT) as serving:
        try:
            printed = {"serve": list(json.loads(serving.stdout.readline()))}
            printed["viz --live"] = list(json.loads(run("--db", db, "--json", "viz", "--live")[1]))
        finally:
            serving.terminate()
    routes = {
        f"{route.method} {route.path}": {"arguments": _arguments(route.arguments.model_json_schema())}
        for route in ROUTES
    }
    return {"json": printed, "routes": routes}


def hermes_plugin(folder):
    code, _, err = run("--db", folder / "hermes.db", "install-hermes", folder)
    assert code == 0, err
    plugin = folder / "plugins" / "graphmem"
    pinned = json.loads((plugin / "graphmem.json").read_bytes())
    return {
        "files": sorted(file.name for file in plugin.iterdir()),
        "graphmem.json": list(pinned),
        "tools": {tool["name"]: {"arguments": _arguments(tool["parameters"])} for tool in pinned["tools"]},
    }


def page(folder):
    from playwright.sync_api import sync_playwright

    with graphmem.Memory(folder / "page.db", "UTC") as memory:
        memory.import_(write_vault(folder / "drawn"))
        address = Path(memory.viz().path).as_uri()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)
        tab = browser.new_context(offline=True).new_page()
        tab.goto(f"{address}#at=2020&ghosts=1")
        tab.wait_for_selector("html[data-ready]", timeout=60_000)
        found = {
            "members": tab.evaluate(
                "Object.fromEntries(Object.keys(graphmem).map((key) => [key, typeof graphmem[key]]))"
            ),
            "ready": tab.evaluate("graphmem.ready"),
            "state() at #at=2020&ghosts=1": tab.evaluate("graphmem.state()"),
            "kinds of node": sorted({node["kind"] for node in tab.evaluate("graphmem.nodes()")}),
            "network has the facts' ids": tab.evaluate(
                "graphmem.edges().every(({id}) => graphmem.network.body.data.edges.get(id))"
            ),
        }
        for call in ("facts()", "edges()", "nodes()", "counts()"):
            found[call] = note_keys(tab.evaluate(f"graphmem.{call}"), {})
        for changes in (
            {"at": "2024", "relation": ["lives_in"]},
            {"at": "2020", "compare": "2024", "ghosts": None, "relation": ["lives_in", "knows"]},
        ):
            tab.evaluate("(changes) => graphmem.set(changes)", changes)
            found[f"facts() after set({json.dumps(changes)})".replace('"', "'")] = sorted(
                f"{fact['subject']} {fact['relation']} {fact['object']}: {fact['standing']}"
                for fact in tab.evaluate("graphmem.facts()")
            )
        browser.close()
    return found
