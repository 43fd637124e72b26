"""Holding files, JSON values and lists of skips to their limits."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from graphmem.core import limits
from graphmem.core.errors import InputError
from graphmem.core.statements import Skip

T = TypeVar("T")

JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.S)
"""One that is never closed matches too, so that no stretch is searched twice."""


def read_whole(path: Path, limit: int, item: str) -> bytes:
    if path.stat().st_size > limit:
        raise InputError(limits.too_large(limit, item))
    return path.read_bytes()


def first_skips(records: Iterable[T | Skip], name: str) -> Iterator[T | Skip]:
    """The records of a file, with one count in place of the skips that are too many to name."""
    bad = 0
    for record in records:
        if not isinstance(record, Skip) or (bad := bad + 1) <= limits.NAMED_RECORDS:
            yield record
    if bad > limits.NAMED_RECORDS:
        yield Skip(name, f"{bad - limits.NAMED_RECORDS:,} more bad records were skipped")


def check_json_values(text: str) -> None:
    """Before parsing, since a parsed value can take thirty times the room of its text."""
    if len(text) <= limits.JSON_VALUES or _marks(text, 0, len(text)) <= limits.JSON_VALUES:
        return
    count = done = 0
    for string in JSON_STRING.finditer(text):
        count += _marks(text, done, string.start())
        done = string.end()
        if count > limits.JSON_VALUES:
            break
    if count + _marks(text, done, len(text)) > limits.JSON_VALUES:
        raise InputError(limits.too_many(limits.JSON_VALUES, "JSON values"))


def _marks(text: str, start: int, end: int) -> int:
    """One of these stands before every key and every value."""
    return sum([text.count(mark, start, end) for mark in "[{,:"])


def is_too_deep(value: object, text: str) -> bool:
    """Whether a value parsed from the text nests so deeply that Python might fail to print or compare it."""
    if len(text) <= 2 * limits.RECORD_DEPTH:
        return False
    level = [value]
    for _ in range(limits.RECORD_DEPTH):
        level = [
            inner
            for outer in level
            if isinstance(outer, dict | list)
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, dict | list)
        ]
        if not level:
            return False
    return True
