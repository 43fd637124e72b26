"""Dating each version of a note: a first one, one that comes back, and one that corrects its own date."""

from graphmem.core.dates import DAY, Instant, Period, moment
from graphmem.store.import_job import ImportJob
from graphmem.store.passages import passages_of_note
from graphmem.vault import dating_queries
from graphmem.vault.first_version import FirstVersions, Stated, is_correction, present_from
from graphmem.vault.identity import Identities
from graphmem.vault.note_sync import Edit, NoteSync
from graphmem.vault.redating import date_stored_lines, move_first_version
from graphmem.vault.state import DATING, TrackedFile, VaultState
from graphmem.vault.versions import Arrival, Revision

_UNBROKEN_MOVE = DAY
"""A note that was away for less while it moved has said the same all along."""


class NoteDates:
    def __init__(
        self, job: ImportJob, state: VaultState, first: FirstVersions, notes: NoteSync, identities: Identities
    ) -> None:
        self._ledger, self._source = job.ledger, job.source.id
        self._state, self._first, self._notes, self._identities = state, first, notes, identities
        self._up_to_date: set[int] = set()

    def first(self, edit: Edit, revision: Revision) -> Edit:
        tracked, was_missing = edit.tracked, bool(revision.author) or self._state.was_read
        assert tracked.entity
        stated = self._own_dates(edit)
        self._up_to_date.add(tracked.entity)
        arrival = Arrival(edit.at, revision.previous, was_missing)
        tracked.arrived_at, tracked.absent_at = edit.at, revision.previous if was_missing else None
        said = self._first.said(tracked.entity, edit.note, stated, arrival)
        return edit._replace(said=said, present_from=self._present_from(said, arrival))

    def come_back(self, edit: Edit, deleted_at: Instant, old_path: str) -> Edit:
        assert edit.tracked.entity
        former = passages_of_note(self._ledger.view, self._source, edit.tracked.entity, deleted_at - 1)
        self._own_dates(edit)
        is_unbroken = old_path != edit.path and 0 <= edit.at - deleted_at < _UNBROKEN_MOVE
        return edit._replace(said=moment(deleted_at) if is_unbroken else edit.said, former=former)

    def later(self, edit: Edit) -> None:
        """Before the edit is applied, move the note's first version if its own date has been corrected."""
        tracked = edit.tracked
        assert tracked.entity
        old = tracked.dated
        stated = self._own_dates(edit)
        if self._state.whole.dating < DATING and tracked.entity not in self._up_to_date:
            self._up_to_date.add(tracked.entity)
            self._upgrade(edit, stated)
        elif stated and old is not None and old != tracked.dated:
            arrival = self._arrival(tracked, edit.at)
            if is_correction(old, stated[0].period, arrival.at):
                self._move(tracked, self._first.said(tracked.entity, edit.note, stated, arrival), arrival)

    def _own_dates(self, edit: Edit) -> list[Stated]:
        """The dates that a version gives itself. The first is remembered, to notice a correction."""
        stated = self._first.stated(edit.path, edit.note)
        if stated:
            edit.tracked.dated = stated[0].period.start
        return stated

    def _upgrade(self, edit: Edit, stated: list[Stated]) -> None:
        """For a note that an earlier release read, and that no replay of its history has put right."""
        entity = edit.tracked.entity
        assert entity
        date_stored_lines(self._ledger, self._source, entity, edit.path, self._identities)
        self._notes.reload(entity)
        for _, at in dating_queries.layouts(self._ledger.view, entity)[:1]:
            arrival = Arrival(at, None, False)
            if (said := self._first.said(entity, edit.note, stated, arrival)).start < at:
                edit.tracked.arrived_at = at
                self._move(edit.tracked, said, arrival)

    def _arrival(self, tracked: TrackedFile, now: Instant) -> Arrival:
        if tracked.arrived_at is not None:
            return Arrival(tracked.arrived_at, tracked.absent_at, tracked.absent_at is not None)
        assert tracked.entity
        later_versions = dating_queries.layouts(self._ledger.view, tracked.entity)[1:]
        return Arrival(min((at for _, at in later_versions), default=now) - 1, None, False)

    def _move(self, tracked: TrackedFile, said: Period, arrival: Arrival) -> None:
        assert tracked.entity
        there_from = self._present_from(said, arrival)
        claims = move_first_version(self._ledger, self._source, tracked.entity, said, there_from)
        tracked.property_claims = [claims.get(claim, claim) for claim in tracked.property_claims]
        self._notes.reload(tracked.entity)

    def _present_from(self, said: Period, arrival: Arrival) -> Instant:
        return present_from(said, arrival, self._state.whole.first_commit_time)
