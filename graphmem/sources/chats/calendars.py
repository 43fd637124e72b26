"""iCalendar (`.ics`) files: one message for each occurrence of an event."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import UTC, date, datetime, tzinfo
from pathlib import Path
from typing import Any

from graphmem.core import limits
from graphmem.core.errors import InputError
from graphmem.core.statements import Skip
from graphmem.sources.bounded import read_whole
from graphmem.sources.chats import recurrence
from graphmem.sources.chats.calendar_text import is_cancelled, message_of, saved, values
from graphmem.sources.chats.fields import as_name, digest
from graphmem.sources.chats.records import Checkpoint, Gone, Record
from graphmem.sources.jsonl import UNDECODABLE, decode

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
    home_zone = named[1].strip() if (named := _CALENDAR_ZONE.search(text)) else None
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
                if end.end() > limits.NOTE_SIZE:
                    raise InputError(limits.too_large(limits.NOTE_SIZE, f"one {noun}"))
                if body.count("\n", 0, end.end()) + body.count(",", 0, end.end()) > limits.NOTE_ITEMS:
                    raise InputError(limits.too_many(limits.NOTE_ITEMS, "lines and values"))
                if kind == "VTIMEZONE":
                    recurrence.check_zone(body[: end.end()])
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
        if is_cancelled(event) and "UID" in event:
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
        events = recurrence.latest(main, list(versions.values()), known, file_saved, home_zone)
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
