"""Importing messages. One that is merely no longer in its source stays as it is."""

from collections.abc import Iterator
from dataclasses import astuple
from functools import lru_cache, partial

from graphmem.chats.chat_format import BOT, ChatFormat, Checkpoint, Gone, Message, Record
from graphmem.chats.choices import Choices
from graphmem.chats.queries import (
    Paired,
    UnpairedMessage,
    has_been_read,
    has_logged,
    paired_with,
    undone_wordings,
)
from graphmem.chats.twins import find_twin
from graphmem.core.dates import moment
from graphmem.core.errors import UnknownNameError
from graphmem.core.names import digest
from graphmem.core.statements import Provenance, Skip
from graphmem.core.vocabulary import RANK, SHARED
from graphmem.store.claims import said_by_passage
from graphmem.store.import_job import ImportJob
from graphmem.store.passages import add_reading, has_passage, passages_of_message
from graphmem.store.row_filter import MessageRow
from graphmem.store.sources import conversation_place

_RECORDS_AT_ONCE, _CHARACTERS_AT_ONCE = 2000, 2_000_000


def import_chats(job: ImportJob, chat_format: ChatFormat) -> None:
    ledger, source = job.ledger, job.source
    checkpoints, stale = job.take_cursors()
    messages = MessageImport(job, chat_format, source.space)
    if messages.choices and messages.choices.have_changed(checkpoints):
        stale, job.steps.is_resumable = True, False
    known = ledger.filter.cursors(source.id, checkpoints)
    reached: list[Checkpoint] = []

    def save() -> None:
        while reached:
            ledger.move_cursor(source.id, *astuple(reached.pop(0)))

    records = chat_format.read(job.path, {} if stale else known, ledger.view.zone)
    for done, record in enumerate(_read_aside(job, records)):
        job.progress("Reading messages", done, None)
        match record:
            case Message() | Gone():
                messages.take(record)
            case Checkpoint() if known.get(record.key) != record.value:
                reached.append(record)
            case Skip():
                job.result.skipped.append(record)
        if not messages.has_rewinds:  # an import that goes on after a kill must meet them again
            save()
        job.steps.give_way()
    messages.finish()
    save()


def _read_aside(job: ImportJob, records: Iterator[Record]) -> Iterator[Record]:
    """A reader may take long over one record, so it works in batches, while others may write."""
    is_exhausted = False
    while not is_exhausted:
        batch, size, is_exhausted = [], 0, True
        with job.steps.aside():
            for record in records:
                batch.append(record)
                size += len(record.text) if isinstance(record, Message) else 0
                if len(batch) >= _RECORDS_AT_ONCE or size >= _CHARACTERS_AT_ONCE:
                    is_exhausted = False
                    break
        yield from batch


class MessageImport:
    """Takes a source's messages in their order, each into its space, which is usually the one given."""

    def __init__(self, job: ImportJob, chat_format: ChatFormat, space: str) -> None:
        self._job, self._space = job, space
        self._id_scope = chat_format.name if chat_format.global_ids else job.source.id
        self._in_space: dict[str, _Messages] = {}
        self.choices = Choices(job) if chat_format.is_host else None

    @property
    def has_rewinds(self) -> bool:
        return any(messages.has_rewinds for messages in self._in_space.values())

    def take(self, record: Message | Gone) -> None:
        space: str | None = self._space
        if self.choices:
            space = self.choices.space_of(record, _key(self._id_scope, record), self._space)
        if space:
            if space not in self._in_space:
                self._in_space[space] = _Messages(self._job, self._id_scope, space)
            messages = self._in_space[space]
            messages.store(record) if isinstance(record, Message) else messages.remove(record)

    def finish(self) -> None:
        for messages in self._in_space.values():
            messages.withdraw_logged_rewinds()
        self._job.result.skipped += self.choices.report() if self.choices else []


