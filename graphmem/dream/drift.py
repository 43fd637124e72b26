"""Where recent events go against the user's own principles. A model proposes; both quotes must be real."""

from collections.abc import Iterator, Sequence

from graphmem import languages
from graphmem.core.dates import DAY, moment, show
from graphmem.core.findings import Finding, Thing
from graphmem.core.names import fold, note_title, storable
from graphmem.core.vocabulary import CONSTITUTIONS
from graphmem.dream import queries
from graphmem.dream.model import DreamModel
from graphmem.privacy.filter import PrivacyFilter
from graphmem.store.facts import find_facts, of_relations
from graphmem.store.passages import Passage, passages_by_id
from graphmem.store.view import View
from graphmem.text.markdown import cut
from graphmem.text.quotes import find_quote

PURPOSE = "whether recent events drift from your principles"
_TYPES = languages.words("principle_types")
_RECENT = 14 * DAY
_MOST_EVENTS = 200
_LONGEST_EVENT = 1_500
_ROOM_FOR_PRINCIPLES = 12_000
_ROOM_FOR_EVENTS = 40_000
_LONGEST_SHOWN = 240
_FIELDS = {"principle": int, "principle_quote": str, "event": int, "event_quote": str, "why": str}

_Shown = list[tuple[Passage, str]]
"""Passages, each with its text as a model may see it."""


class DriftReview:
    """One space's principles, and the events that no dream has yet compared with them."""

    def __init__(self, reader: View, space: str) -> None:
        view = reader.within(space)
        self._zone = view.zone
        privacy, notes = PrivacyFilter(view), _principle_notes(view)
        own = queries.passages_for_model(view, notes)
        self._principles = _shown(view, privacy, own, _ROOM_FOR_PRINCIPLES, _ROOM_FOR_PRINCIPLES)
        self._events: _Shown = []
        if self._principles:
            since = queries.last_step(reader, "examined") or 0
            recent = queries.recent_passages(view, since, view.now - _RECENT, space, _MOST_EVENTS)
            others = [passage for passage in recent if passage not in own]
            self._events = _shown(view, privacy, others, _LONGEST_EVENT, _ROOM_FOR_EVENTS)

    @property
    def is_due(self) -> bool:
        return bool(self._events)

    def findings(self, model: DreamModel) -> list[Finding] | None:
        """None if the model did not answer."""
        principles = [{"id": number, "text": text} for number, (_, text) in enumerate(self._principles, 1)]
        events = [
            {"id": number, "date": show(event.said.start, event.said.label, self._zone)[:10], "text": text}
            for number, (event, text) in enumerate(self._events, 1)
        ]
        items = model.ask("drift", PURPOSE, {"principles": principles, "events": events}, _FIELDS)
        if items is None:
            return None
        found = {}
        for item in items:
            for principle, rule in _quoted(self._principles, item["principle"], item["principle_quote"]):
                for event, deed in _quoted(self._events, item["event"], item["event_quote"]):
                    note = Thing(note_title(principle.source), principle.note_id, principle.source)
                    why = Thing("" if "://" in item["why"] else cut(storable(item["why"]), _LONGEST_SHOWN))
                    found[principle.id, event.id] = Finding(
                        "drift",
                        (fold(rule), fold(deed)),
                        ("“", Thing(deed), "” goes against “", Thing(rule), "” in ", note, ". ", why),
                        (note,),
                        0.8,
                        passages=(event.id, principle.id),
                    )
        return list(found.values())


def _principle_notes(view: View) -> list[int]:
    types = of_relations(view, ["type"], moment(view.now))
    typed = [fact.subject_id for fact in find_facts(view, types) if fold(note_title(fact.object)) in _TYPES]
    return typed + [note.id for name in sorted(CONSTITUTIONS) for note in view.names.matches(name)]


def _shown(view: View, privacy: PrivacyFilter, ids: Sequence[int], longest: int, room: int) -> _Shown:
    passages = passages_by_id(view, ids)
    shown = []
    for passage in (passages[each] for each in ids if not privacy.hides(passages[each].note_id)):
        text = cut(privacy.prose(passage.text, urls=False, is_note=passage.note_id is not None), longest)
        if 0 < len(text) <= room:
            room -= len(text)
            shown.append((passage, text))
    return shown


def _quoted(shown: _Shown, number: int, quote: str) -> Iterator[tuple[Passage, str]]:
    if 0 < number <= len(shown):
        passage, text = shown[number - 1]
        if span := find_quote(quote, text):
            yield passage, cut(text[slice(*span)], _LONGEST_SHOWN)
