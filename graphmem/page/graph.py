"""Facts as a graph: its nodes and edges, its communities, and the nodes that a page opens on."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from heapq import nsmallest
from typing import Literal, NamedTuple
from zlib import crc32

import networkx as nx

from graphmem.core.dates import Period
from graphmem.core.names import fold, is_note, note_title
from graphmem.core.results import Fact, is_bookkeeping
from graphmem.core.vocabulary import BULK_RELATIONS, TAGGED
from graphmem.page.snapshot import Entity, Snapshot

NodeKind = Literal["note", "entity", "attachment", "tag", "value"]
Layer = Literal["stated", "value", "link", "tag", "attachment", "property"]

_ATTACHMENT = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif|bmp|pdf|mp[34]|m4a|wav|ogg|mov|webm|base)$", re.I)
TYPE_RELATIONS = ("type", "categories", "category")
_MOST_VALUES_APART = 8


class Label(NamedTuple):
    """A type or a tag, which a node has while the fact is true."""

    name: str
    fact: Fact
    rank: int = 0
    """Of the types that are true on a date, only those of the lowest rank count."""


@dataclass(slots=True)
class Node:
    kind: NodeKind
    name: str = ""
    """Empty for a value, which is named by its fact."""
    entity: int | None = None
    types: list[str] = field(default_factory=list)
    """The last that it had, so that it keeps its colour on every date."""
    typings: list[Label] = field(default_factory=list)
    taggings: list[Label] = field(default_factory=list)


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
        self._bookkeeping = snapshot.unstated - BULK_RELATIONS
        self._tagged = snapshot.rules.relations.root(TAGGED)
        self.edges = [self._edge(fact) for fact in snapshot.facts]
        self.believed = [edge for edge in self.edges if edge.fact.replaced_at is None]
        self._classify([snapshot.rules.relations.root(name) for name in TYPE_RELATIONS])

    def _edge(self, fact: Fact) -> Edge:
        subject, is_property = self.node_of[fact.subject_id], is_bookkeeping(fact, self._bookkeeping)
        is_stated = not is_property and fact.relation not in BULK_RELATIONS
        if fact.object_id:
            target = self.node_of[fact.object_id]
            if is_property:
                return Edge(fact, subject, target, "property")
            is_file = self.nodes[target].kind == "attachment"
            return Edge(fact, subject, target, "attachment" if is_file else "stated" if is_stated else "link")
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
        for fact, subject, _, _ in self.edges:
            if fact.relation == self._tagged:
                self.nodes[subject].taggings.append(Label(fold(fact.object), fact))
            elif fact.relation in type_relations:
                rank = type_relations.index(fact.relation)
                self.nodes[subject].typings.append(Label(fold(note_title(fact.object)), fact, rank))
        for node in self.nodes:
            node.types = _last([each for each in node.typings if each.fact.replaced_at is None])


def _kind_of(entity: Entity) -> NodeKind:
    if is_note(entity.path):
        return "note"
    return "attachment" if is_attachment(entity.name, entity.path) else "entity"


def is_attachment(name: str, path: str | None) -> bool:
    return not is_note(path) and bool(path or _ATTACHMENT.search(name))


def _readings(snapshot: Snapshot) -> set[tuple[int, str]]:
    """Where one value follows another many times, as a daily weight does. They share one node."""
    values: defaultdict[tuple[int, str], set[str]] = defaultdict(set)
    for fact in snapshot.facts:
        if not fact.object_id and snapshot.rules.kind(fact.relation, fact.space) == "one":
            values[fact.subject_id, fact.relation].add(fact.object)
    return {key for key, found in values.items() if len(found) > _MOST_VALUES_APART}


def _last(typings: list[Label]) -> list[str]:
    rank = min((each.rank for each in typings), default=0)
    ends = [(each.name, each.fact.valid_to) for each in typings if each.rank == rank]
    last = max((end for _, end in ends if end), default=None) if all(end for _, end in ends) else None
    return list(dict.fromkeys(name for name, end in ends if end == last))


SHOWN_WHOLE = 450
"""A graph with no more nodes than this opens whole."""
MOST_TELLING = 260

_TIES = {"stated": 3, "link": 1}
_TRUE_THEN = 4
_LEAST_FOR_A_COMMUNITY = 3
_MOST_VALUES_EACH = 12


def ties_between(graph: Graph, period: Period | None = None) -> "nx.Graph[int]":
    """How strongly each two entities are tied. What is true in the period counts for more."""
    return ties_of(
        (subject, target, layer, bool(period and fact.is_true_in(period)))
        for fact, subject, target, layer in graph.believed
        if layer in _TIES
    )


def ties_of(edges: Iterable[tuple[int, int, str, bool]], most: int | None = None) -> "nx.Graph[int]":
    """Each edge is its two ends, its layer, and whether it is true in the period.

    With `most`, only the ties of so many of the best-connected are kept.
    """
    weights: dict[tuple[int, int], int] = {}
    for subject, target, layer, is_true in edges:
        if subject != target:
            pair = (subject, target) if subject < target else (target, subject)
            weight = _TIES[layer] * (_TRUE_THEN if is_true else 1)
            if weight > weights.get(pair, 0):
                weights[pair] = weight
    if most:
        strength: defaultdict[int, int] = defaultdict(int)
        for (one, other), weight in weights.items():
            strength[one] += weight
            strength[other] += weight
        best = set(nsmallest(most, strength, key=lambda node: (-strength[node], node)))
        weights = {pair: weight for pair, weight in weights.items() if pair[0] in best or pair[1] in best}
    ties: nx.Graph[int] = nx.Graph()
    ties.add_weighted_edges_from((*pair, weight) for pair, weight in weights.items())
    return ties


def communities(graph: Graph) -> list[list[int]]:
    """The largest first, each with its best-connected node first."""
    ties = ties_between(graph)
    if not ties:
        return []
    strength = dict(ties.degree(weight="weight"))
    found = nx.community.louvain_communities(ties, threshold=1e-3, seed=0)
    ordered = [sorted(each, key=lambda node: (-strength[node], node)) for each in found]
    kept = (each for each in ordered if len(each) >= _LEAST_FOR_A_COMMUNITY)
    return sorted(kept, key=lambda members: (-len(members), members[0]))


def opening_nodes(graph: Graph, period: Period) -> list[int]:
    """Every node of a small graph, or the most telling ones of a large one."""
    used = {node for edge in graph.believed for node in (edge.subject, edge.object)}
    if len(used) <= SHOWN_WHOLE:
        return sorted(used)
    chosen: set[int] = set()
    for nodes in _most_telling_first(graph, period):
        chosen.update(nodes)
        if len(chosen) >= MOST_TELLING:
            break
    return sorted(chosen)


def best_tied(ties: "nx.Graph[int]") -> Iterator[tuple[int, int]]:
    """Each entity with its best neighbour, the best-connected first."""
    strength = dict(ties.degree(weight="weight"))
    for node in sorted(filter(strength.get, ties), key=lambda node: (-strength[node], node)):
        yield node, max(ties[node], key=lambda other: (ties[node][other]["weight"], strength[other], -other))


def _most_telling_first(graph: Graph, period: Period) -> Iterator[tuple[int, ...]]:
    """Entities in pairs that an edge joins, then those with no ties. Tags and values only fill spare room."""
    ties = ties_between(graph, period)
    yield from best_tied(ties)

    untied = {edge.subject for edge in graph.believed} - set(ties)
    # Shuffled, so that if there is no room for all, those of every year are among them.
    yield from ((node,) for node in sorted(untied, key=lambda node: crc32(b"%d" % node)))

    order = ["stated", "link", "value", "tag", "property", "attachment"]
    rest = sorted(
        graph.believed, key=lambda edge: (not edge.fact.is_true_in(period), order.index(edge.layer))
    )
    shown: Counter[int] = Counter()
    for edge in rest:
        if edge.layer not in _TIES or edge.subject == edge.object:
            shown.update((edge.subject, edge.object))
            if max(shown[edge.subject], shown[edge.object]) <= _MOST_VALUES_EACH:
                yield edge.subject, edge.object
