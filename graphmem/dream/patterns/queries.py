"""The patterns' SQL: all the claims and passages that had been said by an instant, in bulk."""

from collections.abc import Iterable
from sys import intern
from typing import NamedTuple

from graphmem.core.dates import FOREVER, Instant
from graphmem.core.timeline.voiding import without_voided
from graphmem.store.claims import live_claims
from graphmem.store.database import as_list
from graphmem.store.view import View


class ClaimRow(NamedTuple):
    """A claim, with merged entities and relations as one."""

    id: int
    space: str
    subject: int
    relation: str
    object: int | None
    text: str
    origin: str
    said_at: Instant
    note: int | None
    passage: int | None
    line: int | None
    is_end: bool
    lapsed: bool
    file: int | None
    """The note itself, whatever it has been merged into."""
    key: str
    """The relation itself, likewise."""

    @property
    def timeline(self) -> tuple[str, int, str]:
        return self.space, self.subject, self.relation


class PassageRow(NamedTuple):
    """A passage, without its text."""

    id: int
    origin: str
    said_at: Instant
    note: int | None
    lapsed: bool


_ENDINGS = """
    SELECT {0}, kind, at FROM live_decision WHERE {0} IS NOT NULL AND kind IN ('lapse', 'withdraw', 'retract')
"""
_SAID = "said_at <= :at AND origin != 'inferred' ORDER BY id"
_CLAIMS = f"""
    SELECT id, space, subject_id, relation, object_id, object_text, origin, said_at, note_id, passage_id,
           line, is_end
    FROM live_claim WHERE doubt IS NULL AND NOT is_correction AND {_SAID}
"""
_CORRECTED = "SELECT space, subject_id, relation FROM live_claim WHERE is_correction"
_PASSAGES = f"SELECT id, origin, said_at, note_id FROM live_passage WHERE +{_SAID}"


def _ended(view: View, column: str, at: Instant) -> dict[str, set[int]]:
    ended: dict[str, set[int]] = {"lapse": set(), "withdraw": set(), "retract": set()}
    for row, kind, when in view.query(_ENDINGS.format(column)):
        if kind != "lapse" or (FOREVER if when is None else when) <= at:
            ended[kind].add(row)
    return ended


def claim_rows(view: View, at: Instant) -> tuple[list[ClaimRow], list[ClaimRow]]:
    """The claims that count, and those that were retracted, repeat a retracted one or were corrected."""
    ended = _ended(view, "claim_id", at)
    root, synonym = view.names.merged.root, view.rules.relations.root
    lapsed, withdrawn = ended["lapse"], ended["withdraw"]
    said = [  # SQLite makes a new string for each row, and a few words recur in all of them
        ClaimRow(claim, intern(space), root(subject), intern(synonym(relation)), target and root(target),
                 text, intern(origin), said_at, note and root(note), passage, line, is_end, claim in lapsed,
                 note, intern(relation))
        for claim, space, subject, relation, target, text, origin, said_at, note, passage, line, is_end
        in view.query(_CLAIMS, at=at)
        if claim not in withdrawn
    ]  # fmt: skip
    doubted = {each.timeline for each in said if each.id in ended["retract"]}
    doubted |= {(space, root(subject), synonym(name)) for space, subject, name in view.query(_CORRECTED)}
    if not doubted:
        return said, []
    live = {
        claim.id
        for space, subject, relation in doubted
        for member in view.names.merged.members(subject)
        for claim in without_voided(live_claims(view, space, member, relation), view.rules.trusted)[0]
    }
    denied = {each.id: each for each in said if each.timeline in doubted and each.id not in live}
    return [each for each in said if each.id not in denied], list(denied.values())


def passage_rows(view: View, at: Instant) -> list[PassageRow]:
    ended = _ended(view, "passage_id", at)
    root = view.names.merged.root
    return [
        PassageRow(passage, origin, said_at, note and root(note), passage in ended["lapse"])
        for passage, origin, said_at, note in view.query(_PASSAGES, at=at)
        if passage not in ended["withdraw"]
    ]


def sections_at(view: View, at: Instant) -> list[tuple[int, int, str, str, Instant, str | None, str | None]]:
    """The passages that notes had at an instant."""
    sql = """SELECT note_id, id, text, origin, said_at, said_label, line_dates FROM passage_during
             WHERE note_id IS NOT NULL ORDER BY note_id, position, id"""
    return view.query(sql, first=at, last=at).fetchall()


_AMONG = "id IN (SELECT value FROM json_each(:ids))"


def prose_of(view: View, passages: Iterable[int]) -> dict[int, str]:
    """Their texts, except for blocks of properties and the like."""
    sql = f"SELECT id, text FROM visible_passage WHERE {_AMONG} AND for_model"
    return dict(view.query(sql, ids=as_list(passages)))


def quotes_of(view: View, claims: Iterable[int]) -> dict[int, str]:
    return dict(
        view.query(f"SELECT id, coalesce(quote, '') FROM visible_claim WHERE {_AMONG}", ids=as_list(claims))
    )


def disputes(view: View) -> set[frozenset[int]]:
    """The pairs of claims that the timeline already lists as conflicts."""
    return set(map(frozenset, view.query("SELECT claim_id, winner_id FROM visible_conflict")))
