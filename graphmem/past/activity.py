"""What was worked on in a period."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from graphmem.core.dates import Instant, Period, moment, to_instant
from graphmem.core.names import fold
from graphmem.core.past import Activity, Conversation, Quote, WorkedNote
from graphmem.core.results import Fact
from graphmem.core.vocabulary import COMPLETED_TASK, DONE_TASK, OPEN_TASK
from graphmem.past import queries
from graphmem.past.copies import copied_tasks
from graphmem.past.reader import Reader
from graphmem.past.topics import Topics
from graphmem.past.writing import Writing, Written, as_shown, words_of
from graphmem.store.facts import FactFilter
from graphmem.store.passages import Passage

_MORE_THAN_A_GREETING = 5
_PLANS = ("plans_to", "considers")


def activity(reader: Reader, asked: Period) -> Activity:
    ends = dict.fromkeys(reader.day(moment(at)) for at in (asked.start, asked.last))
    label = asked.label or " to ".join(ends)
    if (period := reader.so_far(asked)) is None:
        return Activity(label)
    writing = Writing(reader, period)
    notes = _notes(reader, writing)
    messages = reader.messages(period)
    people, topics = Topics(reader).count(writing.lines, messages) if writing.lines or messages else ([], [])
    tasks = [*_ticked(reader, period, writing), *_kept_plans(reader, period)]
    return Activity(
        label,
        notes,
        [note.path for note in notes if note.is_new],
        sorted(tasks, key=lambda task: task.said_at),
        people,
        topics,
        _conversations(reader, messages),
        writing.bulk(),
    )


def _notes(reader: Reader, writing: Writing) -> list[WorkedNote]:
    lines: dict[int, list[Written]] = defaultdict(list)
    for line in writing.lines:
        if not line.is_repeat:
            lines[line.note].append(line)
    # A note that was begun with no words of its own has only its first passage to say whose it is.
    bare = {queries.first_passage(reader.view, note) or 0 for note in writing.new if note not in lines}
    owned = {passage.note_id or 0 for passage in reader.passages(bare).values() if reader.is_owners(passage)}
    notes = []
    namings = reader.view.names.namings({*lines, *owned})  # it also has whatever was merged into them
    for note in {*lines, *owned}:
        own, naming = lines[note], namings[note]
        days = sorted({reader.day(line.said) for line in own}) or [reader.day(moment(writing.new[note]))]
        if naming.paths:
            path, name = reader.name(naming.paths[-1]), reader.name(naming.title)
            work = (sum(len(line.words) for line in own), len(days), days[0], days[-1])
            states = (note in writing.new, naming.path_at(reader.until) is None)
            notes.append(WorkedNote(path, name, *work, *states, _longest(reader, own)))
    return sorted(notes, key=lambda note: (-note.words, -note.days, note.path))


def _longest(reader: Reader, lines: Sequence[Written]) -> Quote | None:
    for line in sorted(lines, key=lambda line: (line.key is not None, -len(line.words))):
        if words := reader.words(as_shown(line.text, line.key)):
            return reader.quote(words, line.passage, line.said)
    return None


def _conversations(reader: Reader, messages: Sequence[Passage]) -> list[Conversation]:
    by_source: dict[str, list[Passage]] = defaultdict(list)
    for message in filter(reader.is_owners, messages):
        by_source[message.source].append(message)
    found = []
    for own in by_source.values():
        sizes = [len(words_of(message.text)) for message in own]
        first = own[next((place for place, size in enumerate(sizes) if size >= _MORE_THAN_A_GREETING), 0)]
        quote = reader.quote(reader.words(reader.whole(first)), first, first.said)
        found.append(Conversation(quote.source, len(own), sum(sizes), quote))
    return sorted(found, key=lambda conversation: -conversation.words)


def _ticked(reader: Reader, period: Period, writing: Writing) -> Iterator[Quote]:
    """A ticked task that is reworded, or moved or copied to another note, is not finished a second time."""
    facts = reader.facts(FactFilter(changed_during=period, relations=[OPEN_TASK, DONE_TASK, COMPLETED_TASK]))
    ended: dict[tuple[str, int | str, Instant], int] = defaultdict(int)
    for fact in facts:
        if fact.valid_to:
            for key in (fact.subject_id, fold(fact.object)):
                ended[fact.relation, key, to_instant(fact.valid_to)] += 1
    dated = {(fact.subject_id, fold(fact.object)) for fact in facts if fact.relation == COMPLETED_TASK}
    ticked = [
        fact
        for fact in facts
        if fact.relation != OPEN_TASK and period.start <= to_instant(fact.valid_from) <= period.last
    ]
    copied = copied_tasks(reader, ticked)
    for fact in ticked:
        at, evidence = to_instant(fact.valid_from), fact.sources[0]
        if fact.id in copied:
            continue
        if fact.relation == DONE_TASK:
            if writing.came_in_bulk(fact.subject_id, at) or (fact.subject_id, fold(fact.object)) in dated:
                continue
            keys = [(DONE_TASK, key, at) for key in (fold(fact.object), fact.subject_id)]
            if not _was_open(fact, ended) and (earlier := next(filter(ended.get, keys), None)):
                ended[earlier] -= 1
                continue
        if evidence.origin in reader.view.rules.trusted:
            yield reader.quote_of_fact(fact.object, fact, evidence, moment(at))


def _was_open(fact: Fact, ended: dict[tuple[str, int | str, Instant], int]) -> bool:
    return (OPEN_TASK, fold(fact.object), to_instant(fact.valid_from)) in ended


def _kept_plans(reader: Reader, period: Period) -> Iterator[Quote]:
    for fact in reader.facts(FactFilter(changed_during=period, relations=_PLANS)):
        end = fact.valid_to and to_instant(fact.valid_to)
        if fact.status == "kept" and fact.ending and end and period.start <= end <= period.last:
            yield reader.quote_of_fact(fact.object, fact, fact.ending, moment(end))
