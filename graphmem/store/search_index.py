"""The full-text indexes of passages and claims. They hold no text of their own."""

from collections.abc import Sequence

from graphmem.core.dates import FOREVER, Period
from graphmem.core.search_terms import indexed
from graphmem.core.vocabulary import LINK_RELATIONS
from graphmem.store.database import Database, as_list
from graphmem.store.scope import believed, passage_during, visible
from graphmem.store.view import View

_PASSAGES = """
    SELECT p.id, p.text, coalesce(p.speaker, ''), coalesce(p.heading, ''), coalesce((
        SELECT key FROM name WHERE entity_id = p.note_id AND kind = 'path' AND recorded_at <= p.recorded_at
        ORDER BY id DESC LIMIT 1), '')
    FROM passage p WHERE p.id > ?
"""
# Links and tags are found through their passages; as facts they would bury the stated ones.
_CLAIMS = """
    SELECT id, subject_text || ' ' || relation || ' ' || object_text, coalesce(quote, '') FROM claim
    WHERE id > ? AND NOT is_end AND relation NOT IN (SELECT value FROM json_each(?))
"""


def add_rows_after(database: Database, passage: int, claim: int) -> None:
    """Index the passages and claims with greater ids. In one go, as FTS5 flushes between other writes."""
    database.execute_many(
        "INSERT INTO passage_search (rowid, text, context) VALUES (?, ?, ?)",
        (
            (row, indexed(text), indexed(" ".join(context)))
            for row, text, *context in database.execute(_PASSAGES, [passage])
        ),
    )
    database.execute_many(
        "INSERT INTO claim_search (rowid, statement, quote) VALUES (?, ?, ?)",
        (
            (row, indexed(statement), indexed(quote))
            for row, statement, quote in database.execute(_CLAIMS, [claim, as_list(LINK_RELATIONS)])
        ),
    )


def _any_of(terms: Sequence[str]) -> str:
    """Each term is quoted, so nothing in a query is read as FTS5 syntax."""
    return " OR ".join('"{}"'.format(term.replace('"', '""')) for term in terms)


_MATCHING_PASSAGES = f"""
    SELECT p.id, -bm25(passage_search) AS score
    FROM passage_search CROSS JOIN passage p ON p.id = passage_search.rowid
    WHERE passage_search MATCH :words AND {visible("p")} AND {passage_during("p")}
    ORDER BY score DESC, p.id LIMIT :limit
"""


def matching_passages(
    view: View, terms: Sequence[str], during: Period | None, limit: int
) -> list[tuple[int, float]]:
    """Ids and scores, best first, of the passages that are there now, or were during a period."""
    first, last = (during.start, during.last) if during else (FOREVER, FOREVER)
    return view.query(
        _MATCHING_PASSAGES, words=_any_of(terms), first=first, last=last, limit=limit
    ).fetchall()


_MATCHING_FACTS = f"""
    WITH found AS MATERIALIZED (
        SELECT rowid AS claim_id, -bm25(claim_search, 1, 0.5) AS score
        FROM claim_search WHERE claim_search MATCH :words
    )
    SELECT f.id, max(score) AS best
    FROM found CROSS JOIN support s USING (claim_id) CROSS JOIN fact f ON f.id = s.fact_id
    WHERE s.holds AND {believed("s")} AND {visible("f")}
    GROUP BY f.id ORDER BY best DESC, f.id DESC LIMIT :limit
"""


def matching_facts(view: View, terms: Sequence[str], limit: int) -> list[tuple[int, float]]:
    return view.query(_MATCHING_FACTS, words=_any_of(terms), limit=limit).fetchall()
