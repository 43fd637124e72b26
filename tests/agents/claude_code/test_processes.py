"""The plugin and its hooks as real processes."""

import asyncio
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from graphmem.agents.activity import host_activity
from graphmem.agents.hosts import Launch, connection
from graphmem.agents.hosts.registry import HOSTS
from graphmem.store.hook_files import hooks_folder
from tests.agents.claude_code.host import eventually, finished, graphmem, started, stored
from tests.agents.scene import connect

CONNECTOR = HOSTS["claude-code"].connector
EVENTS = ("SessionStart", "UserPromptSubmit", "Stop", "PreCompact", "SessionEnd")


def install(db, config=None):
    (home := db.parent / ".claude").mkdir(exist_ok=True)
    return connect(CONNECTOR, home, Launch(db, "shared", "agent", "UTC", config)).folder


def commands_of(plugin):
    hooks = json.loads((plugin / "hooks" / "hooks.json").read_text())["hooks"]
    return lambda event: [(hook := hooks[event][0]["hooks"][0])["command"], *hook["args"]]


def test_a_whole_conversation_is_stored_once_and_recalled_in_the_next(talk, db):
    command = commands_of(install(db))
    chat = talk("first", command=command)
    assert chat.fire("SessionStart", source="startup") == ""
    chat.turn("Моя сестра Віка has a cat called Borshch.", "A fine name.")

    chat.prompt("Rename the module.")  # interrupted, so there is no Stop
    chat.tool("a file's contents")
    chat.user("[Request interrupted by user]")

    chat.prompt("No, keep the name.")
    chat.assistant("Kept.")
    overlapping = [
        chat.begin(event, last_assistant_message="Kept.") for event in ("Stop", "Stop", "PreCompact")
    ]
    assert list(map(finished, overlapping)) == ["", "", ""]
    eventually(lambda: "Kept." in stored(db))

    assert "<graphmem-recall>" in chat.compact("This session is being continued: a cat, and a module.")
    chat.prompt("ok")
    chat.fire("Stop", last_assistant_message="Anything else?")
    chat.assistant("Anything else?")
    chat.prompt("That is all for today.")
    assert chat.fire("SessionEnd", reason="prompt_input_exit") == ""
    said = [
        *("Моя сестра Віка has a cat called Borshch.", "A fine name.", "Rename the module."),
        *("No, keep the name.", "Kept.", "ok", "Anything else?", "That is all for today."),
    ]
    eventually(lambda: stored(db) == said)

    imported = json.loads(
        finished(started(graphmem("--db", db, "--json", "import", db.parent / ".claude"), b""))
    )
    assert (imported["passages"], stored(db)) == (0, said)
    recalled = talk("second", command=command).prompt("What is the cat of Віка called?")
    assert "Моя сестра Віка has a cat called Borshch." in recalled
    assert not host_activity(db)["claude-code"].failures
    assert b"Borshch" not in b"".join(file.read_bytes() for file in hooks_folder(db).rglob("*.*"))


def test_with_the_store_locked_the_hook_leaves_and_its_child_finishes(talk, db, memory):
    memory.add("Olena", "lives_in", "Lisbon")
    chat = talk("a", command=lambda _: graphmem("--db", db, "hook", "claude-code"))
    with closing(sqlite3.connect(db)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "Lisbon" in chat.prompt("Where does Olena live?")
        assert chat.fire("SessionEnd") == ""
        assert stored(db) == []
    eventually(lambda: host_activity(db)["claude-code"].last_wrote)
    assert stored(db) == ["Where does Olena live?"]


def test_a_broken_store_is_reported_and_loses_no_turn(talk, db):
    db.write_text("not a store, " * 100)
    chat = talk("a")
    chat.user("My salary is private.")
    assert [chat.fire(event, prompt="What is my salary?") for event in EVENTS] == [""] * 5
    failures = host_activity(db)["claude-code"].failures
    assert {(each.event, "not a graphmem store" in each.problem) for each in failures} == {
        (event, True) for event in EVENTS
    }
    db.unlink()
    chat.fire("Stop")
    assert stored(db) == ["My salary is private."]


@pytest.mark.parametrize(
    ("arguments", "data", "problem"),
    [
        ("hook", None, "command line"),
        ("hook cursor", None, "command line"),
        ("hook claude-code --loud", None, "command line"),
        ("--loud 3 --space search hook claude-code", None, "command line"),
        ("--space hook claude-code", None, "command line"),
        ("hook claude-code --tz Mars", None, "Mars"),
        ("--config /no/such.toml hook claude-code", None, "settings file"),
        ("hook claude-code", b"", "no JSON object"),
        ("hook claude-code", b'\xff["my words"' + b"[" * 5000, "no JSON object"),
        ("hook claude-code", b'{"hook_event_name": "Stop", "transcript_path": 3}', "no transcript"),
        ("hook claude-code", b'{"hook_event_name": "Stop", "transcript_path": "/"}', "directory"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_it_exits_with_0_and_tells_doctor(talk, db, arguments, data, problem):
    data = talk("a").event("UserPromptSubmit", prompt="my words") if data is None else data
    assert finished(started(graphmem(f"--db={db}", *arguments.split()), data)) == ""
    (failure,) = host_activity(db)["claude-code"].failures
    assert problem in failure.problem
    assert "my words" not in failure.problem


def test_other_commands_still_fail_when_hook_is_one_of_their_words(cli):
    assert cli("search", "hook", "--loud").code == cli("--space", "hook", "at", "--loud").code == 2


def test_the_plugin_is_whole_and_goes_without_a_trace(db):
    (home := db.parent / ".claude").mkdir()
    (home / "settings.json").write_text(
        '{"disableAllHooks": true, "enabledPlugins": {"graphmem@skills-dir": false}}'
    )
    plugin = install(db)
    assert json.loads((plugin / ".claude-plugin" / "plugin.json").read_text())["name"] == "graphmem"
    assert (plugin / "skills" / "graphmem" / "SKILL.md").read_text().startswith("---\nname: graphmem")
    assert all(Path(commands_of(plugin)(event)[0]).exists() for event in EVENTS)
    assert [each.what[-12:] for each in connection.state(CONNECTOR, home, "").problems] == [
        "switched off"
    ] * 2
    connection.disconnect(CONNECTOR, home)
    assert [path.name for path in home.rglob("*")] == ["settings.json"]


def test_its_server_keeps_to_the_project_that_it_is_started_in(db, memory, tmp_path):
    memory.add("Olena", "lives_in", "Lisbon")
    (config := tmp_path / "config.toml").write_text('[[project]]\nfolder = "."\nspace = "own"\n')
    server = json.loads((install(db, config) / ".mcp.json").read_text())["mcpServers"]["graphmem"]

    async def use():
        async with Client(
            StdioServerParameters(command=server["command"], args=server["args"], cwd=tmp_path)
        ) as client:
            await client.call_tool("log", {"user": "I keep bees."})
            before = await client.call_tool("recall", {"question": "Where does Olena live?"})
            config.write_text('[[project]]\nfolder = "."\nexclude = true\n')
            return before, await client.call_tool("recall", {"question": "Where does Olena live?"})

    before, after = asyncio.run(use())
    assert "Lisbon" in before.content[0].text
    assert after.is_error and "left this project out" in after.content[0].text
    assert stored(db, spaces=True) == [("I keep bees.", "own")]
