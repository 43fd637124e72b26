"""Connecting OpenClaw, whose settings are JSON5 that people edit."""

import json

import pytest

from graphmem.agents.hosts import Launch, connection
from graphmem.agents.hosts.openclaw.install import CONNECTOR
from graphmem.agents.hosts.settings_files.editing import value_at
from tests.agents.scene import connect
from tests.chats.formats.helpers import write

CONFIGS = [
    None,
    "{}",
    "// Мій бот\r\n{\r\n  gateway: { port: 1, }, /* mine */\r\n}\r\n",
    "{plugins: {allow: ['voice',], entries: {voice: {enabled: true}}, slots: {memory: 'memory-core'}}}",
    '{"plugins": {"allow": [], "entries": {"graphmem": {"enabled": false}}}}\n',
]


@pytest.fixture
def home(tmp_path):
    write(tmp_path / ".openclaw" / "workspace" / "MEMORY.md", "Tea.")
    return tmp_path / ".openclaw"


@pytest.fixture
def launch(db):
    return Launch(db, "claw", "agent", "UTC", None)


def tree(home):
    return {path: path.is_file() and path.read_bytes() for path in home.rglob("*")}


@pytest.mark.parametrize("text", CONFIGS)
def test_it_is_switched_on_and_removal_leaves_every_file_as_it_was(home, launch, text):
    file = home / "openclaw.json"
    if text is not None:
        write(file, text)
    before = tree(home)
    folder = connect(CONNECTOR, home, launch).folder
    entry = {"enabled": True, "hooks": {"allowConversationAccess": True}}
    assert value_at(file, "plugins", "entries", "graphmem") == entry
    assert (value_at(file, "plugins", "allow") or None) == (
        ["graphmem", "voice"] if "voice" in str(text) else None
    )
    manifest = json.loads((folder / "openclaw.plugin.json").read_text())
    assert "kind" not in manifest and "graphmem_recall" in manifest["contracts"]["tools"]
    assert connection.state(CONNECTOR, home, "connect").problems == []
    assert connection.plan(CONNECTOR, home, launch).changes_nothing
    connection.disconnect(CONNECTOR, home)
    assert tree(home) == before


@pytest.mark.parametrize(
    ("plugins", "named"),
    [
        ("{enabled: false}", "plugins.enabled"),
        ("{deny: ['graphmem']}", "plugins.deny"),
        ("{entries: {graphmem: {hooks: {allowPromptInjection: false}}}}", "allowPromptInjection"),
        ("{$include: './plugins.json5'}", "plugins.allow"),
    ],
)
def test_a_setting_that_shuts_it_out_is_named_and_left(home, launch, plugins, named):
    write(home / "openclaw.json", f"{{plugins: {plugins}}}")
    write(home / "plugins.json5", "{allow: ['voice']}")
    assert named in connect(CONNECTOR, home, launch).notes[0]
    assert [named in each.what for each in connection.state(CONNECTOR, home, "connect").problems] == [True]


def test_turns_that_stay_in_the_spool_are_a_problem(home, launch):
    folder = connect(CONNECTOR, home, launch).folder
    spool = folder / json.loads((folder / "graphmem.json").read_text())["spool"]
    assert not spool.is_relative_to(home)
    write(spool / "1700000000000000000-a.json", "{}")
    assert ["1 turn" in each.what for each in connection.state(CONNECTOR, home, "connect").problems] == [True]


def test_its_home_its_settings_and_its_history_are_found(tmp_path, launch, monkeypatch):
    monkeypatch.setenv("OPENCLAW_HOME", str(tmp_path))
    assert CONNECTOR.home() == tmp_path / ".openclaw"
    monkeypatch.setenv("OPENCLAW_STATE_DIR", str(home := tmp_path / "state"))
    monkeypatch.setenv("OPENCLAW_CONFIG_PATH", str(file := tmp_path / "elsewhere.json5"))
    assert (CONNECTOR.home(), list(CONNECTOR.histories(home))) == (home, [])
    write(home / "agents/main/agent/openclaw-agent.sqlite", "")
    assert list(CONNECTOR.histories(home)) == [home]
    connect(CONNECTOR, home, launch)
    assert file.exists() and not (home / "openclaw.json").exists()
