"""Record time as the page knows it: a count of runs."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import tzinfo
from typing import NamedTuple

from graphmem.core.dates import Instant, to_instant
from graphmem.core.results import Fact, RunInfo
from graphmem.core.wording import interval_text
from graphmem.store.beliefs import Backing


class Stage(NamedTuple):
    """How a fact stood from one run on."""

    run: int
    when: str
    origins: frozenset[str]


class RunClock:
    def __init__(self, runs: Sequence[RunInfo]) -> None:
        self._ends = [to_instant(run.recorded_at) for run in runs]

    def run_of(self, recorded_at: Instant) -> int:
        """The place of the first run after which the store knew what was recorded then."""
        return bisect_left(self._ends, recorded_at)

    def span(self, recorded_at: Instant, replaced_at: Instant | None) -> tuple[int, int | None]:
        return self.run_of(recorded_at), None if replaced_at is None else self.run_of(replaced_at)

    def stages(self, fact: Fact, support: Sequence[Backing], zone: tzinfo) -> Iterator[Stage]:
        """Each change in a fact's wording or origins, as claims came and went."""
        changes: defaultdict[int, Counter[tuple[str, str]]] = defaultdict(Counter)
        for each in support:
            given = {"origin": each.holds and each.evidence.origin, "start": each.starts, "stop": each.stops}
            parts = [(role, text) for role, text in given.items() if text]
            came, went = self.span(each.recorded_at, each.replaced_at)
            changes[came].update(parts)
            if went is not None:
                changes[went].subtract(parts)

        start, stop = to_instant(fact.valid_from), to_instant(fact.valid_to) if fact.valid_to else None
        standing: Counter[tuple[str, str]] = Counter()
        last = None
        for run in sorted(changes):
            standing += changes[run]
            marks = dict(standing.keys())
            if "start" in marks:
                when = interval_text(start, marks["start"], stop, marks.get("stop"), zone)
                origins = frozenset(text for role, text in standing if role == "origin")
                if (when, origins) != last:
                    last = (when, origins)
                    yield Stage(run, when, origins)
