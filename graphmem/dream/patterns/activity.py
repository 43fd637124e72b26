"""The days on which the owner wrote, and what came up on each."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, pairwise
from statistics import median_low
from typing import NamedTuple

from graphmem.dream.patterns.corpus import Corpus, Day, Topic
from graphmem.dream.patterns.queries import ClaimRow, PassageRow, passage_rows, prose_of, quotes_of
from graphmem.text.name_finder import NameFinder

MONTH = 31
YEAR = 365
MOST_CITED = 8

_BULK_NOTES = 15
_TIMES_USUAL = 5
_PAUSE_DAYS = 7
_LONE_DAYS = 2
_DIARY_SHARE = 0.25
_TEMPLATE_DAYS = 10
_TEMPLATE_SHARE = 0.85


class Mention(NamedTuple):
    """Where a topic came up: in a claim, or else in the text of a passage."""

    claim: int | None
    passage: int | None
    lapsed: bool
    in_diary: bool = False
    """In a message or a dated note, which tell of the owner's days rather than of a subject."""


class Activity:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._said = [each for each in corpus.said if each.origin in corpus.trusted]
        written = [each for each in passage_rows(corpus.view, corpus.at) if each.origin in corpus.trusted]
        moments = {(corpus.day(each.said_at), each.note) for each in self._said}
        moments |= {(corpus.day(each.said_at), each.note) for each in written}
        self._bulk = _bulk_days(moments)
        self.days = _in_view(sorted({day for day, note in moments if self.is_real(day, note)}))
        """The active days of the last two years, in order."""
        self.latest = max((day for day, note in moments if self.is_real(day, note)), default=corpus.today)
        """The last day of writing."""
        self._active = set(self.days)
        self._diary = sorted({day for day, note in moments if note and corpus.is_dated(note)})

        self.mentions: dict[Topic, dict[Day, Mention]] = defaultdict(dict)
        """By topic, in order of day."""
        for topic, day, mention in (*self._in_claims(), *self._in_text(written)):
            if (
                corpus.is_topic(topic)
                and mention.in_diary > self.mentions[topic].setdefault(day, mention).in_diary
            ):
                self.mentions[topic][day] = mention
        self.mentions = {
            topic: dict(sorted(own.items()))
            for topic, own in self.mentions.items()
            if not self._is_template(own)
        }
        self.volume = Counter(day for own in self.mentions.values() for day in own)
        """How many topics came up on each day."""
        self._running = [0, *accumulate(self.volume[day] for day in self.days)]

    def is_real(self, day: Day, note: int | None) -> bool:
        return day not in self._bulk or self._is_diary(note)

    def _is_diary(self, note: int | None) -> bool:
        return note is None or self._corpus.is_dated(note)

    @property
    def has_diary(self) -> bool:
        return count_between(self._diary, self.days[0], self.days[-1] + 1) >= _DIARY_SHARE * len(self.days)

    def is_lived(self, topic: Topic) -> bool:
        """Whether it runs through the owner's days. The terms of a subject come and go with its study.

        With no diary to tell by, it must have been linked or tagged on purpose.
        """
        own, by_links = self.mentions[topic].values(), not self.has_diary
        return 2 * sum(each.in_diary or (by_links and bool(each.claim)) for each in own) >= len(own)

    def _counts(self, day: Day, note: int | None) -> bool:
        return day in self._active and self.is_real(day, note)

    def _in_claims(self) -> Iterator[tuple[Topic, Day, Mention]]:
        corpus = self._corpus
        for each in self._said:
            if self._counts(day := corpus.day(each.said_at), each.note):
                mention = Mention(each.id, None, each.lapsed, self._is_diary(each.note))
                if target := corpus.target(each):
                    yield target, day, mention
                if each.subject != each.note:
                    yield each.subject, day, mention

    def _in_text(self, written: list[PassageRow]) -> Iterator[tuple[Topic, Day, Mention]]:
        """Edits of a topic's own note, and names with no link.

        An edit stores a whole section again, so a note brings each name up once.
        """
        corpus = self._corpus
        counted = {each.id for each in written if self._counts(corpus.day(each.said_at), each.note)}
        notes = {each.note for each in written if each.id in counted} - {None}
        read = [each for each in written if each.id in counted or each.note in notes]
        texts = self._without_template_lines(read)
        known = {end for each in corpus.said for end in (each.subject, each.object)}
        finder = NameFinder(
            (root, name)
            for naming in (corpus.namings.values() if texts else ())
            if (root := corpus.merged.root(naming.id)) in known or naming.paths
            for name in (naming.title, *naming.aliases.values())
        )
        seen = {(each.note, each.object) for each in (*self._said, *corpus.denied) if each.note}
        denied = {(each.passage, end) for each in corpus.denied for end in (each.subject, each.object)}
        first_written: dict[int, Day] = {}
        for each in sorted(read, key=lambda each: each.said_at):
            named = [
                entity
                for entity in finder.found_in(texts.get(each.id, ""))
                if (each.note, entity) not in seen and (each.id, entity) not in denied
            ]
            day = corpus.day(each.said_at)
            if each.note:
                seen.update((each.note, entity) for entity in named)
                if day > first_written.setdefault(each.note, day):  # the first may be only the file's time
                    named.append(each.note)
            if each.id in counted:
                mention = Mention(None, each.id, each.lapsed, self._is_diary(each.note))
                yield from ((entity, day, mention) for entity in named)

    def _without_template_lines(self, read: list[PassageRow]) -> dict[int, str]:
        texts = prose_of(self._corpus.view, (each.id for each in read))
        days: dict[str, set[Day]] = defaultdict(set)
        for each in read:
            for line in texts.get(each.id, "").splitlines() if each.note else ():
                days[line].add(self._corpus.day(each.said_at))
        template = {
            line
            for line, own in days.items()
            if len(own) >= _TEMPLATE_DAYS and (line.startswith("#") or self._is_daily(own))
        }
        return {
            passage: "\n".join(line for line in text.splitlines() if line not in template)
            for passage, text in texts.items()
        }

    def _is_daily(self, days: Collection[Day]) -> bool:
        """Whether these are nearly all the days of writing in their span, and several a week."""
        span = min(days), max(days) + 1
        diary = count_between(self._diary, *span)
        among = diary if diary >= _TEMPLATE_DAYS else self.active(*span)
        return len(days) >= max(_TEMPLATE_DAYS, _TEMPLATE_SHARE * among, (span[1] - span[0]) / 3)

    def _is_template(self, own: dict[Day, Mention]) -> bool:
        """Whether one and the same line brought it up daily, for as long as it came up."""
        if not self._is_daily(own):
            return False
        lines = Counter(
            quotes_of(self._corpus.view, filter(None, (each.claim for each in own.values()))).values()
        )
        return max(lines.values(), default=0) >= _TEMPLATE_SHARE * len(own)

    def active(self, start: Day, stop: Day) -> int:
        return count_between(self.days, start, stop)

    def shares(self, start: Day, split: Day, stop: Day) -> tuple[float, float]:
        """The part of a stretch from `split` on: of its active days, and of all that came up in it."""
        first, middle, last = (bisect_left(self.days, day) for day in (start, split, stop))
        running = self._running
        return (
            (last - middle) / max(last - first, 1),
            (running[last] - running[middle]) / max(running[last] - running[first], 1),
        )


