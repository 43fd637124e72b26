"""What waits for a decision: claims that lost or are unconfirmed, and names that may be one."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from graphmem.core.dates import moment, to_instant
from graphmem.core.results import ClaimRecord, Conflict, Fact
from graphmem.store.claims import claim_records
from graphmem.store.database import as_list
from graphmem.store.disputes import CANDIDATES, disputes, disputes_of, parameters
from graphmem.store.view import View

_LOST = "SELECT k.claim_id, k.winner_id, k.reason FROM {} k CROSS JOIN claim c ON c.id = k.claim_id"
_EVERY, _OPEN = _LOST.format("visible_conflict"), _LOST.format("open_conflict")
_UNCONFIRMED = """
    SELECT c.id, NULL, 'unconfirmed' FROM standing_claim c WHERE c.doubt IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM live_decision WHERE claim_id = c.id AND kind = 'dismiss')
"""
_Row = tuple[int, int | None, Any]
"""A claim, the one that stands against it, and the reason."""


def _lost(view: View, sql: str, limit: int = -1, **parameters: Any) -> list[Conflict]:
    return _conflicts(view, view.query(f"{sql} ORDER BY k.claim_id LIMIT {limit}", **parameters).fetchall())


def _conflicts(view: View, rows: list[_Row]) -> list[Conflict]:
    if not rows:
        return []
    claims = claim_records(view, (claim for row in rows for claim in row[:2] if claim))
    sides = ((claims[lost], claims[winner] if winner else None, reason) for lost, winner, reason in rows)
    return [_conflict(lost, winner, reason, _instead(view, lost)) for lost, winner, reason in sides]


def _conflict(lost: ClaimRecord, winner: ClaimRecord | None, reason: Any, instead: list[str]) -> Conflict:
    summary = _summary(lost, winner, reason) + (f"; in its place: {', '.join(instead)}" if instead else "")
    return Conflict(f"c{lost.id}", reason, summary, lost, winner, in_its_place=instead)


def _summary(lost: ClaimRecord, winner: ClaimRecord | None, reason: str) -> str:
    def side(claim: ClaimRecord) -> str:
        place = f" in {claim.space}" if winner and winner.space != lost.space else ""
        return (
            f"{' '.join(filter(None, (claim.object, claim.when)))} ({claim.origin}{place}, said {claim.said})"
        )

    against = f" by {side(winner)}" if winner else f": {lost.doubt}"
    return f"{lost.subject} {lost.relation} {side(lost)} is {reason}{against}"


_TOGETHER = """
    SELECT other.id, other.object_text, other.is_end OR other.is_correction
    FROM visible_claim c CROSS JOIN visible_run r ON r.id = c.run_id AND r.command IN ('add', 'correct')
    CROSS JOIN standing_claim other ON other.run_id = c.run_id WHERE c.id = :claim ORDER BY +other.id
"""


def said_together(view: View, claim: int) -> list[int]:
    """The claim, with the other half of "not this, but that". They are settled as one."""
    return [other for other, *_ in view.query(_TOGETHER, claim=claim)] or [claim]


def _instead(view: View, lost: ClaimRecord) -> list[str]:
    if not (lost.is_correction or lost.when.startswith("ended")):
        return []
    ids = [other for other, _, is_denial in view.query(_TOGETHER, claim=lost.id) if not is_denial]
    return [f"{each.object} {each.when}".strip() for each in claim_records(view, ids).values()]


def unconfirmed(view: View, entities: Iterable[int], relation: str | None = None) -> list[Conflict]:
    """Those about some entities or, with a relation, in their timeline of it."""
    among = "IN (SELECT value FROM json_each(:entities))"
    sql = f"{_UNCONFIRMED} AND (+c.subject_id {among} OR +c.object_id {among}) ORDER BY +c.id"
    found = _conflicts(view, view.query(sql, entities=as_list(entities)).fetchall())
    names = view.rules.relations.members(relation) if relation else None
    return [each for each in found if each.claim and (names is None or each.claim.relation in names)]


_AGAINST = """
    SELECT c.id, c.note_id, c.subject_id, c.object_id
    FROM open_conflict k CROSS JOIN claim c ON c.id = k.claim_id
    WHERE k.subject_id = :subject AND k.relation = :relation AND c.said_at >= :said
    AND +k.winner_id IN (SELECT value FROM json_each(:claims))
    AND (NOT :is_over OR c.is_correction OR c.to_at IS NOT NULL)
    UNION ALL
    SELECT c.id, c.note_id, c.subject_id, c.object_id
    FROM json_each(:disputes) d CROSS JOIN visible_claim c ON c.id = d.value
    WHERE NOT :is_over OR c.is_correction
    UNION ALL
    SELECT c.id, c.note_id, c.subject_id, c.object_id FROM standing_claim c
    WHERE c.doubt IS NOT NULL AND +c.subject_id = :subject AND +c.relation = :relation AND c.said_at >= :said
    AND (NOT :is_over OR c.is_correction)
    AND iif(c.object_text = :object, c.is_end OR c.is_correction, :is_exclusive AND NOT c.is_end)
    AND NOT EXISTS (SELECT 1 FROM live_decision WHERE claim_id = c.id AND kind = 'dismiss')
