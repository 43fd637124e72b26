"""Ranking facts, and the hop from one fact to the next."""

from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from graphmem import languages
from graphmem.core.dates import Period, moment
from graphmem.core.vocabulary import LINK_RELATIONS
from graphmem.search import evidence, queries
from graphmem.search.evidence import PLAIN_MATCH, Closeness, Ranked, Strengths
from graphmem.search.queries import FactRow
from graphmem.search.question import Question
from graphmem.store.facts import FactFilter, edges
from graphmem.store.view import View

HOP = 0.6
"""The share of a fact's words that passes to what is said of the entity at its other end."""
_UNTIMELY = 0.5
"""The share of its score that is left to a fact that is retired, or not yet true."""
_SUCCESSOR = 0.75
"""The share of it that passes to the timely fact of the same subject and relation."""
_OF_NAMED = 1.2
_NOT_ASKED = 0.6
"""For a fact with none of the asked words. An entity has many, and they would bury a text that answers."""
_BOOKKEEPING = 0.2
"""For a note's `created` or `modified` that comes up only with its name."""
_ON_DATE = 0.2
_MOST_BRIDGES = 8
_MOST_LINKS = 300
_PERSONAL = languages.words("personal_relations")


@dataclass(frozen=True, slots=True)
class Bridge:
    """A way from what the question names or describes to another entity."""

    entity: int
    strengths: Strengths
    is_described: bool
    """The question has a word of it besides names, as in "Olena's sister"."""
    fact: int | None = None

    def credit(self, question: Question, own: Strengths) -> float:
        """How far its words count as answered by a text about its entity; 0 if it is no way there."""
        if self.is_described:
            return 1.0
        # An asked word that the text lacks may be what the question calls this step: "employer".
        return 0.5 if question.asked - own.keys() and question.asked & own.keys() else 0.0


