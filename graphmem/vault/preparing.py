"""Settling which note a written file is, where it belongs and when it counts as said."""

from collections.abc import Sequence

from graphmem.core.dates import moment
from graphmem.core.names import is_note
from graphmem.core.placement import Placement, Placer
from graphmem.store.import_job import ImportJob
from graphmem.store.names import Naming
from graphmem.store.sources import withdraw_all
from graphmem.vault.identity import Identities
from graphmem.vault.note_dates import NoteDates
from graphmem.vault.note_sync import Edit, NoteSync
from graphmem.vault.parsing.note import Note
from graphmem.vault.reading import OWN_REPORT
from graphmem.vault.state import TrackedFile
from graphmem.vault.versions import Revision


class Preparer:
    def __init__(
        self, job: ImportJob, placer: Placer, identities: Identities, notes: NoteSync, dates: NoteDates
    ) -> None:
        self._job, self._placer = job, placer
        self._identities, self._notes, self._dates = identities, notes, dates

    def prepare(
        self, path: str, tracked: TrackedFile, revision: Revision, moved: bool, former: Naming | None
    ) -> Edit | None:
        """Settle a written file's identity, and return the edit to make to what it says, if there is one."""
        version = revision.written[path]
        at = max(version.at, tracked.edited_at or version.at)
        note = version.note
        if version.skipped:
            self._stop_reading(tracked, version.skipped, moved)
            note = Note() if tracked.edited_at is not None and not tracked.skipped else None
        elif version.problem:
            tracked.digest = None
        tracked.skipped = version.skipped
        if note and note.broken_properties:
            if tracked.types and (tracked.property_claims or not note.types):
                note.types = tracked.types
            note.private = note.private or tracked.private

        placed = self._placement(path, tracked, note, revision.author)
        if version.private:
            placed = placed._replace(private=True)
        is_first, deletion = tracked.edited_at is None, None
        if tracked.entity:
            self._identities.place(path, tracked, placed, moved)
        elif is_note(path) and (version.private or not version.skipped):
            deletion = self._identities.give_entity(path, tracked, placed, former)
        if note is None:
            return None
        assert tracked.entity
        if version.digest is None or version.digest != tracked.digest:
            tracked.edited_at = at
        tracked.digest, tracked.types = version.digest, note.types
        edit = Edit(path, tracked, note, at, moment(at), revision.author)
        if deletion:
            return self._dates.come_back(edit, *deletion)
        if is_first and not self._notes.standing(tracked.entity).passages:
            return self._dates.first(edit, revision)
        self._dates.later(edit)
        return edit

    def _stop_reading(self, tracked: TrackedFile, why: str, moved: bool) -> None:
        """A note that turns out to be a template, or is excluded, should never have been read."""
        if tracked.entity and not tracked.skipped and not moved and why != OWN_REPORT:
            withdraw_all(self._job.ledger, self._job.source.id, tracked.entity)
            self._notes.forget(tracked.entity)
            self._identities.set_aliases(tracked, set())
            self._identities.changed_space.add(tracked.entity)
            tracked.sections, tracked.links = [], {}
            tracked.digest = tracked.edited_at = tracked.dated = None

    def _placement(
        self, path: str, tracked: TrackedFile, note: Note | None, author: Sequence[str]
    ) -> Placement:
        types = note.types if note else tracked.types
        placed = self._placer.place(path, types)
        if tracked.entity is None:
            tracked.creator = (
                list(author) if self._placer.by_author(placed, path, types, (), author) != placed else []
            )
        placed = self._placer.by_author(placed, path, types, (), tracked.creator)
        # A note that is not read stays as private as it was. An attachment goes by the rules alone.
        is_private = note.private if note and not tracked.skipped else tracked.private and is_note(path)
        return placed._replace(private=placed.private or is_private)