"""


def against(view: View, fact: Fact) -> list[tuple[int, int | None, int, int | None]]:
    """The id, note, subject and object of each waiting claim that contradicts a fact, and is no older.

    Of a fact that is over, only what speaks of the past still does.
    """
    return view.query(
        _AGAINST,
        subject=fact.subject_id,
        relation=fact.relation,
        object=fact.object,
        is_exclusive=view.rules.kind(fact.relation) == "one",
        is_over=fact.is_over_by(moment(view.now)),
        disputes=as_list(disputes_of(view, fact)),
        claims=as_list(each.claim for each in fact.sources),
        said=min(to_instant(fact.valid_from), *(to_instant(each.said_at) for each in fact.sources)),
    ).fetchall()


class Contender(NamedTuple):
    id: int
    note: int | None
    subject: int
    relation: str
    object: int | None
    object_text: str
    is_denial: bool
    """It ends or corrects its object."""


_CONTENDERS = f"""
    SELECT id, note_id, subject_id, relation, object_id, object_text, is_end OR is_correction
    FROM visible_claim WHERE id IN (
        SELECT claim_id FROM open_conflict UNION ALL {CANDIDATES}
        UNION ALL SELECT id FROM standing_claim WHERE doubt IS NOT NULL)
    ORDER BY id DESC
