"""A vault that 0.1.0 dated wrongly. `tests/fixtures/make_earlier_dates.py` wrote its store."""

import shutil
from datetime import timedelta
from pathlib import Path

import pytest

from tests.fixtures.make_earlier_dates import COMMITS, ON_DISK
from tests.maintenance.scene import run_sql
from tests.vault.vaults import Vault, paths, said_on, timeline

STORE = Path(__file__).parents[1] / "fixtures" / "format-0001" / "earlier-dates" / "store.db"


@pytest.fixture(autouse=True, params=["at once", "in steps"])
def released(request, db, clock, tmp_path, monkeypatch):
    if request.param == "in steps":
        monkeypatch.setattr("graphmem.store.steps.STEP_BACKLOG", 1)
    clock.now += timedelta(days=30)
    shutil.copyfile(STORE, db)
    db.chmod(0o600)
    at, changes = ON_DISK[-1]
    vault = Vault(tmp_path / "vault").history(*COMMITS).write(changes, at)
    run_sql(db, f"UPDATE source SET path = '{vault}'")


def everything(memory):
    return sorted((f.subject, f.relation, f.object, f.when) for f in memory.diff("1900", "2100").began)


def test_the_next_import_corrects_the_dates(memory):
    assert "Copy.md" in paths(memory, "2022-04")
    assert timeline(memory, "Anna", "lives_in") == [("Graz", "2024-09-10", None)]
    result = memory.import_()
    assert "corrected the dates" in result.warnings[0].why
    assert paths(memory, "2022-04") == ["Book.md", "Kept.md"]
    assert timeline(memory, "Anna", "lives_in") == [("Graz", "2022-05-01", None)]
    assert (said_on(memory, "Graz"), said_on(memory, "rowing")) == ("2022-05-01", "2024-09-10")
    assert memory.check().ok
    again = memory.import_()
    assert not (again.claims or again.warnings)


def test_status_asks_for_that_import_until_it_is_made(memory):
    assert ["`graphmem import` corrects" in each.why for each in memory.status().warnings] == [True]
    memory.import_()
    assert memory.status().warnings == []


def test_a_note_that_git_ignores_keeps_its_versions_and_is_dated_too(memory):
    memory.import_()
    assert timeline(memory, "Kept", "mood") == [
        ("calm", "2021-02-03", "2024-11-01"),
        ("busy", "2024-11-01", None),
    ]
    assert timeline(memory, "Bo", "keeps") == [("bees", "2021-02-03", None)]
    assert (said_on(memory, "bees"), said_on(memory, "honey")) == ("2021-02-03", "2024-11-01")


def test_the_users_facts_and_decisions_stay_and_nothing_is_read_twice(memory):
    memory.import_()
    assert timeline(memory, "Anna", "knows") == [("Bo", "2019-01-01", None)]
    assert timeline(memory, "Book", "shelf") == []
    assert timeline(memory, "Book", "status")[-1] == ("finished", "2022-08-01", "2025-06-01")
    assert memory.conflicts() == []
    assert memory.status().pending == 0


def test_one_undo_takes_the_correction_back(memory):
    before = everything(memory), paths(memory, "2022-04")
    memory.undo(memory.import_().run)
    assert (everything(memory), paths(memory, "2022-04")) == before
    assert memory.check().ok
