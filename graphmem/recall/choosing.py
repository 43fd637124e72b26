"""Which search hits are worth a prompt's room, and whether any of them answers the question."""

from collections.abc import Sequence
from itertools import accumulate

from graphmem.core.dates import Period
from graphmem.core.names import fold
from graphmem.core.results import Fact, Hit
from graphmem.query.bookkeeping import unstated
from graphmem.recall.fact_lines import has_begun
from graphmem.recall.fitting import words_in_common
from graphmem.recall.queries import newest_facts
from graphmem.recall.sentences import Excerpt, Reader
from graphmem.search.question import Question
from graphmem.store.facts import FactFilter, facts_by_id, of_timeline
from graphmem.store.view import View
from graphmem.text.search_terms import indexed

# Levels of `Hit.coverage`.
NEAR = 0.15
_OF_ANOTHER = 0.25
ANSWERS = 0.4
SURE = 0.6
FULLY = 0.95

_FLOOR = 0.1
"""The share of the best score that a passage needs."""
_FLOOR_OF_FACTS = 0.5
_FLOOR_BESIDE_A_SETTLED_FACT = 0.65
"""Less is needed beside a fact that answers the whole question."""
_BY_SCORE, _BY_RANK = 2, 0.75
"""The powers by which a passage's chance of mattering falls."""
OF_AN_UPDATE = 0.5
_ANOTHERS_LEAD = 0.12
_MOST_WEIGHED = 20
_FEWEST_READ, _TYPICAL_EXCERPT, _READ_FOR_EACH_SHOWN = 10, 200, 1.7
_MOST_IN_A_LIST = 12
_MOST_RELATED = 6
_LIFT = 1.3
_MOST_OF_NAMED = 8


def is_filler(hit: Hit, question: str, bookkeeping: frozenset[str]) -> bool:
    """A note's `type` or `created` comes up with its name, and is of no use unless it is asked for."""
    fact = hit.fact
    if fact is None or fact.relation not in bookkeeping:
        return False
    if fact.relation == "title":
        return fold(fact.object) == fold(fact.subject)
    return not words_in_common(question, f"{fact.relation} {fact.object}")


def answering(
    view: View, question: Question, hits: Sequence[Hit], period: Period
) -> tuple[list[Fact], list[Hit]]:
    """The facts and the passages, each without its tail of weak ones, the most useful first."""
    hits = _without_strangers(question.text, hits)
    top, fullest = hits[0], max(hits, key=lambda hit: hit.coverage)
    is_settled = top.fact and top.coverage >= FULLY and _asks_for(question, top.fact.relation)

    def is_kept(hit: Hit) -> bool:
        floor = _FLOOR_OF_FACTS if hit.fact else _FLOOR
        if is_settled and (hit.fact or hit.conversation is None):  # a later message may tell of a change
            floor = _FLOOR_BESIDE_A_SETTLED_FACT
        # Search marks a retired fact down, and a passage scores less than the fact that it gave.
        is_kept_anyway = hit.coverage >= (FULLY if hit.current else SURE) and not (hit.fact and hit.current)
        return hit.score >= top.score * floor or hit is fullest or is_kept_anyway

    kept = list(filter(is_kept, hits))
    facts = _best_facts(question, kept)
    facts[1:1] = _rest_of_the_list(view, question, facts[0], period) if facts else ()
    return list({fact.id: fact for fact in facts}.values()), _passages(question, kept)


def _asks_for(question: Question, relation: str) -> bool:
    return relation in question.relations or bool(words_in_common(question.text, relation.replace("_", " ")))


def _best_facts(question: Question, hits: Sequence[Hit]) -> list[Fact]:
    """A word of the question in the relation itself tells more than one in a sentence about it."""

    def worth(hit: Hit, fact: Fact) -> float:
        by_relation = _asks_for(question, fact.relation)
        return (
            hit.score * (0.5 + hit.coverage) * _LIFT ** (by_relation + (fact.subject_id in question.entities))
        )

    worths = [(worth(hit, hit.fact), hit.fact) for hit in hits if hit.fact]
    return [fact for _, fact in sorted(worths, key=lambda pair: -pair[0])]


def _passages(question: Question, hits: Sequence[Hit]) -> list[Hit]:
    """An assistant's turn that is only near the answer is no use, unless the assistant is asked about."""
    is_wanted = question.role == "assistant"
    return [
        hit for hit in hits if not hit.fact and (is_wanted or hit.origin != "agent" or hit.coverage >= NEAR)
    ]


def _rest_of_the_list(view: View, question: Question, first: Fact, period: Period) -> list[Fact]:
    """ "What have I read?" is answered by one book's relation, so the other books answer it too."""
    by_object = words_in_common(question.text, first.object) - words_in_common(question.text, first.subject)
    if by_object or view.rules.kind(first.relation) == "one" or first.relation in unstated(view):
        return []
    newest = newest_facts(view, of_timeline(view, first.subject_id, first.relation), _MOST_IN_A_LIST)
    return [fact for fact in facts_by_id(view, newest) if has_begun(fact, period)]


