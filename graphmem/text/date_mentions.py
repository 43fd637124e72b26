"""Finding the date that a question or a plan speaks of, in running text.

dateparser's own search takes "may", "we" and "sat" for dates, and is slow to load.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta, tzinfo

from graphmem import languages
from graphmem.core import dates
from graphmem.core.dates import DAY, Instant, Period
from graphmem.core.patterns import lazy
from graphmem.languages.language import Language
from graphmem.text.date_words import OF, YEAR, YEAR_WORD
from graphmem.text.dates import maybe_date

_DAYS, _WEEKS, _MONTHS, _YEARS = range(4)

# Chinese has no spaces, so a word ends where the letters of an alphabet do.
_OPEN, _CLOSE = f"(?<![{languages.LETTERS}0-9])", f"(?![{languages.LETTERS}0-9])"
_ARTICLE = f"(?:{languages.pattern('articles')} )?"
_RANGE = lazy(
    f"{_OPEN}(?:({languages.pattern('since')})|({languages.pattern('after')})|({languages.pattern('before')}))"
    f" {_ARTICLE}$",
    re.I,
)
_SINGLE_UNITS = languages.words("single_units")
_HALVES = {_YEARS: (_MONTHS, -6), _MONTHS: (_WEEKS, -2)}
_YEARS_BACK = 8
_SHORTEST_RANGE = 14 * DAY


@dataclass(frozen=True, slots=True)
class DateMention:
    periods: tuple[Period, ...]
    """What it may mean, the likeliest first: "in March" is the latest March, or else an earlier one."""
    is_firm: bool = True
    """False for a bare month or weekday, which may as well be still to come."""
    is_named: bool = True
    """False for "yesterday", which other texts would not call by that word."""
    start: int = 0
    end: int = 0


class _Reader:
    def __init__(self, zone: tzinfo, now: Instant) -> None:
        self._zone = zone
        self._today = dates.to_datetime(now, zone).date()

    def digits(self, found: re.Match[str]) -> DateMention | None:
        period = maybe_date(found[0], self._zone)
        return period and DateMention((period,))

    def month(self, found: re.Match[str]) -> DateMention | None:
        parts = found.groupdict()
        day = parts["day"] or parts.get("day_after")
        has_context = day or any(parts.get(name) for name in ("lead", "shift", "year", "year_shift"))
        if "name" in parts and parts["name"].isascii() and not has_context:  # "may I", or a friend named June
            return None
        month = _place("months", parts["name"]) + 1 if "name" in parts else _count(parts["number"])
        if day:
            return self._yearly(found, lambda year: dates.day_of(date(year, month, int(day)), self._zone))
        return self._yearly(found, lambda year: dates.month_of(year, month, self._zone))

    def season(self, found: re.Match[str]) -> DateMention | None:
        if found["name"].isascii() and not (found["lead"] or found["shift"] or found["year"]):
            return None
        first = 3 + 3 * _place("seasons", found["name"])

        def season_of(year: int) -> Period:
            after = dates.month_of(year + (first + 3) // 13, (first + 2) % 12 + 1, self._zone)
            return Period(dates.month_of(year, first, self._zone).start, after.start)

        return self._yearly(found, season_of)

    def _yearly(self, found: re.Match[str], period_in: Callable[[int], Period]) -> DateMention | None:
        parts, this_year = found.groupdict(), self._today.year
        if parts["year"] or parts["year_shift"]:
            return DateMention((period_in(int(parts["year"] or this_year + _shift(parts["year_shift"]))),))
        periods = []
        for year in range(this_year + 1, this_year - _YEARS_BACK, -1):
            with suppress(ValueError):  # 29 February
                periods.append(period_in(year))
        if len(periods) < 2:
            return None
        today = dates.midnight(self._today, self._zone)
        if not parts.get("shift"):
            return DateMention(tuple(period for period in periods if period.start <= today), is_firm=False)
        match _shift(parts["shift"]):
            case -1:
                return DateMention((next(period for period in periods if period.end <= today),))
            case 1:
                return DateMention((min(period for period in periods if period.start > today),))
        return DateMention((next((p for p in periods if p.start <= today < p.end), periods[1]),))

    def weekday(self, found: re.Match[str], shifts_the_week: bool = False) -> DateMention:
        name, shift = found["name"], found["shift"]
        weekday = _place("weekdays", name)
        ahead = weekday - self._today.weekday()
        if not shift:
            ahead = -(-ahead % 7)
        elif shifts_the_week or not _shift(shift):
            ahead += 7 * _shift(shift)
        else:
            ahead = _shift(shift) * (_shift(shift) * ahead % 7 or 7)
        return DateMention((self._away(_DAYS, ahead),), is_firm=bool(shift))

    def weekday_of_week(self, found: re.Match[str]) -> DateMention:
        """上周三 is the Wednesday of last week, where "last Wednesday" may be in this one."""
        return self.weekday(found, shifts_the_week=True)

    def near_day(self, found: re.Match[str]) -> DateMention:
        ahead = _place("near_days", found[0]) - 2
        return DateMention((self._away(_DAYS, ahead),), is_named=ahead >= 0)

    def ago(self, found: re.Match[str]) -> DateMention | None:
        if not found["count"] and found["unit"].lower() not in _SINGLE_UNITS:  # "how many days ago"
            return None
        period = self._away(_place("units", found["unit"]), -_count(found["count"] or "1"))
        return DateMention((period,), is_named=False)

    def half_ago(self, found: re.Match[str]) -> DateMention | None:
        half = _HALVES.get(_place("units", found["unit"]))
        return half and DateMention((self._away(*half),), is_named=False)

    def lately(self, found: re.Match[str]) -> DateMention | None:
        if not found["count"] and _place("units", found["unit"]) == _DAYS:  # "the last day of the trip"
            return None
        length = (1, 7, 31, 366)[_place("units", found["unit"])] * _count(found["count"] or "1")
        period = Period(self._away(_DAYS, -length).start, self._away(_DAYS, 0).end)
        return DateMention((period,), is_named=False)

    def shifted(self, found: re.Match[str]) -> DateMention | None:
        if (unit := _place("units", found["unit"])) == _DAYS:
            return None
        return DateMention((self._away(unit, _shift(found["shift"])),), is_named=False)

    def year(self, found: re.Match[str]) -> DateMention:
        period = dates.year_of(int(found["year"]), self._zone) if found["year"] else self._away(_YEARS, -1)
        return DateMention((period,), is_named=bool(found["year"]))

    def _away(self, unit: int, count: int) -> Period:
        today, zone = self._today, self._zone
        if unit == _DAYS:
            return dates.day_of(today + timedelta(days=count), zone)
        if unit == _WEEKS:
            return dates.week_of(today + timedelta(weeks=count), zone)
        if unit == _MONTHS:
            year, month = divmod(today.year * 12 + today.month - 1 + count, 12)
            return dates.month_of(year, month + 1, zone)
        return dates.year_of(today.year + count, zone)


def _place(field: str, word: str) -> int:
    """Which month, weekday or unit a word is, from 0."""
    places = enumerate(languages.by_place(field))
    return next(place for place, forms in places if re.fullmatch(languages.either(forms), word, re.I))


def _shift(word: str) -> int:
    """上上周 is the week before last."""
    return (_place("last_this_next", word) - 1) * (2 if word.startswith(("上上", "下下")) else 1)


def _count(word: str) -> int:
    if tens := re.match(f"({languages.pattern('tens')})[ -]?(.*)", word, re.I):
        return 10 * (_place("tens", tens[1]) + 2) + _count(tens[2] or "0")
    return int(word) if word.isdecimal() else _place("numbers", word) + 1


def _named(group: str, field: str, among: Sequence[Language] = languages.LANGUAGES) -> str:
    return f"(?P<{group}>{languages.pattern(field, among)})"


_SHIFT = _named("shift", "last_this_next")
_IN = _named("lead", "date_prepositions") + "[ -]"
_ORDINAL = languages.pattern("ordinal_endings", languages.SPACED) + "?"
_YEAR = f"(?P<year>{YEAR})"
_YEAR_WORD = rf"(?: ?{YEAR_WORD}\b)?"
_OF_YEAR = (
    f"(?:,? (?:{OF} )?(?:{_YEAR}{_YEAR_WORD}|{_named('year_shift', 'last_this_next', languages.SPACED)}"
    f" {languages.either(languages.by_place('units', languages.SPACED)[_YEARS])}))?"
)
_WHOLE_NUMBER = r"(?<!\d[.,])(?<![二三四五六七八九十百零])"
"""The end of a longer number is no count: the 5 of 1.5, or the 五 of 一百零五."""
_SMALL = languages.pattern("numbers")
_NUMBER = rf"\d{{1,3}}|{languages.pattern('tens')}(?:[ -]?{_SMALL})?|{_SMALL}"
_COUNTER = f" ?{languages.pattern('counters')}?"
_COUNT = f"(?:{_WHOLE_NUMBER}(?P<count>{_NUMBER}){_COUNTER})?"
_UNIT = _named("unit", "units")
_AGO = f"{_UNIT} ?{languages.pattern('ago')}"
_FORMS: list[tuple[str, Callable[[_Reader, re.Match[str]], DateMention | None], str]] = [
    (
        r"\d{4}(?:[-/]\d\d?[-/]\d\d?|\.\d\d\.\d\d|-(?:W\d\d|Q[1-4]|\d\d))"
        r"|\d\d?[-./]\d\d?[-./]\d{4}|Q[1-4] \d{4}",
        _Reader.digits,
        "digit",
    ),
    (
        rf"(?:{_YEAR} ?年 ?|(?P<year_shift>[去今明])年)?"
        r"(?P<number>\d\d?|十[一二]?|[一二三四五六七八九]) ?月份?(?: ?(?P<day>\d\d?) ?[日号號])?",
        _Reader.month,
        "units",
    ),
    (
        rf"(?:{_IN})?(?:{_SHIFT} )?(?:(?P<day>\d\d?){_ORDINAL} (?:{OF} )?)?{_named('name', 'months')}"
        rf"(?:\.? (?P<day_after>\d\d?){_ORDINAL})?{_OF_YEAR}",
        _Reader.month,
        "months",
    ),
    (f"{_YEAR} ?年的?{_named('name', 'seasons', languages.UNSPACED)}", _Reader.season, "seasons"),
    (
        f"(?:{_IN}{_ARTICLE})?(?:{_SHIFT}[ 年])?{_named('name', 'seasons')}{_OF_YEAR}",
        _Reader.season,
        "seasons",
    ),
    (languages.pattern("near_days"), _Reader.near_day, "near_days"),
    (f"(?<![个年]){languages.pattern('half')}{_COUNTER}{_AGO}", _Reader.half_ago, "half"),
    (f"{_COUNT}{_AGO}", _Reader.ago, "ago"),
    (f"{languages.bounded('lately', '', ' ')}{_COUNT}{_UNIT}", _Reader.lately, "lately"),
    (f"{_SHIFT}?{_named('name', 'weekdays', languages.UNSPACED)}", _Reader.weekday_of_week, "weekdays"),
    (f"(?:{_SHIFT} )?{_named('name', 'weekdays', languages.SPACED)}", _Reader.weekday, "weekdays"),
    (f"{_SHIFT} ?{_UNIT}", _Reader.shifted, "units"),
    (
        rf"(?:{_IN}|(?=\d{{4}} ?{languages.pattern('year_words')})){_YEAR}(?: ?年|{_YEAR_WORD})"
        f"|{languages.pattern('last_year')}",
        _Reader.year,
        "digit last_year",
    ),
]
"""The most exact first. Each is compiled only for a text that may have one of the fields beside it."""


def find_date(text: str, zone: tzinfo, now: Instant) -> DateMention | None:
    """The most exact date in a short text, and where it stands."""
    reader = _Reader(zone, now)
    lowered, has_digit = text.lower(), any(map(str.isdecimal, text))
    for pattern, read, fields in _FORMS:
        if not any(
            has_digit if field == "digit" else languages.may_be_in(lowered, field) for field in fields.split()
        ):
            continue
        for found in re.finditer(f"{_OPEN}(?:{pattern}){_CLOSE}", text, re.I):
            try:
                mention = read(reader, found)
            except (ValueError, OverflowError, StopIteration):  # 31 February, or the calendar ends
                continue
            if mention and mention.periods:
                start = found.end("lead") + 1 if found.groupdict().get("lead") else found.start()
                return _as_range(replace(mention, start=start, end=found.end()), text[:start], now)
    return None


def _as_range(mention: DateMention, before: str, now: Instant) -> DateMention:
    """With "since", "after" or "before", a date means the time next to it."""
    found = _RANGE.search(before)
    if not found:
        return mention

    def widened(period: Period) -> Period:
        reach = max(period.end - period.start, _SHORTEST_RANGE)
        if found[3]:
            return Period(period.start - reach, period.start)
        return (
            Period(period.end, period.end + reach) if found[2] else Period(period.start, max(now, period.end))
        )

    return replace(mention, periods=tuple(map(widened, mention.periods)))
