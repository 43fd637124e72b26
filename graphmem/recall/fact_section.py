"""The facts of a recall: which of them fit, and what they cost."""

from collections.abc import Sequence
from dataclasses import replace

from graphmem.core.dates import Period, moment
from graphmem.core.results import Fact
from graphmem.privacy.filter import PrivacyFilter
from graphmem.recall import fitting
from graphmem.recall.fact_lines import FactLine, as_entry, has_begun, with_timelines
from graphmem.store.view import View

_FACTS, _FACTS_WITH_SIGHTINGS = "Facts:", 'Facts ("by" is when first seen):'
_SHARE_OF_PLAIN_FACTS = 0.33

_Written = tuple[FactLine, str]


class FactSection:
    def __init__(
        self, view: View, privacy: PrivacyFilter, at: Period | None, then: Period | None, is_roomy: bool
    ) -> None:
        self._view, self._privacy, self._at, self._then = view, privacy, at, then
        self._title = _FACTS_WITH_SIGHTINGS if is_roomy else _FACTS
        self._taken: list[_Written] = []

    @property
    def shown(self) -> list[FactLine]:
        return [line for line, _ in self._taken]

    def lines(self) -> list[str]:
        texts = [text for _, text in self._taken]
        return [self._title if any("(by " in text for text in texts) else _FACTS, *texts] if texts else []

    def fill(self, facts: Sequence[Fact], share: int, room: int) -> int:
        """Gives the room taken. The best may go beyond the share, or at a pinch without what it replaced."""
        taken = 0
        for line, text in map(self._written, self._new_lines(facts)):
            if not self._taken and self._cost([(line, text)]) > room:
                line, text = self._brief(line)
            # What a model read in one sentence, and has not changed since, the sentence says as well.
            is_plain = line.fact.details and "\n" not in text and not line.remark
            limit = min(share, round(room * _SHARE_OF_PLAIN_FACTS)) if is_plain else share
            if taken + (cost := self._cost([(line, text)])) <= (limit if self._taken else room):
                self._taken.append((line, text))
                taken += cost
        return taken

    def add_all(self, facts: Sequence[Fact], room: int) -> int | None:
        """In brief, and gives the room taken. If they do not all fit, it takes none."""
        lines = list(map(self._brief, self._new_lines(facts)))
        if (cost := self._cost(lines)) > room:
            return None
        self._taken += lines
        return cost

    def _new_lines(self, facts: Sequence[Fact]) -> list[FactLine]:
        view, privacy, at = self._view, self._privacy, self._at
        begun = [fact for fact in privacy.facts(facts) if has_begun(fact, at)]
        lines = with_timelines(view, privacy, begun, at or moment(view.now), self._then) if begun else []
        shown = {line.fact.id for line in self.shown}
        return [line for line in lines if line.fact.id not in shown]

    def _written(self, line: FactLine) -> _Written:
        return line, as_entry(self._view, self._privacy, line, self._at).head

    def _brief(self, line: FactLine) -> _Written:
        return self._written(replace(line, replaced=[], is_brief=True))

    def _cost(self, lines: Sequence[_Written]) -> int:
        title = [self._title] if lines and not self._taken else []
        return fitting.size([*title, *(text for _, text in lines)])
