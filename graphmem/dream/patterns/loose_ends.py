"""What was marked to do and then left: to-do tags, tasks in old daily notes, and schedules that lapsed."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from graphmem import languages
from graphmem.core.findings import Finding, Thing
from graphmem.core.names import fold
from graphmem.core.vocabulary import COMPLETED_TASK, DONE_TASK, OPEN_TASK, TAGGED
from graphmem.core.wording import counted
from graphmem.dream.patterns.activity import MONTH, MOST_CITED, Activity, cited_claims
from graphmem.dream.patterns.corpus import Corpus, Day, month_of, written
from graphmem.dream.patterns.notes import quoting
from graphmem.dream.patterns.queries import ClaimRow, quotes_of
from graphmem.dream.patterns.words import CLOSED_STATES
from graphmem.text.date_mentions import find_date
from graphmem.text.dates import maybe_date

_TODO_TAGS = languages.words("todo_tags")
_PUT_OFF = re.compile(languages.bounded("someday_words"))
_GAP = re.compile(rf"\b(?:TODO|FIXME|TBD)(?::|\W*$)|^\W*TODO\b|(?i:{languages.bounded('gap_marks')})")
_TASK_DATE = re.compile(r" \((?:due|scheduled|start) [^()]+\)")
_BOX = re.compile(r"\W*(?:\d+[.)] )?\[.\]")
_SCHEDULE = re.compile(r"(?<!^sr)_due$|^next_review|^review_(?:date|on|by)$")
_GRACE = 14
_BACKLOG = 10
_MOST_NAMED = 3
_ROUTINE_DAYS = 5
_FEWEST_SCHEDULED = 3


def _is_pending(tag: str) -> bool:
    parts = tag.split("/")
    return parts[0] in _TODO_TAGS and not (_PUT_OFF.search(tag) or parts[-1] in CLOSED_STATES)


def marked_to_do(corpus: Corpus, activity: Activity) -> Iterator[Finding]:
    """A tag such as `#todo/today` goes on saying "today", and nothing else shows how long it has."""
    marks = [each for each in corpus.in_notes if each.relation == TAGGED and _is_pending(fold(each.text))]
    marks.sort(key=lambda each: (each.said_at, each.id))
    lines = quotes_of(corpus.view, (each.id for each in marks))
    names_a_time = cache(lambda tag: bool(find_date(re.sub("[/_-]", " ", tag), corpus.view.zone, corpus.at)))
    for is_timed, patience, age in ((True, _GRACE, "two weeks"), (False, 2 * MONTH, "two months")):
        old: dict[int | None, ClaimRow] = {}
        for each in marks:
            is_old = (
                names_a_time(each.text) == is_timed and corpus.day(each.said_at) <= corpus.today - patience
            )
            if is_old and not _BOX.match(lines[each.id]):  # on a task, the box says whether it is done
                old.setdefault(each.file, each)
        # Many notes with a plain mark are a backlog, in which age means nothing.
        if old and (is_timed or len({each.file for each in marks}) <= _BACKLOG):
            yield _still_tagged(corpus, list(old.values()), age, 0.6 if is_timed else 0.45)


def _still_tagged(corpus: Corpus, old: list[ClaimRow], age: str, worth: float) -> Finding:
    """It is told again only once the oldest has been dealt with."""
    tags = [corpus.thing(tag) for tag in dict.fromkeys(fold(each.text) for each in old)]
    named = [part for tag in tags[:_MOST_NAMED] for part in (" or ", tag)][1:]
    named += [" or the like"] * (len(tags) > _MOST_NAMED)
    first = corpus.note_of(old[0])
    since = corpus.when(first, corpus.day(old[0].said_at))
    oldest = (". The oldest is ", first.thing, since) if first.shows(corpus.day(old[0].said_at)) else ()
    sentence = (
        (first.thing, f"{since} is still tagged ", *named, ".")
        if len(old) == 1
        else (f"{len(old)} notes over {age} old are still tagged ", *named, *oldest, ".")
    )
    return Finding(
        "loose end", (old[0].file or 0, tags[0].name), sentence, (tags[0],), worth, cited_claims(old)
    )


def gaps_left(corpus: Corpus, activity: Activity) -> Iterator[Finding]:
    """Places in the text that say that they are unfinished, which no list of tasks shows."""
    gaps = [
        (line, note)
        for note in corpus.notes.values()
        if note.id not in corpus.clippings and note.began <= corpus.today - 2 * MONTH
        for line in note.lines
        if _GAP.search(line.written)
        and _GAP.search(line.prose)
        and not (_BOX.match(line.written) or line.is_quoted or _PUT_OFF.search(line.written.lower()))
        and line.day <= corpus.today - 2 * MONTH
    ]
    latest_first = sorted(
        {note.id: (line, note) for line, note in gaps}.values(), key=lambda gap: -gap[0].day
    )
    if latest_first:
        (line, note), count = latest_first[0], len(latest_first)
        sentence = (
            (note.thing, f"{corpus.when(note, line.day)} still has a place marked as unfinished.")
            if count == 1
            else (f"{count} notes over two months old still have a place marked as unfinished.",)
        )
        # It is told again when their number has doubled.
        finding = Finding("loose end", ("gaps", count.bit_length()), sentence, (note.thing,), 0.4)
        yield quoting(finding, [line for line, _ in latest_first[:MOST_CITED]])


def tasks_left_behind(corpus: Corpus, activity: Activity) -> Iterator[Finding]:
    """Nobody opens an old daily note. A task with a date is `overdue`'s, and a daily one is a template's."""
    copies: dict[str, list[ClaimRow]] = defaultdict(list)
    for each in corpus.in_notes:
        if each.relation in (OPEN_TASK, DONE_TASK, COMPLETED_TASK):
            copies[fold(each.text)].append(each)
    left = [
        max(own, key=lambda each: each.said_at)
        for text, own in copies.items()
        if len(own) < _ROUTINE_DAYS
        and not _TASK_DATE.search(text)
        and all(
            each.relation == OPEN_TASK
            and corpus.is_dated(each.note or 0)
            and corpus.today - 3 * MONTH < corpus.day(each.said_at) <= corpus.today - _GRACE
            for each in own
        )
    ]
    if not left:
        return
    left.sort(key=lambda each: (-each.said_at, each.id))
    note, days = corpus.note_of(left[0]).thing, [corpus.day(each.said_at) for each in left]
    sentence = (
        ("A task was left open in ", note, ": ", Thing(left[0].text))
        if len(left) == 1
        else (
            f"{len(left)} tasks were left open in dated notes",
            f" from {written(days[-1])} to {written(days[0])}.",
        )
    )
    yield Finding("loose end", ("tasks", month_of(days[0])), sentence, (note,), 0.55, cited_claims(left))


def lapsed_schedules(corpus: Corpus, activity: Activity) -> Iterator[Finding]:
    """Reviews that a property schedules, such as `next-review`, are one finding however many notes have it.

    Not `sr-due`: its plugin shows that queue all day.
    """
    due: dict[str, list[tuple[Day, ClaimRow]]] = defaultdict(list)
    schedules = {relation for relation in corpus.keys if _SCHEDULE.search(relation)}
    for each in corpus.in_notes:
        if each.relation in schedules and (period := maybe_date(each.text, corpus.view.zone)):
            due[each.relation].append((corpus.day(period.last), each))
    for relation, dated in due.items():
        late = sorted(entry for entry in dated if entry[0] <= corpus.today - _GRACE)
        if len(late) >= _FEWEST_SCHEDULED:
            oldest = late[0][1]
            key_as_written = quotes_of(corpus.view, [oldest.id])[oldest.id].partition(":")[0]
            name, first = Thing(key_as_written or relation), corpus.note_of(oldest).thing
            sentence = (
                *(f"{len(late):,} of the {counted(len(dated), 'note')} with ", name),
                *(" are two weeks or more past that date. The longest overdue is ", first),
                f", since {written(late[0][0])}.",
            )
            key = (relation, oldest.file or 0)
            yield Finding("loose end", key, sentence, (name,), 0.5, cited_claims([each for _, each in late]))
