"""OpenClaw's transcripts.

A rewind, a fork, a migration and an archive each copy a session's events, often under a new session id.
So a conversation is all the transcripts that begin with the same message, and is named after it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from datetime import tzinfo
from pathlib import Path

from graphmem.core.errors import InputError
from graphmem.core.statements import Skip
from graphmem.sources.chats import openclaw_storage as storage
from graphmem.sources.chats.checkpoints import if_changed
from graphmem.sources.chats.databases import is_sqlite, open_database
from graphmem.sources.chats.fields import (
    ancestry,
    as_name,
    as_object,
    derived_id,
    digest,
    left_out,
    machine_time,
    text_of,
)
from graphmem.sources.chats.openclaw_text import spoken
from graphmem.sources.chats.records import Gone, Message, Record
from graphmem.sources.jsonl import Json

_UNATTENDED = ("cron", "hook", "subagent")
_MOVES_THE_TIP = ("message", "compaction", "reset", "branch_summary", "custom", "custom_message")


def is_event(record: Json) -> bool:
    if record.get("type") == "session":
        return "id" in record and bool(record.keys() & {"version", "cwd"})
    return record.get("type") == "message" and "role" in as_object(record.get("message"))


def read(path: Path, checkpoints: Mapping[str, str], zone: tzinfo) -> Iterator[Record]:
    databases, files = _places(path)
    transcripts = [storage.in_file(file) for file in files]
    keys: dict[str, str] = {}
    for folder in {file.parent for file in files}:
        keys |= storage.keys_in_index(folder)
    with ExitStack() as open_files:
        for file in databases:
            database = open_files.enter_context(open_database(file))
            if not storage.is_database(database):
                raise InputError(f"{file} is not an OpenClaw database: it has no transcript_events table")
            keys |= storage.keys_in_database(database)
            transcripts += storage.in_database(database, file.name)
        conversations = defaultdict(list)
        unattended: dict[str, str] = {}
        for transcript in transcripts:
            conversation, kind = _identify(transcript, keys)
            conversations[conversation].append(transcript)
            if kind:
                unattended[conversation] = kind
        for conversation, copies in conversations.items():
            if conversation not in unattended:
                stamp = digest([copy.stamp for copy in copies])
                yield from if_changed(conversation, stamp, checkpoints, _records(conversation, copies))
    yield from left_out(path.name, Counter(unattended.values()))


def _places(path: Path) -> tuple[list[Path], list[Path]]:
    if path.is_dir():
        return storage.places_in(path)
    if not path.is_file():
        raise InputError(f"cannot read {path}: no such file")
    # Idle transcripts that were moved out of a database still belong to it.
    return (
        ([path], sorted(path.parent.parent.glob("sessions/cold/*.zst"))) if is_sqlite(path) else ([], [path])
    )


def _identify(transcript: storage.Transcript, keys: Mapping[str, str]) -> tuple[str, str | None]:
    """The name of a transcript's conversation, and its kind if no person took part."""
    session = ""
    with closing(transcript.events()) as events:
        for event in events:
            if isinstance(event, Skip):
                continue
            if event.get("type") == "session":
                session = session or as_name(event.get("id"))
            elif event.get("type") == "message":
                text = text_of(as_object(event.get("message")).get("content")).strip()
                marks = keys.get(session, "").split(":")[:3] + ["cron"] * text.startswith("[cron:")
                kind = next((mark for mark in marks if mark in _UNATTENDED), None)
                return digest(event.get("id"), machine_time(event.get("timestamp")), text), kind
    return "empty", None


@dataclass(slots=True)
class _Tree:
    """The events of one transcript, and the tip of its current branch."""

    parents: dict[str, str | None] = field(default_factory=dict)
    messages: dict[str, Message] = field(default_factory=dict)
    tip: str | None = None
    repeats: Counter[str] = field(default_factory=Counter)

    def add(self, event: Json, conversation: str) -> None:
        kind = event.get("type")
        if kind in (None, "session"):
            return
        event_id = as_name(event.get("id")) or derived_id(self.repeats, event)
        if kind == "leaf":
            target = as_name(event.get("targetId")) or None
            self.tip = target if target is None or target in self.parents else self.tip
        # Only a link to a known event branches off. A reset hides history from the model, not from us.
        parent = as_name(event.get("parentId"))
        is_linked = parent in self.parents and kind not in ("leaf", "reset")
        if event_id not in self.parents:
            self.parents[event_id] = parent if is_linked else self.tip
            if kind in _MOVES_THE_TIP and event.get("appendMode") != "side":
                self.tip = event_id
        body = as_object(event.get("message")) if kind == "message" else {}
        text, speaker = spoken(body)
        if text:
            time = machine_time(event.get("timestamp")) or machine_time(body.get("timestamp"))
            self.messages[event_id] = Message(conversation, event_id, body["role"], text, time, speaker)


def _records(conversation: str, copies: list[storage.Transcript]) -> Iterator[Record]:
    trees, is_whole = [], True
    for transcript in copies:
        trees.append(tree := _Tree())
        for event in transcript.events():
            if isinstance(event, Skip):
                is_whole = is_whole and not isinstance(event, storage.Unfinished)
                yield event
            else:
                tree.add(event, conversation)
    messages: dict[str, Message] = {}
    live: set[str] = set()
    known: set[str] = set()
    # Fullest first: a transcript that adds no event is an earlier state, with no say in what is current.
    for tree in sorted(trees, key=lambda tree: len(tree.parents))[::-1]:
        if not tree.parents.keys() <= known:
            known.update(tree.parents)
            live.update(ancestry(tree.tip, tree.parents))
        messages |= {key: message for key, message in tree.messages.items() if key not in messages}
    for message in messages.values():
        if message.id in live:
            yield message
        elif is_whole:
            yield Gone(conversation, message.id, said=message)
