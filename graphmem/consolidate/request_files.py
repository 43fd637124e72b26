"""Requests written to a file and replies read from another, perhaps days later."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from graphmem.consolidate import sent_requests
from graphmem.consolidate.queue import Batch
from graphmem.consolidate.requests import Extractor
from graphmem.core.statements import Skip
from graphmem.models.files import read_replies, refuse_to_overwrite, write_requests
from graphmem.models.protocol import ModelReply, ReplyError

MODEL = "replies file"
"""What a claim records as its model, since a file does not say who answered."""


def write(extractor: Extractor, path: Path, batches: Iterable[Batch], limit: int | None) -> None:
    """With no requests the file is emptied, so that an earlier round is not answered again."""
    refuse_to_overwrite(path, extractor.run.store.path)
    due = extractor.prepare_all(batches, MODEL)
    written = list(islice(due, limit))
    if next(due, None):
        extractor.result.stopped = "limit"
    with extractor.run.write(create=False) as ledger:
        sent_requests.save(ledger.view, (pending.as_row(ledger.view.now) for pending in written))
        extractor.result.requests = write_requests(path, (pending.request for pending in written))


def read(extractor: Extractor, path: Path) -> None:
    """Replies are filed in the order of their requests, whatever their order in the file."""
    skipped = extractor.result.skipped
    replies: dict[str, list[ModelReply]] = {}
    for reply in read_replies(path):
        if isinstance(reply, Skip):
            skipped.append(reply)
        else:
            replies.setdefault(reply.custom_id, []).append(reply)
    with extractor.run.store.read() as view:
        known = sent_requests.in_files(view, replies)
    for sent in known:
        pending = extractor.reopen(sent)
        for reply in replies.pop(sent.custom_id):
            try:
                if not extractor.file_reply(pending, reply, store_reply=False):
                    skipped.append(Skip(reply.detail, "its passages have been read already, or have changed"))
            except ReplyError as error:
                skipped.append(Skip(reply.detail, str(error)))
    unknown = "no request with this custom_id was written from this store"
    skipped += [Skip(reply.detail, unknown) for group in replies.values() for reply in group]
