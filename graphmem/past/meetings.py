"""Who came up in the record of some days: in daily notes, the notes of meetings, and chats."""

from collections.abc import Iterator

from graphmem.core.dates import Period
from graphmem.core.past import Topic
from graphmem.past.reader import Reader
from graphmem.past.topics import MEETING, Topics
from graphmem.past.writing import Writing, Written, is_diary, key_of
from graphmem.store.names import Naming
from graphmem.store.passages import passages_of_note
from graphmem.text.date_mentions import find_date
from graphmem.text.titles import DATED_TITLE


def people_met(reader: Reader, asked: Period) -> list[Topic]:
    """Not the authors on a reading list. A note with a day in its title is of that day, whenever written."""
    view = reader.view
    if (period := reader.so_far(asked)) is None:
        return []
    titled: set[int] = set()
    lines: list[Written] = []
    for note in view.names.everyone():
        has_date = note.path and DATED_TITLE.search(note.title)
        if has_date and (date := find_date(note.title, view.zone, view.now)) and date.is_firm:
            titled.add(note.id)
            if period.start <= date.periods[0].start <= period.last:
                lines += _lines_of(reader, note, date.periods[0])
    others = (line for line in Writing(reader, period).lines if line.note not in titled)
    lines += (line for line in others if line.key in MEETING or is_diary(line.passage))
    return Topics(reader).count(lines, reader.messages(period))[0]


def _lines_of(reader: Reader, note: Naming, day: Period) -> Iterator[Written]:
    stored = passages_of_note(reader.view, note.source_id or 0, note.id, reader.until)
    for passage in reader.passages(each.id for each in stored).values():
        for line in passage.text.splitlines():
            yield Written(passage, note.id, reader.line(passage, line), day, key_of(passage, line), [], False)
