"""ChatGPT and Claude.ai exports. They share a reader, since an empty one does not say whose it is."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing
from datetime import tzinfo
from pathlib import Path

from graphmem.chats import export_files
from graphmem.chats.chat_format import ChatFormat, Gone, Message, Record, file_stamp, has_notes, if_changed
from graphmem.chats.export_files import BAD_BYTES, ExportFile
from graphmem.chats.fields import (
    ancestry,
    as_list,
    as_name,
    as_object,
    as_text,
    clean,
    derived_id,
    digest,
    left_out,
    machine_time,
    text_of,
    unread_blocks,
    without_tags,
)
from graphmem.core.errors import InputError
from graphmem.core.statements import Skip
from graphmem.text.jsonl import Json, first_skips

_COMPANIONS = ("user.json", "users.json", "chat.html", "export_manifest.json")
_SIGNS: export_files.Signs = {
    ("mapping", "start_map"): "chatgpt",
    ("chat_messages", "start_array"): "claude",
    ("data_files", "start_array"): "manifest",
}
"""A manifest is Claude.ai's list of downloads."""

_ENTITY = re.compile('\ue200entity\ue202\\["[^"\ue200]*", ?"([^"\ue200]*)"[^\ue200\ue201]*\ue201')
_CITATION = re.compile("【[^【】†]*†[^【】]*】|\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue20f]")

_CLAUDE_ROLES = {"human": "user", "assistant": "assistant"}
_CLAUDE_ROOT = "00000000-0000-4000-8000-000000000000"
_PLACEHOLDER = re.compile(
    r"```\s?(?:This block is not supported|Viewing artifacts created via the Analysis Tool)[^`]{0,100}```\n?"
)


def _maker_of(path: Path) -> str | None:
    """`chatgpt` or `claude`, or None if the file or folder is neither's export."""
    if path.is_dir() and has_notes(path) and not any((path / name).is_file() for name in _COMPANIONS):
        return None
    maker = None
    for file in _files(path):
        if file.kind:
            return file.kind
        # An empty or broken part does not say whose it is, and both are read alike.
        if file.name != path.name or (file.is_empty and export_files.is_part(file.name)):
            maker = "chatgpt"
    return maker


def read(path: Path, checkpoints: Mapping[str, str], zone: tzinfo) -> Iterator[Record]:
    files = export_files.files_in(path) if path.is_dir() else [path]
    return if_changed("export", digest([file_stamp(file) for file in files]), checkpoints, _records(path))


def _files(path: Path) -> Iterator[ExportFile]:
    with closing(export_files.parts(path)) as parts:
        for name, stream in parts:
            try:
                file = ExportFile(name, stream, _SIGNS)
            except export_files.ZIP_ERRORS as error:
                raise export_files.unreadable(name, error) from None
            if file.kind == "manifest":
                raise _manifest_error(file)
            yield file


def _manifest_error(file: ExportFile) -> InputError:
    listed = as_list(as_object(next(file.conversations(), None)).get("data_files"))
    names = [as_name(as_object(entry).get("filename"))[:100] for entry in listed]
    wanted = ", ".join(name for name in names if "conversations" in name) or "conversations-000.zip"
    return InputError(
        f"{file.name} only lists the parts of a Claude.ai export and holds no chats; "
        f"download {wanted} from the export_url given in it, and import that"
    )


def _records(path: Path) -> Iterator[Record]:
    private: Counter[str] = Counter()
    found_any = False
    for file in _files(path):
        found_any = True
        try:
            yield from first_skips(_file_records(file, private), file.name)
        except export_files.ZIP_ERRORS as error:
            raise export_files.unreadable(file.name, error) from None
    if not found_any:
        raise InputError(f"{path} holds no conversations.json")
    yield from left_out(path.name, private)


def _file_records(file: ExportFile, private: Counter[str]) -> Iterator[Record]:
    for number, conversation in enumerate(file.conversations(), 1):
        yield from _conversation_records(conversation, f"{file.name}: conversation {number}", private)


def _conversation_records(conversation: object, where: str, private: Counter[str]) -> Iterator[Record]:
    fields = as_object(conversation)
    if isinstance(fields.get("mapping"), dict):
        records = _chatgpt_records(fields, where)
    elif isinstance(fields.get("chat_messages"), list):
        records = _claude_records(fields, where)
    else:
        yield (
            conversation
            if isinstance(conversation, Skip)
            else Skip(where, 'has no "mapping" or "chat_messages"')
        )
        return
    if fields.get("is_do_not_remember"):
        private["do-not-remember"] += 1
        # It may have been imported before it was marked.
        records = (Gone(record.conversation, record.id) for record in records if not isinstance(record, Skip))
    for record in records:
        if isinstance(record, Message) and BAD_BYTES in record.text:
            yield Skip(f"{where}, message {record.id}", "not valid UTF-8")
        else:
            yield record


