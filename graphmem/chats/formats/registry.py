"""The chat formats, in the order in which they are tried."""

from pathlib import Path
from pkgutil import resolve_name

from graphmem.chats.chat_format import ChatFormat, first_records
from graphmem.chats.databases import is_sqlite, open_database
from graphmem.chats.export_files import is_zip
from graphmem.chats.zstd import is_zstd
from graphmem.core.errors import InputError
from graphmem.text.decoding import open_text
from graphmem.text.jsonl import parse_objects

_REGISTERED = (
    "chat_file:FORMAT",
    "waku:FORMAT",
    "hermes:FORMAT",
    "hermes_memory:FORMAT",
    "openclaw:FORMAT",
    "claude_code:FORMAT",
    "icalendar:FORMAT",
    "web_exports:CHATGPT",
    "web_exports:CLAUDE",
)
FORMATS: dict[str, ChatFormat] = {
    each.name: each for each in (resolve_name(f"{__package__}.{entry}") for entry in _REGISTERED)
}

_HEAD = 4 << 20


def detect(path: Path) -> ChatFormat | None:
    """The format of a file or folder, or None if it holds no chats.

    Raises InputError for one that cannot be read, or is known to be of no use.
    """
    try:
        return _of_folder(path) if path.is_dir() else _of_file(path) if path.is_file() else None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None


def _of_folder(folder: Path) -> ChatFormat | None:
    if (folder / ".obsidian").exists():
        return None
    return next((each for each in FORMATS.values() if each.is_folder(folder)), None)


def _of_file(path: Path) -> ChatFormat | None:
    if is_sqlite(path):
        with open_database(path) as database:
            return next((each for each in FORMATS.values() if each.is_database(database)), None)
    formats = [each for each in FORMATS.values() if each.markdown or path.suffix.lower() != ".md"]
    head = _head(path)
    if found := next((each for each in formats if each.is_file(path, head)), None):
        return found
    records = first_records(parse_objects(head.split("\n"), path.name))
    return next((each for record in records for each in formats if each.is_record(record)), None)


def _head(path: Path) -> str:
    if is_zip(path) or is_zstd(path):
        return ""
    with open_text(path) as text:
        return text.read(_HEAD)
