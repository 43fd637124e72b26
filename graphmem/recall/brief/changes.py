"""The stated facts that changed in a day, each with the value that it replaced."""

from collections import Counter
from typing import NamedTuple

from graphmem.core.dates import Instant, Period, moment, to_instant
from graphmem.core.names import fold
from graphmem.core.results import Fact
from graphmem.core.vocabulary import EVERYDAY_RELATIONS
from graphmem.past.reader import Reader
from graphmem.query.bookkeeping import unstated
from graphmem.recall.queries import facts_learnt
from graphmem.store.facts import facts_by_id, find_facts, of_timeline

_CANDIDATES = 500
_MASS_EDIT = 5


class Change(NamedTuple):
    fact: Fact
    """It has begun, or has ended with nothing in its place."""
    before: Fact | None = None


def changes(reader: Reader, period: Period, since: Instant | None) -> list[Change]:
    """What replaced or ended something, then what is new; the latest first."""
    view, now = reader.view, moment(reader.until)
    found = _shown(reader, facts_by_id(view, facts_learnt(view, period, since, unstated(view), _CANDIDATES)))
    found = _without_upkeep(found, now)
    begun = [Change(fact, _replaced(reader, fact, found)) for fact in found if not fact.is_over_by(now)]
    followed = {(each.fact.subject_id, each.fact.relation) for each in begun if each.before}
    ended = [
        Change(fact)
        for fact in found
        if fact.is_over_by(now)
        and (fact.subject_id, fact.relation) not in followed
        and _is_an_end(fact, period)
    ]
    told = [*(each for each in begun if each.before), *ended]
    return told + [each for each in begun if not each.before and _is_stated_news(each.fact)]


def _shown(reader: Reader, facts: list[Fact]) -> list[Fact]:
    return reader.privacy.facts(facts) if reader.privacy else facts


def _is_a_line(fact: Fact) -> bool:
    """Only a note's line or property says it, with no date of its own."""
    return fact.when.startswith("by ") and all(each.line is not None for each in fact.sources)


def _without_upkeep(found: list[Fact], now: Period) -> list[Fact]:
    """Without a property that was renamed, or that many notes lost or had changed at once."""
    ended = [fact for fact in found if fact.is_over_by(now) and _is_a_line(fact)]
    at_once = Counter((fact.relation, fact.valid_to) for fact in ended)
    begun = {(fact.subject_id, fold(fact.object), fact.valid_from) for fact in found}
    gone = {(fact.subject_id, fold(fact.object), fact.valid_to) for fact in ended}

    def is_upkeep(fact: Fact) -> bool:
        at, counterparts = (fact.valid_to, begun) if fact.is_over_by(now) else (fact.valid_from, gone)
        return (
            at_once[fact.relation, at] >= _MASS_EDIT
            or (fact.subject_id, fold(fact.object), at) in counterparts
        )

    return [fact for fact in found if not (_is_a_line(fact) and is_upkeep(fact))]


def _replaced(reader: Reader, fact: Fact, found: list[Fact]) -> Fact | None:
    """Of a relation with several values, only a lone one that ended as this one began."""
    view = reader.view
    key = (fact.subject_id, fact.relation, fact.space)
    if view.rules.kind(fact.relation) == "one":
        found = _shown(reader, find_facts(view, of_timeline(view, fact.subject_id, fact.relation)))
        found = [each for each in found if each.space == fact.space]
    else:
        found = [each for each in found if (each.subject_id, each.relation, each.space) == key]
        if sum(each.valid_from == fact.valid_from for each in found) > 1:
            return None
    earlier = [each for each in found if each.valid_to == fact.valid_from and each.id != fact.id]
    return earlier[0] if len(earlier) == 1 else None


def _is_an_end(fact: Fact, period: Period) -> bool:
    """A line that came and went within the period was a slip."""
    return not _is_a_line(fact) or (to_instant(fact.valid_from) < period.start and _is_everyday(fact))


def _is_stated_news(fact: Fact) -> bool:
    """A note's other properties come with the note, which is told as written."""
    return not _is_a_line(fact) or (_is_everyday(fact) and fact.sources[0].source != fact.subject_path)


def _is_everyday(fact: Fact) -> bool:
    return fact.relation in EVERYDAY_RELATIONS
