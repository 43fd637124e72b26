"""`erase`: the one command that deletes."""

import sys
from typing import TYPE_CHECKING, Any

import click

from graphmem.commands.app import Call, command
from graphmem.commands.plain import printable
from graphmem.commands.reporting import fail_if_any, sum_up
from graphmem.core.errors import InputError
from graphmem.core.wording import counted

if TYPE_CHECKING:
    from graphmem.commands.terminal import Terminal
    from graphmem.core.erasure import EraseResult

_MOST_LISTED = 8


@command()
@click.option("--entity", metavar="NAME", help="Erase an entity: its note, facts and names.")
@click.option(
    "--source", metavar="NAME", help="Erase a note, a conversation as `why` names it, or an imported path."
)
@click.option("--fact", type=int, metavar="ID", help="Erase a fact: its claims, and the words that said it.")
@click.option(
    "--also", multiple=True, metavar="WORDS", help="Take these words out of all text too. May be repeated."
)
@click.option("--yes", is_flag=True, help="Do not ask.")
@click.option("--dry-run", is_flag=True, help="Only show what would go.")
@click.option("--lift", type=int, metavar="RUN", help="Let imports bring in again what this run erased.")
def erase(call: Call, yes: bool, dry_run: bool, lift: int | None, **target: Any) -> None:
    """Delete something for good, so that no byte of the store holds it.

    It shows what would go, and asks. It cannot be undone, and imports leave the erased words out from then
    on. To say only that a fact is wrong or over, use `retract` or `retire`.
    """
    if sum(each is not None for each in (lift, target["entity"], target["source"], target["fact"])) != 1:
        raise click.UsageError("Give one of --entity, --source, --fact and --lift.")
    if lift is not None:
        if dry_run or target["also"]:
            raise click.UsageError("--lift takes neither --dry-run nor --also.")
        told = "the next import brings in what its sources still say."
        call.answer(call.memory.lift_erase(lift), lambda out, result: out.line(f"Run {result.run}: {told}"))
        return
    has_asked = not (yes or dry_run)
    if has_asked:
        _ask(call.memory.erase(**target, dry_run=True))
    result = call.memory.erase(**target, dry_run=dry_run)
    if not has_asked:
        sum_up("Warning", result.warnings)
    lines = [*_preview(result), "Dry run, so nothing was changed."] if dry_run else _outcome(result)

    def show(out: "Terminal", _: "EraseResult") -> None:
        for line in lines:
            out.line(line)

    call.answer(result, show)
    fail_if_any(result.failed)


def _ask(preview: "EraseResult") -> None:
    for line in _preview(preview):
        click.echo(printable(line), err=True)
    sum_up("Warning", preview.warnings)
    if not (sys.stdin and sys.stdin.isatty()):
        raise InputError("nothing was erased, as there is no terminal to ask on; to go ahead, add --yes")
    click.echo("Erase it? This cannot be undone. [y/N] ", nl=False, err=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise InputError("nothing was erased")


def _listed(items: list[str]) -> str:
    more = f" and {len(items) - _MOST_LISTED:,} more" if len(items) > _MOST_LISTED else ""
    return ", ".join(items[:_MOST_LISTED]) + more


def _counts(result: "EraseResult") -> tuple[str, str]:
    """Of what is deleted, and of what is redacted."""
    erased = result.erased
    whole = {"note": erased.notes, "fact": erased.facts, "claim": erased.claims, "passage": erased.passages}
    partly = {"passage": erased.redacted_passages, "claim": erased.redacted_claims}
    deleted, redacted = (
        [counted(count, noun) for noun, count in each.items() if count] for each in (whole, partly)
    )
    if erased.entities:
        deleted.insert(0, counted(erased.entities, "entity", "entities"))
    return ", ".join(deleted) or "nothing", ", ".join(redacted) or "nothing"


def _preview(result: "EraseResult") -> list[str]:
    from graphmem.commands.terminal import sentence

    deleted, redacted = _counts(result)
    unlisted = result.erased.facts - len(result.retired_facts)
    lists = {
        "Names to take out of all text": result.names,
        "To rename": result.renamed,
        "Files to delete": result.files,
    }
    return [
        f"To delete: {deleted}.",
        *(f"- {sentence(fact)} [fact {fact.id}]" for fact in result.retired_facts),
        *([f"- and {unlisted:,} more"] if unlisted > 0 else []),
        f"To redact: {redacted}.",
        *(f"{title}: {_listed(items)}" for title, items in lists.items() if items),
        result.notice,
    ]


def _outcome(result: "EraseResult") -> list[str]:
    deleted, redacted = _counts(result)
    files = [f"Files deleted: {_listed(result.files)}"] if result.files else []
    return [f"Run {result.run}: deleted {deleted}; redacted {redacted}.", *files, result.notice]
