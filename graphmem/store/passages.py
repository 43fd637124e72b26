"""Reading passages, and the notes that they made up on a date."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from graphmem.core.dates import FOREVER, Instant, Period
from graphmem.core.line_dates import ALL_NEW, LineDates, Part
from graphmem.store.claims import source_name
from graphmem.store.database import as_list
from graphmem.store.view import View

if TYPE_CHECKING:
    from graphmem.store.ledger import Ledger


class StoredPassage(NamedTuple):
    """What an importer needs to recognise a passage."""

    id: int
    digest: int
    space: str
    text: str
    said: Period
    heading: str | None = None
    line_dates: LineDates = ALL_NEW


_STORED = "SELECT id, digest, space, text, said_at, said_label, heading, line_dates FROM "


def _stored(view: View, rows: str, **parameters: object) -> list[StoredPassage]:
    return [
        StoredPassage(passage, digest, space, text, Period(at, at, label), heading, LineDates.parse(dated))
        for passage, digest, space, text, at, label, heading, dated in view.query(
            _STORED + rows, **parameters
        )
    ]


def passages_of_note(view: View, source: int, note: int, at: Instant = FOREVER) -> list[StoredPassage]:
    """The passages that are in the note now, or were at an instant."""
    rows = "passage_during WHERE note_id = :note AND +source_id = :source"
    return _stored(view, rows, note=note, source=source, first=at, last=at)


def passages_of_message(view: View, space: str, key: int) -> list[StoredPassage]:
    return _stored(
        view, "current_passage WHERE message_key = :key AND space = :in_space", key=key, in_space=space
    )


def has_passage(view: View, space: str, digest: int) -> bool:
    sql = "SELECT 1 FROM current_passage WHERE digest = :digest AND space = :in_space"
    return view.query(sql, digest=digest, in_space=space).fetchone() is not None


@dataclass(frozen=True, slots=True)
class Passage:
    id: int
    text: str
    source: str
    """Its note's path, or its conversation."""
    said: Period
    """For a note, when this version of the section began. Some of its words may be older."""
    origin: str
    space: str
    source_id: int
    note_id: int | None
    heading: str | None
    conversation: str | None
    message_id: str | None
    role: str | None
    speaker: str | None
    utc_offset: int | None
    current: bool
    line_dates: LineDates = ALL_NEW

    def parts(self) -> Iterator[Part]:
        return self.line_dates.parts(len(self.text), self.said)

    def said_of(self, words: str | int) -> Period:
        """When a quote, or the character at an offset, was written. Of equal quotes, the last written."""
        if isinstance(words, int):
            return self.line_dates.latest(words, words + 1, self.said)
        spans = (
            [found.span() for found in re.finditer(re.escape(words), self.text)] if self.line_dates else []
        )
        return max(self.line_dates.latest(*span, self.said) for span in spans or [(0, len(self.text))])


@lru_cache(maxsize=1024)
def conversation_place(format_name: str, path: str, conversation: str) -> str:
    """How a conversation is named as a source: by its file, or else by the program that it was held in."""
    holder = Path(path).name if format_name in ("chat", "calendar") else format_name
    return f"{holder}: {conversation}" if conversation else holder


_WHOLE = """
    SELECT p.id, p.text, s.format, s.path, p.said_at, p.said_label, p.origin, p.space, p.source_id, p.note_id,
           p.heading, p.conversation, p.message_id, p.role, p.speaker, p.utc_offset,
           EXISTS (SELECT 1 FROM current_passage WHERE id = p.id), p.line_dates
    FROM visible_passage p JOIN source s ON s.id = p.source_id
    WHERE p.id IN (SELECT value FROM json_each(:ids))
"""


