"""What a reader may see, and the SQL views that hold a query to it.

A query names a view, as in `SELECT text FROM current_passage`, and so needs no condition on space, undo or
record time. A bare table has every space's rows, and those of undone runs.

    visible_TABLE    the rows in the reader's spaces, whatever has become of them and whenever they were
                     written; in a table of the ledger, the column `is_live` tells the live ones
    live_TABLE       of those, the ledger rows that had been written and whose run was not undone
    current_fact, current_support
                     the derived rows that were believed; support is scoped to a space through its fact
    unwithdrawn_claim, unwithdrawn_passage
                     the live ones that their source has or once had: it did not take them back as never said
    current_claim, current_passage
                     the live ones that their source still has: neither lapsed nor withdrawn
    standing_claim   the current claims that have not been retracted either
    passage_during   the live passages that their source had at some moment from `:first` to `:last`
    open_conflict    the conflicts that have not been dismissed

They are not in the schema. Each statement gets those that it names as common table expressions, which SQLite
folds into it, so indexes work as on the tables. Any number of scopes can thus read through one connection at
once, and nothing is written to a read-only store.
"""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from sqlite3 import Cursor
from typing import Any, NamedTuple

from graphmem.core.dates import FOREVER, Instant
from graphmem.core.vocabulary import SHARED
from graphmem.store.database import Database


class Scope(NamedTuple):
    """Which spaces a reader sees, and the store as of which record time."""

    space: str | None = None
    """None for the owner, who reads every space."""
    known_at: Instant = FOREVER

    def sees(self, space: str) -> bool:
        return self.space is None or space in (self.space, SHARED)

    def total(self, by_space: Mapping[str, int]) -> int:
        return sum(count for space, count in by_space.items() if self.sees(space))

    def query(self, database: Database, sql: str, **parameters: Any) -> Cursor:
        """Run SQL that may name the views, and use `:space` and `:known`."""
        return database.execute(self.with_views(sql), self.parameters(**parameters))

    def with_views(self, sql: str) -> str:
        return _with_views(sql, self.space is not None, self.known_at < FOREVER)

    def parameters(self, **others: Any) -> dict[str, Any]:
        return {"space": self.space, "known": self.known_at, **others}


@cache
def _views(one_space: bool, in_the_past: bool) -> dict[str, str]:
    """The SQL of each, by name. The owner and the present are spared the conditions that always hold."""
    visible = f"space IN (:space, '{SHARED}')" if one_space else "1"
    written = "recorded_at <= :known" if in_the_past else "1"
    believed = f"{written} AND (replaced_at IS NULL{' OR replaced_at > :known' if in_the_past else ''})"
    live = f"{written} AND run_id NOT IN (SELECT run_id FROM undone WHERE {believed})"

    def without(decisions: str, row: str, rows: str, when: str = "1") -> str:
        """Those of some rows whose claim or passage has no live decision of some kinds."""
        kinds = ", ".join(f"'{kind}'" for kind in decisions.split())
        decided = f"SELECT 1 FROM decision WHERE {row} AND kind IN ({kinds}) AND {live} AND {when}"
        return f"SELECT * FROM {rows} AND NOT EXISTS ({decided})"

    ledger = {
        **dict.fromkeys(("claim", "decision", "name", "passage", "relation", "summary", "twin"), visible),
        # These have no space: they are reached through their source, note, claim or passage.
        **dict.fromkeys(("basis", "cursor", "layout", "reading", "setting"), "1"),
        # The owner's dream does every space's work, so a space counts it as its own.
        "dream": "(reader IS NULL OR reader = :space)",
        "told": "reader IS :space",
    }
    views = {}
    for table, seen in ledger.items():
        views[f"visible_{table}"] = f"SELECT *, {live} AS is_live FROM {table} WHERE {seen}"
        views[f"live_{table}"] = f"SELECT * FROM {table} WHERE {seen} AND {live}"
    for table in ("conflict", "fact", "run", "source"):
        views[f"visible_{table}"] = f"SELECT * FROM {table} WHERE {visible}"
    claims = ("claim_id = r.id", f"claim r WHERE {visible} AND {live}")
    passages = ("passage_id = r.id", f"passage r WHERE {visible} AND {live}")
    return views | {
        "current_fact": f"SELECT * FROM fact WHERE {believed} AND {visible}",
        "current_support": f"SELECT * FROM support WHERE {believed}",
        "unwithdrawn_claim": without("withdraw", *claims),
        "unwithdrawn_passage": without("withdraw", *passages),
        "current_claim": without("lapse withdraw", *claims),
        "standing_claim": without("lapse withdraw retract", *claims),
        "current_passage": without("lapse withdraw", *passages),
        "passage_during": without("lapse withdraw", *passages, "(at IS NULL OR at <= :first)")
        + " AND said_at <= :last",
        "open_conflict": without("dismiss", "claim_id = r.claim_id", f"conflict r WHERE {visible}"),
    }


@lru_cache(maxsize=1024)
def _with_views(sql: str, one_space: bool, in_the_past: bool) -> str:
    views = _views(one_space, in_the_past)
    named = sorted(views.keys() & re.findall(r"\w+", sql))
    if not named:
        return sql
    definitions = ", ".join(f"{name} AS NOT MATERIALIZED ({views[name]})" for name in named)
    statement = sql.lstrip()
    return f"WITH {definitions}{f',{statement[4:]}' if statement.startswith('WITH') else f' {statement}'}"
