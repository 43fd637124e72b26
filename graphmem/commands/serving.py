"""The HTTP server, and its tokens."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from graphmem.commands.app import ORIGIN, Call, command
from graphmem.commands.plain import as_json, printable
from graphmem.core.errors import MissingStoreError
from graphmem.core.vocabulary import SHARED

if TYPE_CHECKING:
    from graphmem.server.owner_keys import Door
    from graphmem.server.running import Serving
    from graphmem.server.tokens import Tokens

_SHORTEST_SAFE_TOKEN = 16
_LOOPBACK = "127.0.0.1"


def _tokens(call: Call) -> "Tokens":
    from graphmem.server.tokens import VARIABLE, Tokens

    return Tokens(call.memory.path_of_store, os.environ.get(VARIABLE))


def _tell(text: str) -> None:
    click.echo(printable(text), err=True)


@command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8765, help="0 takes any free one. Default: 8765."
)
@click.option(
    "--host", metavar="ADDRESS", default=_LOOPBACK, help="Where to listen. Default: this machine alone."
)
@click.option(
    "--allow-host",
    metavar="NAME",
    multiple=True,
    help="Another name, or NAME:PORT, by which clients reach the server. May be repeated.",
)
@click.option(
    "--origin",
    type=ORIGIN,
    default="agent",
    help="The highest origin that the default token may write. Default: agent, which only fills gaps.",
)
def serve(call: Call, port: int, host: str, allow_host: tuple[str, ...], origin: str) -> None:
    """Serve memory to agents over MCP, on streamable HTTP at /mcp, and the live page at /.

    Every request of an agent needs a bearer token. The default one is GRAPHMEM_TOKEN, or is made on first
    use, and keeps to --space, or else to the shared one. `graphmem token` makes others.
    `graphmem viz --live` opens the page.
    """
    from graphmem.server.tokens import VARIABLE

    tokens = _tokens(call)

    def announce(serving: "Serving", _: "Door") -> None:
        click.echo(as_json(serving) if call.wants_json else f"Serving {serving.url}")
        if not call.wants_json:
            may = f'writes to the space "{serving.space}", as origin {serving.origin} at most'
            _tell(f"The default token is in {serving.token_file or VARIABLE}; it {may}.")
            # No link here: a server's output often goes to a log.
            _tell(f"To open the live page, run: {call.command('viz', '--live')}")
        if tokens.given and len(tokens.given) < _SHORTEST_SAFE_TOKEN:
            _tell(f"Warning: {VARIABLE} is short enough to guess.")
        if not serving.is_loopback:
            _tell("Warning: other machines can connect, and nothing is encrypted. Put a TLS proxy in front.")

    run_server(call, announce, [port], host, allow_host, origin)


def run_server(
    call: Call,
    announce: Callable[["Serving", "Door"], None],
    ports: Sequence[int],
    host: str = _LOOPBACK,
    other_hosts: Sequence[str] = (),
    origin: str = "agent",
) -> None:
    from graphmem.server import running
    from graphmem.server.tokens import Grant

    memory, tokens = call.memory, _tokens(call)
    with suppress(MissingStoreError), memory.lookups():
        pass  # a file that is no store is an error now, and not at each call
    memory.close()
    default = Grant(memory.space or SHARED, origin)
    running.serve(memory, call.given.get("tz"), tokens, default, host, ports, other_hosts, announce)


@command()
@click.argument(
    "action", type=click.Choice(["list", "add", "revoke", "show"], case_sensitive=False), default="list"
)
@click.argument("name", required=False)
@click.option("--origin", type=ORIGIN, help="The highest origin that a new token may write. Default: agent.")
def token(call: Call, action: str, name: str | None, origin: str | None) -> None:
    """List, add or revoke the tokens of `graphmem serve`, or show the default one.

    `add NAME` prints a new token, once. It keeps to --space, or else to the shared one. `revoke default`
    replaces the default token. A server that is running follows at once.
    """
    from graphmem.server.tokens import DEFAULT

    if action in ("add", "revoke") and name is None:
        raise click.UsageError(f"Give the name of the token to {action}.")
    if action in ("list", "show") and name not in (None, DEFAULT):
        raise click.UsageError(f"`{action}` takes no name. A named token is shown only as it is added.")
    if origin and action != "add":
        raise click.UsageError("--origin goes with `add`.")
    tokens, space, name = _tokens(call), call.memory.space, name or ""
    if action == "list":
        _list(call, tokens)
    elif action == "revoke":
        tokens.revoke(name, space)
        click.echo(
            as_json({"revoked": name}) if call.wants_json else printable(f'Revoked the token "{name}".')
        )
    else:
        secret = (
            tokens.default() if action == "show" else tokens.add(name, space or SHARED, origin or "agent")
        )
        click.echo(as_json({"token": secret}) if call.wants_json else printable(secret))
        if action == "add" and not call.wants_json:
            may = f'writes to the space "{space or SHARED}", as origin {origin or "agent"} at most'
            _tell(f"It {may}. Keep it now: it cannot be shown again.")


def _list(call: Call, tokens: "Tokens") -> None:
    named = [each for each in tokens.named() if call.memory.space in (None, each.space)]
    if call.wants_json:
        shown = ("name", "space", "origin", "made_at")
        click.echo(as_json([{key: getattr(each, key) for key in shown} for each in named]))
        return
    for each in named:
        click.echo(
            printable(f"{each.name}: space {each.space}, origin {each.origin}, made {each.made_at:%Y-%m-%d}")
        )
    if not named:
        click.echo("There are no named tokens. `graphmem token show` prints the default one.")
