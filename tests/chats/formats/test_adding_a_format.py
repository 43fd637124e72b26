"""The walk-through in docs/adding-a-chat-format.md, run as it is written."""

import re
from pathlib import Path

import pytest

from graphmem.chats.formats import registry
from graphmem.importing import importer
from tests.chats.formats.helpers import write

PAGE = Path(__file__).parents[3] / "docs" / "adding-a-chat-format.md"
BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.S))


@pytest.fixture(autouse=True)
def pigeon(monkeypatch):
    module = {}
    exec(BLOCKS["python"], module)
    monkeypatch.setitem(registry.FORMATS, "pigeon", module["FORMAT"])
    monkeypatch.setattr(importer, "FORMATS", (*importer.FORMATS, "pigeon"))


@pytest.mark.parametrize("options", [(), ("--format", "pigeon")])
def test_the_example_is_imported_as_the_page_shows(cli, memory, tmp_path, options):
    output = cli("import", write(tmp_path / "chat.jsonl", BLOCKS["json"]), *options)
    lines = [line.partition(" --db ")[0] for line in output.out.splitlines()]  # the page names no store
    assert lines[:2] == BLOCKS["console"].splitlines()[1:3]
    assert memory.search("Lisbon", only="passages")[0].text == "I moved to Lisbon."


def test_the_help_names_it(cli):
    assert "pigeon" in cli("import", "--help").out
