"""Importing messages. One that is merely no longer in its source stays as it is."""

from graphmem.core.dates import moment
from graphmem.core.errors import UnknownNameError
from graphmem.core.names import digest
from graphmem.core.statements import Skip
from graphmem.ingest.job import Job
from graphmem.sources.chats.formats import ChatFormat
from graphmem.sources.chats.records import Checkpoint, Gone, Message
from graphmem.store.claims import said_by_passage
from graphmem.store.ledger import Ledger, Provenance
from graphmem.store.passages import StoredPassage, has_passage, passages_of_message
from graphmem.store.sources import conversation_place, take_cursors


def import_chats(job: Job, chat_format: ChatFormat) -> None:
    ledger, source = job.ledger, job.source
    checkpoints, stale = take_cursors(ledger, source.id)
    id_scope = chat_format.name if chat_format.global_ids else source.id
    for done, record in enumerate(chat_format.read(job.path, {} if stale else checkpoints, ledger.view.zone)):
        job.progress("Reading messages", done, None)
        match record:
            case Message():
                _store(job, record, digest(id_scope, record.conversation, record.id))
            case Gone():
                key = digest(id_scope, record.conversation, record.id)
                for passage in passages_of_message(ledger.view, source.space, key):
                    _take_out(ledger, passage, record.lapsed)
            case Checkpoint() if checkpoints.get(record.key) != record.value:
                ledger.move_cursor(source.id, record.key, record.value)
            case Skip():
                job.result.skipped.append(record)


def _store(job: Job, message: Message, key: int) -> None:
    ledger, source = job.ledger, job.source
    # An event's time is when it was last saved, which some calendars change at every export.
    time = None if message.statements else message.time
    fingerprint = digest(message.conversation, message.id, message.role, message.speaker, time, message.text)
    for passage in passages_of_message(ledger.view, source.space, key):
        if passage.digest != fingerprint:
            _take_out(ledger, passage, lapsed=False)
    if has_passage(ledger.view, source.space, fingerprint):
        return

    origin = message.origin or ("user" if message.role == "user" else "agent")
    said = moment(ledger.view.now if message.time is None else message.time)
    passage_id = ledger.passage(
        message.text,
        fingerprint,
        Provenance(source.space, origin, said, source.id),
        for_model=not message.statements,
        conversation=message.conversation,
        message_id=None if message.id.startswith("~") else message.id,
        message_key=key,
        role=message.role,
        speaker=message.speaker,
        utc_offset=message.utc_offset,
    )
    for statement in message.statements:
        place = conversation_place(source.format, source.path, message.conversation)
        try:
            ledger.claim(
                statement,
                Provenance(source.space, origin, said, source.id, passage_id=passage_id, place=place),
            )
        except UnknownNameError as error:
            job.result.skipped.append(Skip(place, str(error)))


def _take_out(ledger: Ledger, passage: StoredPassage, lapsed: bool) -> None:
    """An edit or a rewind is a correction: what the old words claimed was never so."""
    now = moment(ledger.view.now)
    ledger.end_passage(passage.id, passage.space, now.start if lapsed else None)
    for claim in said_by_passage(ledger.view, passage.id):
        ledger.decide_claim("lapse" if lapsed else "withdraw", claim.id, now if lapsed else None)
