"""Finding what was really said in an OpenClaw message, among all that OpenClaw wraps around it."""

import re
from itertools import takewhile

from graphmem.sources.chats.fields import as_name, as_object, clean, from_json, text_of, without, without_tags
from graphmem.sources.jsonl import Json

_STAMP = re.compile(r"\A\s*\[[A-Za-z]{3} \d{4}-\d\d-\d\d \d\d:\d\d[^\]\n]{0,40}\] *")
_CONTEXT_MARKS = ("⟦openclaw:ctx⟧", "(untrusted metadata):", "(untrusted, for context):")
_TRAILING_CONTEXT = "Context: ⟦openclaw:ctx⟧"
_INTERNAL = ("<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>", "<<<END_OPENCLAW_INTERNAL_CONTEXT>>>")
_REPLY_DIRECTIVE = re.compile(r"\[\[ ?reply_to[^\]\n]{0,100}\]\]")
_CONTROL_REPLIES = ("NO_REPLY", "HEARTBEAT_OK")
_MACHINE_TURNS = (
    "[OpenClaw heartbeat poll]",
    "Read HEARTBEAT.md if it exists",
    "A new session was started via /new or /reset",
    "Pre-compaction memory flush",
    "[cron:",
)


def spoken(message: Json) -> tuple[str, str | None]:
    """The words of a message, empty if nobody said any, and the sender's name where it is given."""
    text = without(text_of(message.get("content")), *_INTERNAL)
    if message.get("role") == "assistant" and message.get("model") != "delivery-mirror":
        text = clean(_REPLY_DIRECTIVE.sub("", text))
        return "" if text in _CONTROL_REPLIES else text, None
    if message.get("role") != "user" or _is_from_machine(message):
        return "", None
    text = text.replace("Context:\n<active_memory_plugin>", "<active_memory_plugin>")
    text, sender = _without_context(_STAMP.sub("", without_tags(text, "active_memory_plugin")))
    text = clean(_STAMP.sub("", text))
    speaker = as_name(as_object(message.get("__openclaw")).get("senderName")) or sender
    return "" if text.startswith(_MACHINE_TURNS) else text, speaker or None


def _is_from_machine(message: Json) -> bool:
    kind = as_object(message.get("provenance")).get("kind")
    return kind in ("inter_session", "internal_system") or bool(message.get("runtimeContextCarrier"))


def _without_context(text: str) -> tuple[str, str]:
    """The text less each marked header and the block after it, and the sender that one of them names."""
    kept, sender = [], ""
    lines = iter(text.split("\n"))
    for line in lines:
        header = line.strip()
        if header == _TRAILING_CONTEXT:
            break
        if not header.endswith(_CONTEXT_MARKS):
            kept.append(line)
            continue
        first = next(lines, "").strip()
        if first.startswith("```"):
            block = as_object(from_json("\n".join(takewhile(lambda inner: inner.strip() != "```", lines))))
            if header.startswith("Sender"):
                sender = _name_of(block) or sender
            elif header.startswith("Conversation info"):
                sender = sender or _name_of(block.get("sender"))
        elif first:
            list(takewhile(str.strip, lines))
    return "\n".join(kept), sender


def _name_of(sender: object) -> str:
    fields = as_object(sender)
    return as_name(fields.get("name") or fields.get("label") or fields.get("username") or sender)
