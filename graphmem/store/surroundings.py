"""What the store knows around some passages, for a model's request and for filing its reply."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from graphmem.core.vocabulary import LINK_RELATIONS
from graphmem.store.database import as_list
from graphmem.store.scope import believed, decided, in_force, visible
from graphmem.store.view import View


def _among(name: str) -> str:
    return f"IN (SELECT value FROM json_each(:{name}))"


class Mark(NamedTuple):
    """How far the ledger had got, so that only what came after need be read."""

    name: int = 0
    claim: int = 0
    undo: int = 0


def mark(view: View) -> Mark:
    last = "SELECT coalesce(max(id), 0) FROM"
    undos = "SELECT count(*) FROM decision WHERE undone_run_id IS NOT NULL"
    return Mark._make(view.query(f"SELECT ({last} name), ({last} claim), ({undos})").fetchone())


def paths_after(view: View, since: Mark) -> dict[int, tuple[str, bool]]:
    """The latest path of each file in any space, and whether it is private."""
    sql = f"SELECT entity_id, text, private FROM name n WHERE id > :id AND kind = 'path' AND {in_force('n')}"
    rows = view.query(f"{sql} ORDER BY id", id=since.name)
    return {entity: (path, bool(private)) for entity, path, private in rows}


def named_after(view: View, since: Mark) -> set[int]:
    """The entities that were given a path or an alias."""
    sql = f"""SELECT entity_id FROM name n
              WHERE id > :id AND kind IN ('path', 'alias') AND {in_force("n")} AND {visible("n")}"""
    return {entity for (entity,) in view.query(sql, id=since.name)}


def claims_after(view: View, since: Mark) -> Iterable[tuple[int, str, int | None, int | None, bool]]:
    """Subject, relation, object and note of the claims in any space, and whether the view sees each."""
    sql = f"""SELECT subject_id, relation, object_id, note_id, {visible("c")} FROM claim c
              WHERE id > :id AND {in_force("c")}"""
    return view.query(sql, id=since.claim)


def declared_relations(view: View) -> list[str]:
    """Those that the user gave a kind, in a space that the view sees."""
    sql = f"""SELECT name FROM relation r
              WHERE kind IS NOT NULL AND NOT proposed AND {in_force("r")} AND {visible("r")}"""
    return [name for (name,) in view.query(sql)]


class StatedFact(NamedTuple):
    relation: str
    object_id: int | None
    value: str | None
    notes: str
    """JSON: the note of each claim that holds it up, or null."""


_STATED = f"""
    SELECT relation, object_id, value, (
        SELECT json_group_array(DISTINCT c.note_id) FROM support s JOIN claim c ON c.id = s.claim_id
        WHERE s.fact_id = f.id AND s.holds AND s.replaced_at IS NULL
    ) FROM (
        SELECT * FROM fact f WHERE subject_id {_among("subjects")} AND relation NOT {_among("links")}
        AND {believed("f")} AND {visible("f")} AND (valid_to IS NULL OR valid_to > :now)
        ORDER BY coalesce(object_id {_among("near")}, 0) DESC, valid_from DESC, relation, object_id, value_key
        LIMIT :most
    ) f
"""


def stated_facts(view: View, subjects: Sequence[int], near: Iterable[int], most: int) -> list[StatedFact]:
    """Facts that are not over: those with an object among `near`, then the newest."""
    rows = view.query(
        _STATED,
        subjects=as_list(subjects),
        links=as_list(LINK_RELATIONS),
        near=as_list(near),
        now=view.now,
        most=most,
    )
    return list(map(StatedFact._make, rows))


def objects_claimed(view: View, subject: int, relation: str) -> list[tuple[int | None, str]]:
    """The entity, if it is one, and the wording of each object in a timeline, with merges followed."""
    sql = f"""SELECT DISTINCT object_id, object_text FROM claim c
              WHERE subject_id {_among("subjects")} AND relation {_among("relations")} AND {visible("c")}
              AND {in_force("c")} AND NOT EXISTS (SELECT 1 {decided("withdraw", "claim_id", "c")})"""
    subjects, relations = view.names.merged.members(subject), view.rules.relations.members(relation)
    return view.query(sql, subjects=as_list(subjects), relations=as_list(relations)).fetchall()


class Effect(NamedTuple):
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
        SELECT 1 FROM support o
        WHERE o.fact_id = s.fact_id AND o.holds AND o.replaced_at IS NULL AND o.claim_id < s.claim_id
    ) FROM support s WHERE s.claim_id = :claim AND s.replaced_at IS NULL
"""
_CONTESTS = """
    SELECT claim_id, winner_id FROM conflict
    WHERE subject_id = :subject AND relation = :relation AND :claim IN (claim_id, winner_id)
"""


def effect_of(view: View, claim: int, subject: int, relation: str) -> Effect:
    roles = view.query(_ROLES, claim=claim).fetchall()
    key = {"subject": view.names.merged.root(subject), "relation": view.rules.relations.root(relation)}
    contests = view.query(_CONTESTS, claim=claim, **key).fetchall()
    return Effect(
        holds=any(holds for _, holds, _, _ in roles),
        held_before=any(holds and earlier for _, holds, _, earlier in roles),
        stopped=[fact for fact, holds, stops, earlier in roles if stops and (earlier or not holds)],
        beaten=[loser for loser, winner in contests if winner == claim and loser < claim],
        lost_to=next((winner for loser, winner in contests if loser == claim), None),
    )
