"""Folders that were imported from inside a vault. Obsidian knows their notes only by that vault."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Enclosed(NamedTuple):
    name: str
    vault: str
    folder: str
    """Its path in that vault."""


def enclosed_folders(imported: Iterable[str]) -> Iterator[Enclosed]:
    """A page tells folders apart by name alone, so those that share one are left out."""
    folders = set(map(Path, imported))
    names = Counter(folder.name for folder in folders)
    for folder in sorted(folders):
        if folder.is_absolute() and names[folder.name] == 1:
            root = next(filter(_is_vault, (folder, *folder.parents)), folder)
            if root != folder:
                yield Enclosed(folder.name, root.name, folder.relative_to(root).as_posix())


def _is_vault(folder: Path) -> bool:
    with suppress(OSError):
        return (folder / ".obsidian").is_dir()
    return False
