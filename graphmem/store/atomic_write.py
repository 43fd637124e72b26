"""Writing a file all or nothing, for its owner's eyes only."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from graphmem.core.errors import InputError, writing

_DRAFT = re.compile(r"\.graphmem-(\d{1,9})-\w+\.partial(-wal|-shm|-journal)?")


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """An empty file beside the target, which takes its place if all goes well."""
    for abandoned in abandoned_drafts(target.parent):
        with suppress(OSError):
            abandoned.unlink()
    handle, name = tempfile.mkstemp(".partial", f".graphmem-{os.getpid()}-", target.parent)
    os.close(handle)
    draft = Path(name)
    try:
        yield draft
        _flush(draft, os.O_RDWR)
        draft.replace(target)
        with suppress(OSError):  # not every system can flush a folder
            _flush(target.parent, os.O_RDONLY)
    finally:
        for suffix in ("", "-wal", "-shm", "-journal"):
            Path(f"{draft}{suffix}").unlink(missing_ok=True)


def require_writable(file: Path) -> None:
    """A draft could replace a read-only file, which its owner did not mean."""
    real = Path(os.path.realpath(file))
    folder = next(path for path in real.parents if os.path.lexists(path))
    is_there = os.path.lexists(real)
    if not os.access(folder, os.W_OK) or (is_there and not os.access(real, os.W_OK)):
        raise InputError(f"cannot write {file if is_there else folder}: Permission denied")


def write_in_place_of(file: Path, text: str) -> None:
    """For settings. A link stays a link, as in a folder of dotfiles, and a file keeps its mode."""
    require_writable(file)
    with writing(file):
        real = file.resolve()
        for folder in reversed(real.parents):
            if not folder.exists():
                folder.mkdir(mode=0o755)  # a host may refuse a plugin that others can write to
        with draft_of(real) as draft:
            draft.write_bytes(text.encode())
            if real.exists():
                shutil.copymode(real, draft)


def _flush(path: Path, mode: int) -> None:
    handle = os.open(path, mode)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


def abandoned_drafts(folder: Path) -> Iterator[Path]:
    """Those of processes that were killed."""
    for file in folder.glob(".graphmem-*") if os.name == "posix" else ():
        if found := _DRAFT.fullmatch(file.name):
            with suppress(OSError):
                try:
                    os.kill(int(found[1]), 0)  # this only asks whether it is there
                except ProcessLookupError:
                    yield file
