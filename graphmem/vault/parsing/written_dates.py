"""Dates inside notes: a value that is a date, and the dates stated in brackets after a value."""

import re
from datetime import tzinfo

from graphmem import languages
from graphmem.core import dates
from graphmem.core.dates import Period
from graphmem.core.errors import DateError
from graphmem.core.names import fold, note_title
from graphmem.core.statements import UNDATED, Timing
from graphmem.text.date_words import FOUR_DIGITS, LEADING_ON, MONTH, ORDINAL, TIME, WEEKDAY, YEAR_WORD
from graphmem.text.dates import month_name_to_digits, read_date
from graphmem.text.links import replace_links

_LONGEST = 64
_CLEAR_DIGITS = re.compile(
    r"(?:(?:1[5-9]|2[01])\d\d(?:[-/]\d\d?[-/]\d\d?|\.\d\d\.\d\d"
    r"| ?年 ?\d\d? ?月(?: ?\d\d? ?[日号號])?|[ -]?q[1-4])"
    r"|(?:\d\d?[-/]\d\d?[-/]|\d\d?\. ?\d\d?\. ?|q[1-4][ -])(?:1[5-9]|2[01])\d\d)"
    rf"(?: ?{YEAR_WORD}\.?)?{TIME}"
)
_LOOSE_DIGITS = re.compile(rf"[\d./-]{{6,10}}|\d{{4}} ?(?:年|{YEAR_WORD}\.?)")
_YEAR_OR_COMPACT = re.compile(r"\d{4}[\d-]*(?:$|t\d)")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_NAMES_A_DATE = re.compile(languages.bounded("date_keys", "(?:^|_)", "(?:_|$)"))
_NAMES_NO_DATE = re.compile(languages.bounded("non_date_keys", "(?:^|_)", "$"))

_FROM, _TO, _ENDED = (languages.bounded(f, "", ":? ") for f in ("from_words", "to_words", "ended_words"))
_FROM_SUFFIX, _TO_SUFFIX, _ENDED_SUFFIX = (
    languages.bounded(field, " ", "") for field in ("from_suffixes", "to_suffixes", "ended_suffixes")
)
# Chinese needs no word for "from": 2020年起, 2020年至2022年.
_UNSPACED_ON, _UNSPACED_FROM, _UNSPACED_TO = (
    languages.pattern(field, languages.UNSPACED) for field in ("on", "from_suffixes", "to_words")
)
_STATED = re.compile(
    rf"{_ENDED}(?P<ended>.+)|{_UNSPACED_ON}?(?P<ended_first>.+?){_ENDED_SUFFIX}"
    rf"|{_TO}(?P<only_to>.+?){_TO_SUFFIX}?"
    rf"|(?:{_FROM}|(?=\d{{4}}.*(?:{_UNSPACED_FROM}|{_UNSPACED_TO})))(?P<start>.+?){_FROM_SUFFIX}?"
    rf"(?:(?:[,;，]? ?(?<![^\W\d年月日号起]){_TO}| - | ?[–—] ?|(?<=\d{{4}})-(?=\d{{4}}))"
    rf"(?P<to>.+?){_TO_SUFFIX}?"
    rf"|[,;]? {_ENDED}(?P<then_ended>.+))?"
)
_PRESENT = re.compile(languages.pattern("present"))
_NO_LETTER_BEFORE, _NO_LETTER_AFTER = r"(?<![^\W\d])", r"(?![^\W\d])"
_DATE_WORD = re.compile(
    f"{_NO_LETTER_BEFORE}{MONTH}{_NO_LETTER_AFTER}"
    f"|{languages.bounded('vague_dates', _NO_LETTER_BEFORE, _NO_LETTER_AFTER)}"
    r"|\d[年月日号]|(?<!\d)(?:[01]\d|2[01])\d\d(?!\d)|\d\d?[./-]\d\d?[./-]\d\d"
    r"|(?<!\d)(?:19|20)\d\d[01]\d[0-3]\d(?!\d)"
)
_FILLER = re.compile(
    rf"(?:{WEEKDAY}|{ORDINAL}|utc|[ap]m|[qwtzs]){_NO_LETTER_AFTER}"
    rf"|{languages.bounded('date_fillers', '', _NO_LETTER_AFTER)}|[\d\W]"
)


