"""Writing the graph as one self-contained page: where it goes, and what it may replace."""

import os
import re
from datetime import tzinfo
from pathlib import Path
from urllib.parse import quote

from graphmem.core.dates import Period, When, to_datetime
from graphmem.core.errors import InputError, writing
from graphmem.core.names import is_note
from graphmem.core.page import Page
from graphmem.page.graph import Graph, opening_nodes
from graphmem.page.html import opening_network, render
from graphmem.page.payload import Payload, wall_clock
from graphmem.page.sharing import Sharing
from graphmem.page.snapshot import Snapshot, take_snapshot
from graphmem.privacy.private_notes import rule_warnings
from graphmem.store.atomic_write import draft_of
from graphmem.store.store import Store

_NOT_IN_FILE_NAMES = re.compile(r'[\x00-\x1f/\\:*?"<>|%]')
_OUR_MARK = b'<meta name="generator" content="graphmem">'


def default_path(store: Path, space: str | None) -> Path:
    part = f".{_NOT_IN_FILE_NAMES.sub(lambda found: quote(found[0], safe=''), space)}" if space else ""
    return store.with_name(f"{store.name}.page{part}.html")


def checked_target(path: Path, store: Path) -> Path:
    """The file to write, with links followed. Only a web page is ever replaced."""
    target, store = Path(os.path.realpath(path)), store.resolve()
    if str(target) in (f"{store}{suffix}" for suffix in ("", "-wal", "-shm", "-journal")):
        raise InputError(f"{path} is the store; give the page another name")
    if target.is_dir():
        raise InputError(f"{path} is a folder; give a file's name, such as {path / 'graph.html'}")
    if is_note(target.name):
        raise InputError(f"{path} is the name of a note; give the page one that ends in .html")
    if not target.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {target.parent}")
    if target.exists() and not _may_replace(target):
        raise InputError(f"{path} is there already and is no web page; it was left as it is")
    return target


def _may_replace(target: Path) -> bool:
    if not target.is_file():
        return False
    with target.open("rb") as stream:
        start = stream.read(512)
    is_html = target.suffix.lower() in (".html", ".htm") and not start.startswith(b"SQLite format")
    return is_html or not start or _OUR_MARK in start


def write_page(store: Store, out: Path | None, at: When | None, focus: str | None, quotes: bool) -> Page:
    """A page with no quotes, or of one space, is taken to be for others."""
    with store.read() as view:
        target = checked_target(out or default_path(store.path, store.space), store.path)
        period = Period(view.now, view.now) if at is None else store.period(at)
        sharing = Sharing(view, store.path, quotes) if store.space or not quotes else None
        snapshot = take_snapshot(view, focus, sharing)
        warnings = rule_warnings(view) if sharing else []

    graph = Graph(snapshot)
    payload = Payload(snapshot, graph)
    opening = {
        "at": "now" if at is None else as_written(period, snapshot.zone),
        "focus": snapshot.focus and graph.node_of[snapshot.focus],
    }
    data = payload.data() | {"opening": opening, "quotes": quotes}
    entities = snapshot.entities.values()
    network = opening_network(graph, period, opening_nodes(graph, period))
    html = render(network, title_of(snapshot, store.space), data, payload.evidence(quotes))
    with writing(target), draft_of(target) as draft:
        draft.write_bytes(html)
    return Page(
        str(target), len(entities), len(graph.believed), sum(each.is_private for each in entities), warnings
    )


def as_written(period: Period, zone: tzinfo) -> str:
    return period.label or to_datetime(wall_clock(period.start, zone)).replace(tzinfo=None).isoformat()


def title_of(snapshot: Snapshot, space: str | None) -> str:
    return " · ".join(
        filter(None, [*sorted({each.vault or "" for each in snapshot.entities.values()}), space])
    )
