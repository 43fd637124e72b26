"""Writing a reply's accepted claims: resolving their names, and appending those that are new."""

from dataclasses import replace
from typing import NamedTuple

from graphmem.consolidate.catalog import Catalog
from graphmem.consolidate.changes import Accepted
from graphmem.consolidate.queries import objects_claimed
from graphmem.consolidate.resolver import Resolver
from graphmem.core.dates import FOREVER
from graphmem.core.names import fold
from graphmem.core.statements import UNDATED, Provenance, Statement, Timing
from graphmem.core.vocabulary import NO_LONGER, Kind
from graphmem.store.claims import StoredClaim, live_claims, said_by_note, said_by_passage
from graphmem.store.ledger import Ledger
from graphmem.store.passages import Passage
from graphmem.text import name_matching


class WrittenClaim(NamedTuple):
    statement: Statement
    passage: Passage
    subject: int
    claim: int | None
    """None if its note or message had already said so, or if it only takes back a misreading of it."""
    left_out: str | None = None
    misread: bool = False


class Objects(NamedTuple):
    """The objects that a timeline has had."""

    entities: set[int]
    values: dict[str, str]
    """By folded wording."""


def _as_event(end: Accepted, passage: Passage) -> Accepted:
    said = end.statement
    when = said.timing.ended or said.timing.to
    timing = UNDATED if when == passage.said else Timing(when)
    return replace(
        end, statement=replace(said, relation=NO_LONGER + said.relation, timing=timing), kind="event"
    )


class ClaimWriter:
    """Writes the claims of one reply, inside one transaction."""

    def __init__(self, ledger: Ledger, catalog: Catalog, space: str, model: str, prompt_version: int) -> None:
        self.resolver = Resolver(ledger, catalog, space)
        self._ledger = ledger
        self._view = ledger.view.within(space)
        self._root = self._view.names.merged.root
        self._catalog = catalog
        self._model = model
        self._prompt_version = prompt_version
        self._timelines: dict[tuple[int, str], Objects] = {}

    def file(self, accepted: Accepted, passage: Passage) -> list[WrittenClaim] | None:
        """One claim, or two where it ends both an entity and a value of one name. None if it is erased."""
        if passage.line_dates:
            passage = replace(passage, said=passage.said_of(accepted.statement.quote or ""))
        # Its names become entities before it is appended, so they must be as the ledger will keep them.
        kept = self._ledger.filter.claim(accepted.statement, self._provenance(passage))
        if kept is None:
            return None
        said, by = kept
        standing, near = self._said_before(passage)
        old = accepted.target
        subject = (old and old.subject_id) or self.resolver.entity(said.subject, near)
        if old and said.is_correction and old.claims and old.is_from(passage.id) and not said.doubt:
            for claim, read_in in old.sources:  # the first reading was wrong, not the person
                if claim and read_in == passage.id:
                    self._ledger.decide_claim("withdraw", claim)
            return [WrittenClaim(said, passage, subject, None, misread=True)]

        is_about_old = old and old.claims and (said.timing.ended or said.is_correction)
        objects = (
            [(said.object, old.object_id)] if old and is_about_old else self._objects(said, subject, near)
        )
        if not (old or said.doubt) and self._ends_the_unknown(said, subject, objects, passage):
            past = self.file(_as_event(accepted, passage), passage) or []
        else:
            past = []
        written = []
        for wording, target in objects:
            statement = replace(said, object=wording, is_value=target is None)
            claim = None
            if not any(self._repeats(statement, subject, target, each, passage) for each in standing):
                self._propose_kind(said.relation, accepted.kind, passage.space)
                if (claim := self._ledger.claim(statement, by, subject, target)) is None:
                    continue
                self._note_object(self._timeline(subject, said.relation), target, wording)
                self._record_basis(claim, accepted)
                self._drop_stand_in(statement, subject, target, passage)
            written.append(WrittenClaim(statement, passage, subject, claim, accepted.left_out))
        return past or written

    def _ends_the_unknown(
        self, said: Statement, subject: int, objects: list[tuple[str, int | None]], passage: Passage
    ) -> bool:
        """ "I lost my job at the bank" is worth knowing, though an end alone makes no fact."""
        entities, values = self._timeline(subject, said.relation)
        start, to, ended, _ = said.timing
        end = ended.start if ended else to.end if to and not start else FOREVER
        return end <= passage.said.start and not any(
            self._root(target) in entities if target else fold(wording) in values
            for wording, target in objects
        )

    def _drop_stand_in(self, said: Statement, subject: int, target: int | None, passage: Passage) -> None:
        """Once the fact itself is known, its end closes it, and the event would only say so twice."""
        relation = NO_LONGER + said.relation
        is_fact = not (said.doubt or said.is_correction or said.timing.ended) and (
            said.timing.start or not said.timing.to
        )
        if not (is_fact and any(self._timeline(subject, relation))):
            return
        began = (said.timing.start or passage.said).start
        for event in live_claims(self._view, passage.space, subject, relation):
            is_same = event.object == (self._root(target) if target else fold(said.object))
            if is_same and began < (event.timing.start or event.said).start:
                self._ledger.decide_claim("withdraw", event.id)

    def _said_before(self, passage: Passage) -> tuple[list[StoredClaim], set[int]]:
        """The claims of its note or message, and the entities that the note is or links to."""
        if not passage.note_id:
            return said_by_passage(self._view, passage.id), set()
        standing = said_by_note(self._view, passage.source_id, passage.note_id)
        linked = (old.object_id for old in standing if old.object_id and not old.by_model)
        return standing, {passage.note_id, *linked}

    def _record_basis(self, claim: int, accepted: Accepted) -> None:
        """A claim of the same reply has no id yet, so its passage stands for it."""
        sources = [source for fact in accepted.basis for source in fact.sources]
        passages = {*accepted.neighbours, *(read_in for stored, read_in in sources if read_in and not stored)}
        claims = sorted({stored for stored, _ in sources if stored})
        self._ledger.rest_on(claim, claims, sorted(passages - {accepted.passage}), "basis")

    def _objects(self, said: Statement, subject: int, near: set[int]) -> list[tuple[str, int | None]]:
        """The object in the form that its timeline already has it, as an entity or as a value."""
        is_end = bool(said.timing.ended or said.timing.to or said.is_correction)
        entities, values = self._timeline(subject, said.relation)
        entity = self.resolver.find(said.object, near) if entities or (values and not said.is_value) else None

        forms: list[tuple[str, int | None]] = []
        if entity and self._root(entity) in entities:
            forms.append((said.object, entity))
        spellings = {fold(said.object), *self._names_of(entity if values else None)}
        forms += [
            (text, None)
            for key, text in values.items()
            if key in spellings or (is_end and name_matching.compare(said.object, text) == "same")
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
            and said.is_correction == old.is_correction
            and (said.doubt or not old.doubt)
        ):
            return False
        # An edit moves its section's date, and with it the dates counted from there.
        is_reread = said.quote == old.quote and old.said.start != passage.said.start
        return is_reread or said.timing.written == old.timing.written or not any(said.timing.written)

    def _propose_kind(self, relation: str, kind: Kind | None, space: str) -> None:
        """A model's kind never reshapes the facts that a relation already has, in this space or another."""
        rules = self._ledger.view.rules
        synonyms = rules.relations.members(relation)
        is_new = self._catalog.relations_here.isdisjoint(synonyms) and (
            self._catalog.all_relations.isdisjoint(synonyms) or rules.kind(relation) == kind
        )
        if kind and is_new and not any(rules.kinds_given(relation, space)):
            self._ledger.declare(relation, space, kind, proposed=True)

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
