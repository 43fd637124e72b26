"""Step 2: how long each holding claim stands."""

import heapq
from bisect import bisect_left, bisect_right

from graphmem.core.claims import Bound, Conflict, ObjectKey
from graphmem.core.dates import FOREVER, Instant
from graphmem.core.timeline.parts import End, Hold, through, until


def stop_by_own_object(holds: list[Hold], ends: list[End]) -> None:
    """Apply the ends of one object, and the `to` dates of its closed claims, to its holds."""
    closed = sorted(((hold.to, hold) for hold in holds if hold.to), key=lambda entry: entry[0].at)
    if closed:
        longest = max(to.at - hold.start.at for to, hold in closed)
        beginning_at: dict[Instant, list[tuple[Bound, Hold]]] = {}
        for to, hold in closed:
            beginning_at.setdefault(hold.start.at, []).append((to, hold))
        for hold in holds:
            may_be_inside = hold.is_sighting and not hold.to
            _stop_by_closed(hold, closed if may_be_inside else beginning_at.get(hold.start.at, []), longest)
    if ends:
        longest = max(end.period.end - end.period.start for end in ends)
        trusted_ends = [end for end in ends if end.trusted]
        last_said = max(end.said for end in ends)
        for hold in holds:
            # An end dated earlier than this matters only if it was said later, and so cancels a plan.
            earliest = min(hold.start.at - longest, hold.said if last_said > hold.said else FOREVER)
            _stop_by_ends(hold, trusted_ends if hold.trusted else ends, earliest)
            if not hold.trusted:
                _bar_by_trusted_end(hold, trusted_ends)


def _stop_by_closed(hold: Hold, closed: list[tuple[Bound, Hold]], longest: Instant) -> None:
    begins = hold.start.at
    for index in range(bisect_right(closed, begins, key=lambda entry: entry[0].at), len(closed)):
        to, other = closed[index]
        if to.at >= hold.stop_at or to.at > begins + longest:
            return
        same_spell = other.start.at == begins and (not hold.to or other.said > hold.said)
        seen_inside = hold.is_sighting and not hold.to and other.start.at <= begins
        if (same_spell or seen_inside) and other.acts_on(hold):
            hold.stop_by(to)


def _stop_by_ends(hold: Hold, ends: list[End], earliest: Instant) -> None:
    for index in range(bisect_left(ends, earliest, key=lambda end: end.period.start), len(ends)):
        end = ends[index]
        if end.period.start >= hold.stop_at:
            return
        if end.acts_on(hold) and (stop := _stop_from(end, hold)):
            hold.stop_by(stop)


def _stop_from(end: End, hold: Hold) -> Bound | None:
    begins, period = hold.start.at, end.period
    if period.start > begins:
        return _as_dated(end) if not hold.to or end.said >= hold.said else None
    if period.start == begins or begins < period.end:  # "joined in May 2023, left in 2023"
        if end.said < hold.said:
            return None
        return through(period, end.claim) if period.end <= end.said else until(end.claim.said, end.claim)
    is_cancelled_plan = end.said > hold.said and period.start >= hold.said
    return _as_dated(end) if is_cancelled_plan else None


def _as_dated(end: End) -> Bound:
    to = end.claim.timing.to
    return through(to, end.claim) if to else until(end.period, end.claim)


def _bar_by_trusted_end(weak: Hold, trusted_ends: list[End]) -> None:
    for end in trusted_ends:
        if end.period.start > weak.start.at:
            return
        if end.acts_on(weak):
            weak.stop_by(_as_dated(end))
            return


def displace(holds: list[Hold]) -> list[Conflict]:
    """In a `one` relation, stop each open hold where another object of higher precedence begins.

    A claim stopped at its own beginning never shows, so it is returned as a conflict.
    """
    conflicts = []
    # Open holds not yet displaced, by trust and object; the least shielded is on top of each heap.
    waiting: dict[bool, dict[ObjectKey, list[tuple[Instant, int]]]] = {False: {}, True: {}}
    for position, newer in enumerate(holds):
        for heaps in (waiting[False], waiting[True]) if newer.trusted else (waiting[False],):
            for key in [key for key in heaps if key != newer.object]:
                heap = heaps[key]
                while heap and newer.acts_on(older := holds[heap[0][1]]):
                    heapq.heappop(heap)
                    older.stop_by(Bound(newer.start.at, newer.claim.id, "until", newer.start.label))
                    if not older.stands and not older.is_echo:
                        conflicts.append(Conflict(older.claim.id, newer.claim.id, "outranked"))
                if not heap:
                    del heaps[key]
        if not newer.to:
            heapq.heappush(waiting[newer.trusted].setdefault(newer.object, []), (newer.shield, position))
    return conflicts
