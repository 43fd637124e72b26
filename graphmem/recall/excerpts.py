"""Passages and notes as cited lines."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, islice

from graphmem.core import dates
from graphmem.core.dates import Period, moment
from graphmem.core.names import fold, note_title, relation_name
from graphmem.core.results import Fact
from graphmem.core.vocabulary import LINKS_TO
from graphmem.privacy.filter import PrivacyFilter
from graphmem.query.notes import note_text
from graphmem.recall.fact_lines import LONGEST_VALUE, FactLine, space_label, weak_origin
from graphmem.recall.fitting import Entry, words_in_common
from graphmem.recall.sentences import Sentence
from graphmem.recall.staleness import FIELD_OR_TASK, SUPERSEDES
from graphmem.store.facts import FactFilter, edges
from graphmem.store.names import Naming
from graphmem.store.passages import Passage
from graphmem.store.view import View
from graphmem.text.links import find_links
from graphmem.text.markdown import cut, is_heading, without_properties
from graphmem.text.search_terms import all_words, telling_words

_LONGEST_HEADING = 60
_MOST_LINKED = 3
_FILLER_WORDS = 1


def cite_passage(view: View, privacy: PrivacyFilter, passage: Passage, remark: str | None = None) -> str:
    said = dates.show(passage.said.start, passage.said.label, view.zone)
    heading = privacy.heading(passage.heading).rpartition(" > ")[2] if passage.heading else ""
    is_telling = heading and heading != note_title(passage.source)
    return privacy.citation(
        passage.source,
        cut(privacy.prose(heading, urls=False), _LONGEST_HEADING) if is_telling else None,
        passage.speaker or passage.role,
        said[:10] if passage.note_id else said,
        weak_origin(view, [passage.origin]),
        space_label(passage.space),
        remark,
    )


def with_line_dates(
    view: View, passage: Passage, sentences: list[Sentence]
) -> tuple[Passage, list[Sentence]]:
    """A section that was written over time is dated by its best sentence, and the others say their day."""
    if not (passage.line_dates and sentences):
        return passage, sentences
    # The sentences are clean of markup, so they are placed by aligning the two texts.
    line_dates = passage.line_dates.moved(passage.text, "".join(each.text for each in sentences))
    middles = (
        end - len(each.text) // 2 - 1
        for each, end in zip(sentences, accumulate(len(each.text) for each in sentences), strict=True)
    )
    said = [line_dates.latest(middle, middle + 1, passage.said) for middle in middles]
    days = [dates.show(each.start, each.label, view.zone)[:10] for each in said]
    best = max(range(len(sentences)), key=lambda place: sentences[place].worth)
    return replace(passage, said=said[best]), [
        each if day == days[best] else each._replace(text=f"{each.text.rstrip()} (written {day}) ")
        for each, day in zip(sentences, days, strict=True)
    ]


def beyond_facts(
    privacy: PrivacyFilter,
    question: str,
    passages: Iterable[Passage],
    shown: Sequence[FactLine],
    bookkeeping: frozenset[str],
    wrong_fields: Collection[tuple[int, str]],
) -> list[tuple[Passage, str]]:
    """Each passage on one line, less what the facts say. Of those that say the same, the latest stays."""
    facts = [fact for line in shown for fact in line.facts]
    cited = {each.source for fact in facts for each in fact.sources}
    whole = (fact for fact in facts if len(fact.object) <= LONGEST_VALUE)
    quotes = {(each.source, each.quote) for fact in whole for each in fact.sources}

    def is_asked_for(line: str) -> bool:
        return bool(words_in_common(question, line) and words_in_common(question, privacy.text(line)))

    def is_wanted(passage: Passage, line: str) -> bool:
        """A field or a task is a fact of its own, so here it would be a repeat or beside the point."""
        if (passage.id, line) in wrong_fields:
            return False
        if passage.note_id and ":" in line and relation_name(line.partition(":")[0]) in bookkeeping:
            return is_asked_for(line)
        if not (passage.note_id and FIELD_OR_TASK.match(line)):
            return True
        return (passage.source, line) not in quotes and is_asked_for(line)

    kept: dict[tuple[str | None, ...], tuple[Passage, str]] = {}
    for passage in passages:
        text = without_properties(passage.text) if passage.source in cited else passage.text
        own = (line for line in text.split("\n") if is_wanted(passage, line.strip()))
        lines = privacy.prose("\n".join(own), is_note=passage.note_id is not None).split("\n")
        body = " ".join(lines[1:] if passage.note_id and is_heading(lines[0]) else lines)
        words = all_words(body.lower())
        if not words or _only_restates(passage, body, facts):
            continue
        same = (passage.speaker, *words)
        if same not in kept or passage.said.start > kept[same][0].said.start:
            kept[same] = passage, body
    return list(kept.values())


def _only_restates(passage: Passage, text: str, facts: Sequence[Fact]) -> bool:
    """It is where these facts came from, and has next to nothing besides them."""
    own = [fact for fact in facts if _is_quoted(passage, fact)]
    stated = " ".join(f"{fact.subject} {fact.relation} {fact.object}" for fact in own)
    others = set(telling_words(text.lower())) - set(telling_words(stated.lower())) if own else ()
    return bool(own) and len(others) <= _FILLER_WORDS


def _is_quoted(passage: Passage, fact: Fact) -> bool:
    """Its sentence is in the passage. A field is not one, as it is taken out on its own."""
    quotes = (each.quote for each in fact.sources if each.source == passage.source and each.quote)
    return any(quote in passage.text and not FIELD_OR_TASK.match(quote) for quote in quotes)


def is_outdated(passage: Passage, shown: Sequence[FactLine]) -> bool:
    """It is where a value that has been replaced was said, and it does not have the new one."""
    return any(
        any(_is_quoted(passage, fact) for fact in line.replaced) and not _is_quoted(passage, line.fact)
        for line in shown
    )


def opening_words(view: View, privacy: PrivacyFilter, note: Naming, at: Period | None) -> str:
    lines = privacy.prose(without_properties(note_text(view, note, at) or ""), urls=False).split("\n")
    return " ".join(line for line in lines if not is_heading(line) and not FIELD_OR_TASK.match(line))


def linked_notes(
    view: View,
    privacy: PrivacyFilter,
    at: Period | None,
    shown: Sequence[FactLine],
    said: Sequence[tuple[Passage, str]],
) -> list[tuple[str, Entry]]:
    """The paths and opening words of the notes that the facts and the excerpts point to."""
    titles = {
        fold(note_title(link.target))
        for passage, line in said
        for link in find_links(passage.text)
        if link.target and link.label in line
    }
    sources = [passage.note_id for passage, _ in said if passage.note_id]
    wanted = FactFilter(during=at or moment(view.now), subjects=sources, relations=[LINKS_TO])
    targets = [target for *_, target in edges(view, wanted)] if titles and sources else []
    objects = [line.fact.object_id for line in shown if line.fact.object_id and line.fact.object_path]
    objects += [line.fact.subject_id for line in shown if line.fact.relation in SUPERSEDES]
    namings = view.names.namings([*objects, *targets])
    linked = [*objects, *(target for target in targets if fold(namings[target].title) in titles)]
    quoted = {passage.source for passage, _ in said}
    notes = {
        note.path: note
        for note in map(namings.__getitem__, linked)
        if note.path and note.path not in quoted and not privacy.hides(note.id)
    }

    def entries() -> Iterator[tuple[str, Entry]]:
        for path, note in islice(notes.items(), 2 * _MOST_LINKED):
            if opening := opening_words(view, privacy, note, at):
                yield privacy.line(path), Entry(f"- {privacy.citation(path)} ", opening, least=60, most=160)

    return list(islice(entries(), _MOST_LINKED))
