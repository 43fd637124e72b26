"""Roll-ups: what a week, a month, a quarter or a year brought that was news."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import cache, partial

from graphmem.core import dates
from graphmem.core.vocabulary import EVERYDAY_RELATIONS, TAGGED
from graphmem.core.wording import counted
from graphmem.dream.summaries.facts import Draft, SpaceFacts
from graphmem.dream.summaries.news import News, news_of, topic_of
from graphmem.recall.periodic import SPANS, periods_around, span_of_label
from graphmem.recall.queries import Summary

_MOST_CHANGES = 6
_MOST_EVENTS = 3
_MOST_TASKS = 3
_MOST_TOPICS = 5
_MOST_NOTES = 4
_FEWEST_NOTES_ON_A_TOPIC = 2
_TOOK_PLACE = "took_place"
"""Its value is the date again."""


def roll_ups(facts: SpaceFacts) -> Iterator[Summary]:
    zone = facts.view.zone
    around = cache(partial(periods_around, zone=zone))
    of_period: dict[tuple[str, str | None], list[News]] = defaultdict(list)
    for news in news_of(facts):
        periods = around(dates.to_datetime(news.at, zone).date())
        for span in _spans_for(news.label):
            of_period[span, periods[span].label].append(news)
    for (span, label), own in of_period.items():
        roll_up = _RollUp(facts, own)
        yield from roll_up.draft.finished(span, label, None, roll_up.reaches)


@cache
def _spans_for(label: str | None) -> list[str]:
    """What is dated "2023" happened in no one week or month."""
    spans = list(SPANS)
    return spans[spans.index(span) :] if (span := span_of_label(label or "")) else spans


class _RollUp:
    def __init__(self, facts: SpaceFacts, news: list[News]) -> None:
        self._facts = facts
        self.draft = Draft(facts)
        self.reaches = news[0].at
        of_sort: dict[str, list[News]] = defaultdict(list)
        for each in news:
            of_sort["began" if each.sort == "ended" else each.sort].append(each)
        self._topics(of_sort["link"])
        for story in self._chosen(of_sort["began"], _MOST_CHANGES):
            self._change(story)
        for story in self._chosen(of_sort["event"], _MOST_EVENTS):
            self._event(story)
        self._tasks(of_sort["task"])
        self._notes(of_sort["link"])

    def _add(self, text: str, cited: list[News]) -> None:
        self.reaches = max(self.reaches, *(news.at for news in cited))
        bounds = [news.told.closer if news.sort == "ended" else news.told.opener for news in cited]
        replaced = [news.replaced.cited for news in cited if news.replaced]
        ends = [news.told.closer for news in cited if news.sort == "ended" and news.told.closer]
        held = [news.told.cited for news in cited]
        self.draft.add(text, ends if len(ends) == len(cited) else held, [*held, *bounds, *replaced])

    def _day(self, news: News) -> str:
        day = news.label or dates.show(news.at, None, self._facts.view.zone)[:10]
        return day if news.is_dated else f"by {day}"

    def _chosen(self, news: list[News], most: int) -> list[list[News]]:
        """The weightiest stories, one of each subject before a second of any; the newest comes first."""
        stories: dict[Hashable, list[News]] = defaultdict(list)
        for each in news:
            fact = each.told.cited
            is_single = (
                each.replaced or fact.relation == _TOOK_PLACE or self._facts.kind(fact.relation) == "one"
            )
            stories[fact.subject, fact.relation, None if is_single else fact.target or fact.value].append(
                each
            )
        busy = Counter(story[-1].told.cited.subject for story in stories.values())
        seen: Counter[int] = Counter()
        turns: list[tuple[bool, int, int, list[News]]] = []
        for story in sorted(stories.values(), key=lambda story: self._weight(story, busy)):
            fact = story[-1].told.cited
            seen[fact.subject] += 1
            turn = seen[fact.subject] // 3 if fact.subject in self._facts.people else seen[fact.subject] - 1
            turns.append((self._facts.is_weak(fact), turn, len(turns), story))
        return sorted((turn[-1] for turn in sorted(turns)[:most]), key=lambda story: -story[-1].at)

    def _weight(self, story: list[News], busy: Counter[int]) -> tuple[int, ...]:
        last = story[-1]
        fact = last.told.cited
        return (
            self._facts.is_weak(fact),
            fact.subject not in self._facts.people,
            not (last.is_dated or last.replaced),
            fact.relation not in EVERYDAY_RELATIONS,
            not last.replaced,
            len(story) if last.sort == "event" else 0,  # what happens every week is the least news
            -busy[fact.subject],
            -last.at,
        )

    def _about(self, news: News) -> str:
        fact = news.told.cited
        return f"{self._facts.name(fact.subject)} {self._facts.privacy.line(fact.relation)}"

    def _change(self, story: list[News]) -> None:
        """All that happened to one timeline as one line, so that a daily measurement takes no more."""
        first, last = story[0], story[-1]
        before = first.replaced or (first.told if first.told != last.told else None)
        values = [self._facts.object(told.cited) for told in (before, last.told) if told]
        if len(story) == 2 and first.replaced and first.told != last.told:
            values.insert(1, self._facts.object(first.told.cited))
        if last.sort == "ended":
            began = story[-2] if len(story) > 1 and story[-2].told == last.told else None
            when = f"{'from ' * began.is_dated}{self._day(began)}, " if began else ""
            when += f"ended {self._day(last)}"
        else:
            when = f"{'from ' * last.is_dated}{self._day(last)}"
        when += f", {len(story):,} changes" * (len(story) > 2)
        self._add(f"{self._about(last)} {' → '.join(values)} ({when})", [last, *story[-2:-1], first])

    def _event(self, story: list[News]) -> None:
        last = story[-1]
        when = self._day(last) if len(story) == 1 else f"{len(story):,} times, last {self._day(last)}"
        fact = last.told.cited
        what = "" if fact.relation == _TOOK_PLACE else f" {self._facts.object(fact)}"
        self._add(f"{self._about(last)}{what} ({when})", [last])

    def _tasks(self, done: list[News]) -> None:
        latest_first = {self._facts.object(news.told.cited): news for news in done[: -4 * _MOST_TASKS : -1]}
        if shown := list(latest_first)[:_MOST_TASKS]:
            more = "; …" * (len(done) > len(shown))
            self.reaches = max(self.reaches, done[-1].at)
            self._add(
                f"{counted(len(done), 'task')} done: {'; '.join(shown)}{more}",
                [latest_first[task] for task in shown],
            )

    def _topics(self, links: list[News]) -> None:
        by_topic: dict[Hashable, dict[int, News]] = defaultdict(dict)
        for link in links:
            by_topic[topic_of(link.told.cited)].setdefault(link.told.cited.subject, link)
        topics = [list(each.values()) for each in by_topic.values() if len(each) >= _FEWEST_NOTES_ON_A_TOPIC]
        topics.sort(key=lambda topic: (topic[0].told.cited.relation == TAGGED, -len(topic)))
        if topics := topics[:_MOST_TOPICS]:
            named = (
                f"{'#' * (link.relation == TAGGED)}{self._facts.object(link)} ({len(topic):,} notes)"
                for topic in topics
                for link in [topic[0].told.cited]
            )
            self._add(f"Most written about: {', '.join(named)}", [topic[-1] for topic in topics])

    def _notes(self, links: list[News]) -> None:
        """Those that gained the most links."""
        by_note: dict[int, list[News]] = defaultdict(list)
        for link in links:
            if link.told.cited.relation != TAGGED:
                by_note[link.told.cited.subject].append(link)
        notes = [note for note in by_note if not self._facts.is_named_for_a_date(note)]
        notes.sort(key=lambda note: -len(by_note[note]))
        if shown := notes[:_MOST_NOTES]:
            more = f" and {len(notes) - len(shown):,} more" * (len(notes) > len(shown))
            self.reaches = max(self.reaches, *(by_note[note][0].at for note in notes))
            self._add(
                f"Worked on: {'; '.join(map(self._facts.name, shown))}{more}",
                [by_note[note][0] for note in shown],
            )
