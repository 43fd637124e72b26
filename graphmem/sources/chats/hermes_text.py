"""Finding what was really said in a Hermes row, among all that Hermes wraps around it."""

import re

from graphmem.sources.chats.fields import as_list, as_object, as_text, from_json, text_of, without_tags
from graphmem.sources.jsonl import Json

_JSON_PREFIX = "\0json:"
_SUMMARY_STARTS = ("[CONTEXT COMPACTION", "[CONTEXT SUMMARY]:")
_SUMMARY_END = "--- END OF CONTEXT SUMMARY"
_PRIOR_START, _PRIOR_END = "[PRIOR CONTEXT", "[END OF PRIOR CONTEXT"
_SKILL_START = "[IMPORTANT: The user has invoked the "
_MACHINE_TURNS = (
    "[System: ",
    "[SYSTEM: ",
    "[IMPORTANT: Background process ",
    "[IMPORTANT: MCP servers ",
    "[Your active task list was preserved",
)
_LEADING_NOTE = re.compile(
    r"\s*\[(?:System note: |Replying to|Triggering message id: |The user (?:sent|attached) "
    r"|If you need a closer look).*?\](?:\n(?=[\n\[])|\Z)",
    re.S,
)
_SENDER_WITH_ID = re.compile(r"\[([^\]|\n]{1,100})\|[^\]\n]{0,100}\]\n")
_SENDER = re.compile(r"\[([^\]\n]{1,100})\] ")


def content_of(row: Json) -> str:
    content = row["content"]
    if isinstance(content, bytes):
        content = content.decode("utf-8", "replace")
    text = "" if content is None else str(content)
    if text.startswith(_JSON_PREFIX):
        text = text_of(from_json(text.removeprefix(_JSON_PREFIX)))
    if not text.strip():
        items = map(as_object, as_list(from_json(row["codex_message_items"])))
        text = text_of([text_of(item.get("content")) for item in items if not _is_commentary(item)])
    return text.strip()


def _is_commentary(item: Json) -> bool:
    return as_text(item.get("phase")) in ("commentary", "analysis")


def is_summary(text: str) -> bool:
    return text.startswith((*_SUMMARY_STARTS, _PRIOR_START))


def beside_summary(text: str) -> str:
    """The real message that shares a row with a compaction summary, if any."""
    if text.startswith(_PRIOR_START):
        return text.partition("\n")[2].partition(_PRIOR_END)[0].strip()
    return text.partition(_SUMMARY_END)[2].partition("\n")[2].strip()


def typed_text(text: str, in_group: bool) -> tuple[str, str | None]:
    """What a person typed in a `user` row, and their name where the row gives it."""
    text = without_tags(text, "memory-context").strip()
    if text.startswith(_MACHINE_TURNS):
        return "", None
    if text.startswith(_SKILL_START):
        return _skill_instruction(text), None
    text = text.rpartition("\n\n[New message]\n")[2]
    position = 0
    while note := _LEADING_NOTE.match(text, position):
        position = note.end()
    text = text[position:].lstrip()
    if sender := _SENDER_WITH_ID.match(text) or (_SENDER.match(text) if in_group else None):
        return text[sender.end() :], sender[1]
    return text, None


def _skill_instruction(text: str) -> str:
    _, found, typed = text.rpartition("alongside the skill invocation: ")
    if found and " skill bundle," not in text.partition("\n")[0]:
        return typed.partition("\n\n[Runtime note:")[0]
    return text.partition("\nUser instruction: ")[2].partition("\n\n[Loaded as part of the ")[0]
