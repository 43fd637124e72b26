"""What a source says, before its names are resolved and it enters the ledger as a claim."""

from collections.abc import Callable
from dataclasses import astuple, dataclass
from typing import Literal, NamedTuple

from graphmem.core.dates import Instant, Period
from graphmem.core.errors import DateError

_SEEN = "by "


def first_seen(at: Instant, label: str) -> Period:
    """A `start` for what is said now but takes an older sighting's place: it may have begun earlier."""
    return Period(at, at, _SEEN + label)


class Timing(NamedTuple):
    """The dates that a statement gives. It holds (`start`, `to`, both optional) or is an end (`ended`)."""

    start: Period | None = None
    to: Period | None = None
    ended: Period | None = None
    still: bool = False

    @property
    def written(self) -> tuple[str | None, ...]:
        return tuple(period.written if period else None for period in (self.start, self.to, self.ended))

    @property
    def seen(self) -> str | None:
        """The date of its `start`, if that is only when it was `first_seen`."""
        label = self.start and self.start.label
        return label.removeprefix(_SEEN) if label and label.startswith(_SEEN) else None

    def checked(self) -> "Timing":
        """Itself, or a DateError if the dates contradict each other."""
        if self.ended and (self.start or self.to):
            raise DateError(
                '"ended" cannot stand with "from" or "to"; use "from" and "to" for a closed spell'
            )
        if self.start and self.to and self.to.end <= self.start.start:
            named = f" ({self.to.label} and {self.start.label})" if self.to.label and self.start.label else ""
            raise DateError(f'"to" is before "from"{named}')
        return self


UNDATED = Timing()

Status = Literal["done", "planned", "considered", "dropped"]
"""`done` is also what simply is so. On the end of a plan, it means kept, and `dropped` means given up."""
STATUSES: tuple[Status, ...] = ("done", "planned", "considered", "dropped")


@dataclass(frozen=True, slots=True)
class Details:
    """What a model wrote about a claim, besides its edge."""

    sentence: str | None = None
    """It says the claim by itself, without its passage."""
    keywords: str | None = None
    """A few words by which it would be asked for."""
    reason: str | None = None
    status: Status | None = None

    @property
    def words(self) -> str:
        return "\n".join(filter(None, (self.sentence, self.keywords, self.reason)))

    def reworded(self, change: Callable[[str], str | None]) -> "Details":
        sentence, keywords, reason = (text and change(text) for text in astuple(self)[:3])
        return Details(sentence, keywords, reason, self.status)

    def without_words(self) -> "Details":
        return Details(status=self.status)


@dataclass(frozen=True, slots=True)
class Statement:
    """Subject, relation and object as worded. The object names an entity unless `is_value`."""

    subject: str
    relation: str
    object: str
    is_value: bool = False
    timing: Timing = UNDATED
    quote: str | None = None
    details: Details | None = None
    is_correction: bool = False
    """It says that the edge was never true."""
    doubt: str | None = None
    """Why it is unconfirmed."""


class Provenance(NamedTuple):
    """Who said a claim, when and where."""

    space: str
    origin: str
    said: Period
    source_id: int | None = None
    note_id: int | None = None
    passage_id: int | None = None
    place: str | None = None
    line: int | None = None
    digest: int | None = None
    model: str | None = None
    prompt_version: int | None = None


@dataclass(frozen=True, slots=True)
class Skip:
    """Something left out, with its place and the reason."""

    where: str
    why: str
