"""Statements that cannot all be right, though the timeline accepts each and lists no conflict."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import networkx as nx

from graphmem.core.findings import Finding, Thing
from graphmem.core.vocabulary import OPEN_TASK
from graphmem.dream.patterns import words
from graphmem.dream.patterns.activity import MONTH, MOST_CITED, Activity, Mention, cited
from graphmem.dream.patterns.corpus import Corpus, Day, Key, written
from graphmem.dream.patterns.states import began, spelling, standing_state, state_is, steps
from graphmem.dream.patterns.values import same_value
from graphmem.store.claims import stored_claims
from graphmem.store.sayings import Saying, disputes, prose_of, quotes_of

Sentence = list[str | Thing]

_USUAL_SUBJECTS = 8
_USUAL_SHARE = 0.85
_FLIPS = 4
_MOST_FLIPS = 8
"""More changes than this in the stretch make it a reading, such as a mood, and no statement."""
_FLIP_DAYS = 3 * MONTH
_LOOSE_ENDS_DAYS = 7
_WORK_DAYS = 2
_LONGEST_CIRCLE = 4


def contradictions(corpus: Corpus, activity: Activity) -> Iterator[Finding]:
    reading = Contradictions(corpus)
    yield from reading.of_values()
    yield from reading.opposed()
    yield from reading.circles()
    yield from reading.work_after_the_end(activity)


class Contradictions:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._disputes = disputes(corpus.view)
        self._lifelong = corpus.relations(words.LIFELONG_RELATIONS)
        self._keys: dict[str, list[Key]] = defaultdict(list)
        for key in corpus.stated:
            self._keys[key.relation].append(key)

    def _finding(
        self,
        key: Sequence[str | int],
        worth: float,
        sentence: Sentence,
        said: Sequence[Saying],
        *command: str,
    ) -> Finding:
        about = (self._corpus.thing(said[0].subject),)
        claims = tuple(each.id for each in said[:MOST_CITED])
        return Finding("contradiction", tuple(key), (*sentence, "."), about, worth, claims, command=command)

    def _where(self, saying: Saying) -> Sentence:
        corpus = self._corpus
        if saying.note and saying.note != saying.subject:
            return [" (in ", corpus.thing(saying.note), ")"]
        return [f" (said {written(corpus.day(saying.said_at))})"]

    def _standing(self, key: Key) -> list[Saying]:
        return [self._corpus.last_word(spell) for spell in self._corpus.standing(key)]

    # Two values where there is room for one

    def of_values(self) -> Iterator[Finding]:
        corpus = self._corpus
        for relation, keys in self._keys.items():
            several = [
                key for key in keys if len({each.object or each.text for each in corpus.stated[key]}) > 1
            ]
            for key in (key for key in several if not corpus.is_gone(key.subject)):
                if relation in self._lifelong or corpus.kind(relation) == "one":
                    found = self._rival_values(key) or self._flipping(key)
                elif len(keys) >= _USUAL_SUBJECTS and len(several) <= (1 - _USUAL_SHARE) * len(keys):
                    found = self._unusual_second(key, len(keys) - len(several))
                else:
                    break
                if found:
                    yield found

    def _rival_values(self, key: Key) -> Finding | None:
        """The timeline takes the later of two values for a change, and so says nothing."""
        corpus, is_lifelong = self._corpus, key.relation in self._lifelong
        live = [each for each in corpus.stated[key] if each.origin in corpus.trusted and not each.lapsed]
        if not is_lifelong:  # a message or a daily note tells of its day; any other note, of today
            live = [each for each in live if each.note and not corpus.is_dated(each.note)]
        if len(live) < 2:
            return None
        closed = {claim.id for claim in stored_claims(corpus.view, (each.id for each in live)) if any(
            claim.timing[1:3] if is_lifelong else claim.timing[:3])}  # fmt: skip
        ended = {spelling(each.text) for each in corpus.stated[key] if each.is_end}
        live = [each for each in live if each.id not in closed and spelling(each.text) not in ended]
        live.sort(key=lambda each: (-each.said_at, -each.id))
        for older in live[1:]:
            newer = live[0]
            if (is_lifelong or older.note != newer.note) and self._disagree(newer, older):
                return self._two_values(key, newer, older, 0.9 if is_lifelong else 0.75, [])
        return None

    def _disagree(self, first: Saying, second: Saying) -> bool:
        """Chat against the vault, and what is a conflict already, are reported elsewhere."""
        return (
            {first.origin, second.origin} != {"vault", "user"}
            and frozenset((first.id, second.id)) not in self._disputes
            and not same_value(first, second, self._corpus.view.zone)
        )

    def _two_values(
        self, key: Key, newer: Saying, older: Saying, worth: float, remark: Sentence, *command: str
    ) -> Finding:
        corpus = self._corpus
        sentence: Sentence = [corpus.thing(key.subject), " has two values of ", Thing(key.relation), ": "]
        sentence += [corpus.object_of(older), *self._where(older), " and "]
        sentence += [corpus.object_of(newer), *self._where(newer), *remark]
        values = sorted(spelling(each.text) for each in (newer, older))
        return self._finding((*key, *values), worth, sentence, [newer, older], *command)

    def _unusual_second(self, key: Key, others: int) -> Finding | None:
        """Two values in one place are a list, and meant."""
        if any(self._corpus.view.rules.kinds_given(key.relation)) or key.relation.endswith("_task"):
            return None
        standing = self._standing(key)
        if len(standing) != 2 or not self._disagree(*standing):
            return None
        older, newer = standing
        if (older.note, older.said_at) == (newer.note, newer.said_at) and older.note:
            return None
        if (
            older.note
            and (older.note, older.note) == (newer.note, key.subject)
            and self._in_one_list(older, newer)
        ):
            return None
        remark: Sentence = [f", where {others} others have only one"]
        return self._two_values(key, newer, older, 0.5, remark, "relation", key.relation, "--kind", "one")

    def _in_one_list(self, first: Saying, second: Saying) -> bool:
        """A list that grew in a later edit: the lines of both are items, or are one line."""
        quotes = quotes_of(self._corpus.view, (first.id, second.id))
        return "::" not in quotes[first.id] + quotes[second.id] or first.text in quotes[second.id]

    def _flipping(self, key: Key) -> Finding | None:
        corpus = self._corpus
        if len(corpus.stated[key]) < _FLIPS or not (taken := steps(corpus, key)):
            return None
        since = corpus.day(taken[-1].start.at) - _FLIP_DAYS
        taken = [spell for spell in taken if corpus.day(spell.start.at) >= since]
        values = Counter(spelling(spell.name) for spell in taken)
        said = [corpus.last_word(spell) for spell in reversed(taken)]
        if not _FLIPS <= len(taken) <= _MOST_FLIPS or len(values) != 2:
            return None
        if all(value.replace(" ", "").isdigit() and len(value) < len("2025 01") for value in values):
            return None
        if not all(self._disagree(*pair) for pair in pairwise(said)):
            return None
        first, last = (written(corpus.day(spell.start.at)) for spell in (taken[0], taken[-1]))
        sentence: Sentence = ["The ", Thing(key.relation), " of ", corpus.thing(key.subject)]
        sentence += [
            " went back and forth between ",
            corpus.object_of(said[1]),
            " and ",
            corpus.object_of(said[0]),
        ]
        sentence += [f", changing {len(taken) - 1} times from {first} to {last}"]
        return self._finding((*key, "flips", *sorted(values)), 0.6, sentence, said)

    # Relations that exclude each other

    def opposed(self) -> Iterator[Finding]:
        corpus, root = self._corpus, self._corpus.view.rules.relations.root
        for relation, opposite in sorted(
            {(root(one), root(other)) for one, other in words.OPPOSED_RELATIONS}
        ):
            for key in self._keys.get(relation, ()) if relation != opposite else ():
                if (other := Key(key.subject, opposite)) not in corpus.stated:
                    continue
                against = {spelling(corpus.object_of(each).name): each for each in self._standing(other)}
                for one in self._standing(key):
                    name = spelling(corpus.object_of(one).name)
                    if name in against:
                        sentence: Sentence = [corpus.thing(key.subject), " both ", Thing(relation), " "]
                        sentence += [corpus.object_of(one), *self._where(one), " and ", Thing(opposite), " "]
                        sentence += [corpus.object_of(against[name]), *self._where(against[name])]
                        yield self._finding((*key, opposite, name), 0.8, sentence, [one, against[name]])

    def circles(self) -> Iterator[Finding]:
        corpus = self._corpus
        for relation in sorted(corpus.relations(words.ONE_WAY_RELATIONS) & self._keys.keys()):
            ever: nx.DiGraph[int] = nx.DiGraph()
            for key in self._keys[relation]:
                ever.add_edges_from((key.subject, each.object) for each in corpus.stated[key] if each.object)
            for group in (group for group in nx.strongly_connected_components(ever) if len(group) > 1):
                said = {
                    (subject, each.object): each
                    for subject in sorted(group)
                    for each in self._standing(Key(subject, relation))
                    if each.object and each.object != subject
                }
                if circle := next(nx.simple_cycles(nx.DiGraph(list(said)), _LONGEST_CIRCLE), None):
                    first = circle.index(min(circle))
                    circle = [*circle[first:], *circle[: first + 1]]
                    sentence: Sentence = ["These go in a circle: ", corpus.thing(circle[0])]
                    for place, entity in enumerate(circle[1:]):
                        sentence += [", which " if place else " ", Thing(relation), " ", corpus.thing(entity)]
                    steps_taken = [said[step] for step in pairwise(circle)]
                    yield self._finding((relation, *circle), 0.75, sentence, steps_taken)

    # Work on what is marked done

    def work_after_the_end(self, activity: Activity) -> Iterator[Finding]:
        corpus = self._corpus
        for topic, own in activity.mentions.items():
            if isinstance(topic, str) or len(own) < _WORK_DAYS or max(own) <= activity.days[-1] - 2 * MONTH:
                continue
            state = standing_state(corpus, topic)
            if state is None or not state_is(state, words.CLOSED_STATES):
                continue
            closed = corpus.day(state.start.at)
            since = max(closed + _LOOSE_ENDS_DAYS, activity.days[-1] - 3 * MONTH)
            work = self._work(topic, {day: each for day, each in own.items() if day > since}, since)
            if len(work) >= _WORK_DAYS:
                subject = corpus.thing(topic)
                claims, passages = cited([work[day] for day in sorted(work, reverse=True)][: MOST_CITED - 1])
                sentence = (
                    *(subject, " was marked ", Thing(state.name), f" {began(corpus, state)}, "),
                    f"but you wrote of work on it on {len(work)} later days, last on {written(max(work))}.",
                )
                claims = (corpus.last_word(state).id, *claims)
                yield Finding(
                    "contradiction", (topic, "work", closed), sentence, (subject,), 0.7, claims, passages
                )

    def _work(self, project: int, mentions: dict[Day, Mention], since: Day) -> dict[Day, Mention]:
        """The mentions whose line tells of work, and new tasks in the project's own note."""
        corpus = self._corpus
        quotes = quotes_of(corpus.view, filter(None, (each.claim for each in mentions.values())))
        texts = prose_of(corpus.view, filter(None, (each.passage for each in mentions.values())))
        name = corpus.thing(project).name.lower()

        def lines(mention: Mention) -> str:
            if mention.claim:
                return quotes[mention.claim]
            text = texts.get(mention.passage or 0, "")
            return "\n".join(line for line in text.lower().splitlines() if name in line)

        work = {day: each for day, each in mentions.items() if words.WORK.search(lines(each))}
        for task in corpus.stated.get(Key(project, OPEN_TASK), ()):
            if task.origin in corpus.trusted and (day := corpus.day(task.said_at)) > since:
                work[day] = Mention(task.id, None, task.lapsed)
        return work
