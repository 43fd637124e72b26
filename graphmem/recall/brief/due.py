"""Tasks, deadlines and appointments whose day is near."""

from datetime import tzinfo
from typing import NamedTuple

from graphmem import languages
from graphmem.core.dates import Period, moment, to_datetime
from graphmem.core.names import fold
from graphmem.core.patterns import lazy
from graphmem.core.results import Fact
from graphmem.core.vocabulary import OPEN_TASK
from graphmem.past.reader import Reader
from graphmem.store.facts import find_facts, of_relations
from graphmem.text.dates import maybe_date

DEADLINES = sorted(languages.words("deadline_relations"))
APPOINTMENTS = ("scheduled_for",)
STATUSES = sorted(languages.words("status_relations"))
UNDER_WAY = lazy(rf"\W*{languages.pattern('under_way')}\W*")

_NEAR = 7
_LONGEST_DATES = 140
_TASK_DATES = lazy(r"(?: \((?:due|scheduled|start) [^()]+\))+$")
_TASK_DATE = lazy(r"\((?:due|scheduled) ([^()]+)\)")


class Due(NamedTuple):
    fact: Fact
    days_left: int

    @property
    def is_overdue(self) -> bool:
        return self.days_left < 0

    @property
    def is_today(self) -> bool:
        return self.days_left == 0


def dates_of(task: str) -> str:
    """The end of a task's text that gives its dates."""
    found = _TASK_DATES.search(task[-_LONGEST_DATES:])
    return found[0] if found else ""


def due_date(fact: Fact, zone: tzinfo) -> Period | None:
    if fact.relation != OPEN_TASK:
        return maybe_date(fact.object, zone)
    written = _TASK_DATE.search(dates_of(fact.object))
    return maybe_date(written[1], zone) if written else None


def due_soon(reader: Reader) -> list[Due]:
    """Within a week either way, the earliest first. An appointment that has passed is not overdue."""
    view, now = reader.view, reader.until

    def true(*relations: str) -> list[Fact]:
        found = find_facts(view, of_relations(view, relations, moment(now)))
        return reader.privacy.facts(found) if reader.privacy else found

    today = to_datetime(now, view.zone).date()
    near = {}
    for fact in true(OPEN_TASK, *DEADLINES, *APPOINTMENTS):
        if when := due_date(fact, view.zone):
            days_left = (to_datetime(when.last, view.zone).date() - today).days
            if (0 if fact.relation in APPOINTMENTS else -_NEAR) <= days_left <= _NEAR:
                # A task may be carried forward to another note.
                subject = 0 if fact.relation == OPEN_TASK else fact.subject_id
                near[subject, fold(fact.object)] = Due(fact, days_left)
    statuses = true(*STATUSES) if any(subject for subject, _ in near) else []
    closed = {fact.subject_id for fact in statuses if not UNDER_WAY.fullmatch(fold(fact.object))}
    return sorted((due for key, due in near.items() if key[0] not in closed), key=lambda due: due.days_left)
