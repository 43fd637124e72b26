"""The sources that have been imported, and how far each has been read."""

from typing import TYPE_CHECKING, NamedTuple

from graphmem.core.dates import FOREVER
from graphmem.store.ledger import Ledger
from graphmem.store.passages import conversation_place as conversation_place
from graphmem.store.unfinished import UNFINISHED
from graphmem.store.view import View

if TYPE_CHECKING:
    from graphmem.store.tables import Source

LIVE = "live"
"""The format of the source that holds logged turns."""


def known_sources(view: View) -> list["Source"]:
    """Those that were imported. What was logged or captured has a source too, but with no path."""
    from sqlmodel import col, select  # a hook does without SQLModel

    from graphmem.store.tables import Source

    query = select(Source).where(Source.format != LIVE, Source.path != "").order_by(col(Source.id))
    with view.session() as session:
        return list(session.exec(query))


def vault_paths(view: View) -> dict[int, str]:
    """By source. A hook asks this, and has no time to load SQLModel."""
    return dict(view.query("SELECT id, path FROM visible_source WHERE format = 'vault'"))


class Cursors(NamedTuple):
    values: dict[str, str]
    stale: bool
    """They build on a run that has since been undone or restored, so they cannot be trusted."""


_REWOUND, RESUMED = "\0rewound", "\0resumed"
_VALUES = "SELECT key, value FROM live_cursor WHERE source_id = :source ORDER BY id"
_LAST_REWIND = """
    SELECT max(coalesce(u.replaced_at, u.recorded_at)) FROM undone u
    WHERE EXISTS (SELECT 1 FROM cursor WHERE source_id = :source AND run_id = u.run_id)
      AND EXISTS (SELECT 1 FROM live_cursor WHERE source_id = :source AND run_id > u.run_id
                  AND recorded_at < coalesce(u.replaced_at, u.recorded_at))
"""


def take_cursors(ledger: Ledger, source: int) -> Cursors:
    """A source's cursors, for an import that is about to move them. Staleness is reported once."""
    if rewound := unseen_rewind(ledger.view, source):
        ledger.move_cursor(source, _REWOUND, rewound)
    return Cursors(cursor_values(ledger.view, source), bool(rewound))


def unseen_rewind(view: View, source: int) -> str | None:
    """When an undo last made a source's cursors stale, if no import has dealt with that."""
    (rewound,) = view.query(_LAST_REWIND, source=source).fetchone()
    return str(rewound) if rewound and str(rewound) != cursor_value(view, source, _REWOUND) else None


def cursor_keys(view: View, source: int) -> set[str]:
    return {key for key, value in dict(view.query(_VALUES, source=source)).items() if value is not None}


def cursor_values(view: View, source: int) -> dict[str, str]:
    latest = dict(view.query(_VALUES, source=source))
    return {
        key: value
        for key, value in latest.items()
        if value is not None and key not in (_REWOUND, RESUMED, UNFINISHED)
    }


def cursor_value(view: View, source: int, key: str) -> str | None:
    sql = "SELECT value FROM live_cursor WHERE source_id = :source AND key = :key ORDER BY id DESC"
    return next((value for (value,) in view.query(sql, source=source, key=key)), None)


def first_read_at(view: View, source: int) -> int | None:
    sql = "SELECT min(recorded_at) FROM live_cursor WHERE source_id = :source"
    first: int | None = view.query(sql, source=source).fetchone()[0]
    return first


_PATHS = "FROM live_name WHERE source_id = :source AND kind = 'path'"


def file_spaces(view: View, source: int) -> dict[int, str]:
    """The entity of every file that a vault has had, with the space that it was last in."""
    return dict(view.query(f"SELECT entity_id, space {_PATHS} ORDER BY id", source=source))


def last_file_named(view: View, source: int, key: str) -> int | None:
    """The entity that last bore a folded file name in a vault."""
    sql = f"SELECT entity_id {_PATHS} AND key = :key ORDER BY id DESC"
    return next((entity for (entity,) in view.query(sql, source=source, key=key)), None)


def withdraw_all(ledger: Ledger, source: int, note: int, keep_lapsed_by: int | None = None) -> None:
    """Take back the claims and passages of a note as never said."""

    def standing(table: str) -> list[tuple[int, str]]:
        sql = f"""
            SELECT id, space FROM unwithdrawn_{table} r
            WHERE note_id = :note AND +source_id = :source AND NOT EXISTS (
                SELECT 1 FROM live_decision WHERE {table}_id = r.id AND kind = 'lapse' AND at <= :keep
            )
        """
        return ledger.view.query(sql, source=source, note=note, keep=keep_lapsed_by).fetchall()

    for claim, _ in standing("claim"):
        ledger.decide_claim("withdraw", claim)
    for passage, space in standing("passage"):
        ledger.end_passage(passage, space, None)
    ledger.lay_out(note, -FOREVER, None)
