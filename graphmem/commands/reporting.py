"""Saying what a run did."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from graphmem.commands.app import Call
from graphmem.commands.plain import printable
from graphmem.core.wording import counted

if TYPE_CHECKING:
    from graphmem.commands.terminal import Terminal
    from graphmem.core.progress import Progress
    from graphmem.core.results import Fact, RunResult
    from graphmem.core.statements import Skip

_MOST_REASONS = 8
_MOST_PLACES = 3
_MOST_SPELT_OUT = 12


_Part = Callable[["Terminal"], None]


def report(
    call: Call, result: "RunResult", lead: _Part | None = None, tail: _Part | None = None, did: str = ""
) -> None:
    """Print a run's result, between what `lead` and `tail` have to say, and its problems on stderr.

    `did` tells what counts of facts would not.
    """

    def show(out: "Terminal", _: "RunResult") -> None:
        if lead:
            lead(out)
        _show_changes(out, call, result, did)
        if tail:
            tail(out)

    sum_up("Skipped", result.skipped)
    sum_up("Warning", result.warnings)
    call.answer(result, show)
    fail_if_any(result.failed)


@contextmanager
def stoppable(what_is_kept: str) -> Iterator["Progress"]:
    """A progress bar for long work. On Ctrl-C, say what is kept and exit with 1."""
    from graphmem.commands.terminal import progress_bar

    try:
        with progress_bar() as progress:
            yield progress
    except KeyboardInterrupt:
        click.echo(f"Stopped. {what_is_kept}", err=True)
        raise click.exceptions.Exit(1) from None


def fail_if_any(failures: Sequence["Skip"]) -> None:
    for failure in failures:
        click.echo(printable(f"Error: {failure.where}: {failure.why}", keep_lines=True), err=True)
    if failures:
        raise click.exceptions.Exit(1)


def sum_up(title: str, skips: Sequence["Skip"]) -> None:
    places: dict[str, list[str]] = {}
    for skip in skips:
        places.setdefault(skip.why, []).append(skip.where)
    # A rule that hides nothing must not get lost among the small faults of many notes.
    ranked = sorted(
        places.items(), key=lambda reason: (not reason[1][0].startswith("[[rule]]"), -len(reason[1]))
    )
    for why, where in ranked[:_MOST_REASONS]:
        more = f" and {len(where) - _MOST_PLACES:,} more" if len(where) > _MOST_PLACES else ""
        click.echo(printable(f"{title}: {', '.join(where[:_MOST_PLACES])}{more}: {why}"), err=True)
    if len(places) > _MOST_REASONS:
        click.echo(f"{title}: {len(skips):,} in all; --json lists every one", err=True)


def _with_new_dates_apart(result: "RunResult") -> tuple[list["Fact"], list["Fact"], list[tuple["Fact", str]]]:
    """The facts added, those retired, and those that only have other dates, each with what they were."""

    def edge(fact: "Fact") -> tuple[object, ...]:
        return fact.space, fact.subject_id, fact.relation, fact.object_id or fact.object

    listed = [*result.added_facts, *result.retired_facts]
    former, paired = dict(result.former_dates), set()
    # Dates that do not overlap the old ones make a new fact, while the old one goes.
    gone = {edge(fact): fact for fact in result.retired_facts if fact.replaced_at}
    for fact in result.added_facts:
        if fact.id not in former and (old := gone.pop(edge(fact), None)):
            former[fact.id] = old.when
            paired.add(old.id)
    redated = [(fact, former[fact.id]) for fact in listed if former.get(fact.id, fact.when) != fact.when]
    apart = paired | {fact.id for fact, _ in redated}
    return (
        [fact for fact in result.added_facts if fact.id not in apart],
        [fact for fact in result.retired_facts if fact.id not in apart],
        redated,
    )


def _show_changes(out: "Terminal", call: Call, result: "RunResult", did: str) -> None:
    from graphmem.commands.terminal import sentence, shortened

    added, retired = result.added_facts, result.retired_facts
    redated: list[tuple[Fact, str]] = []
    if result.added + result.retired <= _MOST_SPELT_OUT or result.run is None:
        added, retired, redated = _with_new_dates_apart(result)
        for fact, former in redated[:_MOST_SPELT_OUT]:
            edge = f"{fact.subject} {fact.relation} {shortened(fact.object)}"
            out.line(f"~ {edge}: {former} → {fact.when} [fact {fact.id}]", "cyan")
        for fact in added[:_MOST_SPELT_OUT]:
            out.line(f"+ {sentence(fact)} [fact {fact.id}]", "green")
        for fact in retired[:_MOST_SPELT_OUT]:
            out.line(f"- {sentence(fact)} {'is gone' if fact.replaced_at else f'[fact {fact.id}]'}", "yellow")
    for conflict in result.conflicts[:_MOST_PLACES]:
        out.line(f"! {conflict.summary} [conflict {conflict.id}]", "red")
    new = result.added - len(result.added_facts) + len(added)
    gone = result.retired - len(result.retired_facts) + len(retired)
    parts = [f"{counted(new, 'fact')} added, {gone:,} retired"] if new or gone or not (redated or did) else []
    counts = ", ".join(parts + [f"new dates for {counted(len(redated), 'fact')}"] * bool(redated))
    if result.passages:
        counts += f", {counted(result.passages, 'passage')} stored"
    if result.run is None:
        out.line(f"Dry run, so nothing was changed. It would be: {counts}.")
    else:
        out.line(f"Run {result.run}: {'; '.join(filter(None, (did, counts)))}.")
        if did or result.added or result.retired or result.claims or result.passages:
            out.advice(f"To take it back: {call.command('undo', result.run)}", "dim")
    if result.built_on_by:
        later = ", ".join(map(str, result.built_on_by))
        out.line(f"Later runs built on the undone one, and still count: {later}.")
