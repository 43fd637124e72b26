"""Time the timeline function on the shapes that really grow. Linear growth is a ratio near 4."""

import time
from collections.abc import Callable

from graphmem.core.claims import Claim
from graphmem.core.dates import DAY, Period
from graphmem.core.statements import UNDATED, Timing
from graphmem.core.timeline import derive
from graphmem.core.vocabulary import TRUSTED_BY_DEFAULT, Kind

SIZES = (10_000, 40_000)


def day(number: int) -> Period:
    return Period(number * DAY, (number + 1) * DAY, "day")


def claim(
    n: int, value: object, origin: str = "user", timing: Timing = UNDATED, lapses: bool = False
) -> Claim:
    return Claim(n, str(value), str(value), origin, day(n), timing, day(n + 1) if lapses else None)


SHAPES: dict[str, tuple[Kind, Callable[[int], Claim]]] = {
    "a new value each day": ("one", lambda n: claim(n, n)),
    "the same value each day": ("one", lambda n: claim(n, 0)),
    "a property edited each day": ("one", lambda n: claim(n, n % 7, "vault", lapses=True)),
    "a property under a line that stays": ("one", lambda n: claim(n, n, "vault", lapses=n > 0)),
    "weak values under a trusted one": ("one", lambda n: claim(n, n, "agent" if n else "user")),
    "still so since yesterday": ("one", lambda n: claim(n, n % 7, timing=Timing(day(n - 1), still=True))),
    "still so since the start": ("one", lambda n: claim(n, 0, timing=Timing(day(0), still=True))),
    "on and off": (
        "many",
        lambda n: claim(n, 0, timing=Timing(ended=day(n), still=True) if n % 2 else UNDATED),
    ),
    "spells and sightings": (
        "many",
        lambda n: claim(n, 0, timing=Timing(day(n), day(n)) if n % 2 else UNDATED),
    ),
    "an event every other day": ("event", lambda n: claim(2 * n, 0, timing=Timing(day(2 * n)))),
}


def seconds(kind: Kind, claims: list[Claim]) -> float:
    started = time.process_time()
    derive(claims, kind, TRUSTED_BY_DEFAULT)
    return time.process_time() - started


if __name__ == "__main__":
    for name, (kind, make) in SHAPES.items():
        small, large = (
            min(seconds(kind, [make(n) for n in range(size)]) for _ in range(3)) for size in SIZES
        )
        print(f"{name:36} {small:6.2f} s for {SIZES[0]:,}; {large / small:4.1f} times that for {SIZES[1]:,}")