def _leaf(named: str, parents: Mapping[str, str | None], bodies: dict[str, Json], time: str) -> str | None:
    """The last message of the thread that is shown: the one named, or else the newest by the field `time`."""
    if named in bodies:
        return named
    inner = set(parents.values())
    # Backwards, so that of leaves with one time the last in the list wins.
    leaves = [key for key in reversed(bodies) if key not in inner] or list(reversed(bodies))
    return max(leaves, key=lambda key: machine_time(bodies[key].get(time)) or 0, default=None)


def _chatgpt_records(conversation: Json, where: str) -> Iterator[Message | Gone | Skip]:
    """The thread that ChatGPT shows. Edited prompts and regenerated replies are gone."""
    nodes = {key: as_object(node) for key, node in as_object(conversation.get("mapping")).items()}
    bodies = {key: as_object(node.get("message")) for key, node in nodes.items()}
    parents = {key: as_name(node.get("parent")) or None for key, node in nodes.items()}
    name = as_name(conversation.get("conversation_id") or conversation.get("id"))
    time = machine_time(conversation.get("create_time"))
    name = name or digest(as_name(conversation.get("title")), time)
    time = time or machine_time(conversation.get("update_time"))
    leaf = _leaf(as_name(conversation.get("current_node")), parents, bodies, "create_time")
    for key in ancestry(leaf, parents):
        body = bodies.pop(key)
        time = machine_time(body.get("create_time")) or time
        message_id, role = as_name(body.get("id")) or as_name(key), _chatgpt_role(body)
        if (text := _chatgpt_text(body)) and role in ("user", "assistant"):
            yield Message(name, message_id, role, text, time)
        elif text:
            yield Skip(f"{where}, message {message_id}", f'unknown role "{role[:40]}"')
    for key, body in bodies.items():
        if _chatgpt_text(body):
            yield Gone(name, as_name(body.get("id")) or as_name(key))


def _chatgpt_role(body: Json) -> str:
    return as_name(as_object(body.get("author")).get("role")).lower()


def _chatgpt_text(body: Json) -> str:
    role, content = _chatgpt_role(body), as_object(body.get("content"))
    if (
        role in ("system", "developer", "tool")
        or content.get("content_type", "text") not in ("text", "multimodal_text")
        or body.get("recipient") not in (None, "", "all")
        or body.get("channel") == "analysis"
        or as_object(body.get("metadata")).get("is_visually_hidden_from_conversation")
    ):
        return ""
    text = text_of([_chatgpt_part(part) for part in as_list(content.get("parts"))])
    return clean(_CITATION.sub("", _ENTITY.sub(r"\1", text)) if role == "assistant" else text)


def _chatgpt_part(part: object) -> str:
    if isinstance(part, dict) and part.get("content_type") == "audio_transcription":
        return as_text(part.get("text"))
    return as_text(part)


def _claude_records(conversation: Json, where: str) -> Iterator[Message | Gone | Skip]:
    """The thread that ends in the newest message. The other branches are gone."""
    time = machine_time(conversation.get("created_at"))
    name = as_name(conversation.get("uuid")) or digest(as_name(conversation.get("name")), time)
    repeats: Counter[str] = Counter()
    bodies = {
        as_name(body.get("uuid"))
        or derived_id(repeats, as_name(body.get("created_at")), _claude_text(body)): body
        for body in map(as_object, as_list(conversation.get("chat_messages")))
        if body
    }
    parents = _claude_parents(bodies)
    leaf = _leaf(as_name(conversation.get("current_leaf_message_uuid")), parents, bodies, "created_at")
    for key in ancestry(leaf, parents):
        body = bodies.pop(key)
        time = machine_time(body.get("created_at")) or time
        sender = as_name(body.get("sender")).lower()
        yield from unread_blocks(f"{where}, message {key}", body.get("content"))
        if (text := _claude_text(body)) and sender in _CLAUDE_ROLES:
            if sender == "assistant":
                text = _PLACEHOLDER.sub("", without_tags(text, "antThinking", "antthinking")).strip()
            yield Message(name, key, _CLAUDE_ROLES[sender], text, time) if text else Gone(name, key)
        elif text:
            yield Skip(f"{where}, message {key}", f'unknown sender "{sender[:40]}"')
    for key in bodies:
        yield Gone(name, key)


def _claude_parents(bodies: dict[str, Json]) -> dict[str, str | None]:
    """A message with no usable link follows the one before it, as all do in older exports."""
    parents: dict[str, str | None] = {}
    previous = None
    for key, body in bodies.items():
        parent = as_name(body.get("parent_message_uuid"))
        parents[key] = None if parent == _CLAUDE_ROOT else parent if parent in bodies else previous
        previous = key
    return parents


def _claude_text(body: Json) -> str:
    blocks = as_list(body.get("content"))
    return clean(text_of(blocks) if blocks else _PLACEHOLDER.sub("", as_text(body.get("text"))))


def _format(name: str) -> ChatFormat:
    def is_export(path: Path, head: str = "") -> bool:
        return _maker_of(path) == name

    return ChatFormat(name, read, global_ids=True, is_folder=is_export, is_file=is_export)


CHATGPT, CLAUDE = _format("chatgpt"), _format("claude")
