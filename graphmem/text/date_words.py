"""The pieces that dates are written with in all languages, as regular expressions for lower-case text."""

import re

from graphmem import languages

MONTH_NUMBERS = {
    name: number
    for field in ("months", "short_months")
    for number, names in enumerate(languages.by_place(field), 1)
    for name in names
}
MONTH = languages.either(MONTH_NUMBERS)

_WEEKDAYS = (forms.split()[0] for language in languages.LANGUAGES for forms in language.weekdays)
WEEKDAY = languages.either([*_WEEKDAYS, *sorted(languages.words("short_weekdays"))])
"""As it stands beside a whole date: in its dictionary form, or shortened."""

ORDINAL = languages.pattern("ordinal_endings")
YEAR = r"(?:19|20)\d\d"
YEAR_WORD = f"(?:{languages.pattern('year_words', languages.SPACED)}|{languages.pattern('short_year_words')})"
ON = languages.pattern("on", languages.SPACED)
OF = languages.pattern("of")
TIME = rf"(?:(?:,? |t| {languages.pattern('at')} )(?P<time>\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?))?"

ANY_YEAR = re.compile(rf"(?<!\d){YEAR}(?!\d)")
FOUR_DIGITS = re.compile(r"(?<!\d)\d{4}(?!\d)")
LEADING_ON = re.compile(f"^{ON} ", re.I)
