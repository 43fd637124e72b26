"""The SQL views, and that the features read through them."""

import ast
import re
from collections import defaultdict
from pathlib import Path

import pytest
from sqlmodel import select

import graphmem
from graphmem.core.dates import FOREVER, to_instant
from graphmem.store import tables
from graphmem.store.scope import Scope
from tests.recall.scenes import write_vault


@pytest.fixture
def read(memory):
    def column(sql, space=None, known_at=FOREVER, **parameters):
        with memory._store.read() as view:
            rows = Scope(space, known_at).query(view.database, sql, **parameters)
            return sorted(value for (value,) in rows)

    return column


@pytest.fixture
def spaces(memory, db, clock):
    """One claim and one message in each of three spaces."""
    for space in ("shared", "hermes", "waku"):
        with graphmem.Memory(db, space=space, clock=clock) as confined:
            confined.add("Olena", "likes", space, value=True)
            confined.log(user=f"I like {space}.")


@pytest.mark.parametrize(
    "name",
    [
        *("visible_claim", "live_claim", "current_claim", "standing_claim"),
        *("visible_passage", "live_passage", "current_passage", "passage_during"),
        *("unwithdrawn_claim", "unwithdrawn_passage"),
        *("visible_fact", "current_fact", "visible_name", "live_name", "visible_run", "visible_source"),
    ],
)
def test_a_space_sees_its_own_rows_and_the_shared_ones(spaces, read, name):
    def seen_by(space):
        return set(read(f"SELECT space FROM {name}", space, first=FOREVER, last=FOREVER))

    assert seen_by(None) >= {"shared"} and seen_by("shared") == {"shared"}
    assert "waku" not in seen_by("hermes") and seen_by("hermes") == seen_by(None) - {"waku"}
    assert "name" in name or seen_by(None) == {"shared", "hermes", "waku"}


def test_an_undone_run_is_visible_but_not_live_until_the_undo_is_undone(memory, read):
    memory.add("Olena", "likes", "tea", value=True)
    undo = memory.undo(memory.add("Olena", "likes", "coffee", value=True).run)
    assert read("SELECT object_text FROM live_claim") == read("SELECT value FROM current_fact") == ["tea"]
    assert read("SELECT object_text FROM visible_claim WHERE NOT is_live") == ["coffee"]
    assert read("SELECT value FROM visible_fact") == ["coffee", "tea"]
    memory.undo(undo.run)
    assert read("SELECT object_text FROM live_claim") == ["coffee", "tea"]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT object_text FROM live_claim",
        "SELECT object_text FROM visible_claim WHERE is_live",
        "SELECT value FROM current_fact",
        "SELECT object_text FROM current_support s JOIN claim c ON c.id = s.claim_id",
    ],
)
def test_an_earlier_record_time_has_what_was_live_then(memory, read, sql):
    memory.undo(memory.undo(memory.add("Olena", "likes", "tea", value=True).run).run)
    memory.add("Olena", "likes", "coffee", value=True)
    stamps = [to_instant(run.recorded_at) for run in memory.runs()]
    seen = [read(sql, known_at=stamp) for stamp in (stamps[0] - 1, *stamps)]
    assert seen == [[], ["tea"], [], ["tea"], ["coffee", "tea"]]


def test_what_has_left_its_note_is_live_but_not_current(memory, read, tmp_path):
    vault = write_vault(tmp_path / "vault", {"Olena.md": "drinks:: tea"}, "2024-01-01")
    memory.import_(vault)
    write_vault(vault, {"Olena.md": "owns:: a boat"}, "2025-01-01")
    edit = memory.import_(vault)
    memory.retract(memory.at(relation="owns")[0].id)
    stated = "SELECT relation FROM {} WHERE relation IN ('drinks', 'owns')"
    assert read(stated.format("live_claim")) == ["drinks", "owns"]
    assert read(stated.format("unwithdrawn_claim")) == ["drinks", "owns"]
    assert read(stated.format("current_claim")) == ["owns"]
    assert read(stated.format("standing_claim")) == []
    assert read("SELECT text FROM current_passage") == ["owns:: a boat"]
    year = memory._store.period("2024-06")
    assert read("SELECT text FROM passage_during", first=year.start, last=year.last) == ["drinks:: tea"]
    memory.undo(edit.run)
    assert read("SELECT text FROM current_passage") == ["drinks:: tea"]


def test_a_dismissed_conflict_is_no_longer_open(memory, read):
    memory.add("Olena", "lives_in", "Kyiv")
    memory.add("Olena", "lives_in", "Berlin", origin="agent")
    assert len(read("SELECT id FROM open_conflict")) == 1
    memory.dismiss(memory.conflicts()[0].id)
    assert read("SELECT id FROM open_conflict") == [] and len(read("SELECT id FROM visible_conflict")) == 1


def test_views_of_two_spaces_read_by_turns_on_one_connection(spaces, memory):
    sql = "WITH liked AS (SELECT object_text FROM live_claim) SELECT * FROM liked"
    with memory._store.read() as view:
        hermes, waku = (view.within(space).query(sql) for space in ("hermes", "waku"))
        assert list(zip(hermes, waku, strict=True)) == [(("shared",), ("shared",)), (("hermes",), ("waku",))]


def test_a_view_shows_rows_that_wait_to_be_written(memory):
    with memory._store.run("test").write() as ledger:
        ledger.new_entity("Olena", "shared")
        assert ledger.view.query("SELECT text FROM live_name").fetchall() == [("Olena",)]


def test_a_session_selects_only_what_its_view_sees(spaces, memory):
    declared = memory.relation("mood", kind="one")
    memory.undo(declared.run)
    runs, sources, relations = select(tables.Run), select(tables.Source.space), select(tables.Relation.name)
    with memory._store.read() as view:
        for space, seen in ((None, {"hermes", "waku"}), ("hermes", {"hermes"}), ("waku", {"waku"})):
            with view.within(space).session() as session:
                assert {run.space for run in session.exec(runs)} == set(session.exec(sources))
                assert set(session.exec(sources)) == {"shared", *seen}
                assert session.exec(relations).all() == []
    with memory._store.read(memory.runs()[-2].recorded_at) as view, view.session() as session:
        assert session.exec(relations).all() == ["mood"]


# The store itself, and the features that must see every row.
READ_EVERY_ROW = ("store/", "erase/", "maintenance/")
BARE_TABLES = {
    "consolidate/queries.py": {"name", "claim", "decision"},  # how far the ledger has got
    "dream/queries.py": {"run", "dream", "passage", "support"},
    "page/queries.py": {"support", "name"},  # every version, for the as-believed view
    "page/revisions.py": {"run", "support"},  # whether anything has changed; the facts go through a view
    "privacy/filter.py": {"name"},
}


def test_features_name_views_rather_than_bare_tables():
    scope = Scope()
    scoped = {
        table
        for table in tables.Table.metadata.tables
        if any(scope.with_views(name) != name for name in (f"visible_{table}", f"current_{table}"))
    }
    package = Path(graphmem.__file__).parent
    found = defaultdict(set)
    for file in package.rglob("*.py"):
        name = file.relative_to(package).as_posix()
        for node in () if name.startswith(READ_EVERY_ROW) else ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                found[name] |= scoped.intersection(re.findall(r"\b(?:FROM|JOIN)\s+(\w+)", node.value))
    assert {"claim", "fact", "support"} <= scoped
    unlisted = {name: bare - BARE_TABLES.get(name, set()) for name, bare in found.items()}
    assert {name: bare for name, bare in unlisted.items() if bare} == {}
