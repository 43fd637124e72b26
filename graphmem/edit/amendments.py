"""Putting one fact right, by its id and on the owner's word: its end, its value or its dates."""

from dataclasses import replace
from typing import NamedTuple

from graphmem.core.checks import checked_name
from graphmem.core.claims import Timeline
from graphmem.core.dates import FOREVER, Period, When, moment, to_instant
from graphmem.core.errors import InputError
from graphmem.core.results import Fact
from graphmem.core.statements import Details, Provenance, Statement, Timing
from graphmem.core.timeline import derive
from graphmem.edit import claims
from graphmem.edit.corrections import in_place_of, is_named, right_statement
from graphmem.store.claims import claim_records, live_claims, stored_claims
from graphmem.store.facts import stopping_claim
from graphmem.store.ledger import Ledger
from graphmem.store.store import Run
from graphmem.store.view import View

_PLACE = "amend"


def end(run: Run, fact_id: int, at: When) -> None:
    ended = run.store.period(at)
    with run.write(create=False) as ledger:
        view = ledger.view.within(run.store.space)
        fact = claims.still_believed(view, fact_id)
        if view.rules.kind(fact.relation, fact.space) == "event":
            raise InputError(f"fact {fact.id} is an event, which does not end; correct its date instead")
        if fact.is_over_by(ended):
            raise InputError(f"fact {fact.id} was over by then: it held {fact.when}")
        before = _timeline(view, fact).spells
        claims.end_facts(view, ledger, [fact], fact.relation, ended, _by_the_owner(view, fact), None)
        if _timeline(view, fact).spells == before:
            raise InputError(f"fact {fact.id} cannot end before it began: it holds {fact.when}")


def amend(
    run: Run, fact_id: int, right: str | None, start: When | None, to: When | None, ongoing: bool
) -> None:
    """The fact's claims are retracted, so other times that the same thing held are left as they are."""
    right = None if right is None else checked_name(right, "right value")
    if ongoing and to is not None:
        raise InputError("a fact cannot both have an end and go on")
    first, last = (None if when is None else run.store.period(when) for when in (start, to))
    with run.write(create=False) as ledger:
        view = ledger.view.within(run.store.space)
        fact = claims.still_believed(view, fact_id)
        if right is not None and is_named(view, right, fact.object, fact.object_id):
            right = None
        if right is None and not (first or last or (ongoing and fact.valid_to)):
            raise InputError(f"that is what fact {fact.id} says already; give another value, or other dates")
        stopper = _stopper(view, fact)
        is_ended_by_it = stopper is not None and stopper.timing.ended is not None
        keeps_its_stop = bool(stopper and stopper.is_trusted and not (is_ended_by_it and right))
        timing = _timing(view, fact, first, last, ongoing, keeps_its_stop)

        claims.retract_claims_of(ledger, fact)
        if stopper and is_ended_by_it and (last or ongoing):
            ledger.decide_claim("withdraw", stopper.id)
        added = _state(run, ledger, view, fact, right, timing)
        _check_that_it_holds(view, fact, added, timing)


class _Stopper(NamedTuple):
    id: int
    timing: Timing
    is_trusted: bool


def _stopper(view: View, fact: Fact) -> _Stopper | None:
    """The end or the successor that stopped a fact, if its own dates or a lapse did not."""
    claim = stopping_claim(view, fact.id)
    if claim is None or claim in {each.claim for each in fact.sources}:
        return None
    (stored,) = stored_claims(view, [claim])
    return _Stopper(claim, stored.timing, claim_records(view, [claim])[claim].origin in view.rules.trusted)


def _timing(
    view: View, fact: Fact, first: Period | None, last: Period | None, ongoing: bool, keeps_its_stop: bool
) -> Timing:
    """Dates that are not given stay. An end that another claim sets is left to it, and so moves with it."""
    is_event = view.rules.kind(fact.relation, fact.space) == "event"
    old = in_place_of(view, fact, is_event)
    start = first or old.start
    if last and not start:
        raise InputError(f"nothing says when fact {fact.id} began; give that date too, or say that it ended")
    if is_event:
        return Timing(start, last or (None if first else old.to)).checked()
    if last:
        return Timing(start, last).checked()
    if ongoing or not fact.valid_to:
        return Timing(start, still=start is not None)
    if start and start.start >= to_instant(fact.valid_to):
        raise InputError(f"fact {fact.id} was over by then: it held {fact.when}; give its end too")
    return Timing(start, None if keeps_its_stop else old.to)


def _by_the_owner(view: View, fact: Fact) -> Provenance:
    return Provenance(fact.space, "manual", moment(view.now), place=_PLACE)


def _state(run: Run, ledger: Ledger, view: View, fact: Fact, right: str | None, timing: Timing) -> int | None:
    if right is None:
        said = Statement(fact.subject, fact.relation, fact.object, fact.object_id is None, timing)
    else:
        said = right_statement(view, (fact.subject, fact.relation, right), fact.object_id is None, timing)
    if old := fact.details:  # a model's sentence has the wrong value or date in it
        said = replace(said, details=Details(reason=None if right else old.reason, status=old.status))
    target = fact.object_id if right is None else None
    added = claims.state(run, ledger, said, _by_the_owner(view, fact), fact.subject_id, target)
    sources = [each.claim for each in fact.sources]
    if said.details and said.details.words:
        ledger.repeat_details(added, sources)
    else:
        ledger.rest_on(added, sources, (), "basis")
    return added


def _timeline(view: View, fact: Fact) -> Timeline:
    live = live_claims(view, fact.space, fact.subject_id, fact.relation)
    return derive(live, view.rules.kind(fact.relation, fact.space), view.rules.trusted)


def _check_that_it_holds(view: View, fact: Fact, added: int | None, timing: Timing) -> None:
    """An amendment that another claim would override is refused, since it would seem to do nothing."""
    timeline = _timeline(view, fact)
    own = [spell for spell in timeline.spells if added in spell.claims]
    needed = timing.to.end if timing.to else FOREVER if timing.still else None
    begins_so = bool(own) and (not timing.start or own[0].start.at <= timing.start.last)
    if begins_so and (needed is None or own[0].stop is None or own[0].stop.at >= needed):
        return
    rivals = [winner for claim, winner, _ in timeline.conflicts if claim == added]
    rivals += [bound.claim for spell in own for bound in (spell.stop, spell.start) if bound]
    found = claim_records(view, rivals)
    rival = next((found[claim] for claim in rivals if claim != added), None)
    what = (
        f'"{" ".join(filter(None, (rival.relation, rival.object, rival.when)))}"'
        if rival
        else "another claim"
    )
    raise InputError(f"{what} stands in the way of those dates; put that right first")
