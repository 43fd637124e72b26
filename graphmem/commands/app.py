"""The `graphmem` group, and what all its commands share: options, JSON output and error handling."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO, TypeVar

import click

from graphmem.commands.groups import GROUPS
from graphmem.commands.plain import as_json, is_screen, keep_logs_printable, printable
from graphmem.core.errors import GraphmemError
from graphmem.core.names import storable
from graphmem.core.vocabulary import ORIGINS
from graphmem.text.shell import command_line

if TYPE_CHECKING:
    from graphmem.commands.terminal import Terminal
    from graphmem.memory import Memory

T = TypeVar("T")
AFTER_THE_DASHES = "graphmem.after_the_dashes"
"""In a context's `meta`: the words that followed `--`, which are never options."""


def _shared_options(hidden: bool) -> list[click.Option]:
    file = click.Path(path_type=Path)
    return [
        click.Option(
            ["--db"],
            type=file,
            hidden=hidden,
            help="The store. Default: GRAPHMEM_DB, or one in your data folder.",
        ),
        click.Option(
            ["--tz"],
            metavar="ZONE",
            hidden=hidden,
            help="The time zone of dates with no offset. Default: the store's.",
        ),
        click.Option(
            ["--space"],
            metavar="NAME",
            hidden=hidden,
            help="Write to this space; read it and the shared one.",
        ),
        click.Option(["--config"], type=file, hidden=hidden, help="The TOML file of settings."),
        click.Option(["--json"], is_flag=True, help="Print one JSON value."),
    ]


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[AFTER_THE_DASHES] = args[args.index("--") + 1 :] if "--" in args else []
        return super().parse_args(ctx, args)


class _Group(click.Group):
    """Lists its commands by task, and keeps control characters out of usage errors."""

    command_class = _Command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for title, summaries in GROUPS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), summary) for name, summary in summaries.items()])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _printable_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _printable_errors():
            return super().invoke(ctx)


@contextmanager
def _printable_errors() -> Iterator[None]:
    """click repeats a wrong argument as it was given, and a shell may have filled it in from a file name."""
    try:
        yield
    except click.UsageError as error:
        shown = printable(error.format_message(), keep_lines=True)
        if shown == error.format_message():
            raise
        raise click.UsageError(shown, error.ctx) from None


@click.group(
    cls=_Group,
    params=[*_shared_options(hidden=False)],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="graphmem")
def cli(**_: object) -> None:
    """What was true on date X, from your Obsidian vault and your chats.

    Start with `graphmem init` or `graphmem import VAULT`, then ask `graphmem at 2024-03-01`.
    `graphmem COMMAND --help` explains a command.
    """


class Call:
    """One command being run: its memory, and where its answer goes."""

    def __init__(self, memory: "Memory", wants_json: bool, given: Mapping[str, str]) -> None:
        self.memory = memory
        self.wants_json = wants_json
        self.given = given
        """Those of `db`, `config`, `space` and `tz` that were on the command line."""

    @property
    def options(self) -> list[str]:
        """What another command needs, to see the same store in the same way."""
        return [word for name, value in self.given.items() for word in (f"--{name}", value)]

    def command(self, *words: object) -> str:
        """A command to suggest."""
        return self.with_options(command_line(["graphmem", *words]))

    def with_options(self, command: str) -> str:
        """Without them, `graphmem undo 3` would take back a run of another store."""
        return f"{command} {command_line(self.options)}".rstrip()

    @property
    def is_on_screen(self) -> bool:
        """Whether a person reads the answer in a terminal, so that it need not be complete."""
        return not self.wants_json and is_screen()

    def answer(self, value: T, show: Callable[["Terminal", T], None]) -> None:
        """Print a value as JSON, or have `show` draw it for a person."""
        if self.wants_json:
            click.echo(as_json(value))
        else:
            from graphmem.commands.terminal import Terminal

            show(Terminal(lambda: self.memory.zone), value)


def command(name: str | None = None, **settings: Any) -> Callable[[Callable[..., None]], click.Command]:
    """Make a command of a function that takes a `Call` first. The shared options may also follow its name."""

    def register(function: Callable[..., None]) -> click.Command:
        @wraps(function)
        def run(**given: Any) -> None:
            from graphmem.memory import Memory
            from graphmem.settings import Settings

            keep_logs_printable()
            outer = click.get_current_context().find_root().params
            shared = {key: outer[key] if (own := given.pop(key)) in (None, False) else own for key in outer}
            arguments = {
                key: _as_text(value) if isinstance(value, str) else value for key, value in given.items()
            }
            if not shared["json"]:  # JSON escapes what the encoding lacks, which every reader understands
                _write_utf8_unless_to_a_terminal(sys.stdout)
            settings = Settings.load(shared["config"])
            with Memory(shared["db"], shared["tz"], shared["space"], settings=settings) as memory:
                named = {key: str(shared[key]) for key in ("db", "config", "space", "tz") if shared[key]}
                function(Call(memory, shared["json"], named), **arguments)

        made = cli.command(name, context_settings=settings)(run)
        made.params += _shared_options(hidden=True)
        return made

    return register


def _as_text(argument: str) -> str:
    """Under cron's bare locale, Python may not have decoded the arguments as UTF-8."""
    return storable(argument.encode(errors="surrogateescape").decode(errors="replace"))


def _write_utf8_unless_to_a_terminal(stream: TextIO) -> None:
    """On Windows a pipe or a file would get the local code page, which lacks most scripts."""
    if isinstance(stream, TextIOWrapper) and not stream.isatty():
        stream.reconfigure(encoding="utf-8", errors=stream.errors)


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="backslashreplace")
    _write_utf8_unless_to_a_terminal(sys.stderr)
    try:
        # On Windows click would expand *, ?, ~ and variables in every argument, a question or a quote too.
        cli(prog_name="graphmem", windows_expand_args=False)
    except (GraphmemError, OSError) as error:
        _fail(str(error))
    except Exception as error:
        if os.environ.get("GRAPHMEM_DEBUG"):
            raise
        _fail(f"a fault in graphmem itself ({type(error).__name__}: {error}). GRAPHMEM_DEBUG=1 shows where")


def _fail(message: str) -> None:
    click.echo(f"Error: {printable(message, keep_lines=True)}", err=True)
    sys.exit(1)


ORIGIN = click.Choice(ORIGINS, case_sensitive=False)
FILE = click.Path(path_type=Path, dir_okay=False)
max_cost_option = click.option(
    "--max-cost", type=click.FloatRange(0), metavar="USD", help="The most to spend. Default: 1."
)
at_option = click.option("--at", metavar="DATE", help="The date to ask about. Default: now.")
all_option = click.option("--all", "everything", is_flag=True, help="Show every row.")
