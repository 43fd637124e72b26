"""What a dream is asked to do, and what it may spend."""

import math
import time
from dataclasses import dataclass
from os import PathLike

from graphmem.core.dates import Period
from graphmem.core.errors import InputError
from graphmem.settings import Settings


@dataclass(frozen=True, slots=True)
class Options:
    dry_run: bool = False
    report: str | PathLike[str] | None = None
    max_cost: float | None = None
    max_minutes: float | None = None
    all: bool = False
    at: Period | None = None

    @property
    def changes_nothing(self) -> bool:
        return self.dry_run or self.at is not None


class Budget:
    """A step that has begun is finished; none begins once the time is up."""

    def __init__(self, options: Options, settings: Settings) -> None:
        costs = (options.max_cost, settings.dream.max_cost, settings.consolidate.max_cost)
        self.max_cost = next(cost for cost in costs if cost is not None)
        self.minutes = settings.dream.max_minutes if options.max_minutes is None else options.max_minutes
        if not 0 <= self.max_cost < math.inf:
            raise InputError(f"the most to spend must be an amount in USD, not {self.max_cost}")
        if not self.minutes > 0:
            raise InputError(f"a dream needs more than {self.minutes:g} minutes")
        self._started = time.monotonic()

    def deadline(self, share: float = 1) -> float:
        return self._started + 60 * self.minutes * share

    @property
    def is_out_of_time(self) -> bool:
        return time.monotonic() >= self.deadline()
