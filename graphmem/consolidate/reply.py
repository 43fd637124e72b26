"""The shape of a model's reply, and reading one. Any field but the quote and the edge may be left out."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal, NamedTuple, TypeVar

from graphmem.core.names import fold, relation_name, storable, tidy
from graphmem.core.statements import STATUSES, Details
from graphmem.core.vocabulary import KINDS, Kind
from graphmem.models.protocol import ReplyError, bare_json, object_schema

Word = TypeVar("Word", bound=str)
Action = Literal["end", "replace", "correct"]
_ACTIONS: tuple[Action, ...] = ("end", "replace", "correct")


def _or_null(schema: dict[str, Any]) -> dict[str, Any]:
    return {"anyOf": [schema, {"type": "null"}]}


def _one_of(words: tuple[str, ...]) -> dict[str, Any]:
    return {"type": "string", "enum": list(words)}


_TEXT = {"type": "string"}
_OPTIONAL = _or_null(_TEXT)
_FLAG = {"type": "boolean"}
_NUMBER = {"type": "integer"}
_IDS = {"type": "array", "items": _TEXT}
# Strict modes make every field required, so the dates are nested: an undated claim pays for one null.
_WHEN = object_schema({"from": _OPTIONAL, "to": _OPTIONAL, "ended": _OPTIONAL, "still": _FLAG})
_CLAIM = object_schema(
    {
        "id": _TEXT,
        "passage": _NUMBER,
        "quote": _TEXT,
        "subject": _OPTIONAL,
        "relation": _OPTIONAL,
        "object": _OPTIONAL,
        "literal": _FLAG,
        "kind": _or_null(_one_of(KINDS)),
        "when": _or_null(_WHEN),
        "status": _one_of(STATUSES),
        "change": _or_null(object_schema({"action": _one_of(_ACTIONS), "facts": _IDS})),
        "sum": _OPTIONAL,
        "sentence": _TEXT,
        "keywords": _TEXT,
        "reason": _OPTIONAL,
        "uses": _IDS,
        "doubt": _OPTIONAL,
    }
)
SCHEMA = object_schema(
    {"claims": {"type": "array", "items": _CLAIM}, "unclear": {"type": "array", "items": _NUMBER}}
)

_WIKILINK = re.compile(r"\[\[([^\[\]|#]++)[^\[\]]*\]\]")
_LONGEST_TEXT = 300
_LONGEST_SENTENCE = 600


class Reason(StrEnum):
    """Why a claim was rejected."""

    MALFORMED = "malformed"
    UNKNOWN_PASSAGE = "unknown_passage"
    UNKNOWN_FACT = "unknown_fact"
    QUOTE_NOT_FOUND = "quote_not_found"
    SECRET = "secret"
    SUBJECT_IS_SENTENCE = "subject_is_sentence"
    JUNK_RELATION = "junk_relation"
    UNSUPPORTED_SUBJECT = "unsupported_subject"
    UNSUPPORTED_OBJECT = "unsupported_object"
    SELF_REFERENCE = "self_reference"


class RejectionError(Exception):
    """Stops the checks of one claim. It never leaves the validator."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


class Dates(NamedTuple):
    """As written."""

    start: str | None = None
    to: str | None = None
    ended: str | None = None
    still: bool = False


@dataclass(frozen=True, slots=True)
class Proposal:
    """A claim as a model wrote it: well formed, and not yet believed.

    With an `action` on some `facts`, any part of the edge may be empty.
    """

    id: str | None
    passage: int
    quote: str
    subject: str
    relation: str
    object: str
    literal: bool
    kind: Kind | None
    dates: Dates
    details: Details
    action: Action | None
    facts: tuple[str, ...]
    uses: tuple[str, ...]
    sum: str | None
    doubt: str | None


class Reply(NamedTuple):
    claims: list[object]
    """Unchecked."""
    unclear: list[int]


