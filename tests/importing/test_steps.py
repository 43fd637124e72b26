"""A long import commits in steps: others write in between, a kill loses nothing, and one undo takes all."""

import json
import sys
import threading
import time
from itertools import count
from types import SimpleNamespace

import pytest

from graphmem import Memory, Settings
from graphmem.core.errors import InputError, StoreError, UnknownNameError
from graphmem.settings import Rule
from graphmem.store import steps
from graphmem.store.database import Database
from graphmem.store.ledger import Ledger
from graphmem.vault import reread, sync
from tests.maintenance.scene import run_sql
from tests.vault.vaults import Vault, paths, timeline

DAYS = [f"2024-01-{day:02}" for day in range(1, 9)]


class Killed(BaseException):
    pass


@pytest.fixture
def between_steps(monkeypatch):
    """Every safe point ends a step. What is put in the list is called there, with the step's number."""
    monkeypatch.setattr(steps, "STEP_BACKLOG", 1)
    monkeypatch.setattr(steps, "STEP_SECONDS", 600)
    monkeypatch.setattr(steps, "_GAP_SECONDS", 0)
    monkeypatch.setattr(sync, "_NOTES_IN_ONE_GO", 2)
    monkeypatch.setattr("graphmem.importing.claims._LINES_TO_A_BATCH", 1)
    calls, numbers, begin_again = [], count(1), Database.begin_again

    def in_between(database):
        number = next(numbers)
        for call in calls:
            call(number)
        begin_again(database)

    monkeypatch.setattr(Database, "begin_again", in_between)
    return calls


def at_step(wanted, call):
    return lambda number: number == wanted and call()


def kill():
    raise Killed


def history(folder):
    first = {f"Note {n}.md": f"knows:: [[Note {n + 1}]]\n" for n in range(4)}
    later = ((day, {"Plan.md": f"status:: step {day}\nSee [[Note 1]] and [[Bob]].\n"}) for day in DAYS[1:])
    return Vault(folder / "vault").history((DAYS[0], first), *later)


def on_disk(folder):
    return Vault(folder / "vault").write({f"N{n}.md": f"knows:: [[N{n + 1}]]\n[[Bob]]" for n in range(8)})


def lines(folder, records):
    (folder / "lines.jsonl").write_text("\n".join(map(json.dumps, records)))
    return folder / "lines.jsonl"


def chat(folder):
    return lines(folder, ({"role": "user", "content": f"I rowed on {day}.", "time": day} for day in DAYS))


def claims(folder):
    moves = ({"subject": "Ann", "relation": "lives_in", "object": day, "from": day} for day in DAYS)
    return lines(folder, moves)


def everything(memory):
    facts = sorted((f.subject, f.relation, f.object, f.when) for f in memory.diff("1900", "2100").began)
    return facts, paths(memory), memory.status().passages


@pytest.fixture(params=[history, on_disk, chat, claims])
def source(request, tmp_path):
    return request.param(tmp_path)


@pytest.fixture
def in_one_go(source, tmp_path, clock):
    with Memory(tmp_path / "whole.db", "UTC", clock=clock) as whole:
        return whole.import_(source), everything(whole)


@pytest.fixture
def other(db, clock):
    with Memory(db, "UTC", clock=clock) as opened:
        yield opened


def test_steps_give_the_same_facts_and_counts_as_one_transaction(source, in_one_go, between_steps, memory):
    between_steps.append((taken := []).append)
    result, (whole, facts) = memory.import_(source), in_one_go
    assert len(taken) >= 6
    assert everything(memory) == facts
    assert (result.added, result.retired, result.passages) == (whole.added, whole.retired, whole.passages)
    assert [(run.added, run.retired) for run in memory.runs()] == [(whole.added, whole.retired)]
    assert memory.check().ok


@pytest.mark.parametrize("step", [1, 3, 6])
@pytest.mark.parametrize("goes_on", ["by path", "refresh", "dream"])
def test_a_killed_import_goes_on_under_its_run(step, goes_on, source, in_one_go, between_steps, memory):
    between_steps.append(at_step(step, kill))
    with pytest.raises(Killed):
        memory.import_(source)
    assert memory.check().ok
    memory.dream() if goes_on == "dream" else memory.import_(source if goes_on == "by path" else None)
    assert everything(memory) == in_one_go[1]
    assert [run.command for run in memory.runs()] == ["import", *["dream"] * (goes_on == "dream")]
    assert memory.check().ok
    assert not memory.import_(source).warnings
    memory.undo(1)
    assert everything(memory) == ([], [], 0)


