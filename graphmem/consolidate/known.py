"""What a request tells a model of the names, relations and facts that its passages may touch."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import filterfalse

from graphmem.consolidate import queries
from graphmem.consolidate.catalog import Catalog
from graphmem.consolidate.inputs import OWNER, Known, KnownEntity, KnownFact, Passage
from graphmem.core.dates import FOREVER, Instant, to_instant
from graphmem.core.results import Fact
from graphmem.core.vocabulary import DREAM_RELATIONS, EVERYDAY_RELATIONS, LINK_RELATIONS, NO_LONGER, Kind
from graphmem.privacy.filter import PrivacyFilter
from graphmem.search.queries import facts_matching
from graphmem.store.claims import StoredClaim, stored_claims
from graphmem.store.facts import facts_by_id
from graphmem.store.view import View
from graphmem.text.search_terms import normalized, telling_words

_MOST_ENTITIES = 150
_MOST_OF_EACH_WAY = 400
_MOST_WORDS = 400
_MOST_OTHER_RELATIONS = 200
_STEM = 5
_LONGEST_VALUE = 1_000
# Coming events are of no use to a reader of past messages, and some are private.
_NOT_SHOWN = {"attended", "took_place", "held_at", *DREAM_RELATIONS, *LINK_RELATIONS}
_ABOUT_THE_FILE = re.compile(r"(?:date_)?(?:created|modified|updated)(?:_at|_on)?|title")


def known_around(view: View, privacy: PrivacyFilter, catalog: Catalog, batch: Sequence[Passage]) -> Known:
    """As far as the view's space sees it."""
    root = view.names.merged.root
    owners = view.names.matches(OWNER)
    owner = [root(owners[0].id)] if len(owners) == 1 else []
    speakers = "\n".join(dict.fromkeys(passage.speaker for passage in batch if passage.speaker))
    titles = dict.fromkeys(passage.title for passage in batch if passage.role == "note")
    text = "\n".join([*titles, *(passage.text for passage in batch)])
    people = [*owner, *map(root, catalog.index.mentioned_in(speakers))]
    named = list(dict.fromkeys([*people, *map(root, catalog.index.mentioned_in(text))]))[:_MOST_ENTITIES]

    found = privacy.facts(facts_by_id(view, _candidates(view, batch, people, named)))
    found = _most_useful_first(view, filter(_is_worth_showing, found), batch, text, set(named))
    parties = (root(entity) for fact in found for entity in (fact.subject_id, fact.object_id) if entity)
    names = _public_names(view, privacy, catalog, dict.fromkeys([*named, *parties]))
    facts = _as_shown(view, privacy, catalog, found, names)
    entities = [KnownEntity(names[entity][0], names[entity][1:]) for entity in named if entity in names]
    owner_name = next((names[entity][0] for entity in owner if entity in names), None)
    return Known(owner_name, tuple(entities), facts, _vocabulary(view, privacy, catalog, facts))


def _candidates(view: View, batch: Sequence[Passage], people: list[int], named: list[int]) -> list[int]:
    """By subject, name, word and recency. "Up to 31 users!" names nothing, but the speaker has an app."""
    since = min(passage.said.start for passage in batch)

    def about(entities: Iterable[int]) -> dict[int, tuple[int, int | None]]:
        members = [member for entity in entities for member in view.names.merged.members(entity)]
        return queries.stated_facts(view, members, since, _MOST_OF_EACH_WAY)

    own = about(people)
    theirs = {entity for ends in own.values() for entity in ends if entity}.difference(people)
    said = "\n".join(passage.text for passage in batch if passage.role != "assistant")
    words = list(dict.fromkeys(telling_words(normalized(said).lower())))[:_MOST_WORDS]
    by_word = (fact.id for fact in facts_matching(view, words, _MOST_OF_EACH_WAY).values())
    read_before = queries.facts_read_in(view, (passage.id for passage in batch if passage.is_follow_up))
    others = about(set(named).difference(people))
    recent = queries.facts_read_last(view, since, _MOST_OF_EACH_WAY)
    return sorted({*own, *about(theirs), *others, *by_word, *read_before, *recent})


def _is_worth_showing(fact: Fact) -> bool:
    is_own = all(each.source == fact.subject_path for each in fact.sources)
    is_ours = fact.relation in _NOT_SHOWN or fact.relation.startswith(NO_LONGER)
    return not (is_ours or (is_own and _ABOUT_THE_FILE.fullmatch(fact.relation)))


