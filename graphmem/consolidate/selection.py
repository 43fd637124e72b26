"""Which passages a `consolidate` is held to."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from graphmem.consolidate.queries import Waiting
from graphmem.core.dates import FOREVER, Period
from graphmem.core.errors import DateError, NotFoundError
from graphmem.core.placement import Rule
from graphmem.store.passages import notes_present
from graphmem.store.view import View


@dataclass(frozen=True, slots=True)
class Selection:
    """Every part that is set must hold."""

    folders: tuple[str, ...] = ()
    """Any of them."""
    source: str | None = None
    """Its path, its file's name, or its format."""
    since: Period | None = None
    until: Period | None = None

    def __post_init__(self) -> None:
        if self.since and self.until and self.until.last < self.since.start:
            raise DateError('"until" is before "since"')

    def among(self, view: View, found: Sequence[Waiting]) -> list[Waiting]:
        first, last = self.since.start if self.since else -FOREVER, self.until.last if self.until else FOREVER
        notes = {note for folder in self.folders for note in _notes_in(view, folder)}
        sources = None if self.source is None else _sources_named(view, self.source)
        return [
            passage
            for passage in found
            if first <= passage.said_at <= last
            and (not self.folders or passage.note_id in notes)
            and (sources is None or passage.source_id in sources)
        ]


def _notes_in(view: View, folder: str) -> set[int]:
    rule, present = Rule(folder=folder or "/"), notes_present(view, None)
    namings = view.names.namings(present).values()
    if notes := {note.id for note in namings if note.path and rule.covers(note.path)}:
        return notes
    raise NotFoundError(f'no note is in the folder "{folder}"; give its path from the top of the vault')


def _sources_named(view: View, name: str) -> set[int]:
    rows = view.query("SELECT id, format, path FROM visible_source").fetchall()
    whole = str(Path(name).expanduser().resolve())
    if found := {id for id, kind, path in rows if path == whole or name in (kind, Path(path).name)}:
        return found
    raise NotFoundError(f'there is no source "{name}"; `graphmem status` lists their formats and paths')