"""


def contenders(view: View) -> list[Contender]:
    """The claims that may be `against` some fact, newest first. No timeline is derived to find them."""
    return list(map(Contender._make, view.query(_CONTENDERS, **parameters(view))))


def _claims_waiting(view: View) -> list[_Row]:
    """One row for each claim. Settling it in its own space comes before any dispute with the shared one."""
    disputed = [(claim, winner, "disputed") for claim, winner in disputes(view)]
    rows: list[_Row] = [*disputed, *view.query(_UNCONFIRMED), *view.query(_OPEN)]
    return sorted({row[0]: row for row in rows}.values())


def waiting_from(view: View, run: int) -> list[Conflict]:
    """What one small run has left for the owner to settle."""
    claims = [claim for (claim,) in view.query("SELECT id FROM live_claim WHERE run_id = :run", run=run)]
    rows: list[_Row] = [(*found, "disputed") for claim in claims for found in disputes(view, claim)]
    rows += view.query(f"{_OPEN} WHERE c.run_id = :run", run=run)
    return _conflicts(view, sorted({row[0]: row for row in rows}.values()))


def lost_in_run(view: View, run: int, limit: int) -> list[Conflict]:
    of_run = f"{_EVERY} WHERE k.claim_id IN (SELECT id FROM claim WHERE run_id = :run)"
    return _lost(view, of_run, limit, run=run)


def involving(view: View, subject: int, relation: str, claims: Iterable[int]) -> list[Conflict]:
    """The conflicts in one timeline that these claims won or lost, dismissed ones included."""
    among = "IN (SELECT value FROM json_each(:claims))"
    sql = f"""{_EVERY} WHERE k.subject_id = :subject AND k.relation = :relation
              AND (k.claim_id {among} OR k.winner_id {among})"""
    return _lost(view, sql, subject=subject, relation=relation, claims=as_list(claims))


def waiting(view: View) -> list[Conflict]:
    proposed = proposed_merges(view)
    names = view.names.namings(entity for pair in proposed.values() for entity in pair)
    proposals = []
    for decision, pair in proposed.items():
        first, second = (names[entity].path or names[entity].title for entity in pair)
        summary = f"{first} may be the same as {second}"
        proposals.append(Conflict(f"m{decision}", "same entity?", summary, entities=[first, second]))
    for declaration, (first, second) in proposed_synonyms(view).items():
        summary = f"the relation {first} may be the same as {second}"
        proposals.append(Conflict(f"r{declaration}", "same relation?", summary, entities=[first, second]))
    return _conflicts(view, _claims_waiting(view)) + proposals


def count_waiting(view: View) -> int:
    return len(_claims_waiting(view)) + len(proposed_merges(view)) + len(proposed_synonyms(view))


# The plus keeps SQLite from reading every decision in the order of the ids.
_PAIRS = (
    "SELECT id, kind, entity_id, other_id, is_live FROM visible_decision WHERE entity_id > 0 ORDER BY +id"
)


def distinct_pairs(view: View) -> set[frozenset[int]]:
    """The merged groups, by their roots, that have been declared different."""
    root = view.names.merged.root
    rows = view.query(_PAIRS)
    return {frozenset((root(a), root(b))) for _, kind, a, b, counts in rows if kind == "distinct" and counts}


def settled_pairs(view: View) -> set[frozenset[int]]:
    """The pairs not to propose again: declared distinct, or once merged, even if that was undone."""
    root = view.names.merged.root
    merged = {frozenset((root(a), root(b))) for _, kind, a, b, _ in view.query(_PAIRS) if kind == "merge"}
    return distinct_pairs(view) | merged


def proposed_merges(view: View) -> dict[int, tuple[int, int]]:
    """Open proposals by decision id. An undone merge reopens an earlier one, and keeps out later ones."""
    root = view.names.merged.root
    rows = view.query(_PAIRS).fetchall()
    settled = {
        frozenset((root(a), root(b)))
        for _, kind, a, b, counts in rows
        if counts and kind in ("merge", "distinct")
    }
    proposals = {}
    for decision, kind, first, second, counts in rows:
        pair = frozenset((root(first), root(second)))
        if kind == "merge":
            settled.add(pair)
        elif kind == "propose" and counts and len(pair) == 2 and pair not in settled:
            settled.add(pair)
            proposals[decision] = (first, second)
    return proposals


# A synonym counts in every space.
_RELATION_PAIRS = """
    SELECT id, name, coalesce(same_as, distinct_from), same_as IS NOT NULL, proposed, is_live
    FROM visible_relation WHERE coalesce(same_as, distinct_from) IS NOT NULL ORDER BY id
"""


def settled_synonyms(view: View) -> set[frozenset[str]]:
    """As `settled_pairs`, for relations."""
    root = view.rules.relations.root
    return {
        frozenset((root(first), root(second)))
        for _, first, second, is_same, proposed, counts in view.within(None).query(_RELATION_PAIRS)
        if not proposed and (is_same or counts)
    }


def proposed_synonyms(view: View) -> dict[int, tuple[str, str]]:
    """Open proposals by the id of their row. Undoing what settled one opens it again."""
    root = view.rules.relations.root
    rows = view.within(None).query(_RELATION_PAIRS).fetchall()
    settled = {
        frozenset((root(a), root(b))) for _, a, b, _, proposed, counts in rows if counts and not proposed
    }
    return {
        row: (first, second)
        for row, first, second, _, proposed, counts in rows
        if proposed and counts and root(first) != root(second)
        if frozenset((root(first), root(second))) not in settled
    }


_GUESSED_MERGES = """
    SELECT d.entity_id, d.other_id, d.space FROM live_decision d JOIN run r ON r.id = d.run_id
    WHERE d.entity_id IN (SELECT value FROM json_each(:group)) AND d.kind = 'merge' AND r.command = 'dream'
    AND NOT EXISTS (SELECT 1 FROM name n WHERE n.entity_id = d.entity_id AND n.kind = 'absorbed')
"""


def guessed_merges(view: View, entity: int) -> list[tuple[int, int, str]]:
    """The merges that a dream made in an entity's group: who was merged, into whom, and in what space."""
    rows = view.query(_GUESSED_MERGES, group=as_list(view.names.merged.members(entity)))
    return [
        (merged, into, space) for merged, into, space in rows if (space, merged, into) in view.rules.merges
    ]
