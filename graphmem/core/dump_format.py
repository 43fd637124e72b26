"""The lines of a dump: a heading, a line for each row, and an ending. docs/store.md describes them."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple
from zlib import crc32

VERSION = 1
"""Of the lines' layout. What the rows hold goes by the store's own format."""

MARK = {"graphmem": "dump"}
TABLE, CHECKSUM, END = "table", "crc", "end"


class Heading(NamedTuple):
    format: str
    space: str | None
    last_run: int | None
    last_run_at: int | None
    """When it began, which tells one store's dump from another's."""


def _base64(blob: bytes) -> str:
    return b64encode(blob).decode()


_readable = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=_base64).encode
_canonical = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, default=_base64, sort_keys=True, separators=(",", ":")
).encode
# JSON allows these raw, but terminals act on them, and some readers take them for the end of a line.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029]")


def checksum(record: Mapping[str, Any]) -> int:
    """Of the values, so that it outlives a change of encoding, spacing or order."""
    return crc32(_canonical(record).encode(errors="surrogatepass"))


def _line(record: dict[str, Any]) -> str:
    record[CHECKSUM] = checksum(record)
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", _readable(record)) + "\n"


def heading_line(heading: Heading) -> str:
    return _line({**MARK, "version": VERSION, **heading._asdict()})


def row_line(table: str, columns: Iterable[str], row: Iterable[object]) -> str:
    given = {column: value for column, value in zip(columns, row, strict=True) if value is not None}
    return _line({TABLE: table, **given})


def ending_line(rows: Mapping[str, int], last_ids: Mapping[str, int]) -> str:
    return _line({END: True, "rows": rows, "last_ids": last_ids})
