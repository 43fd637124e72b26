"""iCalendar (`.ics`) files: one message for each occurrence of an event."""

import io
import re
from calendar import isleap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import lru_cache
from pathlib import Path
from typing import Any

from graphmem.chats.chat_format import ChatFormat, Checkpoint, Gone, Message, Record
from graphmem.chats.fields import as_name, clean, digest
from graphmem.core import dates, limits
from graphmem.core.errors import InputError
from graphmem.core.names import tidy
from graphmem.core.statements import Skip, Statement, Timing
from graphmem.text.dates import read_date
from graphmem.text.decoding import UNDECODABLE, decode_stream, encoding_of
from graphmem.text.jsonl import read_whole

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
    if not (offset := f"{start:%z}"):
        return text
    return f"{text} UTC" if offset == "+0000" else f"{text} UTC{offset[:3]}:{offset[3:5]}"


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


_SINGLE = "~event"
_SIGN = re.compile(r"^\s{0,9}BEGIN:V(?:CALENDAR|EVENT)[ \t]*$", re.I | re.M)
_BEGINNING = re.compile(r"^BEGIN:(VEVENT|VTIMEZONE)[ \t]*$", re.I | re.M)
_CALENDAR_ZONE = re.compile(r"^X-WR-TIMEZONE:(.+)$", re.I | re.M)
_TIMES = ("DTSTART", "DTEND", "DURATION", "RECURRENCE-ID", "RRULE", "RDATE", "EXDATE")
_EMPTY_TIME = re.compile(rf"^(?:{'|'.join(_TIMES)}|EXRULE)(?:;[^:\n]*)?:\n", re.I | re.M)
"""Some feeds write every property, with a value or without."""
# icalendar and dateutil meet malformed values with any of these.
_MALFORMED = (ValueError, TypeError, AttributeError, LookupError, ArithmeticError, AssertionError, OSError)


def is_calendar(head: str) -> bool:
    return _SIGN.search(head) is not None


def read(path: Path, checkpoints: Mapping[str, str], zone: tzinfo) -> Iterator[Record]:
    text = _unfolded(path)
    if not is_calendar(text):
        raise InputError(f"{path} is not a calendar: it has no BEGIN:VCALENDAR line")
    file_saved = datetime.fromtimestamp(path.stat().st_mtime, UTC).date()
    home_zone = named[1].strip() if (named := _CALENDAR_ZONE.search(text)) else None
    series: defaultdict[str, list[Any]] = defaultdict(list)
    for event in _events(text, path.name):
        if isinstance(event, Skip):
            yield event
        else:
            uid = _uid(event) or digest(event.get("SUMMARY"), event["DTSTART"].dt)
            series[uid].append(event)
    for uid, events in series.items():
        try:
            versions = _latest_versions(events, zone)
            before = set(checkpoints.get(_checkpoint_key(uid), "").split())
            occurrences = _occurrences(versions, before, file_saved, home_zone)
            yield from list(_records(uid, versions, occurrences, before, zone))
        except _MALFORMED as error:
            yield Skip(f"{path.name}: event {uid[:100]}", str(error)[:200])


def _unfolded(path: Path) -> str:
    try:
        data = read_whole(path, limits.CALENDAR_SIZE, "a calendar")
    except InputError as error:
        raise InputError(f"{path} is {error}; export fewer years at a time") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    # A long line may be folded in the middle of a character, so UTF-8 is unfolded before it is decoded.
    if encoding_of(data).startswith("utf-8"):
        data = re.sub(rb"\r?\n[ \t]", b"", data)
    return re.sub(r"\n[ \t]", "", decode_stream(io.BytesIO(data)).read())


