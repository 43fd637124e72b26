"""The pending passages: their order, their text as a model is shown it, and how far each has been read."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta, timezone
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from graphmem.consolidate import queries
from graphmem.consolidate.inputs import OWNER, Again, Passage
from graphmem.consolidate.packing import CONTEXT_PASSAGES, batches
from graphmem.consolidate.queries import Waiting
from graphmem.core.dates import DAY, to_datetime
from graphmem.core.names import note_title
from graphmem.privacy.filter import PrivacyFilter
from graphmem.privacy.references import PRIVATE
from graphmem.store import passages
from graphmem.store.ledger import Ledger
from graphmem.store.passages import ReadingOutcome, Stretch, add_reading
from graphmem.store.store_file import StoreFile
from graphmem.store.view import View
from graphmem.text.prose import has_prose
from graphmem.text.secrets import MASK, mask

# A long passage is wanted whole for each of its pieces.
masked_whole = lru_cache(maxsize=4)(mask)


def gaps(whole: Stretch, covered: Iterable[Stretch]) -> list[Stretch]:
    found, reached = [], whole.start
    for start, stop in [*sorted(covered), Stretch(whole.stop, whole.stop)]:
        if reached < min(start, whole.stop):
            found.append(Stretch(reached, min(start, whole.stop)))
        reached = max(reached, stop)
    return found


def _stretch(piece: Passage) -> Stretch:
    return Stretch(piece.offset, piece.offset + len(piece.text))


def unread(view: View, privacy: PrivacyFilter, batch: Sequence[Passage], with_aside: bool) -> list[Passage]:
    """The pieces that still wait: not read meanwhile, nor edited, withdrawn or made private."""
    pieces = [piece for piece in batch if not piece.context_only]
    ids = queries.still_pending(view, privacy, (piece.id for piece in pieces), with_aside)
    read = queries.stretches_read(view, ids, with_aside=not with_aside)
    again = queries.reopenings(view, ids)
    return [
        piece
        for piece in pieces
        if piece.id in ids
        and piece.again == again.get(piece.id, Again())
        and (piece.id not in read or gaps(_stretch(piece), read[piece.id]))
    ]


def mark(ledger: Ledger, piece: Passage, whole_text: str, *, aside: bool = False) -> bool:
    """Note that a piece was read or set aside, and say whether that was the last of its passage."""
    whole = Stretch(0, len(masked_whole(whole_text)))
    done: ReadingOutcome = "followed" if piece.is_follow_up else "read"
    if _stretch(piece) == whole:
        add_reading(ledger, piece.id, "aside" if aside else done)
        return True
    add_reading(ledger, piece.id, "part aside" if aside else "part", _stretch(piece))
    for with_aside in (False, True):
        if not gaps(whole, queries.stretches_read(ledger.view, [piece.id], with_aside).get(piece.id, ())):
            add_reading(ledger, piece.id, "aside" if with_aside else done)
            return True
    return False


_LOADED_AT_ONCE = 500

Batch = tuple[str, list[Passage]]
"""A space, and the passages of it that fill one request."""


def in_reading_order(found: Iterable[Waiting]) -> list[Waiting]:
    """Oldest first, but one day of a conversation stays together, however others cut across it."""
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


def in_batches(store: StoreFile, found: Sequence[Waiting], size: int, with_aside: bool) -> Iterator[Batch]:
    """Text is loaded as it is needed, and no transaction stays open between batches."""

    def of_space(space: str) -> Iterator[Batch]:
        own = [passage for passage in found if passage.space == space]
        return ((space, batch) for batch in batches(_loaded(store, own, with_aside), size))

    spaces = sorted({passage.space for passage in found})
    return heapq.merge(*map(of_space, spaces), key=lambda batch: batch[1][0].said.start)


def _loaded(store: StoreFile, found: Sequence[Waiting], with_aside: bool) -> Iterator[Passage]:
    thread = None
    for first in range(0, len(found), _LOADED_AT_ONCE):
        some = {each.id: each.again for each in found[first : first + _LOADED_AT_ONCE]}
        loaded: list[Passage] = []
        with store.read() as view:
            stored = passages.passages_by_id(view, some)
            read = queries.stretches_read(view, some, with_aside=not with_aside)
            for passage in map(stored.__getitem__, some):
                whole = replace(as_input(view, passage), again=some[passage.id])
                if thread != (thread := whole.thread) and not passage.note_id:
                    loaded += _earlier_messages(view, passage)
                unread = gaps(Stretch(0, len(whole.text)), read.get(passage.id, ()))
                loaded += [
                    _cut(whole, passage, *stretch)
                    for gap in unread
                    for stretch in _by_day(whole, passage, gap)
                ] or [whole]
        yield from loaded


def _earlier_messages(view: View, message: passages.Passage) -> list[Passage]:
    ids = queries.messages_before(view, message, CONTEXT_PASSAGES)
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


def filtered(view: View, privacy: PrivacyFilter, batch: Sequence[Passage]) -> list[Passage]:
    """The pieces without their references to private notes. A model is told of one mask only, `[secret]`.

    This comes last, so that where a long passage is cut does not depend on the rules of the day.
    """
    if not privacy.hides_any:
        return list(batch)
    stored = passages.passages_by_id(view, (piece.id for piece in batch))
    owner = {each.id for each in view.names.matches(OWNER)}

    def text_of(piece: Passage) -> str:
        written = stored[piece.id].text
        if (whole := masked_whole(written)) == piece.text:
            return privacy.text(written)
        return privacy.excerpt(whole, *_stretch(piece))

    def speaker_of(piece: Passage) -> str | None:
        """An owner whose own note is private speaks as the user."""
        if not (piece.speaker and privacy.refers_to_private(piece.speaker)):
            return piece.speaker
        return MASK if owner.isdisjoint(each.id for each in view.names.matches(piece.speaker)) else None

    return [
        replace(
            piece,
            text=text_of(piece).replace(PRIVATE, MASK),
            heading=privacy.heading(piece.heading).replace(PRIVATE, MASK),
            speaker=speaker_of(piece),
        )
        for piece in batch
    ]


def _by_day(whole: Passage, stored: passages.Passage, gap: Stretch) -> list[Stretch]:
    """Cut where the day of writing changes, so that "yesterday" is read from the right one."""
    starts, day = [], None
    for part in stored.line_dates.moved(stored.text, whole.text).parts(gap.stop, stored.said):
        start = max(part.start, gap.start)
        if has_prose(whole.text[start : part.stop]) and day != (
            day := to_datetime(part.said.start, whole.zone).date()
        ):
            starts.append(start)
    return list(map(Stretch._make, pairwise([gap.start, *starts[1:], gap.stop])))


def _cut(whole: Passage, stored: passages.Passage, start: int, stop: int) -> Passage:
    parts = stored.line_dates.moved(stored.text, whole.text).parts(stop, stored.said)
    dates = (
        [part.said for part in parts if has_prose(whole.text[max(part.start, start) : part.stop])]
        if stored.line_dates
        else []
    )
    return replace(whole, text=whole.text[start:stop], offset=start, said=max(dates, default=whole.said))


class Piece(NamedTuple):
    """A stretch of a masked passage, as a request showed it."""

    passage: int
    start: int
    stop: int
    context_only: bool
    reading: int = 0
    why: str | None = None
    """With `reading`, its `Again`."""


def as_pieces(batch: Iterable[Passage]) -> list[Piece]:
    return [Piece(one.id, *_stretch(one), one.context_only, *one.again) for one in batch]


def from_pieces(view: View, pieces: Sequence[Piece]) -> list[Passage]:
    """A batch as it was shown, even if its passages have been edited since."""
    stored = passages.passages_by_id(view, (piece.passage for piece in pieces))
    return [
        replace(
            _cut(as_input(view, stored[passage]), stored[passage], start, stop),
            context_only=bool(context_only),
            again=Again(reading, why),
        )
        for passage, start, stop, context_only, reading, why in pieces
    ]
