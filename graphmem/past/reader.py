"""Who looks back: the owner, who sees everything, or a model, behind the `PrivacyFilter`."""

from collections.abc import Callable, Iterable
from functools import cache

from graphmem import languages
from graphmem.core import dates
from graphmem.core.dates import Period, When
from graphmem.core.errors import DateError
from graphmem.core.past import Quote
from graphmem.core.patterns import lazy
from graphmem.core.results import Evidence, Fact
from graphmem.past import queries
from graphmem.privacy.filter import PrivacyFilter
from graphmem.store.facts import FactFilter, find_facts
from graphmem.store.passages import Passage, passages_by_id
from graphmem.store.view import View
from graphmem.text.date_mentions import find_date
from graphmem.text.dates import read_date
from graphmem.text.markdown import COMMENTS, cut, plain
from graphmem.text.prose import without_markup

LONGEST_QUOTE = 300
_LONGEST_DATE = 60
_CARD_TEXT = lazy(r'"(?:text|label)": ?"((?:[^"\\]|\\.)*+)"')
_ESCAPE = lazy(r"\\[nt]?")
_BEFORE_A_DATE = lazy(rf"(?:\s|{'|'.join(map(languages.pattern, ('on', 'since', 'articles')))})*")


def read_period(view: View, first: When, last: When | None = None) -> Period:
    """From the start of one date to the close of another. "Last week" and "summer" are whole periods.

    An instant by itself, such as "now", stands for its day.
    """
    start, end = _period(view, first), _period(view, first if last is None else last)
    if end.last < start.start:
        raise DateError("the second date is before the first")
    if last is None and start.start == start.end:
        return dates.day_of(dates.to_datetime(start.start, view.zone).date(), view.zone)
    return start if last is None else Period(start.start, end.last + 1)


def _period(view: View, when: When) -> Period:
    if isinstance(when, str) and len(when) < _LONGEST_DATE:
        found = find_date(when, view.zone, view.now)
        if found and _BEFORE_A_DATE.fullmatch(when[: found.start].lower()) and not when[found.end :].strip():
            return found.periods[0]
    return read_date(when, view.zone, view.now)


class Reader:
    def __init__(
        self,
        view: View,
        privacy: PrivacyFilter | None = None,
        at: Period | None = None,
        unless: Callable[[Passage], bool] = lambda _: False,
    ) -> None:
        self.view, self.privacy, self._unless = view, privacy, unless
        self.until = min(at.last, view.now) if at else view.now
        """Nothing later has happened yet."""
        self._whole = cache(self._shown)
        self._lines = cache(lambda text: frozenset(map(str.strip, text.split("\n"))))

    def so_far(self, period: Period) -> Period | None:
        """The part of a period that has happened, if any has."""
        return Period(period.start, min(period.last, self.until) + 1) if period.start <= self.until else None

    def hides(self, entity: int | None) -> bool:
        return self.privacy is not None and self.privacy.hides(entity)

    def passages(self, ids: Iterable[int]) -> dict[int, Passage]:
        found = passages_by_id(self.view, ids).items()
        return {key: each for key, each in found if not (self.hides(each.note_id) or self._unless(each))}

    def messages(self, period: Period) -> list[Passage]:
        ids = queries.messages(self.view, period)
        passages = self.passages(ids)
        return [passages[each] for each in ids if each in passages]

    def facts(self, wanted: FactFilter) -> list[Fact]:
        found = find_facts(self.view, wanted)
        if self.privacy:
            found = list(map(self.privacy.cleared_fact, self.privacy.facts(found)))
        return [fact for fact in found if fact.sources and dates.to_instant(fact.valid_from) <= self.until]

    def name(self, text: str) -> str:
        return self.privacy.line(text) if self.privacy else text

    def line(self, passage: Passage, line: str) -> str:
        """A line of a passage with its markup, or nothing if the whole does not show it.

        A secret, a comment or a query may span lines, and is not recognized in one of them.
        """
        is_note = passage.note_id is not None
        shown, whole = self._shown(line, is_note), self._whole(passage.text, is_note)
        if shown not in self._lines(whole) and shown not in whole:  # the first is quick in a long section
            return ""
        if passage.source.endswith(".canvas"):  # where a card lies is not writing
            line = " ".join(_ESCAPE.sub(" ", text) for text in _CARD_TEXT.findall(line))
        if self.privacy:
            return COMMENTS.sub("", self.privacy.text(line))
        return line.replace("%%", " ")  # the owner's remarks are the owner's to read

    def whole(self, passage: Passage) -> str:
        return self.privacy.text(passage.text) if self.privacy else passage.text

    def _shown(self, text: str, is_note: bool) -> str:
        return plain(self.privacy.text(text) if self.privacy else text, is_note).strip()

    def words(self, markdown: str) -> str:
        return self.name(without_markup(markdown))

    def day(self, when: Period) -> str:
        return dates.show(when.start, when.label, self.view.zone)[:10]

    def quote(self, words: str, passage: Passage, when: Period) -> Quote:
        source, speaker = self.name(passage.source), passage.speaker and self.name(passage.speaker)
        said = (self.day(when), dates.to_datetime(when.start))
        return Quote(
            cut(words, LONGEST_QUOTE), source, *said, passage.origin, passage.space, speaker, passage.id
        )

    def quote_of_fact(self, words: str, fact: Fact, evidence: Evidence, when: Period) -> Quote:
        said = (self.day(when), dates.to_datetime(when.start))
        return Quote(
            cut(self.words(words), LONGEST_QUOTE), evidence.source, *said, evidence.origin, fact.space
        )

    def is_owners(self, passage: Passage) -> bool:
        """Neither an assistant nor a web page wrote it. A turn that an agent logs has the agent's origin."""
        if passage.note_id:
            return passage.origin in self.view.rules.trusted
        return passage.role == "user" and passage.origin != "calendar"
