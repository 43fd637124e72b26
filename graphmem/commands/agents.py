"""Commands that serve agents, or connect them."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graphmem.commands.app import ORIGIN, Call, command
from graphmem.commands.plain import as_json, printable
from graphmem.commands.reporting import report
from graphmem.core.vocabulary import SHARED
from graphmem.text.decoding import encoding_of

if TYPE_CHECKING:
    from graphmem.agents.hosts import Launch

_origin_option = click.option(
    "--origin",
    type=ORIGIN,
    default="agent",
    help="The highest origin that the agent's tools may write. Default: agent, which only fills gaps.",
)


class HostChoice(click.Choice[str]):
    """Loads the hosts only when they are asked for, so that no other command waits for them."""

    def __init__(self, *others: str) -> None:
        self.case_sensitive, self._others = False, others

    @property
    def choices(self) -> Sequence[str]:  # type: ignore[override]
        from graphmem.agents.hosts.registry import HOSTS

        return (*HOSTS, *self._others)


@command()
@_origin_option
@click.option(
    "--host", type=HostChoice(), metavar="HOST", help="Let `doctor` tell when this host last wrote."
)
def mcp(call: Call, origin: str, host: str | None) -> None:
    """Serve memory to an agent over MCP, on stdio.

    The server keeps to the space given by --space, or else to the shared one. A [[project]] table of the
    settings holds for it if it is started in that folder.
    """
    from graphmem.agents.mcp_server import serve_project

    serve_project(call.memory, origin, host)


@command()
@click.option("--user", metavar="TEXT", help="What the user said.")
@click.option("--assistant", metavar="TEXT", help="What the assistant said.")
@click.option("--checkpoint", metavar="TEXT", help="Where the agent's work stands.")
@click.option("--conversation", metavar="ID", help="The host's id of the conversation.")
@click.option("--speaker", metavar="NAME", help="The user's name, where several people talk.")
@click.option("--said-at", metavar="DATE", help="When it was said. Default: now.")
@click.option(
    "--origin",
    type=ORIGIN,
    default="user",
    help="The highest origin that any part gets. Default: user.",
)
@click.option("--id", metavar="ID", help="A turn that is logged again under its id is stored once.")
def log(call: Call, **turn: Any) -> None:
    """Store a turn of a conversation, or a checkpoint.

    It is searchable at once, and waits for `consolidate`. One TEXT may be - to read standard input.
    """
    piped = [part for part in ("user", "assistant", "checkpoint") if turn[part] == "-"]
    if piped[1:]:
        raise click.UsageError("Only one text can come from standard input.")
    for part in piped:
        data = sys.stdin.buffer.read()
        turn[part] = data.decode(encoding_of(data), "replace")
    report(call, call.memory.log(**turn))


@command()
def skill(call: Call) -> None:
    """Print a SKILL.md that tells an agent when to read and write."""
    from graphmem.agents.hosts import skill_text

    click.echo(as_json({"text": skill_text()}) if call.wants_json else skill_text().rstrip())


@command()
@click.argument("host", type=HostChoice())
@_origin_option
def connect(call: Call, host: str, origin: str) -> None:
    """Print the configuration with which an agent's host starts `graphmem mcp`.

    It pins the store, the space and the settings in use now. No file is changed.
    """
    from graphmem.agents.hosts.registry import HOSTS

    setup = HOSTS[host].setup(launch_for(call, origin).server())
    if call.wants_json:
        click.echo(as_json(setup))
        return
    click.echo(f"Merge this into {printable(setup.file)}:", err=True)
    click.echo(printable(setup.text, keep_lines=True))
    if setup.command:
        click.echo(f"Or run: {printable(setup.command, keep_lines=True)}", err=True)
    click.echo(f"Save the output of `graphmem skill` as {printable(setup.skill_file)}", err=True)
    if needs := HOSTS[host].needs:
        click.echo(needs, err=True)


@command("install-hermes")
@click.argument("home", type=click.Path(path_type=Path), required=False)
@_origin_option
def install_hermes(call: Call, home: Path | None, origin: str) -> None:
    """Install the memory provider into a Hermes home.

    HOME defaults to HERMES_HOME, then ~/.hermes, or %LOCALAPPDATA%\\hermes on Windows. Only
    HOME/plugins/graphmem is written. Run it again after upgrading graphmem, or to change the store or the
    space.
    """
    from graphmem.agents.hosts.hermes.install import default_home, install

    launch = launch_for(call, origin)
    folder = install(home or default_home(), launch)
    switch_on = f"set `provider: graphmem` under `memory:` in {folder.parents[1] / 'config.yaml'}"
    if call.wants_json:
        installed = {"folder": str(folder), "db": str(launch.db), "space": launch.space, "next": switch_on}
        click.echo(as_json(installed))
    else:
        click.echo(printable(f'Installed {folder}, for the space "{launch.space}" of {launch.db}.'))
        click.echo(printable(f"To switch it on, {switch_on}, or run `hermes memory setup`."))


def launch_for(call: Call, origin: str) -> "Launch":
    from graphmem.agents.hosts import Launch

    memory = call.memory
    tz, config = call.given.get("tz") or memory.settings.tz, memory.settings.file
    return Launch(
        memory.path_of_store.absolute(), memory.space or SHARED, origin, tz, config and config.absolute()
    )
