"""Reading one note as Obsidian and Dataview do."""

import re
from datetime import tzinfo
from functools import lru_cache
from itertools import accumulate

from graphmem.core import limits
from graphmem.core.errors import InputError
from graphmem.core.names import relation_name
from graphmem.core.recalled import without_recalled
from graphmem.sources.vault.blocks import Heading, read_blocks
from graphmem.sources.vault.canvas import read_canvas
from graphmem.sources.vault.fields import find_fields
from graphmem.sources.vault.findings import Findings, check_marks
from graphmem.sources.vault.note_types import Note
from graphmem.sources.vault.properties import Entry, end_of_properties, read_properties
from graphmem.sources.vault.sections import split_sections
from graphmem.sources.vault.spans import Spans, has_placeholder, read_spans
from graphmem.sources.vault.tags import find_tags
from graphmem.sources.vault.tasks import TASK_BOX, belongs_to_task, read_task
from graphmem.sources.vault.written_dates import date_in

_FIELD_OR_TASK = re.compile(r"::|\[.\][ \t\xa0]")
_DRAWING = re.compile(r"^##? Drawing[ \t]*\n+```(?:compressed-)?json\n(?:.*?\n```[ \t]*$|.*)\n?", re.M | re.S)
_UNCLOSED_PROPERTIES = re.compile(r"---[ \t]*\n[\w-]+:\s")
_GIT_CONFLICT = re.compile(r"^<{7}(?: |$)", re.M)
_LONGEST_RELATION = 200
_LONGEST_CACHED = 20_000

# Most edits leave the properties as they were.
_properties = lru_cache(maxsize=4096)(read_properties)


def read_note(path: str, text: str, zone: tzinfo) -> Note:
    """Reads the decoded text of a `.md` or `.canvas` file. InputError if it is broken or too large."""
    if path.lower().endswith(".canvas"):
        return read_canvas(text, zone)
    text = without_recalled(text)
    body_start = end_of_properties(text)
    check_marks(block := text[:body_start])
    read = _properties if body_start <= _LONGEST_CACHED else read_properties
    entries, warning = read(block) if block else ([], None)
    if not body_start and _UNCLOSED_PROPERTIES.match(text):
        warning = "line 1: the properties are not closed by a line of ---, so they were read as text"
    keys = {entry.keys[0].lower() for entry in entries if entry.keys}
    if "excalidraw-plugin" in keys:
        text = text[:body_start] + _DRAWING.sub("", text[body_start:])
    check_marks(text)

    findings = Findings(text, zone)
    note = findings.note
    note.generated = "graphmem" in keys
    if warning:
        note.broken_properties = True
        note.warnings.append(warning)
    _add_properties(findings, text[:body_start], entries, zone)

    blocks, headings = read_blocks(text[body_start:])
    if len(headings) > limits.NOTE_ITEMS:
        raise InputError(limits.too_many(limits.NOTE_ITEMS, "headings for a note"))
    spans = read_spans(" " * body_start + blocks)
    _add_body(findings, text, spans, zone)
    if "<<<<<<<" in text and "\n>>>>>>>" in text:
        _warn_of_conflict(findings, text[:body_start] + blocks)

    headings = [Heading(body_start + offset, level, title) for offset, level, title in headings]
    starts, note.sections = split_sections(text, spans.masked, body_start, headings)
    return findings.finish(starts, body_start)


def _add_properties(findings: Findings, block: str, entries: list[Entry], zone: tzinfo) -> None:
    line_starts = [0, *accumulate(len(line) + 1 for line in block.split("\n"))]
    dated: dict[str, str] = {}
    for keys, text, line in entries:
        if not text:
            continue
        offset = line_starts[line]
        relation = _relation(keys)
        if relation in ("created", "date"):
            dated.setdefault(relation, text)
        # Aliases in one string are split at commas, like an inline field's; a list's item is kept whole.
        as_inline = relation in ("aliases", "alias") and _is_plain_value(block, offset, keys[0])
        findings.add_value(offset, relation, text, as_inline)
        if "[" in text:
            for link in read_spans(text).links:
                findings.add_link(offset, link)
    findings.note.created = next(
        (period for key in ("created", "date") if key in dated and (period := date_in(dated[key], zone))),
        None,
    )


@lru_cache(maxsize=4096)
def _relation(keys: tuple[str, ...]) -> str:
    name = "_".join([key[:_LONGEST_RELATION] for key in keys])
    return "" if has_placeholder(name) else relation_name(name[:_LONGEST_RELATION])


def _is_plain_value(block: str, offset: int, key: str) -> bool:
    after = offset + len(key)
    return block.startswith(key, offset) and not block[after : after + 40].lstrip(": ").startswith("[")


def _add_body(findings: Findings, text: str, spans: Spans, zone: tzinfo) -> None:
    for link in spans.links:
        findings.add_link(link.start, link)
    for offset, tag in find_tags(spans):
        findings.add_tag(offset, tag)
    end = 0
    while found := _FIELD_OR_TASK.search(spans.masked, end):
        start = text.rfind("\n", 0, found.start()) + 1
        end = text.find("\n", found.start())
        if end < 0:
            end = len(text)
        line, masked = text[start:end], spans.masked[start:end]
        fields = find_fields(line, masked) if "::" in masked else []
        if TASK_BOX.match(masked):
            if task := read_task(line, masked, fields, zone):
                findings.add(start, task.relation, task.text, False, task.timing)
            fields = [field for field in fields if not belongs_to_task(field)]
        for field in fields:
            findings.add_value(start + field.start, relation_name(field.key), field.value, inline=True)


def _warn_of_conflict(findings: Findings, text_without_code: str) -> None:
    if found := _GIT_CONFLICT.search(text_without_code):
        findings.warn(found.start(), "an unresolved git conflict begins here; both sides were read")