def test_a_replay_goes_on_from_the_last_commit_that_it_stored(tmp_path, between_steps, memory, db):
    between_steps.append(at_step(6, kill))
    with pytest.raises(Killed):
        memory.import_(history(tmp_path))
    memory.import_()
    assert run_sql(db, "SELECT count(*) FROM decision WHERE kind = 'withdraw'") == [(0,)]


@pytest.mark.parametrize("make", [history, on_disk])
def test_what_an_agent_writes_in_between_is_about_the_same_entities(
    make, tmp_path, between_steps, memory, other
):
    between_steps.append(lambda number: other.add("Bob", "counts", str(number), origin="agent"))
    memory.import_(make(tmp_path))
    assert memory.show("Bob").backlinks
    assert len(memory.show("Bob").facts) == len(memory.runs()) - 1
    assert memory.check().ok


def test_an_undo_or_an_erase_in_between_stops_it(source, between_steps, memory, other):
    between_steps.append(at_step(3, lambda: other.undo(1)))
    with pytest.raises(StoreError, match="undone while"):
        memory.import_(source)
    assert everything(memory) == ([], [], 0)
    other.add("Zed", "likes", "tea")
    between_steps.append(at_step(5, lambda: other.erase(entity="Zed")))
    with pytest.raises(StoreError, match="erased while"):
        memory.import_(source)
    assert memory.check().ok


def test_a_second_import_of_the_same_source_stores_nothing_twice(
    source, in_one_go, between_steps, memory, other
):
    second = threading.Thread(target=other.import_, args=[source])
    between_steps.append(at_step(2, lambda: (second.start(), time.sleep(0.3))))
    memory.import_(source)
    second.join()
    assert everything(memory) == in_one_go[1]
    assert memory.check().ok


def test_an_early_version_of_a_private_note_is_never_shown_midway(tmp_path, between_steps, memory, other):
    open_versions = ((day, {"Diary.md": f"I fear the dentist, on {day}.\n"}) for day in DAYS[:-1])
    vault = Vault(tmp_path / "vault").history(
        *open_versions, (DAYS[-1], {"Diary.md": "#private\nI fear him.\n"})
    )
    between_steps += [lambda _: seen.append(other.recall("dentist fear").text), at_step(4, kill)]
    seen = []
    with pytest.raises(Killed):
        memory.import_(vault)
    assert len(seen) == 4 and not any("I fear" in text for text in seen)
    with pytest.raises(StoreError, match="run 1"):
        memory.consolidate(requests=tmp_path / "requests.jsonl")


@pytest.mark.parametrize("stage", ["refile_lapsed", "refile_titles"])
@pytest.mark.parametrize("has_history", [True, False])
def test_a_new_rule_reaches_the_past_after_a_kill_before_it_did(
    stage, has_history, tmp_path, between_steps, memory, db, clock, monkeypatch
):
    def killed(*_):
        kill()

    vault = Vault(tmp_path / "vault")
    versions = [
        {"Work/Job.md": f"boss:: [[{boss}]]", "Home.md": "pet:: [[Rex]]"} for boss in ("Grim", "Mild")
    ]
    if has_history:
        memory.import_(vault.history(*zip(DAYS, versions, strict=False)))
    else:
        for files in versions:
            memory.import_(vault.write(files))
    settings = Settings(rules=(Rule(folder="Work", space="work"),))
    monkeypatch.setattr(steps, "STEP_SECONDS", 0)
    with Memory(db, "UTC", clock=clock, settings=settings) as ruled:
        with monkeypatch.context() as patch, pytest.raises(Killed):
            patch.setattr(reread, stage, killed)
            ruled.import_()
        ruled.import_()
        assert ruled.check().ok
        assert [fact.object for fact in ruled.history("Job") if fact.relation == "boss"] == ["Grim", "Mild"]
    with Memory(db, "UTC", "home", clock=clock, settings=settings) as outsider:
        seen = str(everything(outsider))
        assert "Rex" in seen and "Grim" not in seen and "Mild" not in seen
        with pytest.raises(UnknownNameError):
            outsider.show("Grim")


