"""Ranking passages by their own words, the words around them, who said them and when."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property

from graphmem.core.dates import DAY, Period
from graphmem.search import evidence
from graphmem.search.evidence import PLAIN_MATCH, Closeness, Ranked, Strengths
from graphmem.search.facts import HOP, Bridge
from graphmem.search.many_matches import best_among_many
from graphmem.search.queries import PassageRow, Passages
from graphmem.search.question import Question, names_word
from graphmem.store import search_index
from graphmem.store.view import View
from graphmem.text.prose import has_prose

BEFORE = 0.7
"""The share of a message's words that passes to the reply to it."""
AFTER = 0.4
"""And to the message that it replies to."""
FURTHER = 0.6
"""What is left of either one message further on."""
MEANING_AROUND = 0.5
"""The part of those shares by which closeness in meaning passes too. Unlike words, it adds up."""
CONVERSATION = 0.5
"""The share of the words of a whole conversation or note that each part of it is given besides."""
CLAIM = 1.0
"""The share of a claim's words that passes to the passage in which a model read it."""
SPEAKER = 1.5
"""The lift for what a named person said, and for a named note's own text."""
DATE = 0.5
"""What being said on the question's date is worth, as a share of all its words."""
SUBSTANCE = 0.25
"""Under `_FULL_SIZE` a score falls as this power of size, since BM25 favours "Nice shoes!"."""
_FULL_SIZE = 250
_NOT_PROSE = 0.5
_REPLY = 0.5
_TOLD_WITHIN = 7 * DAY
"""What happened is often told some days later."""


