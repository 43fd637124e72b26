"""Reading JSON and JSON Lines as people save them, within the limits. A bad record costs only itself."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any, TypeVar

from graphmem.core import limits
from graphmem.core.errors import InputError
from graphmem.core.statements import Skip
from graphmem.text.decoding import UNDECODABLE, open_text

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


Json = dict[str, Any]
Numbered = tuple[int, Json]

_PADDING = " \t\n\x00\x1a\x1e\xa0\ufeff"
_TOKEN = re.compile(JSON_STRING.pattern + "|[{}]")
_BETWEEN_OBJECTS = re.compile(rf"[{_PADDING},\]]*+(?:\[[{_PADDING}]*+\]?[{_PADDING}]*+)?")
_LEAST_PIECE = 16
"""What a line of a record counts for, since even an empty one takes memory."""
_DECODER = json.JSONDecoder(strict=False)


def read_objects(path: Path, longest: int | None = None) -> Iterator[Numbered | Skip]:
    """Each object of a file with the line that it starts on.

    Besides one object a line, this reads one array of objects, and objects spread over several lines.
    """
    with open_text(path) as text:
        yield from parse_objects(bounded_lines(text, longest), path.name, longest)


def bounded_lines(text: IO[str], longest: int | None = None) -> Iterator[str]:
    """The lines of a text. One past the limit is given only far enough to show that it is."""
    while line := text.readline((longest or limits.RECORD_SIZE) + 2):
        rest = line
        while rest and rest[-1] != "\n":
            rest = text.readline(limits.MB)
        yield line


def parse_objects(lines: Iterable[str], name: str, longest: int | None = None) -> Iterator[Numbered | Skip]:
    """`read_objects` for lines from anywhere."""
    return first_skips(_objects(lines, name, longest or limits.RECORD_SIZE), name)


def _objects(lines: Iterable[str], name: str, longest: int) -> Iterator[Numbered | Skip]:
    splitter = _Splitter(name)
    for number, line in enumerate(lines, 1):
        is_too_long = len(line) > longest + 1
        if splitter.is_cut_off_by(line) or (is_too_long and splitter.pieces):
            yield splitter.finish()
        if is_too_long:
            yield Skip(f"{name}:{number}", limits.too_large(longest, "a line"))
            continue
        whole = None if splitter.pieces else _parse(line, number, name)
        if whole is None or isinstance(whole, Skip):
            yield from splitter.feed(line, number)
        else:
            yield whole
    if splitter.pieces:
        yield splitter.finish()


def _parse(text: str, number: int, name: str) -> Numbered | Skip:
    if UNDECODABLE in text:
        why = "not valid UTF-8; save the file as UTF-8"
    elif not text.lstrip().startswith("{"):
        why = "not a JSON object"
    else:
        try:
            check_json_values(text)
            if not is_too_deep(record := _DECODER.decode(text), text):
                return number, record
            why = limits.too_deep(limits.RECORD_DEPTH)
        except RecursionError:
            why = limits.too_deep(limits.RECORD_DEPTH)
        except InputError as error:
            why = str(error)
        except json.JSONDecodeError as error:
            why = f"not valid JSON: {error.msg.removesuffix(' at').removesuffix(' starting').lower()}"
        except ValueError:
            why = "not valid JSON: a number is too long"
    return Skip(f"{name}:{number}", why)


class _Splitter:
    """Finds objects by their braces, where a line is not exactly one object."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.pieces: list[str] = []
        self.depth = self.first_line = self.indent = self.size = 0
        self.expects_item = False

    def is_cut_off_by(self, line: str) -> bool:
        """Whether a line starts a new record although the last one never closed."""
        if not self.pieces:
            return False
        # Pretty printing with no indent, where an item of a list looks like a new record.
        if self.pieces[0] in ("{", "{\n") and self.expects_item:
            return False
        return _indent(line) <= self.indent and line.lstrip(_PADDING)[:1] not in ("", '"', "}", "]", ",")

    def finish(self) -> Numbered | Skip:
        pieces, size = self.pieces, self.size
        self.pieces, self.depth, self.size = [], 0, 0
        if size > limits.RECORD_SIZE:
            return Skip(f"{self.name}:{self.first_line}", limits.too_large(limits.RECORD_SIZE, "a record"))
        return _parse("".join(pieces), self.first_line, self.name)

    def keep(self, piece: str) -> None:
        self.size += max(len(piece), _LEAST_PIECE)
        self.expects_item = piece.rstrip().endswith(("[", ","))
        if self.size <= limits.RECORD_SIZE or not self.pieces:
            self.pieces.append(piece)

    def feed(self, line: str, number: int) -> Iterator[Numbered | Skip]:
        start, stray, broken = 0, False, False
        for token in _TOKEN.finditer(line):
            if token[0] == "{":
                if self.depth == 0:
                    stray = stray or not _BETWEEN_OBJECTS.fullmatch(line, start, token.start())
                    if not (start and self.first_line == number):
                        self.indent = _indent(line)
                    start, self.first_line = token.start(), number
                self.depth += 1
            elif token[0] == "}" and self.depth:
                self.depth -= 1
                if self.depth == 0:
                    self.keep(line[start : token.end()])
                    start = token.end()
                    found = self.finish()
                    broken = broken or isinstance(found, Skip)
                    yield found
        if self.depth:
            self.keep(line[start:])
        elif not _BETWEEN_OBJECTS.fullmatch(line, start):
            stray = True
        if stray and not broken:
            yield Skip(f"{self.name}:{number}", "not a JSON object")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))
