"""Reading a text that is wholly one date, at the precision that it was written with.

Digits and the usual forms in words are read here. dateparser reads the rest, and is loaded only then.
"""

import re
import unicodedata
from datetime import date, datetime, tzinfo
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from graphmem import languages
from graphmem.core import dates
from graphmem.core.dates import Instant, Period, When
from graphmem.core.errors import DateError
from graphmem.text.date_words import (
    FOUR_DIGITS,
    LEADING_ON,
    MONTH,
    MONTH_NUMBERS,
    OF,
    ORDINAL,
    TIME,
    WEEKDAY,
    YEAR_WORD,
)

if TYPE_CHECKING:
    from dateparser.date import DateDataParser

_LONGEST_DATE = 64
_LONGEST_WRITTEN = 4 * _LONGEST_DATE
"""Before its spacing is tidied."""
_CLOCK = r"(?:(?:T|,? ?)(?P<clock>(?<!\d)\d{1,2}(?::\d\d.*|(?<=T\d\d)(?:Z|[+-].*)?)))?"
_YEAR_FIRST = re.compile(
    rf"(?P<year>\d{{4}})(?:(?P<mark>[-/.])(?P<month>\d\d?)(?:(?P=mark)(?P<day>\d\d?){_CLOCK})?)?", re.I
)
_CHINESE = re.compile(
    rf"(?P<year>\d{{4}}) ?年 ?(?:(?P<month>\d\d?) ?月 ?(?:(?P<day>\d\d?) ?[日号號]?{_CLOCK})?)?"
)
_MONTH_YEAR = re.compile(r"(?P<month>\d\d?)[-/.](?P<year>\d{4})")
_YEAR_LAST = re.compile(rf"(?P<a>\d\d?)(?P<mark>[-/.]) ?(?P<b>\d\d?)(?P=mark) ?(?P<year>\d{{4}}){_CLOCK}")
_COMPACT = re.compile(r"\d{8}(T\d{4}.*)?")
_WEEK = re.compile(r"(\d{4})-?W(\d\d)(?:-?([1-7]))?", re.I)
_QUARTER = re.compile(r"(?P<year>\d{4})[- ]?Q(?P<quarter>[1-4])|Q(?P<first>[1-4])[- ](?P<last>\d{4})", re.I)
_YEAR_WORD = re.compile(rf"(?<=\d{{4}}) ?{YEAR_WORD}\.?(?=$|[, ])", re.I)
_SHORT_YEAR = re.compile(r"(\d\d?([-/.])\d\d?\2)(\d\d)")
_YEARS_AHEAD = 20
_DICTIONARY_FORMS = {
    form: forms.split()[0]
    for language in languages.LANGUAGES
    for forms in language.months
    for form in forms.split()
}
# These three are slow to compile, and a date in digits never comes to them.
_HAS_WORD = r"[^\W\d_]{2}|[一-鿿]"
_IN_WORDS = (
    rf"(?:{WEEKDAY},? )?(?:(?P<day>\d\d?){ORDINAL}?(?: {OF} |[ -]))?(?P<month>{MONTH})\.?"
    rf"(?: (?P<late_day>\d\d?){ORDINAL}?)?,?[ -](?P<year>\d{{4}})(?: ?{YEAR_WORD}\.?)?{TIME}"
)
_LAST = rf"{languages.either(languages.by_place('last_this_next')[0])} (\w+)"


def read_date(when: When, zone: tzinfo, now: Instant | None = None) -> Period:
    """The period that a date names. Dates such as "yesterday" are read only if `now` is given."""
    if isinstance(when, datetime):
        return dates.moment(dates.to_instant(when if when.tzinfo else when.replace(tzinfo=zone)))
    if isinstance(when, date):
        return dates.day_of(when, zone)
    text = f"{when:04d}" if isinstance(when, int) else when
    if len(text) > _LONGEST_WRITTEN:
        raise _unreadable(text)
    if now is not None:
        text = _as_if_written_out(text, now)
    period = _read_absolute(text, zone)
    if period is None and now is not None:
        period = _read_relative(_tidy(text), zone, now)
    if period is None:
        raise _unreadable(text)
    return period


def _unreadable(text: str) -> DateError:
    shown = text[:_LONGEST_DATE]
    return DateError(f'cannot read the date "{shown}"; write it like 2024, 2024-03 or 2024-03-15')


def maybe_date(text: str, zone: tzinfo) -> Period | None:
    """The period of a text that is wholly one clear date with a year, else None."""
    try:
        return _read_absolute(text, zone) if len(text) <= _LONGEST_WRITTEN else None
    except DateError:
        return None


def _as_if_written_out(text: str, now: Instant) -> str:
    """People type "in 2024" and "15.03.24". In a file those may be something else, and are no dates."""
    if text.lower().startswith("in ") and not FOUR_DIGITS.search(text):  # "in 3 days"
        return text
    text = LEADING_ON.sub("", text.strip())
    if short := _SHORT_YEAR.fullmatch(text):
        latest = dates.to_datetime(now).year + _YEARS_AHEAD
        return f"{short[1]}{latest - (latest - int(short[3])) % 100}"
    return text


def _tidy(text: str) -> str:
    return _YEAR_WORD.sub("", " ".join(unicodedata.normalize("NFKC", text).split()))


