"""`import`, `forget` and `embed`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphmem.commands.after_import import show_what_next
from graphmem.commands.app import Call, command
from graphmem.commands.reporting import report, sum_up
from graphmem.core.wording import counted

if TYPE_CHECKING:
    from graphmem.commands.terminal import Terminal
    from graphmem.core.keeping import RestoreResult
    from graphmem.core.results import RunResult


class _FormatOption(click.Option):
    """Loads the chat formats only to show its help, so that no other command waits for them."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        from graphmem.chats.formats.registry import FORMATS

        *names, last = "vault", "claims", "dump", *FORMATS
        self.help = f"{', '.join(names)} or {last}. Default: found by shape."
        return super().get_help_record(ctx)


@command("import")
@click.argument("path", type=click.Path(path_type=Path), required=False)
@click.option("--format", cls=_FormatOption, metavar="FORMAT")
@click.option("--no-history", is_flag=True, help="Read a vault as it stands, without its git history.")
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@click.option("--force", is_flag=True, help="Go on even if many notes have vanished at once.")
def import_(
    call: Call, path: Path | None, format: str | None, no_history: bool, dry_run: bool, force: bool
) -> None:
    """Read a vault, a chat history, a calendar, a claims file or a dump.

    Only what is new is added, and PATH is never written to. With no PATH, every source that has been
    imported before is refreshed, unless it was forgotten.
    """
    from graphmem.commands.terminal import progress_bar
    from graphmem.core.keeping import RestoreResult

    with progress_bar() as progress:
        result = call.memory.import_(
            path, format=format, history=not no_history, dry_run=dry_run, force=force, progress=progress
        )
    if isinstance(result, RestoreResult):
        sum_up("Warning", result.warnings)
        call.answer(result, _show_restore)
    else:
        report(call, result, tail=lambda out: show_what_next(out, call, result))


def _show_restore(out: "Terminal", result: "RestoreResult") -> None:
    held = f"{counted(result.added, 'fact')} and {counted(result.passages, 'passage')}"
    held += f" from {counted(result.runs, 'run')}"
    if not result.runs:
        out.line("The store holds all of this dump already.")
    elif result.run is None:
        out.line(f"Dry run, so nothing was changed. It would restore {held}.")
    else:
        out.line(f"Run {result.run}: restored {held}.")


@command()
@click.argument("path", type=click.Path(path_type=Path, readable=False))
def forget(call: Call, path: Path) -> None:
    """Stop refreshing a source, in dreams and in `import` with no PATH.

    PATH is one that `status` lists, and need not exist any more. What the source gave stays: `undo` takes
    an import back, and `erase --source` deletes it. `import PATH` takes the source up again.
    """
    report(call, call.memory.forget(path), did=f"{path} is no longer refreshed. What it gave stays")


@command()
@click.option("--again", is_flag=True, help="First drop every stored vector, of every model.")
def embed(call: Call, again: bool) -> None:
    """Embed what is new, so that search also finds it by meaning.

    This needs the `embed` extra, and downloads the model the first time; or an endpoint in the
    [embedding] settings. It can be stopped at any time, and goes on where it left off.
    """
    from graphmem.commands.terminal import progress_bar

    def show(out: "Terminal", result: "RunResult") -> None:
        out.line(f"Embedded {counted(result.passages, 'passage')} and {counted(result.claims, 'claim')}.")

    with progress_bar() as progress:
        result = call.memory.embed(again=again, progress=progress)
    sum_up("Skipped", result.skipped)
    call.answer(result, show)
