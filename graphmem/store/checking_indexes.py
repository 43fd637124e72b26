"""Indexing all text again into temporary tables, and holding the search indexes against those."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from graphmem.core.keeping import Problem
from graphmem.store import search_index
from graphmem.store.catalog import SEARCH_INDEXES, Catalog
from graphmem.store.checking_facts import EXAMPLES
from graphmem.store.database import Database

_BEHIND_AN_INDEX = ("data", "idx", "docsize", "config")
_SIDES = ("main", "temp")
_ROWS_AT_ONCE = 5000
_UNREADABLE = "it cannot be read"


@contextmanager
def _indexed_afresh(database: Database, catalog: Catalog) -> Iterator[None]:
    """Each temporary index hides the store's own, so the usual code writes to it."""
    for index in SEARCH_INDEXES:
        database.execute(catalog.definitions[index].sql.replace(index, f"temp.{index}", 1))
    search_index.add_rows_after(database, 0, 0, 0)
    for index in SEARCH_INDEXES:
        database.execute(f"INSERT INTO temp.{index} ({index}) VALUES ('optimize')")  # also flushes it
        for side in _SIDES:
            for kind in ("instance", "row"):
                vocabulary = f"fts5vocab({side}, {index}, {kind})"
                database.execute(f"CREATE VIRTUAL TABLE temp.{side}_{kind}_{index} USING {vocabulary}")
    database.execute("SAVEPOINT flushed")  # FTS5 writes its totals only now
    database.execute("RELEASE flushed")
    yield
    for index in SEARCH_INDEXES:
        for table in (*(f"{side}_{kind}_{index}" for side in _SIDES for kind in ("instance", "row")), index):
            database.execute(f"DROP TABLE temp.{table}")


def problems(database: Database, catalog: Catalog) -> list[Problem]:
    with _indexed_afresh(database, catalog):
        found = {table: _differences(database, index) for index, table in SEARCH_INDEXES.items()}
    return [
        Problem("search index", f"that of {table}s differs from their text", len(rows), rows[:EXAMPLES])
        for table, rows in found.items()
        if rows
    ]


def repair(database: Database, catalog: Catalog) -> None:
    with _indexed_afresh(database, catalog):
        found = {index: _differences(database, index) for index in SEARCH_INDEXES}
        for index in (index for index, rows in found.items() if _UNREADABLE in rows):
            _make_readable(database, index)
    if any(found.values()):
        for index in SEARCH_INDEXES:
            database.execute(f"DROP TABLE {index}")
            database.execute(catalog.definitions[index].sql)
        search_index.add_rows_after(database, 0, 0, 0)


def _make_readable(database: Database, index: str) -> None:
    """SQLite cannot even drop an index that it cannot open."""
    for table in (f"{index}_{part}" for part in _BEHIND_AN_INDEX):
        sql = database.scalar("SELECT sql FROM temp.sqlite_master WHERE name = ?", [table])
        database.execute(sql.replace("CREATE TABLE ", "CREATE TABLE IF NOT EXISTS main.", 1))
        database.execute(f"DELETE FROM main.{table}")
        database.execute(f"INSERT INTO main.{table} SELECT * FROM temp.{table}")


def _differences(database: Database, index: str) -> list[str]:
    try:
        words, sizes = f"SELECT * FROM {{}}_instance_{index}", f"SELECT * FROM {{}}.{index}_docsize"
        unlike = _unlike(database, words, "doc") | _unlike(database, sizes, "id")
        if unlike:
            return [f"{SEARCH_INDEXES[index]} {row}" for row in sorted(unlike)]
        return [] if _finds_every_word(database, index) else ["it does not find all that it holds"]
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR):
            raise
        return [_UNREADABLE]


def _unlike(database: Database, select: str, row_id: str) -> set[int]:
    """Both sides come in one order, so nothing is sorted unless they differ."""
    stored, fresh = (select.format(side) for side in _SIDES)
    with closing(database.execute(stored)) as ours, closing(database.execute(fresh)) as theirs:
        while (rows := ours.fetchmany(_ROWS_AT_ONCE)) == theirs.fetchmany(_ROWS_AT_ONCE):
            if not rows:
                return set()
    either = (
        f"SELECT {row_id} FROM ({one} EXCEPT {other})" for one, other in ((stored, fresh), (fresh, stored))
    )
    return {row for (row,) in database.execute(" UNION ".join(either))}


def _finds_every_word(database: Database, index: str) -> bool:
    """A search goes by the index's directory and ranks by its totals; reading it through uses neither."""
    totals = {database.scalar(f"SELECT block FROM {side}.{index}_data WHERE id = 1") for side in _SIDES}
    lost = f"""
        SELECT 1 FROM temp_row_{index} n
        WHERE NOT EXISTS (SELECT 1 FROM main_row_{index} s WHERE s.term = n.term AND s.cnt = n.cnt)
    """
    is_empty = not database.scalar(f"SELECT 1 FROM temp.{index}_docsize")
    return (is_empty or len(totals) == 1) and not database.scalar(lost)
