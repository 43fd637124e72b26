"""Choosing what a request tells a model about the entities near its passages."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from graphmem.consolidate.catalog import Catalog
from graphmem.consolidate.inputs import OWNER, Known, KnownEntity, Passage
from graphmem.core import matching
from graphmem.core.vocabulary import DREAM_RELATIONS, EVERYDAY_RELATIONS, Kind
from graphmem.store import surroundings
from graphmem.store.view import View

_MOST_ENTITIES = 150
_FACTS_WEIGHED = 600
_FACTS_SHOWN = 80
_MOST_OTHER_RELATIONS = 200
_STEM = 5
_LONGEST_VALUE = 1_000
# Coming events are of no use to a reader of past messages, and some are private.
_OF_CALENDARS = ("attended", "took_place", "held_at")
_ABOUT_THE_FILE = re.compile(r"(?:date_)?(?:created|modified|updated)(?:_at|_on)?|title")


def known_around(view: View, catalog: Catalog, batch: Sequence[Passage]) -> Known:
    """The owner, the speakers and the entities that the batch names, as far as the view's space sees them."""
    owners = view.names.matches(OWNER)
    owner = [owners[0].id] if len(owners) == 1 else []
    speakers = dict.fromkeys(passage.speaker for passage in batch if passage.speaker)
    titles = dict.fromkeys(passage.title for passage in batch if passage.role == "note")
    text = "\n".join([*speakers, *titles, *(passage.text for passage in batch)])
    root = view.names.merged.root
    near = list(dict.fromkeys(map(root, (*owner, *catalog.index.mentioned_in(text)))))
    names = _public_names(view, catalog, near)
    near = [entity for entity in near if entity in names][:_MOST_ENTITIES]

    stems = _stems(text)
    entities = [
        KnownEntity(names[entity][0], names[entity][1:], _facts(view, catalog, entity, near, stems))
        for entity in near
    ]
    entities.sort(key=lambda entity: not entity.facts)
    owner_name = names[root(owner[0])][0] if owner and root(owner[0]) in names else None
    return Known(owner_name, tuple(entities), _vocabulary(view, catalog, entities))


def _public_names(view: View, catalog: Catalog, roots: Iterable[int]) -> dict[int, tuple[str, ...]]:
    """The title and other names of each entity that a model may hear of."""
    members = {
        root: [member for member in view.names.merged.members(root) if member in catalog.public]
        for root in roots
    }
    namings = view.names.namings(member for group in members.values() for member in group)
    return {
        root: tuple(
            dict.fromkeys(
                name
                for member in group
                for name in (namings[member].title, *namings[member].aliases.values())
            )
        )
        for root, group in members.items()
        if group
    }


def _facts(
    view: View, catalog: Catalog, entity: int, near: Sequence[int], stems: set[str]
) -> tuple[tuple[str, str], ...]:
    """Those that share words with the passages first, since they are the ones that may be changing."""
    merged = view.names.merged
    found = [
        fact
        for fact in surroundings.stated_facts(view, merged.members(entity), near, _FACTS_WEIGHED)
        if not catalog.private_notes.issuperset(notes := json.loads(fact.notes))
        and not (notes == [entity] and _ABOUT_THE_FILE.fullmatch(fact.relation))
        and fact.relation not in (*_OF_CALENDARS, *DREAM_RELATIONS)
        and not catalog.names_private(_shown(fact.value))
    ]
    names = _public_names(view, catalog, {merged.root(fact.object_id) for fact in found if fact.object_id})
    facts: dict[tuple[str, str], None] = {}
    for fact in found:
        wording = names.get(merged.root(fact.object_id), (None,))[0] if fact.object_id else _shown(fact.value)
        if wording and any(map(catalog.public_relations.get, view.rules.relations.members(fact.relation))):
            facts[fact.relation, wording] = None

    def relevance(fact: tuple[str, str]) -> tuple[float, bool]:
        shares = (len(own & stems) / len(own) for own in map(_stems_of_name, fact) if own)
        return round(max(shares, default=0), 1), view.rules.kind(fact[0]) == "one"

    return tuple(sorted(facts, key=relevance, reverse=True)[:_FACTS_SHOWN])


def _shown(value: str | None) -> str:
    """A prompt has room for far less, and a value of megabytes would be masked again for every request."""
    return (value or "")[:_LONGEST_VALUE]


def _stems(text: str) -> set[str]:
    return {key[:_STEM] for key in matching.word_keys(text) if len(key) > 2 or not key.isascii()}


_stems_of_name = lru_cache(maxsize=16_384)(_stems)


def _vocabulary(view: View, catalog: Catalog, entities: Sequence[KnownEntity]) -> dict[str, Kind]:
    used = catalog.public_relations
    unused = (name for name in surroundings.declared_relations(view) if name not in catalog.all_relations)
    names = (
        *EVERYDAY_RELATIONS,
        *(relation for entity in entities for relation, _ in entity.facts),
        *unused,
        *sorted(used, key=lambda name: (-used[name], name))[:_MOST_OTHER_RELATIONS],
    )
    return {name: view.rules.kind(name, view.scope.space) for name in names if name not in DREAM_RELATIONS}
