"""`schedule`."""

from typing import Any

import click

from graphmem.commands.app import Call, command
from graphmem.commands.plain import as_json, printable


@command()
@click.option(
    "--kind",
    type=click.Choice(["cron", "systemd", "launchd"]),
    help="What will run it. Default: launchd on macOS, else cron.",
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
    """Print the cron line, systemd timer or launchd file that runs `dream` every night.

    It installs nothing and prints no key. How to do both is said on stderr.
    """
    job = call.memory.schedule(**wanted)
    click.echo(as_json(job) if call.wants_json else printable(job.text, keep_lines=True))
    for note in job.notes:
        click.echo(printable(note, keep_lines=True), err=True)