def enough_to_fill(passages: list[Hit], budget: int) -> list[Hit]:
    """Masking and weighing a passage is most of the work, and one far down has no chance."""
    sizes = accumulate(min(len(hit.text), _TYPICAL_EXCERPT) for hit in passages)
    return passages[: max(_FEWEST_READ, sum(size <= _READ_FOR_EACH_SHOWN * budget for size in sizes))]


def weights(passages: Sequence[Hit]) -> dict[int, float]:
    """How likely each is to matter, beside the best."""
    best = max((hit.score for hit in passages), default=0) or 1
    return {hit.id: (hit.score / best) ** _BY_SCORE / rank**_BY_RANK for rank, hit in enumerate(passages, 1)}


def answering_quotes(hits: Sequence[Hit]) -> dict[str, list[str]]:
    """By source, the words from which a model read a fact that answers."""
    quotes: dict[str, list[str]] = {}
    for fact in (hit.fact for hit in hits if hit.fact and hit.coverage >= ANSWERS):
        for each in (*fact.sources, fact.ending):
            if each and each.details and each.quote:
                quotes.setdefault(each.source, []).append(each.quote)
    return quotes


def is_about_another(reader: Reader, excerpts: Sequence[Excerpt], hits: Sequence[Hit]) -> bool:
    """The question names one of those who talk, but its words fit what another said of themselves."""
    messages = [each for each in excerpts[:_MOST_WEIGHED] if each.passage.role == "user"]
    named = {each.passage.speaker for each in messages if reader.is_named(each.passage.speaker)}
    if len(named) != 1:
        return False
    shares = {True: 0.0, False: 0.0}
    speakers = {each.passage.speaker or "" for each in messages}
    for fact in (hit.fact for hit in hits if hit.fact):
        if whose := [each for each in speakers if each and each in fact.subject]:
            words = f"{fact.relation.replace('_', ' ')} {fact.object} {fact.details and fact.details.words}"
            is_theirs = not named.isdisjoint(whose) or reader.is_named(fact.object)
            shares[is_theirs] = max(shares[is_theirs], reader.share(reader.asked_in(words)))
    for message in messages:
        is_by_them = message.passage.speaker in named
        asked: dict[bool, frozenset[int]] = {True: frozenset(), False: frozenset()}
        for each in message.sentences:
            is_of_them = is_by_them != each.is_to_the_listener or (
                not is_by_them and reader.tells_of(each.text)
            )
            asked[is_of_them] |= each.asked
        shares = {whose: max(share, reader.share(asked[whose])) for whose, share in shares.items()}
    return shares[False] - shares[True] > _ANOTHERS_LEAD


def _without_strangers(question: str, hits: Sequence[Hit]) -> Sequence[Hit]:
    """Beside a sure answer about Olena's allergy, another person's allergy could only mislead."""
    if all(hit.coverage < SURE for hit in hits):
        return hits
    answers = " ".join([question, *(hit.text for hit in hits if hit.coverage >= ANSWERS)])
    answers = indexed(answers).lower()

    def is_stranger(fact: Fact) -> bool:
        return not any(indexed(name).lower().strip() in answers for name in (fact.subject, fact.object))

    return [
        hit for hit in hits if not (hit.fact and 0 < hit.coverage <= _OF_ANOTHER and is_stranger(hit.fact))
    ]


def related(
    view: View, question: Question, at: Period | None, hits: Sequence[Hit], bookkeeping: frozenset[str]
) -> tuple[list[Fact], list[Hit]]:
    """For when none answers: what there is on whoever the question names or else on its words.

    Their facts are listed even with no word of the question: it may say "employer" for `works_at`.
    """
    terms = [term for term in question.terms if term.role == "name"]
    names = {indexed(phrase).lower().strip() for term in terms for phrase in term.phrases}

    def is_about_them(hit: Hit) -> bool:
        text = indexed(f"{hit.source} {hit.speaker or ''} {hit.text}").lower()
        return any(name in text for name in names)

    hits = [hit for hit in hits if not (hit.fact and hit.fact.relation in bookkeeping)]
    # One step further: what is said of the entity that the best fact about them leads to.
    first = next((hit.fact for hit in hits if hit.fact and is_about_them(hit)), None)
    if first and first.object_id:
        names.update(indexed(name).lower().strip() for name in (first.subject, first.object))
    near = [hit for hit in hits if (is_about_them(hit) if names else hit.coverage >= NEAR)]
    passages = _passages(question, [hit for hit in hits if near and hit.score >= hits[0].score * _FLOOR])
    facts = _best_facts(question, near)[:_MOST_RELATED]
    facts += _latest_facts(view, {entity for term in terms for entity in term.entities}, at)
    return list({fact.id: fact for fact in facts}.values()), passages


def _latest_facts(view: View, entities: set[int], at: Period | None) -> list[Fact]:
    if not entities:
        return []
    subjects = [member for entity in entities for member in view.names.merged.members(entity)]
    newest = newest_facts(view, FactFilter(subjects=subjects), _MOST_OF_NAMED, unstated(view))
    facts = facts_by_id(view, newest)
    return [fact for fact in facts if has_begun(fact, at)]
