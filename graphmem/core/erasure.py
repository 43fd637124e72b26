"""What an erase takes out."""

from dataclasses import dataclass, field

from graphmem.core.results import RunResult

OTHER_COPIES = (
    "The vault and its git history, chat histories, backups, dumps, exported pages and whatever was sent "
    "to a model keep their own copies."
)


@dataclass
class Erased:
    """How many of each thing."""

    entities: int = 0
    notes: int = 0
    facts: int = 0
    """Those believed now. Their earlier rows go too."""
    claims: int = 0
    passages: int = 0
    redacted_claims: int = 0
    redacted_passages: int = 0
    """Both stay, without the erased words."""


@dataclass
class EraseResult(RunResult):
    """`retired` includes the facts erased. After a dry run, `retired_facts` shows the first few of them."""

    erased: Erased = field(default_factory=Erased)
    names: list[str] = field(default_factory=list)
    """After a dry run: the names that would be taken out of all text."""
    renamed: list[str] = field(default_factory=list)
    """After a dry run: the other notes and entities whose names would lose words."""
    files: list[str] = field(default_factory=list)
    """The side files that are deleted."""
    notice: str = OTHER_COPIES
