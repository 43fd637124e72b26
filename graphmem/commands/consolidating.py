"""`consolidate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graphmem.commands.app import FILE, Call, command, max_cost_option
from graphmem.commands.reporting import report, stoppable, sum_up
from graphmem.core.wording import counted, usd

if TYPE_CHECKING:
    from graphmem.commands.terminal import Terminal
    from graphmem.core.consolidation import ConsolidateResult

_MOST_EXAMPLES = 5
_LONGEST_EXAMPLE = 160


@command()
@click.option("--all", is_flag=True, help="Do not wait until enough new exchanges have gathered.")
@click.option("--dry-run", is_flag=True, help="Estimate requests, tokens and price. It needs no key.")
@max_cost_option
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Make at most this many requests.")
@click.option("--batch", is_flag=True, help="Use Message Batches, at half price. A later run collects it.")
@click.option("--retry", is_flag=True, help="Try again the passages that were set aside.")
@click.option("--requests", type=FILE, help="Write the requests to a file, for your own agent to answer.")
@click.option("--replies", type=FILE, help="Take in the replies to such requests.")
@click.option(
    "--folder", multiple=True, metavar="FOLDER", help="Only the notes in this folder. May be repeated."
)
@click.option("--source", metavar="SOURCE", help="Only this source: its path, file name or format.")
@click.option("--since", metavar="DATE", help="Only what was said or written from this date on.")
@click.option("--until", metavar="DATE", help="Only what was said or written up to this date, included.")
@click.option("--redo", is_flag=True, help="Read the chosen passages again, in place of their last reading.")
def consolidate(call: Call, **options: Any) -> None:
    """Have a model turn pending messages and notes into dated facts.

    The model is Claude (ANTHROPIC_API_KEY), any OpenAI-compatible server (GRAPHMEM_PROVIDER=openai,
    GRAPHMEM_BASE_URL, GRAPHMEM_MODEL), a `command` in the settings, or whoever answers the --requests
    file. Private notes are never sent, and a claim whose quote, names or figures have no source is rejected.
    """
    if (options["requests"] or options["replies"]) and (options["batch"] or options["dry_run"]):
        raise click.UsageError("--requests and --replies go with neither --batch nor --dry-run")
    with stoppable("What was read so far is kept, and the next run goes on from there.") as progress:
        result = call.memory.consolidate(**options, progress=progress)

    def lead(out: "Terminal") -> None:
        if options["dry_run"]:
            _show_estimate(out, result)
        else:
            _show_work(out, result, options["requests"])
            _show_claims(out, result)
        _show_what_waits(out, result, call.memory.settings.consolidate.wait_for)

    if options["dry_run"]:
        sum_up("Warning", result.warnings)
        call.answer(result, lambda out, _: lead(out))
    else:
        report(call, result, lead)


def _bill(result: "ConsolidateResult") -> str:
    tokens = f"{result.input_tokens:,} tokens in and {result.output_tokens:,} out"
    return f"{tokens}, {'price unknown' if result.cost is None else usd(result.cost)}"


def _show_estimate(out: "Terminal", result: "ConsolidateResult") -> None:
    out.line("Dry run, so nothing was sent or changed.")
    if result.requests:
        model = result.model or "a model"
        out.line(f"It would take {counted(result.requests, 'request')} to {model}: about {_bill(result)}.")
    if result.cached:
        out.line(f"Stored replies would answer {counted(result.cached, 'request')} for free.")
    if result.requests and result.cost is None:
        out.line("For a price and a cap on cost, set input_price and output_price in [model].")
    elif result.cost and result.max_cost is not None and result.cost > result.max_cost:
        out.line(f"A run stops at {usd(result.max_cost)}; --max-cost raises that.")


def _show_work(out: "Terminal", result: "ConsolidateResult", requests: Path | None) -> None:
    if result.read:
        free = f", with {counted(result.cached, 'stored reply', 'stored replies')}" if result.cached else ""
        out.line(f"Read {counted(result.read, 'passage')}{free}.")
    if result.followed_up:
        out.line(f"Read {counted(result.followed_up, 'passage')} a second time, beside the earlier facts.")
    if requests and result.requests:
        out.line(f"Wrote {counted(result.requests, 'request')} to {requests}.")
        out.line('Have each answered on a line of {"custom_id": …, "reply": …}, then use --replies FILE.')
    elif requests:
        out.line(f"Wrote no requests to {requests}.")
    elif result.input_tokens:
        sent = f"{counted(result.requests, 'request')}, " if result.requests else ""
        out.line(f"{result.model}: {sent}{_bill(result)}.")
    if result.submitted_cost is not None:
        out.line(f"Submitted a batch, for about {usd(result.submitted_cost)}.")


def _show_claims(out: "Terminal", result: "ConsolidateResult") -> None:
    from graphmem.commands.terminal import shortened

    if not result.outcomes:
        return
    out.line(f"Claims: {_by_count(result.counts)}.")
    if result.rejected:
        out.line(f"Rejected: {_by_count(result.rejected)}.", indent=2)
    replacing = [claim for claim in result.outcomes if claim.superseded]
    for claim in replacing[:_MOST_EXAMPLES]:
        example = f"“{claim.text}” superseded “{'”, “'.join(claim.superseded)}”"
        example = f"“{claim.text}”" if claim.outcome == "corrected" else example
        out.line(shortened(example, _LONGEST_EXAMPLE), indent=2)
    if shortened_claims := sum(claim.left_out is not None for claim in result.outcomes):
        out.line(
            f"{counted(shortened_claims, 'sentence')} left out, for a name or figure with no source.",
            indent=2,
        )
    out.line("--json lists every claim with its outcome.", "dim", indent=2)
    if undecided := result.counts.get("unconfirmed", 0):
        out.line(f"{counted(undecided, 'claim')} unconfirmed; `graphmem conflicts` says why.")
    if result.proposed_merges:
        pairs = counted(result.proposed_merges, "pair")
        out.line(f"{pairs} of names may be one entity; `graphmem conflicts` lists them.")


def _by_count(counts: dict[str, int]) -> str:
    ordered = sorted(counts.items(), key=lambda entry: -entry[1])
    return ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in ordered)


def _show_what_waits(out: "Terminal", result: "ConsolidateResult", wait_for: int) -> None:
    reasons = {
        "wait_for": f": {result.exchanges} of the {wait_for} new exchanges to wait for. --all reads them now",
        "max_cost": f": going on would pass {usd(result.max_cost or 0)}. Run again, or raise --max-cost",
        "limit": ", beyond --limit. Run again for the next round",
    }
    if result.pending:
        out.line(f"{counted(result.pending, 'passage')} pending{reasons.get(result.stopped or '', '')}.")
    elif not result.follow_ups:
        out.line("Nothing is pending.")
    if result.follow_ups:
        waiting = counted(result.follow_ups, "passage waits", "passages wait")
        out.line(f"{waiting} for a follow-up round, which joins up what was answered all at once.")
    for batch in result.batches:
        out.line(f"Batch {batch} is with the provider; a later `graphmem consolidate` collects it.")
    if result.set_aside:
        out.line(f"{counted(result.set_aside, 'passage')} set aside as unreadable; --retry tries again.")
