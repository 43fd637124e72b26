"""`dream` and `schedule`."""

from typing import TYPE_CHECKING, Any

import click

from graphmem.commands.app import Call, command, max_cost_option
from graphmem.commands.plain import as_json, printable
from graphmem.commands.reporting import fail_if_any, stoppable, sum_up

if TYPE_CHECKING:
    from graphmem.commands.terminal import Terminal
    from graphmem.core.dreaming import DreamResult

_ITEM_INDENT = 2


@command()
@click.option(
    "--dry-run", is_flag=True, help="Show what it would do. Nothing is changed, and no model is asked."
)
@click.option("--report", metavar="FILE", help="Write the report to this file, or into this folder.")
@max_cost_option
@click.option(
    "--max-minutes",
    type=click.FloatRange(0, min_open=True),
    metavar="N",
    help="Begin no step after this long. Default: 30.",
)
@click.option("--all", is_flag=True, help="Also tell what earlier dreams have told.")
@click.option("--at", metavar="DATE", help="Only reflect, as of this date, and change nothing.")
def dream(call: Call, **options: Any) -> None:
    """The nightly run: refresh every source, consolidate, tidy, reflect and report.

    It is one run, which `undo` takes back whole. With no model it does every step that needs none.
    `graphmem schedule` prints the line that runs it each night.
    """
    with stoppable("What was done so far is kept, and the next dream goes on from there.") as progress:
        result = call.memory.dream(**options, progress=progress)

    def show(out: "Terminal", _: "DreamResult") -> None:
        for line in result.report_text.splitlines():
            indent = len(line) - len(line.lstrip())
            is_title = not indent and not line.endswith(".")
            out.line(line, "bold" if is_title else "dim" if indent > _ITEM_INDENT else "", indent)
        if result.report_path:
            out.line()
            out.line(f"The report is in {result.report_path}")

    sum_up("Skipped", result.skipped)
    sum_up("Warning", result.warnings)
    call.answer(result, show)
    fail_if_any(result.failed)


@command()
@click.option(
    "--kind",
    type=click.Choice(["cron", "systemd", "launchd", "schtasks"], case_sensitive=False),
    help="What will run it. Default: launchd on macOS, schtasks on Windows, else cron.",
)
@click.option(
    "--time", default="03:00", metavar="HH:MM", help="When, by the machine's clock. Default: 03:00."
)
@click.option("--report", metavar="FILE", help="Passed on to `dream`.")
@click.option("--max-cost", type=click.FloatRange(0), metavar="USD", help="Passed on to `dream`.")
@click.option(
    "--max-minutes", type=click.FloatRange(0, min_open=True), metavar="N", help="Passed on to `dream`."
)
def schedule(call: Call, **wanted: Any) -> None:
    """Print the job that runs `dream` every night: for cron, systemd, launchd or Task Scheduler.

    It installs nothing and prints no key. How to do both is said on stderr.
    """
    job = call.memory.schedule(**wanted)
    click.echo(as_json(job) if call.wants_json else printable(job.text, keep_lines=True))
    for note in job.notes:
        click.echo(printable(note, keep_lines=True), err=True)
