"""Streaming the conversations out of a JSON file of any size."""

import re
from collections.abc import Iterator
from typing import IO, Any

from graphmem.core.statements import Skip
from graphmem.sources.jsonl import UNDECODABLE, decode

BAD_BYTES = "\ufdd0"
"""A noncharacter that carries the place of bytes that were not text through the parser."""

_HEAD = 1 << 18
_LARGEST_CONVERSATION = 128 << 20
_PAIR_OF_ESCAPES = len(r"\ud83d\ude00")
_SURROGATE = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)", re.I)
_PLACES = ("item", "conversations.item", "")
_SIGNS = {("mapping", "start_map"): "chatgpt", ("chat_messages", "start_array"): "claude"}


class _TooLargeError(Exception):
    pass


class ExportFile:
    """A list of conversations, an object that holds one under `conversations`, or bare conversations."""

    def __init__(self, name: str, stream: IO[bytes]) -> None:
        self.name = name
        self._text = decode(stream)
        self._unparsed = 0
        self._head = self._next_chunk(_HEAD)
        self.is_empty = b"".join(self._head[:64].split()) == b"[]"
        self.maker, self._place = _shape(self._head)
        """`chatgpt`, `claude`, `manifest` (Claude.ai's list of downloads), or None."""

    def conversations(self) -> Iterator[Any]:
        """Each conversation, and last a Skip if the file breaks off."""
        import ijson  # type: ignore[import-untyped]

        count = 0
        try:
            for conversation in ijson.items(self, self._place, multiple_values=True):
                count, self._unparsed = count + 1, 0
                yield conversation
        except (ijson.JSONError, ValueError, ArithmeticError):
            yield self._stop(count, "the JSON is broken or cut short")
        except _TooLargeError:
            yield self._stop(count, f"it is larger than {_LARGEST_CONVERSATION >> 20} MB")

    def _stop(self, count: int, why: str) -> Skip:
        return Skip(f"{self.name}: conversation {count + 1}", f"{why}; nothing from here on was read")

    def read(self, size: int) -> bytes:
        """For the parser, which takes only valid UTF-8."""
        if size == 0:
            return b""
        chunk, self._head = self._head or self._next_chunk(size), b""
        self._unparsed += len(chunk)
        if self._unparsed > _LARGEST_CONVERSATION:
            raise _TooLargeError
        return chunk

    def _next_chunk(self, size: int) -> bytes:
        pieces = [self._text.read(size)]
        # Never stop inside an escape: half of an emoji, which exports do hold, would end the parse.
        while "\\" in pieces[-1][-_PAIR_OF_ESCAPES:] and len(pieces) < _LARGEST_CONVERSATION >> 8:
            pieces.append(self._text.read(251))
        text = _SURROGATE.sub(lambda found: "\ufffd" if found[1] else found[0], "".join(pieces))
        return text.replace(UNDECODABLE, BAD_BYTES).encode()


def _shape(head: bytes) -> tuple[str | None, str]:
    """The maker of an export, and where in the JSON its conversations are."""
    import ijson

    place = "item" if head.lstrip().startswith(b"[") else "conversations.item"
    signs = {
        (f"{at}.{key}".lstrip("."), event): (maker, at)
        for (key, event), maker in _SIGNS.items()
        for at in _PLACES
    }
    signs["data_files", "start_array"] = ("manifest", "")
    try:
        for prefix, event, _ in ijson.parse(head):
            if (prefix, event) in signs:
                return signs[prefix, event]
            if len(prefix) > 200:  # the prefix of deep nesting takes quadratic time
                break
    except (ijson.JSONError, ValueError, ArithmeticError):
        pass
    return None, place
