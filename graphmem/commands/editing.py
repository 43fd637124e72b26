"""Commands that correct memory by hand, and list the runs and conflicts that may need it."""

from typing import TYPE_CHECKING, Any

import click

from graphmem.commands.app import AFTER_THE_DASHES, ORIGIN, Call, all_option, command
from graphmem.commands.reporting import report
from graphmem.core.vocabulary import KINDS

if TYPE_CHECKING:
    from graphmem.commands.terminal import Terminal
    from graphmem.core.results import Conflict, RelationInfo, RunInfo

_LATEST_RUNS = 30
_KIND = click.Choice(KINDS, case_sensitive=False)
_origin_option = click.option(
    "--origin", type=ORIGIN, default="manual", help="Whose word it is. Default: manual."
)


def _no_option(context: click.Context, _: click.Parameter, text: str) -> str:
    if text.startswith("--") and text not in context.meta[AFTER_THE_DASHES]:
        raise click.NoSuchOption(text, ctx=context)
    return text


@command(ignore_unknown_options=True)  # so that -5 can be a value
@click.argument("subject", callback=_no_option)
@click.argument("relation", callback=_no_option)
@click.argument("object", callback=_no_option)
@click.option("--value", is_flag=True, help="OBJECT is a literal, not an entity.")
@click.option("--from", "from_", metavar="DATE", help="When it began. Without it, it is known only from now.")
@click.option("--to", metavar="DATE", help="The last period in which it was true.")
@click.option("--past", is_flag=True, help="With --from: do not imply that it is still true.")
@click.option("--kind", type=_KIND, help="Declare the relation's kind too.")
@click.option("--said-at", metavar="DATE", help="When it was said. Default: now.")
@_origin_option
@click.option("--source", help="Where it was said.")
@click.option("--quote", help="The words that it was said in.")
def add(call: Call, **claim: Any) -> None:
    """Add a claim, and show what it retired.

    For example: `graphmem add Olena lives_in Lisbon --from 2023-05`. An unknown name becomes a new entity.
    """
    report(call, call.memory.add(**claim))


@command()
@click.argument("subject")
@click.argument("relation")
@click.argument("object", required=False)
@click.option("--at", metavar="DATE", help="When it stopped. Default: now.")
@_origin_option
def retire(call: Call, **end: Any) -> None:
    """Say that something stopped being true.

    Earlier dates still show it. With no OBJECT, every object true on that date is ended. To end one fact
    by its id, use `graphmem amend ID --ended DATE`.
    """
    report(call, call.memory.retire(**end))


@command()
@click.argument("fact", type=int)
def retract(call: Call, fact: int) -> None:
    """Say that a fact was never true.

    FACT is the id that `at` shows. The fact is removed from every date, and importing its source again
    does not bring it back.
    """
    report(call, call.memory.retract(fact))


@command()
@click.argument("fact", type=int)
@click.option("--object", metavar="VALUE", help="The right object.")
@click.option("--from", "from_", metavar="DATE", help="When it really began.")
@click.option("--to", metavar="DATE", help="The last period in which it was really true.")
@click.option("--ongoing", is_flag=True, help="It has not ended.")
@click.option("--ended", metavar="DATE", help="It was right, and stopped being true then.")
def amend(call: Call, fact: int, ended: str | None, **right: Any) -> None:
    """Put a fact's value or dates right.

    FACT is the id that `at` shows. What is not given stays. A note that says it is not changed.
    """
    if ended is not None and any(right.values()):
        raise click.UsageError("--ended stands alone; with other changes, give the last period with --to.")
    report(call, call.memory.amend(fact, **right) if ended is None else call.memory.end(fact, ended))


@command()
@click.argument("run", type=int)
def undo(call: Call, run: int) -> None:
    """Take a whole run back.

    RUN is the number that `runs` shows. Undoing an undo restores the first run.
    """
    result = call.memory.undo(run)
    undone = next(each for each in call.memory.runs() if each.id == run)
    what = f"brought back run {undone.undoes}" if undone.undoes else f"took back run {run} ({undone.command})"
    report(call, result, did=what)


