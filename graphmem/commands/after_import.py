"""The lines that end an import: what it found, and what to ask next."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphmem.commands.app import Call
from graphmem.core.wording import counted

if TYPE_CHECKING:
    from graphmem.commands.terminal import Terminal
    from graphmem.core.keeping import Imported
    from graphmem.core.results import RunResult


def show_what_next(out: "Terminal", call: Call, result: "RunResult") -> None:
    if result.run is None or not (result.claims or result.passages):
        return
    found = call.memory.imported(result.run)
    if not (lines := list(what_was_found(found))):
        return
    for line in ("", *lines):
        out.line(line)
    out.line("Ask next:")
    for words in _questions(found):
        out.advice(call.command(*words), indent=2)


def what_was_found(found: "Imported") -> Iterator[str]:
    counts = {
        "note": found.notes,
        "message": found.messages,
        "link": found.links,
        "task": found.tasks,
        "statement": found.statements,
    }
    if not any(counts.values()):
        return
    yield f"Found {', '.join(counted(count, noun) for noun, count in counts.items() if count)}."
    if found.last_day:
        days = f"on {found.last_day}"
        if found.first_day != found.last_day:
            days = f"from {found.first_day} to {found.last_day}"
        yield f"Written {days}."
    if found.most_named:
        yield f"Named most: {'; '.join(found.most_named)}."


def _questions(found: "Imported") -> Iterator[list[str]]:
    if found.first_day and found.last_day:
        # The whole span, since the last month alone may hold nothing but a bulk edit.
        yield ["activity", *dict.fromkeys((found.first_day[:7], found.last_day[:7]))]
    else:
        yield ["at"]
    if found.most_named:
        yield ["show", found.most_named[0]]
    if found.notes:
        yield ["context"]
    if found.messages:
        yield ["consolidate", "--all", "--dry-run"]
