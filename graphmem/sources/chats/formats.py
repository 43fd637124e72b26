"""The chat formats, and how to tell them apart by shape."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import tzinfo
from pathlib import Path

from graphmem.core.statements import Skip
from graphmem.sources.chats import chat_file
from graphmem.sources.chats.records import Record
from graphmem.sources.jsonl import open_text, parse_objects


@dataclass(frozen=True, slots=True)
class ChatFormat:
    name: str
    global_ids: bool
    """Whether conversation and id identify a message across files, or only within one source."""
    read: Callable[[Path, Mapping[str, str], tzinfo], Iterator[Record]]
    """Takes a path, the checkpoints of its last import, and the zone of times that name none."""


FORMATS = {chat_format.name: chat_format for chat_format in (ChatFormat("chat", False, chat_file.read),)}


def detect(path: Path) -> ChatFormat | None:
    """The format of a file or folder, or None if it holds no chats."""
    if not path.is_file():
        return None
    with open_text(path) as text:
        head = text.read(1 << 20)
    for found in parse_objects(head.split("\n"), path.name):
        if not isinstance(found, Skip) and chat_file.is_message(found[1]):
            return FORMATS["chat"]
    return None
