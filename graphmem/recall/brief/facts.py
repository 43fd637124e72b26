"""The parts of the brief that come from facts: the owner, tasks, key people and changes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from graphmem.core.dates import DAY, Period, moment, to_instant
from graphmem.core.names import fold
from graphmem.core.results import Fact
from graphmem.core.vocabulary import COMPLETED_TASK, EVERYDAY_RELATIONS, OPEN_TASK, YES
from graphmem.privacy.filter import PrivacyFilter
from graphmem.query.bookkeeping import unstated
from graphmem.recall import disputed
from graphmem.recall.brief.changes import Change
from graphmem.recall.brief.day import LATELY
from graphmem.recall.brief.due import Due, dates_of, due_date
from graphmem.recall.excerpts import opening_words
from graphmem.recall.fact_lines import (
    FactLine,
    across_spaces,
    as_entry,
    cite,
    contrary_reports,
    has_stopped,
    shown_value,
    space_label,
    weak_label,
    with_timelines,
)
from graphmem.recall.fitting import Entry
from graphmem.recall.queries import newest_facts
from graphmem.store.facts import FactFilter, facts_by_id, find_facts, of_relations
from graphmem.store.view import View
from graphmem.text.markdown import cut

_SOON = 14 * DAY
_OVERDUE_FIRST = 3
_MOST_TASKS = 25
_UNDATED_TASKS_OF_A_NOTE = 3
_LONGEST_TASK = 140
_MOST_OF_OWNER = 40
_MOST_OF_PERSON = 8
_MOST_PEOPLE = 200
_MOST_CHANGES = 12
_MOST_DISPUTES = 8
_CANDIDATES = 500


class BriefFacts:
    def __init__(self, view: View, privacy: PrivacyFilter, at: Period | None) -> None:
        self._view = view
        self._privacy = privacy
        self._at = at
        self._now = moment(at.last if at else view.now)
        self._said: set[int] = set()
        self._listed_tasks: set[str] = set()
        self._led_with: set[int] = set()
        self.described: set[int] = set()
        """Those whose current facts have been given."""

    def values_of(self, relation: str) -> list[Fact]:
        wanted = of_relations(self._view, [relation], self._now)
        return self._privacy.facts(find_facts(self._view, wanted))

    def switches(self, relation: str) -> dict[int, bool]:
        """Who has a property on or off. A web page or an agent cannot put itself into every brief."""
        return {
            fact.subject_id: fold(fact.object) in YES
            for fact in self.values_of(relation)
            if not weak_label(self._view, fact)
        }

    def _newest(self, wanted: FactFilter, also: frozenset[str] = frozenset()) -> list[Fact]:
        ids = newest_facts(self._view, wanted, _CANDIDATES, unstated(self._view) - also)
        return self._privacy.facts(facts_by_id(self._view, ids, on=self._now.start))

    def _main_facts(self, entity: int, most: int) -> list[FactLine]:
        """Trusted before weak, and one of each relation before a second of any."""
        view = self._view
        facts = self._newest(FactFilter(during=self._now, subjects=view.names.merged.members(entity)))
        seen: Counter[str] = Counter()
        order = {}
        for fact in facts:
            seen[fact.relation] += 1
            is_weak = bool(weak_label(view, fact))
            is_single = view.rules.kind(fact.relation) == "one"
            order[fact.id] = (
                is_weak,
                seen[fact.relation],
                fact.relation not in EVERYDAY_RELATIONS,
                not is_single,
            )
        facts.sort(key=lambda fact: order[fact.id])
        lines = across_spaces(view, self._privacy, map(FactLine, facts), self._now)
        first = {line.fact.relation: place for place, line in reversed(list(enumerate(lines)))}
        # The two sides of a disagreement stay together.
        places = {
            line.fact.id: first[line.fact.relation] if line.disputed else at for at, line in enumerate(lines)
        }
        lines = sorted(lines, key=lambda line: places[line.fact.id])[:most]
        self._said.update(line.fact.id for line in lines)
        return lines

    def _person(self, entity: int, most: int) -> list[Entry]:
        """One entry for each source of the facts, to spend little on citing; with none, the note's start."""
        naming = self._view.names.namings([entity])[entity]
        name = self._privacy.line(naming.title)
        self.described.add(entity)
        if not (lines := self._main_facts(entity, most)):
            opening = opening_words(self._view, self._privacy, naming, self._at)
            head = f"- {self._privacy.citation(naming.path)} {name}" if naming.path else f"- {name}"
            return [Entry(head + ": " * bool(opening), opening, least=40, most=200)]
        by_source: dict[str, list[str]] = {}
        for line in lines:
            fact = line.fact
            dated = [] if fact.when.startswith("by ") and not fact.valid_to else [fact.when]
            disputes = [
                *["spaces disagree"] * line.disputed,
                *contrary_reports(self._view, self._privacy, fact, self._at),
            ]
            remarks = ", ".join(dated + disputes)
            said = f"{self._privacy.line(fact.relation)} {shown_value(self._privacy, fact)}"
            by_source.setdefault(cite(self._view, self._privacy, fact, line.disputed), []).append(
                f"{said} ({remarks})" if remarks else said
            )
        return [
            Entry(f"- {citation} {name}: ", "; ".join(said), least=len(said[0]) + 2, breaks="; ")
            for citation, said in by_source.items()
        ]

    def of_owner(self) -> list[Entry]:
        owner = self._view.rules.owner
        return self._person(owner, _MOST_OF_OWNER) if owner and not self._privacy.hides(owner) else []

    def key_people(self) -> list[Entry]:
        names, owner = self._view.names, self._view.rules.owner
        keyed = [person for person, is_on in self.switches("key").items() if is_on]
        people = [person for person in keyed if not owner or person not in names.merged.members(owner)]
        namings = names.namings(people)
        people.sort(key=lambda person: fold(namings[person].title))
        entries = [self._person(person, _MOST_OF_PERSON) for person in people[:_MOST_PEOPLE]]
        return [own[0] for own in entries] + [entry for own in entries for entry in own[1:]]

    def of_the_day(self, changes: Sequence[Change]) -> list[Entry]:
        self._led_with.update(change.fact.id for change in changes)
        lines = (
            FactLine(
                fact, "no longer true" * has_stopped(self._view, fact, self._now), [before] if before else []
            )
            for fact, before in changes
        )
        return [
            as_entry(self._view, self._privacy, line, self._at)
            for line in across_spaces(self._view, self._privacy, lines, self._now)
        ]

    def due(self, near: Sequence[Due]) -> list[Entry]:
        self._listed_tasks.update(fold(due.fact.object) for due in near if due.fact.relation == OPEN_TASK)
        return [
            self._task(due.fact, due.is_overdue)
            if due.fact.relation == OPEN_TASK
            else as_entry(
                self._view,
                self._privacy,
                FactLine(due.fact, "overdue" if due.is_overdue else "due soon"),
                self._at,
            )
            for due in near
        ]

    def disputes(self) -> list[Entry]:
        found = disputed.latest(self._view, self._privacy, self._at)
        begun = (line for line in found if to_instant(line.fact.valid_from) <= self._now.start)
        lines = list(islice((line for line in begun if line.fact.id not in self._said), _MOST_DISPUTES))
        self._said.update(line.fact.id for line in lines)
        return [as_entry(self._view, self._privacy, line, self._at) for line in lines]

    def open_tasks(self) -> tuple[list[Entry], int]:
        """The most pressing tasks, and how many others there are."""
        now = self._now.start
        tasks = {fold(task.object): task for task in sorted(self.values_of(OPEN_TASK), key=_written_order)}
        tasks = {text: task for text, task in tasks.items() if text not in self._listed_tasks}
        due = {task.id: period for task in tasks.values() if (period := due_date(task, self._view.zone))}
        dated = sorted((task for task in tasks.values() if task.id in due), key=lambda task: due[task.id].end)
        overdue = [task for task in reversed(dated) if due[task.id].last < now]
        ahead = [task for task in dated if due[task.id].last >= now]
        soon = [task for task in ahead if due[task.id].start <= now + _SOON]
        of_note: Counter[int] = Counter()
        undated = []
        for task in tasks.values():
            if task.id not in due and of_note[task.subject_id] < _UNDATED_TASKS_OF_A_NOTE:
                of_note[task.subject_id] += 1
                undated.append(task)
        # A long tail of forgotten tasks must not hide tomorrow's.
        pressing = [
            *overdue[:_OVERDUE_FIRST],
            *soon,
            *overdue[_OVERDUE_FIRST:],
            *undated,
            *ahead[len(soon) :],
        ]
        entries = [self._task(task, task in overdue) for task in pressing[:_MOST_TASKS]]
        return entries, len(tasks) - len(entries)

    def _task(self, task: Fact, is_overdue: bool) -> Entry:
        text = self._privacy.prose(self._privacy.value(task), urls=False)
        when = dates_of(text)
        citation = self._privacy.citation(
            task.sources[0].source or task.subject,
            weak_label(self._view, task),
            space_label(task.space),
        )
        return Entry(
            f"- {citation} {'overdue: ' * is_overdue}{cut(text.removesuffix(when), _LONGEST_TASK)}{when}"
        )

    def changes(self) -> list[Entry]:
        """What replaced or ended something, then what is new. A new note's properties are no news."""
        now = self._now.start
        wanted = FactFilter(changed_during=Period(now - LATELY, now + 1))
        changed = self._newest(wanted, frozenset({COMPLETED_TASK}))
        ends = {(fact.subject_id, fact.relation, fact.valid_to) for fact in changed}
        changed = [
            fact
            for fact in changed
            if _ended(fact, self._now)
            or _is_news(fact)
            or (fact.subject_id, fact.relation, fact.valid_from) in ends
        ]
        changed.sort(
            key=lambda fact: (_ended(fact, self._now) and fact.valid_to) or fact.valid_from, reverse=True
        )
        lines = with_timelines(self._view, self._privacy, changed[: 3 * _MOST_CHANGES], self._now)
        fresh = {fact.id for fact in changed}
        lines = [
            replace(line, replaced=line.replaced[:1])
            for line in lines
            if line.fact.id not in self._led_with
            and (line.replaced or (line.fact.id in fresh and line.fact.id not in self._said))
        ]
        lines.sort(key=lambda line: not (line.replaced or line.remark))
        return [as_entry(self._view, self._privacy, line, self._at) for line in lines[:_MOST_CHANGES]]


def _written_order(task: Fact) -> tuple[int, int, int]:
    return -to_instant(task.valid_from), task.subject_id, task.sources[0].line or 0


def _ended(fact: Fact, now: Period) -> bool:
    return fact.is_over_by(now) and fact.relation != COMPLETED_TASK


def _is_news(fact: Fact) -> bool:
    return not fact.when.startswith("by ") or any(each.line is None for each in fact.sources)
