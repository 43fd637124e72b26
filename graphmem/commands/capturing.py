"""Commands that capture conversations, and pause and resume that."""

from typing import TYPE_CHECKING

import click

from graphmem.commands import hook_line
from graphmem.commands.app import Call, command

if TYPE_CHECKING:
    from graphmem.commands.terminal import Terminal
    from graphmem.core.keeping import Capture


@command()
@click.option("--minutes", type=float, metavar="N", help="Resume by itself after this long.")
def pause(call: Call, minutes: float | None) -> None:
    """Stop remembering what is said to agents, until `resume`.

    What is said meanwhile never comes in, not by a later import of a host's history either. Agents can
    still recall.
    """
    call.answer(call.memory.pause(minutes), _show)


@command()
def resume(call: Call) -> None:
    """Remember what is said to agents again, after `pause`."""
    call.answer(call.memory.resume(), _show)


@command()
@click.argument("host", type=click.Choice(["claude-code"], case_sensitive=False))
def hook(call: Call, host: str) -> None:
    """Handle one event of a host, given as JSON on standard input.

    It prints the brief or what is recalled, or captures the new turns. It always exits with 0, and
    `doctor` tells of its failures. `init` sets it up.
    """
    hook_line.run([*call.options, "hook", host])  # `main` goes there without click


def _show(out: "Terminal", capture: "Capture") -> None:
    """By the machine's clock, so that it works when the store that knows its zone is broken."""
    if not capture.paused:
        out.line("Capture is on.")
    elif capture.until:
        out.line(f"Capture is paused until {capture.until.astimezone():%Y-%m-%d %H:%M}.")
    else:
        out.line("Capture is paused until you run `graphmem resume`.")
