"""Commands that look back: what was worked on, what came up, and what was decided."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

import click

from graphmem.commands.app import Call, all_option, command
from graphmem.core.wording import counted

if TYPE_CHECKING:
    from graphmem.commands.terminal import Terminal
    from graphmem.core.past import Activity, Decision, Mentions, Quote, WorkedNote

T = TypeVar("T")

_MOST_NOTES, _MOST_OTHERS, _MOST_DECISIONS = 10, 5, 20
_MOST_NAMES, _OPENING = 10, 60
_MOST_MONTHS, _LONGEST_BAR = 18, 40

_during_option = click.option("--during", metavar="PERIOD", help="Only in this period, such as 2024-03.")


def _some(items: Sequence[T], most: int, everything: bool) -> Sequence[T]:
    return items if everything else items[:most]


def _left_out(out: "Terminal", items: Sequence[object], most: int, everything: bool) -> None:
    if not everything and len(items) > most:
        out.line(f"and {len(items) - most:,} more; --all shows them", "dim", indent=2)


def _place(quote: "Quote") -> str:
    return f"{quote.source}, {quote.speaker}" if quote.speaker else quote.source


def _quoted(out: "Terminal", quote: "Quote", lead: str = "") -> None:
    out.line(f"{lead}{quote.date}  {_place(quote)}", "green")
    out.line(f"“{quote.text}”", "italic", indent=2)


@command()
@click.argument("period")
@click.argument("until", required=False)
@all_option
def activity(call: Call, period: str, until: str | None, everything: bool) -> None:
    """Show what you worked on in a period, or from one date to another.

    Notes come by the words that were added to them. Bulk edits, renames and imports of many notes at once
    do not count. Then come finished tasks, conversations, and the people and topics that came up.
    """

    def row(note: "WorkedNote") -> tuple[str, ...]:
        states = ["new"] * note.is_new + ["deleted"] * note.is_deleted
        return f"{note.words:,}", str(note.days), note.path + f" ({', '.join(states)})" * bool(states)

    def show(out: "Terminal", found: "Activity") -> None:
        from graphmem.text.markdown import cut

        new = f" ({len(found.new_notes):,} new)" * bool(found.new_notes)
        counts = (
            f"{counted(len(found.notes), 'note')} worked on{new}" * bool(found.notes),
            f"{counted(len(found.tasks), 'task')} finished" * bool(found.tasks),
            counted(len(found.conversations), "conversation") * bool(found.conversations),
        )
        out.line(f"{found.period}: {', '.join(filter(None, counts)) or 'nothing was written'}.", "bold")
        if found.notes:
            out.line()
            out.table(("words", "days", "note"), map(row, _some(found.notes, _MOST_NOTES, everything)))
            _left_out(out, found.notes, _MOST_NOTES, everything)
        talks = [
            f"{each.source} ({each.messages}): {cut(each.quote.text, _OPENING)}"
            for each in found.conversations
        ]
        for title, lines in (
            ("Finished", [f"{task.date}  {task.text} [{task.source}]" for task in found.tasks]),
            ("Conversations", talks),
            (
                "Not counted",
                [f"{each.date}  {counted(each.notes, 'note')} {each.kind} in bulk" for each in found.bulk],
            ),
        ):
            if lines:
                out.heading(title)
                for line in _some(lines, _MOST_OTHERS, everything):
                    out.line(line, indent=2)
                _left_out(out, lines, _MOST_OTHERS, everything)
        for title, topics in (("People", found.people), ("Topics", found.topics)):
            if topics:
                out.heading(title)
                names = (f"{each.name} ({each.mentions})" for each in _some(topics, _MOST_NAMES, everything))
                out.line(", ".join(names), indent=2)

    call.answer(call.memory.activity(period, until), show)


@command()
@click.argument("name")
@_during_option
@all_option
def mentions(call: Call, name: str, during: str | None, everything: bool) -> None:
    """Show when a person or an idea first and last came up, and how often in between.

    NAME is a name, an alias, a tag or any few words. Links, tags and plain words count, in notes and in
    chats, once for each note or conversation and day.
    """

    def show(out: "Terminal", found: "Mentions") -> None:
        if not (found.first and found.last):
            out.line(f"{found.name} has not come up{f' in {during}' if during else ''}.")
            return
        others = f" (also as {', '.join(found.names[1:])})" if found.names[1:] else ""
        out.line(f"{found.name}{others} came up {counted(found.count, 'time')}.", "bold")
        out.line()
        _quoted(out, found.first, "First: ")
        if found.count > 1:
            _quoted(out, found.last, "Last: ")
        if len(spread := found.spread(_MOST_MONTHS)) > 1:
            out.heading("How often")
            scale = min(_LONGEST_BAR / max(spread.values()), 1)
            for when, count in spread.items():
                out.line(f"{when}  {'▇' * max(round(count * scale), 1)} {count}", indent=2)
        if between := found.mentions[1:-1]:
            out.heading("In between")
            for quote in _some(between, _MOST_OTHERS, everything):
                _quoted(out, quote)
            _left_out(out, between, _MOST_OTHERS, everything)

    call.answer(call.memory.mentions(name, during=during), show)


@command()
@click.argument("about", required=False)
@_during_option
@all_option
def decisions(call: Call, about: str | None, during: str | None, everything: bool) -> None:
    """Show what you decided, why, and what later replaced it.

    It reads decision notes, lines and messages such as "Decided to …", and consolidated facts.
    ABOUT is a name or a few words.
    """

    def show(out: "Terminal", found: "list[Decision]") -> None:
        shown = found if everything else found[-_MOST_DECISIONS:]
        for decision in shown:
            status = f" ({decision.status})" if decision.status else ""
            out.line(f"{decision.quote.date}  {_place(decision.quote)}{status}", "green")
            out.line(decision.quote.text, indent=2)
            if decision.reason:
                out.line(f"Why: {decision.reason}", "italic", indent=2)
            if later := decision.replaced_by:
                out.line(f"Then, on {later.date}: {later.text} [{later.source}]", "yellow", indent=2)
        earlier = f" The first {len(found) - len(shown):,} are not shown; --all shows them."
        out.line(f"{counted(len(found), 'decision')}.{earlier * (len(shown) < len(found))}", "dim")

    call.answer(call.memory.decisions(about, during=during), show)
