"""Fitting lines into a number of characters. Every size here counts the line break after a line."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from graphmem.core.errors import InputError
from graphmem.core.recalled import CLOSING, OPENING
from graphmem.text.markdown import SENTENCE_END, WORD_END, cut
from graphmem.text.search_terms import indexed, telling_words

ROOMY = 400
"""The budget from which there is room to say what the text is."""

SHORTEST_CUT = 16
_MOST_SOUGHT = 32


def checked_budget(budget: int) -> int:
    if isinstance(budget, bool) or not isinstance(budget, int) or budget < 0:
        raise InputError(f"the budget is a whole number of characters, not {budget!r}")
    return budget


def size(lines: Sequence[str]) -> int:
    return sum(len(line) + 1 for line in lines)


def wrapped(lines: Sequence[str]) -> str:
    return "\n".join([OPENING, *lines, CLOSING])


FRAME = len(wrapped([]))


@lru_cache(maxsize=16)
def _stems(question: str) -> frozenset[str]:
    """SQLite stems English, so a word's beginning stands in for its stem here."""
    words = islice(telling_words(question.lower()), _MOST_SOUGHT)
    return frozenset(indexed(word).strip()[:5] for word in words)


def words_in_common(question: str, text: str) -> set[str]:
    text = indexed(text).lower()
    return {stem for stem in _stems(question) if stem in text}


def around(text: str, question: str, length: int) -> str:
    """The sentences of a line that are most about a question."""
    if len(text) <= length:
        return text
    starts = list(_starts(text, length // 2))
    found = [words_in_common(question, text[start:end]) for start, end in pairwise([*starts, len(text)])]
    counts = Counter(stem for own in found for stem in own)

    def worth(first: int) -> tuple[float, int]:
        """A word that is all over the text tells little about where to look."""
        last = max(bisect_right(starts, starts[first] + length - 3) - 1, first + 1)
        return sum(1 / counts[stem] for stem in sorted(set().union(*found[first:last]))), bool(found[first])

    best = max(range(len(starts)), key=worth)
    # Room that the text's end leaves unused goes to what comes before.
    start = starts[min(best, bisect_left(starts, len(text) - length + 1))]
    return "…" + cut(text[start:].lstrip(), length - 1) if start else cut(text, length)


def _starts(text: str, longest: int) -> Iterator[int]:
    """Where an excerpt may begin: at a sentence or, inside a long one, at a word."""
    start = 0
    while start < len(text):
        yield start
        limit = start + max(longest, 1)
        end = SENTENCE_END.search(text, start, limit) or WORD_END.search(text, (start + limit) // 2, limit)
        start = end.end() if end else limit


@dataclass(frozen=True, slots=True)
class Entry:
    """A head that is shown whole, and a body that may be cut."""

    head: str
    body: str = ""
    least: int = 80
    """A shorter body than this is not worth another entry's room."""
    most: int = 100_000
    breaks: str = ""
    """If set, the body is a list with this between its items, and is cut only there."""

    def needs(self, body: int) -> int:
        return len(self.head) + 1 + min(len(self.body), body)

    def shown_in(self, room: int) -> str:
        length = min(room - self.needs(0), self.most)
        if self.breaks and len(self.body) > length and (end := self.body.rfind(self.breaks, 0, length)) > 0:
            return f"{self.head}{self.body[:end]} …"
        return self.head + cut(self.body, length)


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
        if not needs and entry.needs(SHORTEST_CUT) <= room:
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
