"""Plans that are overdue, and facts that nobody has confirmed for long. Neither retires anything."""

import re
from collections.abc import Iterator, Sequence

from graphmem import languages
from graphmem.core.dates import DAY, Instant, Period, moment, show, to_instant
from graphmem.core.findings import Finding
from graphmem.core.names import fold
from graphmem.core.results import Fact
from graphmem.core.vocabulary import OPEN_TASK
from graphmem.dream.patterns.activity import Activity
from graphmem.dream.patterns.corpus import Corpus
from graphmem.dream.phrases import claim_ids, object_of, retiring, statement, subject_of
from graphmem.recall.brief.due import APPOINTMENTS, DEADLINES, STATUSES, UNDER_WAY
from graphmem.recall.queries import note_states
from graphmem.store.facts import find_facts, of_relations
from graphmem.store.view import View
from graphmem.text.date_mentions import find_date
from graphmem.text.dates import maybe_date

_PLANS = ("plans_to",)
_LIABLE_TO_CHANGE = sorted(languages.words("changeable_relations"))
_TASK_DUE = re.compile(r"\(due ([\d\-: ]+)\)")
_LONGEST_UNCONFIRMED = 365 * DAY
_HALF_AS_PRESSING = 30 * DAY


def _true(view: View, relations: Sequence[str], at: Instant) -> list[Fact]:
    return find_facts(view, of_relations(view, relations, moment(at)))


def overdue(corpus: Corpus, activity: Activity) -> Iterator[Finding]:
    view, at = corpus.view, corpus.at
    under_way: dict[int, bool] = {}
    for fact in _true(view, STATUSES, at):
        under_way[fact.subject_id] = bool(UNDER_WAY.fullmatch(fold(fact.object)))
    for fact in _true(view, (OPEN_TASK, *DEADLINES, *APPOINTMENTS, *_PLANS), at):
        due = _due(view, fact, under_way.get(fact.subject_id))
        if due is None or due.end > at:
            continue
        is_task = fact.relation == OPEN_TASK
        late = f"; {show(due.start, due.label, view.zone)} has passed."
        yield Finding(
            "overdue",
            (fact.subject_id, fact.relation, fold(fact.object)),
            ("Still open in ", subject_of(fact), ": ", object_of(fact))
            if is_task
            else (*statement(fact), late),
            (subject_of(fact),),
            0.8 * _HALF_AS_PRESSING / (_HALF_AS_PRESSING + at - due.end),
            claim_ids(fact),
            command=() if is_task else retiring(fact),
        )


def _due(view: View, fact: Fact, is_under_way: bool | None) -> Period | None:
    """`is_under_way` is None where the subject has no status."""
    if fact.relation == OPEN_TASK:
        written = _TASK_DUE.search(fact.object)
        return maybe_date(written[1], view.zone) if written else None
    said = to_instant(fact.sources[0].said_at)
    if fact.relation in _PLANS:
        return _next_date_in(view, fact.object, said)
    # An appointment passes by itself, and nobody marks it as kept.
    is_open = is_under_way if fact.relation in APPOINTMENTS else is_under_way is not False
    return maybe_date(fact.object, view.zone) if is_open else None


def _next_date_in(view: View, plan: str, said: Instant) -> Period | None:
    mention = find_date(plan, view.zone, said)
    if mention and len(mention.periods) > 1 and mention.periods[0].end <= said:  # "in June" is the next June
        mention = find_date(plan, view.zone, said + 365 * DAY)
    return mention.periods[0] if mention and mention.periods[0].end > said else None


def unconfirmed(corpus: Corpus, activity: Activity) -> Iterator[Finding]:
    """Editing a note confirms the lines that it leaves standing."""
    view, at = corpus.view, corpus.at
    statuses = (fact for fact in _true(view, STATUSES, at) if UNDER_WAY.fullmatch(fold(fact.object)))
    old = [
        (fact, said)
        for fact in (*_true(view, _LIABLE_TO_CHANGE, at), *statuses)
        if fact.valid_to is None
        and (said := max(to_instant(source.said_at) for source in fact.sources)) < at - _LONGEST_UNCONFIRMED
    ]
    notes = note_states(view, moment(at)) if old else {}
    for fact, said in old:
        is_own_line = any(source.source == fact.subject_path for source in fact.sources)
        note = notes.get(fact.subject_id) if is_own_line else None
        last = max(said, note.edited_at if note else said)
        if last < at - _LONGEST_UNCONFIRMED:
            yield Finding(
                "unconfirmed",
                (fact.subject_id, fact.relation, fold(fact.object), last),
                (f"Not confirmed since {show(last, None, view.zone)[:10]}: ", *statement(fact), "."),
                (subject_of(fact),),
                0.3 * _LONGEST_UNCONFIRMED / (at - last),
                claim_ids(fact),
                command=retiring(fact),
            )
