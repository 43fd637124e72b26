"""Facts as cited lines: what is true on a date, what it replaced, and who disagrees."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from graphmem.core.dates import Period, moment, to_instant
from graphmem.core.names import fold
from graphmem.core.results import ClaimRecord, Fact
from graphmem.core.vocabulary import LINK_RELATIONS, RANK, SHARED
from graphmem.privacy.filter import PrivacyFilter
from graphmem.recall.fitting import Entry
from graphmem.recall.queries import claims_bearing_on, newest_facts
from graphmem.store import conflicts
from graphmem.store.claims import claim_records
from graphmem.store.facts import facts_by_id, find_facts, of_timeline
from graphmem.store.view import View
from graphmem.text.markdown import cut

LAST_KNOWN = "last known, no longer true"
_TRUE_THEN = "true then, no longer"
LONGEST_VALUE = 200
_LONGEST_NAME = 80
_MOST_SOURCES = 2
_MOST_TRUE = 6
_MOST_REPLACED = 2


@dataclass(slots=True)
class FactLine:
    fact: Fact
    remark: str = ""
    replaced: list[Fact] = field(default_factory=list)
    disputed: bool = False
    """Another space says otherwise."""
    is_brief: bool = False
    sought: Collection[int] = ()
    """The claims against it that were asked about."""

    @property
    def facts(self) -> list[Fact]:
        return [self.fact, *self.replaced]


def with_timelines(
    view: View, privacy: PrivacyFilter, found: Sequence[Fact], period: Period, then: Period | None = None
) -> list[FactLine]:
    """A line for each fact that was found. One that has been replaced goes under its successor.

    `then` is an earlier date that was asked about. What held on it leads its timeline.
    """
    keys: dict[tuple[int, str], list[Fact]] = {}
    for fact in found:
        keys.setdefault(_key(view, fact), []).append(fact)
    nearby: list[int] = []
    for (subject, relation), facts in keys.items():
        wanted = of_timeline(view, subject, relation)
        kind = view.rules.kind(relation)
        if kind == "one" or (kind == "many" and not all(fact.is_true_in(period) for fact in facts)):
            nearby += newest_facts(view, replace(wanted, during=period), _MOST_TRUE)
        if kind == "one":
            nearby += newest_facts(view, replace(wanted, ended_by=period.start), _MOST_REPLACED + 1)
        if then and kind != "event":
            nearby += newest_facts(view, replace(wanted, during=then), _MOST_TRUE)
    asked = {fact.id for fact in found}
    for fact in privacy.facts(
        facts_by_id(view, [each for each in dict.fromkeys(nearby) if each not in asked])
    ):
        keys.setdefault(_key(view, fact), []).append(fact)
    return [line for facts in keys.values() for line in _of_key(view, privacy, facts, period, then, asked)]


def _key(view: View, fact: Fact) -> tuple[int, str]:
    return view.names.merged.root(fact.subject_id), view.rules.relations.root(fact.relation)


def _of_key(
    view: View,
    privacy: PrivacyFilter,
    facts: list[Fact],
    period: Period,
    then: Period | None,
    asked: set[int],
) -> list[FactLine]:
    kind = view.rules.kind(facts[0].relation)
    if kind == "event":
        return [FactLine(fact) for fact in facts]
    lines = []
    for space in dict.fromkeys(fact.space for fact in facts):
        own = [fact for fact in facts if fact.space == space]
        true = [FactLine(fact) for fact in own if fact.is_true_in(period)]
        past = [fact for fact in own if fact.is_over_by(period)]
        past.sort(key=lambda fact: fact.valid_to or fact.valid_from, reverse=True)
        held = [fact for fact in past if then and fact.is_true_in(then)]
        past = [fact for fact in past if fact not in held]
        lines += [FactLine(fact, _TRUE_THEN) for fact in reversed(held)]
        if past and not (true or held):
            true = [FactLine(past.pop(0), LAST_KNOWN)]
        if kind == "one" and past and true:
            true.sort(key=lambda line: line.fact.valid_from, reverse=True)
            older = [fact for fact in past[1:] if fact.id in asked]
            true[-1].replaced = [past[0], *older[:_MOST_REPLACED]]
        else:
            true += [FactLine(fact, "no longer true") for fact in past]
        later = [fact for fact in own if not has_begun(fact, period)]
        later.sort(key=lambda fact: fact.valid_from)
        lines += true + [FactLine(fact, "not yet true") for fact in later[:1]]
    return across_spaces(view, privacy, lines, period)


def across_spaces(
    view: View, privacy: PrivacyFilter, lines: Iterable[FactLine], on: Period
) -> list[FactLine]:
    """Says once what spaces agree on, and marks what they do not."""
    distinct: dict[tuple[object, ...], FactLine] = {}
    rivals: dict[tuple[object, ...], list[FactLine]] = {}
    for line in lines:
        if gives_way(view, privacy, fact := line.fact, on):
            continue
        key, kind = _key(view, fact), view.rules.kind(fact.relation)
        same = (*key, fold(fact.object), line.remark, fact.valid_to and fact.when)
        if distinct.setdefault(same, line) is line and kind != "event":
            rivals.setdefault((*key, kind == "one" or fold(fact.object)), []).append(line)
    for group in rivals.values():
        if len({line.fact.space for line in group}) > 1:
            for line in group:
                line.disputed = True
    return list(distinct.values())


def gives_way(view: View, privacy: PrivacyFilter, fact: Fact, on: Period) -> bool:
    """A weak claim only fills gaps, also from a private space. While it waits, it is shown as a dispute."""
    now = moment(view.now)
    if fact.space == SHARED or view.rules.kind(fact.relation, SHARED) != "one":
        return False
    if fact.is_over_by(now) or not weak_label(view, fact):
        return False
    rivals = privacy.facts(find_facts(view, of_timeline(view, fact.subject_id, fact.relation, on)))
    return any(
        each.space == SHARED and not (each.is_over_by(now) or weak_label(view, each)) for each in rivals
    )


def has_stopped(view: View, fact: Fact, by: Period) -> bool:
    """An event has happened, and does not stop being true."""
    return fact.is_over_by(by) and view.rules.kind(fact.relation) != "event"


def weak_origin(view: View, origins: Iterable[str]) -> str | None:
    """The label for something that no trusted origin says."""
    said_by = set(origins)
    return f"weak: {max(said_by, key=RANK.__getitem__)}" if said_by.isdisjoint(view.rules.trusted) else None


def weak_label(view: View, fact: Fact) -> str | None:
    return weak_origin(view, (each.origin for each in fact.sources))


def has_begun(fact: Fact, at: Period | None) -> bool:
    """By the close of the date asked about. With no date, a plan counts too."""
    return not at or to_instant(fact.valid_from) <= at.last


def space_label(space: str | None, disputed: bool = False) -> str | None:
    return f"space {space}" if space and (space != SHARED or disputed) else None


def cite(view: View, privacy: PrivacyFilter, fact: Fact, disputed: bool = False) -> str:
    best_first = sorted(fact.sources, key=lambda each: (RANK[each.origin], each.said_at), reverse=True)
    places = list(dict.fromkeys(each.source or each.origin for each in best_first))
    return privacy.citation(
        *places[:_MOST_SOURCES],
        f"+{len(places) - _MOST_SOURCES}" if places[_MOST_SOURCES:] else None,
        weak_label(view, fact),
        space_label(fact.space, disputed),
    )


def shown_value(privacy: PrivacyFilter, fact: Fact) -> str:
    return cut(privacy.value(fact), LONGEST_VALUE)


def _reasons(privacy: PrivacyFilter, fact: Fact) -> Iterator[str]:
    ending = fact.ending and fact.ending.details
    for label, details in (("because", fact.details), ("ended because", ending)):
        if details and details.reason:
            yield f"{label}: {cut(privacy.line(details.reason), LONGEST_VALUE)}"


def contrary_claims(view: View, privacy: PrivacyFilter, fact: Fact, at: Period | None) -> list[ClaimRecord]:
    """What was said against it later, and waits for the owner's decision."""
    if fact.relation in LINK_RELATIONS:
        return []
    rivals = conflicts.against(view, fact)
    ids = [claim for claim, note, *parties in rivals if privacy.shows_claim(claim, note, parties)]
    ids = claims_bearing_on(view, ids, at) if ids and at else ids
    return list(claim_records(view, ids).values()) if ids else []


