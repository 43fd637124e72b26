"""The command, the side files, and whatever gets in the way of scrubbing."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from io import StringIO

import pytest

from graphmem import InputError, Memory, StoreError
from graphmem.store.tombstones import scrubbing
from tests.erase.erasing import NOTES, ZEBULON, is_sound, traces, vault_in
from tests.maintenance import faults


@pytest.fixture(autouse=True)
def careless_sqlite(monkeypatch):
    """Some builds zero what they delete, which would hide a scrub that is missing."""
    connect = sqlite3.connect

    def careless(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA secure_delete = OFF")
        return connection

    monkeypatch.setattr(sqlite3, "connect", careless)


@pytest.fixture
def filled(db, tmp_path):
    with Memory(db, "UTC") as memory:
        memory.import_(vault_in(tmp_path).write(NOTES))
        memory.viz()
    shutil.copy(db, f"{db}.format-0000.bak")
    (tmp_path / "memory.db.dreams").mkdir()
    (tmp_path / "memory.db.dreams/Dream 2025-01-01 (2).md").write_text("Zebulon has gone quiet")
    return db


def test_it_previews_and_without_a_terminal_refuses(filled, cli):
    refused = cli("erase", "--entity", "Zeb")
    assert (refused.code, refused.out) == (1, "")
    assert all(each in refused.err for each in ("Zebulon Quixote lives_in Samarkand", "git history", "--yes"))
    preview = cli("erase", "--entity", "Zeb", "--dry-run", "--json").json
    assert (preview["run"], preview["names"], len(preview["files"])) == (None, ["Zebulon Quixote", "Zeb"], 3)
    assert len(cli("runs", "--json").json) == 1
    assert [cli("erase", *words).code for words in ([], ["--fact", "1", "--source", "a"])] == [2, 2]

    done = cli("erase", "--entity", "Zeb", "--yes", "--json").json
    assert (done["run"], done["added"], done["retired"], done["skipped"]) == (2, 0, preview["retired"], [])
    assert traces(filled, *ZEBULON) == []
    assert "cannot be undone" in cli("undo", 2).err


@pytest.mark.parametrize(("answer", "code"), [("y\n", 0), ("\n", 1), ("", 1)])
def test_it_asks_on_a_terminal(filled, cli, monkeypatch, answer, code):
    monkeypatch.setattr(sys, "stdin", type("Terminal", (StringIO,), {"isatty": lambda _: True})(answer))
    assert cli("erase", "--entity", "Zeb").code == code
    assert bool(traces(filled, "porcupine")) == bool(code)


def test_the_ledger_is_guarded_again_afterwards(filled, memory):
    memory.erase(entity="Zeb")
    with closing(sqlite3.connect(filled)) as other, pytest.raises(sqlite3.IntegrityError, match="appended"):
        other.execute("DELETE FROM claim")


def test_an_open_reader_is_reported_and_the_next_write_finishes(filled, memory, monkeypatch):
    monkeypatch.setattr(scrubbing, "PATIENCE_SECONDS", 0)
    with closing(sqlite3.connect(filled, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM claim").fetchall()
        assert "in the middle of reading" in memory.erase(entity="Zeb").failed[0].why
        assert "may still be in its files" in memory.add("Ada", "likes", "tea").warnings[0].why
        reader.execute("COMMIT")
        assert memory.add("Ada", "likes", "cake").warnings == []
        assert traces(filled, *ZEBULON) == []


def test_a_dump_from_before_brings_nothing_back_and_one_from_after_keeps_the_tombstones(
    filled, memory, tmp_path
):
    memory.export(tmp_path / "before.jsonl")
    memory.erase(entity="Zeb")
    with suppress(InputError):
        memory.import_(tmp_path / "before.jsonl")
    assert traces(filled, *ZEBULON) == []

    memory.export(tmp_path / "after.jsonl")
    with Memory(tmp_path / "restored.db") as restored:
        restored.import_(tmp_path / "after.jsonl")
        restored.log(user="Zebulon Quixote rang")
        restored.import_()
    assert traces(tmp_path / "restored.db", *ZEBULON) == []


@pytest.mark.skipif(os.name != "posix", reason="it cannot be asked there whether a process is alive")
@pytest.mark.parametrize("target", ["memory.db.page.html", "memory.db.dreams/Dream 2025-01-02.md"])
def test_the_draft_of_a_killed_command_goes_too(filled, memory, tmp_path, target):
    killed = """
import os, pathlib, sys
from graphmem.store.atomic_write import draft_of
with draft_of(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("Zebulon")
    os._exit(0)
"""
    subprocess.run([sys.executable, "-c", killed, tmp_path / target], check=True)
    (draft,) = tmp_path.rglob("*.partial")
    assert str(draft) in memory.erase(entity="Zeb").files
    assert not draft.exists()


def test_it_waits_for_no_dream(filled, memory):
    with memory._store.dream_lock("{}"), pytest.raises(StoreError, match="a dream is running"):
        memory.erase(entity="Zeb")


def test_killed_at_any_point_it_is_all_or_nothing_and_a_rerun_finishes(filled, tmp_path):
    def copy(name):
        (tmp_path / name).mkdir()
        for path in tmp_path.glob("memory.db*"):
            (shutil.copytree if path.is_dir() else shutil.copy)(path, tmp_path / name / path.name)
        return tmp_path / name / "memory.db"

    erase = ["erase", "--entity", "Zeb", "--yes"]
    steps = faults.run(copy("whole"), erase).steps
    commits = [number for number, step in enumerate(steps) if step == "commit"]
    around = {number + offset for number in commits for offset in (-2, 0, 1, 3)}
    files = {number for number, step in enumerate(steps) if step == "file"}
    points = sorted({*range(0, len(steps), len(steps) // 6), *around, *files} & set(range(len(steps))))
    for turn, point in enumerate(points):
        db = copy(f"killed at {point}")
        assert faults.run(db, erase, faults.Fault(kill_at=point)).code < 0
        with Memory(db) as memory:
            assert is_sound(memory)
            is_cut = not memory.search("porcupine")
            assert is_cut or point < commits[1]
            assert is_cut == (memory.runs()[-1].command == "erase")
            result = memory.add("Ada", "likes", "tea") if is_cut and turn % 2 else memory.erase(entity="Zeb")
            assert (result.failed, traces(db, *ZEBULON)) == ([], [])
