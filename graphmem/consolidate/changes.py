"""The claims for the ledger that one checked item of a reply stands for: a new fact, ends and corrections."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from graphmem import languages
from graphmem.consolidate.inputs import KnownFact, Passage
from graphmem.consolidate.reply import Action
from graphmem.core.dates import Period, moment, show
from graphmem.core.names import fold
from graphmem.core.statements import UNDATED, Details, Statement, Timing, first_seen
from graphmem.core.vocabulary import Kind
from graphmem.text.dates import maybe_date

_PLAN_RELATIONS = {"planned": "plans_to", "considered": "considers"}
_AFTER = languages.words("after_words")
_ISO_DATE = re.compile(r"(?<![\w$€£.,])20\d\d(?:-[WQ]?\d\d?){0,2}(?=$|[),;]| (?:in|at|with) )")


@dataclass(frozen=True, slots=True)
class Accepted:
    """A claim for the ledger. Its origin and the time it was said are its passage's."""

    passage: int
    """The `id` of the passage."""
    statement: Statement
    kind: Kind | None = None
    """The kind proposed for a relation that is not yet known."""
    target: KnownFact | None = None
    """The fact that it ends or corrects, or whose subject it shares."""
    basis: tuple[KnownFact, ...] = ()
    neighbours: tuple[int, ...] = ()
    """The facts, and the other passages, whose words its details may repeat."""
    left_out: str | None = None

    def as_known(self, passage: Passage) -> KnownFact | None:
        """What it states, for the later claims of its reply to change or draw on."""
        said = self.statement
        if said.timing.ended or said.is_correction:
            return None
        return KnownFact(
            *(said.subject, said.relation, said.object, said.is_value),
            start=said.timing.start or passage.said,
            stop=said.timing.to and said.timing.to.end,
            status=said.details.status if said.details else None,
            subject_id=self.target.subject_id if self.target else None,
            sources=((None, passage.id),),
            is_sighting=not said.timing.start,
        )


def as_claims(
    item: Accepted,
    action: Action | None,
    targets: Sequence[KnownFact],
    passage: Passage,
    known_kind: Kind | None,
    known: Sequence[KnownFact],
) -> list[Accepted]:
    """The new claim comes last. An item with no object makes none."""
    said, kind = item.statement, known_kind or item.kind
    if action == "end" and not targets:  # it repeats the fact, and gives no id
        return [replace(item, statement=replace(said, timing=_end(said.timing, passage)))]
    if not action and said.timing.to and not said.timing.start and said.timing.to.end > passage.said.start:
        # "Thursday is my last day" also ends what has long been so.
        action, targets = "end", [fact for fact in known if _is_same(fact, said)]
    elif said.object and (plan := _as_plan(said, kind, passage)) != said:
        item, said, kind = replace(item, kind=None), plan, "many"
        targets = [fact for fact in targets if fact.relation in _PLAN_RELATIONS.values()]

    old = targets[0] if targets else None
    if old and action == "correct":
        said = replace(said, timing=_in_place_of(old, said.timing, kind, passage))
        changes = [_about(item, fact, UNDATED, is_correction=True) for fact in targets]
    else:
        end = _end(said.timing if action == "end" else Timing(said.timing.start), passage)
        if old and action == "replace":
            said = replace(said, timing=_after(old, said.timing, kind, passage))
        changes = [
            _about(item, fact, end)
            for fact in targets
            if action == "end" or _outlives(fact, said, kind, passage)
        ]
    if not said.object:
        return changes
    same_subject = next((fact for fact in targets if fold(fact.subject) == fold(said.subject)), None)
    return [*changes, replace(item, statement=said, target=same_subject)]


