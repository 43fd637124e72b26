"""Finding facts by what has been said against them, while it waits for the owner's decision."""

from collections.abc import Collection, Iterator
from itertools import islice

from graphmem.core.dates import Period
from graphmem.core.names import fold
from graphmem.privacy.filter import PrivacyFilter
from graphmem.recall.fact_lines import FactLine, contrary_claims
from graphmem.store.conflicts import Contender, contenders
from graphmem.store.facts import find_facts, of_timeline
from graphmem.store.view import View

_MOST_TIMELINES = 200


def latest(view: View, privacy: PrivacyFilter, at: Period | None) -> Iterator[FactLine]:
    """What was disputed last comes first. Notes that disagree with each other are no news."""
    return _facts(view, privacy, at, [each for each in contenders(view) if each.note is None])


def about(view: View, privacy: PrivacyFilter, at: Period | None, subjects: Collection[int]) -> list[FactLine]:
    return list(_facts(view, privacy, at, [each for each in contenders(view) if each.subject in subjects]))


def in_favour_of(
    view: View, privacy: PrivacyFilter, at: Period | None, entities: Collection[int], value: str
) -> list[FactLine]:
    """The facts that some entity or value has been said to take the place of."""
    claims = [
        each
        for each in contenders(view)
        if not each.is_denial
        and (each.object in entities if each.object else fold(each.object_text) == fold(value))
    ]
    return list(_facts(view, privacy, at, claims))


def _facts(
    view: View, privacy: PrivacyFilter, at: Period | None, claims: list[Contender]
) -> Iterator[FactLine]:
    merged, relations = view.names.merged, view.rules.relations
    timelines: dict[tuple[int, str], list[Contender]] = {}
    for claim in claims:
        timelines.setdefault((merged.root(claim.subject), relations.root(claim.relation)), []).append(claim)
    for (subject, relation), own in islice(timelines.items(), _MOST_TIMELINES):
        wanted = of_timeline(view, subject, relation)
        ids = {claim.id for claim in own}
        for fact in privacy.facts(find_facts(view, wanted)):
            if sought := ids.intersection(each.id for each in contrary_claims(view, privacy, fact, at)):
                yield FactLine(fact, sought=sought)