def test_an_error_after_a_step_says_what_was_kept(tmp_path, between_steps, memory):
    def fail(*_):
        raise InputError("the disk went away")

    with pytest.raises(InputError, match=r"went away.*run 1"):
        memory.import_(chat(tmp_path), progress=lambda _, done, __: done == 5 and fail())
    assert memory.status().passages == 5


def test_the_lock_is_let_go_while_a_slow_reader_works(tmp_path, memory, other, monkeypatch):
    def slow(*arguments):
        other.add("Ann", "likes", "tea")
        yield from records(*arguments)

    from graphmem.chats.formats import chat_file

    records = chat_file._records
    memory.add("Ann", "likes", "rowing")
    monkeypatch.setattr(steps, "STEP_SECONDS", 0.01)
    monkeypatch.setattr(chat_file, "_records", slow)
    usual, commit, intervals = sys.getswitchinterval(), Database.commit, []
    monkeypatch.setattr(
        Database, "commit", lambda it: (intervals.append(sys.getswitchinterval()), commit(it))
    )
    assert memory.import_(chat(tmp_path)).passages == len(DAYS)
    assert len(timeline(memory, "Ann")) == 2
    assert intervals[0] < usual / 10, "the reader would starve the thread that commits"
    assert sys.getswitchinterval() == usual


@pytest.mark.parametrize(
    ("has_company", "seconds_of", "sizes"),
    [
        (False, lambda backlog: backlog / 4, [16, 16, 16]),
        (True, lambda backlog: backlog / 4, [16, 16, 4, 4, 4, 4]),
        (True, lambda backlog: 4, [16, 16, 4, 2, 2, 2, 2, 2, 2]),
    ],
    ids=["alone", "in company", "when shorter is no quicker"],
)
def test_slow_steps_get_shorter_once_someone_else_writes(
    has_company, seconds_of, sizes, tmp_path, between_steps, memory, other, monkeypatch
):
    def slow_finish(ledger):
        if ledger.run == 1:
            derived.append(ledger.backlog)
        return finish(ledger)

    derived, finish = [], Ledger.finish
    monkeypatch.setattr(Ledger, "finish", slow_finish)
    monkeypatch.setattr(steps, "time", SimpleNamespace(monotonic=lambda: sum(map(seconds_of, derived))))
    for name, value in {"STEP_SECONDS": 1, "STEP_BACKLOG": 16, "_SMALL_BACKLOG": 1}.items():
        monkeypatch.setattr(steps, name, value)
    between_steps.append(at_step(2, lambda: has_company and other.add("Bo", "likes", "tea")))
    memory.import_(lines(tmp_path, ({"subject": "Ann", "relation": "has", "value": n} for n in range(48))))
    assert derived == sizes


def test_a_dry_run_holds_no_lock(tmp_path, memory, other):
    memory.add("Ann", "likes", "rowing")
    result = memory.import_(chat(tmp_path), dry_run=True, progress=lambda *_: other.add("Bo", "likes", "tea"))
    assert (result.run, result.passages, memory.status().passages) == (None, len(DAYS), 0)


def test_an_unchanged_chat_file_is_not_read_again(tmp_path, memory, monkeypatch):
    memory.import_(file := chat(tmp_path))
    monkeypatch.setattr("graphmem.chats.formats.chat_file.read_objects", lambda _: kill())
    assert memory.import_().passages == 0
    file.write_text(file.read_text() + "\n")
    with pytest.raises(Killed):
        memory.import_()


def test_logging_a_turn_does_not_look_through_a_large_import(tmp_path, db, clock):
    def work_of_a_log(messages):
        folder = tmp_path / str(messages)
        folder.mkdir()
        with Memory(folder / "memory.db", "UTC", clock=clock) as memory:
            memory.import_(lines(folder, ({"role": "user", "content": f"Note {n}"} for n in range(messages))))
            ticks = count()
            memory._store.database()._sqlite.set_progress_handler(lambda: next(ticks) < 0, 10)
            assert memory.log(user="Note 7", assistant="Noted.").passages == 1
            return next(ticks)

    assert work_of_a_log(1500) < 1.5 * work_of_a_log(15)
