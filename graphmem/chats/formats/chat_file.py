"""graphmem's own chat file: JSON Lines, one message a line."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import UTC, tzinfo
from pathlib import Path

from graphmem.chats.chat_format import ChatFormat, Message, Record, file_stamp, if_changed
from graphmem.chats.fields import (
    EPOCH_COUNT,
    as_name,
    clean,
    derived_id,
    machine_time,
    text_of,
    unread_blocks,
)
from graphmem.core.dates import Instant
from graphmem.core.errors import DateError, InputError
from graphmem.core.names import tidy
from graphmem.core.statements import Skip
from graphmem.text.dates import read_date
from graphmem.text.jsonl import Json, read_objects

_ROLES = dict.fromkeys(("user", "human"), "user") | dict.fromkeys(("assistant", "ai", "model"), "assistant")
_MACHINE_ROLES = ("system", "developer", "tool", "function")
_OTHER_NAMES = {
    "conversation_id": "conversation",
    "message_id": "id",
    "timestamp": "time",
    "created_at": "time",
    "date": "time",
    "text": "content",
}
_TIMES = ("time", "timestamp", "created_at", "date", "createdat", "create_time", "sent_at", "datetime")
_DIGITS_OF_A_TIME = re.compile(r"((?:19|20)\d\d[01]\d[0-3]\d)([0-2]\d[0-5]\d)([0-5]\d)?")
"""Such as 20240105100000, which as a count since 1970 would be in the year 2611."""
_OFFSET = re.compile(r":\d\d(?:[.,]\d+)? ?(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?$")


def is_message(record: Json) -> bool:
    return {"role", "content"} <= _fields(record).keys()


def read(path: Path, checkpoints: Mapping[str, str], zone: tzinfo) -> Iterator[Record]:
    return if_changed("file", f"~{file_stamp(path)} {zone}", checkpoints, _records(path, zone))


def _records(path: Path, zone: tzinfo) -> Iterator[Record]:
    # Where an id repeats, the last line counts. Yielding both would be two edits at every import.
    last = {
        (message.conversation, message.id): (line, hash(message.text))
        for line, message in _messages(path, zone)
        if isinstance(message, Message)
    }
    for line, message in _messages(path, zone):
        if isinstance(message, Message):
            last_line, last_text = last.get((message.conversation, message.id), (line, hash(message.text)))
            if last_text != hash(message.text):
                yield Skip(f"{path.name}:{line}", f"replaced by line {last_line}, which has the same id")
            elif last_line == line:
                yield message
        else:
            yield message


def _messages(path: Path, zone: tzinfo) -> Iterator[tuple[int, Message | Skip]]:
    seen: Counter[str] = Counter()
    for found in read_objects(path):
        if isinstance(found, Skip):
            yield 0, found
            continue
        line, fields = found[0], _fields(found[1])
        yield from ((line, skip) for skip in unread_blocks(f"{path.name}:{line}", fields.get("content")))
        try:
            if message := _message(fields, zone, seen):
                yield line, message
        except InputError as error:
            yield line, Skip(f"{path.name}:{line}", str(error))


def _fields(record: Json) -> Json:
    fields = {key.strip().lower(): value for key, value in record.items()}
    return {name: fields[other] for other, name in _OTHER_NAMES.items() if other in fields} | fields


def _message(fields: Json, zone: tzinfo, seen: Counter[str]) -> Message | None:
    written_role = as_name(fields.get("role")).lower()
    if written_role in _MACHINE_ROLES or (fields.get("tool_calls") and not fields.get("content")):
        return None
    role = _ROLES.get(written_role)
    if role is None:
        problem = f'unknown role "{written_role[:40]}"' if written_role else 'no "role"'
        raise InputError(f'{problem}; write "user" or "assistant", and put a name in "speaker"')
    content = fields.get("content")
    words = text_of(content) or as_name(content)
    if not words and not isinstance(content, list):
        raise InputError('no text in "content"')
    if not (text := clean(words)):
        return None
    conversation = as_name(fields.get("conversation")) or "chat"
    speaker = tidy(as_name(fields.get("speaker"))) or None
    written_time = next((fields[name] for name in _TIMES if fields.get(name) not in (None, "")), None)
    time = _time(written_time, zone)
    # Stored ids were made of "time" alone, read in UTC so that a change of zone makes no new messages.
    message_id = as_name(fields.get("id")) or derived_id(
        seen, conversation, _time(fields.get("time"), UTC), speaker or role, text
    )
    message = Message(conversation, message_id, role, text, time, speaker, _utc_offset(as_name(written_time)))
    if excess := message.excess:
        raise InputError(excess)
    return message


def _time(value: object, zone: tzinfo) -> Instant | None:
    if value is None or (isinstance(value, str) and not value.strip()):
        return None
    written = as_name(value)
    if not written:
        raise DateError('"time" must be a date, or seconds since 1970')
    if digits := _DIGITS_OF_A_TIME.fullmatch(written):
        written = f"{digits[1]}T{digits[2]}{digits[3] or '00'}"
    counted = machine_time(written) if EPOCH_COUNT.fullmatch(written) else None
    return read_date(written, zone).start if counted is None else counted


def _utc_offset(written: str) -> int | None:
    """UTC itself is how programs write any time, so it says nothing of where the speaker was."""
    found = _OFFSET.search(written[-32:])
    if found is None:
        return None
    seconds = int(found[2]) * 3600 + int(found[3] or 0) * 60
    return (seconds if found[1] == "+" else -seconds) or None


FORMAT = ChatFormat("chat", read, global_ids=False, is_record=is_message)
