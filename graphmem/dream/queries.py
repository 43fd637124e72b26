"""The dream's SQL: what dreams remember of each other, and what they look at in order to tidy and observe."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from sqlmodel import col, select

from graphmem.core.dates import Instant, to_datetime
from graphmem.core.results import DreamInfo
from graphmem.core.vocabulary import LINK_RELATIONS
from graphmem.store.database import as_list
from graphmem.store.ledger import Ledger
from graphmem.store.tables import Decision, Dream, Relation
from graphmem.store.view import View

Step = Literal["done", "cut short", "failed", "examined"]
"""`examined`: a model has held the passages stored until then against the principles."""

PLACE = "dream"
"""The source of the claims that a dream infers."""


def add_step(ledger: Ledger, reader: str | None, step: Step, snapshot: dict[str, int] | None = None) -> None:
    ledger.append("dream", reader=reader, step=step, snapshot=snapshot and json.dumps(snapshot))


def _latest(view: View, *conditions: Any) -> Dream | None:
    with view.session() as session:
        return session.exec(select(Dream).where(*conditions).order_by(col(Dream.id).desc()).limit(1)).first()


def last_good(view: View) -> DreamInfo | None:
    last = _latest(view, Dream.step == "done")
    return DreamInfo(last.run_id, to_datetime(last.recorded_at)) if last else None


def last_if_failed(view: View) -> DreamInfo | None:
    last = _latest(view, col(Dream.step).in_(["done", "failed"]))
    return DreamInfo(last.run_id, to_datetime(last.recorded_at)) if last and last.step == "failed" else None


def last_step(view: View, step: Step) -> Instant | None:
    """When this reader's own dreams last took the step."""
    last = _latest(view, Dream.reader == view.scope.space, Dream.step == step)
    return last.recorded_at if last else None


def last_snapshot(view: View) -> tuple[Instant, dict[str, int]] | None:
    last = _latest(view, Dream.reader == view.scope.space, col(Dream.snapshot).is_not(None))
    return (last.recorded_at, json.loads(last.snapshot)) if last and last.snapshot else None


_CUT_OFF = """
    SELECT id FROM (SELECT max(id) AS id FROM run WHERE command = 'dream' AND space = :in_space)
    WHERE id NOT IN (SELECT run_id FROM dream WHERE step != 'examined')
    AND id NOT IN (SELECT run_id FROM undone)
"""


def cut_off_run(view: View, space: str) -> int | None:
    """The last dream, if it never ended and has not been undone."""
    return next((run for (run,) in view.query(_CUT_OFF, in_space=space)), None)


def told(view: View) -> dict[int, int]:
    """Each digest with the first run that told it."""
    return dict(view.query("SELECT digest, min(run_id) FROM live_told GROUP BY digest"))


def facts_held_by(view: View, claims: Iterable[int]) -> list[int]:
    sql = """SELECT DISTINCT s.fact_id FROM json_each(:claims) c
             CROSS JOIN current_support s ON s.claim_id = c.value AND s.holds"""
    return [fact for (fact,) in view.query(sql, claims=as_list(claims))]


def tell(ledger: Ledger, reader: str | None, digests: Iterable[int]) -> None:
    for digest in digests:
        ledger.append("told", reader=reader, digest=digest)


class Inference(NamedTuple):
    claim: int
    digest: int
    subject: int
    object: str
    run_space: str
    counts: bool
    is_retracted: bool
    fact: int | None
    """The fact that it holds up, while that is true."""


_INFERENCES = """
    SELECT c.id, c.digest, c.subject_id, c.object_text, (SELECT space FROM run WHERE id = c.run_id),
           c.is_live, EXISTS (SELECT 1 FROM live_decision WHERE claim_id = c.id AND kind = 'retract'),
           (SELECT f.id FROM current_support s JOIN visible_fact f ON f.id = s.fact_id
            WHERE s.claim_id = c.id AND s.holds AND f.valid_to IS NULL)
    FROM visible_claim c WHERE c.id IN (SELECT claim_id FROM premise)
"""


def inferences(view: View) -> list[Inference]:
    return list(map(Inference._make, view.query(_INFERENCES)))


def merged_in(view: View, run: int) -> tuple[list[tuple[int, int]], list[tuple[str, str]]]:
    """The pairs of entities, and the pairs of relations, that a run has merged."""
    merges = select(Decision).where(Decision.run_id == run, Decision.kind == "merge")
    declarations = select(Relation).where(Relation.run_id == run, col(Relation.proposed).is_(False))
    with view.session() as session:
        return (
            [(row.entity_id, row.other_id) for row in session.exec(merges) if row.entity_id and row.other_id],
            [(row.name, row.same_as) for row in session.exec(declarations) if row.same_as],
        )


_REPLY_PREFIX = "dream-"


def reply_key(fingerprint: int) -> str:
    return f"{_REPLY_PREFIX}{fingerprint}"


_LINKS = ", ".join(f"'{relation}'" for relation in sorted(LINK_RELATIONS))
_INFERRED = "SELECT s.fact_id FROM premise m CROSS JOIN support s ON s.claim_id = m.claim_id"
_STATED = f"f.id NOT IN ({_INFERRED})"
_TRUE = "f.valid_from <= :at AND (f.valid_to IS NULL OR f.valid_to > :at)"


class Edge(NamedTuple):
    subject: int
    relation: str
    object: int | str
    """An entity, or a folded value."""


