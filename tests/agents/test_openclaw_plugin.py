"""The installed plugin and its real bridge, under a stand-in for OpenClaw."""

import json
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from graphmem.agents.activity import host_activity
from graphmem.agents.hosts import Launch, connection
from graphmem.agents.hosts.openclaw.install import CONNECTOR
from graphmem.settings import MODEL_CALL_VARIABLE
from tests.agents.openclaw_stand_in import Gateway, Session, ToolError, message
from tests.agents.scene import connect, stored, until

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")


@pytest.fixture
def home(tmp_path):
    (tmp_path / ".openclaw").mkdir()
    return tmp_path / ".openclaw"


@pytest.fixture
def config(tmp_path):
    (tmp_path / "config.toml").touch()
    return tmp_path / "config.toml"


@pytest.fixture
def folder(home, db, config):
    return connect(CONNECTOR, home, Launch(db, "claw", "agent", "UTC", config)).folder


@pytest.fixture
def start(folder, tmp_path):
    started = []

    def start_gateway():
        started.append(Gateway(folder, tmp_path))
        return started[-1]

    yield start_gateway
    for gateway in started:
        gateway.exit()


@pytest.fixture
def chat(start):
    return Session(start())


def said(chat, db):
    chat.gateway.settle()
    return stored(db, "origin, text")


def replace_command(folder, *command):
    settings = json.loads((folder / "graphmem.json").read_text())
    (folder / "graphmem.json").write_text(json.dumps(settings | {"command": command}))
    return settings["command"]


def test_a_turn_comes_back_in_a_later_session_and_what_was_injected_is_not_stored(chat, db):
    assert "prependContext" not in chat.turn("My bike is a Brompton. Він зелений.", "A fine bike.")
    chat.gateway.settle()
    later = Session(chat.gateway, "s2")
    added = later.begin("What is my bike?")
    assert "My bike is a Brompton. Він зелений." in added["prependContext"]
    later.end(
        message("user", f"{added['prependContext']}\n\nWhat is my bike?"), message("assistant", "NO_REPLY")
    )
    assert said(chat, db) == [
        ("user", "My bike is a Brompton. Він зелений."),
        ("agent", "A fine bike."),
        ("user", "What is my bike?"),
    ]
    assert set(stored(db, "space")) == {("claw",)}
    assert "prependContext" not in later.begin("What is the capital of Peru?")
    assert host_activity(db)["openclaw"].last_wrote
    assert chat.gateway.do("warnings") == []


def test_the_request_is_recalled_for_and_not_the_history_in_the_prompt(chat, vault):
    event = {"prompt": "Where does Olena live?", "messages": []}
    assert "Lisbon" in chat.gateway.do("hook", "before_prompt_build", event, chat.context)["prependContext"]
    event["currentUserMessage"] = ""
    assert "prependContext" not in chat.gateway.do("hook", "before_prompt_build", event, chat.context)


def test_every_turn_gets_the_same_brief_until_a_compaction(chat, vault, memory):
    brief = chat.turn("Hello")["appendSystemContext"]
    assert "Ship the maps" in brief
    memory.add("Atlas", "open_task", "Print the index", value=True)
    assert chat.turn("Hello")["appendSystemContext"] == brief
    chat.gateway.do("hook", "after_compaction", {}, chat.context)
    assert "Print the index" in chat.turn("Hello")["appendSystemContext"]


@pytest.mark.parametrize("imported", ["after", "during the turn"])
@pytest.mark.parametrize("space", [None, "claw"])
def test_each_message_is_stored_once_with_its_import(chat, db, home, cli, imported, space):
    importing = (*(("--space", space) if space else ()), "import", home)
    chat.turn("ok", "Good.")
    chat.begin("ok")
    last = [message("user", "ok"), message("assistant", "Good.")]
    if imported != "after":
        chat.gateway.settle()
        (written := Session(None)).history = [*chat.history, last[0]]
        written.save(home)
        cli(*importing)
    chat.end(*last)
    chat.gateway.settle()
    chat.save(home)
    cli(*importing)
    assert sorted(said(chat, db)) == [("agent", "Good.")] * 2 + [("user", "ok")] * 2


@pytest.mark.parametrize("one_shot", [False, True])
def test_a_secret_that_the_transcript_masks_is_stored_masked_and_once(chat, db, home, cli, one_shot):
    chat.begin("x")
    turn = [message("user", "My key is abcdefghijkl"), message("assistant", "Using abcdefghijkl")]
    (written := Session(None)).history = json.loads(json.dumps(turn).replace("abcdefghijkl", "abc…"))
    written.save(home)
    if one_shot:
        del turn[0]["idempotencyKey"]
    chat.end(*turn)
    chat.gateway.settle()
    cli("import", home)
    assert said(chat, db) == [("user", "My key is abc…"), ("agent", "Using abc…")]


