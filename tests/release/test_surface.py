"""All that a release offered is still there. `python -m tests.release.record` adds a release."""

import json
import os
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.release import agent_surface, command_surface, json_surface, python_surface
from tests.release.comparing import losses

RECORDS = {
    file.stem: json.loads(file.read_text(encoding="utf-8"))
    for file in sorted(Path(__file__).parent.glob("surface-*.json"))
}


def assert_kept(part, found):
    assert RECORDS
    lost = [each for name, record in RECORDS.items() for each in losses(record.get(part, {}), found, name)]
    assert not lost, "\n".join(lost)


def test_python_names_keep_their_places_and_signatures():
    paths = {path for record in RECORDS.values() for path in record["names"] if ":" in path}
    assert_kept("names", python_surface.names(paths))


def test_the_objects_that_memory_hands_out(tmp_path):
    assert_kept("objects", python_surface.objects(tmp_path))


def test_commands_take_what_they_took():
    assert_kept("commands", command_surface.commands())


def test_json_has_every_key(tmp_path):
    assert_kept("json", json_surface.json_keys(tmp_path))


def test_the_mcp_tools(tmp_path):
    assert_kept("mcp", agent_surface.mcp_tools(tmp_path))


def test_the_server(tmp_path):
    assert_kept("server", agent_surface.server(tmp_path))


def test_the_hermes_plugin(tmp_path):
    assert_kept("hermes", agent_surface.hermes_plugin(tmp_path))


def test_the_script_object_of_the_page(tmp_path):
    if not (agent_surface.CHROMIUM and find_spec("playwright")):
        do_without = pytest.fail if os.environ.get("CI") else pytest.skip
        do_without("needs playwright, and Chromium on the path or in GRAPHMEM_CHROMIUM")
    assert_kept("page", agent_surface.page(tmp_path))


@pytest.mark.parametrize(
    ("today", "is_kept"),
    [
        (lambda a, b=1, *, c=2: None, True),
        (lambda a, b=1, new=0, *, c=2, newer=0: None, True),
        (lambda a=0, b=1, c=2: None, True),
        (lambda a, *, c=2: None, False),
        (lambda renamed, b=1, *, c=2: None, False),
        (lambda a, new=0, b=1, *, c=2: None, False),
        (lambda a, *, b=1, c=2: None, False),
        (lambda a, /, b=1, *, c=2: None, False),
        (lambda a, b=0, *, c=2: None, False),
        (lambda a, b, *, c=2: None, False),
        (lambda a, b=1, *, c=2, new: None, False),
    ],
)
def test_a_signature_may_only_grow(today, is_kept):
    released = python_surface.described(lambda a, b=1, *, c=2: None)
    assert (losses(released, python_surface.described(today)) == []) is is_kept
