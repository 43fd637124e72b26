"""The queries that only `recall` and `context` make."""

from typing import NamedTuple

from graphmem.core.dates import FOREVER, Instant, Period
from graphmem.store.database import as_list
from graphmem.store.facts import FactFilter
from graphmem.store.naming import Naming
from graphmem.store.scope import passage_during, visible
from graphmem.store.view import View


def private_notes(view: View) -> list[Naming]:
    ever = [entity for (entity,) in view.query("SELECT DISTINCT entity_id FROM name WHERE private")]
    return [naming for naming in view.names.namings(ever).values() if naming.private] if ever else []


def newest_facts(
    view: View, wanted: FactFilter, limit: int, without: frozenset[str] = frozenset()
) -> list[int]:
    """The ids of the facts that began last, leaving out some relations."""
    condition, parameters = wanted.as_sql()
    sql = f"""
        SELECT id FROM fact f WHERE {condition} AND relation NOT IN (SELECT value FROM json_each(:without))
        ORDER BY valid_from DESC, id DESC LIMIT :limit
    """
    return [fact for (fact,) in view.query(sql, without=as_list(without), limit=limit, **parameters)]


class NoteState(NamedTuple):
    edited_at: Instant
    """When its newest passage was said."""
    origins: list[str]
    space: str


_NOTES = f"""
    SELECT note_id, max(said_at), group_concat(DISTINCT origin), space FROM passage p
    WHERE note_id IS NOT NULL AND {visible("p")} AND {passage_during("p")} GROUP BY note_id
"""


def note_states(view: View, period: Period | None) -> dict[int, NoteState]:
    """The notes that have text now, or had as a period closed."""
    instant = period.last if period else FOREVER
    rows = view.query(_NOTES, first=instant, last=instant)
    return {note: NoteState(edited_at, origins.split(","), space) for note, edited_at, origins, space in rows}


_MESSAGES = f"FROM passage p WHERE conversation IS NOT NULL AND {visible('p')} AND {passage_during('p')}"


def count_messages(view: View, instant: Instant) -> int:
    return int(view.query(f"SELECT count(*) {_MESSAGES}", first=instant, last=instant).fetchone()[0])


def latest_messages(view: View, since: Instant, instant: Instant, limit: int) -> list[int]:
    """The checkpoints, which alone have a heading, and then what people said, each the newest first."""
    sql = f"""
        SELECT id {_MESSAGES} AND said_at >= :since AND for_model AND (role = 'user' OR heading IS NOT NULL)
        ORDER BY heading IS NULL, said_at DESC, id DESC LIMIT :limit
    """
    return [passage for (passage,) in view.query(sql, since=since, first=instant, last=instant, limit=limit)]