def contrary_reports(
    view: View, privacy: PrivacyFilter, fact: Fact, at: Period | None, sought: Collection[int] = ()
) -> Iterator[str]:
    claims = sorted(contrary_claims(view, privacy, fact, at), key=lambda claim: claim.id in sought)
    for claim in claims[-_MOST_REPLACED:]:
        value = cut(privacy.line(privacy.claim_value(claim.relation, claim.object, ())), LONGEST_VALUE)
        citation = privacy.citation(
            claim.source,
            weak_origin(view, [claim.origin]),
            space_label(claim.space),
            f"said {claim.said[:10]}",
        )
        yield f"disputed, unconfirmed: {citation} {value} {claim.when}".rstrip()


def as_entry(view: View, privacy: PrivacyFilter, line: FactLine, at: Period | None = None) -> Entry:
    fact = line.fact
    citation = cite(view, privacy, fact, line.disputed)
    remarks = "; ".join(
        filter(None, (fact.when, fact.status or line.remark, "spaces disagree" * line.disputed))
    )
    subject = cut(privacy.line(fact.subject), _LONGEST_NAME)
    head = f"- {citation} {subject} {privacy.line(fact.relation)} {shown_value(privacy, fact)} ({remarks})"
    head += "" if line.is_brief else "".join(f"\n  {each}" for each in _reasons(privacy, fact))
    head += "".join(f"\n  {each}" for each in contrary_reports(view, privacy, fact, at, line.sought))
    for earlier in line.replaced:
        own = cite(view, privacy, earlier, line.disputed)
        head += (
            f"\n  earlier: {f'{own} ' * (own != citation)}{shown_value(privacy, earlier)} ({earlier.when})"
        )
        head += "".join(f"\n    {each}" for each in contrary_reports(view, privacy, earlier, at))
    return Entry(head)
