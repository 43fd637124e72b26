"""Adding, retiring and retracting."""

from dataclasses import replace

from graphmem.core.checks import checked_kind, checked_name, checked_origin, checked_relation
from graphmem.core.dates import Period, When, moment, to_instant
from graphmem.core.errors import InputError, NotFoundError
from graphmem.core.names import fold, storable
from graphmem.core.results import Fact
from graphmem.core.statements import Provenance, Skip, Statement, Timing
from graphmem.store.facts import FactFilter, find_fact, find_facts, has_facts
from graphmem.store.ledger import Ledger
from graphmem.store.store import Run
from graphmem.store.view import View

_MOST_SUGGESTED = 5


def add(
    run: Run,
    words: tuple[str, str, str],
    *,
    is_value: bool,
    start: When | None,
    to: When | None,
    past: bool,
    kind: str | None,
    said_at: When | None,
    origin: str,
    source: str | None,
    quote: str | None,
    replaces: str | None,
) -> None:
    said = None if said_at is None else run.store.period(said_at)
    statement = Statement(
        checked_name(words[0], "subject"),
        checked_relation(words[1]),
        checked_name(words[2], "object"),
        is_value,
        timing_of(run, start, to, past),
        quote and storable(quote),
    )
    origin, declared = checked_origin(origin), checked_kind(kind) if kind else None
    with run.write() as ledger:
        by = Provenance(run.space, origin, said or moment(ledger.view.now), place=storable(source or "add"))
        if declared:
            with ledger.unfiltered():
                ledger.declare(ledger.view.rules.relations.root(statement.relation), run.space, declared)
        if replaces is not None:
            _make_way(run, ledger, statement, checked_name(replaces, "replaced value"), by)
        state(run, ledger, may_repeat_a_value(ledger.view.within(run.space), statement), by)


def timing_of(run: Run, start: When | None, to: When | None, past: bool = False) -> Timing:
    begins, closes = (None if when is None else run.store.period(when) for when in (start, to))
    return Timing(begins, closes, still=begins is not None and closes is None and not past).checked()


def state(
    run: Run,
    ledger: Ledger,
    statement: Statement,
    by: Provenance,
    subject: int | None = None,
    target: int | None = None,
) -> int | None:
    """Append a claim that holds."""
    kept = ledger.filter.claim(statement, by)
    if by.origin == "manual":  # only the user says an erased thing again; an agent may just remember it
        if not kept or kept[0] != statement:
            why = "it has erased words; it is stored as you gave it, but imports still leave them out"
            run.result.warnings.append(Skip(f"{statement.subject} {statement.relation}", why))
    elif kept:
        statement, by = kept
    else:
        raise InputError("this has been erased, so it was not stored; only origin manual can say it again")
    with ledger.unfiltered():
        return ledger.claim(statement, by, subject, target)


def deny(
    ledger: Ledger, statement: Statement, by: Provenance, subject: int, target: int | None
) -> int | None:
    """Append an end or a correction. Its edge repeats a stored one, so only its quote can be erased words."""
    if statement.quote and by.origin != "manual":
        kept = ledger.filter.claim(statement, by)
        statement = replace(statement, quote=kept and kept[0].quote)
    with ledger.unfiltered():
        return ledger.claim(statement, by, subject, target)


def _make_way(run: Run, ledger: Ledger, new: Statement, old: str, by: Provenance) -> None:
    """End the old value as the new one begins, unless the timeline will do so by itself."""
    view, begins = ledger.view.within(run.store.space), new.timing.start or by.said
    facts = _to_end(view, new.subject, new.relation, old, begins)
    if {fact.id for fact in facts} & {
        fact.id for fact in facts_about(view, new.subject, new.relation, new.object)
    }:
        raise InputError("a value cannot replace itself")
    is_exclusive = view.rules.kind(new.relation, run.space) == "one"
    left = [fact for fact in facts if not (is_exclusive and to_instant(fact.valid_from) < begins.start)]
    if left:
        end_facts(view, ledger, left, new.relation, begins, by, new.quote)


def may_repeat_a_value(view: View, statement: Statement) -> Statement:
    is_value = statement.is_value or _repeats_a_value(view, statement)
    return replace(statement, is_value=is_value)


def _repeats_a_value(view: View, statement: Statement) -> bool:
    """`status: active` in a note and `add Atlas status active` are one fact, not two rivals."""
    subject = view.names.lookup(statement.subject)
    if subject is None:
        return False
    subjects, relations = (
        view.names.merged.members(subject.id),
        view.rules.relations.members(statement.relation),
    )
    as_value = FactFilter(subjects=subjects, relations=relations, value=fold(statement.object))
    return has_facts(view, as_value) and not view.names.matches(statement.object)


