"""`--source`: a note, a conversation, the place that some claims name, or all that one path gave."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from graphmem.core.errors import UnknownNameError
from graphmem.core.names import fold, note_title
from graphmem.core.statements import Skip
from graphmem.core.wording import counted
from graphmem.erase.plan import Plan
from graphmem.erase.queries import ClaimRow, NameRow, PassageRow, SourceRow, cursor_rows
from graphmem.store.sources import LIVE, conversation_place
from graphmem.store.tombstones.erasures import Key, conversation_keys
from graphmem.store.tombstones.queries import located

_NEAREST_SHOWN = 5
_NEAR_ENOUGH = 70

_Choices = dict[str, Callable[[], None]]
"""How to erase each thing, by a name that tells it from the others."""


def choose_source(plan: Plan, name: str) -> None:
    finder = _Finder(plan, name)
    for choices in finder.readings():
        if len(choices) > 1:
            raise UnknownNameError(f'"{name}" is ambiguous; use one of: {", ".join(choices)}', list(choices))
        for erase in choices.values():
            return erase()
    nearest = finder.nearest()
    hint = f"did you mean {', '.join(nearest)}?" if nearest else "`why` and `status` show their names"
    raise UnknownNameError(f'no note, conversation or source is named "{name}"; {hint}', nearest)


def _spaces(*groups: Iterable[NameRow | PassageRow | ClaimRow]) -> set[str]:
    return {row.space for rows in groups for row in rows}


class _Finder:
    def __init__(self, plan: Plan, name: str) -> None:
        self._plan, self._name, self._key = plan, name, fold(name)
        sees = plan.view.scope.sees
        self._sources = [source for source in plan.sources.values() if sees(source.space)]
        self._paths = {each.id: located(plan.view.database, each.path, each.space) for each in self._sources}
        last = {(row.source_id, row.entity_id): row for row in plan.path_rows}
        self._notes = [row for row in last.values() if sees(row.space) and row.source_id in self._paths]
        self._messages = [each for each in plan.passages.values() if sees(each.space) and not each.note_id]
        self._places = {each.place for each in plan.claims() if each.place and sees(each.space)}

    def readings(self) -> Iterator[_Choices]:
        """From the most exact to the loosest."""
        key, on_disk = self._key, Path(os.path.realpath(os.path.expanduser(self._name)))  # noqa: PTH111
        with_suffix = (key, f"{key}.md")
        yield self._of_notes(lambda note: note.text == self._name)
        yield self._of_sources(lambda each: self._paths[each.id] == on_disk or each.path == self._name)
        yield self._of_notes(lambda note: fold(note.text) in with_suffix)
        yield self._of_notes(lambda note: fold(self._whole_path(note)) == fold(str(on_disk)))
        yield self._of_sources(
            lambda each: key in (fold(self._paths[each.id].name), each.format, each.path or LIVE)
        )
        places = {*self._places, *map(self._place, self._messages)}
        if key in map(fold, places):
            yield {self._name: partial(self._erase_place, key)}
        yield self._of_notes(lambda note: fold(note_title(note.text)) == key)
        places = {self._place(each) for each in self._messages if fold(each.conversation or "") == key}
        yield {place: partial(self._erase_place, fold(place)) for place in sorted(places)}

    def nearest(self) -> list[str]:
        from rapidfuzz import fuzz, process

        names = {*self._places, *map(self._place, self._messages), *(note.text for note in self._notes)}
        names |= {source.path for source in self._sources if source.path}
        ranked = process.extract(
            self._name,
            sorted(names),
            scorer=fuzz.WRatio,
            processor=fold,
            limit=_NEAREST_SHOWN,
            score_cutoff=_NEAR_ENOUGH,
        )
        return [name for name, _, _ in ranked]

    def _whole_path(self, note: NameRow) -> str:
        return str(self._paths[note.source_id or 0] / note.text)

    def _place(self, message: PassageRow) -> str:
        source = self._plan.sources[message.source_id]
        return conversation_place(source.format, source.path, message.conversation or "")

    def _keys(self, message: PassageRow) -> list[Key]:
        return conversation_keys(self._place(message), message.conversation or "")

    def _of_notes(self, fits: Callable[[NameRow], bool]) -> _Choices:
        """Notes that have had one path after each other count as one."""
        found: dict[str, list[NameRow]] = {}
        for note in filter(fits, self._notes):
            found.setdefault(self._whole_path(note), []).append(note)
        return {path: partial(self._erase_notes, notes) for path, notes in found.items()}

    def _of_sources(self, fits: Callable[[SourceRow], bool]) -> _Choices:
        found: dict[str, list[SourceRow]] = {}
        for source in filter(fits, self._sources):
            found.setdefault(source.path or LIVE, []).append(source)
        return {path: partial(self._erase_sources, sources) for path, sources in found.items()}

    def _erase_notes(self, rows: list[NameRow]) -> None:
        plan, notes = self._plan, {(row.source_id or 0, row.entity_id) for row in rows}
        passages = (each for each in plan.passages.values() if (each.source_id, each.note_id) in notes)
        plan.refuse_unless_own(self._name, _spaces(rows, passages))
        plan.erase_notes(notes)

    def _erase_sources(self, found: list[SourceRow]) -> None:
        plan = self._plan
        sources = {source.id: source for source in found if plan.owns(source.space)}
        passages = [passage for passage in plan.passages.values() if passage.source_id in sources]
        paths = [row for row in plan.path_rows if row.source_id in sources]
        plan.refuse_unless_own(self._name, _spaces(passages, paths) if sources else {found[0].space})
        plan.changes.deleted["source"].update(sources)
        for source in sources.values():
            if source.path:
                plan.erasure.add("source", str(self._paths[source.id]))
        plan.erase_notes({(row.source_id or 0, row.entity_id) for row in paths})
        for passage in passages:
            if not passage.note_id:
                plan.erase_message(passage)
        for claim in plan.claims():
            if claim.source_id in sources and not (claim.note_id or claim.passage_id):
                plan.erase_claim(claim)
        self._erase_live_turns(sources)

    def _erase_live_turns(self, sources: dict[int, SourceRow]) -> None:
        """An import skips the turns that were captured or logged first, so those have another source."""
        plan = self._plan
        keys = {key for each in self._messages if each.source_id in sources for key in self._keys(each)}
        # Of a conversation that was captured whole, the import has only the cursor of its file.
        for row in cursor_rows(plan.view):
            if source := sources.get(row.source_id):
                keys.add((fold(conversation_place(source.format, source.path, Path(row.key).stem)),))
        formats, left = {source.format for source in sources.values()}, 0
        for message in self._messages:
            source = plan.sources[message.source_id]
            if source.path or source.id in sources:
                continue
            if plan.owns(message.space) and not keys.isdisjoint(self._keys(message)):
                plan.erase_message(message)
            else:
                left += source.format in formats
        if left:
            why = f"hooks captured {counted(left, 'more message')}; `erase --source live` takes those"
            plan.warnings.append(Skip(self._name, why))

    def _erase_place(self, key: str) -> None:
        plan = self._plan
        messages = [message for message in self._messages if fold(self._place(message)) == key]
        claims = [
            each
            for each in plan.claims()
            if fold(each.place or "") == key and plan.view.scope.sees(each.space)
        ]
        spaces = _spaces(messages, claims)
        plan.refuse_unless_own(self._name, [] if any(map(plan.owns, spaces)) else spaces)
        conversations = {message.conversation or "" for message in messages if plan.owns(message.space)}
        tombstones = {
            each for conversation in conversations or [""] for each in conversation_keys(key, conversation)
        }
        for tombstone in tombstones:
            plan.erasure.add("place", *tombstone)
        # What was logged live and what was imported later are one conversation.
        for message in self._messages:
            if plan.owns(message.space) and not tombstones.isdisjoint(self._keys(message)):
                plan.erase_message(message)
        for claim in claims:
            if plan.owns(claim.space):
                plan.erase_claim(claim)
