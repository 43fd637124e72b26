"""Ranked search over passages and facts. It needs no model, and any text is a valid query."""

from graphmem.core.dates import Period, moment, to_datetime
from graphmem.core.errors import InputError
from graphmem.core.results import Hit
from graphmem.core.search_terms import query_terms
from graphmem.store.facts import facts_by_id
from graphmem.store.passages import passages_by_id
from graphmem.store.search_index import matching_facts, matching_passages
from graphmem.store.view import View

_CANDIDATES_PER_HIT = 5
_RETIRED_SHARE = 0.5


def search(view: View, text: str, limit: int, period: Period | None, only: str | None) -> list[Hit]:
    if only not in (None, "facts", "passages"):
        raise InputError(f'"only" must be facts or passages, not "{only}"')
    if limit < 1:
        raise InputError("the limit must be at least 1")
    terms = query_terms(text)
    if not terms:
        return []
    limit = min(limit, 1_000_000)
    facts = _fact_hits(view, terms, limit, period or moment(view.now)) if only != "passages" else []
    passages = _passage_hits(view, terms, limit, period) if only != "facts" else []
    return sorted(facts + passages, key=lambda hit: -hit.score)[:limit]


def _relative(scored: list[tuple[int, float]]) -> dict[int, float]:
    """Scores as shares of the best, since those of two indexes cannot be compared as they are."""
    return {found: score / scored[0][1] for found, score in scored}


def _fact_hits(view: View, terms: list[str], limit: int, period: Period) -> list[Hit]:
    scores = _relative(matching_facts(view, terms, limit * _CANDIDATES_PER_HIT))
    hits = []
    for fact in facts_by_id(view, list(scores)):
        current = fact.is_true_in(period)
        is_retired = not current and view.rules.kind(fact.relation) != "event"
        text = f"{fact.subject} {fact.relation} {fact.object} ({fact.when})"
        score = round(scores[fact.id] * (_RETIRED_SHARE if is_retired else 1), 4)
        hits.append(
            Hit("fact", fact.id, fact.sources[0].source, text, score, current, fact, space=fact.space)
        )
    return hits


def _passage_hits(view: View, terms: list[str], limit: int, period: Period | None) -> list[Hit]:
    scores = _relative(matching_passages(view, terms, period, limit))
    passages = passages_by_id(view, scores)
    return [
        Hit(
            "passage",
            passage.id,
            passage.source,
            passage.text,
            round(scores[passage.id], 4),
            passage.current,
            said_at=to_datetime(passage.said.start),
            origin=passage.origin,
            space=passage.space,
            heading=passage.heading,
            conversation=passage.conversation,
            message_id=passage.message_id,
            speaker=passage.speaker,
        )
        for passage in map(passages.__getitem__, scores)
    ]
