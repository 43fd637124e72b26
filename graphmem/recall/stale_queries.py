"""The SQL that finds what a passage says and memory no longer holds."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from graphmem.core.dates import Period
from graphmem.core.vocabulary import LINK_RELATIONS
from graphmem.store.database import as_list
from graphmem.store.passages import Passage
from graphmem.store.view import View

_LISTED = "IN (SELECT value FROM json_each(:ids))"


class StaleClaim(NamedTuple):
    passage: int
    quote: str | None
    subject: int
    relation: str
    fact: int | None
    """None if it has been corrected, or lost to another."""


_STATES = """
    NOT (c.is_end OR c.is_correction) AND c.doubt IS NULL
    AND c.relation NOT IN (SELECT value FROM json_each(:links))
"""
_HOLDS_NOTHING = "NOT EXISTS (SELECT 1 FROM current_support WHERE claim_id = c.id AND holds)"
_WAITS = "EXISTS (SELECT 1 FROM open_conflict WHERE claim_id = c.id)"
# A claim outlives edits to its section, so it is found by its note and its words, and not by its passage.
_OF_THEIR_NOTES = f"c.note_id IN (SELECT note_id FROM visible_passage WHERE id {_LISTED})"
_QUOTING = f"CROSS JOIN visible_passage p ON p.id {_LISTED} AND instr(p.text, c.quote)"
_TAKEN_BACK = f"""
    SELECT p.id, c.quote FROM unwithdrawn_claim c {_QUOTING} AND +p.note_id = c.note_id
    WHERE {_OF_THEIR_NOTES} AND c.model IS NULL AND {_STATES} AND {_HOLDS_NOTHING} AND NOT {_WAITS}
    AND (c.passage_id = p.id OR EXISTS (SELECT 1 FROM current_claim WHERE id = c.id))
"""


def lines_taken_back(view: View, passages: Iterable[int]) -> list[tuple[int, str]]:
    """The lines of notes whose claim was retracted, corrected or overruled, each with its passage."""
    return view.query(_TAKEN_BACK, ids=as_list(passages), links=as_list(LINK_RELATIONS)).fetchall()


def _stale(claims: str, passage: str, join: str, condition: str) -> str:
    return f"""
        SELECT {passage}, c.quote, c.subject_id, c.relation, f.id FROM {claims} c
        LEFT JOIN current_support s ON s.claim_id = c.id AND s.holds
        LEFT JOIN visible_fact f ON f.id = s.fact_id {join}
        WHERE {condition} AND {_STATES} AND iif(
            f.id IS NULL, c.model IS NOT NULL OR NOT {_WAITS}, c.to_at IS NULL AND f.valid_to <= :start
        )
    """


_READ_IN = _stale("unwithdrawn_claim", "c.passage_id", "", f"c.passage_id {_LISTED} AND c.model IS NOT NULL")
_IN_NOTES = _stale("current_claim", "p.id", f"{_QUOTING} AND +p.note_id = c.note_id", _OF_THEIR_NOTES)
# What an agent or the owner added has no passage, but may quote one.
_ADDED = _stale(
    "current_claim",
    "p.id",
    f"{_QUOTING} AND instr(c.quote, c.object_text)",
    """c.subject_id IN (SELECT value FROM json_each(:subjects))
       AND +c.note_id IS NULL AND c.model IS NULL AND c.quote IS NOT NULL""",
)


def stale_claims(
    view: View, passages: Sequence[Passage], subjects: list[int], period: Period
) -> list[StaleClaim]:
    """What these passages say that was never true, or give as going on though it was over before a period.

    A claim that only quotes a passage is looked for among those of `subjects`.
    """
    has_notes = any(each.note_id for each in passages)
    sql = " UNION ".join([_READ_IN, *[_IN_NOTES] * has_notes, *[_ADDED] * bool(subjects)])
    lists = {
        "ids": as_list(each.id for each in passages),
        "subjects": as_list(subjects),
        "links": as_list(LINK_RELATIONS),
    }
    return list(map(StaleClaim._make, view.query(sql, start=period.start, **lists))) if passages else []


_SUPERSEDING = f"""
    SELECT * FROM (
        SELECT object_id, id, valid_from, valid_to FROM current_fact
        WHERE object_id {_LISTED} AND +relation IN (SELECT value FROM json_each(:new))
        UNION ALL SELECT subject_id, id, valid_from, valid_to FROM current_fact WHERE subject_id {_LISTED}
        AND (+relation IN (SELECT value FROM json_each(:old))
             OR +value_key IN (SELECT value FROM json_each(:states)))
    ) WHERE valid_from <= :last AND coalesce(valid_to > :last, 1)
"""


def superseding(
    view: View, notes: set[int], period: Period, new: Iterable[str], old: Iterable[str], states: Iterable[str]
) -> dict[int, list[int]]:
    """The facts that say of each note that it is superseded: by a relation of the `new` note or the `old`."""
    words = {"new": as_list(new), "old": as_list(old), "states": as_list(states)}
    found: dict[int, list[int]] = {}
    for note, fact, *_ in (
        view.query(_SUPERSEDING, ids=as_list(notes), last=period.last, **words) if notes else ()
    ):
        found.setdefault(note, []).append(fact)
    return found
