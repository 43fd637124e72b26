"""Step 1: a statement that is `still` so overrules the sightings said before it."""

from graphmem.core.claims import Conflict
from graphmem.core.dates import Instant
from graphmem.core.timeline.parts import End, Hold, Part


def overrule(holds: list[Hold], ends: list[End], exclusive: bool) -> tuple[list[Hold], list[Conflict]]:
    """The holds that remain, and a conflict for each claim that was overruled."""
    upcoming: list[tuple[Instant, Part]] = [(end.period.end, end) for end in ends if end.claim.timing.still]
    if exclusive:
        upcoming += [
            (hold.start.at, hold)
            for hold in holds
            if hold.claim.timing.still and not hold.to and not hold.is_sighting
        ]
    if not upcoming:
        return holds, []
    upcoming.sort(key=lambda entry: -entry[0])

    # Of statements that act alike only the last said matters, which keeps this set small.
    in_force: dict[tuple[object, ...], Part] = {}
    kept: list[Hold] = []
    conflicts: list[Conflict] = []
    for hold in holds:
        while upcoming and upcoming[-1][0] <= hold.start.at:
            still = upcoming.pop()[1]
            alike = (type(still), still.object, still.trusted, still.lapse)
            if alike not in in_force or in_force[alike].said < still.said:
                in_force[alike] = still
        winner = _overruler(hold, in_force) if hold.is_sighting else None
        if winner is None:
            kept.append(hold)
        elif not hold.is_echo:  # a newer "since" after an older one is an update, not a disagreement
            conflicts.append(Conflict(hold.claim.id, winner.claim.id, "overruled"))
    return kept, conflicts


def _overruler(sighting: Hold, in_force: dict[tuple[object, ...], Part]) -> Part | None:
    spent = []
    winner = None
    for alike, still in in_force.items():
        if still.said <= sighting.said:
            spent.append(alike)
        elif isinstance(still, End) == (still.object == sighting.object) and still.acts_on(sighting):
            winner = still
            break
    for alike in spent:
        del in_force[alike]
    return winner
