"""The live page's data: the whole graph, or parts in the same form for `viz/live/merging.js` to join."""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from typing import Any, Literal
from urllib.parse import urlencode

from graphmem.core.dates import When, moment
from graphmem.core.errors import MissingStoreError
from graphmem.core.names import fold
from graphmem.page import parts
from graphmem.page.graph import Graph, opening_nodes
from graphmem.page.html import opening_network, opening_of
from graphmem.page.payload import Payload, wall_clock
from graphmem.page.revisions import Changed, Revision, changed_since
from graphmem.page.snapshot import Only, Snapshot, take_snapshot
from graphmem.page.writer import as_written, title_of
from graphmem.store import migrate
from graphmem.store.scope import Scope
from graphmem.store.store import Store
from graphmem.store.view import View

Part = dict[str, Any]
Change = Literal["none", "some", "much", "loss"]
"""Some comes as a part, and much takes the whole again. After a loss, nothing that was read may be kept."""

SENT_WHOLE = 3000
"""A store with fewer facts than this needs no first view."""

_last_change: tuple[object, Changed | None] = (None, None)
"""Finding one reads every fact, and a page that opens asks for the same one three times."""


class PageFeed:
    def __init__(self, store: Store) -> None:
        self._store = store

    def fragment(self, at: When | None, focus: str | None) -> str:
        """The view of a date and an entity, as the page's address has it."""
        keys = {} if at is None else {"at": as_written(self._store.period(at), self._store.zone)}
        if focus is not None:
            with self._read() as view:
                keys["focus"] = f"#{view.names.merged.root(view.names.find(focus).id)}"
        return urlencode(keys)

    def first_view(self) -> Part | None:
        """Just what a large store opens on. None if the whole is needed, or is as quick."""
        with self._read() as view:
            if parts.count_of_facts(view, SENT_WHOLE) < SENT_WHOLE:
                return None
            chosen = parts.best_connected(view)
            return self._part(view, parts.facts_among(view, chosen), chosen, chosen) if chosen else None

    def around(self, name: str | None, entity: int | None, fact: int | None) -> Part:
        """All that a click on an entity, a focus on it, or a click on one of its facts shows."""
        with self._read() as view:
            entities = {each.id for each in view.names.matches(name)} if name else set()
            entities |= view.names.namings([entity] if entity else []).keys()
            entities |= parts.entities_of(view, [fact] if fact else [])
            entities = set(map(view.names.merged.root, entities))
            return self._part(view, parts.facts_around(view, entities), entities) | {
                "complete": list(entities)
            }

    def whole(self) -> Part:
        with self._read() as view:
            revision, snapshot = Revision.of(view), take_snapshot(view, None, None)
        graph = Graph(snapshot)
        return self._written(snapshot, graph, revision, opening_nodes(graph, moment(snapshot.now)), False)

    def change_since(self, revision: str) -> Change:
        with self._read() as view:
            return _change(view, Revision.read(revision))[0]

    def news(self, revision: str) -> dict[str, Any]:
        with self._read() as view:
            change, changed = _change(view, Revision.read(revision))
            part = changed and self._part(view, changed.facts, changed.entities)
            return {"change": change, "now": wall_clock(view.now, view.zone), "part": part}

    @contextmanager
    def _read(self) -> Iterator[View]:
        """A store that is not there yet is shown as an empty one, and is not created."""
        store = self._store
        try:
            store.database()
        except MissingStoreError:
            with closing(migrate.open_database(None, create=True)) as empty, empty.transaction():
                yield store.view(empty, Scope(store.space), store.zone, store.clock())
        else:
            with store.read() as view:
                yield view

    def _part(
        self, view: View, facts: Collection[int], entities: Collection[int], opening: Collection[int] = ()
    ) -> Part:
        facts = parts.with_their_labels(view, parts.with_their_timelines(view, facts), entities)
        snapshot = take_snapshot(view, None, None, Only(sorted(facts), entities))
        graph = Graph(snapshot)
        nodes = sorted(graph.node_of[entity] for entity in opening)
        return self._written(snapshot, graph, Revision.of(view), nodes, True)

    def _written(
        self, snapshot: Snapshot, graph: Graph, revision: Revision, opening: list[int], is_partial: bool
    ) -> Part:
        payload = Payload(snapshot, graph)
        more = {
            "opening": {"at": "now", "focus": None},
            "quotes": True,
            "isLive": True,
            "isPartial": is_partial,
        }
        return {
            "revision": str(revision),
            "title": title_of(snapshot, self._store.space),
            "keys": _keys(graph),
            "opening": opening_of(opening_network(graph, moment(snapshot.now), opening)),
            "data": payload.data() | more,
            "evidence": payload.evidence(True),
        }


def _change(view: View, earlier: Revision) -> tuple[Change, Changed | None]:
    global _last_change
    now = Revision.of(view)
    if now == earlier:
        return "none", None
    if not now.only_adds_to(earlier):
        return "loss", None
    asked = (view.database.path, view.scope, earlier, now)
    last_asked, changed = _last_change
    if asked != last_asked:
        changed = changed_since(view, earlier)
        _last_change = (asked, changed)
    return "some" if changed else "much", changed


def _keys(graph: Graph) -> list[int | str]:
    """For each node, what it is known by in every part: its entity, its tag, or its first fact, negated."""
    first = {edge.object: edge.fact.id for edge in reversed(graph.edges)}
    return [
        node.entity or (fold(node.name) if node.kind == "tag" else -first[place])
        for place, node in enumerate(graph.nodes)
    ]
