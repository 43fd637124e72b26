"""What had been said by an instant, and what each entity in it is."""

import os
from collections import defaultdict
from collections.abc import Collection
from datetime import date
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import networkx as nx

from graphmem.core.claims import Claim, Spell
from graphmem.core.dates import Instant, Period, to_datetime
from graphmem.core.findings import Thing
from graphmem.core.line_dates import LineDates
from graphmem.core.names import fold
from graphmem.core.timeline import derive
from graphmem.core.vocabulary import LINK_RELATIONS, TAGGED, Kind
from graphmem.core.wording import counted
from graphmem.dream.patterns import words
from graphmem.dream.patterns.notes import Note, Section
from graphmem.dream.patterns.queries import ClaimRow, claim_rows, sections_at
from graphmem.languages import english
from graphmem.store.claims import live_claims
from graphmem.store.name_directory import OWNER_WORDS
from graphmem.store.names import all_namings
from graphmem.store.sources import vault_paths
from graphmem.store.view import View
from graphmem.text.titles import ATTACHMENT, DATED_TITLE, INDEX_TITLE

Topic = int | str
"""An entity's id, or a folded tag."""
Day = int
"""A local date's ordinal."""
_MOST_ALIASES = 3


class Key(NamedTuple):
    subject: int
    relation: str


class OnDisk(NamedTuple):
    names: set[str]
    """Of files, folded, and without `.md`."""
    folders: set[str]


