"""`findings` and `learnt`: looking over what dreams noticed, and what runs wrote."""

from typing import TYPE_CHECKING

import click

from graphmem.commands.app import Call, command
from graphmem.commands.reporting import report

if TYPE_CHECKING:
    from graphmem.commands.terminal import Terminal
    from graphmem.core.reviewing import Learnt, OpenFinding

_MOST_CITED = 2


@command()
@click.argument("action", type=click.Choice(["dismiss"], case_sensitive=False), required=False)
@click.argument("finding", metavar="[ID]", required=False)
def findings(call: Call, action: str | None, finding: str | None) -> None:
    """List what dreams have noticed that is still so, or dismiss one finding.

    A finding goes by itself once what it points at has been put right.
    """

    def show(out: "Terminal", found: list["OpenFinding"]) -> None:
        for item in found:
            out.line(f"{item.id} {item.text}", "bold")
            for cited in item.evidence[:_MOST_CITED]:
                out.quote(cited.quote or "", indent=2, lead=f"{cited.source}: ")
            if item.command:
                out.advice(f"To settle it: {call.with_options(item.command)}", "dim", indent=2)
        dismissing = f"Dismiss one with: {call.command('findings', 'dismiss', 'ID')}"
        out.advice(dismissing if found else "No finding is waiting.")

    if action is None:
        call.answer(call.memory.findings(), show)
    elif finding is None:
        raise click.UsageError("Give the id of the finding to dismiss.")
    else:
        report(call, call.memory.dismiss_finding(finding), did=f"dismissed {finding}")


@command()
@click.option(
    "--after", type=click.IntRange(0), default=0, metavar="RUN", help="Only the runs after this one."
)
@click.option("--limit", type=click.IntRange(1), default=10, metavar="N", help="How many runs. Default: 10.")
def learnt(call: Call, after: int, limit: int) -> None:
    """Show what the latest runs did to the facts, newest first."""

    def show(out: "Terminal", found: list["Learnt"]) -> None:
        from graphmem.commands.terminal import sentence

        for each in found:
            run = each.run
            out.line(
                f"Run {run.id}, {run.command}, {out.time(run.started_at)}{', undone' * run.undone}", "bold"
            )
            for fact in each.added:
                out.line(f"+ {sentence(fact)} [fact {fact.id}]", "green", indent=2)
            for fact in each.changed:
                was = each.former_dates[fact.id]
                out.line(f"~ {sentence(fact)}, was {was} [fact {fact.id}]", "cyan", indent=2)
            for fact in each.removed:
                out.line(f"- {sentence(fact)} is gone", "yellow", indent=2)
            if each.left_out:
                out.line(f"and {each.left_out:,} more", "dim", indent=2)
        if not found:
            out.line("No run has changed a fact" + (f" since run {after}." if after else "."))

    call.answer(call.memory.learnt(after, limit=limit), show)
