"""Taking text, ids, times and threads out of other programs' records, whose fields may hold anything."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from graphmem.core import dates
from graphmem.core.dates import Instant
from graphmem.core.names import storable
from graphmem.core.statements import Skip
from graphmem.text.decoding import encoding_of
from graphmem.text.jsonl import Json, check_json_values, is_too_deep

_RECALL = ("<graphmem-recall>", "</graphmem-recall>")
_TEXT_BLOCKS = ("text", "input_text", "output_text", "voice_note")
_UNSPOKEN_BLOCK = re.compile("thinking|reasoning|tool|injected")
EPOCH_COUNT = re.compile(r"\d{9,}(\.\d+)?")
_YEAR_5138 = 1e11
"""In epoch seconds. A larger number counts milliseconds or something finer."""


def as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def as_name(value: object) -> str:
    """An id or a name, which may be written as a number. Empty if there is none."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    is_name = isinstance(value, str | int | float) and not isinstance(value, bool)
    return storable(str(value)).strip() if is_name else ""


def from_json(value: object) -> Any:
    """What a column of JSON text holds, or None."""
    if not isinstance(value, str | bytes):
        return None
    try:
        text = value if isinstance(value, str) else value.decode(encoding_of(value))
        check_json_values(text)
        return None if is_too_deep(parsed := json.loads(text), text) else parsed
    except (ValueError, RecursionError):
        return None


def text_of(content: object) -> str:
    """The words in a string or a list of blocks, without images, thinking and tool traffic."""
    blocks = content if isinstance(content, list) else [content]
    return "\n\n".join(text for block in blocks if (text := _block_text(block)).strip())


def _block_text(block: object) -> str:
    if isinstance(block, dict) and _block_type(block) in _TEXT_BLOCKS:
        return as_text(block.get("text"))
    return as_text(block)


def _block_type(block: Json) -> str:
    return as_text(block.get("type", "text")).strip().lower()


def unread_blocks(where: str, content: object) -> Iterator[Skip]:
    """Names the text that `text_of` leaves out for no known reason."""
    for block in map(as_object, as_list(content)):
        kind = _block_type(block)
        if kind not in _TEXT_BLOCKS and not _UNSPOKEN_BLOCK.search(kind) and as_text(block.get("text")):
            yield Skip(where, f'text in a block of the unknown type "{kind[:40]}"')


def without(text: str, opening: str, closing: str) -> str:
    """The text less every marked stretch.

    A mark that is never closed hides the rest only if it starts a line, as a block that its host cut
    short does. Elsewhere someone is merely mentioning it.
    """
    kept: list[str] = []
    position = 0
    while (start := text.find(opening, position)) >= 0:
        end = text.find(closing, start + len(opening))
        if end < 0:
            cut = start if start == 0 else text.find(f"\n{opening}", start - 1)
            return "".join([*kept, text[position : cut if cut >= 0 else None]])
        kept.append(text[position:start])
        position = end + len(closing)
    return "".join([*kept, text[position:]])


def without_tags(text: str, *tags: str) -> str:
    for tag in tags:
        text = without(text, f"<{tag}>", f"</{tag}>")
    return text


def clean(text: str) -> str:
    """Text as it is kept. What graphmem itself recalled goes, or it would come back as new evidence."""
    return storable(without(text, *_RECALL)).strip()


def digest(*parts: object) -> str:
    """A short fingerprint, for ids and checkpoints."""
    return hashlib.blake2b(json.dumps(parts, default=str).encode(), digest_size=10).hexdigest()


def derived_id(seen: Counter[str], *parts: object) -> str:
    """An id for a message that has none. It stays the same when other messages come and go."""
    key = digest(*parts)
    seen[key] += 1
    return f"~{key}" if seen[key] == 1 else f"~{key}-{seen[key]}"


def machine_time(value: object) -> Instant | None:
    """A time as programs write it: ISO (UTC unless it says otherwise), or a count since 1970."""
    try:
        if isinstance(value, str) and not EPOCH_COUNT.fullmatch(value):
            when = datetime.fromisoformat(value.strip())
            return dates.to_instant(when if when.tzinfo else when.replace(tzinfo=UTC))
        if isinstance(value, str | int | float | Decimal) and value is not True and 0 < float(value) < 1e20:
            count, unit = float(value), float(dates.SECOND)
            while count * unit >= _YEAR_5138 * dates.SECOND:
                unit /= 1000
            return round(count * unit)
    except (ValueError, OverflowError):
        pass
    return None


def left_out(where: str, kinds: Counter[str]) -> Iterator[Skip]:
    """One line for each kind of conversation that was left out whole."""
    for kind, count in sorted(kinds.items()):
        yield Skip(where, f"left out {count} {kind} conversation{'' if count == 1 else 's'}")


def ancestry(leaf: str | None, parents: Mapping[str, str | None]) -> list[str]:
    """The ids from the root of a conversation's tree down to a leaf."""
    path: dict[str, None] = {}
    while leaf is not None and leaf in parents and leaf not in path:
        path[leaf] = None
        leaf = parents[leaf]
    return list(reversed(path))
