"""Which facts were news when they began or ended, as against a new note's properties or a mass edit."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import Literal, NamedTuple, TypeVar

from graphmem.core.dates import SECOND, Instant
from graphmem.core.vocabulary import COMPLETED_TASK, DONE_TASK, LINKS_TO, TAGGED
from graphmem.dream.summaries.facts import SpaceFacts, Told
from graphmem.recall.queries import Part

_MINUTE = 60 * SECOND
_MOST_NOTES_AT_ONCE = 20
_MOST_ALIKE_AT_ONCE = 8
_HABIT_FROM = 20
_HABIT_SHARE = 0.3

Key = TypeVar("Key", bound=Hashable)
Sort = Literal["began", "ended", "event", "task", "link"]


class News(NamedTuple):
    sort: Sort
    at: Instant
    label: str | None
    told: Told
    is_dated: bool
    """Someone said when; otherwise `at` is only when it was written down."""
    replaced: Told | None = None


def news_of(facts: SpaceFacts) -> list[News]:
    """Oldest first."""
    stated = list(_stated(facts))
    # A property that is renamed in every note, or a file of undated claims, is no day's news.
    sweeps = _crowds((_sweep(news), news.told.cited.subject) for news in stated if not news.is_dated)
    stated = [news for news in stated if news.is_dated or len(sweeps[_sweep(news)]) <= _MOST_ALIKE_AT_ONCE]
    return sorted([*stated, *_links(facts)], key=lambda news: news.at)


def _sweep(news: News) -> Hashable:
    fact = news.told.cited
    return (news.sort, fact.relation, news.at // _MINUTE) if fact.note else news.at


def _crowds(members: Iterable[tuple[Key, int]]) -> dict[Key, set[int]]:
    crowds = defaultdict(set)
    for key, member in members:
        crowds[key].add(member)
    return crowds


def _label(mark: str | None) -> str | None:
    return (mark or "").partition(" ")[2] or None


def _beginning(sort: Sort, told: Told, replaced: Told | None = None) -> News:
    if not told.opener:
        return News(
            sort, max(told.cited.said_at, told.cited.start), told.cited.said_label, told, False, replaced
        )
    mark = told.opener.starts or ""
    label = None if mark.startswith("after") else _label(mark)
    return News(sort, told.cited.start, label, told, told.is_dated, replaced)


def _stated(facts: SpaceFacts) -> Iterator[News]:
    timelines: dict[tuple[int, str], list[Told]] = defaultdict(list)
    for told in facts.facts:
        if (relation := told.cited.relation) not in facts.unstated or relation in (COMPLETED_TASK, DONE_TASK):
            timelines[told.cited.subject, relation].append(told)
    for (_, relation), timeline in timelines.items():
        kind = facts.kind(relation)
        if relation in (COMPLETED_TASK, DONE_TASK):
            yield from (_beginning("task", told) for told in timeline if _is_new(facts, told))
        elif kind == "event":
            yield from (_beginning("event", told) for told in timeline if _is_an_occasion(facts, told))
        else:
            yield from _changes(facts, timeline, kind == "one")


def _is_new(facts: SpaceFacts, told: Told) -> bool:
    """What a note says from its first version on was so before, for all that we know. Not so a diary."""
    fact = told.cited
    if told.is_dated or not fact.note:
        return True
    is_from_a_diary = facts.is_named_for_a_date(fact.note) and fact.note != fact.claim_subject
    return is_from_a_diary or fact.said_at > facts.first_versions.get(fact.note, fact.said_at)


def _is_an_occasion(facts: SpaceFacts, told: Told) -> bool:
    """A calendar's entry counts once, not again for its place and each guest."""
    fact = told.cited
    if fact.origin == "calendar" and fact.relation in ("held_at", "attended"):
        return False
    return _is_new(facts, told) or bool(fact.note and facts.is_named_for_a_date(fact.note))


def _changes(facts: SpaceFacts, timeline: list[Told], is_single: bool) -> Iterator[News]:
    """A fact that begins as another ends has replaced it, if there can be no doubt which."""
    ending: dict[Instant | None, list[Told]] = defaultdict(list)
    beginning: dict[Instant, list[Told]] = defaultdict(list)
    for told in timeline:
        beginning[told.cited.start].append(told)
        if told.closer and facts.is_over(told.cited):
            ending[told.cited.stop].append(told)
    for at, begun in beginning.items():
        if len(begun) == len(ending.get(at, ())) == 1 and (is_single or _is_an_edit(ending[at][0], begun[0])):
            yield _beginning("began", begun[0], ending.pop(at)[0])
        else:
            telling = filter(facts.is_telling, begun)
            yield from (_beginning("began", told) for told in telling if _is_new(facts, told))
    for stop, ended in ending.items():
        for told in ended:
            mark = (told.closer and told.closer.stops) or ""
            is_through = mark.startswith("through")
            # A line that has merely left its note says little, unless it was the one value.
            if stop is not None and (is_through or told.closer != told.cited or is_single or told.is_dated):
                is_dated = is_through or told.closer != told.cited
                yield News("ended", stop - is_through, _label(mark), told, is_dated)


def _is_an_edit(old: Told, new: Told) -> bool:
    return old.cited.note is not None and old.cited.note == new.cited.note and not new.is_dated


def _links(facts: SpaceFacts) -> Iterator[News]:
    """Links and tags, without those of notes that came in a heap, and those that only file a note."""
    written = [told.cited for told in facts.facts if told.cited.note]
    minutes = _crowds((fact.said_at // _MINUTE, fact.subject) for fact in written)
    heaps = {
        minute + step
        for minute, notes in minutes.items()
        if len(notes) > _MOST_NOTES_AT_ONCE
        for step in (-1, 0, 1)
    }
    filed = {
        (fact.subject, fact.target) for fact in written if fact.target and fact.relation in facts.bookkeeping
    }
    tagged = _crowds((topic_of(fact), fact.subject) for fact in written if fact.relation == TAGGED)
    habit = max(_HABIT_FROM, _HABIT_SHARE * len({fact.subject for fact in written}))
    for told in facts.facts:
        fact = told.cited
        if (
            fact.relation in (LINKS_TO, TAGGED)
            and fact.said_at // _MINUTE not in heaps
            and (fact.subject, fact.target) not in filed
            and not (fact.relation == TAGGED and len(tagged[topic_of(fact)]) > habit)
            and not (fact.target and facts.is_named_for_a_date(fact.target))
        ):
            yield _beginning("link", told)


def topic_of(link: Part) -> Hashable:
    return link.relation, link.target or link.value
