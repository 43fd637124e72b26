"""What was true when, and why."""

from collections.abc import Iterable
from dataclasses import replace

from graphmem.core.checks import checked_relation
from graphmem.core.dates import Period, to_datetime
from graphmem.core.errors import DateError
from graphmem.core.names import fold
from graphmem.core.results import Diff, Explanation, Fact, RelationInfo
from graphmem.core.vocabulary import EVERYDAY_RELATIONS, LINK_RELATIONS
from graphmem.store import conflicts
from graphmem.store.claims import basis_of, claim_records
from graphmem.store.facts import (
    FactFilter,
    count_by_relation,
    find_fact,
    find_facts,
    is_known_value,
    stopping_claim,
)
from graphmem.store.view import View


def filter_for(view: View, subject: str | None, relation: str | None, target: str | None) -> FactFilter:
    wanted = FactFilter(
        subjects=None if subject is None else view.names.group(subject),
        relations=None if relation is None else view.rules.relations.members(checked_relation(relation)),
    )
    if target is None:
        return wanted
    only_a_value = is_known_value(view, fold(target)) and not view.names.matches(target)
    return replace(wanted, objects=[] if only_a_value else view.names.group(target), value=fold(target))


def stated_first(facts: Iterable[Fact]) -> list[Fact]:
    return sorted(
        facts,
        key=lambda fact: (
            fact.relation in LINK_RELATIONS,
            fact.subject.lower(),
            fact.subject_path or "",
            fact.relation,
            fact.valid_from,
            fact.object.lower(),
        ),
    )


def in_time_order(facts: Iterable[Fact]) -> list[Fact]:
    return sorted(stated_first(facts), key=lambda fact: fact.valid_from)


def true_during(view: View, period: Period, wanted: FactFilter) -> list[Fact]:
    return stated_first(find_facts(view, replace(wanted, during=period)))


def last_known(view: View, period: Period, wanted: FactFilter) -> list[Fact]:
    """For each subject and relation, the fact that ended last before a period."""
    return last_of_each(find_facts(view, replace(wanted, ended_by=period.start)))


def last_of_each(facts: Iterable[Fact]) -> list[Fact]:
    ended = sorted(facts, key=lambda fact: fact.valid_to or fact.valid_from)
    return stated_first({(fact.space, fact.subject_id, fact.relation): fact for fact in ended}.values())


def history(view: View, name: str, relation: str | None) -> list[Fact]:
    wanted = replace(filter_for(view, None, relation, None), touching=view.names.group(name))
    return in_time_order(find_facts(view, wanted))


def window_between(first: Period, last: Period) -> Period:
    if last.last < first.start:
        raise DateError("the second date is before the first")
    return Period(first.start, last.last + 1)


def diff(view: View, first: Period, last: Period, wanted: FactFilter) -> Diff:
    window = window_between(first, last)
    facts = stated_first(find_facts(view, replace(wanted, changed_during=window)))
    start, end = to_datetime(window.start), to_datetime(window.last)
    return Diff(
        began=[fact for fact in facts if fact.valid_from >= start],
        ended=[fact for fact in facts if fact.valid_to and fact.valid_to <= end],
    )


def explain(view: View, fact_id: int) -> Explanation:
    fact = find_fact(view, fact_id)
    holders = [evidence.claim for evidence in fact.sources]
    stopper = stopping_claim(view, fact.id)
    involved = [*holders, *([stopper] if stopper else [])]
    claims = claim_records(view, involved)
    ended_by = claims[stopper] if stopper and stopper not in holders else None
    # An end overrules sightings of this fact; another object's claim has conflicts of its own.
    if ended_by and fold(ended_by.object) != fold(claims[holders[0]].object):
        involved = holders
    rivals = conflicts.involving(view, fact.subject_id, fact.relation, involved)
    rivals += conflicts.unconfirmed(view, view.names.merged.members(fact.subject_id), fact.relation)
    drew_on = claim_records(view, set(basis_of(view, holders).claims) - set(holders))
    return Explanation(fact, [claims[claim] for claim in holders], ended_by, rivals, [*drew_on.values()])


def relations(view: View, name: str | None) -> list[RelationInfo]:
    """One relation, or all that are in use, declared or built in, the most used first."""
    rules = view.rules
    counts = count_by_relation(view, FactFilter())
    declared = rules.declared if view.scope.space is None else {}
    names = [checked_relation(name)] if name is not None else [*counts, *declared, *EVERYDAY_RELATIONS]
    found = []
    for root in set(map(rules.relations.root, names)):
        kind, giver = next(rules.kinds_given(root), ("many", "default"))
        found.append(
            RelationInfo(root, kind, giver, sorted(rules.relations.members(root)[1:]), counts.get(root, 0))
        )
    return sorted(found, key=lambda relation: (-relation.facts, relation.name))
