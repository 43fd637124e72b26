"""What reading one note gives."""

from dataclasses import dataclass, field
from typing import NamedTuple

from graphmem.core.dates import Period
from graphmem.core.statements import Timing


class NoteClaim(NamedTuple):
    """One thing that a note says about itself."""

    relation: str
    object: str
    """A link's path as written, without subpath or display text (empty for the note itself), or a value."""
    is_link: bool
    timing: Timing
    quote: str
    """The line, or the part of a long line around the claim; always a substring of the note."""
    line: int
    section: int
    """An index into the note's sections."""
    in_properties: bool


class Section(NamedTuple):
    """A passage of a note. Joining `text + gap` of every section gives the note back."""

    text: str
    gap: str
    """The white space between this section and the next."""
    headings: tuple[str, ...]
    """The headings that it stands under, outermost first, its own included."""
    is_prose: bool
    """False for the properties block and anything else that a model has no need to read."""


@dataclass(slots=True)
class Note:
    claims: list[NoteClaim] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    types: list[str] = field(default_factory=list)
    """The folded values of `type`, with link brackets and folders removed."""
    created: Period | None = None
    """The `created` property, else `date`."""
    private: bool = False
    """The note asks to be kept from models: `private: true`, or the tag `private`."""
    generated: bool = False
    """The note has a `graphmem` property, as our own reports do; it is never read back in."""
    broken_properties: bool = False
    warnings: list[str] = field(default_factory=list)
    """Each begins with "line N: "."""
