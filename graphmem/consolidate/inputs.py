"""What a model is given: passages, and what the store already knows around them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from typing import Literal

from graphmem.core.dates import Period
from graphmem.core.vocabulary import EVERYDAY_RELATIONS, Kind

OWNER = "me"
"""The name of the store's owner while they have no other."""

Role = Literal["user", "assistant", "note"]


@dataclass(frozen=True, slots=True)
class Passage:
    """A message, or a section of a note. Its id and origin are never shown to a model."""

    id: int
    text: str
    said: Period
    zone: tzinfo = UTC
    speaker: str | None = None
    role: Role = "user"
    origin: str = "user"
    title: str = ""
    """The note's title, or anything that tells one conversation from another."""
    heading: str = ""
    context_only: bool = False
    """Shown so that the next passage can be understood; no claim may come from it."""
    offset: int = 0
    """Where `text` begins in the whole masked passage."""

    @property
    def thread(self) -> tuple[bool, str]:
        """Equal for passages of one conversation or one note."""
        return self.role == "note", self.title


@dataclass(frozen=True, slots=True)
class KnownEntity:
    name: str
    aliases: tuple[str, ...] = ()
    facts: tuple[tuple[str, str], ...] = ()
    """The relation and object of each current fact, the most useful first."""


@dataclass(frozen=True, slots=True)
class Known:
    """Entities and relations come most useful first: a prompt shows as many as it has room for."""

    owner: str | None = None
    entities: tuple[KnownEntity, ...] = ()
    relations: Mapping[str, Kind] = field(default_factory=EVERYDAY_RELATIONS.copy)
