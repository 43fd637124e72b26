"""Tasks, with their dates in the Tasks plugin's emoji or in Dataview's fields."""

import re
from datetime import tzinfo
from typing import NamedTuple

from graphmem.core import dates
from graphmem.core.dates import Period
from graphmem.core.names import relation_name, tidy
from graphmem.core.statements import UNDATED, Timing
from graphmem.core.vocabulary import COMPLETED_TASK, DONE_TASK, OPEN_TASK
from graphmem.sources.vault.fields import Field, without_comments
from graphmem.sources.vault.spans import COMMENT, has_placeholder, read_spans
from graphmem.sources.vault.written_dates import date_in

TASK_BOX = re.compile(
    r"[ \t>]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)++\[(?P<status>[^\d\n\[\]\x00-\x02])\][ \t\xa0]"
)

_DATE_SIGNS = {
    "➕": "created",
    "🛫": "start",
    "⏳": "scheduled",
    "⌛": "scheduled",
    "📅": "due",
    "📆": "due",
    "🗓": "due",
    "✅": "completion",
    "❌": "cancelled",
}
_OWN_KEYS = {*_DATE_SIGNS.values(), "done", "repeat", "priority", "id", "depends_on", "on_completion"}
_SHOWN_DATES = ("due", "scheduled", "start")
_DATE = r"\d{1,4}[-./]\d\d?[-./]\d{1,4}|\d{4}年\d\d?月\d\d?日|\d\d? \w{3,9} \d{4}|\w{3,9} \d\d?, \d{4}"
_SIGN = re.compile(
    rf"(?P<sign>[{''.join(_DATE_SIGNS)}])\ufe0f?\s*(?P<date>{_DATE}|\x02+)"
    r"|[🔺⏫🔼🔽⏬]\ufe0f?|🔁\ufe0f?\s*every[a-zA-Z0-9, !]*|🏁\ufe0f?\s*(?:keep|delete)"
    r"|(?:🆔|⛔)\ufe0f?\s*[a-zA-Z0-9_-]+(?:, ?[a-zA-Z0-9_-]+){0,99}(?=\s*(?:$|[^\w\s]))"
)
_OBSIDIAN_COMMENT = re.compile(r"%%.*?(?:%%|$)")


class Task(NamedTuple):
    relation: str
    text: str
    timing: Timing


def belongs_to_task(field: Field) -> bool:
    """Whether a field on a task's line describes the task rather than the note."""
    return relation_name(field.key) in _OWN_KEYS


def read_task(line: str, masked: str, fields: list[Field], zone: tzinfo) -> Task | None:
    """The task on a line, unless it is cancelled or has no text."""
    box = TASK_BOX.match(masked)
    if box is None or box["status"] == "-":
        return None
    stated: dict[str, Period] = {}
    dropped = [(0, box.end()), *(found.span() for found in _OBSIDIAN_COMMENT.finditer(masked))]
    for field in filter(belongs_to_task, fields):
        key = relation_name(field.key)
        if period := date_in(field.value, zone):
            stated[key] = period
        if period or key not in _SHOWN_DATES:  # a date that cannot be read stays in the text
            dropped.append((field.start, field.end))
    for found in _SIGN.finditer(masked):
        if found["sign"]:
            if not (period := date_in(line[found.start("date") : found.end()], zone)):
                continue
            stated[_DATE_SIGNS[found["sign"]]] = period
        dropped.append(found.span())
    text = _plain_text(line, masked, dropped)
    if not text or has_placeholder(text):
        return None
    if box["status"] in "xXхХ":  # Latin or Cyrillic
        done = stated.get("completion") or stated.get("done")
        return Task(COMPLETED_TASK, text, Timing(start=done)) if done else Task(DONE_TASK, text, UNDATED)
    for key in _SHOWN_DATES:
        if period := stated.get(key):
            text += f" ({key} {dates.show(period.start, period.label, zone)})"
    return Task(OPEN_TASK, text, UNDATED)


def _plain_text(line: str, masked: str, dropped: list[tuple[int, int]]) -> str:
    """The task's own words, with each link as it is displayed, so that moving a note rewords no task."""
    marks = list(masked)
    for start, end in dropped:
        marks[start:end] = COMMENT * (end - start)
    text = without_comments(line, "".join(marks))
    pieces, done = [], 0
    for link in read_spans(text).links:
        if link.start >= done and link.target is not None:
            pieces += [text[done : link.start], link.label]
            done = link.end
    return tidy("".join(pieces) + text[done:])
