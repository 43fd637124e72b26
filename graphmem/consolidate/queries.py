"""The consolidator's SQL: which passages wait for a model, and what the store knows around them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from graphmem.consolidate.inputs import Again
from graphmem.core.dates import Instant
from graphmem.core.vocabulary import LINK_RELATIONS, SHARED
from graphmem.privacy.filter import PrivacyFilter
from graphmem.store.database import as_list
from graphmem.store.passages import Passage, Stretch
from graphmem.store.view import View
from graphmem.text.prose import has_prose


class Waiting(NamedTuple):
    id: int
    space: str
    said_at: Instant
    role: str | None
    source_id: int
    note_id: int | None
    conversation: str | None
    again: Again


def _among(name: str) -> str:
    return f"IN (SELECT value FROM json_each(:{name}))"


# A space reads the shared passages, but their claims are not its to write.
_SENDABLE = f"""
    for_model AND (:space IS NULL OR p.space = :space) AND coalesce(note_id, 0) NOT {_among("private")}
"""
_LAST = "(SELECT {} FROM live_reading WHERE passage_id = p.id AND outcome IN ({}) ORDER BY id DESC LIMIT 1)"
_STATE = _LAST.format("outcome", "'read', 'aside', 'redo', 'follow-up', 'followed'")
_READ = "EXISTS (SELECT 1 FROM live_reading WHERE passage_id = p.id AND outcome = 'read')"
_REOPENING = _LAST.format("id", "'redo', 'follow-up'")
# The last step that stands is the mark of a `--redo`, and the reading that answered it has been undone.
_REDO_UNDONE = f"""{_READ} AND EXISTS (
    SELECT 1 FROM live_reading marked CROSS JOIN visible_run run ON run.id = marked.run_id
    WHERE marked.id = (SELECT max(id) FROM live_reading WHERE passage_id = p.id)
    AND marked.outcome = 'redo' AND run.command = 'consolidate'
    AND marked.id < (SELECT max(id) FROM visible_reading WHERE passage_id = p.id)
)"""


def _pending(with_aside: bool) -> str:
    """A follow-up does not stand for a first reading that has been undone."""
    cases = f"WHEN 'read' THEN 0 WHEN 'aside' THEN {with_aside:d} WHEN 'followed' THEN NOT {_READ} ELSE 1"
    return f"CASE {_STATE} {cases} END AND {_SENDABLE}"


def _waiting(view: View, privacy: PrivacyFilter, condition: str) -> list[Waiting]:
    rows = view.query(
        f"""SELECT id, space, said_at, role, source_id, note_id, conversation, iif(note_id, text, NULL)
            FROM current_passage p WHERE {condition} ORDER BY said_at, note_id, position, id""",
        private=as_list(privacy.private_notes),
    )
    found = [row[:-1] for row in rows if row[-1] is None or has_prose(row[-1])]
    again = reopenings(view, (row[0] for row in found))
    return [Waiting._make((*row, again.get(row[0], Again()))) for row in found]


def pending(view: View, privacy: PrivacyFilter, with_aside: bool = False) -> list[Waiting]:
    """Oldest first, follow-ups included. An undone redo waits no more, though its replies may come again."""
    return _waiting(view, privacy, f"{_pending(with_aside)} AND NOT ({_REDO_UNDONE})")


def read_passages(view: View, privacy: PrivacyFilter) -> list[Waiting]:
    """Those that have been read, and do not yet wait to be redone."""
    return _waiting(view, privacy, f"{_READ} AND ({_STATE} != 'redo' OR {_REDO_UNDONE}) AND {_SENDABLE}")


def reopenings(view: View, ids: Iterable[int]) -> dict[int, Again]:
    """What last made each of some passages wait again, if anything has."""
    sql = f"""SELECT passage_id, max(id), outcome FROM live_reading
              WHERE passage_id {_among("ids")} AND outcome IN ('redo', 'follow-up') GROUP BY passage_id"""
    return {passage: Again(*again) for passage, *again in view.query(sql, ids=as_list(ids))}


def count_pending(view: View) -> int:
    return sum(each.again.why != "follow-up" for each in pending(view, PrivacyFilter(view)))


def _such_that(view: View, privacy: PrivacyFilter, ids: Iterable[int], condition: str) -> set[int]:
    sql = f"SELECT id FROM current_passage p WHERE id {_among('ids')} AND {condition}"
    rows = view.query(sql, ids=as_list(ids), private=as_list(privacy.private_notes))
    return {passage for (passage,) in rows}


def still_pending(view: View, privacy: PrivacyFilter, ids: Iterable[int], with_aside: bool) -> set[int]:
    return _such_that(view, privacy, ids, _pending(with_aside))


def fit_for_context(view: View, privacy: PrivacyFilter, ids: Iterable[int]) -> set[int]:
    """The passages that may be shown again. One that was set aside would spoil the next request too."""
    return _such_that(view, privacy, ids, f"{_SENDABLE} AND {_STATE} IS NOT 'aside'")


def count_set_aside(view: View) -> int:
    aside = "id IN (SELECT passage_id FROM live_reading WHERE outcome = 'aside')"
    sql = f"SELECT count(*) FROM current_passage p WHERE {aside} AND {_STATE} = 'aside' AND {_SENDABLE}"
    return int(view.query(sql, private=as_list(PrivacyFilter(view).private_notes)).fetchone()[0])


_EARLIER = """
    SELECT id FROM current_passage WHERE source_id = :source AND conversation = :conversation
    AND space = :in_space AND (said_at, id) < (:said, :id) ORDER BY said_at DESC, id DESC LIMIT :most
