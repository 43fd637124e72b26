"""The SQL behind a note's dates: its earlier lines, and the rows that must move when a date does."""

from collections.abc import Iterable
from typing import NamedTuple

from graphmem.core.dates import FOREVER, Instant
from graphmem.store.view import View


def passages_after(view: View, source: int, passage: int) -> Iterable[tuple[int, int, str]]:
    """Id, note and text, oldest first."""
    sql = """SELECT id, note_id, text FROM unwithdrawn_passage
              WHERE id > :after AND +source_id = :source ORDER BY id"""
    return view.query(sql, source=source, after=passage)


def last_deletion(view: View, source: int) -> Instant | None:
    sql = "SELECT max(at) FROM live_name WHERE source_id = :source AND kind = 'gone'"
    at: Instant | None = view.query(sql, source=source).fetchone()[0]
    return at


def passages_said(view: View, source: int, note: int) -> list[int]:
    sql = "SELECT id FROM unwithdrawn_passage WHERE note_id = :note AND +source_id = :source"
    return [passage for (passage,) in view.query(sql, source=source, note=note)]


def passage_lapses(view: View, note: int) -> dict[int, Instant]:
    sql = """SELECT p.id, d.at FROM live_passage p CROSS JOIN live_decision d ON d.passage_id = p.id
             WHERE p.note_id = :note AND d.kind = 'lapse'"""
    return dict(view.query(sql, note=note))


def layouts(view: View, note: int) -> list[tuple[int, Instant]]:
    """The id and time of those since the note's past was last cleared."""
    rows = view.query(
        "SELECT id, at FROM live_layout WHERE note_id = :note ORDER BY id", note=note
    ).fetchall()
    cleared = max((layout for layout, at in rows if at == -FOREVER), default=0)
    return [(layout, at) for layout, at in rows if layout > cleared]


class SaidClaim(NamedTuple):
    id: int
    note_id: int
    passage_id: int
    space: str
    origin: str
    said_at: Instant
    quote: str
    by_model: bool
    is_dated: bool


_CLAIMS = """
    SELECT id, note_id, passage_id, space, origin, said_at, coalesce(quote, ''), model IS NOT NULL,
           coalesce(start_at, to_at) IS NOT NULL
    FROM unwithdrawn_claim WHERE +source_id = :source AND
"""


def claims_said(view: View, source: int, note: int) -> list[SaidClaim]:
    return list(map(SaidClaim._make, view.query(f"{_CLAIMS} note_id = :note", source=source, note=note)))


def claims_to_keep(view: View, source: int) -> list[SaidClaim]:
    """A model's, and those whose conflict was dismissed."""
    dismissed = "id IN (SELECT claim_id FROM live_decision WHERE kind = 'dismiss')"
    sql = f"{_CLAIMS} note_id IS NOT NULL AND (model IS NOT NULL OR {dismissed})"
    return list(map(SaidClaim._make, view.query(sql, source=source)))


def passages_read(view: View, source: int) -> dict[tuple[int, int], int]:
    """Those that a model has been through, by note and digest."""
    sql = """SELECT note_id, digest, id FROM unwithdrawn_passage
              WHERE id IN (SELECT passage_id FROM live_reading) AND +source_id = :source ORDER BY id"""
    return {(note, digest): passage for note, digest, passage in view.query(sql, source=source)}


def passages_since(view: View, source: int, since: Instant) -> list[tuple[int, int, int]]:
    """Id, note and digest."""
    sql = """SELECT id, note_id, digest FROM unwithdrawn_passage
              WHERE recorded_at >= :since AND +source_id = :source ORDER BY id"""
    return view.query(sql, source=source, since=since).fetchall()


def withdrawn_since(view: View, since: Instant) -> set[int]:
    sql = "SELECT claim_id FROM live_decision WHERE recorded_at >= :since AND kind = 'withdraw'"
    return {claim for (claim,) in view.query(sql, since=since)}


def same_claims_since(view: View, claim: int, since: Instant) -> list[int]:
    sql = """SELECT new.id FROM visible_claim old CROSS JOIN live_claim new ON new.note_id = old.note_id
             WHERE old.id = :claim AND +new.recorded_at >= :since AND +new.digest = old.digest
             AND +new.object_id IS old.object_id"""
    return [same for (same,) in view.query(sql, claim=claim, since=since)]


def rows_about(view: View, table: str, column: str, row: int) -> list[int]:
    """The rows of a table that point to a claim or a passage, other than its withdrawal."""
    other = "AND kind != 'withdraw'" if table == "decision" else ""
    sql = f"SELECT id FROM live_{table} WHERE {column} = :row {other} ORDER BY id"
    return [found for (found,) in view.query(sql, row=row)]
