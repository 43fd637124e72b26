"""A made-up year of notes with things planted in it. `dreaming.py planted` scores a dream on it.

A seed picks the size of the vault, its habits, and the strength and shape of each planting. The background
does not change over the year, and is the same with and without plantings, so all found in it is chance.
"""

from pathlib import Path
from typing import NamedTuple

from .background import NOW, Writer
from .plantings import Planted, Planter

__all__ = ["NOW", "write_year"]


class Year(NamedTuple):
    sources: list[Path]
    """To import in this order: the vault, a chat file and a claims file."""
    planted: list[Planted]


def write_year(folder: Path, seed: int, planted: bool = True, scale: int = 1) -> Year:
    """Write 2025 under a folder. `scale` multiplies the notes, and the lines of each day."""
    writer = Writer(seed, scale)
    plantings = Planter(writer).plant_all() if planted else []
    return Year(writer.save(folder), plantings)
