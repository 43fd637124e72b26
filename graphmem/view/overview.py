"""Which nodes a page opens on, and the communities that they fall into."""

from collections import Counter
from collections.abc import Iterator

import networkx as nx

from graphmem.core.dates import Period
from graphmem.view.graph import Graph

SHOWN_WHOLE = 450
"""A graph with no more nodes than this opens whole."""
MOST_TELLING = 260

_TIES = {"stated": 3, "link": 1}
_TRUE_THEN = 4
_LEAST_FOR_A_COMMUNITY = 3
_MOST_VALUES_EACH = 12


def ties_between(graph: Graph, period: Period | None = None) -> "nx.Graph[int]":
    """How strongly each two entities are tied. What is true in the period counts for more."""
    weights: dict[tuple[int, int], int] = {}
    for fact, subject, target, layer in graph.believed:
        if layer in _TIES and subject != target:
            pair = (min(subject, target), max(subject, target))
            weight = _TIES[layer] * (_TRUE_THEN if period and fact.is_true_in(period) else 1)
            weights[pair] = max(weight, weights.get(pair, 0))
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


def _most_telling_first(graph: Graph, period: Period) -> Iterator[tuple[int, int]]:
    """Pairs of nodes that an edge joins, so that none stands alone. Tags and values only fill spare room."""
    ties = ties_between(graph, period)
    strength = dict(ties.degree(weight="weight"))
    for node in sorted(ties, key=lambda node: (-strength[node], node)):
        yield node, max(ties[node], key=lambda other: (ties[node][other]["weight"], strength[other], -other))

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
