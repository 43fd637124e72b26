"""What `viz` returns. `--json` prints the same fields."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Page:
    path: str
    entities: int
    facts: int