class Corpus:
    def __init__(self, view: View, at: Instant) -> None:
        self.view = view
        self.at = at
        self.trusted = frozenset(view.rules.trusted)
        self.merged = view.names.merged
        self.said, self.denied = claim_rows(view, at)
        self.namings = all_namings(view.database, view.scope)
        self.day = cache(self._day)
        self.is_dated = cache(self._is_dated)
        self.is_topic = cache(self._is_topic)
        self.history = cache(self._history)

        self.stated: dict[Key, list[ClaimRow]] = defaultdict(list)
        """All but links and tags."""
        self._tags: dict[str, str] = {}
        for row in self.said:
            if row.relation == TAGGED:
                self._tags.setdefault(fold(row.text), row.text)
            elif row.relation not in LINK_RELATIONS:
                self.stated[Key(row.subject, row.relation)].append(row)
        self.keys: dict[str, list[Key]] = defaultdict(list)
        """The same timelines, by relation."""
        for key in self.stated:
            self.keys[key.relation].append(key)

    def _day(self, instant: Instant) -> Day:
        return to_datetime(instant, self.view.zone).toordinal()

    def relations(self, names: Collection[str]) -> set[str]:
        """These relations by the names that they go by after merges."""
        return set(map(self.view.rules.relations.root, names))

    @cached_property
    def by_id(self) -> dict[int, ClaimRow]:
        return {row.id: row for row in self.said}

    @cached_property
    def ever_linked(self) -> "nx.Graph[int]":
        """The entities that any claim has joined, even one that has lapsed or was retracted."""
        return nx.Graph([(each.subject, each.object) for each in (*self.said, *self.denied) if each.object])

    @cached_property
    def notes(self) -> dict[int, Note]:
        """Those that stood in a vault, with their trusted text. Not every template is known to the import."""
        passages: dict[int, list[Section]] = defaultdict(list)
        partly = set()
        for note, passage, text, origin, said_at, label, dated in sections_at(self.view, self.at):
            if origin in self.trusted:
                parts = list(LineDates.parse(dated).parts(len(text), Period(said_at, said_at, label)))
                days = [(part.stop, self.day(part.said.start)) for part in parts]
                named = frozenset(self.day(part.said.start) for part in parts if part.said.label)
                passages[note].append(Section(passage, text, days or [(0, self.day(said_at))], named))
            else:
                partly.add(note)
        return {
            note: Note(note, Thing(naming.title, note, path), sections, note not in partly)
            for note, sections in passages.items()
            if (naming := self.namings.get(note))
            and (path := naming.path_at(self.at))
            and not words.TEMPLATE_FOLDER.search(fold(path))
        }

    @cached_property
    def titled(self) -> dict[str, list[Note]]:
        """The same notes, by their folded titles."""
        titled: dict[str, list[Note]] = {}
        for note in self.notes.values():
            titled.setdefault(fold(note.thing.name), []).append(note)
        return titled

    def note_of(self, row: ClaimRow) -> Note:
        """For a claim of `in_notes`."""
        return self.notes[row.file or 0]

    @cached_property
    def in_notes(self) -> list[ClaimRow]:
        """What those notes still said."""
        return [
            each
            for each in self.said
            if each.file in self.notes and not each.lapsed and each.origin in self.trusted
        ]

    @cached_property
    def clippings(self) -> set[int | None]:
        """The notes that are in someone else's words."""
        credits = self.relations(words.CLIPPING_RELATIONS)
        filed = {note.id for note in self.notes.values() if words.CLIPPING_FOLDER.search(fold(note.folder))}
        return {each.file for each in self.in_notes if each.relation in credits} | filed

    @cached_property
    def on_disk(self) -> OnDisk:
        """What the vaults hold today, with the templates and attachments that the store lacks."""
        found = OnDisk(set(), set())
        for vault in vault_paths(self.view).values():
            for place, folders, files in os.walk(vault):
                folders[:] = [folder for folder in folders if not folder.startswith(".")]
                found.names.update(fold(name).removesuffix(".md") for name in files)
                found.folders.add(fold(Path(place).relative_to(vault).as_posix()))
        return found

    def when(self, note: Note, day: Day) -> str:
        """A date to put after a note's name, if the name lacks it and the note bears it out."""
        return f" ({written(day)})" if note.shows(day) and not self.is_dated(note.id) else ""

    def own_aliases(self, note: Note) -> list[str]:
        """A long list of them came with an import, such as the titles of a film in every country."""
        aliases = [alias for alias in self.namings[note.id].aliases.values() if alias in note.text]
        return aliases if len(aliases) <= _MOST_ALIASES and note.id not in self.clippings else []

    @cached_property
    def today(self) -> Day:
        return self.day(self.at)

    # Things

    @staticmethod
    def target(row: ClaimRow) -> Topic | None:
        return fold(row.text) if row.relation == TAGGED else row.object

    def thing(self, topic: Topic) -> Thing:
        if isinstance(topic, str):
            return Thing(self._tags[topic], is_tag=True)
        known = [self.namings[member] for member in self.merged.members(topic) if member in self.namings]
        path = next(filter(None, (naming.path_at(self.at) for naming in known)), None)
        return Thing(known[0].title if known else f"#{topic}", topic, path)

    def object_of(self, row: ClaimRow) -> Thing:
        return self.thing(row.object) if row.object else Thing(row.text)

    def _is_dated(self, entity: int) -> bool:
        """Whether it is a daily or periodic note, or the record of one day."""
        return DATED_TITLE.search(fold(self.thing(entity).name)) is not None

    def is_gone(self, entity: int) -> bool:
        naming = self.namings.get(entity)
        return naming is None or (bool(naming.paths) and self.thing(entity).path is None)

    @cached_property
    def _labels(self) -> set[int | None]:
        labelling = self.relations(words.LABEL_RELATIONS)
        return {each.object for key, own in self.stated.items() if key.relation in labelling for each in own}

    def _is_topic(self, topic: Topic) -> bool:
        """Whether one can be said to think about it: not a date, an attachment, an index or a label."""
        if isinstance(topic, str):
            parts = topic.split("/")
            is_state = parts[-1] in words.CLOSED_STATES or parts[-1] in words.OPEN_STATES
            return not (parts[0] in words.FILING_TAGS or is_state or DATED_TITLE.search(topic))
        name, owner = fold(self.thing(topic).name), self.view.rules.owner
        return not (
            self.is_dated(topic)
            or self.is_gone(topic)
            or topic in self._labels
            or name in OWNER_WORDS
            or (owner and topic == self.merged.root(owner))
            or ATTACHMENT.search(name)
            or INDEX_TITLE.search(name)
        )

    # Timelines

    def kind(self, relation: str) -> Kind:
        return self.view.rules.kind(relation)

    def _history(self, key: Key, kind: Kind | None = None) -> list[Spell]:
        """The spells that had begun, as the trusted claims gave them then; later words change nothing."""
        own = {each.id: each for each in self.stated.get(key, ()) if each.origin in self.trusted}
        claims: dict[int, Claim] = {
            claim.id: claim._replace(
                object=self.merged.root(claim.object) if isinstance(claim.object, int) else claim.object,
                lapsed=claim.lapsed if own[claim.id].lapsed else None,
            )
            for space in sorted({each.space for each in own.values()})
            for member in self.merged.members(key.subject)
            for claim in live_claims(self.view, space, member, key.relation)
            if claim.id in own
        }
        spells = derive(claims.values(), kind or self.kind(key.relation), self.trusted).spells
        return sorted(
            (spell for spell in spells if spell.start.at <= self.at), key=lambda spell: spell.start.at
        )

    def standing(self, key: Key, kind: Kind | None = None) -> list[Spell]:
        return [spell for spell in self.history(key, kind) if spell.stop is None or spell.stop.at > self.at]

    def still_said(self, key: Key) -> list[ClaimRow]:
        """A claim for each value that stands, the oldest first."""
        return [self.last_word(spell) for spell in self.standing(key)]

    def last_word(self, spell: Spell) -> ClaimRow:
        """The latest claim that holds a spell up, one that its source still says if there is any."""
        held = (self.by_id[claim] for claim in spell.claims or [spell.start.claim])
        return max(held, key=lambda each: (not each.lapsed, each.said_at, each.id))


def written(day: Day) -> str:
    """Such as "3 March 2025", whatever the locale."""
    when = date.fromordinal(day)
    return f"{when.day} {english.LANGUAGE.months[when.month - 1].split()[0].title()} {when.year}"


def month_of(day: Day) -> str:
    return date.fromordinal(day).isoformat()[:7]


def length(start: Day, stop: Day) -> str:
    days = stop - start
    return counted(round(days / 7), "week") if days < 56 else counted(round(days * 12 / 365), "month")
