"""When a person or an idea first and last came up, and how often in between."""

from collections import Counter
from collections.abc import Iterator

from graphmem.core.dates import Period, moment
from graphmem.core.names import note_title
from graphmem.core.past import Mentions, Quote
from graphmem.core.patterns import lazy
from graphmem.past import queries
from graphmem.past.copies import is_unique
from graphmem.past.reader import LONGEST_QUOTE, Reader
from graphmem.past.sought import Sought
from graphmem.past.writing import as_shown, key_of
from graphmem.query.bookkeeping import bookkeeping
from graphmem.store.passages import Passage, first_versions
from graphmem.text.search_terms import excerpt

_SENTENCE = lazy(r"(?:\[\[[^\[\]]*+\]\]|[^.!?。！？\n]|[.!?](?!\s))++[.!?。！？]*")
_CATEGORIES = frozenset({"type", "category", "categories"})


def mentions(reader: Reader, name: str, period: Period | None = None) -> Mentions:
    sought = Sought(reader, name)
    # The index also has each passage under its note's title.
    passages = reader.passages(queries.passages_with(reader.view, sought.names))
    ordered = sorted(passages.values(), key=lambda passage: (passage.said.start, passage.id))
    once: dict[tuple[str, str], Quote] = {}
    for quote, when in (*_in_lines(reader, sought, ordered), *_in_titles(reader, sought, ordered)):
        if when.start <= reader.until and (not period or period.start <= when.start <= period.last):
            once.setdefault((quote.source, quote.date), quote)
    found = sorted(once.values(), key=lambda quote: quote.said_at)
    names = list(map(reader.name, sought.names))
    if not found:
        return Mentions(reader.name(sought.text), names)
    # Not by `quote.date`, which for a weekly note is its week.
    by_month = Counter(quote.said_at.astimezone(reader.view.zone).isoformat()[:7] for quote in found)
    return Mentions(names[0], names, len(found), found[0], found[-1], dict(by_month), found)


def _in_lines(reader: Reader, sought: Sought, passages: list[Passage]) -> Iterator[tuple[Quote, Period]]:
    """A property counts once, however it is rewritten, and so does a sentence that is kept or copied."""
    unread = bookkeeping(reader.view) - _CATEGORIES | {"alias", "aliases"}
    seen: set[tuple[int, str | None]] = set()
    first_in: dict[str, int] = {}
    for passage in passages:
        owner, is_message = passage.note_id or -passage.id, passage.note_id is None
        # A blank line names nothing, and to date one would look at every place in the passage.
        for line in filter(str.strip, passage.text.split("\n")):
            if (owner, line) in seen and _is_older(passage, line):
                continue
            seen.add((owner, line))
            if not sought.is_in(line, is_message) or (key := key_of(passage, line)) in unread:
                continue
            if (
                not (key or is_message)
                and first_in.setdefault(line.strip(), owner) != owner
                and is_unique(line)
            ):
                continue
            shown = reader.line(passage, line)
            if not sought.is_in(shown, is_message) or (key and (owner, None) in seen):
                continue
            seen.update([(owner, None)] * bool(key))
            words = reader.words(as_shown(shown, key))
            # A line that was added to has a date for each sentence.
            sentences = [each for each in _SENTENCE.findall(line) if sought.is_in(each, is_message)]
            for when in dict.fromkeys(passage.said_of(each.strip()) for each in sentences or [line]):
                yield reader.quote(excerpt(words, sought.text, LONGEST_QUOTE - 2), passage, when), when


def _is_older(passage: Passage, line: str) -> bool:
    return passage.said_of(line).start < passage.said.start


def _in_titles(reader: Reader, sought: Sought, passages: list[Passage]) -> Iterator[tuple[Quote, Period]]:
    """Beginning a note about it is a mention too."""
    notes = {passage.note_id: passage for passage in reversed(passages) if passage.note_id}
    titled = {
        note: each for note, each in notes.items() if sought.is_in(reader.name(note_title(each.source)))
    }
    for note, at in first_versions(reader.view, titled).items():
        yield reader.quote(reader.name(note_title(titled[note].source)), titled[note], moment(at)), moment(at)