def date_in(text: str, zone: tzinfo) -> Period | None:
    """The date that a text gives, where one is expected. It may be a link to a daily note."""
    try:
        return _read(unlinked(text), zone) if len(text) <= 2 * _LONGEST else None
    except DateError:
        return None


def iso_spelling(value: str, relation: str, zone: tzinfo) -> str:
    """The value in ISO form if it is wholly one clear date, else as it is."""
    if len(value) > _LONGEST or _ISO_DAY.match(value) or not FOUR_DIGITS.search(value):
        return value
    text = fold(value)
    clear = _CLEAR_DIGITS.fullmatch(text) or month_name_to_digits(text)
    # "2024.3.1" and "03/2024" could as well be a version or an invoice, so the key decides.
    loose = _LOOSE_DIGITS.fullmatch(text) and _NAMES_A_DATE.search(relation)
    if not (clear or loose) or _NAMES_NO_DATE.search(relation) or not (period := date_in(text, zone)):
        return value
    if period.label:
        return period.label
    precision = "seconds" if text.count(":") > 1 else "minutes"
    return dates.to_datetime(period.start, zone).replace(tzinfo=None).isoformat(timespec=precision)


def split_timing(value: str, zone: tzinfo) -> tuple[str, Timing]:
    """A value without its stated dates, and those dates. Raises DateError if they cannot be used."""
    bare, stated = _last_bracket(value)
    if not stated:
        return value, UNDATED
    to = stated["to"] or stated["only_to"]
    ended = stated["ended"] or stated["ended_first"] or stated["then_ended"]
    written = [stated["start"], None if to and _PRESENT.fullmatch(to.strip()) else to, ended]
    if not any(part and _is_meant_as_date(part) for part in written):
        return value, UNDATED
    first, last, end = (_read(part, zone) if part else None for part in written)
    return bare, Timing(first, last, end, still=not (first and last)).checked()


def split_false_start(value: str) -> tuple[str, str | None]:
    """For a value with no stated dates: what stands before a bracket like "(from school)", and its word."""
    bare, stated = _last_bracket(value)
    if stated and stated["start"] and not (stated["to"] or stated["then_ended"]):
        return bare, stated["start"]
    return value, None


def _last_bracket(value: str) -> tuple[str, re.Match[str] | None]:
    """What stands before a closing bracket that is worded like stated dates, and the bracket's parts."""
    closed = value.rstrip(".。")
    if not closed.endswith((")", "）")):
        return value, None
    opening = max(closed.rfind("("), closed.rfind("（"))
    inside = closed[opening + 1 : -1]
    if opening <= 0 or len(inside) > 2 * _LONGEST:
        return value, None
    return closed[:opening].rstrip(), _STATED.fullmatch(unlinked(inside))


def unlinked(text: str) -> str:
    """The folded text, with each link as its note's title."""
    return fold(replace_links(text, lambda link: note_title(link.target) if link.target else link.label))


def _is_meant_as_date(text: str) -> bool:
    rest, date_words = _DATE_WORD.subn(" ", LEADING_ON.sub("", text.strip()))
    return date_words > 0 and not _FILLER.sub("", rest)


def _read(written: str, zone: tzinfo) -> Period:
    text = LEADING_ON.sub("", written.strip())
    text = month_name_to_digits(text) or text
    # dateparser would find a date in "Summit 2024", and takes longer to load than a small vault.
    if not _YEAR_OR_COMPACT.match(text) and not _is_meant_as_date(text):
        raise DateError(f'cannot read the date "{text[:_LONGEST]}"')
    return read_date(text.upper(), zone)
