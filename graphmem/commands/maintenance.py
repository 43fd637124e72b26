"""`status`, `check`, `backup` and `export`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from graphmem.commands.app import Call, command
from graphmem.commands.reporting import sum_up
from graphmem.core.wording import counted

if TYPE_CHECKING:
    from graphmem.commands.terminal import Terminal
    from graphmem.core.keeping import CheckResult, Problem, SavedFile
    from graphmem.core.results import SourceInfo, Status

T = TypeVar("T", "CheckResult", "SavedFile", "Status")

_file_argument = click.argument("file", type=click.Path(path_type=Path))
_force_option = click.option(
    "--force", is_flag=True, help="Replace FILE even if it is not an earlier copy of this store."
)


@command()
@click.option("--repair", is_flag=True, help="Rebuild what differs from the ledger.")
def check(call: Call, repair: bool) -> None:
    """Verify the file, and that facts and indexes follow from the ledger.

    It exits with 1 if anything is wrong. Without --repair it changes nothing and blocks no writer.
    """
    from graphmem.commands.terminal import progress_bar

    with progress_bar() as progress:
        result = call.memory.check(repair=repair, progress=progress)
    _answer(call, result, _show_check)
    if not result.ok:
        raise click.exceptions.Exit(1)


def _show_check(out: "Terminal", result: "CheckResult") -> None:
    def tell(problem: "Problem", lead: str, style: str) -> None:
        out.line(f"{lead} {problem.part}: {problem.what} ({problem.count:,})", style)
        for example in problem.examples:
            out.line(example, "dim", indent=2)

    for problem in result.repaired:
        tell(problem, "Repaired", "green")
    for problem in result.problems:
        tell(problem, "Wrong in", "red")
    if result.run:
        out.line(f"Run {result.run}: {counted(result.added, 'fact')} added, {result.retired:,} retired.")
    if result.ok:
        out.line("The store is sound: its facts and indexes follow from its ledger.")
    elif result.run is None and all(problem.repairable for problem in result.problems):
        out.line("The ledger is whole, so `graphmem check --repair` can mend this.")
    else:
        out.line("Not all of this can be rebuilt. Keep this file, and go back to a backup or a dump.")


@command()
@_file_argument
@_force_option
def backup(call: Call, file: Path, force: bool) -> None:
    """Copy the store to FILE, which is a store too. Others may go on writing."""
    _answer(call, call.memory.backup(file, force=force), _show_saved)


@command()
@_file_argument
@click.option(
    "--format",
    type=click.Choice(["dump", "graphml"], case_sensitive=False),
    help="Default: graphml if FILE ends in .graphml, else dump.",
)
@_force_option
def export(call: Call, file: Path, format: str | None, force: bool) -> None:
    """Write the store as a dump, which `import` restores, or its graph as GraphML."""
    _answer(call, call.memory.export(file, format=format, force=force), _show_saved)


def _show_saved(out: "Terminal", saved: "SavedFile") -> None:
    from rich.filesize import decimal

    of_space = f', with only what the space "{saved.space}" reads' if saved.space else ""
    out.line(f"Wrote {saved.path} ({decimal(saved.size)}){of_space}.")


def _answer(call: Call, result: T, show: Callable[["Terminal", T], None]) -> None:
    sum_up("Warning", result.warnings)
    call.answer(result, show)


def _is_refreshed(source: "SourceInfo") -> str:
    return "no, forgotten" if source.forgotten else "no, undone" if source.undone else "yes"


@command()
def status(call: Call) -> None:
    """Show what the store holds, and what is waiting."""

    def show(out: "Terminal", found: "Status") -> None:
        rows = {
            "store": f"{found.store} ({found.size / 1e6:.1f} MB)",
            "time zone": found.tz,
            "owner": found.owner or "not named; `graphmem owner NAME`",
            "trusted": ", ".join(found.trusted),
            "spaces": ", ".join(found.spaces),
            "facts": f"{found.facts:,}, of which {found.true_now:,} are true now",
            "entities": f"{found.entities:,}",
            "claims": f"{found.claims:,}",
            "passages": f"{found.passages:,}, of which {found.pending:,} wait for `graphmem consolidate`",
            "conflicts": f"{found.conflicts:,}",
            "runs": f"{found.runs:,}",
            "last good dream": "none yet; `graphmem dream`",
        }
        for title, dream in (("last good dream", found.last_dream), ("failed dream", found.failed_dream)):
            if dream:
                rows[title] = f"{out.time(dream.ended_at)} (run {dream.run})"
        if call.memory.capture_state().paused:
            rows["capture"] = "PAUSED; `graphmem resume`"
        out.table(("", ""), rows.items(), header=False)
        if found.sources:
            out.line()
            out.table(
                ("imported from", "format", "space", "refreshed"),
                ((each.path, each.format, each.space, _is_refreshed(each)) for each in found.sources),
            )

    _answer(call, call.memory.status(), show)
