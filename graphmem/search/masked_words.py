"""The words of a question that stand behind a mask. To be found by one would confirm a guess at it.

Masking every candidate would cost more than the search. So an answer is made as ever, and only if the filter
masked one of the question's words on the way is it made again, with that word checked in each row.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache

from graphmem.core.names import note_title
from graphmem.core.results import ClaimRecord, Evidence
from graphmem.privacy.filter import PrivacyFilter
from graphmem.privacy.references import PRIVATE
from graphmem.search import queries
from graphmem.store.claims import claim_records
from graphmem.store.passages import Passage, passages_by_id
from graphmem.store.search_index import Indexed, texts_with
from graphmem.store.view import View
from graphmem.text.markdown import plain
from graphmem.text.secrets import MASK

_MOST_COUNTED = 200

Phrases = tuple[str, ...]
"""A word of the question, and whatever else counts as it."""
_Masking = tuple[str, str]
"""A text as it is written, and as it is shown."""


class MaskedWords:
    def __init__(self, view: View, privacy: PrivacyFilter) -> None:
        self._view, self._privacy = view, privacy
        self._text = cache(privacy.text)
        self._checked: set[str] = set()
        self.hides = privacy.hides

    @property
    def has_any(self) -> bool:
        return bool(self._checked)

    def learn(self, terms: Iterable[Phrases]) -> bool:
        """Whether the filter has masked any of these that is not yet checked for. From now on it is."""
        maskings = list(self._privacy.masked)
        new = [each for each in terms if self._checked.isdisjoint(each)]
        lost = [each for each, places in zip(new, self._lost(maskings, new), strict=True) if places]
        self._checked.update(*lost)
        return bool(lost)

    def count(self, table: Indexed, phrases: Phrases, matches: int) -> int:
        """How many of a word's matches show it. If none of the best does, it is a word that is nowhere."""
        if self._checked.isdisjoint(phrases):
            return matches
        rows = queries.best_matches(self._view, table, phrases, _MOST_COUNTED)
        masked = len(self.among(table, phrases, rows))
        return matches - masked if masked < len(rows) else 0

    def among(self, table: Indexed, phrases: Phrases, rows: Collection[int]) -> set[int]:
        """Those of the rows with a word that do not show it."""
        if self._checked.isdisjoint(phrases):
            return set()
        if table == "passage":
            stored = passages_by_id(self._view, rows).values()
            found = [(each.id, masking) for each in stored for masking in self._of_passage(each)]
        else:
            found = [(row, self._of_claim(each)) for row, each in claim_records(self._view, rows).items()]
        [lost] = self._lost([masking for _, masking in found], [phrases])
        unread = set(rows) - {row for row, _ in found}  # of another space
        return unread | {found[place][0] for place in lost}

    def _lost(self, maskings: Sequence[_Masking], terms: Sequence[Phrases]) -> list[set[int]]:
        """For each term, the places of the texts that have it only as they are written."""
        if not maskings:
            return [set() for _ in terms]
        texts = [text.replace(PRIVATE, " ").replace(MASK, " ") for masking in maskings for text in masking]
        return [
            {place // 2 for place in places if place % 2 == 0 and place + 1 not in places}
            for places in texts_with(self._view, texts, terms)
        ]

    def _of_passage(self, passage: Passage) -> Iterator[_Masking]:
        """With its markup and without, as some secrets are known in only one of the two."""
        title = note_title(passage.source) if passage.note_id else ""
        for text in (passage.text, plain(passage.text, passage.note_id is not None)):
            parts = (text, passage.speaker or "", passage.heading or "", title)
            shown = () if self.hides(passage.note_id) else map(self._text, parts)
            yield "\n".join(parts), "\n".join(shown)

    def _of_claim(self, claim: ClaimRecord) -> _Masking:
        privacy, quote = self._privacy, claim.quote or ""
        others = (claim.subject, claim.relation, claim.details.words if claim.details else "")
        written = "\n".join((*others, claim.object, quote))
        if privacy.hides_source(claim.source):
            return written, ""
        evidence = Evidence(claim.origin, claim.source, claim.quote, claim.said_at, claim.id, claim.line)
        value = privacy.claim_value(claim.relation, claim.object, [evidence])
        quote = privacy.quote(evidence).replace(claim.object, value)
        return written, "\n".join((*map(self._text, others), value, quote))
