"""What a reader may see: which spaces, and the ledger as of when."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from graphmem.core.dates import FOREVER, Instant
from graphmem.core.vocabulary import SHARED


class Scope(NamedTuple):
    space: str | None = None
    """None for the owner, who reads every space."""
    known_at: Instant = FOREVER

    def parameters(self, **others: Any) -> dict[str, Any]:
        """The values that the conditions below need, with a query's own."""
        return {"space": self.space, "known": self.known_at, **others}

    def sees(self, space: str) -> bool:
        return self.space is None or space in (self.space, SHARED)

    def total(self, by_space: Mapping[str, int]) -> int:
        return sum(count for space, count in by_space.items() if self.sees(space))


def visible(row: str) -> str:
    return f"(:space IS NULL OR {row}.space IN (:space, '{SHARED}'))"


def believed(row: str) -> str:
    """The derived row was the current one."""
    return f"({row}.recorded_at <= :known AND ({row}.replaced_at IS NULL OR {row}.replaced_at > :known))"


def in_force(row: str) -> str:
    """The ledger row had been written, and its run was not undone."""
    undone = f"SELECT run_id FROM undone WHERE {believed('undone')}"
    return f"({row}.recorded_at <= :known AND {row}.run_id NOT IN ({undone}))"


def decided(kinds: str, column: str, row: str) -> str:
    """The FROM and WHERE of a subquery for the decisions in force about a claim or a passage."""
    listed = ", ".join(f"'{kind}'" for kind in kinds.split())
    return f"FROM decision d WHERE d.{column} = {row}.id AND d.kind IN ({listed}) AND {in_force('d')}"


def passage_during(row: str) -> str:
    """The passage was there at some moment from `:first` to `:last`."""
    gone = f"{decided('lapse withdraw', 'passage_id', row)} AND (d.at IS NULL OR d.at <= :first)"
    return f"({in_force(row)} AND {row}.said_at <= :last AND NOT EXISTS (SELECT 1 {gone}))"


def current_passage(row: str) -> str:
    return f"({in_force(row)} AND NOT EXISTS (SELECT 1 {decided('lapse withdraw', 'passage_id', row)}))"
