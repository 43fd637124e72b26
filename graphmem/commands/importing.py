"""`import`."""

from pathlib import Path

import click

from graphmem.commands.app import Call, command
from graphmem.commands.reporting import report


@command("import")
@click.argument("path", type=click.Path(path_type=Path), required=False)
@click.option(
    "--format",
    metavar="FORMAT",
    help="vault, claims, chat, hermes, hermes-memory, waku, openclaw, claude-code, chatgpt, claude "
    "or calendar. Default: found by shape.",
)
@click.option("--no-history", is_flag=True, help="Read a vault as it stands, without its git history.")
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@click.option("--force", is_flag=True, help="Go on even if many notes have vanished at once.")
def import_(
    call: Call, path: Path | None, format: str | None, no_history: bool, dry_run: bool, force: bool
) -> None:
    """Read a vault, a chat history, a calendar or a claims file.

    Only what is new is added, and PATH is never written to. With no PATH, every source that has been
    imported before is refreshed.
    """
    from graphmem.commands.terminal import progress_bar

    with progress_bar() as progress:
        result = call.memory.import_(
            path, format=format, history=not no_history, dry_run=dry_run, force=force, progress=progress
        )
    report(call, result)
