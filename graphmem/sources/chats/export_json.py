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
_DEEPEST = 10_000
_OPENING = {"start_map": dict, "start_array": list}
_CLOSING = ("end_map", "end_array")
_PLACES = ("[{", "{[{", "{")
"""The brackets that are open inside a conversation, in each layout."""
_SIGNS: dict[tuple[str | None, str], str] = {
    ("mapping", "start_map"): "chatgpt",
    ("chat_messages", "start_array"): "claude",
    ("data_files", "start_array"): "manifest",
}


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
        self.maker = _maker(self._head)
        """`chatgpt`, `claude`, `manifest` (Claude.ai's list of downloads), or None."""

    def conversations(self) -> Iterator[Any]:
        """Each conversation, and last a Skip if the file breaks off."""
        import ijson  # type: ignore[import-untyped]

        count = 0
        try:
            for conversation in _conversations(ijson.basic_parse(self, multiple_values=True)):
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


# ijson's own `items` and `parse` spell out the path of every value, which deep nesting makes quadratic.
def _conversations(events: Iterator[tuple[str, Any]]) -> Iterator[Any]:
    """Build each value in the list of conversations, and any outer object that has no such list."""
    stack: list[Any] = []
    listing = key = None
    for event, value in events:
        if event == "map_key":
            key = value
            continue
        if event in _CLOSING:
            closed = stack.pop()
            if (stack[-1] is listing) if stack else listing is None:
                yield closed
            listing = listing if stack else None
            continue
        if event in _OPENING:
            value = _OPENING[event]()
            if event == "start_array" and (not stack or (len(stack) == 1 and key == "conversations")):
                listing = value if listing is None else listing
        if not stack or stack[-1] is listing:
            if event not in _OPENING:
                yield value
        elif isinstance(stack[-1], dict):
            stack[-1][key] = value
        else:
            stack[-1].append(value)
        if event in _OPENING:
            stack.append(value)
            if len(stack) > _DEEPEST:
                raise ValueError("nested too deeply")


def _maker(head: bytes) -> str | None:
    import ijson

    path, key = "", None
    try:
        for event, value in ijson.basic_parse(head):
            if path in _PLACES and (key, event) in _SIGNS:
                return _SIGNS[key, event]
            key = value if event == "map_key" else None
            if event in _OPENING:
                path += "{" if event == "start_map" else "["
            elif event in _CLOSING:
                path = path[:-1]
            if len(path) > _DEEPEST:
                break
    except (ijson.JSONError, ValueError, ArithmeticError):
        pass
    return None
