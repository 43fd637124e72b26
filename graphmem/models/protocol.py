"""What is asked of a model, what comes back, and what a provider must do."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, runtime_checkable

from graphmem.core.errors import GraphmemError, ModelError

# An outcome says what to do next.
Outcome = Literal[
    "ok",  # the text is the reply; validate it
    "too_long",  # the input or the output did not fit; split the input
    "refused",  # the model declined; record it and move on
    "malformed",  # the output broke the schema or was empty; retry a bounded number of times
    "failed",  # this request alone went wrong
    "unavailable",  # never answered, through no fault of the input; send it again
]


class NoModelError(ModelError):
    """No model is set up. The message says how to set one up."""


class ReplyError(GraphmemError):
    """A reply is not the JSON that its request asked for."""


class BatchGoneError(ModelError):
    """The provider no longer has a batch or its results, so its requests must be sent again."""


@dataclass(frozen=True, slots=True)
class ModelRequest:
    """One question. In a batch, `custom_id` must be unique and 1 to 64 letters, digits, `_` or `-`."""

    custom_id: str
    system: str
    prompt: str
    schema: Mapping[str, Any]
    max_tokens: int

    # The rest is for the client, and is not sent.
    expected_tokens: int | None = None
    """The reply's likely length, for the budget. By default, `max_tokens`."""
    check: Callable[[str], object] | None = None
    """Raises ReplyError if a reply's text cannot be used."""
    tries: int = 1
    """How many times to ask while the reply is malformed or missing."""
    reply_key: str = ""
    """What its reply is stored under. With none, no stored reply answers it."""
    passages: Sequence[int] = ()
    """Those whose words the reply may hold. Erasing one deletes the stored reply."""
    numbered_passages: Sequence[str] = ()
    """The texts that the prompt numbers from 1, as it shows them. A requests file lists them."""
    reply_tokens: int = 0
    """How far `max_tokens` may be raised for a model that is cut off before it answers."""

    def __post_init__(self) -> None:
        # Half an emoji, or a byte of a badly encoded file name, cannot be sent as UTF-8.
        for name in ("system", "prompt"):
            object.__setattr__(self, name, getattr(self, name).encode(errors="replace").decode())


def token_count(reported: object) -> int:
    """Zero if a server gives none, and ValueError if it is no count."""
    if not isinstance(reported, int | float | None) or not -1 <= (reported or 0) < 1e9:
        raise ValueError(reported)
    return max(0, int(reported or 0))  # some say "unknown" with -1


@dataclass(frozen=True, slots=True)
class Usage:
    """Tokens billed. The three input figures add up to the whole prompt."""

    input_tokens: int = 0
    output_tokens: int = 0
    cache_write_tokens: int = 0
    cache_read_tokens: int = 0

    @classmethod
    def of_anthropic(cls, counts: Mapping[str, object]) -> "Usage":
        names = ("input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
        return cls(*(token_count(counts.get(name)) for name in names))

    @property
    def prompt_tokens(self) -> int:
        return self.input_tokens + self.cache_write_tokens + self.cache_read_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.cache_write_tokens + other.cache_write_tokens,
            self.cache_read_tokens + other.cache_read_tokens,
        )


@dataclass(frozen=True, slots=True)
class ModelReply:
    """Use `text` only if the outcome is "ok". `detail` is for people: why not, or the place in a file."""

    custom_id: str
    outcome: Outcome
    text: str = ""
    usage: Usage = Usage()
    detail: str = ""
    is_stored: bool = False
    """It came from the store, at no cost."""
    lacked: Literal["context", "room", "shape"] | None = None
    """The server cut the prompt; the model had no room to think; or its JSON is not the JSON asked for."""

    @property
    def is_worth_retrying(self) -> bool:
        return self.outcome in ("malformed", "unavailable") and not self.is_stored


class Provider(Protocol):
    model: str

    def complete(self, request: ModelRequest) -> ModelReply:
        """Ask and wait; safe in threads. A failure that would hit every request raises ModelError."""


@runtime_checkable
class BatchProvider(Provider, Protocol):
    def submit(self, requests: Sequence[ModelRequest]) -> str:
        """Start a batch and return its id. Store the id at once: the batch is billed from here on."""

    def collect(self, batch_id: str) -> list[ModelReply] | None:
        """The replies in any order, None while the batch is in progress, or BatchGoneError."""


def object_schema(fields: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def with_schema(request: ModelRequest) -> str:
    """The system text for a model that cannot be held to the schema."""
    shape = json.dumps(dict(request.schema), ensure_ascii=False)
    ask = "Answer with one JSON object and nothing else, following this JSON Schema:"
    return f"{request.system}\n\n{ask}\n{shape}"


# JSON allows these raw, but many readers take them for the end of a line.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def json_line(value: object) -> str:
    """Readable in any script. Half of a surrogate pair, which UTF-8 cannot hold, stays escaped."""
    text = json.dumps(value, ensure_ascii=False).translate(_LINE_BREAKS)
    return text.encode(errors="backslashreplace").decode()


# A JSON string holds no line break, so a fence that starts a line is never inside one.
_FENCE = re.compile(r"^[ \t]*```", re.MULTILINE)
_OPENING = re.compile(r"\{|\[\s*\{")


def bare_json(text: str) -> str:
    """The text without thinking, code fences and prose around its JSON. It may still not parse."""
    text = text.lstrip("\ufeff").strip()
    if not text.startswith(("{", "[", "```")):
        # Some chat templates open the tag themselves, so only its end shows.
        _, closed, answer = text.partition("</think>")
        if closed or text.startswith("<think>"):
            text = answer.strip()
    blocks = _FENCE.split(text)[1::2]
    text = next((block for block in blocks if "{" in block), text)
    opening = _OPENING.search(text)
    if not opening:
        return text
    end = text.rfind("}" if opening.group() == "{" else "]")
    return text[opening.start() : end + 1] if end > opening.start() else text
