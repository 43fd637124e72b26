"""One occurrence of a calendar event as a message: a few readable lines, and the claims that quote them."""

from datetime import date, datetime, timedelta, tzinfo
from functools import lru_cache
from typing import Any

from graphmem.core import dates, limits
from graphmem.core.date_text import read_date
from graphmem.core.errors import InputError
from graphmem.core.names import tidy
from graphmem.core.statements import Statement, Timing
from graphmem.sources.chats.fields import clean
from graphmem.sources.chats.records import Message

_LONGEST_NOTES = 500
_LONGEST_NAME = 2_000
_LONGEST_QUOTE = 300


def values(event: Any, name: str) -> list[Any]:
    """The values of a property, which icalendar gives as a list only if there are several."""
    found = event.get(name, [])
    return found if isinstance(found, list) else [found]


def is_cancelled(event: Any) -> bool:
    return str(event.get("STATUS", "")).upper() in ("CANCELLED", "CANCELED")


def message_of(event: Any, uid: str, message_id: str, zone: tzinfo) -> Message:
    title = _line(event, "SUMMARY") or "Untitled event"
    start, last = _span(event)
    timing = Timing(read_date(start, zone), None if last is None else read_date(last, zone)).checked()
    when = _written(start, last)
    lines = [f"{title}: {when}"]
    statements = [Statement(title, "took_place", when, True, timing, lines[0])]
    if place := _line(event, "LOCATION"):
        lines.append(f"Where: {place}")
        statements.append(Statement(title, "held_at", place, "://" in place, timing, lines[-1]))
    if people := _attendees(event):
        lines.append(f"With: {', '.join(people)}")
        quote = lines[-1] if len(lines[-1]) <= _LONGEST_QUOTE else None
        statements += [Statement(name, "attended", title, False, timing, quote or name) for name in people]
    if notes := _line(event, "DESCRIPTION", _LONGEST_NOTES):
        lines.append(notes)
    text = "\n".join(lines)
    return Message(
        uid, message_id, "user", text, saved(event, zone), None, None, "calendar", tuple(statements)
    )


def saved(event: Any, zone: tzinfo) -> dates.Instant | None:
    """When an event was last changed. DTSTAMP comes last, as many programs put the export's time there."""
    for name in ("LAST-MODIFIED", "CREATED", "DTSTAMP"):
        for value in values(event, name):
            try:
                return read_date(value.dt, zone).start
            except (AttributeError, TypeError, ValueError):
                continue
    return None


def _line(event: Any, name: str, longest: int = _LONGEST_NAME) -> str:
    return _shortened(" ".join(map(str, values(event, name))), longest)


@lru_cache(maxsize=4)  # each occurrence of an event has the same texts
def _shortened(written: str, longest: int) -> str:
    text = tidy(clean(written))
    return text if len(text) <= longest else f"{text[:longest]}…"


def _span(event: Any) -> tuple[date, date | None]:
    """The start, and the last day or the closing time. A day-long event's DTEND is the day after it."""
    start = event["DTSTART"].dt
    end = event["DTEND"].dt if "DTEND" in event else start + event.decoded("DURATION", timedelta())
    if not isinstance(start, datetime):
        last = end.date() if isinstance(end, datetime) else end - timedelta(days=1)
        return start, max(start, last)
    if not isinstance(end, datetime):
        return start, None
    end = end.astimezone(start.tzinfo) if end.tzinfo and start.tzinfo else end.replace(tzinfo=start.tzinfo)
    return start, end if end > start else None


def _written(start: date, last: date | None) -> str:
    """In the event's own zone, so that the text is the same whatever the store's zone."""
    if not isinstance(start, datetime):
        return f"{start}" if last == start else f"{start} to {last}"
    text = f"{start.date()} {start:%H:%M}"
    if isinstance(last, datetime):
        text += f" to {last:%H:%M}" if last.date() == start.date() else f" to {last.date()} {last:%H:%M}"
    offset = f"{start:%z}"
    return (
        text
        if not offset
        else f"{text} UTC"
        if offset == "+0000"
        else f"{text} UTC{offset[:3]}:{offset[3:5]}"
    )


def _attendees(event: Any) -> list[str]:
    names, invited = set(), values(event, "ATTENDEE")
    if len(invited) > limits.EVENT_ATTENDEES:
        raise InputError(limits.too_many(limits.EVENT_ATTENDEES, "attendees"))
    for attendee in invited:
        given = attendee.params.get("CN", "")
        name = tidy(clean((", ".join(given) if isinstance(given, list) else given)[:_LONGEST_QUOTE]))
        marks = {str(attendee.params.get(key, "")).upper() for key in ("PARTSTAT", "CUTYPE", "ROLE")}
        # Google writes the address where it knows no name.
        if (
            name
            and "@" not in name
            and not marks & {"DECLINED", "DELEGATED", "ROOM", "RESOURCE", "NON-PARTICIPANT"}
        ):
            names.add(name)
    return sorted(names)
