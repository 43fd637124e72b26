"""How likely a pattern is by chance, and which ones stand once the number of tries is allowed for."""

from collections.abc import Iterable
from math import exp, lgamma, log10
from typing import TypeVar

T = TypeVar("T")

FALSE_SHARE = 0.1
"""Of one reading's findings, the share that may be chance. So is the chance of any, where there is none."""
_MOST_BY_CHANCE = 0.5
"""However many findings there are, chance alone should give fewer than this as strong as the weakest."""
_LEAST = 1e-300


def log_choose(among: int, chosen: int) -> float:
    return lgamma(among + 1) - lgamma(chosen + 1) - lgamma(among - chosen + 1)


def overlap_chance(slots: int, first: int, second: int, shared: int) -> float:
    """That two random sets of slots share so many or more: the hypergeometric tail, as a mid-p value."""
    slots = max(slots, first + second - shared)
    if shared * slots <= first * second:
        return 1.0
    term = exp(
        log_choose(first, shared) + log_choose(slots - first, second - shared) - log_choose(slots, second)
    )
    total = term / 2
    for count in range(shared, min(first, second)):
        term *= (first - count) * (second - count) / ((count + 1) * (slots - first - second + count + 1))
        total += term
    return total


def discoveries(chances: Iterable[tuple[float, T]], tries: float) -> list[tuple[float, T]]:
    """Those that pass the Benjamini-Hochberg rule, least likely first, each with a strength from 0 to 1."""
    ranked = sorted(chances, key=lambda entry: entry[0])
    passing = (
        rank
        for rank, (chance, _) in enumerate(ranked, 1)
        if chance * tries <= min(FALSE_SHARE * rank, _MOST_BY_CHANCE)
    )
    return [(_strength(chance * tries), found) for chance, found in ranked[: max(passing, default=0)]]


def _strength(expected_by_chance: float) -> float:
    orders = max(0.0, -log10(max(expected_by_chance, _LEAST)))
    return orders / (orders + 4)


def score(least: float, most: float, strength: float) -> float:
    return round(least + (most - least) * strength, 3)
