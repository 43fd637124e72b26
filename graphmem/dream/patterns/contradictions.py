"""Statements that cannot all be right, though the timeline accepts each and lists no conflict."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import tzinfo
from itertools import pairwise

import networkx as nx

from graphmem.core.findings import Finding, Thing
from graphmem.dream.patterns import words
from graphmem.dream.patterns.activity import MONTH, Activity, cited_claims
from graphmem.dream.patterns.corpus import Corpus, Key, written
from graphmem.dream.patterns.projects import spelling, steps
from graphmem.dream.patterns.queries import ClaimRow, disputes, quotes_of
from graphmem.store.claims import stored_claims
from graphmem.text.date_words import MONTH_NUMBERS
from graphmem.text.dates import maybe_date
from graphmem.text.name_matching import compare, word_keys

Sentence = list[str | Thing]

_LONGEST_CIRCLE = 4
_USUAL_SUBJECTS = 8
_UNUSUAL_SHARE = 0.15
_FLIP_DAYS = 3 * MONTH
_FLIP_STEPS = range(4, 9)
"""More steps than these make it a reading, such as a mood, and no statement."""


def _contradiction(
    corpus: Corpus, key: Sequence[str | int], worth: float, sentence: Sentence, said: Sequence[ClaimRow]
) -> Finding:
    """It is about the subjects of what was said, in that order."""
    about = tuple(map(corpus.thing, dict.fromkeys(each.subject for each in said)))
    return Finding("contradiction", tuple(key), (*sentence, "."), about, worth, cited_claims(said))


def _object_and_place(corpus: Corpus, claim: ClaimRow) -> Sentence:
    if claim.file != claim.subject and (note := corpus.namings.get(claim.file or 0)):
        return [corpus.object_of(claim), " (in ", Thing(note.title, note.id, note.path), ")"]
    return [corpus.object_of(claim), f" (said {written(corpus.day(claim.said_at))})"]


def between_relations(corpus: Corpus, activity: Activity) -> Iterator[Finding]:
    yield from _opposed(corpus)
    for relation in sorted(corpus.relations(words.ONE_WAY_RELATIONS)):
        yield from _circles(corpus, relation)
    for relation in sorted(corpus.relations(words.PAIRING_RELATIONS)):
        yield from _triangles(corpus, relation)


def _opposed(corpus: Corpus) -> Iterator[Finding]:
    root = corpus.view.rules.relations.root
    for relation, opposite in sorted({(root(one), root(other)) for one, other in words.OPPOSED_RELATIONS}):
        for key in corpus.keys.get(relation, ()) if relation != opposite else ():
            if (other := Key(key.subject, opposite)) not in corpus.stated:
                continue
            against = {spelling(corpus.object_of(each).name): each for each in corpus.still_said(other)}
            for one in corpus.still_said(key):
                name = spelling(corpus.object_of(one).name)
                if (rival := against.get(name)) and not (
                    one.object and rival.object not in (None, one.object)
                ):
                    sentence: Sentence = [corpus.thing(key.subject), " both ", Thing(relation), " "]
                    sentence += [*_object_and_place(corpus, one), " and ", Thing(opposite), " "]
                    sentence += _object_and_place(corpus, rival)
                    yield _contradiction(corpus, (*key, opposite, name), 0.8, sentence, [one, rival])


def _ever(corpus: Corpus, relation: str) -> "nx.DiGraph[int]":
    """All that a relation has joined at any time. Timelines are derived only where this looks wrong."""
    said = (each for key in corpus.keys.get(relation, ()) for each in corpus.stated[key])
    return nx.DiGraph([(each.subject, each.object) for each in said if each.object])


def _standing(corpus: Corpus, relation: str, subjects: set[int]) -> dict[tuple[int, int], ClaimRow]:
    return {
        (subject, each.object): each
        for subject in sorted(subjects)
        for each in corpus.still_said(Key(subject, relation))
        if each.object and each.object != subject
    }


def _circles(corpus: Corpus, relation: str) -> Iterator[Finding]:
    for group in nx.strongly_connected_components(_ever(corpus, relation)):
        if len(group) == 1:
            continue
        said = _standing(corpus, relation, group)
        if circle := next(nx.simple_cycles(nx.DiGraph(list(said)), _LONGEST_CIRCLE), None):
            first = circle.index(min(circle))
            circle = [*circle[first:], *circle[: first + 1]]
            sentence: Sentence = ["These go in a circle: ", corpus.thing(circle[0])]
            for place, entity in enumerate(circle[1:]):
                sentence += [", which " if place else " ", Thing(relation), " ", corpus.thing(entity)]
            yield _contradiction(
                corpus, (relation, *circle), 0.75, sentence, [said[step] for step in pairwise(circle)]
            )


def _triangles(corpus: Corpus, relation: str) -> Iterator[Finding]:
    """One timeline cannot see that another names a different partner for its object."""
    for group in nx.weakly_connected_components(_ever(corpus, relation)):
        if len(group) <= 2:
            continue
        said = _standing(corpus, relation, group)
        couples: nx.Graph[int] = nx.Graph()
        couples.add_edges_from((*pair, {"said": each}) for pair, each in said.items())
        for person in sorted(person for person in couples if len(couples[person]) > 1):
            partners = sorted(couples[person])[:2]
            one, other = (couples.edges[person, partner]["said"] for partner in partners)
            if one.subject != other.subject:
                sentence: Sentence = []
                for opening, each in (("Both of these stand: ", one), (", and ", other)):
                    sentence += [opening, corpus.thing(each.subject), " ", Thing(relation), " "]
                    sentence += _object_and_place(corpus, each)
                yield _contradiction(corpus, (person, relation, *partners), 0.75, sentence, [one, other])


def rival_values(corpus: Corpus, activity: Activity) -> Iterator[Finding]:
    """Two values where there is room for one."""
    return RivalValues(corpus).findings()


class RivalValues:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._disputes = disputes(corpus.view)
        self._lifelong = corpus.relations(words.LIFELONG_RELATIONS)

    def findings(self) -> Iterator[Finding]:
        corpus = self._corpus
        for relation, keys in corpus.keys.items():
            if relation in self._lifelong or corpus.kind(relation) == "one":
                several = (
                    key for key in keys if len(corpus.stated[key]) > 1 and not corpus.is_gone(key.subject)
                )
                yield from filter(
                    None, (self._taken_for_a_change(key) or self._flipping(key) for key in several)
                )
            elif len(keys) >= _USUAL_SUBJECTS and not any(corpus.view.rules.kinds_given(relation)):
                yield from self._unusual_seconds(keys)

    def _disagree(self, first: ClaimRow, second: ClaimRow) -> bool:
        """Chat against the vault, and what is a conflict already, are reported elsewhere."""
        return (
            {first.origin, second.origin} != {"vault", "user"}
            and frozenset((first.id, second.id)) not in self._disputes
            and not _same_value(first, second, self._corpus.view.zone)
        )

    def _two_values(
        self, key: Key, newer: ClaimRow, older: ClaimRow, worth: float, remark: str = ""
    ) -> Finding:
        corpus = self._corpus
        sentence: Sentence = [corpus.thing(key.subject), " has two values of ", Thing(key.relation), ": "]
        sentence += [*_object_and_place(corpus, older), " and ", *_object_and_place(corpus, newer), remark]
        values = sorted(spelling(each.text) for each in (newer, older))
        return _contradiction(corpus, (*key, *values), worth, sentence, [newer, older])

    def _taken_for_a_change(self, key: Key) -> Finding | None:
        """The timeline lets the later value replace the earlier, and so says nothing."""
        corpus, is_lifelong = self._corpus, key.relation in self._lifelong
        live = [each for each in corpus.stated[key] if each.origin in corpus.trusted and not each.lapsed]
        if not is_lifelong:  # a message or a daily note tells of its day; any other note, of today
            live = [each for each in live if each.note and not corpus.is_dated(each.note)]
        if len(live) < 2:
            return None
        history = {
            claim.id
            for claim in stored_claims(corpus.view, (each.id for each in live))
            if claim.timing.to or (claim.timing.start and not is_lifelong)
        }
        ended = {spelling(each.text) for each in corpus.stated[key] if each.is_end}
        live = [each for each in live if each.id not in history and spelling(each.text) not in ended]
        live.sort(key=lambda each: (-each.said_at, -each.id))
        for older in live[1:]:
            if (is_lifelong or older.file != live[0].file) and self._disagree(live[0], older):
                return self._two_values(key, live[0], older, 0.9 if is_lifelong else 0.75)
        return None

    def _unusual_seconds(self, keys: list[Key]) -> Iterator[Finding]:
        """Nothing is retired in an undeclared relation, even if it has one value nearly everywhere."""
        corpus = self._corpus
        several = [
            key
            for key in keys
            if len(own := corpus.stated[key]) > 1 and len({each.text for each in own if not each.lapsed}) > 1
        ]
        if len(several) > _UNUSUAL_SHARE * len(keys) or keys[0].relation.endswith("_task"):
            return
        for key in several:
            said = corpus.still_said(key)
            if len(said) == 2 and self._disagree(*said) and not self._in_one_list(*said):
                remark = f", where {len(keys) - len(several)} others have only one"
                finding = self._two_values(key, said[1], said[0], 0.5, remark)
                yield replace(finding, command=("relation", key.relation, "--kind", "one"))

    def _in_one_list(self, first: ClaimRow, second: ClaimRow) -> bool:
        """Whether they were said together, or are items of a property that grew later."""
        if first.file != second.file:
            return False
        if first.said_at == second.said_at or not first.note:
            return first.said_at == second.said_at
        quotes = quotes_of(self._corpus.view, (first.id, second.id))
        return not any("::" in quote for quote in quotes.values()) or first.text in quotes[second.id]

    def _flipping(self, key: Key) -> Finding | None:
        corpus = self._corpus
        if len(corpus.stated[key]) < _FLIP_STEPS.start or not (taken := steps(corpus, key)):
            return None
        since = corpus.day(taken[-1].start.at) - _FLIP_DAYS
        changes = sum(corpus.day(spell.start.at) >= since for spell in taken[1:])
        taken = taken[-changes - 1 :]
        if len({spelling(spell.name) for spell in taken}) > 2:  # it may have come from a third value
            taken = taken[1:]
        values = Counter(spelling(spell.name) for spell in taken)
        if len(taken) not in _FLIP_STEPS or len(values) != 2 or all(map(_is_number, values)):
            return None
        said = [corpus.last_word(spell) for spell in reversed(taken)]
        if not all(self._disagree(*pair) for pair in pairwise(said)):
            return None
        first, last = (written(corpus.day(spell.start.at)) for spell in (taken[1], taken[-1]))
        sentence: Sentence = [corpus.thing(key.subject), " went back and forth on ", Thing(key.relation)]
        sentence += [", between ", corpus.object_of(said[1]), " and ", corpus.object_of(said[0])]
        sentence += [f": {len(taken) - 1} changes from {first} to {last}"]
        return _contradiction(corpus, (*key, "flips", *sorted(values)), 0.6, sentence, said)


def _is_number(spelled: str) -> bool:
    """Such as a weight or a rating, and not a date."""
    return spelled[0].isdigit() and sum(map(str.isdigit, spelled)) < len("202501")


def _same_value(first: ClaimRow, second: ClaimRow, zone: tzinfo) -> bool:
    """One is the other respelled or in more detail: "Kyiv" and "Київ", "3 March" and "1990-03-03"."""
    if (first.object and first.object == second.object) or compare(first.text, second.text) == "same":
        return True
    shorter, longer = sorted((_parts(first.text), _parts(second.text)), key=len)
    if (
        len(shorter) < len(longer)
        and shorter
        and all(shorter.count(part) <= longer.count(part) for part in shorter)
    ):
        return True
    if not (any(map(str.isdigit, shorter)) and any(map(str.isdigit, longer))):
        return False
    ours, theirs = maybe_date(first.text, zone), maybe_date(second.text, zone)
    if ours and theirs:
        return ours.start <= theirs.last and theirs.start <= ours.last
    return sorted(shorter) == sorted(longer)


def _parts(value: str) -> list[str]:
    """Its words, with months and ordinals as plain numbers."""
    parts = (str(MONTH_NUMBERS.get(word, word)) for word in word_keys(value) if word not in "年月日")
    return [part.lstrip("0").rstrip("stndrh") if part[0].isdigit() else part for part in parts]