class FactSearch:
    def __init__(
        self, view: View, question: Question, at: Period | None, closeness: Closeness, breadth: int
    ) -> None:
        self._view, self._question, self._closeness = view, question, closeness
        self._root = view.names.merged.root
        self._dated = question.date.periods[0] if question.date and question.is_about_then else None
        self._period = self._dated or at or moment(view.now)
        self._facts: dict[int, FactRow] = {}
        self._strengths: dict[int, Strengths] = {}
        self._claims: dict[int, list[int]] = {}
        self._of_claims: dict[int, Strengths] = {}
        self._ends_of: dict[int, set[int]] = {}

        found = queries.facts_matching(view, question.phrases("claim"), breadth)
        found |= queries.facts_held_by(view, closeness.nearest) if closeness.nearest else {}
        found |= self._touching(question.entities, breadth)
        if question.relations and question.entities:  # also those that are over, or among very many
            wanted = FactFilter(touching=self._members(question.entities), relations=[*question.relations])
            found |= queries.stated_facts(view, wanted, breadth)
        if self._dated and all(term.role == "aside" for term in question.terms):
            found |= queries.stated_facts(view, FactFilter(changed_during=self._dated), breadth)
        self._take(found)
        self.bridges = list(islice(self._stated_bridges(), _MOST_BRIDGES))
        self._take(self._touching({bridge.entity for bridge in self.bridges}, breadth))

    def _members(self, entities: set[int]) -> list[int]:
        return [member for entity in entities for member in self._view.names.merged.members(entity)]

    def _touching(self, entities: set[int], limit: int) -> dict[int, FactRow]:
        wanted = FactFilter(during=self._period, touching=self._members(entities))
        return queries.stated_facts(self._view, wanted, limit) if entities else {}

    def _ends(self, fact: FactRow) -> set[int]:
        if fact.id not in self._ends_of:
            self._ends_of[fact.id] = {self._root(end) for end in (fact.subject_id, fact.object_id) if end}
        return self._ends_of[fact.id]

    def _naming(self, entities: set[int]) -> Strengths:
        terms = enumerate(self._question.terms)
        return {place: PLAIN_MATCH for place, term in terms if term.entities & entities}

    def _asking_for(self, fact: FactRow) -> Strengths:
        question = self._question
        if fact.relation not in question.relations or self._is_anothers(fact):
            return {}
        # "Where does my sister live?" does not ask for my home.
        stops_short = self._root(fact.subject_id) in question.entities and question.relations & _PERSONAL
        return {
            place: PLAIN_MATCH
            for place, term in enumerate(question.terms)
            if fact.relation in term.relations and (not stops_short or term.relations & _PERSONAL)
        }

    def _is_anothers(self, fact: FactRow) -> bool:
        return self._question.is_only_about_the_owner and not self._ends(fact) & self._question.entities

    def _take(self, found: dict[int, FactRow]) -> None:
        for claim, strengths in evidence.find_strengths(
            self._view, "claim", self._question, [*found]
        ).items():
            fact = self._facts.setdefault(found[claim].id, found[claim])
            known = self._strengths.get(fact.id) or self._naming(self._ends(fact)) | self._asking_for(fact)
            self._strengths[fact.id] = evidence.strongest([(known, 1), (strengths, 1)])
            self._claims.setdefault(fact.id, []).append(claim)
            self._of_claims[claim] = strengths

    def in_passages(self) -> dict[int, Strengths]:
        """What a model wrote of a passage finds it too: "car" for "bought a grey wagon"."""
        telling = [claim for claim, own in self._of_claims.items() if self._question.asked & own.keys()]
        found: dict[int, Strengths] = {}
        for claim, passage in queries.read_in(self._view, telling) if telling else ():
            found[passage] = evidence.strongest([(found.get(passage, {}), 1), (self._of_claims[claim], 1)])
        return found

    def _is_timely(self, fact: FactRow) -> bool:
        if self._view.rules.kind(fact.relation) == "event" and not self._dated:
            return fact.valid_from <= self._period.last
        return fact.is_true_in(self._period)

    def _stated_bridges(self) -> Iterator[Bridge]:
        """From the best facts first. A question that is only a name asks for no hop."""
        if not self._question.asked:
            return
        for fact in sorted(
            self._facts.values(), key=lambda fact: -self._worth(fact, self._strengths[fact.id])
        ):
            strengths = self._strengths[fact.id]
            if strengths and self._is_timely(fact):
                for entity in sorted(self._ends(fact) - self._question.entities):
                    yield Bridge(entity, strengths, not self._question.asked.isdisjoint(strengths), fact.id)

    def strangers(self) -> set[int]:
        """Others who have the relation that is asked of the owner. Their notes have its words."""
        asked = (fact for fact in self._facts.values() if fact.relation in self._question.relations)
        return {self._root(fact.subject_id) for fact in asked if self._is_anothers(fact)}

    def links(self) -> list[Bridge]:
        """To the notes that link to a named entity, or that it links to."""
        named = self._question.entities
        wanted = FactFilter(during=self._period, touching=self._members(named), relations=[*LINK_RELATIONS])
        pairs = (
            {self._root(subject), self._root(target)}
            for _, subject, _, target in (islice(edges(self._view, wanted), _MOST_LINKS) if named else ())
        )
        return [Bridge(entity, self._naming(ends), False) for ends in pairs for entity in ends - named]

    def _close(self, fact: FactRow) -> float:
        close = self._closeness.of
        return max(close.get(claim, 0) for claim in self._claims[fact.id]) if close else 0

    def _worth(self, fact: FactRow, strengths: Strengths) -> float:
        question = self._question
        extra = evidence.MEANING * self._close(fact)
        extra += _ON_DATE if self._changed_on_date(fact) else 0
        is_only_a_name = not question.asked and question.entities and not question.date
        words = evidence.worth(question, strengths)
        words *= 1 if is_only_a_name or not question.asked.isdisjoint(strengths) else _NOT_ASKED
        score = words + extra * evidence.full_worth(question) if extra else words
        return score * (_OF_NAMED if self._ends(fact) & question.entities else 1)

    def _changed_on_date(self, fact: FactRow) -> bool:
        day = self._dated
        return day is not None and any(day.start <= at <= day.last for at in (fact.valid_from, fact.valid_to))

    @cached_property
    def _hops(self) -> list[tuple[int, int, Bridge, float]]:
        """Each fact at the far end of a bridge, the bridge's own fact, the bridge and its credit."""
        hops = []
        for fact in self._facts.values():
            ends, own = self._ends(fact), self._strengths[fact.id]
            for bridge in self.bridges:
                if bridge.entity in ends and bridge.fact and bridge.fact != fact.id:
                    hops.append((fact.id, bridge.fact, bridge, bridge.credit(self._question, own)))
        return [hop for hop in hops if hop[3]]

    def ranked(self, bookkeeping: Collection[str]) -> list[Ranked]:
        strengths = dict(self._strengths)
        for far, near, _, _ in self._hops:
            # The step that leads to an answer is half of that answer, so the words pass both ways.
            for taker, giver in ((far, near), (near, far)):
                strengths[taker] = evidence.strongest([(strengths[taker], 1), (self._strengths[giver], HOP)])
        facts = self._facts.values()
        scores = {fact.id: self._worth(fact, strengths[fact.id]) for fact in facts}

        untimely: dict[tuple[str, int, str], float] = {}
        for fact in facts:
            if not self._is_timely(fact):
                untimely[fact.key] = max(scores[fact.id], untimely.get(fact.key, 0))
                scores[fact.id] *= _UNTIMELY if self._dated or not self._question.looks_back else _SUCCESSOR
        for fact in facts:
            if (
                fact.key in untimely
                and self._is_timely(fact)
                and self._view.rules.kind(fact.relation) != "event"
            ):
                scores[fact.id] = max(scores[fact.id], untimely[fact.key] * _SUCCESSOR)
        for fact in facts:
            if fact.relation in bookkeeping and self._question.asked.isdisjoint(self._strengths[fact.id]):
                scores[fact.id] *= _BOOKKEEPING
        return [Ranked(fact.id, scores[fact.id], self._topic(fact)) for fact in facts]

    def _topic(self, fact: FactRow) -> Hashable:
        """Half of a personal memory is about "me", so facts that answer hold back only their like."""
        answers = not self._question.asked.isdisjoint(self._strengths[fact.id])
        return self._root(fact.subject_id), answers and fact.relation

    def coverage(self, fact: int) -> float:
        own, row = self._strengths[fact], self._facts[fact]
        shares = [(evidence.present(own), 1.0)]
        for far, _, bridge, credit in self._hops:
            if far == fact and own.keys() - bridge.strengths.keys():
                shares.append((evidence.present(bridge.strengths), credit))
        close = self._close(row)
        covered = evidence.coverage(
            self._question, evidence.strongest(shares), close, self._changed_on_date(row)
        )
        return covered * (evidence.WRONG_ENTITY if self._is_anothers(row) else 1)
