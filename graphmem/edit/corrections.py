"""Saying that a value was never true, and what was true in its place."""

from dataclasses import replace

from graphmem.core.checks import checked_name, checked_origin, checked_relation
from graphmem.core.dates import DAY, Period, When, moment, show, to_instant
from graphmem.core.errors import InputError, NotFoundError
from graphmem.core.names import fold, storable
from graphmem.core.results import Fact
from graphmem.core.statements import UNDATED, Provenance, Statement, Timing, first_seen
from graphmem.core.vocabulary import RANK
from graphmem.edit.claims import deny, facts_about, may_repeat_a_value, retract_claims_of, state, timing_of
from graphmem.privacy.filter import PrivacyFilter
from graphmem.store.claims import live_claims, stored_claims
from graphmem.store.ledger import Ledger
from graphmem.store.store import Run
from graphmem.store.view import View


def correct(
    run: Run,
    words: tuple[str, str, str],
    *,
    right: str | None,
    is_value: bool,
    start: When | None,
    to: When | None,
    at: When | None,
    origin: str,
    quote: str | None,
) -> None:
    """New dates with no `right` are for the same object. `at` picks one of the times that it held."""
    subject, relation, wrong = words[0], checked_relation(words[1]), checked_name(words[2], "object")
    origin, quote = checked_origin(origin), quote and storable(quote)
    right = None if right is None else checked_name(right, "right value")
    timing, chosen = timing_of(run, start, to), None if at is None else run.store.period(at)
    with run.write(create=False) as ledger:
        view = ledger.view.within(run.store.space)
        by = Provenance(run.space, origin, moment(view.now), place="correct")
        entity = view.names.find(subject)
        every = facts_about(view, subject, relation, wrong)
        if origin != "manual":  # or the right value would take on dates that only a private note knows
            every = PrivacyFilter(view).facts(every)
        facts = [fact for fact in every if not chosen or fact.is_true_in(chosen)]
        is_event = view.rules.kind(relation) == "event"
        if every and (not facts or (is_event and len({fact.when for fact in facts}) > 1)):
            raise InputError("that held at other times, or at several; give the date of the wrong one")
        old, target = _edge(view, run.space, entity.id, relation, wrong, facts)
        if right is not None and timing == UNDATED and is_named(view, right, old, target):
            raise InputError("the right value is the wrong one over again; give another, or the right dates")
        basis = [said.claim for fact in facts for said in fact.sources] if origin == "manual" else []
        if len(facts) < len(every):
            _retract_occasions(ledger, facts, by)
        else:
            denial = Statement(entity.title, relation, old, target is None, quote=quote, is_correction=True)
            ledger.rest_on(deny(ledger, denial, by, entity.id, target), basis, (), "basis")
        if right is None and timing == UNDATED:
            return
        timings = [timing] if timing != UNDATED else [in_place_of(view, each, is_event) for each in facts]
        for dates in dict.fromkeys(timings or [UNDATED]):
            if right is None:
                said = Statement(entity.title, relation, old, target is None, dates, quote)
                added = state(run, ledger, said, by, entity.id, target)
            else:
                said = right_statement(view, (entity.title, relation, right), target is None, dates)
                said = replace(said, is_value=is_value or said.is_value, quote=quote)
                added = state(run, ledger, said, by, entity.id)
            ledger.rest_on(added, basis, (), "basis")


def right_statement(view: View, words: tuple[str, str, str], was_value: bool, timing: Timing) -> Statement:
    """What takes the place of a number or a phrase is one too, unless it names something."""
    return may_repeat_a_value(view, Statement(*words, was_value and not view.names.matches(words[2]), timing))


def is_named(view: View, name: str, text: str, entity: int | None) -> bool:
    group = view.names.merged.members(entity) if entity else []
    return fold(name) == fold(text) or any(each.id in group for each in view.names.matches(name))


def _edge(
    view: View, space: str, subject: int, relation: str, wrong: str, facts: list[Fact]
) -> tuple[str, int | None]:
    """The wrong object's wording and entity. A claim that lost has no fact, and can be wrong all the same."""
    if facts:
        fact = min(facts, key=lambda fact: (fact.space != space, fact.object_id is None))
        return fact.object, fact.object_id
    for claim in live_claims(view, space, subject, relation):
        entity = claim.object if isinstance(claim.object, int) else None
        if not claim.is_correction and is_named(view, wrong, claim.name, entity):
            return claim.name, entity
    raise NotFoundError(f'nothing to correct: "{relation} {wrong}" has not been said of that subject')


def _retract_occasions(ledger: Ledger, facts: list[Fact], by: Provenance) -> None:
    """A correction would void the other times too. A retraction cannot wait as a dispute."""
    trusted = ledger.view.rules.trusted
    for fact in facts:
        origins = {each.origin for each in fact.sources}
        is_shielded = by.origin not in trusted and not origins.isdisjoint(trusted)
        if fact.space != by.space or is_shielded or max(map(RANK.__getitem__, origins)) > RANK[by.origin]:
            raise InputError(
                f"only the user can take back one of the times that this held: graphmem retract {fact.id}"
            )
        retract_claims_of(ledger, fact)


def in_place_of(view: View, wrong: Fact, is_event: bool) -> Timing:
    """The right value was true all the time that the wrong one seemed to be."""
    begins, stop = to_instant(wrong.valid_from), wrong.valid_to and to_instant(wrong.valid_to)
    said = [claim.timing for claim in stored_claims(view, (each.claim for each in wrong.sources))]
    start = next((each.start for each in said if each.start and each.start.start == begins), None)
    to = next((each.to for each in said if each.to and each.to.end == stop), None)
    if not (start or stop) and view.now - begins < DAY:
        return UNDATED  # it was only just heard of, which says nothing of when it began
    if not start:
        day = show(begins, None, view.zone)[:10]
        start = first_seen(begins, day) if wrong.when.startswith("by ") else Period(begins, begins, day)
    if is_event:
        return Timing(start, to)
    return Timing(start, to or moment(stop)) if stop else Timing(start, still=True)
