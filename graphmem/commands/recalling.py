"""Commands that print text for a model's prompt."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graphmem.commands.app import FILE, Call, at_option, command, max_cost_option
from graphmem.commands.plain import as_json, printable
from graphmem.core.recalled import ALWAYS_ON_BUDGET, CONTEXT_BUDGET, RECALL_BUDGET

if TYPE_CHECKING:
    from graphmem.commands.terminal import Terminal
    from graphmem.core.recalled import Answer

_BUDGET = click.IntRange(min=0)


def _print_within(text: str, budget: int) -> None:
    """Even the last line break keeps to the budget."""
    click.echo(text, nl=0 < len(text) < budget)


@command(ignore_unknown_options=True, help_option_names=["--help"])  # so that "-5 hours" can be the text
@click.argument("text")
@click.option(
    "--budget",
    type=_BUDGET,
    default=RECALL_BUDGET,
    metavar="CHARS",
    help=f"The most characters to print. Default: {RECALL_BUDGET}.",
)
@at_option
def recall(call: Call, text: str, budget: int, at: str | None) -> None:
    """Print what memory has on a question, cited, for a prompt.

    It gives facts with their dates and what they replaced, the best passages and the notes that they
    link to, or says "Nothing known". Private notes and secrets are left out.
    """
    recalled = call.memory.recall(text, budget=budget, at=at)
    click.echo(as_json(recalled)) if call.wants_json else _print_within(recalled.text, budget)


@command(ignore_unknown_options=True, help_option_names=["--help"])
@click.argument("question")
@at_option
@click.option(
    "--budget",
    type=_BUDGET,
    default=RECALL_BUDGET,
    metavar="CHARS",
    help=f"The characters of each look at memory. Default: {RECALL_BUDGET}.",
)
@max_cost_option
@click.option("--requests", type=FILE, help="Write the request to a file, for your own agent to answer.")
@click.option("--replies", type=FILE, help="Take in the reply to such a request.")
def ask(call: Call, question: str, **options: Any) -> None:
    """Answer a question in a sentence or two, with its sources.

    The model that `consolidate` uses reads what `recall` finds, and may look once more. An answer that
    cites nothing which was recalled is withheld. With no model, this prints the recall.
    """

    def show(out: "Terminal", found: "Answer") -> None:
        from graphmem.text.prose import without_markup

        if found.is_answered:
            out.line(found.answer or "Nothing known.", "bold")
            for cited in found.citations:
                out.line(f"“{without_markup(cited.quote)}” [{cited.source}]", "dim", indent=2)
        elif found.why:
            out.block(found.recalled[0])
        else:
            out.line(f"Wrote 1 request to {options['requests']}. Ask again with its --replies FILE.")
        lead = "Withheld" if found.is_answered else "That is the recall, not an answer"
        for line in f"{lead}: {found.why}".splitlines() if found.why else ():
            out.line(line, "yellow")

    call.answer(call.memory.ask(question, **options), show)


@command()
@click.option(
    "--budget",
    type=_BUDGET,
    metavar="CHARS",
    help=f"The most characters to print. Default: {CONTEXT_BUDGET}, or {ALWAYS_ON_BUDGET} with --into.",
)
@at_option
@click.option(
    "--into",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Keep the brief in a marked block of this file, such as MEMORY.md, and leave the rest alone.",
)
def context(call: Call, budget: int | None, at: str | None, into: Path | None) -> None:
    """Print the catch-up brief: where things stand now.

    It holds pinned notes, your own facts, open tasks, the latest summaries and daily notes, key people
    and recent changes, trimmed by priority. Private notes and secrets are left out.
    """
    if budget is None:
        budget = ALWAYS_ON_BUDGET if into else CONTEXT_BUDGET
    brief = call.memory.context(budget=budget, at=at, into=into)
    for warning in brief.warnings:
        click.echo(f"Warning: {printable(warning)}", err=True)
    if call.wants_json:
        click.echo(as_json(brief))
    elif into:
        click.echo(printable(f"Updated the brief in {into}." if brief.written else f"{into} is up to date."))
    else:
        _print_within(brief.text, budget)
