"""Keeping a retracted fact from coming back in other words."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from graphmem.core.claims import Claim
from graphmem.core.dates import FOREVER, Instant


class Filed(NamedTuple):
    """A claim with where and when it entered the ledger."""

    claim: Claim
    recorded_at: Instant
    document: tuple[object, ...] | None
    """The note, message or claims file that said it; None if it was added directly."""


class Retraction(NamedTuple):
    filed: Filed
    recorded_at: Instant
    start: Instant
    stop: Instant
    """The interval of the fact that was retracted."""


def without_repeats(filed: Iterable[Filed], retractions: Sequence[Retraction]) -> list[Claim]:
    """The claims that do not repeat a retracted one. Saying it anew, afterwards, is no repeat."""
    known = list(retractions)
    kept = []
    for entry in sorted(filed, key=lambda entry: entry.claim.said.start):
        repeated = next((retraction for retraction in known if _repeats(entry, retraction)), None)
        if repeated:
            known.append(repeated._replace(filed=entry))  # a rewording of this rewording is one too
        else:
            kept.append(entry.claim)
    return kept


def _repeats(entry: Filed, retraction: Retraction) -> bool:
    claim, old = entry.claim, retraction.filed.claim
    if claim.object != old.object or claim.timing.ended or entry.recorded_at <= retraction.recorded_at:
        return False
    begins = claim.beginning.start
    overlaps = (
        begins < retraction.stop and (claim.timing.to.end if claim.timing.to else FOREVER) > retraction.start
    )
    if claim.origin == "inferred":
        return overlaps
    if entry.document is None:
        return False
    if entry.document == retraction.filed.document:
        return overlaps and (old.lapsed is None or old.lapsed.start >= claim.said.start)
    return claim.said.start <= retraction.recorded_at and retraction.start <= begins < retraction.stop
