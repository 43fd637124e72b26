"""The ways in that releases wrote into scripts, crontabs and agents' homes, which no upgrade rewrites."""

import json
import pkgutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from graphmem.commands import main
from tests.release.agent_surface import PACKAGE_ROOT

ROOT = Path(__file__).parents[2]
REMEMBER = {
    "subject": "Taras",
    "relation": "plays",
    "object": "chess",
    "is_value": True,
    "since": "2020",
    "until": "",
    "quote": "Taras plays chess",
    "origin": "agent",
}


def python(*arguments, lines=()):
    text = "".join(f"{json.dumps(line)}\n" for line in lines)
    command = [sys.executable, "-E", "-m", *map(str, arguments)]
    done = subprocess.run(command, input=text, capture_output=True, text=True, cwd=PACKAGE_ROOT, timeout=120)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_script():
    scripts = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["scripts"]
    assert pkgutil.resolve_name(scripts["graphmem"]) is main


def test_the_module(db, memory):
    memory.add("Olena", "lives_in", "Lisbon", from_="2023")
    [[fact]] = python("graphmem", "--db", db, "--json", "at", "2024")
    assert fact["object"] == "Lisbon"


def tool(name, may_write=True, /, **arguments):
    return {"do": "tool", "name": f"graphmem_{name}", "arguments": arguments, "may_write": may_write}


@pytest.mark.parametrize("bridge", ["graphmem.agents.hermes_bridge", "graphmem.agents.bridge"])
def test_the_bridge_answers_the_plugin_that_was_installed(bridge, db, memory, tmp_path):
    (tmp_path / "vault").mkdir()
    (tmp_path / "vault/Olena.md").write_text("Paints harbours.\n\nlives_in:: [[Lisbon]] (from 2023)\n")
    memory.import_(tmp_path / "vault")
    memory.owner("Olena")
    memory.add("Olena", "knows", "Rui", from_="2020")
    plugin = tmp_path / "plugins/graphmem"
    (plugin / "pending").mkdir(parents=True)
    pinned = {
        "installed_by": "graphmem",
        "command": [sys.executable, "-E", "-P", "-m", bridge],
        "db": str(db),
        "space": "hermes",
        "origin": "agent",
        "tz": None,
        "config": None,
        "tools": [],
    }
    (plugin / "graphmem.json").write_text(json.dumps(pinned))
    turn = {"user": "My bike is a Brompton.", "assistant": "Noted.", "conversation": "s1", "in_group": False}
    spooled = plugin / "pending" / f"1735689600500000000-{'0' * 32}.json"
    spooled.write_text(json.dumps(turn | {"time": 1735689600.5}))
    exchanges = [
        ({"do": "drain"}, "text", ""),
        ({"do": "prefetch", "query": "", "brief": True}, "text", "Lisbon"),
        ({"do": "prefetch", "query": "Where does Olena live?", "brief": False}, "text", "Lisbon"),
        (tool("recall", question="Where does Olena live?", date="2024", budget=900), "text", "Lisbon"),
        (
            tool("facts", False, subject="Olena", relation="lives_in", object="", date="2024"),
            "text",
            "Lisbon",
        ),
        (tool("history", subject="Olena", relation="lives_in"), "text", "Lisbon"),
        (tool("read_note", name="Olena", date="", page=1), "text", "Paints harbours"),
        (tool("remember", **REMEMBER), "text", "Taras plays chess"),
        (tool("retire", subject="Taras", relation="plays", object="chess", date="2024"), "text", "chess"),
        (tool("remember", False, **REMEMBER), "error", ""),
        (tool("history"), "error", "subject"),
        (tool("unheard_of"), "error", ""),
    ]

    requests = [request | {"id": number} for number, (request, _, _) in enumerate(exchanges)]
    answers = {each["id"]: each for each in python(bridge, plugin, lines=requests)}

    for number, (request, key, words) in enumerate(exchanges):
        assert answers[number].keys() & {"text", "error"} == {key}, (request, answers[number])
        assert words in answers[number][key], request
    assert not spooled.exists()
    [hit] = [hit for hit in memory.search("Brompton", only="passages") if "Brompton" in hit.text]
    assert (hit.space, hit.origin, hit.conversation, hit.said_at.year) == ("hermes", "user", "s1", 2025)
