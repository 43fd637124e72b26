"""What has changed since the last dream, and the graph's state in numbers."""

from typing import NamedTuple

import networkx as nx

from graphmem.core.dates import Instant, moment
from graphmem.core.dreaming import Snapshot
from graphmem.core.results import Fact
from graphmem.core.vocabulary import EVERYDAY_RELATIONS, LINK_RELATIONS, OPEN_TASK, TAGGED
from graphmem.store import observing
from graphmem.store.facts import facts_by_id
from graphmem.store.notes import notes_present
from graphmem.store.view import View

_MOST_LISTED = 8


class Changes(NamedTuple):
    notes: int = 0
    messages: int = 0
    facts: tuple[Fact, ...] = ()
    """The latest of the stated facts that are new or have ended."""
    more_facts: int = 0


def changes_since(view: View, since: Instant) -> Changes:
    """A property with a plain value is mostly bookkeeping, unless its relation has a kind."""
    rules = view.rules
    known = {*EVERYDAY_RELATIONS, *rules.declared, *rules.proposed} - {OPEN_TASK}
    changed = observing.recorded_since(view, since, map(rules.relations.root, known))
    listed = facts_by_id(view, changed[:_MOST_LISTED])
    return Changes(*observing.count_written_since(view, since), tuple(listed), len(changed) - len(listed))


def snapshot(view: View, at: Instant | None) -> Snapshot:
    root = view.names.merged.root
    edges = observing.edges_at(view, view.now if at is None else at)
    present = view.names.namings(notes_present(view, None if at is None else moment(at)))
    notes = {root(note.id) for note in present.values() if note.paths}  # another space's has no path here
    graph: nx.Graph[int] = nx.Graph()
    graph.add_edges_from(
        (root(subject), root(target)) for subject, _, target in edges if isinstance(target, int)
    )
    tasks = sum(edge.relation == OPEN_TASK for edge in edges)
    return Snapshot(
        notes=len(notes),
        entities=len({*graph, *notes, *(root(edge.subject) for edge in edges)}),
        stated_facts=sum(edge.relation not in LINK_RELATIONS for edge in edges) - tasks,
        links=sum(edge.relation in LINK_RELATIONS and edge.relation != TAGGED for edge in edges),
        open_tasks=tasks,
        unlinked_notes=len(notes - set(graph)),
        islands=nx.number_connected_components(graph),
    )
