"""`viz`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphmem.commands.app import Call, command
from graphmem.commands.plain import as_json
from graphmem.commands.reporting import sum_up
from graphmem.commands.serving import run_server
from graphmem.core.wording import counted

if TYPE_CHECKING:
    from graphmem.commands.terminal import Terminal
    from graphmem.core.page import Page
    from graphmem.server.owner_keys import Door

_USUAL_PORTS = (8766, 0)
"""A browser remembers the last visit by port. That of `serve` is left free for it."""


@command()
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write the page here, and do not open it. Default: beside the store.",
)
@click.option("--at", metavar="DATE", help="The date that the page opens on. Default: now.")
@click.option("--focus", metavar="NAME", help="Open on this entity and its neighbours.")
@click.option("--no-quotes", is_flag=True, help="Make a page to share, with no quotes in it.")
@click.option("--live", is_flag=True, help="Serve the page from the store as it is, to review it in.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help="With --live: the server's port. Default: 8766, or any free one if that is taken.",
)
def viz(
    call: Call,
    out: Path | None,
    at: str | None,
    focus: str | None,
    no_quotes: bool,
    live: bool,
    port: int | None,
) -> None:
    """See the graph in a browser, with time as a slider.

    The page is one file that works offline. With --no-quotes or --space it is fit to share: it leaves
    out private notes, secrets, this machine's folders, and what the store no longer believes.

    --live opens the page of a `graphmem serve` that is running, by a one-time link, or else starts one.
    """
    if live:
        if out or no_quotes:
            raise click.UsageError("--live writes no file, so it goes with neither --out nor --no-quotes.")
        _open_live(call, at, focus, port)
        return
    if port is not None:
        raise click.UsageError("--port goes with --live.")
    written = call.memory.viz(out, at=at, focus=focus, quotes=not no_quotes)

    def show(terminal: "Terminal", page: "Page") -> None:
        if page.private_notes:
            private = counted(page.private_notes, "private note")
            terminal.line(f"The page shows {private}. --no-quotes makes one to share.", "dim")
        entities = counted(page.entities, "entity", "entities")
        terminal.line(f"Drew {counted(page.facts, 'fact')} about {entities}. The page is at:")
        terminal.line(page.path)

    sum_up("Warning", written.warnings)
    call.answer(written, show)
    if out is None and _has_display():
        _open(Path(written.path))


def _open_live(call: Call, at: str | None, focus: str | None, port: int | None) -> None:
    from graphmem.server.owner_keys import LINK_MINUTES, forwarding_page, open_doors

    memory = call.memory
    view = memory.page_feed().fragment(at, focus)

    def hand_over(door: "Door", how_it_ends: str) -> None:
        link = door.link(view)
        if not call.wants_json:
            click.echo(f"This link opens the live page once, within {LINK_MINUTES} minutes. {how_it_ends}")
        click.echo(as_json({"link": link, "page": door.address}) if call.wants_json else link)
        if _has_display():
            _open(forwarding_page(door.link(view), memory.path_of_store))

    for door in open_doors(memory.path_of_store):
        if (
            door.space == memory.space
            and call.given.get("tz") in (None, door.tz)
            and port in (None, door.port)
        ):
            hand_over(door, "Its server was running already.")
            return
    ports = _USUAL_PORTS if port is None else [port]
    run_server(call, lambda _, door: hand_over(door, "Ctrl-C stops the server."), ports)


def _has_display() -> bool:
    if sys.platform in ("darwin", "win32"):
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def _open(page: Path) -> None:
    """In a process of its own, so that the browser neither holds the terminal nor writes to our output."""
    from subprocess import DEVNULL, Popen

    opener = [sys.executable, "-I", "-m", "webbrowser", "-t", page.as_uri()]
    Popen(opener, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True)
