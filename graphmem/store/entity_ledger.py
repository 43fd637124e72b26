"""The part of the `Ledger` that finds, makes and names entities."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property

from graphmem.core.dates import Instant
from graphmem.core.names import fold, tidy
from graphmem.core.vocabulary import SHARED
from graphmem.store.bulk import NULL
from graphmem.store.name_directory import unknown_among
from graphmem.store.names import NameKind, name_key, namings_of, namings_under
from graphmem.store.row_filter import RowFilter
from graphmem.store.scope import Scope
from graphmem.store.tombstones.queries import has_tombstones
from graphmem.store.view import View

_NAME_COLUMNS = (
    "run_id",
    "recorded_at",
    "entity_id",
    "space",
    "kind",
    "text",
    "key",
    "source_id",
    "at",
    "private",
)
_MOST_NAMES_KEPT = 200_000


class EntityLedger:
    """It remembers what each name has meant, since an import asks for the same ones again and again."""

    def __init__(self, view: View, run: int, stamp: Instant) -> None:
        self.view = view
        self.run = run
        self.stamp = stamp
        self._database = view.database
        self._forget_names()

    def _forget_names(self) -> None:
        self._entities: dict[tuple[str, str], int] = {}
        self._known_in: set[tuple[int, str]] = set()
        self._unknown: set[str] = set()

    @cached_property
    def filter(self) -> RowFilter:
        if not has_tombstones(self._database):
            return RowFilter()
        from graphmem.store.tombstones.filter import ErasureFilter  # most stores never need it

        return ErasureFilter(self._database)

    @contextmanager
    def unfiltered(self) -> Iterator[None]:
        """For what the user types by hand, or what repeats a stored row: erased words are kept."""
        usual, self.filter = self.filter, RowFilter()
        try:
            yield
        finally:
            self.filter = usual

    def entity(self, name: str, space: str) -> int:
        """The entity that a name means in a space, made if there is none. An ambiguous name is an error."""
        return self._entity(self.filter.title(name, space), space)

    def _entity(self, name: str, space: str) -> int:
        folded = fold(name)
        entity = self._entities.get((space, folded))
        if entity is None:
            if folded in self._unknown:
                entity = self.new_entity(name, space)
            else:
                found = self.view.names_in(space).lookup(name)
                entity = found.id if found else self._entity_from_elsewhere(name, space)
            self._entities[space, folded] = entity
        return entity

    def expect(self, names: Iterable[str], space: str) -> None:
        """Find out in one query which of the names about to be used are new. It only saves time."""
        if len(self._entities) > _MOST_NAMES_KEPT:
            self._entities.clear()
            self._known_in.clear()
        unmet = {folded for folded in map(fold, names) if (space, folded) not in self._entities}
        self._unknown = unknown_among(self._database, unmet)

    def _entity_from_elsewhere(self, name: str, space: str) -> int:
        """Two agents that each meet "Bob" mean one entity, so that the owner sees them disagree."""
        for naming in namings_under(self._database, Scope(), name):
            if fold(naming.title) == fold(name) and not naming.was_file and not naming.absorbed:
                self.make_known(naming.id, name, space)
                return naming.id
        return self.new_entity(name, space)

    def new_entity(self, title: str, space: str) -> int:
        entity = self._database.insert_row("entity", (), ())
        self.name(entity, "title", tidy(title), space)
        return entity

    def make_known(self, entity: int, title: str, space: str) -> None:
        """Give an entity a title in a space that refers to it but cannot see it."""
        if (entity, space) not in self._known_in:
            self._known_in.add((entity, space))
            if not self.titles(entity).keys() & {space, SHARED}:
                self.name(entity, "title", tidy(title), space)

    def titles(self, entity: int) -> dict[str, str]:
        """By the space that knows the entity under it."""
        found = namings_of(self._database, Scope(), [entity])
        return found[entity].titles if found else {}

    def name(
        self,
        entity: int,
        kind: NameKind,
        text: str,
        space: str,
        source: int | None = None,
        at: Instant | None = None,
        private: bool = False,
    ) -> None:
        kept = self.filter.name(kind, text, space, source)
        if kept is None:
            return
        key = name_key(kind, kept)
        row = (entity, space, kind, kept, key, source or NULL, NULL if at is None else at, int(private))
        self._database.insert_row("name", _NAME_COLUMNS, (self.run, self.stamp, *row))
        self._unknown.discard(key)
        if kind == "title":
            self._known_in.add((entity, space))
        elif kind == "untitle":
            self._known_in.clear()
        if kind != "title" and self._entities:
            self._entities.clear()