def _as_plan(said: Statement, kind: Kind | None, passage: Passage) -> Statement:
    """What is only meant is a value, so that "I might move to Oslo" retires no home.

    A date or a figure of a planned thing stays as it is, and so does a state that is set to begin on a date.
    """
    relation = _PLAN_RELATIONS.get(said.details.status or "") if said.details else None
    if not relation or said.timing.ended:
        return said
    if said.relation in _PLAN_RELATIONS.values():
        wording = said.object
    elif (
        relation == "plans_to" and kind != "event" and (said.is_value or _begins_later(said.timing, passage))
    ):
        return said
    else:
        wording = f"{said.relation.replace('_', ' ')} {said.object}"
    timing = said.timing
    if timing.start and _begins_later(timing, passage):  # a plan holds from when it is made
        wording, timing = f"{wording} ({timing.start.label or timing.start.written})", UNDATED
    if timing == UNDATED and (due := _due(wording, passage)):  # once its time has passed, it is no plan
        timing = Timing(to=due)
    return replace(said, relation=relation, object=wording, is_value=True, timing=timing)


def _due(plan: str, passage: Passage) -> Period | None:
    """The last date that a plan names, unless that is already past."""
    found = (
        each for each in _ISO_DATE.finditer(plan) if _AFTER.isdisjoint(plan[: each.start()].split()[-2:])
    )
    named = filter(None, (maybe_date(each[0], passage.zone) for each in found))
    due = max(named, key=lambda period: period.end, default=None)
    return due if due and due.end > passage.said.start else None


def _begins_later(timing: Timing, passage: Passage) -> bool:
    return timing.start is not None and timing.start.start > passage.said.start


def _end(timing: Timing, passage: Passage) -> Timing:
    named = timing.ended or (moment(timing.to.end) if timing.to else timing.start)
    return Timing(ended=named or passage.said, still=True)


def _in_place_of(wrong: KnownFact, timing: Timing, kind: Kind | None, passage: Passage) -> Timing:
    """The right value was true all the time that the wrong one seemed to be."""
    if any(timing[:3]) or wrong.is_from(passage.id):
        return timing
    label = wrong.start.label or show(wrong.start.start, None, passage.zone)[:10]
    start = first_seen(wrong.start.start, label) if wrong.is_sighting else wrong.start._replace(label=label)
    if kind == "event":
        return Timing(start if wrong.is_sighting else wrong.start)
    return Timing(start, moment(wrong.stop) if wrong.stop else None)


def _after(old: KnownFact, timing: Timing, kind: Kind | None, passage: Passage) -> Timing:
    """ "Make that 60", of a rate that is to begin in January, begins in January too."""
    if timing == UNDATED and old.start.start > passage.said.start:
        return Timing(old.start)
    return timing._replace(still=bool(timing.start and not timing.to and kind != "event"))


def _outlives(old: KnownFact, new: Statement, kind: Kind | None, passage: Passage) -> bool:
    """Whether a replaced fact needs an end, as the timeline will not retire it for the new one."""
    is_displaced = kind == "one" and _is_same(replace(old, object=new.object), new)
    return not _is_same(old, new) and not (
        is_displaced and old.start.start < (new.timing.start or passage.said).start
    )


def _is_same(fact: KnownFact, said: Statement) -> bool:
    edges = ((each.subject, each.relation, each.object) for each in (fact, said))
    return len({tuple(map(fold, edge)) for edge in edges}) == 1


def _about(item: Accepted, fact: KnownFact, timing: Timing, is_correction: bool = False) -> Accepted:
    """An end or a correction in the fact's own words. Beside a new value, the details are that claim's."""
    said = item.statement
    details = Details(reason=said.details.reason) if said.object and said.details else said.details
    edge = (fact.subject, fact.relation, fact.object, fact.literal)
    if (
        fact.relation in _PLAN_RELATIONS.values()
        and fact.stop
        and timing.ended
        and timing.ended.start >= fact.stop
    ):
        timing = timing._replace(ended=moment(fact.stop - 1))  # or the news of how it went would not reach it
    statement = Statement(
        *edge, timing, said.quote, details if details != Details() else None, is_correction, said.doubt
    )
    return replace(item, statement=statement, kind=None, target=fact)