def edges_at(view: View, at: Instant) -> list[Edge]:
    sql = f"""SELECT subject_id, relation, coalesce(object_id, value_key) FROM current_fact f
              WHERE {_STATED} AND {_TRUE}"""
    return list(map(Edge._make, view.query(sql, at=at)))


def stated_edges(view: View) -> list[Edge]:
    """Past ones too, without links and tags."""
    sql = f"""SELECT DISTINCT subject_id, relation, coalesce(object_id, value_key) FROM current_fact f
              WHERE {_STATED} AND relation NOT IN ({_LINKS})"""
    return list(map(Edge._make, view.query(sql)))


def uses(view: View) -> Counter[int]:
    """How many facts each entity is in. A link that has left its note was no more than a slip."""
    counted = f"FROM current_fact f WHERE {_STATED} AND (f.valid_to IS NULL OR relation NOT IN ({_LINKS}))"
    found: Counter[int] = Counter()
    for column in ("subject_id", "object_id"):
        found.update(dict(view.query(f"SELECT {column}, count(*) {counted} AND {column} GROUP BY +{column}")))
    return found


_OPEN_LINE = "c.note_id IS NOT NULL AND c.to_at IS NULL AND NOT c.is_end"
_FROM_ELSEWHERE = "w.note_id IS NULL AND w.origin != 'inferred' AND w.said_at <= :at"
_OVERTAKEN = f"""
    SELECT c.id, c.note_id, c.subject_id, w.id, w.is_end FROM current_fact f
    CROSS JOIN current_support e ON e.fact_id = f.id AND e.stops > ''
    CROSS JOIN visible_claim w ON w.id = e.claim_id AND {_FROM_ELSEWHERE}
    CROSS JOIN current_support s ON s.fact_id = f.id AND s.holds
    CROSS JOIN standing_claim c ON c.id = s.claim_id AND {_OPEN_LINE}
    WHERE f.valid_to <= :at AND {_STATED}
    UNION
    SELECT c.id, c.note_id, c.subject_id, w.id, w.is_end FROM open_conflict k
    CROSS JOIN standing_claim c ON c.id = k.claim_id AND {_OPEN_LINE}
    CROSS JOIN visible_claim w ON w.id = k.winner_id AND {_FROM_ELSEWHERE} AND coalesce(w.start_at, 0) <= :at
"""


class Overtaken(NamedTuple):
    claim: int
    note: int
    subject: int
    by: int
    by_an_end: bool


def overtaken_lines(view: View, at: Instant) -> list[Overtaken]:
    """What a note still says, though something said outside the vault has ended or overruled it."""
    return list(map(Overtaken._make, view.query(_OVERTAKEN, at=at)))


_OVERRIDDEN = f"""
    SELECT c.id, w.id, w.note_id, c.subject_id,
           w.said_label IS NULL AND w.said_at <= (SELECT min(said_at) FROM passage WHERE note_id = w.note_id)
    FROM current_fact f
    CROSS JOIN current_support s ON s.fact_id = f.id AND s.holds
    CROSS JOIN visible_claim c ON c.id = s.claim_id AND c.note_id IS NULL AND c.origin = 'user'
    CROSS JOIN current_support e ON e.fact_id = f.id AND e.stops > ''
    CROSS JOIN standing_claim w ON w.id = e.claim_id AND w.note_id IS NOT NULL
         AND w.start_at IS NULL AND w.to_at IS NULL
    WHERE f.valid_to <= :at AND {_STATED}
"""


class Overridden(NamedTuple):
    claim: int
    by: int
    note: int
    subject: int
    is_dated_by_its_file: bool
    """The line was in the note when that was first seen, so it may be far older than its date."""


def overridden_by_notes(view: View, at: Instant) -> list[Overridden]:
    """What was said in chat, and then retired by a line that states no date of its own."""
    return list(map(Overridden._make, view.query(_OVERRIDDEN, at=at)))


_WEAK_ENDS = """
    SELECT c.id, c.subject_id, c.relation FROM standing_claim c
    WHERE c.is_end AND c.origin NOT IN (SELECT value FROM json_each(:trusted)) AND c.said_at <= :at
    AND c.start_at <= :at AND c.doubt IS NULL
"""


def weak_ends(view: View, at: Instant) -> list[tuple[int, int, str]]:
    """Claim, subject and relation."""
    return view.query(_WEAK_ENDS, trusted=as_list(view.rules.trusted), at=at).fetchall()


_NEW_PASSAGES = "FROM current_passage p WHERE p.recorded_at > :since"


def recent_passages(view: View, since: Instant, said_from: Instant, space: str, limit: int) -> list[int]:
    """One space's trusted text that a model may read, the latest first."""
    sql = f"""
        SELECT id {_NEW_PASSAGES} AND for_model AND p.space = :in_space AND said_at BETWEEN :first AND :now
        AND origin IN (SELECT value FROM json_each(:trusted)) ORDER BY said_at DESC, id DESC LIMIT :limit
    """
    trusted = as_list(view.rules.trusted)
    rows = view.query(
        sql, since=since, in_space=space, first=said_from, now=view.now, trusted=trusted, limit=limit
    )
    return [passage for (passage,) in rows]


def passages_for_model(view: View, notes: Iterable[int]) -> list[int]:
    sql = """SELECT id FROM current_passage WHERE note_id IN (SELECT value FROM json_each(:notes))
              AND for_model ORDER BY note_id, position, id"""
    return [passage for (passage,) in view.query(sql, notes=as_list(notes))]