def retire(
    run: Run, subject: str, relation: str, target: str | None, at: When | None, origin: str, quote: str | None
) -> None:
    """End what was true on that date or, if nothing was, what is only known from later on."""
    relation, origin = checked_relation(relation), checked_origin(origin)
    given = None if at is None else run.store.period(at)
    with run.write(create=False) as ledger:
        view = ledger.view.within(run.store.space)
        now = moment(view.now)
        facts = _to_end(view, subject, relation, target, given or now)
        by = Provenance(run.space, origin, now, place="retire")
        end_facts(view, ledger, facts, relation, given or now, by, quote and storable(quote))
        is_weak = origin not in view.rules.trusted
    if not run.result.retired:
        why = "a weak origin cannot end a trusted fact" if is_weak else f"the fact holds {facts[0].when}"
        if all(run.store.space not in (None, fact.space) for fact in facts):
            why = "a private space cannot end a shared fact"
        run.result.warnings.append(Skip(f"{subject} {relation}", f"the end changes nothing: {why}"))


def end_facts(
    view: View,
    ledger: Ledger,
    facts: list[Fact],
    relation: str,
    ended: Period,
    by: Provenance,
    quote: str | None,
) -> None:
    """A private space's end of a shared fact stays in that space, as a dispute. The owner needs none."""
    ends = {
        (view.scope.space or fact.space, fact.object_id, fact.object): fact
        for fact in (_own(view, facts) if by.origin == "manual" else facts)
    }
    for (space, target, text), fact in ends.items():
        statement = Statement(
            fact.subject, relation, text, target is None, Timing(ended=ended, still=True), quote
        )
        end = deny(ledger, statement, by._replace(space=space), fact.subject_id, target)
        if by.origin == "manual":
            ledger.rest_on(end, (each.claim for each in fact.sources), (), "basis")


def facts_about(view: View, subject: str, relation: str, target: str | None) -> list[Fact]:
    """Past and present."""
    wanted = FactFilter(subjects=view.names.group(subject), relations=view.rules.relations.members(relation))
    facts = find_facts(view, wanted)
    if target is None:
        return facts
    named = view.names.lookup(target)
    entities = view.names.merged.members(named.id) if named else []
    return [fact for fact in facts if fact.object_id in entities or fold(fact.object) == fold(target)]


def _to_end(view: View, subject: str, relation: str, target: str | None, ended: Period) -> list[Fact]:
    facts = facts_about(view, subject, relation, target)
    if unfinished := [fact for fact in facts if not fact.is_over_by(ended)]:
        return [fact for fact in unfinished if fact.is_true_in(ended)] or unfinished
    if facts:
        why = f"was only true {max(facts, key=lambda fact: fact.valid_from).when}"
    else:
        known = facts_about(view, subject, relation, None)
        others = [fact.object for fact in known if not fact.is_over_by(ended)][:_MOST_SUGGESTED]
        why = "is not known" + (f"; did you mean {', '.join(others)}?" if others else "")
    raise NotFoundError(f'nothing to retire: "{" ".join(filter(None, (subject, relation, target)))}" {why}')


def retract(run: Run, fact_id: int) -> None:
    with run.write(create=False) as ledger:
        retract_claims_of(ledger, still_believed(ledger.view.within(run.store.space), fact_id))


def still_believed(view: View, fact_id: int) -> Fact:
    """A fact that changes gets a new id, so whoever names an old one has not seen what it is now."""
    (fact,) = _own(view, [find_fact(view, fact_id)])
    if fact.replaced_at:
        raise NotFoundError(
            f"fact {fact_id} has already been replaced or retracted, so nothing was changed; "
            "`history` shows the present ones"
        )
    return fact


def retract_claims_of(ledger: Ledger, fact: Fact) -> None:
    start, stop = to_instant(fact.valid_from), to_instant(fact.valid_to) if fact.valid_to else None
    for evidence in fact.sources:
        ledger.decide_claim("retract", evidence.claim, moment(start), stop)


def _own(view: View, facts: list[Fact]) -> list[Fact]:
    """A writer in one space reads the shared facts, but changes only its own."""
    own = [fact for fact in facts if view.scope.space in (None, fact.space)]
    if not own:
        raise InputError(
            f'fact {facts[0].id} is in the space "{facts[0].space}", which "{view.scope.space}" cannot change'
        )
    return own
