"""iCalendar (`.ics`) files: one message for each occurrence of an event."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import UTC, date, datetime, timedelta, tzinfo
from pathlib import Path
from typing import Any

from graphmem.core.date_text import read_date
from graphmem.core.dates import to_datetime
from graphmem.core.errors import InputError
from graphmem.core.statements import Skip
from graphmem.sources.chats.calendar_text import message_of, saved, values
from graphmem.sources.chats.fields import as_name, digest
from graphmem.sources.chats.records import Checkpoint, Gone, Record
from graphmem.sources.jsonl import UNDECODABLE, decode

_HORIZON = timedelta(days=366)
_MOST_OCCURRENCES = 500
_EARLIEST = date(1970, 1, 2)
_SINGLE = "~event"
_SIGN = re.compile(r"^\s{0,9}BEGIN:V(?:CALENDAR|EVENT)[ \t]*$", re.I | re.M)
_BEGINNING = re.compile(r"^BEGIN:(VEVENT|VTIMEZONE)[ \t]*$", re.I | re.M)
_CALENDAR_ZONE = re.compile(r"^X-WR-TIMEZONE:(.+)$", re.I | re.M)
_TIMES = ("DTSTART", "DTEND", "DURATION", "RECURRENCE-ID", "RRULE", "RDATE", "EXDATE")
# icalendar and dateutil meet malformed values with any of these.
_MALFORMED = (ValueError, TypeError, AttributeError, LookupError, ArithmeticError, AssertionError, OSError)


def is_calendar(head: str) -> bool:
    return _SIGN.search(head) is not None


def read(path: Path, checkpoints: Mapping[str, str], zone: tzinfo) -> Iterator[Record]:
    text = _unfolded(path)
    if not is_calendar(text):
        raise InputError(f"{path} is not a calendar: it has no BEGIN:VCALENDAR line")
    file_saved = datetime.fromtimestamp(path.stat().st_mtime, UTC).date()
    home_zone = _CALENDAR_ZONE.search(text)
    series: defaultdict[str, list[Any]] = defaultdict(list)
    for event in _events(text, path.name):
        if isinstance(event, Skip):
            yield event
        else:
            uid = as_name(str(event.get("UID", ""))) or digest(event.get("SUMMARY"), event["DTSTART"].dt)
            series[uid].append(event)
    for uid, events in series.items():
        try:
            versions = _latest_versions(events, zone)
            occurrences = _occurrences(versions, file_saved, home_zone[1].strip() if home_zone else None)
            yield from list(_records(uid, versions, occurrences, checkpoints, zone))
        except _MALFORMED as error:
            yield Skip(f"{path.name}: event {uid[:100]}", str(error)[:200])


def _unfolded(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    # A long line may be folded in the middle of a character, so UTF-8 is unfolded before it is decoded.
    if b"\0" not in data[:8]:
        data = re.sub(rb"\r?\n[ \t]", b"", data)
    return re.sub(r"\n[ \t]", "", decode(io.BytesIO(data)).read())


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
                if UNDECODABLE in body[: end.end()]:
                    raise InputError("not valid UTF-8; save the file as UTF-8")
                lines = "\n".join(line.rstrip() for line in body[: end.end()].split("\n"))
                component = icalendar.Component.from_ical(f"BEGIN:{kind}{lines}\n".encode())
                if kind == "VEVENT":
                    _check_times(component)
                    yield component
            except _MALFORMED as error:
                yield Skip(f"{name}: {noun} {number}", str(error)[:200])


def _check_times(event: Any) -> None:
    for name, problem in event.errors:
        if name in _TIMES:
            raise InputError(f"cannot read {name}: {problem}")
    if "DTSTART" not in event:
        if _is_cancelled(event) and "UID" in event:
            return
        raise InputError("no DTSTART")
    if len(values(event, "DTSTART")) > 1 or not isinstance(start := event["DTSTART"].dt, date):
        raise InputError("DTSTART is not one date")
    if isinstance(start, datetime) and not start.tzinfo and (named := event["DTSTART"].params.get("TZID")):
        raise InputError(f'unknown time zone "{named}"')


def _is_cancelled(event: Any) -> bool:
    return str(event.get("STATUS", "")).upper() in ("CANCELLED", "CANCELED")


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


def _occurrences(versions: dict[str, Any], file_saved: date, home_zone: str | None) -> dict[str, Any]:
    """The occurrences that are not cancelled, by message id."""
    import icalendar
    import recurring_ical_events

    main = versions.get(_SINGLE)
    if main is not None and _is_cancelled(main):
        return {}
    found = versions
    if main is not None and ("RRULE" in main or "RDATE" in main):
        _check_rules(main)
        calendar = icalendar.Calendar()
        if home_zone and _is_zone(home_zone):
            calendar.add("X-WR-TIMEZONE", home_zone)
        calendar.subcomponents.extend(event for event in versions.values() if "DTSTART" in event)
        first = read_date(main["DTSTART"].dt, UTC).start
        end = max(file_saved, to_datetime(first).date()) + _HORIZON
        events = recurring_ical_events.of(calendar).between(_EARLIEST, end)
        found = {_occurrence_id(event["RECURRENCE-ID"].dt): event for event in events}
    cancelled = {key for key, event in [*versions.items(), *found.items()] if _is_cancelled(event)}
    return {key: found[key] for key in sorted(found.keys() - cancelled)}


def _is_zone(name: str) -> bool:
    from icalendar.timezone import tzp

    return tzp.timezone(name) is not None


def _check_rules(event: Any) -> None:
    for rule in values(event, "RRULE"):
        if "FREQ" not in rule:
            raise InputError("its RRULE has no FREQ")
        several_a_day = any(len(rule.get(part, [])) > 1 for part in ("BYHOUR", "BYMINUTE", "BYSECOND"))
        if several_a_day or str(rule["FREQ"][0]).upper() in ("HOURLY", "MINUTELY", "SECONDLY"):
            raise InputError("repeats more often than daily")
        if rule.get("INTERVAL", [1])[0] < 1:
            raise InputError("the INTERVAL of its RRULE is less than 1")


def _records(
    uid: str,
    versions: dict[str, Any],
    occurrences: dict[str, Any],
    checkpoints: Mapping[str, str],
    zone: tzinfo,
) -> Iterator[Record]:
    for key in list(occurrences)[-_MOST_OCCURRENCES:]:
        yield message_of(occurrences[key], uid, key, zone)
    # A rule that was cut short names no cancelled day, so the checkpoint lists those that were imported.
    key = f"event {digest(uid)}"
    before = set(checkpoints.get(key, "").split())
    dropped = set(versions)
    if _SINGLE in versions:
        excluded = [day.dt for listed in values(versions[_SINGLE], "EXDATE") for day in listed.dts]
        dropped |= before | {_occurrence_id(day) for day in excluded if isinstance(day, date)}
    dropped -= occurrences.keys()
    for message_id in sorted(dropped):
        yield Gone(uid, message_id)
    imported = (before | set(list(occurrences)[-_MOST_OCCURRENCES:])) - dropped - {_SINGLE}
    if imported != before:
        yield Checkpoint(key, " ".join(sorted(imported)))
