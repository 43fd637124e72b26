"""The pending passages, in the order and the portions in which a model gets them."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta, timezone
from itertools import groupby

from graphmem.consolidate.batching import CONTEXT_PASSAGES, batches
from graphmem.consolidate.catalog import private_notes
from graphmem.consolidate.inputs import Passage
from graphmem.consolidate.readings import gaps, masked_whole
from graphmem.core.dates import DAY
from graphmem.core.names import note_title
from graphmem.core.placement import Rule
from graphmem.store import extraction, passages
from graphmem.store.extraction import Stretch, Waiting
from graphmem.store.requests import Piece
from graphmem.store.store import Store
from graphmem.store.view import View

_LOADED_AT_ONCE = 500

Batch = tuple[str, list[Passage]]
"""A space, and the passages of it that fill one request."""


def waiting(view: View, rules: Sequence[Rule], with_aside: bool = False) -> list[Waiting]:
    """Oldest first, but one day of a conversation stays together, however others cut across it."""
    private = private_notes(view, rules)
    found = [passage for passage in extraction.pending(view, with_aside) if passage.note_id not in private]
    sittings: dict[tuple[object, ...], list[Waiting]] = {}
    for passage in found:
        sittings.setdefault((_thread(passage), passage.said_at // DAY), []).append(passage)
    return [passage for sitting in sittings.values() for passage in sitting]


def count_exchanges(found: Sequence[Waiting]) -> int:
    """A person's message with the answers to it is one exchange, and so is a note, whatever its length."""
    count = 0
    for _, sitting in groupby(found, _thread):
        roles = [passage.role for passage in sitting]
        count += roles.count("user") + (roles[0] != "user")
    return count


def _thread(passage: Waiting) -> tuple[object, ...]:
    return passage.space, passage.source_id, passage.note_id, passage.conversation


def in_batches(store: Store, found: Sequence[Waiting], size: int, with_aside: bool) -> Iterator[Batch]:
    """Text is loaded as it is needed, and no transaction stays open between batches."""

    def of_space(space: str) -> Iterator[Batch]:
        ids = [passage.id for passage in found if passage.space == space]
        return ((space, batch) for batch in batches(_loaded(store, ids, with_aside), size))

    spaces = sorted({passage.space for passage in found})
    return heapq.merge(*map(of_space, spaces), key=lambda batch: batch[1][0].said.start)


def _loaded(store: Store, ids: Sequence[int], with_aside: bool) -> Iterator[Passage]:
    thread = None
    for first in range(0, len(ids), _LOADED_AT_ONCE):
        some = ids[first : first + _LOADED_AT_ONCE]
        loaded: list[Passage] = []
        with store.read() as view:
            stored = passages.passages_by_id(view, some)
            read = extraction.stretches_read(view, some, with_aside=not with_aside)
            for passage in map(stored.__getitem__, some):
                whole = as_input(view, passage)
                if thread != (thread := whole.thread) and not passage.note_id:
                    loaded += _context(view, passage)
                unread = gaps(Stretch(0, len(whole.text)), read.get(passage.id, ()))
                loaded += [_cut(whole, *stretch) for stretch in unread] or [whole]
        yield from loaded


def _context(view: View, message: passages.Passage) -> list[Passage]:
    ids = extraction.messages_before(view, message, CONTEXT_PASSAGES)
    stored = passages.passages_by_id(view, ids)
    return [replace(as_input(view, stored[earlier]), context_only=True) for earlier in ids]


def as_input(view: View, passage: passages.Passage) -> Passage:
    """The whole passage, masked."""
    offset = passage.utc_offset
    return Passage(
        passage.id,
        masked_whole(passage.text),
        passage.said,
        view.zone if offset is None else timezone(timedelta(seconds=offset)),
        passage.speaker,
        "note" if passage.note_id else "user" if passage.role == "user" else "assistant",
        passage.origin,
        note_title(passage.source) if passage.note_id else f"{passage.source_id}/{passage.conversation}",
        passage.heading or "",
    )


def _cut(whole: Passage, start: int, stop: int) -> Passage:
    return replace(whole, text=whole.text[start:stop], offset=start)


def as_pieces(batch: Iterable[Passage]) -> list[Piece]:
    return [Piece(one.id, one.offset, one.offset + len(one.text), one.context_only) for one in batch]


def from_pieces(view: View, pieces: Sequence[Piece]) -> list[Passage]:
    """A batch as it was shown, even if its passages have been edited since."""
    stored = passages.passages_by_id(view, (piece.passage for piece in pieces))
    return [
        replace(_cut(as_input(view, stored[passage]), start, stop), context_only=bool(context_only))
        for passage, start, stop, context_only in pieces
    ]
