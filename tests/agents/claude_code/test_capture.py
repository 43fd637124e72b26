"""What `Stop`, `PreCompact` and `SessionEnd` store."""

import json
import random
import shutil

import pytest

from graphmem import Memory
from graphmem.agents.activity import host_activity
from graphmem.chats.formats.claude_code_session import Session
from tests.agents.claude_code.host import Conversation, stored


def import_history(db, space=None):
    with Memory(db, tz="UTC", space=space) as memory:
        return memory.import_(db.parent / ".claude")


def test_an_event_with_nothing_new_leaves_no_run_and_no_source(talk, db, memory):
    for name in "abc":
        chat = talk(name)
        chat.fire("SessionEnd")
        chat.turn("ok", "Done.")
        chat.turn("ok", "Done.")
        for event in ("Stop", "PreCompact", "StopFailure", "SessionEnd"):
            assert chat.fire(event, last_assistant_message="Done.") == ""
        shutil.rmtree(db.with_name("memory.db.hooks") / "conversations")
        chat.fire("Stop")
    assert stored(db) == ["ok", "Done."] * 6
    assert [run.command for run in memory.runs()] == ["capture"] * 6
    assert memory.status().sources == []
    assert not memory.dream().failed
    assert memory.check().ok
    activity = host_activity(db)["claude-code"]
    assert activity.last_wrote and not activity.failures


def test_only_the_last_turn_is_read_again(talk, db, monkeypatch):
    chat = talk("a")
    for number in range(300):
        chat.user(f"question {number}")
        chat.tool("x" * 100)
        chat.assistant(f"answer {number}")
    chat.fire("Stop")
    taken, take = [], Session.take
    monkeypatch.setattr(Session, "take", lambda *given: taken.append(1) or take(*given))
    chat.user("one more")
    chat.fire("Stop")
    assert len(taken) == 5
    assert len(stored(db)) == 601


@pytest.mark.parametrize("time", [None, "2020-01-02T03:04:05Z"])
@pytest.mark.parametrize("later", ["Stop", "import"])
def test_a_reply_that_the_transcript_lacks_is_stored_at_once_and_once(talk, db, time, later):
    chat = talk("a")
    chat.time = time
    chat.user("Name the cat.")
    chat.assistant("Let me think.")
    for _ in range(2):
        chat.fire("Stop", last_assistant_message="Call it Borshch.")
    assert stored(db) == ["Name the cat.", "Let me think.", "Call it Borshch."]
    chat.assistant("Call it Borshch.")
    chat.fire("Stop", last_assistant_message="Call it Borshch.") if later == "Stop" else None
    import_history(db)
    chat.fire("SessionEnd")
    assert stored(db) == ["Name the cat.", "Let me think.", "Call it Borshch."]


def test_a_half_written_line_and_a_spoilt_one_cost_nothing_else(talk, db):
    chat = talk("a")
    chat.user("Перше.\u2028Друге.")
    chat.write("\0\0 not json\n")
    line = json.dumps({"type": "user", "uuid": "x", "message": {"content": "late"}, "parentUuid": chat.last})
    chat.write(line[:30])
    chat.fire("Stop")
    assert len(stored(db)) == 1
    chat.write(f"{line[30:]}\n")
    chat.fire("Stop")
    assert stored(db) == ["Перше.\u2028Друге.", "late"]


def test_a_rewind_takes_captured_turns_back(talk, db):
    chat = talk("a")
    chat.turn("first", "one")
    fork = chat.last
    chat.turn("I live in Oslo", "two")
    chat.turn("third", "three")
    chat.last = fork
    chat.turn("I live in Bergen", "four")
    assert stored(db) == ["first", "one", "I live in Bergen", "four"]
    assert import_history(db).passages == 0


def test_what_was_undone_or_erased_is_not_captured_again(talk, db, memory):
    chat, other = talk("a"), talk("b")
    chat.turn("a mistake", "one")
    memory.undo(memory.runs()[-1].id)
    chat.turn("kept", "two")
    other.turn("a secret", "three")
    memory.erase(source="claude-code: b")
    other.fire("SessionEnd")
    assert stored(db) == ["kept", "two"]
    import_history(db)
    assert "a secret" not in stored(db)
    memory.erase(source="live")
    assert "kept" not in stored(db)


def test_erasing_the_history_takes_what_was_captured_of_its_conversations(talk, db, memory):
    whole, half = talk("whole"), talk("half")
    whole.turn("captured whole", "one")
    half.turn("captured in part", "two")
    half.user("only imported")
    assert import_history(db).passages == 1
    talk("later").turn("begun since", "three")
    (warning,) = memory.erase(source=str(db.parent / ".claude")).warnings
    assert stored(db) == ["begun since", "three"]
    assert "2 more messages; `erase --source live`" in warning.why
    shutil.rmtree(f"{db}.hooks")
    whole.fire("SessionEnd")
    assert (stored(db), memory.check().problems) == (["begun since", "three"], [])


