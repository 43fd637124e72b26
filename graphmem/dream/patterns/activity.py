"""The days on which the owner wrote, and what came up on each."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from statistics import median_low
from typing import NamedTuple

from graphmem.dream.patterns.corpus import Corpus, Day, Topic
from graphmem.dream.patterns.unlinked import NameFinder
from graphmem.store.sayings import Writing, prose_of, quotes_of, writings

MONTH = 31
YEAR = 365
MOST_CITED = 8

_BULK_NOTES = 15
_BULK_TIMES_USUAL = 5
_LONE_DAYS = 2
_TEMPLATE_DAYS = 10
_TEMPLATE_SHARE = 0.85


class Mention(NamedTuple):
    """Where a topic came up: in a claim, or else in the text of a passage."""

    claim: int | None
    passage: int | None
    lapsed: bool


class Activity:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._said = [each for each in corpus.said if each.origin in corpus.trusted]
        written = [each for each in writings(corpus.view, corpus.at) if each.origin in corpus.trusted]
        moments = {(corpus.day(each.said_at), each.note) for each in self._said}
        moments |= {(corpus.day(each.said_at), each.note) for each in written}
        self._bulk = _bulk_days(moments)
        self.days = _in_view(sorted({day for day, note in moments if self._is_real(day, note)}))
        """The active days of the last two years, in order."""
        self._active = set(self.days)

        self.mentions: dict[Topic, dict[Day, Mention]] = defaultdict(dict)
        """By topic, in order of day."""
        for topic, day, mention in (*self._in_claims(), *self._in_text(written)):
            if corpus.is_topic(topic):
                self.mentions[topic].setdefault(day, mention)
        self.mentions = {
            topic: dict(sorted(own.items()))
            for topic, own in self.mentions.items()
            if not self._is_template(own)
        }
        self.volume = Counter(day for own in self.mentions.values() for day in own)
        """How many topics came up on each day."""
        self._running = [0, *accumulate(self.volume[day] for day in self.days)]

    def _is_real(self, day: Day, note: int | None) -> bool:
        return day not in self._bulk or note is None or self._corpus.is_dated(note)

    def _counts(self, day: Day, note: int | None) -> bool:
        return day in self._active and self._is_real(day, note)

    def _in_claims(self) -> Iterator[tuple[Topic, Day, Mention]]:
        corpus = self._corpus
        for each in self._said:
            if self._counts(day := corpus.day(each.said_at), each.note):
                mention = Mention(each.id, None, each.lapsed)
                if target := corpus.target(each):
                    yield target, day, mention
                if each.subject != each.note:
                    yield each.subject, day, mention

    def _in_text(self, written: list[Writing]) -> Iterator[tuple[Topic, Day, Mention]]:
        """Edits of a topic's own note, and names with no link.

        An edit stores a whole section again, so a note brings each name up once.
        """
        corpus = self._corpus
        counted = {each.id for each in written if self._counts(corpus.day(each.said_at), each.note)}
        notes = {each.note for each in written if each.id in counted} - {None}
        read = [each for each in written if each.id in counted or each.note in notes]
        texts = prose_of(corpus.view, (each.id for each in read))
        finder = NameFinder(
            (corpus.merged.root(naming.id), name)
            for naming in (corpus.namings.values() if texts else ())
            for name in (naming.title, *naming.aliases.values())
        )
        seen = {(each.note, each.object) for each in (*self._said, *corpus.denied) if each.note}
        denied = {(each.passage, end) for each in corpus.denied for end in (each.subject, each.object)}
        for each in sorted(read, key=lambda each: each.said_at):
            named = [
                entity
                for entity in finder.found_in(texts.get(each.id, ""))
                if (each.note, entity) not in seen and (each.id, entity) not in denied
            ]
            if each.note:
                seen.update((each.note, entity) for entity in named)
                named.append(each.note)
            if each.id in counted:
                day, mention = corpus.day(each.said_at), Mention(None, each.id, each.lapsed)
                yield from ((entity, day, mention) for entity in named)

    def _is_template(self, own: dict[Day, Mention]) -> bool:
        """Whether one and the same line brought it up on nearly every day, for as long as it came up."""
        if len(own) < max(_TEMPLATE_DAYS, _TEMPLATE_SHARE * self.active(min(own), max(own) + 1)):
            return False
        lines = Counter(
            quotes_of(self._corpus.view, filter(None, (each.claim for each in own.values()))).values()
        )
        return max(lines.values(), default=0) >= _TEMPLATE_SHARE * len(own)

    def active(self, start: Day, stop: Day) -> int:
        return count_between(self.days, start, stop)

    def shares(self, start: Day, split: Day, stop: Day) -> tuple[float, float]:
        """The part of a stretch that lies after `split`: of its active days, and of all that came up in it."""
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


def _bulk_days(moments: set[tuple[Day, int | None]]) -> set[Day]:
    """Days on which far more notes changed than anyone writes: a fresh copy, an import or a mass edit."""
    notes = Counter(day for day, note in moments if note)
    usual = median_low([1, *notes.values()])
    return {day for day, count in notes.items() if count > max(_BULK_NOTES, _BULK_TIMES_USUAL * usual)}


def _in_view(days: list[Day]) -> list[Day]:
    """A day or two after a long pause is no return yet; it is often only the files' time."""
    for lone in range(1, min(_LONE_DAYS, len(days) // 2) + 1):
        if days[-lone] - days[-lone - 1] > MONTH and days[-1] - days[-lone] <= MONTH:
            days = days[:-lone]
            break
    return [day for day in days if day > days[-1] - 2 * YEAR]
