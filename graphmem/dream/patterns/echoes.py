"""What was written lately, beside a much older note on the same thing that it does not lead to."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from heapq import heappush, heappushpop
from math import hypot, log
from sys import intern

from rapidfuzz.distance import Postfix, Prefix

from graphmem.core.findings import Finding
from graphmem.dream.patterns.activity import MONTH, Activity
from graphmem.dream.patterns.chance import score
from graphmem.dream.patterns.corpus import Corpus, length, written
from graphmem.dream.patterns.notes import Line, Note, best, freshness, quoting, size
from graphmem.text.name_finder import NameFinder
from graphmem.text.name_matching import written_words
from graphmem.text.search_terms import normalized, telling_words, trace

Weights = dict[str, float]
_trace = lru_cache(maxsize=100_000)(trace)

_MOST_RECENT = 100
_FORGOTTEN_AFTER = 42
_LONGEST_READ = 3000
_FEWEST_WORDS = 30
_FEWEST_SHARED = 6
_LEAST_ALIKE = 0.12
_LEAST_ON_TOPIC = 0.14
"""The likeness, times how much of each note's title the other has."""
_TIMES_THE_REST = 1.15
"""A note that is as like several others is one of a series."""
_RIVAL = 3
_HUB = 25
_DISTINCT_NAME = 2
"""In words. One word has other senses."""
_NAMING_NOTES = range(2, 9)
"""What more notes name is an everyday term."""


def written_before(corpus: Corpus, activity: Activity) -> list[Finding]:
    own = [note for note in corpus.notes.values() if note.id not in corpus.clippings]
    lately = [note for note in own if _is_recent(activity, note) and _has_a_say(note)]
    recent = sorted(lately, key=lambda note: (-note.began, note.id))[:_MOST_RECENT]
    if not recent or min(note.began for note in own) > recent[0].began - _FORGOTTEN_AFTER:
        return []
    return best(_Likeness(corpus, own).echoes(recent, activity.latest))


def named_before(corpus: Corpus, activity: Activity) -> list[Finding]:
    """A thing has just got a note, and older notes that speak of it do not link to it."""
    recent = {
        note.id: note
        for note in corpus.notes.values()
        if _is_recent(activity, note) and corpus.is_topic(note.id) and size(note.thing.name) >= _DISTINCT_NAME
    }
    finder = NameFinder((note.id, note.thing.name) for note in recent.values())
    naming: dict[int, dict[int, Line]] = defaultdict(dict)
    for old in corpus.notes.values() if recent else ():
        if old.began > activity.latest - _FORGOTTEN_AFTER or old.id in corpus.clippings:
            continue
        for named in finder.found_in("\n".join(line.written for line in old.lines)):
            if not corpus.ever_linked.has_edge(named, corpus.merged.root(old.id)):
                lines = (line for line in old.lines if named in finder.found_in(line.written))
                if (line := next(lines, None)) and line.day <= recent[named].began - _FORGOTTEN_AFTER:
                    naming[named][old.id] = line
    found = []
    for named, lines_by_note in naming.items():
        if len(lines_by_note) in _NAMING_NOTES:
            new, cited = recent[named], sorted(lines_by_note.values(), key=lambda line: line.day)
            first = min(lines_by_note, key=lambda old: lines_by_note[old].day)
            is_shown = corpus.notes[first].shows(cited[0].day)
            sentence = (
                *("Your new note ", new.thing, corpus.when(new, new.began)),
                " is named without a link in older notes",
                f", as far back as {written(cited[0].day)}." if is_shown else ".",
            )
            worth = score(0.35, 0.7, freshness(new.began, activity.latest) * min(len(cited) / 4, 1))
            found.append(quoting(Finding("written before", (named,), sentence, (new.thing,), worth), cited))
    return best(found, 2)


def _is_recent(activity: Activity, note: Note) -> bool:
    return note.began > activity.latest - MONTH and activity.is_real(note.began, note.id)


def _prose(note: Note) -> str:
    text = ""
    for line in note.lines:
        if len(text := f"{text}\n{line.prose}") > _LONGEST_READ:
            break
    return text[:_LONGEST_READ]


def _has_a_say(note: Note) -> bool:
    return size(_prose(note)) >= _FEWEST_WORDS


def _of_a_series(first: str, second: str) -> bool:
    """Titles made to one pattern, with another word in the gap, were told apart on purpose."""
    ours, theirs = written_words(first.casefold()), written_words(second.casefold())
    frame = Prefix.similarity(ours, theirs) + Postfix.similarity(ours, theirs)
    return max(len(ours), len(theirs)) / 2 < frame < min(len(ours), len(theirs))