def count_between(days: Sequence[Day], start: Day, stop: Day) -> int:
    return bisect_left(days, stop) - bisect_left(days, start)


def cited(mentions: Sequence[Mention]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The claims and the passages of the first few, preferring those that are still written."""
    best = ([each for each in mentions if not each.lapsed] or mentions)[:MOST_CITED]
    return (
        tuple(dict.fromkeys(each.claim for each in best if each.claim)),
        tuple(dict.fromkeys(each.passage for each in best if each.passage)),
    )


def cited_claims(rows: Sequence[ClaimRow]) -> tuple[int, ...]:
    return tuple(each.id for each in rows[:MOST_CITED])


def _bulk_days(moments: set[tuple[Day, int | None]]) -> set[Day]:
    """Days on which far more notes changed than anyone writes: a fresh copy, an import or a mass edit."""
    notes = Counter(day for day, note in moments if note)
    usual = median_low([1, *notes.values()])
    return {day for day, count in notes.items() if count > max(_BULK_NOTES, _TIMES_USUAL * usual)}


def _in_view(days: list[Day]) -> list[Day]:
    """A day or two after a long pause is no return yet; it is often only the files' time."""
    usual = median_low([1, *(later - earlier for earlier, later in pairwise(days))])
    pause = min(max(_PAUSE_DAYS, _TIMES_USUAL * usual), MONTH)
    for lone in range(1, min(_LONE_DAYS, len(days) // 2) + 1):
        if days[-lone] - days[-lone - 1] > pause >= days[-1] - days[-lone]:
            days = days[:-lone]
            break
    return [day for day in days if day > days[-1] - 2 * YEAR]