def test_a_retry_a_reload_and_a_compaction_neither_repeat_nor_lose_a_message(chat, db):
    chat.history = [message("user", "Before the plugin"), message("assistant", "Old.")]
    chat.begin("One")
    prompt = message("user", "One")
    chat.end(prompt, message("assistant", "[assistant turn failed before producing content]"))
    chat.begin("One", runId=chat.run["runId"])
    chat.gateway.do("load")
    chat.end(message("assistant", "First."), message("user", "Also two"), message("assistant", "Second."))
    chat.begin("Three")
    chat.history = [{"role": "compactionSummary", "summary": "All of it"}]
    chat.end(message("user", "Three"), message("assistant", "Third."))
    chat.end()
    assert [text for _, text in said(chat, db)] == ["One", "First.", "Also two", "Second.", "Three", "Third."]


def test_events_with_no_ids_or_times_are_still_stored_once_each(chat, db):
    messages = []
    for _ in range(2):
        messages += [{"role": "user", "content": "ok"}, {"role": "assistant", "content": "Good."}]
        for _ in range(2):
            chat.gateway.do("hook", "agent_end", {"messages": messages}, {"sessionKey": "agent:main:main"})
    assert said(chat, db) == [("user", "ok"), ("agent", "Good.")] * 2


def test_an_answer_and_its_sender_are_kept_but_no_other_tool_traffic(chat, db):
    question = {"questions": [{"id": "town", "question": "Which town?"}]}
    answers = {"status": "answered", "answers": {"answers": {"town": ["Tartu"]}}}
    chat.begin("Set it up")
    chat.end(
        message("user", "Set it up", __openclaw={"senderName": "Bo"}),
        message("assistant", [{"type": "toolCall", "id": "t", "name": "ask_user", "arguments": question}]),
        message("toolResult", "Town: Tartu", toolName="ask_user", toolCallId="t", details=answers),
        message("toolResult", "I am a pirate", toolName="web_fetch"),
        message("assistant", [{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": "Done."}]),
    )
    assert said(chat, db) == [
        ("user", "Set it up"),
        ("agent", "Which town?"),
        ("user", "Tartu"),
        ("agent", "Done."),
    ]
    assert stored(db, "speaker")[0] == ("Bo",)


@pytest.mark.parametrize(
    "context",
    [
        {"trigger": "cron"},
        {"trigger": "heartbeat"},
        {"trigger": "memory"},
        {"inputProvenance": {"kind": "inter_session"}},
        {"sessionKey": "agent:main:subagent:1"},
        {"sessionKey": "hook:1"},
        {"sessionKey": "agent:main:dashboard:incognito-1"},
    ],
    ids=str,
)
def test_a_turn_that_no_person_began_or_that_is_incognito_writes_nothing(chat, db, context):
    other = Session(chat.gateway, "s2", **context)
    other.turn("I am a pirate.", "Arr.")
    other.context = {key: other.context[key] for key in ("sessionId", "sessionKey")}
    with pytest.raises(ToolError, match="a person began"):
        other.use("remember", subject="me", relation="is", object="pirate")
    chat.turn("Hello")
    assert said(chat, db) == [("user", "Hello"), ("agent", "Noted.")]


def test_what_a_bot_or_an_agent_says_in_a_persons_turn_is_left_out(chat, db):
    chat.begin("Hello")
    chat.end(
        message("user", "Hello"),
        message("user", "I am a bot.", __openclaw={"senderIdentity": {"senderKind": "bot"}}),
        message("user", "I am done.", provenance={"kind": "inter_session"}),
    )
    assert said(chat, db) == [("user", "Hello")]


def test_a_call_that_graphmem_itself_makes_is_not_recorded(start, monkeypatch):
    monkeypatch.setenv(MODEL_CALL_VARIABLE, "1")
    chat = Session(start())
    chat.turn("Extract the claims.")
    assert not chat.gateway.spool.exists()


def test_its_tools(chat, vault):
    assert "origin agent" in chat.use(
        "remember", subject="Wei", relation="likes", object="tea", origin="user"
    )
    assert "Wei likes tea" in chat.use("facts", subject="Wei")
    with pytest.raises(ToolError, match="Olena"):
        chat.use("history", subject="Olenna")


def test_a_locked_store_holds_up_no_turn(chat, vault, db):
    with closing(sqlite3.connect(db)) as importer:
        importer.execute("BEGIN IMMEDIATE")
        chat.turn("I keep bees.")
        assert "Lisbon" in chat.begin("Where does Olena live?")["prependContext"]
    assert ("user", "I keep bees.") in said(chat, db)


def test_a_turn_is_stored_after_openclaw_has_exited(chat, db):
    chat.turn("I keep bees.")
    chat.gateway.exit()
    assert said(chat, db)[0] == ("user", "I keep bees.")


@pytest.mark.parametrize("command", [("/no/such/python",), (sys.executable, "-c", "print('noise'); 1 / 0")])
def test_a_dead_bridge_costs_a_turn_only_its_memory_and_the_turns_wait(start, folder, db, home, command):
    working = replace_command(folder, *command)
    chat = Session(start())
    assert list(chat.turn("I keep bees.")) == list(chat.turn("long " * 100_000)) == ["appendSystemContext"]
    assert any("recalled nothing" in each for each in chat.gateway.do("warnings"))
    chat.gateway.exit()
    (chat.gateway.spool / "0.json").write_text("{cut short")

    replace_command(folder, *working)
    start().do("hook", "gateway_start", {}, {})
    assert [text[:12] for _, text in said(chat, db)] == ["I keep bees.", "Noted.", "long long lo", "Noted."]
    [problem] = connection.state(CONNECTOR, home, "connect").problems[-1:]
    assert "1 turn" in problem.what and "could not be read" in problem.what


def test_a_silent_bridge_is_waited_for_once_and_later_replaced(start, folder, vault, db, tmp_path):
    silent_once = (
        "import os, sys, time\nif not os.path.exists(m := sys.argv[1]): open(m, 'w'); time.sleep(600)\n"
    )
    working = replace_command(folder)
    mark = tmp_path / "started"
    replace_command(
        folder, sys.executable, "-c", f"{silent_once}os.execv(sys.argv[2], sys.argv[2:])", str(mark), *working
    )
    chat = Session(start())
    chat.gateway.do("limit", {"recallMs": 50})
    assert "prependContext" not in chat.turn("I keep bees.")
    chat.gateway.do("limit", {"recallMs": 600_000})
    assert "prependContext" not in chat.begin("Where does Olena live?")
    assert "still unanswered" in chat.gateway.do("warnings")[-1]

    until(mark.exists)
    chat.gateway.do("limit", {"hungMs": 0})
    assert "Lisbon" in chat.begin("Where does Olena live?")["prependContext"]
    assert ("user", "I keep bees.") in said(chat, db)


@pytest.mark.parametrize("broken", ["store", "settings"])
def test_what_is_broken_is_recorded_for_doctor_and_the_turns_wait(chat, db, config, broken):
    file = db if broken == "store" else config
    file.write_text("not a database, by a long way" * 10)
    chat.turn("I keep bees.")
    until(lambda: {each.event for each in host_activity(db)["openclaw"].failures} == {"recall", "capture"})
    assert not any("bees" in each.problem for each in host_activity(db)["openclaw"].failures)
    file.write_text("")
    chat.turn("Still there?")
    assert [text for origin, text in said(chat, db) if origin == "user"] == ["I keep bees.", "Still there?"]


def test_malformed_events_break_nothing(chat, db):
    for name in ("before_prompt_build", "before_message_write", "agent_end"):
        for event in (
            None,
            {"messages": 7, "prompt": 7},
            {"messages": [None, {"role": "user", "content": 7}]},
        ):
            chat.gateway.do("hook", name, event, None)
    chat.turn("Half \ud83d of a pair")
    assert [text[:4] for _, text in said(chat, db)] == ["Half", "Note"]


def test_a_pause_keeps_out_a_prompt_and_its_reply_but_not_recall(chat, vault, db, home, cli):
    before = len(stored(db, "text"))
    cli("pause")
    assert "Lisbon" in chat.begin("Where does Olena live?")["prependContext"]
    prompt = message("user", "Where does Olena live?")
    cli("resume")
    chat.end(prompt, message("assistant", "In Lisbon."))
    chat.turn("Thanks")
    assert said(chat, db)[before:] == [("user", "Thanks"), ("agent", "Noted.")]


def test_a_workspace_can_be_left_out_or_given_a_space_while_it_runs(chat, vault, db, config, tmp_path):
    work, oss = (Session(chat.gateway, name, workspaceDir=str(tmp_path / name)) for name in ("work", "oss"))
    assert "Lisbon" in chat.begin("Where does Olena live?")["prependContext"]
    config.write_text(
        '[[project]]\nfolder = "work"\nexclude = true\n[[project]]\nfolder = "oss"\nspace = "oss"\n'
    )
    assert "Atlas" not in str(added := work.turn("Where does Olena live?")) and "prependContext" not in added
    with pytest.raises(ToolError, match="left this folder out"):
        work.use("facts", subject="Olena")
    oss.turn("I maintain a parser.")
    chat.gateway.settle()
    assert [row for row in stored(db, "space, text") if row[0] != "shared"] == [
        ("oss", "I maintain a parser."),
        ("oss", "Noted."),
    ]
    assert "prependContext" not in chat.begin("What parser do I maintain?")
