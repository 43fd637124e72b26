"""Writing the graph as one self-contained page."""

from datetime import tzinfo
from pathlib import Path

from graphmem.core.date_text import When
from graphmem.core.dates import Period, to_datetime
from graphmem.core.page import Page
from graphmem.store.store import Store
from graphmem.view.destination import checked_target, default_path, write_privately
from graphmem.view.graph import Graph
from graphmem.view.html import opening_network, render
from graphmem.view.payload import Payload
from graphmem.view.sharing import Sharing
from graphmem.view.snapshot import take_snapshot


def write_page(store: Store, out: Path | None, at: When | None, focus: str | None, quotes: bool) -> Page:
    """A page with no quotes, or of one space, is taken to be for others."""
    with store.read() as view:
        target = checked_target(out or default_path(store.path, store.space), store.path)
        period = Period(view.now, view.now) if at is None else store.period(at)
        sharing = Sharing(view, store.path, quotes) if store.space or not quotes else None
        snapshot = take_snapshot(view, focus, sharing)

    graph = Graph(snapshot)
    payload = Payload(snapshot, graph)
    opening = {
        "at": "now" if at is None else _as_written(period, snapshot.zone),
        "focus": snapshot.focus and graph.node_of[snapshot.focus],
    }
    data = payload.data() | {"opening": opening, "quotes": quotes}
    entities = snapshot.entities.values()
    title = " · ".join(filter(None, [*sorted({each.vault or "" for each in entities}), store.space]))
    html = render(opening_network(graph, period), title, data, payload.evidence(quotes))
    write_privately(target, html)
    return Page(str(target), len(entities), len(graph.believed), sum(each.is_private for each in entities))


def _as_written(period: Period, zone: tzinfo) -> str:
    return period.label or to_datetime(period.start, zone).replace(tzinfo=None).isoformat()