@command()
@click.argument("name", required=False)
@click.option(
    "--kind", type=_KIND, help="one: a newer object retires the older. many: they coexist. event: it passes."
)
@click.option("--same-as", metavar="RELATION", help="Make NAME another word for this relation.")
def relation(call: Call, name: str | None, kind: str | None, same_as: str | None) -> None:
    """List the relations, or declare a relation's kind or synonym."""
    if not (kind or same_as):
        call.answer(call.memory.relations(name), _show_relations)
    elif name is None:
        raise click.UsageError("Name the relation to change.")
    else:
        told = filter(None, (same_as and f"another word for {same_as}", kind and f"of the kind {kind}"))
        result = call.memory.relation(name, kind=kind, same_as=same_as)
        report(call, result, did=f"{name} is {', and '.join(told)}")


def _show_relations(out: "Terminal", relations: list["RelationInfo"]) -> None:
    rows = (
        (each.name, each.kind, each.kind_from, each.facts, ", ".join(each.synonyms)) for each in relations
    )
    out.table(("relation", "kind", "kind from", "facts", "also called"), rows)


@command()
@click.argument("name")
@click.argument("alias")
@click.option("--remove", is_flag=True, help="Take the alias away instead.")
def alias(call: Call, name: str, alias: str, remove: bool) -> None:
    """Give an entity another name."""
    did = f"{name} is {'no longer' if remove else 'also'} called {alias}"
    report(call, call.memory.alias(name, alias, remove=remove), did=did)


@command()
@click.argument("name")
@click.argument("into")
def merge(call: Call, name: str, into: str) -> None:
    """Make two entities one.

    The result is called INTO, unless only NAME is a note. Both names go on working.
    """
    report(call, call.memory.merge(name, into), did=f"{name} and {into} are one")


@command()
@click.argument("name")
@click.argument("other")
def distinct(call: Call, name: str, other: str) -> None:
    """Say that two entities must never be merged."""
    report(call, call.memory.distinct(name, other), did=f"{name} and {other} stay apart")


@command()
@click.argument("name")
def owner(call: Call, name: str) -> None:
    """Say who you are, so that "I", "me", "я" and "我" mean that entity."""
    report(call, call.memory.owner(name), did=f"the owner is {name}")


@command()
@click.argument("origins", type=ORIGIN, nargs=-1, required=True, metavar="ORIGIN...")
def trust(call: Call, origins: tuple[str, ...]) -> None:
    """Set the trusted origins; the rest only fill gaps.

    `trust manual vault` makes the vault win even over what you say in chat. The default is
    `trust manual vault user calendar`.
    """
    report(call, call.memory.trust(origins), did=f"the trusted origins are {', '.join(origins)}")


@command()
@all_option
def runs(call: Call, everything: bool) -> None:
    """List the runs, oldest first. A run is one command that wrote to the store."""

    def show(out: "Terminal", found: list["RunInfo"]) -> None:
        shown = found if everything else found[-_LATEST_RUNS:]
        if len(shown) < len(found):
            out.line(f"The last {len(shown)} of {len(found):,}; --all shows them all.", "dim")
        out.table(
            ("run", "when", "command", "space", "added", "retired", ""),
            (
                (
                    run.id,
                    out.time(run.started_at),
                    f"{run.command} {run.undoes or ''}",
                    run.space,
                    run.added,
                    run.retired,
                    "undone" * run.undone,
                )
                for run in shown
            ),
        )

    call.answer(call.memory.runs(), show)


@command()
@click.argument("action", type=click.Choice(["accept", "dismiss"], case_sensitive=False), required=False)
@click.argument("conflict", metavar="[ID]", required=False)
def conflicts(call: Call, action: str | None, conflict: str | None) -> None:
    """List what waits for a decision, or settle one.

    `accept` lets the waiting claim count, or makes a proposed merge. `dismiss` keeps what stands, and
    retracts a value that was offered in its place.
    """

    def show(out: "Terminal", found: list["Conflict"]) -> None:
        for item in found:
            out.line(f"{item.id} {item.summary}", "bold")
            for claim in filter(None, (item.claim, item.winner)):
                out.claim(claim)
        settling = call.with_options("graphmem conflicts accept|dismiss ID")
        out.advice(f"Settle one with: {settling}" if found else "Nothing waits for a decision.")

    if action is None:
        call.answer(call.memory.conflicts(), show)
    elif conflict is None:
        raise click.UsageError(f"Give the id of the conflict to {action}.")
    else:
        settle = call.memory.accept if action == "accept" else call.memory.dismiss
        report(call, settle(conflict), did=f"{action}ed {conflict}")
