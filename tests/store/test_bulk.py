import json
from contextlib import closing

import pytest

from graphmem import Memory
from graphmem.store import bulk
from graphmem.store.bulk import NULL
from graphmem.store.migrate import open_database
from graphmem.store.tables import Entity, Table


@pytest.fixture
def database():
    with closing(open_database(None, create=True)) as opened:
        yield opened


@pytest.mark.parametrize("count", [1, 211, 10_050])
def test_a_query_sees_every_row_that_waits(database, count):
    with database.transaction(write=True):
        ids = [database.insert("entity") for _ in range(count)]
        assert [row for (row,) in database.execute("SELECT id FROM entity ORDER BY id")] == ids


def test_rows_that_wait_go_with_a_failed_transaction(database):
    with pytest.raises(KeyError), database.transaction(write=True):
        database.insert("entity")
        raise KeyError
    with database.transaction(write=True):
        database.insert("entity")
    assert database.scalar("SELECT count(*) FROM entity") == 1


def test_the_id_of_a_deleted_row_is_not_given_again(database):
    with database.transaction(write=True):
        first = database.insert("entity")
        database.execute("DELETE FROM entity")
    with database.transaction(write=True):
        assert database.insert("entity") > first


def test_what_stands_for_null_is_stored_as_null(database):
    assert database.scalar("SELECT ? IS NULL", [NULL]) == 1


def test_the_first_session_leaves_the_transaction_that_it_joins_open(database):
    with database.transaction(write=True):
        database.insert("entity")
        with database.session() as session:
            session.add(Entity())
            session.flush()
    assert database.scalar("SELECT count(*) FROM entity") == 2


def test_a_reader_sees_a_merge_as_soon_as_anyone_makes_it(memory, db):
    for name in ("Olena", "Lena", "Helen"):
        memory.add(name, "likes", f"tea for {name}")
    assert len(memory.at(subject="Olena")) == 1
    memory.merge("Lena", "Olena")
    assert len(memory.at(subject="Olena")) == 2
    with Memory(db) as other:
        other.merge("Helen", "Olena")
    assert len(memory.at("2999", subject="Helen")) == 3


def test_batches_and_kept_claims_change_no_fact(tmp_path, monkeypatch):
    claims = [
        {"subject": f"P{n % 7}", "relation": relation, field: f"P{n % 5}", "said_at": f"20{n:02d}"} | dates
        for n, dates in enumerate([{}, {"from": "2001"}, {"ended": "2010"}, {"to": "2030-05"}, {}] * 6)
        for relation, field in (("lives_in", "object"), ("knows", "value"), ("knows", "object"))
    ]
    path = tmp_path / "claims.jsonl"
    path.write_text("\n".join(map(json.dumps, claims * 2)))

    def imported(name):
        with Memory(tmp_path / name, tz="UTC") as memory:
            assert memory.import_(path).claims == len(claims)
            facts = [fact for number in range(7) for fact in memory.history(f"P{number}")]
            return [(f.id, f.subject, f.object, f.when, [s.claim for s in f.sources]) for f in facts]

    whole = imported("whole.db")
    monkeypatch.setattr("graphmem.importing.claims._LINES_TO_A_BATCH", 4)
    monkeypatch.setattr("graphmem.store.derivation._KEYS_TO_A_BATCH", 3)
    monkeypatch.setattr("graphmem.store.derivation._MOST_KEPT", 10)
    monkeypatch.setattr("graphmem.store.entity_ledger._MOST_NAMES_KEPT", 2)
    assert whole and imported("in parts.db") == whole


def test_the_saved_schema_gives_the_declared_references_in_an_order_that_they_allow():
    references = bulk._references()
    for table in Table.metadata.sorted_tables:
        assert references[table.name] == {key.column.table.name for key in table.foreign_keys}
    order = list(references)
    assert all(order.index(other) <= order.index(table) for table in order for other in references[table])
