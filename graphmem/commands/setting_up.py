"""`init`: its flags. The steps are in setup_steps.py, which loads only when it runs."""

from pathlib import Path
from typing import Any

import click

from graphmem.commands.agents import HostChoice
from graphmem.commands.app import ORIGIN, Call, command

_PATH = click.Path(path_type=Path, readable=False)


@command()
@click.option("--vault", "vaults", type=_PATH, multiple=True, metavar="FOLDER", help="Import this vault.")
@click.option("--no-vaults", is_flag=True, help="Import no vault.")
@click.option(
    "--chats", multiple=True, metavar="HOST|PATH", help="Import this host's history, or this export."
)
@click.option("--no-chats", is_flag=True, help="Import no chats.")
@click.option(
    "--leave-out", type=_PATH, multiple=True, metavar="FOLDER", help="Remember no conversation held in it."
)
@click.option(
    "--own-space",
    type=(_PATH, str),
    multiple=True,
    metavar="FOLDER SPACE",
    help="Keep its conversations in this space.",
)
@click.option("--owner", metavar="NAME", help='Who "I" is. With --yes: git\'s user.name.')
@click.option("--connect", type=HostChoice(), multiple=True, metavar="HOST", help="Connect this host.")
@click.option("--no-connect", is_flag=True, help="Connect no host.")
@click.option(
    "--origin",
    type=ORIGIN,
    help="The highest origin that the agents' tools may write. Default: agent.",
)
@click.option("--dream/--no-dream", default=None, help="Schedule the nightly dream, or do not.")
@click.option("--time", metavar="HH:MM", help="When to dream. Default: 03:00.")
@click.option("--yes", "-y", is_flag=True, help="Take the usual answer to all that no flag answers.")
@click.option("--no-input", is_flag=True, help="Ask nothing, and do only what the flags say.")
@click.option("--dry-run", is_flag=True, help="Show what --yes would do, and change nothing.")
def init(call: Call, **flags: Any) -> None:
    """Set graphmem up: import your vaults and chats, connect your agents, and schedule the dream.

    It asks before each step, and ends with three questions that your own data answers. With no terminal it
    does only what the flags say; those that name something can be repeated. It is safe to run again, and
    `disconnect` takes out what it wrote in hosts and the scheduler.
    """
    from graphmem.commands.setup_dialog import Flags
    from graphmem.commands.setup_steps import set_up

    for flag, given in (("vaults", "--vault"), ("chats", "--chats"), ("connect", "--connect")):
        if flags[flag] and flags[f"no_{flag}"]:
            raise click.UsageError(f"{given} and --no-{flag} contradict each other.")
    set_up(call, Flags(**flags))
