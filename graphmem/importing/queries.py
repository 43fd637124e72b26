"""The SQL behind `findings`."""

from graphmem.core.dates import Instant
from graphmem.core.vocabulary import EMBEDS, TAGGED
from graphmem.store.view import View

_TEXT = """
    SELECT (SELECT count(DISTINCT note_id) FROM current_passage WHERE run_id = :run),
           count(*) - count(note_id), min(said_at), max(said_at) FILTER (WHERE said_at <= :now)
    FROM unwithdrawn_passage WHERE run_id = :run
"""
# A link counts once for each note that has it, so one long list does not decide.
_MOST_NAMED = f"""
    WITH said AS MATERIALIZED (
        SELECT DISTINCT subject_id, object_id, note_id IS NULL AS names_its_subject FROM current_claim
        WHERE run_id = :run AND relation NOT IN ('{TAGGED}', '{EMBEDS}') AND object_id IS NOT subject_id
    )
    SELECT entity FROM (
        SELECT object_id AS entity FROM said WHERE object_id IS NOT NULL
        UNION ALL SELECT subject_id FROM said WHERE names_its_subject
    ) GROUP BY entity ORDER BY count(*) DESC, entity LIMIT :most
"""


def text_of_run(view: View, run: int) -> tuple[int, int, Instant | None, Instant | None]:
    """How many notes and messages it stored text of, and when the first and, up to now, the last was said."""
    found: tuple[int, int, Instant | None, Instant | None] = view.query(
        _TEXT, run=run, now=view.now
    ).fetchone()
    return found


def claims_by_relation(view: View, run: int) -> dict[str, int]:
    """Those that their source still has."""
    sql = "SELECT relation, count(*) FROM current_claim WHERE run_id = :run GROUP BY relation"
    return dict(view.query(sql, run=run))


def most_named(view: View, run: int, most: int) -> list[int]:
    return [entity for (entity,) in view.query(_MOST_NAMED, run=run, most=most)]