class PassageSearch:
    def __init__(
        self,
        view: View,
        question: Question,
        at: Period | None,
        closeness: Closeness,
        bridges: Sequence[Bridge],
        of_claims: Mapping[int, Strengths],
        strangers: set[int],
        breadth: int,
    ) -> None:
        self._view, self._question, self._closeness, self._bridges = view, question, closeness, bridges
        self._passages = Passages(view, at)
        self._root = view.names.merged.root
        self._rows = self._candidates(breadth)
        self._rows |= self._passages.by_id(of_claims.keys() - self._rows.keys()) if of_claims else {}
        self._rows = {key: row for key, row in self._rows.items() if self._note(row) not in strangers}
        self._before: dict[int, int] = {}
        self._after: dict[int, int] = {}
        self._add_neighbours(list(self._rows))
        self._own = evidence.find_strengths(view, "passage", question, list(self._rows))
        for read in of_claims.keys() & self._rows.keys():
            self._own[read] = evidence.strongest([(self._own[read], 1), (of_claims[read], CLAIM)])
        for row in self._rows.values():
            for place, term in enumerate(question.terms) if row.note_id else ():
                if self._note(row) in term.entities:
                    self._own[row.id].setdefault(place, PLAIN_MATCH)

    def _note(self, row: PassageRow) -> int | None:
        return row.note_id and self._root(row.note_id)

    def _candidates(self, breadth: int) -> dict[int, PassageRow]:
        question, passages = self._question, self._passages
        phrases = question.phrases("passage")
        rows = passages.matching(phrases, breadth, best_among_many(self._view, question.terms, breadth))
        if question.masked and question.masked.has_any:
            own = evidence.find_strengths(self._view, "passage", question, list(rows))
            rows = {key: row for key, row in rows.items() if own[key]}
        if self._closeness.nearest:
            rows |= passages.by_id(self._closeness.nearest)
        if notes := question.entities | {bridge.entity for bridge in self._bridges if bridge.is_described}:
            members = (member for note in notes for member in self._view.names.merged.members(note))
            rows |= passages.of_notes(members, breadth)
        if period := self._said_in:
            latest = passages.said_in(period, breadth)
            rows |= latest | (
                passages.matching_in(period, phrases, breadth) if len(latest) == breadth else {}
            )
        return rows

    @cached_property
    def _said_in(self) -> Period | None:
        """The likeliest reading of the question's date on which anything was said."""
        periods = self._question.date.periods if self._question.date else ()
        return next((period for period in periods if self._passages.said_in(period, 1)), None)

    def _add_neighbours(self, ids: list[int]) -> None:
        pairs = {
            (first, second)
            for message, before, after in self._passages.neighbours(ids)
            for first, second in ((before, message), (message, after))
            if first and second
        }
        rows = self._rows | self._passages.by_id({row for pair in pairs for row in pair} - self._rows.keys())
        for first, second in pairs:
            if rows[second].said_at - rows[first].said_at < DAY:  # any later, it is a new subject
                self._after[first], self._before[second] = second, first
                self._rows |= {first: rows[first], second: rows[second]}

    def _around(self, row: int) -> list[tuple[int, float]]:
        near = []
        for steps, share in ((self._before, BEFORE), (self._after, AFTER)):
            if first := steps.get(row):
                near.append((first, share))
                if second := steps.get(first):
                    near.append((second, share * FURTHER))
        return near

    def _whole(self, row: PassageRow) -> Hashable:
        """One conversation may go on for years, so a day of it stands for a sitting."""
        return row.note_id or (row.source_id, row.conversation, row.said_at // DAY)

    def _on_date(self, row: PassageRow) -> float:
        date = self._question.date
        nearness = 0.0
        for period in date.periods if date else ():
            is_inside = any(period.start <= at <= period.last for at in row.written_at)
            is_soon_after = period.last < row.said_at < period.last + _TOLD_WITHIN
            likelihood = 1 if period == (self._said_in or period) else 0.5
            nearness = max(nearness, likelihood * (1 if is_inside else 0.5 if is_soon_after else 0))
        return nearness

    @cached_property
    def _bridged(self) -> dict[int, list[Bridge]]:
        """The bridges to each passage: to its note, or to an entity that it names."""
        to_entity: dict[int | None, list[Bridge]] = {}
        for bridge in self._bridges:
            to_entity.setdefault(bridge.entity, []).append(bridge)
        notes = ((row.id, self._note(row)) for row in self._rows.values() if row.note_id)
        found = {row: [*to_entity[note]] for row, note in notes if note in to_entity}
        if stated := {bridge.entity for bridge in self._bridges if bridge.fact}:
            namings = self._view.names.namings(stated)
            entities, titles = list(namings), [naming.title for naming in namings.values()]
            for place, row in search_index.passages_with(self._view, titles, list(self._rows)):
                found.setdefault(row, []).extend(to_entity.get(self._root(entities[place]), ()))
        return found

    @cached_property
    def _named_speakers(self) -> set[str]:
        speakers = {row.speaker for row in self._rows.values() if row.speaker}
        phrases = self._question.phrases("passage")
        return {speaker for speaker in speakers if any(names_word([speaker], phrase) for phrase in phrases)}

    def _hops(self, row: int) -> list[tuple[Bridge, float]]:
        if not (self._bridges and (bridges := self._bridged.get(row))):
            return []
        own = self._own[row]
        return [(bridge, credit) for bridge in bridges if (credit := bridge.credit(self._question, own))]

    def _is_named(self, row: PassageRow) -> bool:
        """Its speaker, or its note, is the one asked about."""
        question = self._question
        if row.note_id:  # a long note has many sections that say nothing to the question
            is_on_topic = not question.asked or not question.asked.isdisjoint(self._own[row.id])
            return is_on_topic and self._note(row) in question.entities
        if self._named_speakers:
            return row.speaker in self._named_speakers
        return row.role is not None and row.role == question.role

    def ranked(self) -> list[Ranked]:
        question, own, close = self._question, self._own, self._closeness.of
        full = evidence.full_worth(question)
        wholes = [self._whole(row) for row in self._rows.values()]
        parts: dict[Hashable, list[tuple[Strengths, float]]] = {whole: [] for whole in wholes}
        for row_id, whole in zip(self._rows, wholes, strict=True):
            if own[row_id]:
                parts[whole].append((own[row_id], 1))
        whole_worth = {whole: evidence.worth(question, evidence.strongest(parts[whole])) for whole in parts}
        bridged = self._bridged if self._bridges else {}

        ranked = []
        for row, whole in zip(self._rows.values(), wholes, strict=True):
            near = self._around(row.id)
            shares = [(own[other], share) for other, share in ((row.id, 1.0), *near) if own[other]]
            if row.id in bridged:
                shares += ((bridge.strengths, HOP) for bridge, _ in self._hops(row.id))
            score = evidence.worth(question, evidence.strongest(shares))
            if question.date:
                score += full * DATE * self._on_date(row)
            score = (score + CONVERSATION * whole_worth[whole]) / (1 + CONVERSATION)
            if close:
                around = sum(close.get(other, 0) * share for other, share in near)
                score += full * evidence.MEANING * (close.get(row.id, 0) + MEANING_AROUND * around)
            score *= _substance(row) * (SPEAKER if self._is_named(row) else 1)
            ranked.append(Ranked(row.id, score, self._note(row)))
        return ranked

    def coverage(self, row: int) -> float:
        """A reply is about what it replies to, but nothing else nearby makes a message an answer."""
        shares = [(evidence.present(self._own[row]), 1.0)]
        if before := self._before.get(row):
            shares.append((evidence.present(self._own[before]), _REPLY))
        shares += ((evidence.present(bridge.strengths), credit) for bridge, credit in self._hops(row))
        close, is_on_date = self._closeness.of.get(row, 0), self._on_date(self._rows[row]) == 1
        return evidence.coverage(self._question, evidence.strongest(shares), close, is_on_date)


def _substance(row: PassageRow) -> float:
    is_bare = row.is_properties or (row.short_section is not None and not has_prose(row.short_section))
    return float(min(1, row.size / _FULL_SIZE) ** SUBSTANCE) * (_NOT_PROSE if is_bare else 1)
