"""Keeping track of what has been read. A long passage goes out in pieces, and is read when all are."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from graphmem.consolidate.inputs import Passage
from graphmem.core.masking import mask
from graphmem.store import extraction
from graphmem.store.extraction import Stretch
from graphmem.store.ledger import Ledger
from graphmem.store.view import View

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


def unread(view: View, batch: Sequence[Passage], with_aside: bool) -> list[Passage]:
    """The pieces that still wait: not read meanwhile, nor edited, withdrawn or made private."""
    pieces = [piece for piece in batch if not piece.context_only]
    ids = extraction.still_pending(view, (piece.id for piece in pieces), with_aside)
    read = extraction.stretches_read(view, ids, with_aside=not with_aside)
    return [
        piece
        for piece in pieces
        if piece.id in ids and (piece.id not in read or gaps(_stretch(piece), read[piece.id]))
    ]


def mark(ledger: Ledger, piece: Passage, whole_text: str, *, aside: bool = False) -> bool:
    """Note that a piece was read or set aside, and say whether that was the last of its passage."""
    whole = Stretch(0, len(masked_whole(whole_text)))
    if _stretch(piece) == whole:
        extraction.add_reading(ledger, piece.id, "aside" if aside else "read")
        return True
    extraction.add_reading(ledger, piece.id, "part aside" if aside else "part", _stretch(piece))
    for with_aside in (False, True):
        if not gaps(whole, extraction.stretches_read(ledger.view, [piece.id], with_aside).get(piece.id, ())):
            extraction.add_reading(ledger, piece.id, "aside" if with_aside else "read")
            return True
    return False
