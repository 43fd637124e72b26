"""Requests and replies as JSON Lines files, so that any agent can be the model."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path

from graphmem.core.errors import InputError, writing
from graphmem.core.names import storable
from graphmem.core.statements import Skip
from graphmem.models.protocol import ModelReply, ModelRequest, bare_json, json_line
from graphmem.store.atomic_write import draft_of
from graphmem.text.jsonl import Json, read_objects


def write_requests(path: Path, requests: Iterable[ModelRequest]) -> int:
    """Write one request to a line, and return how many. A failure leaves the file as it was."""
    lines = [_request_line(request) for request in requests]
    content = "".join(f"{line}\n" for line in lines).encode()
    with writing(path):
        if path.exists() and not path.is_file():  # a pipe or a terminal
            path.write_bytes(content)
        else:
            with draft_of(path.resolve()) as draft:
                draft.write_bytes(content)
                if path.exists():
                    shutil.copymode(path, draft)
    return len(lines)


def refuse_to_overwrite(path: Path, store: Path) -> None:
    """Requests replace only other requests."""
    if not path.is_file():
        return
    if path.samefile(store):
        raise InputError(f"{path} is the store itself; name another file for the requests")
    first = next(read_objects(path), None)
    if first is not None and (isinstance(first, Skip) or not {"custom_id", "prompt"} <= first[1].keys()):
        raise InputError(f"{path} holds something other than requests; name another file, or delete it")


def _request_line(request: ModelRequest) -> str:
    texts = enumerate(request.numbered_passages, 1)
    return json_line(
        {
            "custom_id": request.custom_id,
            "system": request.system,
            "prompt": request.prompt,
            "schema": dict(request.schema),
            "passages": [{"number": number, "text": storable(text)} for number, text in texts],
        }
    )


def read_replies(path: Path) -> list[ModelReply | Skip]:
    """A reply or a skip for each line. A reply's `detail` is its place."""
    replies: list[ModelReply | Skip] = []
    for found in read_objects(path):
        if isinstance(found, Skip):
            replies.append(found)
            continue
        where = f"{path.name}:{found[0]}"
        try:
            replies.append(_reply(found[1], where))
        except InputError as error:
            replies.append(Skip(where, str(error)))
    return replies


def _reply(record: Json, where: str) -> ModelReply:
    custom_id, reply = record.get("custom_id"), record.get("reply")
    if not isinstance(custom_id, str) or not custom_id.strip():
        raise InputError('"custom_id" must be the text that the request had')
    if reply is None:
        hint = "; this looks like the requests file" if "prompt" in record else ""
        raise InputError(f'"reply" is missing{hint}')
    if isinstance(reply, str):
        try:
            reply = json.loads(bare_json(reply))
        except (ValueError, RecursionError):
            raise InputError('"reply" is text that holds no readable JSON') from None
    if not isinstance(reply, dict):
        raise InputError('"reply" must be a JSON object, or text that holds one')
    return ModelReply(custom_id.strip(), "ok", json_line(reply), detail=where)
