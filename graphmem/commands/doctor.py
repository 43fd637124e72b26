"""`doctor` and `disconnect`."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphmem.commands.agents import HostChoice
from graphmem.commands.app import Call, command
from graphmem.commands.reporting import fail_if_any
from graphmem.core.vocabulary import SHARED
from graphmem.core.wording import counted

if TYPE_CHECKING:
    from graphmem.commands.terminal import Terminal
    from graphmem.setup.checkup import Checkup, HostReport
    from graphmem.setup.removing import Removals


@command()
def doctor(call: Call) -> None:
    """Say what is connected, when each host last wrote, what waits, and what to do about anything broken.

    It changes nothing, and exits with 1 if something is broken. `check` verifies the store itself.
    """
    from graphmem.setup.checkup import check_up
    from graphmem.setup.finding import hosts

    found = check_up(call.memory, list(hosts().values()), call.options)
    call.answer(found, _show_checkup)
    if found.problems:
        raise click.exceptions.Exit(1)


def _show_checkup(out: "Terminal", found: "Checkup") -> None:
    out.table(("", ""), _rows(found), header=False)
    out.line()
    titles = {host.name: host.title for host in found.hosts}
    for problem in found.problems:
        out.line(f"! {titles.get(problem.part, problem.part)}: {problem.what}", "red")
        out.advice(problem.fix[0].upper() + problem.fix[1:], indent=2)
    if not found.problems:
        out.line("Nothing is broken.", "green")


def _rows(found: "Checkup") -> Iterator[tuple[str, str]]:
    yield "store", found.store
    if status := found.status:
        held = (counted(status.facts, "fact"), counted(status.passages, "passage"))
        yield "holds", f"{' and '.join(held)}, from {counted(len(status.sources), 'source')}"
        yield "owner", status.owner or "not named; `graphmem owner NAME`"
        waiting = (
            f"{counted(status.pending, 'passage')} for `graphmem consolidate`" * bool(status.pending),
            f"{counted(status.conflicts, 'conflict')} for `graphmem conflicts`" * bool(status.conflicts),
        )
        yield "waiting", "; ".join(filter(None, waiting)) or "nothing"
    if (capture := found.capture) and capture.paused:
        until = f"until {_time(capture.until)}" if capture.until else "until `graphmem resume`"
        yield "capture", f"PAUSED {until}: nothing that is said to agents is stored"
    elif capture:
        yield "capture", "on"
    for host in found.hosts:
        yield host.title, _connection(host, found.store)
        yield from (("", f"earlier, {failure}") for failure in host.past_failures)
    last = found.status and found.status.last_dream
    ran = f"last ran at {_time(last.ended_at)}" if last else "has not run"
    yield "dream", f"{found.schedule or 'not scheduled by `graphmem init`'}; {ran}"


def _connection(host: "HostReport", store: str) -> str:
    if not (host.connected or host.last_seen):
        return "not connected; `graphmem init` offers it"
    where = f" to {host.store}" if host.store != store else ""
    if host.space != SHARED:
        where += f', in the space "{host.space}"'
    parts = [f"connected{where}" if host.connected else "not connected by `graphmem init`"]
    if host.last_wrote:
        parts.append(f"last wrote at {_time(host.last_wrote)}")
    elif host.last_seen:
        parts.append(f"last ran at {_time(host.last_seen)}, and has stored nothing")
    else:
        parts.append("has not used its memory yet")
    return "; ".join(parts)


def _time(when: datetime) -> str:
    """By the machine's clock, since the store that knows its zone may be what is broken."""
    return f"{when.astimezone():%Y-%m-%d %H:%M}"


@command()
@click.argument("names", nargs=-1, type=HostChoice("dream"), metavar="[HOST|dream]...")
@click.option(
    "--home", type=click.Path(path_type=Path), metavar="FOLDER", help="The host's home, if not the usual one."
)
def disconnect(call: Call, names: tuple[str, ...], home: Path | None) -> None:
    """Take out what `init` wrote in agents' hosts, and the dream's schedule.

    With no argument it takes out all of it. A host's files get back the bytes that they had; of one that
    has been edited since, only graphmem's part goes. The store and its settings stay.
    """
    from graphmem.agents.hosts import shown
    from graphmem.setup.removing import remove

    if home and (len(names) != 1 or names == ("dream",)):
        raise click.UsageError("--home goes with the name of one host.")

    def show(out: "Terminal", done: "Removals") -> None:
        for each in done.removed:
            out.line(f"{each.title}: removed {' and '.join(each.places)}.")
            for note in each.notes:
                out.line(note, "yellow", indent=2)
        if done.removed:
            out.line(f"What was remembered stays in {shown(call.memory.path_of_store)}.", "dim")
        elif not done.failed:
            out.line("There was nothing to take out.")

    removals = remove(names, home, call.memory.space)
    call.answer(removals, show)
    fail_if_any(removals.failed)
