from contextlib import closing

import pytest

from graphmem.store.migrate import open_database
from graphmem.store.tables import Entity


@pytest.fixture
def database():
    with closing(open_database(None, create=True)) as opened:
        yield opened


@pytest.mark.parametrize("count", [1, 211, 10_050])
def test_a_query_sees_every_row_that_waits(database, count):
    with database.transaction(write=True):
        ids = [database.insert(Entity) for _ in range(count)]
        assert [row for (row,) in database.execute("SELECT id FROM entity ORDER BY id")] == ids


def test_rows_that_wait_go_with_a_failed_transaction(database):
    with pytest.raises(KeyError), database.transaction(write=True):
        database.insert(Entity)
        raise KeyError
    with database.transaction(write=True):
        database.insert(Entity)
    assert database.scalar("SELECT count(*) FROM entity") == 1


def test_the_id_of_a_deleted_row_is_not_given_again(database):
    with database.transaction(write=True):
        first = database.insert(Entity)
        database.execute("DELETE FROM entity")
    with database.transaction(write=True):
        assert database.insert(Entity) > first
