"""Walking a vault's folders as Obsidian does."""

import os
import stat
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from graphmem.core import limits
from graphmem.core.dates import Instant
from graphmem.core.errors import InputError
from graphmem.core.names import digest, is_note, storable
from graphmem.core.statements import Skip


def is_hidden(path: str) -> bool:
    return path.startswith(".") or "/." in path


def paths_down_to(path: str) -> Iterable[str]:
    """Each folder above it, outermost first, and then the path itself."""
    return accumulate(path.split("/"), "{}/{}".format)


_JUNCTION = 0xA0000003


class DiskFile(NamedTuple):
    location: str
    size: int
    modified: Instant
    stamp: str
    """Changes whenever the file may have."""

    def read(self) -> bytes:
        if self.size > limits.NOTE_SIZE:
            raise InputError(limits.too_large(limits.NOTE_SIZE, "a note"))
        try:
            with open(self.location, "rb") as file:  # noqa: PTH123 - a Path for each note is slow
                return file.read()
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}") from None


@dataclass
class Listing:
    files: dict[str, DiskFile] = field(default_factory=dict)
    """By vault path, in NFC."""
    unseen: list[Skip] = field(default_factory=list)
    """Files and folders that are there but could not be looked at; nothing in them counts as deleted."""

    def missing(self, paths: Iterable[str]) -> set[str]:
        """The paths that are known to be gone."""
        unseen = {skip.where for skip in self.unseen}
        return {path for path in paths if path not in self.files and unseen.isdisjoint(paths_down_to(path))}

    @property
    def fingerprint(self) -> int:
        return digest(*self.files, *[file.stamp for file in self.files.values()], self.unseen)


def list_files(root: Path) -> Listing:
    listing = Listing()
    real_folders = [root.resolve()]
    waiting = [(str(root), "")]
    while waiting:
        folder, prefix = waiting.pop()
        try:
            with os.scandir(folder) as found:
                entries = sorted(found, key=lambda entry: entry.name)
        except OSError as error:
            if not prefix:
                raise InputError(f"cannot read {root}: {error.strerror}") from None
            listing.unseen.append(Skip(prefix[:-1], f"cannot be read: {error.strerror}"))
            continue
        for entry in entries:
            path = prefix + (entry.name if entry.name.isascii() else unicodedata.normalize("NFC", entry.name))
            if not entry.name.startswith("."):
                if _take(entry, path, listing, real_folders):
                    waiting.append((entry.path, f"{path}/"))
            elif path.endswith(".icloud"):
                listing.unseen.append(
                    Skip(prefix + path[len(prefix) + 1 : -7], "not yet downloaded from iCloud")
                )
    return listing


def _take(entry: os.DirEntry[str], path: str, listing: Listing, real_folders: list[Path]) -> bool:
    """List a file, or say that the entry is a folder to go into."""
    if not path.isascii() and storable(path) != path:
        listing.unseen.append(Skip(storable(path), "its name is not in UTF-8"))
        return False
    try:
        status = entry.stat()
    except OSError as error:
        listing.unseen.append(Skip(path, f"cannot be read: {error.strerror}"))
        return False
    if stat.S_ISDIR(status.st_mode):
        if path.count("/") >= limits.FOLDER_DEPTH:
            listing.unseen.append(Skip(path, limits.too_deep(limits.FOLDER_DEPTH)))
            return False
        return not _is_link(entry) or _is_new_ground(Path(entry.path).resolve(), real_folders)
    if path in listing.files:
        listing.unseen.append(Skip(path, "a second file has this name in another Unicode form"))
    elif stat.S_ISREG(status.st_mode):
        # Sync tools put an old modification time back, but they cannot do that to the change time.
        stamp = f"{status.st_size}:{status.st_mtime_ns}" + (f":{status.st_ctime_ns}" if is_note(path) else "")
        listing.files[path] = DiskFile(entry.path, status.st_size, status.st_mtime_ns // 1000, stamp)
    return False


def _is_link(entry: os.DirEntry[str]) -> bool:
    """A junction, the usual way to link a folder on Windows, is no symbolic link to Python."""
    return entry.is_symlink() or getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) == _JUNCTION


def _is_new_ground(target: Path, real_folders: list[Path]) -> bool:
    """A linked folder is followed unless it overlaps the vault or another linked folder."""
    if any(target.is_relative_to(known) or known.is_relative_to(target) for known in real_folders):
        return False
    real_folders.append(target)
    return True