def _terms(text: str) -> list[str]:
    """A pair of Chinese characters has no other forms, and there are very many of them."""
    words = (word for word in telling_words(normalized(text).lower()) if len(word) > 1 and word.isalpha())
    return [intern(word if len(word) == 2 else _trace(word)) for word in words]


class _Likeness:
    """The cosine of two notes' words, each weighed by its rarity."""

    def __init__(self, corpus: Corpus, notes: list[Note]) -> None:
        self._corpus = corpus
        self._terms = {note.id: _terms(f"{note.thing.name}\n" * 2 + _prose(note)) for note in notes}
        holders = Counter(term for own in self._terms.values() for term in set(own))
        self._rarity = {term: log(len(notes) / count) for term, count in holders.items()}

    def _weights(self, note: int) -> Weights:
        """Worked out when asked for: those of every note at once would fill the memory."""
        counts = Counter(self._terms[note])
        weights = {term: (1 + log(count)) * self._rarity[term] for term, count in counts.items()}
        norm = hypot(*weights.values())
        return {term: weight / norm for term, weight in weights.items() if weight}

    def _closest(self, recent: list[Note]) -> dict[int, list[tuple[float, int]]]:
        """For each recent note, the few that are most like it, with their likeness, the closest first."""
        holders: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for new in recent:
            for term, weight in self._weights(new.id).items():
                holders[term].append((new.id, weight))
        closest: dict[int, list[tuple[float, int]]] = {new.id: [] for new in recent}
        for note in self._terms:
            alike: dict[int, float] = defaultdict(float)
            for term, weight in self._weights(note).items():
                for holder, theirs in holders.get(term, ()):
                    alike[holder] += weight * theirs
            alike.pop(note, None)
            for holder, likeness in alike.items():
                keep = heappush if len(closest[holder]) <= _RIVAL else heappushpop
                keep(closest[holder], (likeness, note))
        return {holder: sorted(own, reverse=True) for holder, own in closest.items()}

    def echoes(self, recent: list[Note], latest: int) -> Iterator[Finding]:
        closest = self._closest(recent)
        for new in recent:
            ranked = closest[new.id]
            usual = ranked[_RIVAL][0] if len(ranked) > _RIVAL else 0
            for likeness, note in ranked[:_RIVAL]:
                old = self._corpus.notes[note]
                on_topic = likeness * (self._title_in(new, old) + self._title_in(old, new))
                is_close = (
                    likeness >= max(_LEAST_ALIKE, _TIMES_THE_REST * usual) and on_topic >= _LEAST_ON_TOPIC
                )
                if is_close and self._is_news(new, old):
                    yield self._tell(new, old, min(2 * on_topic, 1) * freshness(new.began, latest) ** 0.5)

    def _title_in(self, note: Note, other: Note) -> float:
        """Two notes can share many words in passing. What a note is about is in its title."""
        terms, theirs = sorted(set(_terms(note.thing.name))), self._weights(other.id)
        found = sum(self._rarity[term] for term in terms if term in theirs)
        return found and found / sum(self._rarity[term] for term in terms)

    def _is_news(self, new: Note, old: Note) -> bool:
        corpus, graph = self._corpus, self._corpus.ever_linked
        ours, theirs = (corpus.merged.root(note.id) for note in (new, old))
        near = [set(graph[end]) if end in graph else set() for end in (ours, theirs)]
        return (
            old.edited <= new.began - _FORGOTTEN_AFTER
            and not (corpus.is_dated(new.id) and corpus.is_dated(old.id))
            and ours != theirs
            and not _of_a_series(new.thing.name, old.thing.name)
            and theirs not in near[0]
            and not any(len(graph[end]) <= _HUB and not corpus.is_dated(end) for end in near[0] & near[1])
            and len(self._weights(new.id).keys() & self._weights(old.id).keys()) >= _FEWEST_SHARED
            and _has_a_say(old)
        )

    def _closest_line(self, note: Note, other: Note) -> Line:
        theirs = self._weights(other.id)
        return max(
            note.lines, key=lambda line: sum(theirs.get(term, 0) for term in sorted(set(_terms(line.prose))))
        )

    def _tell(self, new: Note, old: Note, strength: float) -> Finding:
        is_shown = new.shows(new.began) and old.shows(old.edited)
        age = f", from {length(old.edited, new.began)} earlier" if is_shown else ""
        sentence = (
            *(new.thing, f"{self._corpus.when(new, new.began)} has much in common with "),
            *(old.thing, f"{age}, and neither links to the other."),
        )
        pair = tuple(sorted((new.id, old.id)))
        finding = Finding(
            "written before", pair, sentence, (new.thing, old.thing), score(0.4, 0.85, strength)
        )
        return quoting(finding, [self._closest_line(new, old), self._closest_line(old, new)])
