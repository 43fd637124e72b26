"""The decisions in the lines of ordinary notes, and in messages."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import chain, takewhile
from typing import NamedTuple

from graphmem.core.dates import DAY, Period
from graphmem.core.names import note_title
from graphmem.core.past import Decision
from graphmem.core.patterns import lazy
from graphmem.past import decision_words, queries
from graphmem.past.copies import is_unique
from graphmem.past.reader import LONGEST_QUOTE, Reader
from graphmem.past.writing import is_diary, key_of, words_of
from graphmem.store.passages import Passage
from graphmem.text.date_mentions import DateMention, find_date
from graphmem.text.date_words import FOUR_DIGITS, WEEKDAY
from graphmem.text.markdown import cut, is_heading

_BEFORE_A_DAY = lazy(rf"^[\W_]*+(?:{WEEKDAY},? )?", re.I)
_YEAR_FIRST = lazy(r"^(\d{4})[-./年](\d\d)[-./月]?(\d\d)(?!\d)")
_LONGEST_DAY = 32
_LIST_ITEM = lazy(r"(?:[-*+]|\d+[.)]) ")
_MOST_BELOW = 4
_MENDED = 0.75


class _Line(NamedTuple):
    decision: Decision
    words: str
    is_unique: bool
    """It is in a note, and any other note that has it copied it."""


def in_lines(reader: Reader, decision_notes: set[int]) -> Iterator[tuple[Decision, str]]:
    passages = reader.passages(queries.passages_with(reader.view, decision_words.SEARCHED)).values()
    current = queries.standing(reader.view, (passage.id for passage in passages), reader.until)
    by_source: dict[str, list[_Line]] = defaultdict(list)
    for passage in sorted(passages, key=lambda passage: (passage.said.start, passage.id)):
        is_written = passage.said.start <= reader.until
        if is_written and passage.note_id not in decision_notes and reader.is_owners(passage):
            own = by_source[passage.source]
            # Only a later version of a note rewords a line. One that was deleted was still decided.
            older = {place for place, each in enumerate(own) if each.decision.quote.passage not in current}
            for line in _in_passage(reader, passage):
                same = next((at for at in older if _is_reworded(own[at].decision, line.decision)), None)
                if same is None:
                    own.append(line)
                else:
                    older.remove(same)
                    own[same] = _first_said_in(own[same], line)
    for decision, words, _ in _without_copies(chain.from_iterable(by_source.values()), current):
        is_removed = decision.quote.passage not in current
        yield replace(decision, status="removed") if is_removed else decision, words


def _first_said_in(old: _Line, new: _Line) -> _Line:
    first = min(old.decision.quote, new.decision.quote, key=lambda quote: quote.said_at)
    quote = replace(new.decision.quote, date=first.date, said_at=first.said_at)
    return new._replace(decision=replace(new.decision, quote=quote))


def _without_copies(lines: Iterable[_Line], current: set[int]) -> list[_Line]:
    """A line that was copied or moved is of its first day, and of the first note that still has it."""
    kept: dict[Hashable, _Line] = {}
    for place, line in enumerate(sorted(lines, key=lambda line: line.decision.quote.said_at)):
        quote = line.decision.quote
        key = (quote.text, line.decision.reason) if line.is_unique else place
        first = kept.setdefault(key, line)
        if quote.passage in current and first.decision.quote.passage not in current:
            kept[key] = _first_said_in(first, line)
    return list(kept.values())


def _is_reworded(old: Decision, new: Decision) -> bool:
    """A day later, one other word may be the whole change of mind, so it must be spelled much the same."""
    ours, theirs = (words_of(each.quote.text) for each in (old, new))
    gone, come = (Counter(first) - Counter(second) for first, second in ((ours, theirs), (theirs, ours)))
    if old.quote.said_at == new.quote.said_at:
        return (gone + come).total() <= len(ours) / 2
    return SequenceMatcher(None, "".join(gone), "".join(come)).quick_ratio() >= _MENDED


def _in_passage(reader: Reader, passage: Passage) -> Iterator[_Line]:
    title, heading = note_title(passage.source), (passage.heading or "").rpartition(" > ")[2]
    is_log = passage.note_id is not None and any(map(decision_words.is_label, (heading, title)))
    lines = passage.text.split("\n")
    for place, line in enumerate(lines):
        is_listed = is_log and _LIST_ITEM.match(line) is not None
        if is_heading(line) or not (is_listed or decision_words.may_decide(line)):
            continue
        if (key := key_of(passage, line)) and key not in decision_words.LABELS:
            continue
        day = next(
            filter(None, (_date_before(reader, each) for each in (*_parents(lines, place), heading))), None
        )
        below = [
            reader.line(passage, each) for each in _under(line, lines[place + 1 : place + 2 * _MOST_BELOW])
        ]
        shown = reader.line(passage, line)
        if said := decision_words.read_decision(
            shown, below, is_diary(passage) or day is not None, is_listed
        ):
            start = line.find(said.sentence[:12])
            told = _date_with_year(reader, said.lead)  # "In May 2017 I decided" tells of that time
            when = told.periods[0] if told else day or passage.said_of(line[max(start, 0) :].strip())
            if when.start <= reader.until:
                reason = said.reason and cut(reader.name(said.reason), LONGEST_QUOTE)
                context = [reader.name(title), reader.name(heading)] if passage.note_id else []
                around = reader.words(shown) if passage.note_id else said.sentence
                quote = reader.quote(reader.name(said.text), passage, when)
                words = " ".join([around, reason or "", *context])
                yield _Line(Decision(quote, "line", reason), words, bool(passage.note_id) and is_unique(line))


def _under(line: str, later: Sequence[str]) -> list[str]:
    """What is nested under a list item; after a paragraph, the list or the line that follows."""
    later = [each for each in later if each.strip()]
    if _LIST_ITEM.match(line.lstrip()):
        depth = len(line) - len(line.lstrip())
        return list(takewhile(lambda each: len(each) - len(each.lstrip()) > depth, later))[:_MOST_BELOW]
    return list(takewhile(lambda each: _LIST_ITEM.match(each.lstrip()), later))[:_MOST_BELOW] or later[:1]


def _parents(lines: Sequence[str], place: int) -> Iterator[str]:
    """A line, and then the list items that it is nested in."""
    depth = len(lines[place]) + 1
    for line in filter(str.strip, reversed(lines[: place + 1])):
        if (indent := len(line) - len(line.lstrip())) < depth:
            depth = indent
            yield line
        if not depth:
            return


def _date_with_year(reader: Reader, text: str) -> DateMention | None:
    date = find_date(text, reader.view.zone, reader.until) if FOUR_DIGITS.search(text) else None
    return date if date and FOUR_DIGITS.search(text, date.start, date.end) else None


def _date_before(reader: Reader, text: str) -> Period | None:
    """An entry of a log begins with its own day, which is surer than that of the file."""
    # Whatever is joined to a day in digits, such as a time, is set apart.
    start = _YEAR_FIRST.sub(r"\1-\2-\3 ", _BEFORE_A_DAY.sub("", text))[:_LONGEST_DAY]
    date = _date_with_year(reader, start)
    if date is None or date.start > 0:
        return None
    day = date.periods[0]
    return day if day.end - day.start < 2 * DAY and day.start <= reader.until else None
