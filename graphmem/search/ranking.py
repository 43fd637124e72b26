"""Ranked search over passages and facts. It needs no model, and any text is a valid query.

`question` reads the text, `facts` and `passages` score their candidates on the one scale of `evidence`,
and `semantic` adds embeddings where they are set up.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Sequence
from typing import NamedTuple

from graphmem.core.dates import Period, moment, to_datetime
from graphmem.core.errors import InputError
from graphmem.core.results import Hit
from graphmem.search.evidence import CANDIDATES, Ranked, full_worth
from graphmem.search.facts import FactSearch
from graphmem.search.masked_words import MaskedWords
from graphmem.search.passages import PassageSearch
from graphmem.search.question import Question, read_question
from graphmem.search.semantic import BY_WORDS, Meaning
from graphmem.store.facts import facts_by_id
from graphmem.store.passages import Passage, passages_by_id
from graphmem.store.view import View
from graphmem.text.search_terms import count_found, sought_in

_SAME_TOPIC = 0.85
"""The second hit from one note or subject is multiplied by this, the third twice, and so on."""
_MOST_HITS = 1_000_000


class Found(NamedTuple):
    question: Question
    facts: list[Hit]
    passages: list[Hit]


def search(
    view: View,
    text: str,
    limit: int,
    period: Period | None,
    only: str | None,
    meaning: Meaning = BY_WORDS,
    bookkeeping: Collection[str] = (),
) -> list[Hit]:
    if only not in (None, "facts", "passages"):
        raise InputError(f'"only" must be facts or passages, not "{only}"')
    if limit < 1:
        raise InputError("the limit must be at least 1")
    found = find(
        view, text, limit * (only != "passages"), limit * (only != "facts"), period, meaning, bookkeeping
    )
    return sorted(found.facts + found.passages, key=lambda hit: -hit.score)[:limit]


def find(
    view: View,
    text: str,
    most_facts: int,
    most_passages: int,
    period: Period | None,
    meaning: Meaning,
    bookkeeping: Collection[str] = (),
    masked: MaskedWords | None = None,
) -> Found:
    """Facts and passages apart, each best first."""
    question = read_question(view, text, period, masked)
    scale = full_worth(question)
    # Meaning can raise a weak match by words, and beside a model's time a wider look costs little.
    breadth = max(
        CANDIDATES * (2 if meaning.passages.of else 1), min(max(most_facts, most_passages), _MOST_HITS)
    )

    facts = FactSearch(view, question, period, meaning.claims, breadth)
    found = Found(question, [], [])
    if most_facts:
        best = _best(facts.ranked(bookkeeping), most_facts, scale)
        found.facts.extend(_fact_hits(view, best, facts.coverage, period or moment(view.now)))
    if most_passages:
        bridges = facts.bridges + facts.links()
        passages = PassageSearch(
            view, question, period, meaning.passages, bridges, facts.in_passages(), facts.strangers(), breadth
        )
        best = _best(passages.ranked(), most_passages, scale)
        found.passages.extend(_passage_hits(view, best, passages.coverage, text))
    return found


def _best(ranked: Sequence[Ranked], limit: int, scale: float) -> dict[int, float]:
    """Scores by id. Of two that score the same, the newer comes first."""
    seen: Counter[Hashable] = Counter()
    scores = {}
    for found in sorted(ranked, key=lambda found: (-found.score, -found.id)):
        if found.score > 0:
            scores[found.id] = found.score * _SAME_TOPIC ** min(seen[found.topic], 4) / scale
            seen[found.topic] += found.topic is not None
    return dict(sorted(scores.items(), key=lambda scored: -scored[1])[:limit])


def _fact_hits(
    view: View, best: dict[int, float], coverage: Callable[[int], float], period: Period
) -> list[Hit]:
    return [
        Hit(
            "fact",
            fact.id,
            fact.sources[0].source,
            f"{fact.subject} {fact.relation} {fact.object} ({fact.when})",
            round(best[fact.id], 4),
            fact.is_true_in(period),
            fact,
            space=fact.space,
            coverage=round(coverage(fact.id), 2),
        )
        for fact in facts_by_id(view, list(best))
    ]


def _passage_hits(
    view: View, best: dict[int, float], coverage: Callable[[int], float], query: str
) -> list[Hit]:
    passages = passages_by_id(view, best)
    return [passage_hit(passages[each], score, coverage(each), query) for each, score in best.items()]


def _said(passage: Passage, query: str) -> Period:
    """Of a section that was written over time, the date of the part with most of the query's words."""
    if not passage.line_dates:
        return passage.said
    terms = sought_in(query)
    return max(
        (count_found(terms, passage.text[start:stop]), said) for start, stop, said, _ in passage.parts()
    )[1]


def passage_hit(passage: Passage, score: float, coverage: float, query: str = "") -> Hit:
    return Hit(
        "passage",
        passage.id,
        passage.source,
        passage.text,
        round(score, 4),
        passage.current,
        said_at=to_datetime(_said(passage, query).start),
        origin=passage.origin,
        space=passage.space,
        heading=passage.heading,
        conversation=passage.conversation,
        message_id=passage.message_id,
        speaker=passage.speaker,
        coverage=round(coverage, 2),
    )