@pytest.mark.parametrize("captured", ["a", "b", "ab"])
def test_lines_that_a_resumed_conversation_repeats_are_stored_once(talk, db, captured):
    first, second = talk("a"), talk("b")
    first.user("I keep bees.")
    first.assistant("Noted.")
    second.write(first.file.read_text().replace('"sessionId": "a"', '"sessionId": "b"'))
    second.last = first.last
    second.user("And hens.")
    for chat in (first, second):
        chat.fire("Stop") if chat.name in captured else None
    import_history(db)
    assert stored(db) == ["I keep bees.", "Noted.", "And hens."]


@pytest.mark.parametrize("import_first", [False, True])
def test_a_hook_in_a_space_and_a_shared_import_store_each_turn_once(talk, db, import_first):
    chat = talk("a", space="claude")
    chat.user("I keep bees.")
    import_history(db) if import_first else None
    chat.fire("Stop")
    import_history(db)
    assert stored(db, spaces=True) == [("I keep bees.", "shared" if import_first else "claude")]


def test_a_turn_that_the_agent_also_logged_is_stored_once(talk, db, memory):
    memory.log(user="I keep three hives of bees.", origin="agent")
    talk("a").turn("I keep three hives of bees.", "Noted.")
    assert stored(db) == ["I keep three hives of bees.", "Noted."]


def test_scripts_subagents_and_our_own_model_calls_are_not_captured(talk, db, monkeypatch):
    script, chat = talk("a"), talk("b")
    script.user("I am a pirate.", entrypoint="sdk-cli")
    script.fire("Stop", last_assistant_message="Arr.")
    chat.user("Extract the claims.")
    chat.fire("Stop", agent_id="sub")
    monkeypatch.setenv("GRAPHMEM_MODEL_CALL", "1")
    chat.fire("Stop")
    assert not db.exists()


@pytest.mark.parametrize("time", [None, "2020-01-02T03:04:05Z"], ids=["its clock is ours", "it is not"])
def test_nothing_of_a_pause_comes_in_later(talk, db, memory, time):
    chat = talk("a")
    chat.time = time
    chat.turn("before", "one")
    memory.pause()
    chat.user("a secret")
    chat.fire("Stop", last_assistant_message="the secret again")
    memory.resume()
    chat.assistant("the secret again")
    chat.turn("after", "two")
    shutil.rmtree(db.with_name("memory.db.hooks"))
    chat.fire("SessionEnd")
    import_history(db)
    chat.user("last")
    memory.dream()
    assert stored(db) == ["before", "one", "after", "two", "last"]


def test_what_was_said_before_a_pause_is_not_lost_to_it(talk, db, memory):
    chat = talk("a")
    chat.user("interrupted")
    memory.pause()
    chat.turn("a secret", "noted")
    assert stored(db) == ["interrupted"]


def test_projects_are_left_out_for_good_or_kept_apart(talk, db, projects, monkeypatch):
    work, own, moved = talk("a", "/work/api"), talk("b", "/own"), talk("c", "/tmp")
    work.turn("the merger is on", "one")
    work.cwd = "/tmp"
    work.turn("still about the merger", "two")
    own.user("I keep bees.")
    own.fire("Stop", last_assistant_message="Three hives?")
    with monkeypatch.context() as patch:
        patch.setenv("CLAUDE_PROJECT_DIR", "/work")
        moved.turn("the merger again", "three")
    expected = [("I keep bees.", "own"), ("Three hives?", "own")]
    assert stored(db, spaces=True) == expected
    own.assistant("Three hives?")
    import_history(db)
    projects.write_text("")
    import_history(db)
    work.fire("SessionEnd")
    assert stored(db, spaces=True) == expected


@pytest.mark.parametrize("seed", range(8))
def test_however_the_hooks_fall_the_store_ends_as_after_one_import(tmp_path, seed):
    chance, db = random.Random(seed), tmp_path / "hooked.db"
    chat, ends = Conversation(db, "a"), [None]
    for number in range(40):
        match chance.choice(["turn", "turn", "tool", "reply", "rewind", "queued", "compact", "interrupt"]):
            case "turn":
                chat.user(f"prompt {number % 7}")
                ends.append(chat.assistant(f"reply {number % 3}"))
            case "tool":
                chat.tool("output")
            case "reply":
                chat.assistant(f"aside {number}")
            case "rewind":
                chat.last = chance.choice(ends)
                chat.user(f"instead {number}")
            case "queued":
                for operation in ("enqueue", "remove"):
                    queued = {"type": "queue-operation", "operation": operation, "content": f"also {number}"}
                    chat.write(f"{json.dumps(queued | {'timestamp': f'2026-01-01T00:{number:02}:00Z'})}\n")
                    chat.fire("Stop") if chance.random() < 0.5 else None
                if chance.random() < 0.5:
                    chat.line("attachment", attachment={"type": "queued_command", "prompt": f"also {number}"})
            case "compact":
                chat.compact("This session is being continued")
            case "interrupt":
                chat.user("[Request interrupted by user]")
        chat.fire("Stop") if chance.random() < 0.5 else None
    chat.fire("SessionEnd")
    import_history(imported := tmp_path / "imported.db")
    assert stored(db) == stored(imported) != []
    assert import_history(db).passages == 0
    assert not host_activity(db)["claude-code"].failures
