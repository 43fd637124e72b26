"""Putting the claims that passed validation into the ledger."""

from dataclasses import replace
from typing import NamedTuple

from graphmem.consolidate.catalog import Catalog
from graphmem.consolidate.resolving import Resolver, unlinked
from graphmem.consolidate.validator import Accepted
from graphmem.core import matching
from graphmem.core.erased_claims import screened
from graphmem.core.names import fold
from graphmem.core.statements import Statement
from graphmem.store.claims import StoredClaim, said_by_note, said_by_passage
from graphmem.store.ledger import Ledger, Provenance
from graphmem.store.passages import Passage
from graphmem.store.surroundings import objects_claimed


class Filed(NamedTuple):
    statement: Statement
    passage: Passage
    subject: int
    claim: int | None
    """None if its note or message had already said so."""


class Objects(NamedTuple):
    """Those that a timeline has had."""

    entities: set[int]
    values: dict[str, str]
    """By folded wording."""


class Filer:
    """Files one reply, inside one transaction."""

    def __init__(self, ledger: Ledger, catalog: Catalog, space: str, model: str, prompt_version: int) -> None:
        self.resolver = Resolver(ledger, catalog, space)
        self._ledger = ledger
        self._view = ledger.view.within(space)
        self._root = self._view.names.merged.root
        self._catalog = catalog
        self._model = model
        self._prompt_version = prompt_version
        self._timelines: dict[tuple[int, str], Objects] = {}

    def file(self, accepted: Accepted, passage: Passage) -> list[Filed]:
        """One claim, or two where it ends both an entity and a value of the same name."""
        said = accepted.statement
        said = replace(said, subject=unlinked(said.subject), object=unlinked(said.object))
        if stones := self._ledger.tombstones:
            if (kept := screened(stones.in_space(passage.space), said, passage.said.start)) is None:
                return []
            said = kept
        if passage.note_id:
            standing = said_by_note(self._view, passage.source_id, passage.note_id)
            near = {
                passage.note_id,
                *(old.object_id for old in standing if old.object_id and not old.by_model),
            }
        else:
            standing, near = said_by_passage(self._view, passage.id), set()
        subject = self.resolver.entity(said.subject, near)
        filed = []
        for wording, target in self._objects(said, subject, near):
            statement = replace(said, object=wording, is_value=target is None)
            claim = None
            if not any(self._repeats(statement, subject, target, old, passage) for old in standing):
                self._propose_kind(accepted, passage.space)
                claim = self._ledger.claim(statement, self._provenance(passage), subject, target)
                self._note_object(self._timeline(subject, said.relation), target, wording)
            filed.append(Filed(statement, passage, subject, claim))
        return filed

    def _objects(self, said: Statement, subject: int, near: set[int]) -> list[tuple[str, int | None]]:
        """The object in the form that its timeline already has it, as an entity or as a value."""
        is_end = bool(said.timing.ended or said.timing.to)
        entities, values = self._timeline(subject, said.relation)
        entity = self.resolver.find(said.object, near) if entities or (values and not said.is_value) else None

        forms: list[tuple[str, int | None]] = []
        if entity and self._root(entity) in entities:
            forms.append((said.object, entity))
        spellings = {fold(said.object), *self._names_of(entity if values else None)}
        forms += [
            (text, None)
            for key, text in values.items()
            if key in spellings or (is_end and matching.compare(said.object, text) == "same")
        ]
        if forms:
            return forms if is_end else forms[:1]
        return [(said.object, None if said.is_value else self.resolver.entity(said.object, near))]

    def _timeline(self, subject: int, relation: str) -> Objects:
        key = self._root(subject), self._view.rules.relations.root(relation)
        if key not in self._timelines:
            self._timelines[key] = Objects(set(), {})
            for target, wording in objects_claimed(self._view, *key):
                self._note_object(self._timelines[key], target, wording)
        return self._timelines[key]

    def _note_object(self, objects: Objects, target: int | None, wording: str) -> None:
        if target:
            objects.entities.add(self._root(target))
        else:
            objects.values.setdefault(fold(wording), wording)

    def _names_of(self, entity: int | None) -> set[str]:
        names = self._view.names
        namings = names.namings(names.merged.members(entity)).values() if entity else ()
        return {fold(name) for naming in namings for name in (naming.title, *naming.aliases.values())}

    def _repeats(
        self, said: Statement, subject: int, target: int | None, old: StoredClaim, passage: Passage
    ) -> bool:
        relation = self._view.rules.relations.root
        if target and old.object_id:
            same_object = self._root(target) == self._root(old.object_id)
        else:
            same_object = fold(said.object) == fold(old.object_text)
        if not (
            same_object
            and old.space == passage.space
            and self._root(subject) == self._root(old.subject_id)
            and relation(said.relation) == relation(old.relation)
            and bool(said.timing.ended) == bool(old.timing.ended)
        ):
            return False
        # An edit moves its section's date, and with it the dates counted from there.
        is_reread = said.quote == old.quote and old.said.start != passage.said.start
        return is_reread or said.timing.written == old.timing.written or not any(said.timing.written)

    def _propose_kind(self, accepted: Accepted, space: str) -> None:
        """A model's kind never reshapes the facts that a relation already has, in this space or another."""
        relation, rules = accepted.statement.relation, self._ledger.view.rules
        synonyms = rules.relations.members(relation)
        is_new = self._catalog.relations_here.isdisjoint(synonyms) and (
            self._catalog.all_relations.isdisjoint(synonyms) or rules.kind(relation) == accepted.kind
        )
        if accepted.kind and is_new and not any(rules.kinds_given(relation, space)):
            self._ledger.declare(relation, space, accepted.kind, proposed=True)

    def _provenance(self, passage: Passage) -> Provenance:
        return Provenance(
            passage.space,
            passage.origin,
            passage.said,
            passage.source_id,
            passage.note_id,
            passage.id,
            place=None if passage.note_id else passage.source,
            model=self._model,
            prompt_version=self._prompt_version,
        )
