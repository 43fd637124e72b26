"""Every host is connected, checked and disconnected in the same way."""

import json
import shutil
from dataclasses import replace

import pytest
import yaml

from graphmem.agents.hosts import Launch
from graphmem.agents.hosts.connection import disconnect, plan, state
from graphmem.agents.hosts.hermes.install import install
from graphmem.agents.hosts.receipt import RECEIPT
from graphmem.agents.hosts.registry import HOSTS
from graphmem.core.errors import InputError
from tests.agents.scene import connect
from tests.support import everything_in

CONNECTORS = {name: host.connector for name, host in HOSTS.items() if host.connector}
HERMES, WAKU = CONNECTORS["hermes"], CONNECTORS["waku"]
every_host = pytest.mark.parametrize("connector", CONNECTORS.values(), ids=CONNECTORS)


@pytest.fixture
def home(tmp_path):
    (tmp_path / "host").mkdir()
    return tmp_path / "host"


@pytest.fixture
def launch(db):
    return Launch(db, "shared", "agent", None, None)


def problems(connector, home):
    return " ".join(problem.what for problem in state(connector, home, "mend").problems)


@every_host
def test_a_plan_writes_nothing_and_a_connection_leaves_nothing(connector, home, launch):
    planned = plan(connector, home, launch)
    assert everything_in(home) == {}
    assert state(connector, home, "mend").launch is None

    connect(connector, home, launch)
    assert {home / name for name, held in everything_in(home).items() if held} == set(planned.texts)
    assert state(connector, home, "mend").launch == launch
    assert plan(connector, home, launch).changes_nothing

    connect(connector, home, replace(launch, space="work"))
    assert state(connector, home, "mend").launch.space == "work"
    assert disconnect(connector, home).changed
    assert everything_in(home) == {}
    assert not disconnect(connector, home).changed


def test_a_linked_file_stays_linked_and_keeps_its_mode(home, launch, tmp_path):
    real = tmp_path / "dotfiles.yaml"
    real.write_bytes(b"# mine\r\nmemory:\r\n  provider: mem0\r\n")
    real.chmod(0o640)
    (home / "config.yaml").symlink_to(real)
    before = everything_in(home)
    connect(HERMES, home, launch)
    assert yaml.safe_load(real.read_bytes()) == {"memory": {"provider": "graphmem"}}
    (home / "plugins/graphmem/__pycache__").mkdir()
    (home / "plugins/graphmem/__pycache__/child.pyc").touch()
    disconnect(HERMES, home)
    assert everything_in(home) == before
    assert ((home / "config.yaml").is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)


def test_a_file_that_was_made_stays_once_the_user_has_added_to_it(home, launch):
    connect(WAKU, home, launch)
    held = json.loads((home / "mcp.json").read_bytes())
    (home / "mcp.json").write_text(json.dumps({"servers": [*held["servers"], {"name": "notes"}]}))
    disconnect(WAKU, home)
    assert everything_in(home) == {"mcp.json": b'{"servers": [{"name": "notes"}]}'}


@every_host
def test_a_skill_that_the_user_saved_comes_back(connector, home, launch):
    (home / connector.folder).mkdir(parents=True)
    (home / connector.folder / "SKILL.md").write_text("My own words.")
    before = everything_in(home)
    connect(connector, home, launch)
    connect(connector, home, replace(launch, space="work"))
    disconnect(connector, home)
    assert everything_in(home) == before


def test_turns_that_wait_outlast_a_disconnection(home, launch):
    folder = connect(HERMES, home, launch).folder
    (folder / "pending").mkdir()
    (turn := folder / "pending/1600000000000000000-a.json").write_text("{}")
    assert "1 turn in" in problems(HERMES, home)
    assert disconnect(HERMES, home).kept == [turn]
    connect(HERMES, home, launch)
    turn.unlink()
    disconnect(HERMES, home)
    assert everything_in(home) == {}


def test_a_copy_of_a_home_is_disconnected_and_not_the_original(home, launch, tmp_path):
    connect(HERMES, home, launch)
    before = everything_in(home)
    copy = shutil.copytree(home, tmp_path / "copy")
    disconnect(HERMES, copy)
    assert (everything_in(copy), everything_in(home)) == ({}, before)


def test_a_plugin_of_the_release_is_known_and_the_users_own_setting_is_named(home, launch):
    (install(home, launch) / RECEIPT).unlink()
    assert "memory.provider" in problems(HERMES, home)
    (home / "config.yaml").write_text("memory:\n  provider: graphmem\n")
    assert problems(HERMES, home) == ""
    assert [entry.keys for entry in disconnect(HERMES, home).still_set] == [("memory", "provider")]
    assert not (home / HERMES.folder).exists()


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        ("plugins/graphmem/child.py", None, "lacks child.py"),
        ("plugins/graphmem/child.py", "older", "another version"),
        ("config.yaml", "memory: {provider: mem0}", "memory.provider in"),
    ],
)
def test_what_is_broken_is_named_and_connecting_again_mends_it(home, launch, name, text, problem):
    connect(HERMES, home, launch)
    (home / name).write_text(text) if text else (home / name).unlink()
    assert problem in problems(HERMES, home)
    connect(HERMES, home, launch)
    assert problems(HERMES, home) == ""


def test_nothing_is_written_if_the_settings_cannot_be_read(home, launch):
    (home / "mcp.json").write_text("{oops")
    with pytest.raises(InputError, match=r"mcp\.json: line 1"):
        connect(WAKU, home, launch)
    assert everything_in(home) == {"mcp.json": b"{oops"}


def test_a_receipt_that_names_a_file_outside_its_folder_is_refused(home, launch):
    file = connect(WAKU, home, launch).folder / RECEIPT
    file.write_text(json.dumps(json.loads(file.read_bytes()) | {"files": {"../../state.db": None}}))
    (home / "state.db").touch()
    with pytest.raises(InputError, match="is damaged"):
        disconnect(WAKU, home)
    assert (home / "state.db").exists()
