"""Records what a release offers: `python -m tests.release.record`, at the release's commit.

First add any new public module to `python_surface.py`, and run any new command in `json_surface.py`.
A released record is never written again.
"""

import json
import os
import tempfile
from importlib.metadata import version
from pathlib import Path
from unittest import mock

from tests.release import agent_surface, command_surface, json_surface, python_surface

FOLDER = Path(__file__).parent
_WIDTH = 120
_NOT_RUN = {"graphmem", "mcp", "serve", "hook"}
"""They speak their own protocols."""


def surface(folder):
    return {
        "names": python_surface.names(python_surface.public_paths()),
        "objects": python_surface.objects(folder),
        "commands": command_surface.commands(),
        "json": json_surface.json_keys(folder),
        "mcp": agent_surface.mcp_tools(folder),
        "server": agent_surface.server(folder),
        "hermes": agent_surface.hermes_plugin(folder),
        "page": agent_surface.page(folder),
    }


def laid_out(value, indent=""):
    """JSON with a list, or a small mapping, on one line."""
    line = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, dict) or len(indent + line) <= _WIDTH:
        return line
    inner = f"{indent}  "
    entries = (f"{inner}{json.dumps(key)}: {laid_out(each, inner)}" for key, each in value.items())
    return "{\n" + ",\n".join(entries) + f"\n{indent}}}"


def record(target):
    assert not target.exists(), f"{target.name} is recorded already"
    with tempfile.TemporaryDirectory() as name:
        with mock.patch.dict(os.environ, {"HOME": name, "PATH": os.environ["PATH"]}, clear=True):
            found = surface(Path(name))
        not_run = {command.split()[-1] for command in found["commands"]} - _NOT_RUN - found["json"].keys()
        assert not not_run, f"run {not_run} in json_surface.py"
        text = laid_out(found) + "\n"
        assert name not in text
    target.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    record(FOLDER / f"surface-{version('graphmem')}.json")