class _Messages:
    """The messages of one source, for one space. One that was logged live stays where it was logged."""

    def __init__(self, job: ImportJob, id_scope: str | int, space: str) -> None:
        self._job, self._ledger, self._space = job, job.ledger, space
        self._id_scope = id_scope
        self._has_logged = has_logged(job.ledger.view)
        job.steps.after_others.append(self._look_again)
        self._rewound: list[tuple[int, MessageRow, str]] = []
        self._place = lru_cache(partial(conversation_place, job.source.format, job.source.path))

    def _look_again(self) -> None:
        self._has_logged = has_logged(self._ledger.view)

    @property
    def has_rewinds(self) -> bool:
        return bool(self._rewound)

    def _logged_twin(self, message: MessageRow, logged_as: str) -> UnpairedMessage | None:
        if not self._has_logged:
            return None
        # A shared import must know the private turns too, or it would publish them.
        return find_twin(
            self._ledger.view,
            message,
            self._said(message),
            lambda stored: (
                stored.is_logged and (self._space == SHARED or stored.space in (self._space, SHARED))
            ),
            logged_as,
        )

    def _as_stored(self, message: Message) -> MessageRow | None:
        """A message is compared with the store in the form that the ledger gives it."""
        # An event's time is when it was last saved, which some calendars change at every export.
        time = None if message.statements else message.time
        words = (message.conversation, message.id, message.role, message.speaker)
        row = MessageRow(
            self._place(message.conversation),
            *words,
            message.text,
            message.time,
            digest(*words, time, message.text),
            _key(self._id_scope, message),
            message.utc_offset,
            message.statements,
        )
        return self._ledger.filter.message(row, self._space)

    def _said(self, message: MessageRow) -> int:
        return self._ledger.view.now if message.time is None else message.time

    def store(self, record: Message) -> None:
        if (message := self._as_stored(record)) is None:
            return
        view, key, origin = self._ledger.view, message.key, _origin(record)
        assert key is not None
        pairs = paired_with(view, self._space, key)
        if any(pair.current and pair.digest == message.digest for pair in pairs):
            return
        self._take_out(key, pairs, lapsed=False, keep=message.digest)
        if has_passage(view, self._space, message.digest):
            return
        if pairs:  # edited, or brought back after a rewind
            space = pairs[-1].space if self._space == SHARED else self._space
            if passage := self._append(message, origin, space):
                self._ledger.pair(passage, self._space, key, message.digest)
        elif not message.statements and (logged := self._logged_twin(message, record.logged_as)):
            self._join(key, message, origin, logged)
        else:
            self._append(message, origin, self._space)

    def _join(self, key: int, message: MessageRow, origin: str, logged: UnpairedMessage) -> None:
        """The imported form, with the host's ids, time and word on who spoke, replaces the logged one."""
        ledger = self._ledger
        may_replace = self._space in (SHARED, logged.space)  # a private source's details are not to be shared
        may_replace &= not (logged.speaker or "").endswith(BOT)  # a host's history may not show that
        passage = self._append(message, origin, logged.space) if may_replace else None
        if passage is None:
            ledger.pair(logged.id, self._space, key, message.digest)
            return
        ledger.passages_added[logged.space] -= 1
        ledger.end_passage(logged.id, logged.space, None)
        ledger.pair(passage, self._space, key, message.digest, replaced=logged.id)
        if RANK[origin] < RANK[logged.origin]:
            self._end_claims(logged.id, lapsed=False)
        elif origin == logged.origin and has_been_read(ledger.view, logged.id):
            add_reading(ledger, passage, "read")

    def _append(self, message: MessageRow, origin: str, space: str) -> int | None:
        by = Provenance(space, origin, moment(self._said(message)), self._job.source.id)
        passage = self._ledger.message(message, by)
        for statement in message.statements if passage else ():
            place = self._place(message.conversation)
            try:
                self._ledger.claim(statement, by._replace(passage_id=passage, place=place))
            except UnknownNameError as error:
                self._job.result.skipped.append(Skip(place, str(error)))
        return passage

    def remove(self, gone: Gone) -> None:
        key = self._ledger.filter.message_key(
            _key(self._id_scope, gone), gone.conversation, gone.id, self._space
        )
        pairs = paired_with(self._ledger.view, self._space, key)
        was_stored = self._take_out(key, pairs, gone.lapsed) or pairs
        if gone.said and self._has_logged and not was_stored and (said := self._as_stored(gone.said)):
            self._rewound.append((key, said, gone.said.logged_as))

    def withdraw_logged_rewinds(self) -> None:
        """Last of all, so that a message which was rewound and then said again keeps its twin."""
        for key, message, logged_as in self._rewound:
            if logged := self._logged_twin(message, logged_as):
                self._ledger.pair(logged.id, self._space, key, message.digest)
                self._take_out(key, paired_with(self._ledger.view, self._space, key), lapsed=False)

    def _take_out(self, key: int, paired: list[Paired], lapsed: bool, keep: int | None = None) -> bool:
        """An edit or a rewind is a correction: what the old words claimed was never so."""
        view = self._ledger.view
        pairs = [pair for pair in paired if pair.current]
        stored = passages_of_message(view, self._space, key)
        spaces = {each.id: each.space for each in stored if each.digest != keep}
        spaces |= {pair.id: pair.space for pair in pairs}
        for passage, space in spaces.items():
            self._ledger.end_passage(passage, space, view.now if lapsed else None)
        replaced = (pair.replaced for pair in pairs if pair.replaced)
        for passage in (*spaces, *replaced, *undone_wordings(view, self._space, key, other_than=keep)):
            self._end_claims(passage, lapsed)
        return bool(spaces)

    def _end_claims(self, passage: int, lapsed: bool) -> None:
        now = moment(self._ledger.view.now)
        for claim in said_by_passage(self._ledger.view, passage):
            self._ledger.decide_claim("lapse" if lapsed else "withdraw", claim.id, now if lapsed else None)


def _key(id_scope: str | int, record: Message | Gone) -> int:
    return digest(id_scope, record.conversation, record.id)


def _origin(message: Message) -> str:
    return message.origin or ("user" if message.role == "user" else "agent")
