"""The two things that a claim can be, a hold or an end, and which may act on which."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

from graphmem.core.claims import Bound, Claim, ObjectKey
from graphmem.core.dates import FOREVER, SECOND, Instant, Period, moment
from graphmem.core.vocabulary import RANK, Kind


@dataclass(slots=True)
class Part:
    claim: Claim
    object: ObjectKey
    said: Instant
    trusted: bool
    lapse: Instant
    """FOREVER while its source still says it."""

    @property
    def shield(self) -> Instant:
        """Only a claim that lapses no earlier than this acts on it."""
        return self.lapse if self.claim.origin == "vault" else -FOREVER

    def acts_on(self, other: "Part") -> bool:
        """A weak claim does not act on a trusted one, nor a lapsed one on a vault claim that outlives it."""
        return self.trusted >= other.trusted and self.lapse >= other.shield


@dataclass(slots=True)
class End(Part):
    period: Period


@dataclass(slots=True)
class Hold(Part):
    start: Bound
    to: Bound | None
    stop: Bound | None = None
    """The earliest reason found so far for it to stop standing."""
    is_echo: bool = False
    """It is the sighting that a `still` claim also counts as."""

    @property
    def is_sighting(self) -> bool:
        return self.start.word == "by"

    @property
    def stop_at(self) -> Instant:
        return self.stop.at if self.stop else FOREVER

    @property
    def stands(self) -> bool:
        return self.stop_at > self.start.at

    def stop_by(self, bound: Bound) -> None:
        if bound.at < self.stop_at:
            self.stop = bound


def until(period: Period, claim: Claim) -> Bound:
    """A stop as a period begins."""
    return Bound(period.start, claim.id, "until", period.label)


def through(period: Period, claim: Claim) -> Bound:
    """A stop as a period closes."""
    return Bound(period.end, claim.id, "through" if period.label else "until", period.label)


def take_apart(claims: Iterable[Claim], kind: Kind, trusted: Collection[str]) -> tuple[list[Hold], list[End]]:
    """Holds in rising precedence and ends by date, without those that lapsed before they began."""
    holds: list[Hold] = []
    ends: list[End] = []
    for claim in claims:
        start, to, ended, still = claim.timing
        said, lapse = claim.said.start, claim.lapsed.start if claim.lapsed else FOREVER
        common = (claim, claim.object, said, claim.origin in trusted, lapse)
        if kind == "event" and not ended:
            start = start or to
            to = event_close(claim)
        elif to and not start and to.end <= said:  # "until 2022", said afterwards
            ended = moment(to.end)
        if ended:
            if lapse > ended.start:
                ends.append(End(*common, ended))
            continue
        sighted = Bound(said, claim.id, "by", claim.said.label)
        begins = Bound(start.start, claim.id, "since", start.label) if start else sighted
        if start and (seen := claim.timing.seen):
            begins = begins._replace(word="by", label=seen)
        hold = Hold(*common, begins, through(to, claim) if to else None)
        hold.stop = hold.to
        if claim.lapsed:
            hold.stop_by(until(claim.lapsed, claim))
        if hold.stands:
            holds.append(hold)
            if still and not to and begins.at < said < lapse:
                holds.append(replace(hold, start=sighted, is_echo=True))
    if len(holds) > 1:
        holds.sort(key=_precedence)
    ends.sort(key=lambda end: (end.period.start, end.period.end, end.said, end.lapse, RANK[end.claim.origin]))
    return holds, ends


def event_close(claim: Claim) -> Period:
    """The period that an event closes with. An instant takes a second, as an empty interval is never true."""
    period = claim.timing.to or claim.timing.start or claim.said
    return period if period.end > period.start else moment(period.start + SECOND)


def _precedence(hold: Hold) -> tuple[object, ...]:
    # What follows the name only keeps the order of arrival from mattering.
    claim = hold.claim
    return hold.start.at, RANK[claim.origin], hold.said, claim.name, hold.start.mark, hold.stop_at


P = TypeVar("P", bound=Part | Claim)


def by_object(parts: Iterable[P]) -> dict[ObjectKey, list[P]]:
    groups: dict[ObjectKey, list[P]] = {}
    for part in parts:
        groups.setdefault(part.object, []).append(part)
    return groups
