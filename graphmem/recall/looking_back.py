"""The answers of `past/` as cited lines for a prompt."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from graphmem.core.dates import Period
from graphmem.core.errors import InputError
from graphmem.core.past import Activity, Decision, Mentions, Quote, Topic, WorkedNote
from graphmem.core.results import Hit
from graphmem.core.wording import counted
from graphmem.past.activity import activity
from graphmem.past.decisions import decisions
from graphmem.past.meetings import people_met
from graphmem.past.mentions import mentions
from graphmem.past.reader import Reader
from graphmem.privacy.filter import PrivacyFilter
from graphmem.recall import fitting
from graphmem.recall.fact_lines import space_label, weak_origin
from graphmem.recall.fitting import Entry
from graphmem.recall.past_questions import LookBack
from graphmem.search.ranking import passage_hit
from graphmem.store.passages import passages_by_id
from graphmem.store.view import View

_MOST_ENTRIES = 100
_MOST_NAMES = 10
_MOST_MONTHS = 24
_COUNT = len(" (1,000 of 10,000)")


class Exact(NamedTuple):
    lines: list[str]
    passages: list[Hit]
    may_add: Callable[[Hit], bool] | None = None
    """Which hits of a search belong with it."""


class _Section(NamedTuple):
    title: str
    entries: Sequence[tuple[Entry, Quote | None]]
    weight: int = 1


def look_back(
    view: View,
    privacy: PrivacyFilter,
    asked: LookBack,
    room: int,
    at: Period | None,
    unless: Callable[[Hit], bool] | None,
) -> Exact | None:
    """None if nothing is found, or fits: an ordinary search may still have something."""
    reader = Reader(view, privacy, at, lambda passage: bool(unless and unless(passage_hit(passage, 1, 1))))
    lines = _Lines(view, privacy)
    for period in asked.periods or (None,):
        try:
            if asked.kind == "activity" and period:
                exact = lines.activity(activity(reader, period), room)
            elif asked.kind == "people" and period:
                exact = lines.people(people_met(reader, period), room)
            elif asked.kind == "decision":
                exact = lines.decisions(decisions(reader, asked.subject, period), room)
            else:
                exact = lines.mentions(mentions(reader, asked.subject or "", period), asked.kind, room)
        except InputError:  # the question names nothing that could be looked for
            return None
        if exact and exact.lines:
            return exact
    return None


class _Lines:
    def __init__(self, view: View, privacy: PrivacyFilter) -> None:
        self._view, self._privacy = view, privacy

    def _cite(self, quote: Quote, *remarks: str | None, date: str | None = None) -> str:
        marks = (weak_origin(self._view, [quote.origin]), space_label(quote.space))
        return self._privacy.citation(quote.source, quote.speaker, date or quote.date, *remarks, *marks)

    def _entry(self, quote: Quote, *remarks: str | None, least: int = 80) -> tuple[Entry, Quote]:
        return Entry(f"- {self._cite(quote, *remarks)} ", quote.text, least), quote

    def _fitted(self, sections: Sequence[_Section], room: int) -> Exact:
        """Room that one section leaves goes to the next."""
        sections = [section for section in sections if section.entries]
        entries = [[entry for entry, _ in section.entries[:_MOST_ENTRIES]] for section in sections]
        wants = [
            fitting.wanted(each.title, own) + _COUNT for each, own in zip(sections, entries, strict=True)
        ]
        shares = fitting.shares(wants, [section.weight for section in sections], room)
        lines: list[str] = []
        quoted, spare = [], 0
        for section, own, share in zip(sections, entries, shares, strict=True):
            shown, kept = fitting.fit(section.title, own, share + spare - _COUNT)
            if shown:
                is_whole = len(kept) == len(section.entries)
                shown[0] += ":" if is_whole else f" ({len(kept):,} of {len(section.entries):,}):"
            for place, line in zip(kept, shown[1:], strict=True):
                if (quote := section.entries[place][1]) and quote.passage:
                    quoted.append((quote, line.removeprefix(own[place].head)))
            lines += shown
            spare += share - fitting.size(shown)
        return Exact(lines, self._hits(quoted))

    def _hits(self, quoted: Sequence[tuple[Quote, str]]) -> list[Hit]:
        passages = passages_by_id(self._view, (quote.passage or 0 for quote, _ in quoted))
        return [
            Hit(
                *("passage", passage.id, quote.source, text, 1.0, passage.current, None),
                *(quote.said_at, quote.origin, quote.space),
                message_id=passage.message_id,
                speaker=quote.speaker,
            )
            for quote, text in quoted
            if (passage := passages.get(quote.passage or 0))
        ]

    def activity(self, found: Activity, room: int) -> Exact | None:
        if found.is_empty:
            return None
        talks = [self._entry(each.quote, counted(each.messages, "message")) for each in found.conversations]
        names = (("people", found.people), ("topics", found.topics))
        bulk = "; ".join(f"{counted(each.notes, 'note')} {each.kind} on {each.date}" for each in found.bulk)
        sections = [
            _Section(
                f"Notes worked on in {found.period}, the most first", list(map(self._note, found.notes)), 5
            ),
            _Section(f"Finished in {found.period}", [self._entry(task) for task in found.tasks], 2),
            _Section(f"Conversations in {found.period}, the longest first", talks, 3),
            _Section("What came up", [(_names(kind, topics), None) for kind, topics in names if topics], 2),
            _Section(
                "Done in bulk, and not counted", [(Entry("- [vault] ", bulk, breaks="; "), None)] * bool(bulk)
            ),
        ]
        # Messages and the facts that were read in them say more of a chat than its opening does.
        chats = {each.source for each in found.conversations}
        exact = self._fitted(sections, room * 3 // 5 if chats and room > 2 * fitting.ROOMY else room)
        quoted = {hit.id for hit in exact.passages}
        return exact._replace(
            may_add=lambda hit: hit.source in chats and bool(hit.fact or hit.id not in quoted)
        )

    def people(self, found: Sequence[Topic], room: int) -> Exact:
        """To be named is not to have been met, so half of the room is for what those sources say."""
        entries = [
            (Entry(f"- {self._cite(each.quote)} {each.name}: ", each.quote.text, 60, 160), None)
            for each in found
        ]
        exact = self._fitted([_Section("People in the notes and chats of that time", entries)], room // 2)
        sources = {each.quote.source for each in found}
        return exact._replace(may_add=lambda hit: hit.source in sources and not hit.fact)

    def _note(self, note: WorkedNote) -> tuple[Entry, Quote | None]:
        days = note.first if note.first == note.last else f"{note.first} to {note.last}"
        work = counted(note.words, "word") + f" on {note.days} days" * (note.days > 1)
        remarks = ("new" * note.is_new, work, "since deleted" * note.is_deleted)
        if not note.quote:
            return Entry(f"- {self._privacy.citation(note.path, days, *remarks)} ", note.name), None
        return Entry(
            f"- {self._cite(note.quote, *remarks, date=days)} ", note.quote.text, 40, 160
        ), note.quote

    def mentions(self, found: Mentions, kind: str, room: int) -> Exact | None:
        if not (found.first and found.last):
            return None
        ends = [self._entry(found.first, "first"), self._entry(found.last, "last")]
        if found.count == 1:
            ends = [self._entry(found.first, "first and last")]
        between = [self._entry(each) for each in found.mentions[1:-1]]
        months = ", ".join(f"{when}: {count}" for when, count in found.spread(_MOST_MONTHS).items())
        spread = [(Entry("- [all sources] ", months, breaks=", "), None)] if between else []
        step = -1 if kind == "last" else 1
        sections = [
            _Section(f"Mentions of {found.name}, {found.count:,} in all", ends[::step], 100),
            _Section("How often", spread),
            _Section("In between", between[::step], 3),
        ]
        return self._fitted(sections, room)

    def decisions(self, found: Sequence[Decision], room: int) -> Exact | None:
        entries = [(self._decision(each), each.quote) for each in reversed(found)]
        exact = self._fitted([_Section("Decisions, the latest first", entries)], room)
        if any(each.reason for each in found):
            return exact
        quoted = {hit.id for hit in exact.passages}  # the reason may be in other words, elsewhere
        return exact._replace(may_add=lambda hit: bool(hit.fact) or hit.id not in quoted)

    def _decision(self, decision: Decision) -> Entry:
        later = decision.replaced_by
        status = f"{decision.status} on {later.date} by {later.source}" if later else decision.status
        body = decision.quote.text + f" | Why: {decision.reason}" * bool(decision.reason)
        body += f" | Later: {later.text}" if later else ""
        return Entry(f"- {self._cite(decision.quote, status)} ", body, 200)


def _names(kind: str, topics: Sequence[Topic]) -> Entry:
    names = ", ".join(f"{each.name} ({each.mentions})" for each in topics[:_MOST_NAMES])
    return Entry(f"- [{kind}] ", names, 40, breaks=", ")
