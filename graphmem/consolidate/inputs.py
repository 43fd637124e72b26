"""What a model is given: passages, and what the store already knows around them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from typing import Literal, NamedTuple

from graphmem.core.dates import Instant, Period, moment
from graphmem.core.statements import Status
from graphmem.core.vocabulary import EVERYDAY_RELATIONS, SHARED, Kind

OWNER = "me"
"""The name of the store's owner while they have no other."""

Role = Literal["user", "assistant", "note"]


class Again(NamedTuple):
    """The reading that made a passage wait again, and its outcome: `redo` or `follow-up`."""

    reading: int = 0
    why: str | None = None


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
    again: Again = field(default_factory=Again)

    @property
    def thread(self) -> tuple[bool, str]:
        """Equal for passages of one conversation or one note."""
        return self.role == "note", self.title

    @property
    def is_follow_up(self) -> bool:
        return self.again.why == "follow-up"


@dataclass(frozen=True, slots=True)
class KnownFact:
    """What a reply can end, replace or correct: a stored fact, or an earlier claim of that reply."""

    subject: str
    relation: str
    object: str
    literal: bool = True
    start: Period = field(default_factory=lambda: moment(0))
    stop: Instant | None = None
    status: Status | None = None
    when: str = ""
    """Its interval in words."""
    space: str = SHARED
    subject_id: int | None = None
    object_id: int | None = None
    sources: tuple[tuple[int | None, int | None], ...] = ()
    """The claim behind it, if that is stored yet, and the passage that a model read it in, if one did."""
    is_sighting: bool = False
    """Its `start` is only when it was said."""

    @property
    def claims(self) -> list[int]:
        return [claim for claim, _ in self.sources if claim]

    def is_from(self, passage: int) -> bool:
        return any(passage == read_in for _, read_in in self.sources)


@dataclass(frozen=True, slots=True)
class KnownEntity:
    name: str
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Known:
    """Entities, facts and relations come most useful first: a prompt shows as many as it has room for."""

    owner: str | None = None
    entities: tuple[KnownEntity, ...] = ()
    facts: tuple[KnownFact, ...] = ()
    relations: Mapping[str, Kind] = field(default_factory=EVERYDAY_RELATIONS.copy)