@lru_cache(maxsize=16_384)
def _read_absolute(written: str, zone: tzinfo) -> Period | None:
    text = _tidy(written)
    if len(text) > _LONGEST_DATE:
        return None
    try:
        period = _read_digits(text, zone)
        if period is None and (iso := month_name_to_digits(text.lower())):
            period = _read_digits(iso, zone)
        if period is None and FOUR_DIGITS.search(text) and re.search(_HAS_WORD, text):
            # dateparser would guess the order of day and month.
            spelt = _YEAR_LAST.sub(lambda day: f"{_day_with_year_last(day)} {day['clock'] or ''}", text)
            period = _read_words(spelt, _absolute_parser(), zone)
    except DateError:
        raise
    except (ValueError, OverflowError) as error:
        raise DateError(f'"{text}" is no real date ({error})') from None
    return period


def month_name_to_digits(text: str) -> str | None:
    """A lower-case date such as "3rd of may 2024" as "2024-05-03", whether or not there is such a day."""
    found = re.fullmatch(_IN_WORDS, text)
    if not found or (found["day"] and found["late_day"]):
        return None
    month = f"{found['year']}-{MONTH_NUMBERS[found['month']]:02d}"
    day = found["day"] or found["late_day"]
    return month + (f"-{int(day):02d}" if day else "") + (f" {found['time']}" if found["time"] else "")


def _read_digits(text: str, zone: tzinfo) -> Period | None:
    if found := _YEAR_FIRST.fullmatch(text) or _CHINESE.fullmatch(text) or _MONTH_YEAR.fullmatch(text):
        parts = found.groupdict()
        year = int(parts["year"])
        if parts["month"] is None:
            return dates.year_of(year, zone)
        if parts.get("day") is None:
            return dates.month_of(year, int(parts["month"]), zone)
        return _day_or_instant(date(year, int(parts["month"]), int(parts["day"])), parts["clock"], zone)
    if found := _YEAR_LAST.fullmatch(text):
        return _day_or_instant(_day_with_year_last(found), found["clock"], zone)
    if found := _COMPACT.fullmatch(text):
        return read_date(datetime.fromisoformat(text) if found[1] else date.fromisoformat(text), zone)
    if found := _WEEK.fullmatch(text):
        day = date.fromisocalendar(int(found[1]), int(found[2]), int(found[3] or 1))
        return dates.day_of(day, zone) if found[3] else dates.week_of(day, zone)
    if found := _QUARTER.fullmatch(text):
        year, quarter = int(found["year"] or found["last"]), int(found["quarter"] or found["first"])
        return dates.quarter_of(year, quarter, zone)
    return None


def _day_with_year_last(found: re.Match[str]) -> date:
    year, first, second = int(found["year"]), int(found["a"]), int(found["b"])
    if first <= 12 < second:
        return date(year, first, second)
    # Wherever dates are written with dots, the day comes first.
    if found["mark"] == "." or first > 12 or first == second:
        return date(year, second, first)
    raise DateError(
        f'the date "{found[0]}" is ambiguous: write {date(year, second, first)} '
        f"if the day comes first, or {date(year, first, second)} if the month does"
    )


def _day_or_instant(day: date, clock: str | None, zone: tzinfo) -> Period | None:
    if clock is None:
        return dates.day_of(day, zone)
    padded = f"0{clock}" if clock[1:2] == ":" else clock
    try:
        return read_date(datetime.fromisoformat(f"{day}T{padded.upper().replace(' ', '')}"), zone)
    except ValueError:
        period = _read_words(f"{day} {clock}", _absolute_parser(), zone)
        return period if period and period.label is None else None


def _read_relative(text: str, zone: tzinfo, now: Instant) -> Period | None:
    if len(text) > _LONGEST_DATE or FOUR_DIGITS.search(text) or not re.search(_HAS_WORD, text):
        return None
    if text.lower() == "now":
        return dates.moment(now)
    today = dates.to_datetime(now, zone).replace(tzinfo=None)
    try:
        period = _read_words(text, _parser(RELATIVE_BASE=today, PREFER_DATES_FROM="past"), zone)
        # dateparser knows "last week" but neither "last March" nor "last Monday".
        if period is None and (last := re.fullmatch(_LAST, text, re.I)):
            period = _read_relative(last[1], zone, now)
            if period and period.end > now:
                period = _read_relative(last[1], zone, period.start - 1)
    except (ValueError, OverflowError):
        return None
    return period


def _read_words(text: str, parser: "DateDataParser", zone: tzinfo) -> Period | None:
    # dateparser lacks some cases of the months' names, such as the Ukrainian and Russian locative.
    found = parser.get_date_data(re.sub(r"\w+", lambda word: _DICTIONARY_FORMS.get(word[0], word[0]), text))
    when = found.date_obj
    if when is None:
        return None
    match found.period:
        case "year":
            return dates.year_of(when.year, zone)
        case "month":
            return dates.month_of(when.year, when.month, zone)
        case "week":
            return dates.week_of(when.date(), zone)
        case "day":
            return dates.day_of(when.date(), zone)
    return read_date(when, zone)


@lru_cache(maxsize=1)
def _absolute_parser() -> "DateDataParser":
    return _parser(PARSERS=["absolute-time"], REQUIRE_PARTS=["year", "month"], PREFER_DAY_OF_MONTH="first")


def _parser(**settings: Any) -> "DateDataParser":
    from dateparser.date import DateDataParser  # slow to load, and ISO dates never need it

    codes = [language.code for language in languages.LANGUAGES if language.code]
    options: Any = {"RETURN_TIME_AS_PERIOD": True, **settings}
    return DateDataParser(languages=codes, settings=options)