def _events(text: str, name: str) -> Iterator[Any]:
    """Each event, parsed alone so that a broken one costs only itself."""
    import icalendar

    pieces = _BEGINNING.split(text)
    blocks = [(kind.upper(), body) for kind, body in zip(pieces[1::2], pieces[2::2], strict=True)]
    # Parsing a time zone is what makes icalendar know it, so zones go first.
    for kind, noun in (("VTIMEZONE", "time zone"), ("VEVENT", "event")):
        for number, body in enumerate((body for found, body in blocks if found == kind), 1):
            try:
                end = re.search(rf"^END:{kind}", body, re.I | re.M)
                if end is None:
                    raise InputError(f"cut short: no END:{kind}")
                if end.end() > limits.NOTE_SIZE:
                    raise InputError(limits.too_large(limits.NOTE_SIZE, f"one {noun}"))
                if body.count("\n", 0, end.end()) + body.count(",", 0, end.end()) > limits.NOTE_ITEMS:
                    raise InputError(limits.too_many(limits.NOTE_ITEMS, "lines and values"))
                if kind == "VTIMEZONE":
                    check_zone(body[: end.end()])
                if UNDECODABLE in body[: end.end()]:
                    raise InputError("not valid UTF-8; save the file as UTF-8")
                lines = "\n".join(line.rstrip() for line in body[: end.end()].split("\n"))
                lines = _EMPTY_TIME.sub("", lines)
                component = icalendar.Component.from_ical(f"BEGIN:{kind}{lines}\n".encode())
                if kind == "VEVENT":
                    _check_times(component)
                    yield component
            except _MALFORMED as error:
                yield Skip(f"{name}: {noun} {number}", str(error)[:200])


def _uid(event: Any) -> str:
    return as_name(str(event.get("UID", "")))


def _check_times(event: Any) -> None:
    for name, problem in event.errors:
        if name in _TIMES:
            raise InputError(f"cannot read {name}: {problem}")
    if "DTSTART" not in event:
        if is_cancelled(event) and _uid(event):
            return
        raise InputError("no DTSTART")
    if len(values(event, "DTSTART")) > 1 or not isinstance(start := event["DTSTART"].dt, date):
        raise InputError("DTSTART is not one date")
    if isinstance(start, datetime) and not start.tzinfo and (named := event["DTSTART"].params.get("TZID")):
        raise InputError(f'unknown time zone "{named}"')


def _occurrence_id(when: date) -> str:
    if isinstance(when, datetime) and when.tzinfo:
        when = when.astimezone(UTC)
    return f"~{when.isoformat()}"


def _latest_versions(events: list[Any], zone: tzinfo) -> dict[str, Any]:
    """The event itself and each changed occurrence, by message id."""
    versions = {}
    for event in sorted(events, key=lambda event: (_sequence(event), saved(event, zone) or 0)):
        versions[_occurrence_id(event["RECURRENCE-ID"].dt) if "RECURRENCE-ID" in event else _SINGLE] = event
    return versions


def _sequence(event: Any) -> int:
    sequence = event.get("SEQUENCE")
    return int(sequence) if isinstance(sequence, int) else 0


def _occurrences(
    versions: dict[str, Any], before: set[str], file_saved: date, home_zone: str | None
) -> dict[str, Any]:
    """The occurrences that are not cancelled, by message id: the latest, and those imported `before`."""
    main = versions.get(_SINGLE)
    if main is not None and is_cancelled(main):
        return {}
    found = versions
    if main is not None and ("RRULE" in main or "RDATE" in main):
        known = [datetime.fromisoformat(key[1:]) for key in (*before, *versions) if key != _SINGLE]
        events = latest(main, list(versions.values()), known, file_saved, home_zone)
        found = {_occurrence_id(event["RECURRENCE-ID"].dt): event for event in events}
    cancelled = {key for key, event in [*versions.items(), *found.items()] if is_cancelled(event)}
    return {key: found[key] for key in sorted(found.keys() - cancelled)}


def _checkpoint_key(uid: str) -> str:
    return f"event {digest(uid)}"


def _records(
    uid: str,
    versions: dict[str, Any],
    occurrences: dict[str, Any],
    before: set[str],
    zone: tzinfo,
) -> Iterator[Record]:
    for key in list(occurrences)[-limits.EVENT_OCCURRENCES :]:
        yield message_of(occurrences[key], uid, key, zone)
    # A rule that was cut short names no cancelled day, so the checkpoint lists those that were imported.
    dropped = set(versions)
    if _SINGLE in versions:
        excluded = [day.dt for listed in values(versions[_SINGLE], "EXDATE") for day in listed.dts]
        dropped |= before | {_occurrence_id(day) for day in excluded if isinstance(day, date)}
    dropped -= occurrences.keys()
    for message_id in sorted(dropped):
        yield Gone(uid, message_id)
    imported = (before | set(list(occurrences)[-limits.EVENT_OCCURRENCES :])) - dropped - {_SINGLE}
    if imported != before:
        yield Checkpoint(_checkpoint_key(uid), " ".join(sorted(imported)))


FORMAT = ChatFormat("calendar", read, global_ids=True, is_file=lambda path, head: is_calendar(head))
