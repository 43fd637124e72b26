"""Drawing answers for people. Users' text goes in as `Text`, so that it is never read as markup."""

import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, tzinfo
from typing import TypeVar

from rich.console import Console
from rich.text import Text

from graphmem.commands.columns import (
    GAP,
    clipped,
    lines_of_row,
    narrowed,
    natural_widths,
    padded,
    spread,
    width_of,
    wrapped,
)
from graphmem.commands.plain import is_screen, printable
from graphmem.core import dates
from graphmem.core.patterns import lazy
from graphmem.core.progress import Progress, silent
from graphmem.core.results import ClaimRecord, Fact, is_bookkeeping
from graphmem.core.vocabulary import LINK_RELATIONS, SHARED, TRUSTED_BY_DEFAULT
from graphmem.core.wording import counted
from graphmem.text.prose import without_markup

T = TypeVar("T")

_MOST_STATED = 40
_MOST_LINKS = 12
_LONGEST_CELL = 60
_NARROWEST = 40
_MARK = lazy(r"[-+~!] |\[\d+\] ")
"""What begins an item. Its later lines hang under its text."""
_COMMAND = lazy(r"(?:^|(?<=: ))graphmem .*")
"""It is never broken: pasted in two lines, its first half would run alone."""
_STYLES = {
    "id": "dim",
    "run": "dim",
    "when": "green",
    "relation": "cyan",
    "source": "dim",
    "space": "magenta",
}
_FACT_COLUMNS = ("id", "subject", "relation", "object", "when", "source")


class Terminal:
    """On a screen, text is fitted to its width and long tables are cut short. In a pipe, neither happens."""

    def __init__(self, zone: Callable[[], tzinfo] = lambda: UTC) -> None:
        """The zone is asked for only to show a time, since the store that knows it may be damaged."""
        self._zone = zone
        self._console = Console(highlight=False)
        self.is_screen = is_screen()
        self.width = max(self._console.width, _NARROWEST) if self.is_screen else sys.maxsize
        self.height = self._console.height

    def spans(self, *spans: tuple[str, str]) -> None:
        """One line, of printable texts with their styles."""
        if self.is_screen:
            line = Text.assemble(*spans)
            line.rstrip()
            self._console.print(line, soft_wrap=True)
        else:  # many times quicker, for tables of any length
            print("".join(text for text, _ in spans).rstrip(), flush=True)

    def line(self, text: str = "", style: str = "", indent: int = 0) -> None:
        text = printable(text)
        hang = len(mark[0]) if (mark := _MARK.match(text)) else 0
        parts = wrapped(text[hang:], self.width - indent - hang)
        if len(parts) > 1 and (command := _COMMAND.search(text, hang)):
            lead = text[hang : command.start()].rstrip()
            parts = [*(wrapped(lead, self.width - indent - hang) if lead else []), command[0]]
        for number, part in enumerate(parts):
            self.spans((" " * indent + (" " * hang if number else text[:hang]) + part, style))

    def advice(self, text: str, style: str = "", indent: int = 0) -> None:
        """A line that may end in a command, which keeps its spaces."""
        if not (command := _COMMAND.search(text)):
            self.line(text, style, indent)
            return
        lead, whole = printable(text[: command.start()]), printable(text[command.start() :], keep_lines=True)
        if lead and indent + width_of(f"{lead} {whole}") <= self.width:
            whole = f"{lead} {whole}"
        elif lead:
            self.line(lead, style, indent)
        self.spans((" " * indent + whole, style))

    def heading(self, text: str) -> None:
        self.line()
        self.line(text, "bold")

    def block(self, text: str) -> None:
        for line in printable(text.rstrip(), keep_lines=True).expandtabs().split("\n"):
            for part in wrapped(line, self.width):
                self.spans((part, ""))

    def quote(self, text: str, indent: int = 0, lead: str = "") -> None:
        if words := without_markup(text):
            self.line(f"{lead}“{words}”", "italic", indent)

    def time(self, when: datetime) -> str:
        return dates.show(dates.to_instant(when), None, self._zone())

    def cut(self, rows: Sequence[T], most: int, everything: bool) -> Sequence[T]:
        return rows[:most] if self.is_screen and not everything else rows

    def table(self, columns: Sequence[str], rows: Iterable[Sequence[object]], header: bool = True) -> None:
        cells = [[*columns]] * header + [[printable(str(cell)) for cell in row] for row in rows]
        if not cells:
            return
        widths = natural_widths(cells)
        # In a pipe a row is one line, and a long cell only pushes its own row out.
        widths = narrowed(widths, self.width) if self.is_screen else [min(w, _LONGEST_CELL) for w in widths]
        for number, row in enumerate(cells):
            styles = ["bold" if header and not number else _STYLES.get(column, "") for column in columns]
            for line in lines_of_row(row, widths) if self.is_screen else [row]:
                texts = (padded(cell, width) + GAP for cell, width in zip(line, widths, strict=True))
                self.spans(*zip(texts, styles, strict=True))

    def facts(
        self,
        facts: Sequence[Fact],
        everything: bool = False,
        timeline: bool = False,
        in_order: bool = False,
        bookkeeping: Collection[str] = (),
    ) -> None:
        """Stated facts, then links and tags, unless `in_order`. A timeline puts the dates first."""
        is_cut = self.is_screen and not everything
        kept = [each for each in facts if not (is_cut and is_bookkeeping(each, bookkeeping))] or facts
        stated = [fact for fact in kept if fact.relation not in LINK_RELATIONS]
        links = [fact for fact in kept if fact.relation in LINK_RELATIONS]
        most_links = _MOST_LINKS if stated else _MOST_STATED
        shown = [*self.cut(stated, _MOST_STATED, everything), *self.cut(links, most_links, everything)]
        shown = list(facts) if in_order else shown
        columns = ["id", "when", "subject", "relation", "object", "source"] if timeline else [*_FACT_COLUMNS]
        if any(fact.space != SHARED for fact in facts):
            columns.append("space")
        self._fact_table(columns, shown)
        if len(shown) < len(facts):
            hidden = [
                (len(stated) - _MOST_STATED, "stated fact", None),
                (len(links) - most_links, "link or tag", "links and tags"),
                (len(facts) - len(kept), "bookkeeping fact", None),
            ]
            more = " and ".join(counted(*kind) for kind in hidden if kind[0] > 0)
            self.line(f"Not shown: {more}. --all shows them.", "dim")

    def _fact_table(self, columns: list[str], facts: Sequence[Fact]) -> None:
        """Where a row would not fit on a line, the sources go under the table."""
        rows = [[_cell(fact, column, self.is_screen) for column in columns] for fact in facts]
        if not self.is_screen or spread(natural_widths([columns, *rows])) <= self.width:
            self.table(columns, rows)
            return
        columns = [column for column in columns if column != "source"]
        self.table(columns, ([_cell(fact, each, True, False) for each in columns] for fact in facts))
        sources = list(dict.fromkeys(each.source for fact in facts for each in fact.sources))
        listed = (
            sources[0] if len(sources) == 1 else f"{len(sources):,} sources; `graphmem why ID` says which"
        )
        self.line(f"From {listed}", "dim")

    def claim(self, claim: ClaimRecord) -> None:
        place = f"{claim.source}:{claim.line}" if claim.line else claim.source
        place += " of an earlier version" if claim.line_is_old else ""
        details = [
            f"{claim.origin}, {place}" + (f", message {claim.message_id}" if claim.message_id else ""),
            f"said {claim.said}" + (f" by {claim.speaker}" if claim.speaker else ""),
            claim.details.status if claim.details and claim.details.status != "done" else "",
            f"asked for by: {claim.details.keywords}" if claim.details and claim.details.keywords else "",
            f"read by {claim.model}" if claim.model else "",
            f"gone from its source {self.time(claim.lapsed_at)}" if claim.lapsed_at else "",
            "taken back" if claim.retracted else "",
            f"run {claim.run}",
        ]
        self.line(f"{claim.subject} {claim.relation} {claim.object} {claim.when}", indent=2)
        if claim.quote:
            self.quote(claim.quote, indent=4)
        if claim.details and claim.details.sentence:
            self.line(claim.details.sentence, indent=4)
        if claim.details and claim.details.reason:
            self.line(f"Because: {claim.details.reason}", indent=4)
        self.line("; ".join(filter(None, details)), "dim", indent=4)

    def reasons(self, facts: Sequence[Fact], everything: bool = False) -> None:
        """Why each began and ended, where that was said."""
        for fact in self.cut(facts, _MOST_STATED, everything):
            for verb, details in (("", fact.details), ("ended ", fact.ending and fact.ending.details)):
                if details and details.reason:
                    self.line(f"[{fact.id}] {verb}because: {details.reason}", "italic")


