"""Facts as a graph: each is an edge, so tags and values are nodes too."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from graphmem.core.names import fold, note_title
from graphmem.core.results import Fact
from graphmem.core.vocabulary import TAGGED
from graphmem.recall.fact_lines import UNSTATED
from graphmem.view.snapshot import Entity, Snapshot, is_note

NodeKind = Literal["note", "entity", "attachment", "tag", "value"]
Layer = Literal["stated", "value", "link", "tag", "attachment", "property"]

_ATTACHMENT = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif|bmp|pdf|mp[34]|m4a|wav|ogg|mov|webm|base)$", re.I)
_TYPE_RELATIONS = ("type", "categories", "category")
_MOST_VALUES_APART = 8


@dataclass(slots=True)
class Node:
    kind: NodeKind
    name: str = ""
    """Empty for a value, which is named by its fact."""
    entity: int | None = None
    types: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)


class Edge(NamedTuple):
    fact: Fact
    subject: int
    object: int
    """Both are places in the list of nodes."""
    layer: Layer


class Graph:
    def __init__(self, snapshot: Snapshot) -> None:
        self.nodes = [Node(_kind_of(each), each.name, entity) for entity, each in snapshot.entities.items()]
        self.node_of = {entity: place for place, entity in enumerate(snapshot.entities)}
        self._literals: dict[tuple[object, ...], int] = {}
        self._readings = _readings(snapshot)
        self._tagged = snapshot.rules.relations.root(TAGGED)
        self.edges = [self._edge(fact) for fact in snapshot.facts]
        self.believed = [edge for edge in self.edges if edge.fact.replaced_at is None]
        self._classify([snapshot.rules.relations.root(name) for name in _TYPE_RELATIONS])

    def _edge(self, fact: Fact) -> Edge:
        subject, is_stated = self.node_of[fact.subject_id], fact.relation not in UNSTATED
        if fact.object_id:
            target = self.node_of[fact.object_id]
            is_attachment = self.nodes[target].kind == "attachment"
            return Edge(
                fact, subject, target, "attachment" if is_attachment else "stated" if is_stated else "link"
            )
        if fact.relation == self._tagged:
            return Edge(fact, subject, self._literal((fold(fact.object),), Node("tag", fact.object)), "tag")
        key = (fact.subject_id, fact.relation)
        target = self._literal(key if key in self._readings else (*key, fold(fact.object)), Node("value"))
        return Edge(fact, subject, target, "value" if is_stated else "property")

    def _literal(self, key: tuple[object, ...], node: Node) -> int:
        if key not in self._literals:
            self._literals[key] = len(self.nodes)
            self.nodes.append(node)
        return self._literals[key]

    def _classify(self, type_relations: list[str]) -> None:
        """A node keeps its last types and tags on every date, so that it keeps its colour."""
        said: defaultdict[tuple[int, str], list[Fact]] = defaultdict(list)
        for edge in self.believed:
            if edge.layer == "tag" or edge.fact.relation in type_relations:
                said[edge.subject, edge.fact.relation].append(edge.fact)
        for place in self.node_of.values():
            typing = next((said[place, name] for name in type_relations if (place, name) in said), [])
            self.nodes[place].types = list(dict.fromkeys(fold(note_title(each)) for each in _last(typing)))
            self.nodes[place].tags = list(map(fold, _last(said.get((place, self._tagged), []))))


def _kind_of(entity: Entity) -> NodeKind:
    if is_note(entity.path):
        return "note"
    return "attachment" if entity.path or _ATTACHMENT.search(entity.name) else "entity"


def _readings(snapshot: Snapshot) -> set[tuple[int, str]]:
    """Where one value follows another many times, as a daily weight does. They share one node."""
    values: defaultdict[tuple[int, str], set[str]] = defaultdict(set)
    for fact in snapshot.facts:
        if not fact.object_id and snapshot.rules.kind(fact.relation, fact.space) == "one":
            values[fact.subject_id, fact.relation].add(fact.object)
    return {key for key, found in values.items() if len(found) > _MOST_VALUES_APART}


def _last(facts: list[Fact]) -> list[str]:
    ends = [fact.valid_to for fact in facts]
    last = None if None in ends else max(filter(None, ends), default=None)
    return [fact.object for fact in facts if fact.valid_to == last]
