"""How a passage or a fact bears on a question, term by term, and what that comes to."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from graphmem.search.question import Question
from graphmem.store import search_index
from graphmem.store.view import View

Strengths = dict[int, float]
"""From 0 to 1, by the place of a term in its question."""

CANDIDATES = 60
"""How many rows each way of finding them brings in, unless more hits than that are asked for."""
PLAIN_MATCH = 0.65
"""The strength of a word that stands once in a text of average length."""
MEANING = 0.75
"""What the same meaning is worth, as a share of all the question's words."""
WRONG_ENTITY = 0.25
"""The coverage that is left to a hit that has none of the question's names."""


class Ranked(NamedTuple):
    id: int
    score: float
    topic: Hashable
    """The note or subject, so that one of them does not take every place."""


@dataclass(frozen=True, slots=True)
class Closeness:
    """How close in meaning embedded rows are, from 0 (unrelated) to 1."""

    of: Mapping[int, float] = field(default_factory=dict)
    nearest: Sequence[int] = ()


def find_strengths(
    view: View, table: search_index.Indexed, question: Question, rows: Sequence[int]
) -> dict[int, Strengths]:
    found: dict[int, Strengths] = {row: {} for row in rows}
    for place, term in enumerate(question.terms):
        for phrase in term.phrases if (term.in_claims if table == "claim" else term.in_passages) else ():
            for row, strength in search_index.strengths(view, table, phrase, rows).items():
                found[row][place] = max(strength, found[row].get(place, 0))
        if question.masked and question.masked.has_any:
            for row in question.masked.among(
                table, term.phrases, [row for row in found if place in found[row]]
            ):
                del found[row][place]
    return found


def strongest(shares: Iterable[tuple[Strengths, float]]) -> Strengths:
    """Each term at the best that any of several texts gives it, each text counting by its share."""
    best: Strengths = {}
    for strengths, share in shares:
        for place, strength in strengths.items():
            if strength * share > best.get(place, 0):
                best[place] = strength * share
    return best


def worth(question: Question, strengths: Strengths) -> float:
    total, weights = 0.0, question.weights
    for place, strength in strengths.items():  # twice as quick as `sum` over the one or two there are
        total += weights[place] * strength
    return total


def full_worth(question: Question) -> float:
    """That of a text with every word once. Dates and meaning are measured against it."""
    return PLAIN_MATCH * (sum(question.weights) or 1)


def present(strengths: Strengths) -> Strengths:
    return dict.fromkeys(strengths, 1.0)


def coverage(question: Question, shares: Strengths, closeness: float, is_on_date: bool) -> float:
    """The share of the asked words that a hit has, or its closeness; less if it is about someone else."""

    def share_of(role: str) -> float | None:
        terms = question.weights_by_role.get(role, {})
        covered = sum(weight * shares.get(place, 0) for place, weight in terms.items())
        return covered / sum(terms.values()) if terms else None

    asked, named = share_of("asked"), share_of("name")
    if asked is not None:
        return max(asked, closeness) * (1 if named is None else max(named, WRONG_ENTITY))
    if named is not None:
        return named
    return 1.0 if is_on_date else max(share_of("aside") or 0, closeness)
