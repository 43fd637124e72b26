"""What is remembered of a vault between imports, as cursors: one for each file, and one for the whole."""

import json
from dataclasses import asdict, dataclass, field

from graphmem.core.dates import Instant
from graphmem.store.ledger import Ledger
from graphmem.store.sources import cursor_value
from graphmem.store.view import View

WHOLE = ""
"""The key of the cursor that is not a file's."""
DATING = 1
"""Raise it when the rules that date a note change, so that the next import corrects what is stored."""
_COMPACT_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False)


@dataclass(slots=True)
class TrackedFile:
    """A file as last read."""

    entity: int | None = None
    """Only a note has one from the start; another file gets one when something links to it."""
    space: str | None = None
    private: bool = False
    stamp: str | None = None
    """Of the file on disk; None until a version from git has been compared with it."""
    digest: int | None = None
    edited_at: Instant | None = None
    """None until its first version has been read."""
    arrived_at: Instant | None = None
    """When its first version was seen, which may be long after the date that it gives itself."""
    absent_at: Instant | None = None
    """When the vault was last seen without it."""
    dated: Instant | None = None
    """The date that it gives itself, to notice a correction."""
    uncommitted: bool = False
    skipped: str | None = None
    sections: list[tuple[int, str]] = field(default_factory=list)
    """Each passage's digest and the white space after it."""
    links: dict[str, int] = field(default_factory=dict)
    """The entity that each link, as written, points at."""
    aliases: list[str] = field(default_factory=list)
    property_claims: list[int] = field(default_factory=list)
    """Those of the last version whose properties could be parsed."""
    types: list[str] = field(default_factory=list)
    creator: list[str] = field(default_factory=list)
    """The git author who added it, if a rule places that author's notes."""


@dataclass(slots=True)
class VaultCursor:
    commit: str | None = None
    commit_time: Instant | None = None
    first_commit_time: Instant | None = None
    read_at: Instant | None = None
    """When a change on disk was last read."""
    dating: int = 0
    """The `DATING` under which it was read."""
    shallow: bool = False
    obsidian_settings: str | None = None
    rules: int | None = None
    deleted_early: list[str] = field(default_factory=list)
    """Paths that were seen to be gone before any commit said so."""
    listing: int | None = None
    """The fingerprint of the files on disk, if every one of them could be read."""
    skipped: dict[str, str] = field(default_factory=dict)
    """Why each skipped note was, to say so again without looking at each file's cursor."""

    @classmethod
    def parse(cls, cursor: str | None) -> "VaultCursor":
        return cls(**json.loads(cursor or "{}"))


def has_old_dates(view: View, source: int) -> bool:
    """Whether it was last read by a graphmem that dated notes otherwise."""
    cursor = cursor_value(view, source, WHOLE)
    return cursor is not None and VaultCursor.parse(cursor).dating < DATING


class VaultState:
    def __init__(self, cursors: dict[str, str]) -> None:
        self._saved: dict[str, str | None] = {**cursors}
        self.was_read = bool(cursors)
        self.whole = VaultCursor.parse(cursors.get(WHOLE)) if cursors else VaultCursor(dating=DATING)
        self.files = {
            path: TrackedFile(**json.loads(value)) for path, value in cursors.items() if path != WHOLE
        }
        self.touched: set[str] = set()
        self.saved_paths: set[str] = set()

    def forget_files(self) -> None:
        self.touched.update(self.files)
        self.files.clear()

    def save(self, ledger: Ledger, source: int) -> None:
        values = {
            path: _as_json(self.files[path]) if path in self.files else None for path in sorted(self.touched)
        }
        for key, value in (values | {WHOLE: json.dumps(asdict(self.whole))}).items():
            if value != self._saved.get(key):
                ledger.move_cursor(source, key, value)
                self._saved[key] = value
        self.saved_paths |= self.touched
        self.touched = set()


def _as_json(tracked: TrackedFile) -> str:
    given = {
        name: value
        for name in TrackedFile.__slots__
        if (value := getattr(tracked, name)) or type(value) is int
    }
    return _COMPACT_JSON.encode(given)
