"""The dates of a proposed claim. Reading them is the model's job, so they only have to be possible."""

from graphmem.consolidate.inputs import Passage
from graphmem.consolidate.reply import Dates
from graphmem.core.dates import DAY, Period
from graphmem.core.errors import DateError
from graphmem.core.statements import Timing
from graphmem.text.dates import read_date

_UNDATED_END = ("past", "now", "unknown")
_NO_END = ("now", "present", "ongoing")
_FURTHEST_AHEAD = 50 * 366 * DAY


def read_timing(dates: Dates, passage: Passage, *, is_event: bool, is_done: bool) -> Timing:
    """A DateError names a date that cannot be."""
    goes_on = (dates.to or "").lower() in (*_NO_END, *["unknown"] * dates.still)
    written_to = None if goes_on else dates.to
    start, to, ended = (
        _read(each, passage) if each else None for each in (dates.start, written_to, dates.ended)
    )
    if start and is_event and is_done and start.start > passage.said.end + DAY:
        raise DateError(f"it cannot have happened on {dates.start}, after it was said")
    end = to or ended
    if is_event and (end is passage.said or not start):  # it has no end of its own: this is when it happened
        return Timing(start or (None if end is passage.said else end))
    if start and end:
        return Timing(start, end).checked()
    if to and to is not passage.said:
        return Timing(to=to)
    if end:
        return Timing(ended=end, still=dates.still)
    # What began today is newer than what was seen this morning.
    is_fresh = start is not None and start.start <= passage.said.start < start.end
    return Timing(start, still=start is not None and not is_event and (dates.still or is_fresh))


def _read(written: str, passage: Passage) -> Period:
    if written.lower() in _UNDATED_END:
        return passage.said
    try:
        period = read_date(written, passage.zone, passage.said.start)
    except DateError:
        raise DateError(f'"{written}" is no date') from None
    if period.start > passage.said.start + _FURTHEST_AHEAD:
        raise DateError(f"{written} is too far ahead")
    return period
