"""Telling a line that was corrected from one that stopped being true."""

from collections.abc import Callable

from graphmem.core.claims import ObjectKey
from graphmem.core.dates import Period
from graphmem.core.names import fold
from graphmem.core.statements import UNDATED
from graphmem.sources.vault.note_types import NoteClaim
from graphmem.store.claims import StoredClaim


class Corrections:
    """The claims that left a note in one edit, to be compared with the lines that came in."""

    def __init__(self, gone: list[StoredClaim], root: Callable[[int], int]) -> None:
        self.withdrawn: set[int] = set()
        self._by_object: dict[tuple[str, ObjectKey], list[StoredClaim]] = {}
        self._by_start: dict[tuple[str, str], list[StoredClaim]] = {}
        for claim in gone:
            target = root(claim.object_id) if claim.object_id else fold(claim.object_text)
            self._by_object.setdefault((claim.relation, target), []).append(claim)
            if claim.timing.start:
                self._by_start.setdefault((claim.relation, claim.timing.start.written), []).append(claim)

    def offer(self, line: NoteClaim, target: int | None) -> Period | None:
        """Withdraw the dated claims that a new line corrects: those with its object or its `from`.

        If the line is an old one that has only changed its origin or space, returns when it was said.
        """
        said = None
        for claim in self._by_object.get((line.relation, target or fold(line.object)), ()):
            if claim.timing.written == line.timing.written:
                said = claim.said
                self.withdrawn.add(claim.id)
            elif claim.timing != UNDATED:
                self.withdrawn.add(claim.id)
        if line.timing.start:
            self.withdrawn.update(
                claim.id for claim in self._by_start.get((line.relation, line.timing.start.written), ())
            )
        return said
