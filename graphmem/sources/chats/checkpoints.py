"""Passing over what has not changed since the last import."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from graphmem.sources.chats.fields import digest
from graphmem.sources.chats.records import Checkpoint, Record


def file_stamp(path: Path) -> str:
    """A value that changes whenever the file does."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return digest(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def if_changed(
    key: str, stamp: str, checkpoints: Mapping[str, str], records: Iterable[Record]
) -> Iterator[Record]:
    """The records and a checkpoint, or nothing if the stamp is that of the last import."""
    if checkpoints.get(key) != stamp:
        yield from records
        yield Checkpoint(key, stamp)
