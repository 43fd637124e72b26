"""Following the rules of a recurring event, for a bounded number of steps."""

import re
from calendar import isleap
from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from typing import Any

from graphmem.core import limits
from graphmem.core.errors import InputError
from graphmem.sources.chats.calendar_text import is_cancelled, values

_HORIZON = timedelta(days=366)
_EARLIEST = date(1970, 1, 2)
_FIRST_REACH = timedelta(days=2 * 366)
_DAYS_OF_A_STEP = {"DAILY": 1, "WEEKLY": 7}
_NEAR_THE_END = 9950
_ZONE_RULE = re.compile(r"^(?:RRULE|EXRULE)\b[^:\n]*:?(.*)", re.I | re.M)


def latest(
    main: Any, versions: list[Any], known: Iterable[date], file_saved: date, home_zone: str | None
) -> Iterator[Any]:
    """At least the latest occurrences that the limit allows, and all since the earliest `known` day."""
    import icalendar
    import recurring_ical_events

    dated = [event for event in versions if "DTSTART" in event]
    days = [*map(_day, known), *(_day(event["DTSTART"].dt) for event in dated if event is not main)]
    first = _day(main["DTSTART"].dt)
    end = max(file_saved, first) + _HORIZON
    _prepare_rules(main, span=max([end, *days]) - min([first, *days]))
    calendar = icalendar.Calendar()
    if home_zone and icalendar.timezone.tzp.timezone(home_zone) is not None:
        calendar.add("X-WR-TIMEZONE", home_zone)
    calendar.subcomponents.extend(dated)
    series = recurring_ical_events.of(calendar)
    # Each occurrence is a copy of the event, so the years are read from the last, and no more than needed.
    found: set[date] = set()
    reach = _FIRST_REACH
    while end > _EARLIEST and (len(found) <= limits.EVENT_OCCURRENCES or (days and min(days) <= end)):
        start = end - min(reach, end - _EARLIEST)
        for event in series.between(start, end):
            if not is_cancelled(event):
                found.add(event["RECURRENCE-ID"].dt)
            yield event
        end, reach = start, 2 * reach


def check_zone(body: str) -> None:
    """A time zone's rules are followed from their first year whenever a time is read in it."""
    import icalendar

    rules = [icalendar.vRecur.from_ical(written.strip()) for written in _ZONE_RULE.findall(body)]
    for rule in rules:
        if _frequency(rule) != "YEARLY" or not _names_a_day(rule, date(2000, 1, 1)):
            raise InputError("its RRULE does not name a day of the year")


def _day(when: date) -> date:
    return when.date() if isinstance(when, datetime) else when


def _prepare_rules(event: Any, span: timedelta) -> None:
    rules = values(event, "RRULE")
    if len(rules) > limits.EVENT_RULES:
        raise InputError(limits.too_many(limits.EVENT_RULES, "RRULE lines"))
    if sum(span.days // _DAYS_OF_A_STEP.get(_frequency(rule), 30) for rule in rules) > limits.EVENT_STEPS:
        raise InputError(limits.too_many(limits.EVENT_STEPS, "days, weeks or months for a recurring event"))
    event.pop("RRULE", None)
    for rule in rules:
        if _names_a_day(rule, _day(event["DTSTART"].dt)):
            event.add("RRULE", rule)


def _frequency(rule: Any) -> str:
    if "FREQ" not in rule:
        raise InputError("its RRULE has no FREQ")
    frequency = str(rule["FREQ"][0]).upper()
    several_a_day = any(len(rule.get(part, [])) > 1 for part in ("BYHOUR", "BYMINUTE", "BYSECOND"))
    if several_a_day or frequency in ("HOURLY", "MINUTELY", "SECONDLY"):
        raise InputError("repeats more often than daily")
    if rule.get("INTERVAL", [1])[0] < 1:
        raise InputError("the INTERVAL of its RRULE is less than 1")
    return frequency


def _names_a_day(rule: Any, start: date) -> bool:
    """Whether a rule gives anything within fifty years, as one for 30 February does not.

    dateutil would search until the year 9999, so the rule is tried from a like year just before that.
    """
    from dateutil.rrule import rrulestr

    def calendar_of(year: int) -> tuple[bool, int]:
        return isleap(year), date(year, 1, 1).weekday()

    year = next(year for year in range(_NEAR_THE_END, 0, -1) if calendar_of(year) == calendar_of(start.year))
    parts = rule.to_ical().decode().split(";")
    endless = ";".join(part for part in parts if not part.startswith(("COUNT", "UNTIL")))
    return any(rrulestr(endless, dtstart=datetime(year, start.month, start.day)))
