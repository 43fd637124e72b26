"""Hermes Agent's `state.db`, or a whole home with its memory files."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from datetime import tzinfo
from pathlib import Path

from graphmem.core.errors import InputError
from graphmem.core.statements import Skip
from graphmem.sources.chats import hermes_memory, hermes_text
from graphmem.sources.chats.checkpoints import if_changed
from graphmem.sources.chats.databases import columns, open_database, select
from graphmem.sources.chats.fields import (
    as_list,
    as_name,
    as_object,
    clean,
    digest,
    from_json,
    left_out,
    machine_time,
    without_tags,
)
from graphmem.sources.chats.hermes_copies import History, Row
from graphmem.sources.chats.records import Message, Record
from graphmem.sources.jsonl import UNDECODABLE, Json

_SESSION_COLUMNS = "id source chat_type started_at end_reason parent_session_id model_config"
_MESSAGE_COLUMNS = """id role content timestamp active compacted observed codex_message_items
    _compressed_summary display_kind message_uid absorbed_message_uids"""
_SPOKEN_ROWS = "WHERE session_id = ? AND role IN ('user', 'assistant') ORDER BY id"
_UNATTENDED = ("cron", "subagent", "tool")


def is_database(database: sqlite3.Connection) -> bool:
    has_messages = {"session_id", "role", "content", "timestamp"} <= columns(database, "messages")
    return has_messages and "id" in columns(database, "sessions")


def read(path: Path, checkpoints: Mapping[str, str], zone: tzinfo) -> Iterator[Record]:
    if not path.is_dir():
        yield from _read_database(path, checkpoints)
        return
    if (path / "state.db").exists() or not hermes_memory.files_in(path):
        yield from _read_database(path / "state.db", checkpoints)
    yield from hermes_memory.read(path, checkpoints, zone)
    for profile in sorted(path.glob("profiles/*/state.db")):
        yield Skip(f"profiles/{profile.parent.name}", "a profile is a home of its own; import it separately")


def _read_database(file: Path, checkpoints: Mapping[str, str]) -> Iterator[Record]:
    unattended: Counter[str] = Counter()
    with open_database(file) as database:
        if not is_database(database):
            raise InputError(f"{file} is not a Hermes database: it lacks the sessions and messages tables")
        sessions = select(database, "sessions", _SESSION_COLUMNS, "ORDER BY started_at, id")
        for family in _families(sessions):
            key = f"session {as_name(family[0]['id'])}"
            if kind := _unattended_kind(family[0]):
                unattended[kind] += 1
                continue
            # Flags and text change on old rows, so only the rows themselves show that nothing is new.
            rows = [select(database, "messages", _MESSAGE_COLUMNS, _SPOKEN_ROWS, one["id"]) for one in family]
            yield from if_changed(key, digest(rows), checkpoints, _records(family, rows, file.name))
    yield from left_out(file.name, unattended)


def _settings(session: Json) -> Json:
    return as_object(from_json(session["model_config"]))


def _unattended_kind(session: Json) -> str | None:
    if session["source"] in _UNATTENDED:
        return as_name(session["source"])
    return "subagent" if _settings(session).get("_delegate_from") else None


def _families(sessions: list[Json]) -> Iterator[list[Json]]:
    """Each session with those that began with copies of its messages, parents first."""
    by_id = {session["id"]: session for session in sessions}
    children = defaultdict(list)
    roots = []
    for session in sessions:
        parent = by_id.get(session["parent_session_id"])
        if parent and _copies_from(session, parent):
            children[parent["id"]].append(session)
        else:
            roots.append(session)
    placed = set()
    for root in roots + sessions:  # the second round finds sessions whose parents form a loop
        family = [] if root["id"] in placed else [root]
        for session in family:
            placed.add(session["id"])
            family.extend(child for child in children[session["id"]] if child["id"] not in placed)
        if family:
            yield family


def _copies_from(session: Json, parent: Json) -> bool:
    settings = _settings(session)
    if _unattended_kind(session) != _unattended_kind(parent) or settings.get("_reset_from") == parent["id"]:
        return False
    return bool(settings.get("_branched_from")) or parent["end_reason"] not in (
        "session_reset",
        "new_session",
    )


def _records(family: list[Json], stored: list[list[Json]], file_name: str) -> Iterator[Record]:
    history = History()
    continued: dict[object, str] = {}
    for session, stored_rows in zip(family, stored, strict=True):
        rows = []
        for row in stored_rows:
            text = hermes_text.content_of(row)
            if UNDECODABLE in text:
                yield Skip(f"{file_name}: message {row['id']}", "not valid UTF-8")
            else:
                rows.append(_row(row, text, session))
        # A session that goes on after compaction is still its parent's branch: an undo there counts.
        parent = session["parent_session_id"]
        is_new_branch = _settings(session).get("_branched_from") == parent
        name = as_name(session["id"])
        branch = name if is_new_branch else continued.get(parent, name)
        if session["end_reason"] == "compression":
            continued[session["id"]] = branch
        history.add_session(rows, branch, machine_time(session["started_at"]) or 0)
    yield from history.records()


def _row(row: Json, text: str, session: Json) -> Row:
    is_summary = bool(row["_compressed_summary"]) or hermes_text.is_summary(text)
    speaker = None
    if is_summary:
        text = hermes_text.beside_summary(text)
    elif row["display_kind"] == "hidden":
        text = ""
    if row["role"] == "user":
        in_group = bool(row["observed"]) or session["chat_type"] not in (None, "", "dm")
        text, speaker = hermes_text.typed_text(text, in_group)
    message = Message(
        conversation=as_name(session["id"]),
        id=as_name(row["message_uid"]),
        role=row["role"],
        text=clean(without_tags(text, "memory-context")),
        time=machine_time(row["timestamp"]),
        speaker=as_name(speaker) or None,
        # Chatter that the agent overheard in a group is not its user's word, so it is not trusted.
        origin="web" if row["observed"] else None,
    )
    absorbed = tuple(map(as_name, as_list(from_json(row["absorbed_message_uids"]))))
    return Row(message, row["active"] != 0 or bool(row["compacted"]), is_summary, absorbed)