def _most_useful_first(
    view: View, found: Iterable[Fact], batch: Sequence[Passage], text: str, named: set[int]
) -> list[Fact]:
    """Rare words in common count most, then being something that can change, then being near in time."""
    times = [passage.said.start for passage in batch]
    first, last = min(times), max(times)
    facts = sorted(found, key=lambda fact: (abs(to_instant(fact.valid_from) - last), *_words(fact)))
    in_text = stems(text)
    shared = [stems(" ".join(_words(fact))) & in_text for fact in facts]
    uses = Counter(stem for common in shared for stem in common)
    root = view.names.merged.root

    def worth(place: int) -> float:
        fact = facts[place]
        stop = to_instant(fact.valid_to) if fact.valid_to else FOREVER
        can_change = view.rules.kind(fact.relation) != "event" and stop > first
        by_words = min(2.0, sum(uses[stem] ** -0.5 for stem in sorted(shared[place])))
        return by_words + can_change + (root(fact.subject_id) in named) / 4 - place / len(facts) / 2

    return [facts[place] for place in sorted(range(len(facts)), key=worth, reverse=True)]


def _words(fact: Fact) -> tuple[str, ...]:
    keywords = fact.details and fact.details.keywords
    return fact.subject, fact.relation, fact.object[:_LONGEST_VALUE], keywords or ""


@lru_cache(maxsize=4096)
def stems(text: str) -> frozenset[str]:
    """The beginnings of a text's telling words, which most inflections share."""
    return frozenset(word[:_STEM] for word in telling_words(normalized(text).lower()))


def _public_names(
    view: View, privacy: PrivacyFilter, catalog: Catalog, roots: Iterable[int]
) -> dict[int, tuple[str, ...]]:
    """The title and other names of each entity that a model may hear of."""
    members = {
        root: [member for member in view.names.merged.members(root) if member in catalog.public]
        for root in roots
    }
    namings = view.names.namings(member for group in members.values() for member in group)
    found = {}
    for root, group in members.items():
        names = (name for each in group for name in (namings[each].title, *namings[each].aliases.values()))
        if shown := tuple(filterfalse(privacy.refers_to_private, dict.fromkeys(names))):
            found[root] = shown
    return found


def _as_shown(
    view: View, privacy: PrivacyFilter, catalog: Catalog, found: list[Fact], names: dict[int, tuple[str, ...]]
) -> tuple[KnownFact, ...]:
    """Those of which nothing need be masked, under the names that a model may hear."""
    root = view.names.merged.root
    stored = {each.id: each for each in stored_claims(view, (e.claim for f in found for e in f.sources))}
    facts = []
    for fact in found:
        subject = names.get(root(fact.subject_id), ("",))[0]
        wording = names.get(root(fact.object_id), ("",))[0] if fact.object_id else _value(privacy, fact)
        is_public = any(map(catalog.public_relations.get, view.rules.relations.members(fact.relation)))
        if subject and wording and is_public and not privacy.refers_to_private(fact.relation):
            stop = to_instant(fact.valid_to) if fact.valid_to else None
            known = _known_fact([stored[each.claim] for each in fact.sources], stop)
            facts.append(
                replace(known, subject=subject, relation=fact.relation, object=wording, when=fact.when)
            )
    return tuple(facts)


def _known_fact(claims: Sequence[StoredClaim], stop: Instant | None) -> KnownFact:
    first, last = min(claims, key=lambda each: (each.timing.start or each.said).start), claims[-1]
    return KnownFact(
        last.subject_text,
        last.relation,
        last.object_text,
        literal=last.object_id is None,
        start=first.timing.start or first.said,
        is_sighting=not first.timing.start,
        stop=stop,
        status=last.details.status if last.details else None,
        space=last.space,
        subject_id=last.subject_id,
        object_id=last.object_id,
        sources=tuple((each.id, each.passage_id if each.by_model else None) for each in claims),
    )


def shown_earlier(view: View, shown: Sequence[tuple[list[int], Instant | None]]) -> list[KnownFact | None]:
    """The facts that a request showed, from the claims and the stop of each. None for one that is gone."""
    stored = {each.id: each for each in stored_claims(view, (claim for ids, _ in shown for claim in ids))}
    left = (([stored[claim] for claim in ids if claim in stored], stop) for ids, stop in shown)
    return [_known_fact(claims, stop) if claims else None for claims, stop in left]


def _value(privacy: PrivacyFilter, fact: Fact) -> str:
    """Empty if any of it is masked. A value of megabytes is cut first, or each request would mask it all."""
    value = fact.object[:_LONGEST_VALUE]
    return value if privacy.claim_value(fact.relation, value, fact.sources) == value else ""


def _vocabulary(
    view: View, privacy: PrivacyFilter, catalog: Catalog, facts: Sequence[KnownFact]
) -> dict[str, Kind]:
    used = catalog.public_relations
    unused = (name for name in queries.declared_relations(view) if name not in catalog.all_relations)
    names = (
        *EVERYDAY_RELATIONS,
        *(fact.relation for fact in facts),
        *unused,
        *sorted(used, key=lambda name: (-used[name], name))[:_MOST_OTHER_RELATIONS],
    )
    return {
        name: view.rules.kind(name, view.scope.space)
        for name in names
        if not (name in DREAM_RELATIONS or name.startswith(NO_LONGER) or privacy.refers_to_private(name))
    }
