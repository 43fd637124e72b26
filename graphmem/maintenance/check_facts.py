"""Deriving every fact again from the ledger alone, and comparing the stored ones with the result.

A temporary table hides the store's table of the same name, so the usual code derives into it.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC

from graphmem.core.dates import Instant
from graphmem.core.keeping import Part, Problem
from graphmem.core.names import fold
from graphmem.maintenance.catalog import Catalog
from graphmem.store.database import Database, as_list
from graphmem.store.derivation import Deriver
from graphmem.store.runs import undone_runs
from graphmem.store.scope import Scope
from graphmem.store.view import View

DERIVED = ("undone", "fact", "support", "conflict")
EXAMPLES = 5

_BOOKKEEPING = ("id", "recorded_at", "replaced_at")
_PARTS: dict[str, tuple[Part, str, str]] = {
    "undone": ("undone runs", "runs that were undone still count", "runs that were not undone are off"),
    "fact": ("facts", "facts that follow from the ledger are missing", "facts do not follow from the ledger"),
    "support": ("support", "facts lack a claim's support", "facts have support that does not follow"),
    "conflict": ("conflicts", "conflicts are missing", "conflicts do not follow from the ledger"),
}
"""For each table: its part, and what to say of rows that are missing and of rows that are extra."""


@contextmanager
def derived(database: Database, catalog: Catalog) -> Iterator["FreshFacts"]:
    for table in DERIVED:
        columns = catalog.tables[table].columns.items()
        typed = ", ".join(f'"{name}" {"INTEGER" if each.holds is int else "TEXT"}' for name, each in columns)
        database.execute(f"CREATE TEMP TABLE [{table}] ({typed}, PRIMARY KEY (id))")
        database.execute(f"CREATE TEMP TABLE same_{table} (fresh INTEGER PRIMARY KEY, stored INTEGER UNIQUE)")
    undone = [(run,) for run in sorted(undone_runs(database))]
    database.execute_many("INSERT INTO temp.undone (run_id, recorded_at) VALUES (?, 0)", undone)
    keys = set(database.execute("SELECT DISTINCT space, subject_id, relation FROM claim"))
    Deriver(View(database, Scope(), UTC, 0), 0).derive(keys, first_new_entity=0)
    yield FreshFacts(database, catalog)
    for table in DERIVED:  # after a failure, the rollback drops them
        database.execute(f"DROP TABLE temp.[{table}]")
        database.execute(f"DROP TABLE temp.same_{table}")


class FreshFacts:
    """`same_TABLE` pairs each fresh row with the stored row that says the same, if there is one."""

    def __init__(self, database: Database, catalog: Catalog) -> None:
        self._database = database
        self._tables = catalog.tables

    def _content(self, table: str) -> dict[str, str]:
        """What each column of a stored row should be, given the fresh row `n`."""
        content = {name: f'n."{name}"' for name in self._tables[table].columns if name not in _BOOKKEEPING}
        if table == "support":
            content["fact_id"] = "(SELECT stored FROM same_fact WHERE fresh = n.fact_id)"
        return content

    def _current(self, table: str) -> str:
        return "s.replaced_at IS NULL" if "replaced_at" in self._tables[table].columns else "1"

    def _missing(self, table: str) -> str:
        return f"FROM temp.[{table}] n WHERE n.id NOT IN (SELECT fresh FROM same_{table})"

    def _extra(self, table: str) -> str:
        unpaired = f"s.id NOT IN (SELECT stored FROM same_{table})"
        return f"FROM main.[{table}] s WHERE {self._current(table)} AND {unpaired}"

    def _pair(self, table: str) -> None:
        """By sorting both together, which takes no longer for many rows under one key."""
        content = self._content(table)
        content.pop("value", None)  # a fact keeps the spelling that it first had; `value_key` decides
        names = ", ".join(f'"{name}"' for name in content)
        is_sound = (
            f"s.id NOT IN (SELECT value FROM json_each('{self._misspelt()}'))" if table == "fact" else "1"
        )
        self._database.execute(f"DELETE FROM same_{table}")
        self._database.execute(f"""
            INSERT INTO same_{table} SELECT min(fresh), min(stored) FROM (
                SELECT NULL AS fresh, id AS stored, {names} FROM main.[{table}] s
                WHERE {self._current(table)} AND {is_sound}
                UNION ALL SELECT id, NULL, {", ".join(content.values())} FROM temp.[{table}] n
            ) GROUP BY {names} HAVING count(fresh) AND count(stored)
        """)

    def _misspelt(self) -> str:
        values = "SELECT id, value, value_key FROM main.fact WHERE value IS NOT value_key"
        rows = self._database.execute(values)
        return as_list(fact for fact, value, key in rows if not isinstance(value, str) or fold(value) != key)

    def problems(self, space: str | None) -> Iterator[Problem]:
        for table, (part, missing, extra) in _PARTS.items():
            self._pair(table)
            sides = {missing: ("n", self._missing(table)), extra: ("s", self._extra(table))}
            for what, (row, rows) in sides.items():
                if table == "support":  # that of a fact which is itself wrong has been told with the fact
                    rows += " AND " + (
                        "n.fact_id IN (SELECT fresh FROM same_fact)"
                        if row == "n"
                        else f"s.fact_id NOT IN (SELECT s.id {self._extra('fact')})"
                    )
                if count := self._database.scalar(f"SELECT count(*) {rows}"):
                    yield Problem(part, what, count, self._examples(table, row, rows, Scope(space)))

    def _examples(self, table: str, row: str, rows: str, scope: Scope) -> list[str]:
        """Only a fact is told in words, and only to a reader of its space."""
        if table != "fact":
            fact = self._content("support")["fact_id"] if row == "n" else "s.fact_id"
            named = {"undone": "'run ' || run_id", "support": f"'fact ' || {fact}"}.get(table)
            told = named or "'claim ' || claim_id"
            return [text for (text,) in self._database.execute(f"SELECT {told} {rows} LIMIT {EXAMPLES}")]
        names = View(self._database, scope, UTC, 0).names
        columns = "id, space, subject_id, relation, object_id, value"
        examples = []
        for fact, space, subject, relation, target, value in self._database.execute(
            f"SELECT {columns} {rows} LIMIT {EXAMPLES}"
        ):
            named_as = names.namings([subject, target or subject])
            words = f"{named_as[subject].title} {relation} {named_as[target].title if target else value}"
            number = f"fact {fact}: " * (row == "s")
            examples += [number + words] if scope.sees(space) else []
        return examples

    def repair(self, stamp: Instant) -> tuple[Counter[str], Counter[str]]:
        """Replace what is wrong and add what is missing, as of `stamp`. Rows that are right stay."""
        self._pair("fact")
        added = Counter(
            dict(self._database.execute(f"SELECT space, count(*) {self._missing('fact')} GROUP BY 1"))
        )
        retired = Counter(
            dict(self._database.execute(f"SELECT space, count(*) {self._extra('fact')} GROUP BY 1"))
        )
        self._put_back_deleted_facts()
        self._drop_dangling()
        for table in DERIVED:
            self._pair(table)
            extra = f"WHERE id IN (SELECT s.id {self._extra(table)})"
            values = self._content(table)
            if table == "conflict":
                self._database.execute(f"DELETE FROM main.[{table}] {extra}")
            else:
                self._database.execute(f"UPDATE main.{table} SET replaced_at = {stamp} {extra}")
                values["recorded_at"] = str(stamp)
            self._add_missing(table, values)
            self._pair(table)
        self._mend_unreadable_past()
        return added, retired

    def _add_missing(self, table: str, values: dict[str, str], only: str = "1") -> None:
        """What follows from a ledger row that is gone cannot be stored."""
        targets = self._tables[table].references.items()
        there = (
            f"({values[name]} IS NULL OR {values[name]} IN (SELECT id FROM main.{to}))"
            for name, to in targets
        )
        self._database.execute(
            f"INSERT OR IGNORE INTO main.[{table}] ({', '.join(values)}) SELECT {', '.join(values.values())} "
            f"{self._missing(table)} AND {' AND '.join((only, *there))} ORDER BY n.id"
        )

    def _put_back_deleted_facts(self) -> None:
        """The support that a deleted fact left behind tells its id, and since when it was believed."""
        self._database.execute("CREATE TEMP TABLE left_behind (fresh INTEGER PRIMARY KEY, stored, since)")
        self._database.execute("""
            INSERT OR IGNORE INTO left_behind
            SELECT n.fact_id, s.fact_id, (SELECT min(recorded_at) FROM main.support WHERE fact_id = s.fact_id)
            FROM temp.support n CROSS JOIN main.support s ON s.claim_id = n.claim_id AND s.starts = n.starts
            WHERE s.stops IS n.stops AND s.replaced_at IS NULL AND s.fact_id NOT IN (SELECT id FROM main.fact)
        """)
        left = "(SELECT {} FROM left_behind WHERE fresh = n.id)"
        values = self._content("fact") | {"id": left.format("stored"), "recorded_at": left.format("since")}
        self._add_missing("fact", values, only=left.format("1"))
        self._database.execute("DROP TABLE left_behind")

    def _drop_dangling(self) -> None:
        for table in DERIVED:
            for column, target in self._tables[table].references.items():
                gone = f"{column} IS NOT NULL AND {column} NOT IN (SELECT id FROM main.{target})"
                self._database.execute(f"DELETE FROM main.[{table}] WHERE {gone}")

    def _mend_unreadable_past(self) -> None:
        """A fact cannot be read without the row that starts it, so a lost one counts from the first."""
        first = "(SELECT recorded_at FROM main.fact WHERE id = support.fact_id)"
        self._database.execute(f"""
            UPDATE main.support SET recorded_at = {first}
            WHERE replaced_at IS NULL AND starts IS NOT NULL AND recorded_at > {first} AND NOT EXISTS (
                SELECT 1 FROM main.support s
                WHERE s.fact_id = support.fact_id AND s.starts IS NOT NULL AND s.id != support.id
            )
        """)
