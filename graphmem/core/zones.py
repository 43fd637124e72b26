"""Time zones by name."""

import re
from datetime import UTC, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from graphmem.core.errors import InputError

_OFFSET = re.compile(r"(?:UTC|GMT)?([+-])(1[0-4]|0?\d)(?::?([0-5]\d))?", re.I)


def zone_named(name: str) -> tzinfo:
    """An IANA zone such as Europe/Kyiv, in any letter case, or a fixed offset such as +02:00."""
    if name.upper() in ("UTC", "Z"):
        return UTC
    if offset := _OFFSET.fullmatch(name):
        distance = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-distance if offset[1] == "-" else distance)
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        for known in available_timezones():
            if known.lower() == name.lower():
                return ZoneInfo(known)
    raise InputError(f'unknown time zone "{name}"; use a name such as Europe/Kyiv or UTC')


def system_zone_name() -> str:
    from tzlocal import get_localzone_name

    try:
        return str(zone_named(get_localzone_name() or "UTC"))
    except (LookupError, ValueError, OSError):
        return "UTC"
