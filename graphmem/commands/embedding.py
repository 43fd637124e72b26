"""`embed`."""

from typing import TYPE_CHECKING

import click

from graphmem.commands.app import Call, command
from graphmem.commands.reporting import sum_up
from graphmem.core.wording import counted

if TYPE_CHECKING:
    from graphmem.commands.terminal import Terminal
    from graphmem.core.results import RunResult


@command()
@click.option("--again", is_flag=True, help="First drop every stored vector, of every model.")
def embed(call: Call, again: bool) -> None:
    """Embed what is new, so that search also finds it by meaning.

    This needs the `semantic` extra, or an endpoint in the [embedding] settings. It can be stopped at
    any time, and goes on where it left off.
    """
    from graphmem.commands.terminal import progress_bar

    def show(out: "Terminal", result: "RunResult") -> None:
        out.line(f"Embedded {counted(result.passages, 'passage')} and {counted(result.claims, 'claim')}.")

    with progress_bar() as progress:
        result = call.memory.embed(again=again, progress=progress)
    sum_up("Skipped", result.skipped)
    call.answer(result, show)
