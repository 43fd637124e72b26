"""Commands that print text for a model's prompt."""

from typing import TYPE_CHECKING

import click

from graphmem.commands.app import Call, at_option, command
from graphmem.commands.plain import as_json

if TYPE_CHECKING:
    from graphmem.core.recalled import Brief, Recalled

_BUDGET = click.IntRange(min=0)


def _print(call: Call, result: "Recalled | Brief", budget: int) -> None:
    if call.wants_json:
        click.echo(as_json(result))
    else:
        click.echo(result.text, nl=0 < len(result.text) < budget)


@command()
@click.argument("text")
@click.option(
    "--budget", type=_BUDGET, default=2000, metavar="CHARS", help="The most to print. Default: 2000."
)
@at_option
def recall(call: Call, text: str, budget: int, at: str | None) -> None:
    """Print what memory has on a question, cited, for a prompt."""
    _print(call, call.memory.recall(text, budget=budget, at=at), budget)


@command()
@click.option(
    "--budget", type=_BUDGET, default=8000, metavar="CHARS", help="The most to print. Default: 8000."
)
@at_option
def context(call: Call, budget: int, at: str | None) -> None:
    """Print the catch-up brief: where things stand, for the start of a conversation."""
    _print(call, call.memory.context(budget=budget, at=at), budget)
