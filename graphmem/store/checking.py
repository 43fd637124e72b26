"""Examining a store from the bytes up, and mending what can be worked out again."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from graphmem.core.errors import DamagedStoreError
from graphmem.core.keeping import Problem
from graphmem.core.progress import Progress
from graphmem.store import checking_facts, checking_indexes
from graphmem.store.catalog import SEARCH_INDEXES, definitions_in, expected_catalog, shape_of
from graphmem.store.checking_facts import DERIVED, EXAMPLES
from graphmem.store.database import Database

_OF_AN_INDEX = re.compile("missing from index|wrong # of entries in index")
_OF_A_SEARCH_INDEX = re.compile("fts5", re.IGNORECASE)


def _file_faults(database: Database, pragma: str) -> list[str]:
    """A newer SQLite looks into the search indexes too, but those are checked more closely later."""
    said = (line for (line,) in database.execute(f"PRAGMA main.{pragma}"))
    return [line for line in said if line != "ok" and not _OF_A_SEARCH_INDEX.search(line)]


def is_readable(database: Database) -> bool:
    try:
        with database.transaction():
            return not _file_faults(database, "quick_check")
    except DamagedStoreError:
        return False


class Examination:
    """For use inside one transaction."""

    def __init__(self, database: Database, space: str | None, progress: Progress) -> None:
        self._database = database
        self._space = space
        self._progress = progress
        self._expected = expected_catalog()

    def problems(self) -> list[Problem]:
        """It stops at damage that would mislead the later steps. Roll the transaction back afterwards."""
        self._progress("Checking the file", 0, None)
        if faults := _file_faults(self._database, "integrity_check"):
            mendable = all(map(_OF_AN_INDEX.search, faults))
            return [Problem("file", "SQLite finds it damaged", len(faults), faults[:EXAMPLES], mendable)]
        found = list(self._schema_problems())
        if any(self._expected.definitions[name].kind != "trigger" for name in self._unlike_expected()):
            return found
        found += self._broken_references()
        self._progress("Deriving facts", 0, None)
        with checking_facts.derived(self._database, self._expected) as fresh:
            found += fresh.problems(self._space)
        self._progress("Checking the search indexes", 0, None)
        return found + checking_indexes.problems(self._database, self._expected)

    def repair(self, found: Sequence[Problem], run: int) -> tuple[Counter[str], Counter[str]]:
        """Returns how many facts were added and retired in each space."""
        database = self._database
        self._progress("Repairing", 0, None)
        database.execute("PRAGMA defer_foreign_keys = ON")
        parts, unlike = {problem.part for problem in found}, self._unlike_expected()
        if "file" in parts:
            database.execute("REINDEX")
        for name in (name for name in unlike if name not in SEARCH_INDEXES):
            kind, _, sql = self._expected.definitions[name]
            database.execute(f'DROP {kind} IF EXISTS "{name}"')
            database.execute(sql)
        with checking_facts.derived(database, self._expected) as fresh:
            counts = fresh.repair(database.scalar("SELECT written_at FROM run WHERE id = ?", [run]))
        if "search index" in parts or SEARCH_INDEXES.keys() & unlike:
            checking_indexes.rebuild(database, self._expected, found)
        return counts

    def _unlike_expected(self) -> list[str]:
        """A table's own SQL depends on how it was migrated, so it goes by its columns."""
        found = definitions_in(self._database)

        def is_alike(name: str) -> bool:
            if shape := self._expected.tables.get(name):
                return shape_of(self._database, name).columns.keys() >= shape.columns.keys()
            return found[name].sql.split() == self._expected.definitions[name].sql.split()

        return [name for name in self._expected.definitions if name not in found or not is_alike(name)]

    def _schema_problems(self) -> Iterator[Problem]:
        there = definitions_in(self._database)
        names: dict[tuple[str, bool], list[str]] = defaultdict(list)
        for name in self._unlike_expected():
            kind = self._expected.definitions[name].kind
            follows = name in SEARCH_INDEXES or (name in (*DERIVED, "vector") and name not in there)
            names[kind, kind != "table" or follows].append(name)
        for (kind, mendable), of_kind in names.items():
            what = {"trigger": "triggers that guard the ledger", "index": "indexes"}.get(kind, "tables")
            yield Problem(
                "schema", f"{what} are missing or altered", len(of_kind), of_kind[:EXAMPLES], mendable
            )

    def _broken_references(self) -> Iterator[Problem]:
        rows: dict[tuple[str, str], list[int]] = defaultdict(list)
        for table, row, target, _ in self._database.execute("PRAGMA main.foreign_key_check"):
            rows[table, target].append(row)
        for (table, target), ids in rows.items():
            what = f"rows of {table} refer to rows of {target} that are gone"
            examples = [f"{table} {row}" for row in ids[:EXAMPLES]]
            yield Problem("references", what, len(ids), examples, repairable=table in DERIVED)