"""


def messages_before(view: View, message: Passage, most: int) -> list[int]:
    """The last messages of its conversation before it, in order."""
    rows = view.query(
        _EARLIER,
        source=message.source_id,
        conversation=message.conversation,
        in_space=message.space,
        said=message.said.start,
        id=message.id,
        most=most,
    )
    return [passage for (passage,) in rows][::-1]


def stretches_read(view: View, ids: Iterable[int], with_aside: bool) -> dict[int, list[Stretch]]:
    """The stretches of long passages that have been read and, if asked for, those set aside."""
    outcomes = "'part', 'part aside'" if with_aside else "'part'"
    sql = f"""SELECT p.id, r.start, r.stop
              FROM visible_passage p CROSS JOIN live_reading r ON r.passage_id = p.id
              WHERE p.id {_among("ids")} AND r.outcome IN ({outcomes}) AND r.stop
              AND r.id > coalesce({_REOPENING}, 0)"""
    found: dict[int, list[Stretch]] = {}
    for passage, start, stop in view.query(sql, ids=as_list(ids)):
        found.setdefault(passage, []).append(Stretch(start, stop))
    return found


class Mark(NamedTuple):
    """How far the ledger had got, so that only what came after need be read."""

    name: int = 0
    claim: int = 0
    undo: int = 0


def mark(view: View) -> Mark:
    last = "SELECT coalesce(max(id), 0) FROM"
    undos = "SELECT count(*) FROM decision WHERE undone_run_id IS NOT NULL"
    return Mark._make(view.query(f"SELECT ({last} name), ({last} claim), ({undos})").fetchone())


def filed_after(view: View, since: Mark) -> set[int]:
    """The entities that were given a path."""
    sql = "SELECT entity_id FROM live_name WHERE id > :id AND kind = 'path'"
    return {entity for (entity,) in view.query(sql, id=since.name)}


def named_after(view: View, since: Mark) -> set[int]:
    """The entities that were given a path or an alias."""
    sql = "SELECT entity_id FROM live_name WHERE id > :id AND kind IN ('path', 'alias')"
    return {entity for (entity,) in view.query(sql, id=since.name)}


def claims_after(view: View, since: Mark) -> Iterable[tuple[int, int, str, int | None, int | None, bool]]:
    """Id, subject, relation, object and note of the claims in any space, and whether the view sees each."""
    sql = """SELECT id, subject_id, relation, object_id, note_id,
                    :reader IS NULL OR space IN (:reader, :shared) FROM live_claim WHERE id > :id"""
    return view.within(None).query(sql, id=since.claim, reader=view.scope.space, shared=SHARED)


def declared_relations(view: View) -> list[str]:
    """The relations that the user gave a kind, in a space that the view sees."""
    sql = "SELECT name FROM live_relation WHERE kind IS NOT NULL AND NOT proposed"
    return [name for (name,) in view.query(sql)]


_STATED = f"""
    SELECT id, subject_id, object_id FROM current_fact
    WHERE (subject_id {_among("entities")} OR object_id {_among("entities")})
    AND relation NOT {_among("links")}
    ORDER BY coalesce(valid_to > :since, 1) DESC, abs(valid_from - :since), relation, value_key, object_id
    LIMIT :most
