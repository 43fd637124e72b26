"""Fitting lines into a number of characters. Every size here counts the line break after a line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from graphmem.core.errors import InputError
from graphmem.core.recalled import CLOSING, OPENING
from graphmem.core.search_terms import excerpt

_SHORTEST_CUT = 16
_SENTENCE_END = re.compile(r"[.!?](?= )|[。！？]|.(?=\n)")
_WORD_END = re.compile(r"\S(?=\s)|[，、；]")
_LONGEST_WORD = 30


def checked_budget(budget: int) -> int:
    if isinstance(budget, bool) or not isinstance(budget, int) or budget < 0:
        raise InputError(f"the budget is a whole number of characters, not {budget!r}")
    return budget


def size(lines: Sequence[str]) -> int:
    return sum(len(line) + 1 for line in lines)


def wrapped(lines: Sequence[str]) -> str:
    return "\n".join([OPENING, *lines, CLOSING])


FRAME = len(wrapped([]))


def cut(text: str, length: int) -> str:
    """The start of a text, ending with a sentence if that wastes little, else with a word."""
    if len(text) <= length:
        return text
    for ending, earliest, mark in ((_SENTENCE_END, length * 2 // 3, " …"), (_WORD_END, length // 2, "…")):
        ends = [found.end() for found in ending.finditer(text, earliest, length)]
        if end := max((end for end in ends if end + len(mark) <= length), default=0):
            return text[:end] + mark
    return text[: length - 1] + "…"


def around(text: str, question: str, length: int) -> str:
    """The part of a line that is most about a question, cut between words."""
    if len(text) <= length:
        return text
    start = max(text.find(excerpt(text, question, length - 2).strip("…")), 0)
    if start:
        sentences = _SENTENCE_END.finditer(text, max(start - length // 8, 0), start + length // 8)
        word = _WORD_END.search(text, start - 1, start + min(_LONGEST_WORD, length // 8))
        start = found.end() if (found := next(sentences, word)) else start
    return "…" + cut(text[start:].lstrip(), length - 1) if start else cut(text, length)


@dataclass(frozen=True, slots=True)
class Entry:
    """A head that is shown whole, and a body that may be cut."""

    head: str
    body: str = ""
    least: int = 80
    """A shorter body than this is not worth another entry's room."""
    most: int = 100_000
    question: str = ""
    """If set, the part of the body that is most about it is kept, rather than the start."""
    breaks: str = ""
    """If set, the body is a list with this between its items, and is cut only there."""

    def needs(self, body: int) -> int:
        return len(self.head) + 1 + min(len(self.body), body)

    def shown_in(self, room: int) -> str:
        length = min(room - self.needs(0), self.most)
        if self.breaks and len(self.body) > length and (end := self.body.rfind(self.breaks, 0, length)) > 0:
            return f"{self.head}{self.body[:end]} …"
        return self.head + (
            around(self.body, self.question, length) if self.question else cut(self.body, length)
        )


class Fitted(NamedTuple):
    lines: list[str]
    kept: list[int]
    """The places of the entries that are shown."""


def wanted(title: str, entries: Sequence[Entry]) -> int:
    return size([title]) + sum(entry.needs(entry.most) for entry in entries) if entries else 0


def shares(wants: Sequence[int], weights: Sequence[int], room: int) -> list[int]:
    """Room divided by weight. What one does not want goes to the others."""
    given = [0] * len(wants)
    weight_left = sum(weights)
    for place in sorted(range(len(wants)), key=lambda place: wants[place] / weights[place]):
        given[place] = min(wants[place], room * weights[place] // weight_left)
        room -= given[place]
        weight_left -= weights[place]
    return given


def fit(title: str, entries: Sequence[Entry], room: int) -> Fitted:
    """A title and as many entries as fit, the first ones first. Long bodies share what is left evenly."""
    room -= size([title])
    needs: dict[int, int] = {}
    for place, entry in enumerate(entries):
        need = entry.needs(entry.least)
        if not needs and entry.needs(_SHORTEST_CUT) <= room:
            need = min(need, room)
        if need <= room:
            needs[place] = need
            room -= need
    wants = [entries[place].needs(entries[place].most) - need for place, need in needs.items()]
    lines, spare = [], 0
    for (place, need), extra in zip(needs.items(), shares(wants, [1] * len(wants), room), strict=True):
        lines.append(entries[place].shown_in(need + extra + spare))
        spare += need + extra - size(lines[-1:])
    return Fitted([title, *lines] if lines else [], list(needs))