def sentence(fact: Fact) -> str:
    return f"{fact.subject} {fact.relation} {shortened(fact.object)} ({fact.when})"


def shortened(text: str, longest: int = _LONGEST_CELL) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def object_of(fact: Fact) -> str:
    """A value, such as a task, may have markup in it. A name is as it is."""
    return fact.object if fact.object_id else without_markup(fact.object) or fact.object


def remarks_on(fact: Fact, with_origin: bool = True, with_space: bool = False) -> list[str]:
    """What a reader must know before believing it."""
    is_weak = with_origin and all(each.origin not in TRUSTED_BY_DEFAULT for each in fact.sources)
    space = with_space and fact.space != SHARED and f"in {fact.space}"
    return [each for each in (fact.status, is_weak and fact.sources[0].origin, space) if each]


def _cell(fact: Fact, column: str, is_short: bool, has_source: bool = True) -> str:
    if column == "when":
        remarks = remarks_on(fact, with_origin=not has_source)
        return f"{fact.when} ({', '.join(remarks)})" if remarks else fact.when
    if column == "object" and is_short:
        return clipped(printable(object_of(fact)), _LONGEST_CELL)
    if column != "source":
        return str(getattr(fact, column))
    first = fact.sources[0]
    origin = "" if first.origin == "vault" and "." in first.source else f" ({first.origin})"
    return f"{first.source}{origin}" + (f" +{len(fact.sources) - 1}" if len(fact.sources) > 1 else "")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on stderr, if that is a terminal. It leaves nothing behind."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress

    columns = (progress.TextColumn("{task.description}"), progress.BarColumn(), progress.MofNCompleteColumn())
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        tasks: dict[str, progress.TaskID] = {}

        def report(step: str, done: int, total: int | None) -> None:
            if step not in tasks:
                for task in tasks.values():
                    bar.remove_task(task)
                tasks.clear()
                tasks[step] = bar.add_task(step, total=total)
            bar.update(tasks[step], completed=done, total=total)

        yield report
