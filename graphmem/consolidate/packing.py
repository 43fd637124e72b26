"""Dividing passages among requests, and cutting those that are too long for one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from graphmem.consolidate.inputs import Again, Passage
from graphmem.core.errors import InputError
from graphmem.text.secrets import mask

BUDGET = 12_000
"""Characters of passages in one request."""

FOLLOW_UP_SCALE = 4
"""A follow-up may be so many times as long, since its reply is short."""

_LINE_OVERHEAD = 16
_SMALLEST_BUDGET = 100
_SHORTEST_TO_CUT = 600
CONTEXT_PASSAGES = 2
_CONTEXT_LENGTH = 300
_BREAKS = [re.compile(pattern) for pattern in (r"\n\s*\n", r"\n|[.!?]\s|[。！？]", r"[\s，；]")]


def batches(passages: Iterable[Passage], budget: int = BUDGET) -> Iterator[list[Passage]]:
    """The passages in order, masked, in lists that each fill one request.

    A passage over the budget is cut into pieces that keep its id; it is done when every batch that
    holds a piece is. Where a batch begins in the middle of a conversation, the end of what came before
    is repeated as context, on top of the budget. Passages given as context are shortened likewise.
    """
    if budget < _SMALLEST_BUDGET:
        raise InputError(f"a request needs room for at least {_SMALLEST_BUDGET} characters, not {budget}")
    batch: list[Passage] = []
    waiting: list[Passage] = []
    room = budget
    for passage in passages:
        masked = replace(passage, text=mask(passage.text))
        if passage.context_only:
            waiting.append(masked)
            continue
        offset = passage.offset
        for text in _pieces(masked.text, budget - _LINE_OVERHEAD):
            context = _context(waiting, passage)
            if batch and _size(text, context) > room:
                yield batch
                context = context or _context(batch[-CONTEXT_PASSAGES:], passage)
                batch, room = [], budget
            room -= _size(text, context if batch else [])
            batch += [*context, replace(passage, text=text, offset=offset)]
            offset += len(text)
            waiting = []
    if batch:
        yield batch


def halves(batch: Sequence[Passage]) -> list[list[Passage]]:
    """A batch as two, each passage with the context before it; nothing if it is one short passage."""
    places = [place for place, passage in enumerate(batch) if not passage.context_only]
    if len(places) > 1:
        cut = places[(len(places) - 1) // 2] + 1
        return [list(batch[:cut]), list(batch[cut:])]
    length = len(batch[places[0]].text)
    return list(batches(batch, length * 2 // 3)) if length > _SHORTEST_TO_CUT else []


def size_of(batch: Iterable[Passage]) -> int:
    """The characters that a model is to read for claims."""
    return sum(len(passage.text) for passage in batch if not passage.context_only)


def _size(text: str, context: list[Passage]) -> int:
    return len(text) + _LINE_OVERHEAD + sum(len(passage.text) + _LINE_OVERHEAD for passage in context)


def _context(earlier: list[Passage], passage: Passage) -> list[Passage]:
    return [_ending(other) for other in earlier if other.thread == passage.thread]


def _ending(passage: Passage) -> Passage:
    cut = max(0, len(passage.text) - _CONTEXT_LENGTH)
    return replace(
        passage, text=passage.text[cut:], offset=passage.offset + cut, context_only=True, again=Again()
    )


def _pieces(text: str, longest: int) -> Iterator[str]:
    """The whole text, cut between paragraphs if possible, else between sentences, else between words."""
    start = 0
    while len(text) - start > longest:
        limit = start + longest
        cuts = (found.end() for marks in _BREAKS for found in _last(marks, text, limit - longest // 2, limit))
        cut = next(cuts, limit)
        yield text[start:cut]
        start = cut
    yield text[start:]


def _last(pattern: re.Pattern[str], text: str, start: int, end: int) -> list[re.Match[str]]:
    return list(pattern.finditer(text, start, end))[-1:]
