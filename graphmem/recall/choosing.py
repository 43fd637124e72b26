"""Which search hits are worth a prompt's room, and whether any of them answers the question."""

from collections import Counter
from collections.abc import Sequence

from graphmem.core.dates import Period
from graphmem.core.names import fold
from graphmem.core.results import Hit
from graphmem.core.search_terms import indexed
from graphmem.recall.fact_lines import BOOKKEEPING
from graphmem.recall.fitting import words_in_common
from graphmem.recall.search.question import read_question
from graphmem.store.view import View

# Levels of `Hit.coverage`.
NEAR = 0.15
ANSWERS = 0.4
SURE = 0.6
_FULLY = 0.95

_SHARE_OF_BEST = 0.5
_SHARE_OF_PARTIAL = 0.35
"""The rest of a half-answered question may be in other words, and so further down."""
_SHARE_OF_SETTLED = 0.65
"""Less is needed beside a fact that answers the whole question."""
_COVERAGE_LIFT = 0.5
_SAME_CONVERSATION = 0.93
"""Each further message of one conversation keeps this share more, so that a later one gets its turn."""
_MOST_RELATED = 6


def is_filler(hit: Hit, question: str) -> bool:
    """A note's `type` or `created` comes up with its name, and is of no use unless it is asked for."""
    fact = hit.fact
    if fact is None or fact.relation not in BOOKKEEPING:
        return False
    if fact.relation == "title":
        return fold(fact.object) == fold(fact.subject)
    return not words_in_common(question, f"{fact.relation} {fact.object}")


def answering(question: str, hits: Sequence[Hit]) -> list[Hit]:
    """The hits without the tail of weak ones, the most useful first."""
    top = hits[0]
    is_settled = top.fact and top.coverage >= _FULLY and words_in_common(question, top.fact.relation)
    fullest = max(hits, key=lambda hit: hit.coverage)
    share = _SHARE_OF_BEST if fullest.coverage >= _FULLY else _SHARE_OF_PARTIAL
    floor = top.score * (_SHARE_OF_SETTLED if is_settled else share)
    seen: Counter[str] = Counter()
    worths = []
    for hit in hits:
        # Search marks a retired fact down, and a passage scores less than the fact that it gave.
        is_kept_anyway = hit.coverage >= (_FULLY if hit.current else SURE) and not (hit.fact and hit.current)
        if hit.score >= floor or hit is fullest or is_kept_anyway:
            worth = hit.score * (1 + _COVERAGE_LIFT * hit.coverage)
            if hit.conversation is not None:
                worth *= _SAME_CONVERSATION ** seen[hit.source]
                seen[hit.source] += 1
            worths.append((worth, hit))
    return [hit for _, hit in sorted(worths, key=lambda pair: -pair[0])]


def related(view: View, question: str, at: Period | None, hits: Sequence[Hit]) -> list[Hit]:
    """For when none answers: those about whoever the question names or, if it names nobody, the nearest."""
    terms = [term for term in read_question(view, question, at).terms if term.role == "name"]
    names = {indexed(phrase).lower().strip() for term in terms for phrase in term.phrases}

    def is_about_them(hit: Hit) -> bool:
        text = indexed(f"{hit.source} {hit.speaker or ''} {hit.text}").lower()
        return any(name in text for name in names)

    # One step further: what is said of the entity that the best fact about them leads to.
    first = next((hit.fact for hit in hits if hit.fact and is_about_them(hit)), None)
    if first and first.object_id:
        names.update(indexed(name).lower().strip() for name in (first.subject, first.object))
    found = filter(is_about_them, hits) if names else (hit for hit in hits if hit.coverage >= NEAR)
    return list(found)[:_MOST_RELATED]
