"""What was really written in a period: the new words of each line, less what was done in bulk."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from statistics import median
from typing import NamedTuple

from graphmem.core import dates
from graphmem.core.dates import Instant, Period
from graphmem.core.names import fold, note_title, relation_name
from graphmem.core.past import BulkChange
from graphmem.core.patterns import lazy
from graphmem.past import queries
from graphmem.past.reader import Reader
from graphmem.query.bookkeeping import bookkeeping
from graphmem.store.line_dates import WrittenLine, lines_written
from graphmem.store.passages import Passage, first_versions
from graphmem.text.links import replace_links
from graphmem.text.markdown import PROPERTIES_BOUNDARY
from graphmem.text.name_matching import WORD
from graphmem.text.titles import DATED_TITLE

_SAME_IN, _ALIKE_IN = 3, 5
"""A change is made in bulk if so many notes get the same words on one day, or the same but for names."""
_FIRST_IMPORT, _IMPORT, _IMPORT_IN_A_DAY = 10, 30, 50
"""So many notes that appear together were brought from elsewhere."""
_SWEEP = 50
"""So many notes that are changed together were changed by a program, whatever it wrote in each."""
_MINUTE = 60 * dates.SECOND

_UNREAD = lazy(r"https?://\S+|<[^<>]*+>|(?<!\S)\^[\w-]+$|^\W*+(?:\[.\]|\d+[.)])|[✅➕] ?[\d-]{10}")
_PROPERTY = lazy(r"([^\s:#-][^:]*):(?: |$)")
_FIELD = lazy(r"\W*+([^:.!?]{1,60})::")


class Written(NamedTuple):
    passage: Passage
    note: int
    text: str
    """As the reader may see it."""
    said: Period
    key: str | None
    """The property or field that the line belongs to."""
    words: list[str]
    """Those that it added."""
    is_repeat: bool
    """Some note had the line already: it came with a copy or a template, or is a habit."""


def words_of(line: str) -> list[str]:
    read = replace_links(line, lambda link: " " if link.is_embed else f" {note_title(link.label)} ")
    return WORD.findall(_UNREAD.sub(" ", read).lower())


def key_of(passage: Passage, line: str) -> str | None:
    if passage.note_id and PROPERTIES_BOUNDARY.match(passage.text) and not passage.heading:
        return _property_keys(passage.text).get(line.strip())
    field = _FIELD.match(line) if "::" in line else None
    return field and relation_name(field[1])


@lru_cache(maxsize=64)
def _property_keys(block: str) -> dict[str, str | None]:
    keys, key = {}, None
    for line in block.splitlines():
        if found := _PROPERTY.match(line):
            key = relation_name(found[1])
        keys[line.strip()] = key
    return keys


def _value(line: str, key: str | None) -> str:
    return line.partition(":")[2] if key and (_PROPERTY.match(line) or "::" in line) else line


def as_shown(line: str, key: str | None) -> str:
    """An item of a property's list makes sense only with the property's name."""
    if not key or "::" in line:
        return line
    value = _value(line, key).strip().removeprefix("- ").replace('"', "")
    return f"{key.replace('_', ' ')}: {value}"


def is_diary(passage: Passage) -> bool:
    """A message, a daily note or the record of one day."""
    return passage.note_id is None or DATED_TITLE.search(fold(note_title(passage.source))) is not None


class Writing:
    def __init__(self, reader: Reader, period: Period) -> None:
        self._reader, self._view, self._period = reader, reader.view, period
        begun = first_versions(reader.view)
        self._begun = {note: at for note, at in begun.items() if not reader.hides(note)}
        new = {note: at for note, at in self._begun.items() if period.start <= at <= period.last}
        self._brought = self._brought_in(new)
        self.new = {note: at for note, at in new.items() if note not in self._brought}
        self.lines = self._outside_sweeps(self._one_by_one(list(self._added())))

    def bulk(self) -> list[BulkChange]:
        """The days on which many notes appeared, or were changed with nothing written in them."""
        worked = {(line.note, self._reader.day(line.said)) for line in self.lines}
        touched = {
            (note, self._day(at))
            for note, at in queries.edits(self._view, self._period)
            if note in self._begun
        }
        edited = Counter(day for _, day in touched - worked)
        added = Counter(self._day(self._begun[note]) for note in self._brought)
        found = [BulkChange(day, "added", count) for day, count in added.items()]
        found += (BulkChange(day, "edited", count) for day, count in edited.items() if count >= _ALIKE_IN)
        return sorted(found, key=lambda change: change.date)

    def came_in_bulk(self, note: int, at: Instant) -> bool:
        return note in self._brought and at == self._begun[note]

    def _day(self, at: Instant) -> str:
        return self._reader.day(dates.moment(at))

    def _brought_in(self, new: dict[int, Instant]) -> set[int]:
        """A whole vault's first commit, a copied folder, a plugin's import, or `created` stamped on all."""
        by_day: dict[str, list[int]] = defaultdict(list)
        by_minute: dict[int, list[int]] = defaultdict(list)
        for note, at in new.items():
            by_day[self._day(at)].append(note)
            if self._has_clock(at):
                by_minute[at // _MINUTE].append(note)
        groups = [notes for notes in by_day.values() if len(notes) >= _IMPORT_IN_A_DAY]
        groups += (notes for minute, notes in by_minute.items() if self._is_import(minute, len(notes)))
        namings = self._view.names.namings(note for notes in groups for note in notes)
        # A day's own note was written on that day, whatever else arrived.
        return {
            note
            for notes in groups
            for note in notes
            if self._has_clock(new[note]) or not DATED_TITLE.search(fold(namings[note].title))
        }

    def _has_clock(self, at: Instant) -> bool:
        """False for a note that is dated by its name or by a `created` day."""
        return at != dates.midnight(dates.to_datetime(at, self._view.zone).date(), self._view.zone)

    def _is_import(self, minute: int, count: int) -> bool:
        if not _FIRST_IMPORT <= count < _IMPORT:
            return count >= _IMPORT
        older = sum(at // _MINUTE < minute and self._has_clock(at) for at in self._begun.values())
        return 2 * older < count

    def _added(self) -> Iterator[Written]:
        """A reworded line counts for the words that the lines which it replaced did not have."""
        fresh = set(lines_written(self._view, self._period))
        found = lines_written(self._view, self._period, repeats=True)
        lines = [line for line in found if not self.came_in_bulk(line.note_id, line.said.start)]
        passages = self._reader.passages({line.passage_id for line in lines})
        edits: dict[tuple[int, Instant], list[WrittenLine]] = defaultdict(list)
        for line in lines:
            if line.passage_id in passages and self._reader.is_owners(passages[line.passage_id]):
                edits[line.note_id, line.said.start].append(line)
        before: dict[tuple[int, Instant], set[str]] = defaultdict(set)
        for note, at, text in queries.replaced_texts(self._view, {note for note, _ in edits}, self._period):
            before[note, at].update(text.splitlines())
        unread = bookkeeping(self._view)
        for edit, own in edits.items():
            sections = {line.passage_id for line in own}
            gone = before[edit].difference(*(passages[each].text.splitlines() for each in sections))
            # A canvas writes its cards' line breaks as `\n`.
            old = Counter(word for line in gone for word in words_of(line.replace("\\n", " ")))
            for line in own:
                passage = passages[line.passage_id]
                key = key_of(passage, line.text)
                text = "" if key in unread else self._reader.line(passage, line.text)
                if words := _without(words_of(_value(text, key)), old):
                    yield Written(passage, line.note_id, text, line.said, key, words, line not in fresh)

    def _one_by_one(self, lines: list[Written]) -> list[Written]:
        """Without the changes that many notes got on the same day."""
        shapes = [(self._reader.day(line.said), *self._shapes(line)) for line in lines]
        same: dict[tuple[str, str], set[int]] = defaultdict(set)
        alike: dict[tuple[str, str], set[int]] = defaultdict(set)
        for line, (day, words, shape) in zip(lines, shapes, strict=True):
            same[day, words].add(line.note)
            alike[day, shape].add(line.note)
        kept = []
        for line, (day, words, shape) in zip(lines, shapes, strict=True):
            is_first = line.said.start == self._begun.get(line.note)
            is_same = len(same[day, words]) >= _SAME_IN
            # New notes are expected to have the same properties, and to link to the same things.
            if (is_first and line.key) or not (is_same or (shape and len(alike[day, shape]) >= _ALIKE_IN)):
                kept.append(line)
        return kept

    def _outside_sweeps(self, lines: list[Written]) -> list[Written]:
        """Of the notes in a sweep, only one that got far more than the others was worked on."""
        sizes: dict[int, Counter[int]] = defaultdict(Counter)
        for line in lines:
            if line.said.start != self._begun.get(line.note):
                sizes[line.said.start // _MINUTE][line.note] += len(line.words)
        usual = {minute: median(own.values()) for minute, own in sizes.items() if len(own) >= _SWEEP}
        swept = {
            (minute, note)
            for minute in usual
            for note, size in sizes[minute].items()
            if size < 3 * usual[minute]
        }
        return [line for line in lines if (line.said.start // _MINUTE, line.note) not in swept]

    def _shapes(self, line: Written) -> tuple[str, str]:
        """Its new words; and what is left without a property's value, links, numbers and the note's title."""
        words = f"{line.key}: {' '.join(line.words)}"
        if line.key:
            return words, f"{line.key}:" * (line.said.start != self._begun.get(line.note))
        unnamed = replace_links(line.text, lambda _: " ").lower()
        unnamed = unnamed.replace(note_title(line.passage.source).lower(), " title ")
        return words, " ".join(word for word in words_of(unnamed) if not any(map(str.isdigit, word)))


def _without(words: list[str], old: Counter[str]) -> list[str]:
    """Each old word is used up once."""
    kept = []
    for word in words:
        if old.get(word):
            old[word] -= 1
        else:
            kept.append(word)
    return kept