def read_reply(reply: object) -> Reply:
    """From text or parsed JSON. A ReplyError if it has no list of claims, or none of them can be read."""
    if isinstance(reply, str):
        try:
            reply = json.loads(bare_json(reply), strict=False)
        except (ValueError, RecursionError) as error:
            raise ReplyError(f"the reply is not JSON ({error})") from None
    if not (isinstance(reply, dict) and isinstance(claims := reply.get("claims"), list)):
        raise ReplyError('the reply is not an object with a list of "claims"')
    if claims and not any(map(_is_well_formed, claims)):
        raise ReplyError("none of the reply's claims has the fields that the schema asks for")
    return Reply(claims, [int(each) for each in _ids(reply.get("unclear")) if each.isdecimal()])


def _is_well_formed(claim: object) -> bool:
    with suppress(RejectionError):
        return bool(read_proposal(claim))
    return False


def read_proposal(claim: object) -> Proposal:
    """One claim of a reply. Fields that the schema lacks, such as an origin, are ignored."""
    if not isinstance(claim, dict):
        raise RejectionError(Reason.MALFORMED)
    # Nested fields are read beside the others too: ignoring an end would turn it into its opposite.
    when, change = claim.get("when") or claim, claim.get("change") or claim
    number, quote = _text(claim.get("passage")).removesuffix(".0"), claim.get("quote")
    if not (isinstance(when, dict) and isinstance(change, dict) and isinstance(quote, str)):
        raise RejectionError(Reason.MALFORMED)
    facts = _ids(change.get("facts"))
    action = _choice(change.get("action"), _ACTIONS)
    subject, relation, target = (_text(claim.get(key)) for key in ("subject", "relation", "object"))
    needed = [action, target or action != "replace"] if facts else [subject, relation, target]
    if not (number.removeprefix("-").isdecimal() and all(needed)):
        raise RejectionError(Reason.MALFORMED)
    sentence, keywords, reason = (_prose(claim.get(key)) for key in ("sentence", "keywords", "reason"))
    start, to, ended = (_text(when.get(key)) or None for key in ("from", "to", "ended"))
    return Proposal(
        id=_text(claim.get("id")).lower() or None,
        passage=int(number),
        quote=quote,
        subject=_unlinked(subject),
        relation=relation_name(relation),
        object=_unlinked(target),
        literal=_flag(claim.get("literal")),
        kind=_choice(claim.get("kind"), KINDS),
        dates=Dates(start, to, ended, _flag(when.get("still"))),
        details=Details(sentence, keywords, reason, _choice(claim.get("status"), STATUSES)),
        action=action,
        facts=facts,
        uses=_ids(claim.get("uses")),
        sum=_text(claim.get("sum")) or None,
        doubt="the model doubts it" if claim.get("doubt") is True else _prose(claim.get("doubt")),
    )


def _text(value: object) -> str:
    if value in (None, "null"):
        return ""
    if type(value) not in (str, int, float) or len(text := tidy(storable(str(value)))) > _LONGEST_TEXT:
        raise RejectionError(Reason.MALFORMED)
    return text


def _choice(value: object, words: tuple[Word, ...]) -> Word | None:
    """In any case: a "Planned" that went unread would make a fact of a plan."""
    written = fold(value).strip(" .") if isinstance(value, str) else None
    return next((word for word in words if word == written), None)


def _prose(value: object) -> str | None:
    text = " ".join(map(str, value)) if isinstance(value, list) else value if isinstance(value, str) else ""
    return None if text.strip().lower() in ("", "null", "none") else tidy(storable(text))[:_LONGEST_SENTENCE]


def _ids(value: object) -> tuple[str, ...]:
    listed = value if isinstance(value, list) else [value] if value else []
    return tuple(dict.fromkeys(str(each).strip().lower()[:16] for each in listed))


def _flag(value: object) -> bool:
    if value is not None and not isinstance(value, bool):
        raise RejectionError(Reason.MALFORMED)
    return bool(value)


def _unlinked(name: str) -> str:
    """The target of a name that is written as a wikilink, or else the name."""
    link = _WIKILINK.fullmatch(name)
    return (link[1].strip() if link else "") or name
