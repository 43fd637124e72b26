"""The SQL behind looking back."""

from collections.abc import Iterable, Sequence

from graphmem.core.dates import FOREVER, Instant, Period
from graphmem.core.vocabulary import COMPLETED_TASK, DONE_TASK
from graphmem.store.database import as_list
from graphmem.store.passages import note_stays
from graphmem.store.search_index import any_of
from graphmem.store.view import View

Task = tuple[str, str, Instant | None]
"""Its relation, its words and its `✅` date."""

_NO_REPLY = "p.role IS NOT 'assistant'"


def edits(view: View, period: Period) -> list[tuple[int, Instant]]:
    """Each version of a note but its first, with its time."""
    sql = "SELECT note_id, at FROM live_layout WHERE sections IS NOT NULL AND at BETWEEN :first AND :last"
    stays = note_stays(view)
    rows = view.query(sql, first=period.start, last=period.last)
    return [(note, at) for note, at in rows if note in stays and at > stays[note][0].start]


def pointed_at(view: View, entities: Iterable[int]) -> set[int]:
    """Those that are the object of any claim, such as a link."""
    sql = """SELECT value FROM json_each(:ids) j
             WHERE EXISTS (SELECT 1 FROM live_claim WHERE object_id = j.value)"""
    return {entity for (entity,) in view.query(sql, ids=as_list(entities))}


def first_passage(view: View, note: int) -> int | None:
    sql = "SELECT min(id) FROM unwithdrawn_passage WHERE note_id = :note"
    found: int | None = view.query(sql, note=note).fetchone()[0]
    return found


def replaced_texts(view: View, notes: Iterable[int], period: Period) -> list[tuple[int, Instant, str]]:
    """The sections that edits took out of some notes, each with its note and the time."""
    sql = """
        SELECT p.note_id, d.at, p.text FROM json_each(:notes) n
        CROSS JOIN live_passage p ON p.note_id = n.value CROSS JOIN live_decision d ON d.passage_id = p.id
        WHERE d.kind = 'lapse' AND d.at BETWEEN :first AND :last
    """
    return view.query(sql, notes=as_list(notes), first=period.start, last=period.last).fetchall()


def tasks_worded(view: View, wordings: set[str]) -> list[tuple[Task, int, str]]:
    """Each ticked task with its note and the title of that; oldest first."""
    sql = f"""
        SELECT relation, object_text, start_at, subject_id, subject_text FROM unwithdrawn_claim
        WHERE relation IN ('{DONE_TASK}', '{COMPLETED_TASK}')
        AND object_text IN (SELECT value FROM json_each(:wordings))
        ORDER BY said_at, id
    """
    return [(row[:3], *row[3:]) for row in view.query(sql, wordings=as_list(wordings))] if wordings else []


def texts_at(view: View, note: int, at: Instant) -> list[str]:
    sql = "SELECT text FROM passage_during WHERE note_id = :note"
    return [text for (text,) in view.query(sql, note=note, first=at, last=at)]


def messages(view: View, period: Period) -> list[int]:
    """Oldest first, without the assistant's."""
    sql = f"""
        SELECT id FROM current_passage p
        WHERE said_at BETWEEN :first AND :last AND note_id IS NULL AND {_NO_REPLY} ORDER BY said_at, id
    """
    return [passage for (passage,) in view.query(sql, first=period.start, last=period.last)]


def entities_read_in(view: View, passages: Iterable[int]) -> list[tuple[int, int]]:
    """Each passage with each entity of the claims that a model read in it."""
    sql = """
        SELECT c.passage_id, c.subject_id, c.object_id FROM json_each(:ids) j
        CROSS JOIN standing_claim c ON c.passage_id = j.value WHERE c.model IS NOT NULL AND c.doubt IS NULL
    """
    rows = view.query(sql, ids=as_list(passages))
    return [(passage, entity) for passage, *parties in rows for entity in parties if entity]


def passages_with(view: View, phrases: Sequence[str]) -> list[int]:
    """Of any version of a note, and messages other than the assistant's."""
    sql = f"""
        SELECT p.id FROM passage_search CROSS JOIN unwithdrawn_passage p ON p.id = passage_search.rowid
        WHERE passage_search MATCH :match AND {_NO_REPLY}
    """
    return [passage for (passage,) in view.query(sql, match=any_of(phrases))] if phrases else []


def standing(view: View, passages: Iterable[int], at: Instant) -> set[int]:
    """Those that their source had at an instant."""
    sql = "SELECT id FROM passage_during WHERE id IN (SELECT value FROM json_each(:ids))"
    return {passage for (passage,) in view.query(sql, ids=as_list(passages), first=at, last=at)}


def relations_with_reasons(view: View, subjects: Sequence[int]) -> list[str]:
    sql = """SELECT DISTINCT relation FROM live_claim
             WHERE subject_id IN (SELECT value FROM json_each(:ids)) AND reason IS NOT NULL"""
    return [relation for (relation,) in view.query(sql, ids=as_list(subjects))]


def passages_by_time(view: View, step: int) -> list[tuple[Instant, int | None, int]]:
    """For each step of time up to now, and each note or None for messages: a time in it, and a count."""
    sql = f"""
        SELECT min(said_at), note_id, count(*) FROM unwithdrawn_passage p
        WHERE said_at <= :now AND {_NO_REPLY} AND origin != 'calendar'
        GROUP BY said_at / :step, note_id
    """
    return view.query(sql, step=step, now=view.now).fetchall()


def _within(stamp: str) -> str:
    return f"({stamp} BETWEEN :first AND :last AND {stamp} NOT IN (SELECT value FROM json_each(:theirs)))"


def _outcome(fact: str) -> str:
    return f"{_within(f'{fact}.recorded_at')} AND coalesce({fact}.replaced_at > :last, 1)"


def _superseded(fact: str) -> str:
    return f"{fact}.recorded_at < :first AND {_within(f'{fact}.replaced_at')}"


_SAME_FACT = f"""
    new.subject_id = old.subject_id AND new.relation = old.relation AND +new.space = +old.space
    AND +new.object_id IS +old.object_id AND +new.value_key IS +old.value_key
    AND new.valid_from < coalesce(old.valid_to, {FOREVER})
    AND old.valid_from < coalesce(new.valid_to, {FOREVER})
"""
_FACTS_CHANGED = f"""
    WITH gone AS MATERIALIZED (
        SELECT (SELECT min(id) FROM visible_fact new WHERE {_SAME_FACT} AND {_outcome("new")}) AS successor,
               id, relation FROM visible_fact old WHERE {_superseded("old")}
    )
    SELECT successor, id, count(*) OVER () FROM (
        SELECT * FROM gone UNION ALL
        SELECT id, NULL, relation FROM visible_fact new
        WHERE {_outcome("new")} AND id NOT IN (SELECT successor FROM gone WHERE successor)
    ) ORDER BY relation IN (SELECT value FROM json_each(:minor)), coalesce(successor, id) LIMIT :limit
"""


def facts_changed(
    view: View, span: tuple[Instant, Instant], theirs: Sequence[Instant], minor: Sequence[str], limit: int
) -> tuple[list[tuple[int | None, int | None]], int]:
    """The new and the old row of the first facts changed in a span of record time, and how many there are.

    `theirs` are record times to leave out, and `minor` the relations that come last.
    """
    given = {"theirs": as_list(theirs), "minor": as_list(minor), "limit": limit}
    rows = view.query(_FACTS_CHANGED, first=span[0], last=span[1], **given).fetchall()
    return [row[:2] for row in rows], rows[0][2] if rows else 0
