"""The hits that `recall` may draw on: what search and one hop find, less what is private or came later."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from graphmem.core.dates import Period
from graphmem.core.recalled import Recalled
from graphmem.core.results import Fact, Hit
from graphmem.privacy.filter import PrivacyFilter
from graphmem.recall import choosing
from graphmem.recall.fact_lines import contrary_claims, has_begun
from graphmem.recall.fitting import words_in_common
from graphmem.recall.hops import further_hits
from graphmem.recall.sentences import Reader
from graphmem.search import ranking
from graphmem.search.masked_words import MaskedWords
from graphmem.search.semantic import Meaning
from graphmem.store import conflicts
from graphmem.store.claims import claim_records
from graphmem.store.view import View

_CHARACTERS_PER_HIT = 70
_FEWEST_HITS, _MOST_HITS = 20, 200
_MOST_FACTS = 40


def answered(
    view: View,
    privacy: PrivacyFilter,
    text: str,
    budget: int,
    at: Period | None,
    meaning: Meaning,
    unless: Callable[[Hit], bool] | None,
    answer: Callable[[ranking.Found], Recalled],
) -> Recalled:
    """What `answer` makes of a search in which no masked word is a match."""
    masked = MaskedWords(view, privacy)
    while True:
        found = _search(view, privacy, masked, text, budget, at, meaning, unless)
        recalled = answer(found)
        if not masked.learn(term.phrases for term in found.question.terms):
            return recalled


def _search(
    view: View,
    privacy: PrivacyFilter,
    masked: MaskedWords,
    text: str,
    budget: int,
    at: Period | None,
    meaning: Meaning,
    unless: Callable[[Hit], bool] | None,
) -> ranking.Found:
    def is_allowed(hit: Hit) -> bool:
        return _is_of_use(privacy, unless, hit) and not (
            hit.fact and _is_by_unseen_claim(view, privacy, text, hit.fact, at)
        )

    passages = min(max(budget // _CHARACTERS_PER_HIT, _FEWEST_HITS), _MOST_HITS)
    limits, scale = (min(passages // 2, _MOST_FACTS), passages), 1
    while True:
        found = ranking.find(view, text, limits[0] * scale, limits[1] * scale, at, meaning, masked=masked)
        allowed = [list(filter(is_allowed, hits)) for hits in found[1:]]
        kinds = zip(found[1:], allowed, limits, strict=True)
        if all(len(hits) < limit * scale or 2 * len(kept) >= limit for hits, kept, limit in kinds):
            return ranking.Found(found.question, allowed[0][: limits[0]], allowed[1][: limits[1]])
        scale *= 8  # private notes took the first places


def _is_of_use(privacy: PrivacyFilter, unless: Callable[[Hit], bool] | None, hit: Hit) -> bool:
    return not (unless and unless(hit)) and privacy.passes(hit)


def _is_by_unseen_claim(view: View, privacy: PrivacyFilter, text: str, fact: Fact, at: Period | None) -> bool:
    """A claim's words find the fact that it lost to, which would give a private or later claim away."""
    own = f"{fact.subject} {fact.relation} {fact.object}"
    if not (privacy.hides_any or at) or words_in_common(text, own):
        return False
    unseen = {claim for claim, *_ in conflicts.against(view, fact)}
    unseen -= {claim.id for claim in contrary_claims(view, privacy, fact, at)} if unseen else set()
    claims = claim_records(view, unseen).values() if unseen else ()
    return any(words_in_common(text, claim.object) for claim in claims)


def ranked_hits(
    view: View,
    privacy: PrivacyFilter,
    reader: Reader,
    found: ranking.Found,
    at: Period | None,
    bookkeeping: frozenset[str],
    unless: Callable[[Hit], bool] | None,
) -> list[Hit]:
    """Facts and passages together, best first. A fact that began after `at` is left out."""
    passages = {hit.id: hit for hit in found.passages}
    if found.question.asked and all(hit.coverage < choosing.FULLY for hit in found.facts + found.passages):
        is_allowed = partial(_is_of_use, privacy, unless)
        for hit in further_hits(view, privacy, is_allowed, reader, found.passages, at):
            direct = passages.get(hit.id, hit)
            passages[hit.id] = replace(
                hit, score=max(hit.score, direct.score), coverage=max(hit.coverage, direct.coverage)
            )
    facts = [hit for hit in found.facts if not hit.fact or has_begun(hit.fact, at)]
    hits = sorted([*facts, *passages.values()], key=lambda hit: -hit.score)
    return [hit for hit in hits if not choosing.is_filler(hit, found.question.text, bookkeeping)] or hits
