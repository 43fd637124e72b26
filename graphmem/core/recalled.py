"""What `recall` and `context` return, and the marks by which their text is known again."""

import re
from dataclasses import dataclass, field

from graphmem.core.results import Fact, Hit

OPENING = "<graphmem-recall>"
CLOSING = "</graphmem-recall>"

RECALL_BUDGET = 2000
CONTEXT_BUDGET = 8000
ALWAYS_ON_BUDGET = 2200

_BLOCK = re.compile(f"^[ \t]*+{OPENING}(?:(?!{OPENING}|{CLOSING}).)*+{CLOSING}[ \t]*\n?", re.M | re.S)


@dataclass(frozen=True, slots=True)
class Recalled:
    """Cited text for a prompt. The lists hold only what the text shows, and are as safe for a model."""

    text: str
    known: bool = False
    """Something answers the question. If not, the lists hold what is only near its subject."""
    searched: bool = True
    """False for arithmetic and small talk, which need no memory."""
    facts: list[Fact] = field(default_factory=list)
    passages: list[Hit] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """The paths of the linked notes."""


@dataclass(frozen=True, slots=True)
class BriefSection:
    title: str
    lines: list[str]
    left_out: int
    """Entries for which there was no room."""


@dataclass(frozen=True, slots=True)
class Brief:
    """Where things stand, for the start of a conversation."""

    text: str
    sections: list[BriefSection] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    written: bool = False
    """The file given as `into` was changed."""


def without_recalled(text: str) -> str:
    """A note less the blocks that graphmem wrote, which would otherwise come back as new evidence."""
    return _BLOCK.sub("", text) if OPENING in text else text
