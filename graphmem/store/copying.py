"""Every row out of one store, and into another."""

import sqlite3
from base64 import b64decode
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from graphmem.store import migrate, search_index
from graphmem.store.catalog import TableShape, catalog_of, expected_catalog
from graphmem.store.database import Database
from graphmem.store.space_rows import selects_for
from graphmem.store.view import View


class Contents(NamedTuple):
    """The rows of a store that one reader may take away, inside one transaction."""

    database: Database
    selects: dict[str, tuple[TableShape, str]]

    def tables(self) -> Iterator[tuple[TableShape, Iterable[tuple[Any, ...]]]]:
        return ((shape, self.database.execute(select)) for shape, select in self.selects.values())

    def last_ids(self) -> dict[str, int]:
        """An id is never reused, even once its row has been erased."""
        used = self.database.execute("SELECT name, seq FROM main.sqlite_sequence ORDER BY name")
        return {table: last for table, last in used if table in self.selects}

    def runs(self) -> dict[int, int]:
        """When each began. Together they tell one store from another."""
        return dict(self.database.execute(f"SELECT id, started_at FROM ({self.selects['run'][1]})"))


@contextmanager
def contents_of(database: Database, space: str | None = None) -> Iterator[Contents]:
    tables = expected_catalog().tables
    with database.transaction(), selects_for(database, tables, space) as selects:
        yield Contents(database, {name: (shape, selects[name]) for name, shape in tables.items()})


def _insert(shape: TableShape) -> str:
    return f'INSERT INTO "{shape.name}" ({shape.listed}) VALUES ({", ".join("?" * len(shape.columns))})'


def _set_last_ids(database: Database, last_ids: Mapping[str, int]) -> None:
    for table, last in last_ids.items():
        raised = "UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?"
        if not database.execute(raised, (last, table)).rowcount:
            database.execute("INSERT INTO sqlite_sequence (seq, name) VALUES (?, ?)", (last, table))


def fill(database: Database, contents: Contents) -> None:
    """Copy them into an empty store, inside its write transaction, and index their text."""
    for shape, rows in contents.tables():
        database.execute_many(_insert(shape), rows)
    _set_last_ids(database, contents.last_ids())
    search_index.add_rows_after(database, 0, 0, 0)


def is_empty(database: Database) -> bool:
    return not database.scalar("SELECT 1 FROM run")


def is_within(contents: Contents, database: Database) -> bool:
    """Whether a store has all of their runs and ledger. It may have gone on since."""
    with contents_of(database) as own:
        if not contents.runs().items() <= own.runs().items():
            return False
        # A copy of one space has its own cursors, and leaves out what it may not see of these rows.
        for table in expected_catalog().ledger - {"cursor", "dream"}:
            rows, own_rows = (each.database.execute(each.selects[table][1]) for each in (contents, own))
            if not all(row in own_rows for row in rows):  # both come by id, so one pass does it
                return False
    return True


def spaces_held(database: Database) -> set[str]:
    return {space for (space,) in database.execute("SELECT space FROM claim UNION SELECT space FROM passage")}


def runs_of(database: Database) -> dict[int, int]:
    return dict(database.execute("SELECT id, started_at FROM run"))


def has_broken_references(view: View) -> bool:
    return view.database.execute("PRAGMA foreign_key_check").fetchone() is not None


class BadRowError(Exception):
    """The row last given does not fit its table."""


class Staging:
    """A scratch store in the format that a dump was written in. Migrating it brings the dump up to date."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def load(self, rows: Iterable[tuple[str, dict[str, Any]]]) -> None:
        tables = catalog_of(self.database).tables
        self.database.execute("PRAGMA foreign_keys = ON")
        with self.database.transaction(write=True):
            for table in reversed(tables):  # a revision may add rows, and then the dump has them
                self.database.execute(f'DELETE FROM "{table}"')
            for table, records in groupby(rows, itemgetter(0)):
                if table not in tables:
                    raise BadRowError(f'a store has no table "{table}"')
                shape = tables[table]
                try:
                    self.database.execute_many(_insert(shape), (_values(shape, row) for _, row in records))
                except sqlite3.IntegrityError as error:
                    is_dangling = error.sqlite_errorcode == sqlite3.SQLITE_CONSTRAINT_FOREIGNKEY
                    why = "refers to a row that no earlier line has" if is_dangling else "is there twice"
                    raise BadRowError(f"this row of {table} {why}") from None

    def finish(self, last_ids: Mapping[str, int]) -> None:
        with self.database.transaction(write=True):
            _set_last_ids(self.database, last_ids)
        migrate.bring_up_to_date(self.database)


@contextmanager
def staging(format_version: str) -> Iterator[Staging]:
    with closing(migrate.scratch_in_format(format_version)) as database:
        yield Staging(database)


def _values(shape: TableShape, record: dict[str, Any]) -> list[object]:
    values = []
    for name, (holds, is_required) in shape.columns.items():
        value = record.pop(name, None)
        if value is None:
            if is_required:
                raise BadRowError(f'this row of {shape.name} lacks "{name}"')
        elif (value := _as_stored(value, holds)) is None:
            raise BadRowError(f'"{name}" holds the wrong kind of value for a row of {shape.name}')
        values.append(value)
    if record:
        raise BadRowError(f'a row of {shape.name} has no "{next(iter(record))}"')
    return values


def _as_stored(value: Any, holds: type) -> object:
    """None if a column of that kind cannot hold it."""
    try:
        if holds is int:
            return value if type(value) is int and -(2**63) <= value < 2**63 else None
        if holds is bytes:
            return b64decode(value, validate=True)
        if holds is str:
            return value if value.isascii() or value.encode() else None  # half a surrogate pair is no text
        return value + 0.0
    except (AttributeError, TypeError, ValueError):
        return None
