"""Which entity a file or a link stands for."""

from graphmem.core.dates import Instant
from graphmem.core.names import fold, note_title
from graphmem.core.placement import Placement, Placer
from graphmem.ingest.vault.state import State, Tracked
from graphmem.sources.vault.links import LinkResolver, file_key, link_key, unresolved_name
from graphmem.store.ledger import Ledger
from graphmem.store.naming import Naming, namings_under
from graphmem.store.scope import Scope
from graphmem.store.sources import last_file_named


class Identities:
    def __init__(self, ledger: Ledger, source: int, state: State, placer: Placer) -> None:
        self._ledger = ledger
        self._source = source
        self._state = state
        self._placer = placer
        self._resolver = LinkResolver()
        self._unresolved: dict[str, dict[str, int]] = {}
        for path in state.files:
            self._resolver.add(path)

    def appear(self, path: str) -> None:
        self._resolver.add(path)
        self._unresolved.pop(file_key(path), None)

    def disappear(self, path: str) -> None:
        self._resolver.remove(path)
        self._unresolved.pop(file_key(path), None)

    def give_entity(self, path: str, tracked: Tracked, placed: Placement) -> bool:
        """Make a file an entity, by preference one that has its name. False if it was deleted before."""
        waiting = self._waiting_for(path)
        tracked.entity = waiting[0].id if waiting else self._ledger.new_entity(note_title(path), placed.space)
        self._record_path(path, tracked, placed)
        self._absorb(waiting[1:], tracked)
        return not (waiting and waiting[0].deletions)

    def place(self, path: str, tracked: Tracked, placed: Placement, moved: bool) -> None:
        """Record that a file has moved, or has changed its space or its privacy."""
        if tracked.entity and (moved or (placed.space, placed.private) != (tracked.space, tracked.private)):
            waiting = self._waiting_for(path) if moved else []
            if tracked.space and tracked.space != placed.space:
                self._ledger.name(tracked.entity, "gone", path, tracked.space, self._source)
            self._record_path(path, tracked, placed)
            self._absorb(
                [naming for naming in waiting if not naming.was_file or path in naming.paths[-1:]], tracked
            )

    def record_deletion(self, path: str, tracked: Tracked, at: Instant) -> None:
        if tracked.entity and tracked.space:
            self._ledger.name(tracked.entity, "gone", path, tracked.space, self._source, at)

    def deleted_at(self, path: str) -> Instant | None:
        """When a file at this path was last deleted, if one was."""
        times = (
            at
            for naming in self._named(note_title(path))
            for at, deleted in naming.deletions
            if deleted == path
        )
        return max(times, default=None)

    def _record_path(self, path: str, tracked: Tracked, placed: Placement) -> None:
        assert tracked.entity
        tracked.space, tracked.private = placed.space, placed.private
        self._ledger.make_known(tracked.entity, note_title(path), placed.space)
        self._ledger.name(tracked.entity, "path", path, placed.space, self._source, private=placed.private)
        self._state.touched.add(path)

    def _waiting_for(self, path: str) -> list[Naming]:
        """What a file at this path takes over: one former file at most, then unresolved links."""
        folders = fold(path).split("/")
        titles = ["/".join([*folders[start:-1], note_title(folders[-1])]) for start in range(len(folders))]
        found = {naming.id: naming for title in reversed(titles) for naming in self._named(title)}
        free = [naming for naming in found.values() if naming.path is None and not naming.absorbed]
        former = [naming for naming in free if path in naming.paths[-1:]]
        former = former or [naming for naming in free if path in naming.undone_paths and not naming.paths]
        namesakes = [naming for naming in found.values() if naming.paths and fold(naming.title) == titles[-1]]
        if not former and len(namesakes) == 1 and namesakes[0] in free:
            former = namesakes
        links = [
            naming
            for naming in free
            if not naming.was_file
            and fold(naming.title) in titles
            and self._resolver.resolve(naming.title, path) == path
        ]
        return former[:1] + links

    def _absorb(self, namings: list[Naming], tracked: Tracked) -> None:
        assert tracked.entity and tracked.space
        for naming in namings:
            if naming.id != tracked.entity:
                self._ledger.name(naming.id, "absorbed", naming.title, tracked.space)
                self._ledger.decide_pair("merge", naming.id, tracked.entity, tracked.space)

    def _named(self, title: str) -> list[Naming]:
        return namings_under(self._ledger.view.database, Scope(), title)

    def target(self, link: str, from_path: str, space: str) -> int:
        """The entity that a link points at."""
        path = self._resolver.resolve(link, from_path)
        if path is None:
            name = unresolved_name(link, from_path)
            known = self._unresolved.setdefault(link_key(link), {})
            return known.get(fold(name)) or known.setdefault(fold(name), self._for_unresolved(name, space))
        tracked = self._state.files[path]
        if tracked.entity is None:
            placed = self._placer.place(path)
            is_excluded = (tracked.skipped or "").startswith("excluded")
            self.give_entity(path, tracked, placed._replace(private=placed.private or is_excluded))
        assert tracked.entity
        return tracked.entity

    def _for_unresolved(self, name: str, space: str) -> int:
        """An entity of that name that is no file of this vault: a deleted note, or someone from a chat."""
        key, title = fold(name), fold(note_title(name))
        fitting = [
            naming
            for naming in (self._named(name) + (self._named(title) if title != key else []))
            if not naming.absorbed
            and (naming.path is None or naming.source_id != self._source)
            and (
                fold(naming.title) == key
                or (naming.paths and f"/{fold(naming.paths[-1])}".endswith((f"/{key}", f"/{key}.md")))
            )
        ]
        return fitting[0].id if fitting else self._ledger.new_entity(name, space)

    def by_any_title(self, link: str, from_path: str) -> object:
        """What a link meant, even if its note has been renamed since. Nothing is created."""
        path = self._resolver.resolve(link, from_path)
        if path is not None:
            return self._state.files[path].entity or path
        return last_file_named(self._ledger.view, self._source, link_key(link)) or link_key(link)