"""


def stated_facts(
    view: View, entities: Sequence[int], since: Instant, most: int
) -> dict[int, tuple[int, int | None]]:
    """The subject and object of facts about some entities: first those not over, then the nearest."""
    rows = view.query(
        _STATED, entities=as_list(entities), links=as_list(LINK_RELATIONS), since=since, most=most
    )
    return {fact: (subject, target) for fact, subject, target in rows}


def facts_read_in(view: View, passages: Iterable[int]) -> list[int]:
    sql = f"""SELECT s.fact_id FROM live_claim c CROSS JOIN current_support s ON s.claim_id = c.id
              WHERE c.passage_id {_among("passages")}"""
    return [fact for (fact,) in view.query(sql, passages=as_list(passages))]


_READ_LAST = """
    SELECT s.fact_id FROM live_reading r CROSS JOIN live_claim c ON c.passage_id = r.passage_id
    CROSS JOIN current_support s ON s.claim_id = c.id CROSS JOIN current_fact f ON f.id = s.fact_id
    WHERE r.outcome = 'read' AND c.model IS NOT NULL AND coalesce(f.valid_to > :since, 1)
    ORDER BY r.id DESC LIMIT :most
"""


def facts_read_last(view: View, since: Instant, most: int) -> list[int]:
    """Those that a model read most recently, and that were not yet over."""
    return [fact for (fact,) in view.query(_READ_LAST, since=since, most=most)]


# A claim outlives an edit of its note's section, and then still points to the section as it was.
_TO_REDO = """
    SELECT c.id FROM visible_passage p CROSS JOIN current_claim c
    ON c.passage_id = p.id OR (c.note_id = p.note_id AND instr(p.text, c.quote))
    WHERE p.id = :passage AND c.model IS NOT NULL AND c.space = p.space
    AND c.recorded_at <= (SELECT recorded_at FROM live_reading WHERE id = :reading)
"""


def claims_to_redo(view: View, passage: int, again: Again) -> list[int]:
    """What a model read in a passage before it was marked to be redone."""
    rows = view.query(_TO_REDO, passage=passage, reading=again.reading) if again.why == "redo" else ()
    return [claim for (claim,) in rows]


def objects_claimed(view: View, subject: int, relation: str) -> list[tuple[int | None, str]]:
    """The entity, if it is one, and the wording of each object in a timeline, with merges followed."""
    sql = f"""SELECT DISTINCT object_id, object_text FROM unwithdrawn_claim
              WHERE subject_id {_among("subjects")} AND relation {_among("relations")}"""
    subjects, relations = view.names.merged.members(subject), view.rules.relations.members(relation)
    return view.query(sql, subjects=as_list(subjects), relations=as_list(relations)).fetchall()


class ClaimEffect(NamedTuple):
    """What a claim does in its timeline."""

    holds: bool
    held_before: bool
    """An earlier claim holds up the same fact."""
    stopped: list[int]
    """The facts of other claims that it ends."""
    beaten: list[int]
    """The earlier claims that lost to it."""
    lost_to: int | None


_ROLES = """
    SELECT s.fact_id, s.holds, s.stops IS NOT NULL, EXISTS (
        SELECT 1 FROM current_support o WHERE o.fact_id = s.fact_id AND o.holds AND o.claim_id < s.claim_id
    ) FROM current_support s WHERE s.claim_id = :claim
"""
_CONTESTS = """
    SELECT claim_id, winner_id FROM visible_conflict
    WHERE subject_id = :subject AND relation = :relation AND :claim IN (claim_id, winner_id)
"""


def effect_of(view: View, claim: int, subject: int, relation: str) -> ClaimEffect:
    roles = view.query(_ROLES, claim=claim).fetchall()
    key = {"subject": view.names.merged.root(subject), "relation": view.rules.relations.root(relation)}
    contests = view.query(_CONTESTS, claim=claim, **key).fetchall()
    return ClaimEffect(
        holds=any(holds for _, holds, _, _ in roles),
        held_before=any(holds and earlier for _, holds, _, earlier in roles),
        stopped=[fact for fact, holds, stops, earlier in roles if stops and (earlier or not holds)],
        beaten=[loser for loser, winner in contests if winner == claim and loser < claim],
        lost_to=next((winner for loser, winner in contests if loser == claim), None),
    )