def passages_by_id(view: View, ids: Iterable[int]) -> dict[int, Passage]:
    rows = view.query(_WHOLE, ids=as_list(ids)).fetchall()
    notes = view.names.namings(row[9] for row in rows if row[9])
    passages = {}
    for row in rows:
        passage, text, format_name, path, said_at, label = row[:6]
        source = source_name(notes.get(row[9]), conversation_place(format_name, path, row[11]))
        details: tuple[Any, ...] = (*row[6:16], bool(row[16]), LineDates.parse(row[17]))
        passages[passage] = Passage(passage, text, source, Period(said_at, said_at, label), *details)
    return passages


ReadingOutcome = Literal["read", "aside", "part", "part aside", "redo", "follow-up", "followed"]
"""
read        a model has been through all of it
aside       it waits no longer, but a model could not read some or all of it
part        one stretch of a long passage has been read; `part aside` if it could not be
redo        it waits again, and the next reading takes the place of the earlier ones
follow-up   it waits again, to be read beside the facts that its request could not see
followed    that second reading is done
"""


class Stretch(NamedTuple):
    """Characters of a passage, counted with its secrets masked."""

    start: int
    stop: int


def add_reading(ledger: "Ledger", passage: int, outcome: ReadingOutcome, part: Stretch | None = None) -> None:
    start, stop = part or (None, None)
    ledger.append("reading", passage_id=passage, outcome=outcome, start=start, stop=stop)


_LAYOUTS = "SELECT note_id, at, sections IS NOT NULL FROM live_layout WHERE {} ORDER BY id DESC"
_LAYOUT_AT = "SELECT sections FROM live_layout WHERE note_id = :note AND at <= :at ORDER BY id DESC"
_TEXTS = """
    SELECT digest, text, space, EXISTS (SELECT 1 FROM unwithdrawn_passage WHERE id = p.id)
    FROM live_passage p WHERE note_id = :note
"""


def note_stays(view: View, note: int | None = None) -> dict[int, list[Period]]:
    """When each note, or one, was in its vault, in order. A later row overrides others from its date on."""
    overridden_from: dict[int, Instant] = {}
    stays: dict[int, list[Period]] = {}
    for each, at, is_there in view.query(
        _LAYOUTS.format("1" if note is None else "note_id = :note"), note=note
    ):
        until = overridden_from.get(each, FOREVER + 1)
        if is_there and at < until:
            own = stays.setdefault(each, [])
            own.insert(0, Period(at, own.pop(0).end if own and own[0].start == until else until))
        overridden_from[each] = min(at, until)
    return stays


def first_versions(view: View, notes: Iterable[int] | None = None) -> dict[int, Instant]:
    """When each note that the reader has any text of was begun, which may be before git had it."""
    among = "note_id IS NOT NULL" if notes is None else "note_id IN (SELECT value FROM json_each(:notes))"
    sql = f"SELECT note_id, min(said_at) FROM unwithdrawn_passage WHERE {among} GROUP BY note_id"
    written = dict(view.query(sql, notes=as_list(notes or ())))
    stays = note_stays(view) if written else {}
    return {note: min(at, stays[note][0].start) for note, at in written.items() if note in stays}


def notes_present(view: View, period: Period | None) -> set[int]:
    """The notes that have been read and are in their vault now, or were at some moment of a period."""
    first, last = (period.start, period.last) if period else (FOREVER, FOREVER)
    stays = note_stays(view).items()
    return {note for note, own in stays if any(each.start <= last and each.end > first for each in own)}


def text_at(view: View, note: int, at: Instant) -> str | None:
    """A note as it stood at an instant, without the sections of other spaces. None if it was not there."""
    (layout,) = view.query(_LAYOUT_AT, note=note, at=at).fetchone() or (None,)
    if layout is None:
        return None
    rows = view.within(None).query(_TEXTS, note=note).fetchall()
    # A passage that has changed its space or origin since is another row with the same text.
    readable = {text for _, text, space, stands in rows if stands and view.scope.sees(space)}
    texts = {digest: text for digest, text, _, _ in rows if text in readable}
    return "".join(texts[digest] + gap for digest, gap in json.loads(layout) if digest in texts)
