"""Finding entities by name, and names by entity."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain

from graphmem import languages
from graphmem.core.dates import FOREVER
from graphmem.core.errors import UnknownNameError
from graphmem.core.names import fold, note_title
from graphmem.store.database import Database, as_list
from graphmem.store.names import Naming, all_namings, namings_of, namings_under
from graphmem.store.rules import Groups
from graphmem.store.scope import Scope

OWNER_WORDS = languages.words("owner_words")
_BY_NUMBER = re.compile(r"#(\d{1,18})")
_NEAREST_SHOWN = 5
_NEAR_ENOUGH = 65


def unknown_among(database: Database, keys: Iterable[str]) -> set[str]:
    """Those of some folded names that surely match no entity, in any space."""
    plain = (key for key in keys if key not in OWNER_WORDS and note_title(key) == key)
    sql = "SELECT value FROM json_each(?) j WHERE NOT EXISTS (SELECT 1 FROM name n WHERE n.key = j.value)"
    return {key for (key,) in database.execute(sql, [as_list(plain)])}


class NameDirectory:
    def __init__(self, database: Database, scope: Scope, merged: Groups[int], owner: int | None) -> None:
        self._database = database
        self._scope = scope
        self.merged = merged
        self._owner = owner

    def matches(self, name: str) -> list[Naming]:
        """The entities that a name fits best, one for each merged group. More than one is ambiguous."""
        key = fold(name)
        if key in OWNER_WORDS and self._owner and (owner := self._by_id(self._owner)):
            return owner
        candidates = namings_under(self._database, self._scope, name)
        if key in OWNER_WORDS and not candidates:
            return self._unnamed_owner()
        if (title := note_title(key)) != key:
            candidates += namings_under(self._database, self._scope, title)
        if len(candidates) == 1 and fold(candidates[0].title) == key and not candidates[0].absorbed:
            return candidates

        def is_path(path: str | None) -> bool:
            return path is not None and title != key and fold(path) in (key, f"{key}.md")

        fits: list[Callable[[Naming], bool]] = [
            lambda naming: title != key and naming.path == name,
            lambda naming: is_path(naming.path),
            lambda naming: naming.path is not None and fold(naming.title) == key,
            lambda naming: fold(naming.title) == key and not naming.absorbed,
            lambda naming: any(alias == key for alias, _ in naming.aliases),
            lambda naming: any(is_path(path) or fold(note_title(path)) == key for path in naming.paths),
        ]
        for fit in fits:
            if found := {
                self.merged.root(naming.id): naming for naming in reversed(candidates) if fit(naming)
            }:
                return sorted(found.values(), key=lambda naming: naming.id)
        return []

    def _unnamed_owner(self) -> list[Naming]:
        """Until the owner has a name, every word for "I" means the entity of the first one used."""
        found = (
            naming for word in OWNER_WORDS for naming in namings_under(self._database, self._scope, word)
        )
        unnamed = [naming for naming in found if not naming.was_file and fold(naming.title) in OWNER_WORDS]
        return sorted(unnamed, key=lambda naming: naming.id)[:1]

    def _by_id(self, entity: int) -> list[Naming]:
        return list(namings_of(self._database, self._scope, [entity]).values())

    def lookup(self, name: str) -> Naming | None:
        """The entity of that name, if there is one. An ambiguous name is an error."""
        found = self.matches(name)
        if len(found) > 1:
            paths = [naming.path for naming in found]
            choices = [
                naming.path if naming.path and paths.count(naming.path) == 1 else f"#{naming.id}"
                for naming in found
            ]
            raise UnknownNameError(f'"{name}" is ambiguous; use one of: {", ".join(choices)}', choices)
        return found[0] if found else None

    def find(self, name: str) -> Naming:
        """The entity of that name or number ("#12"), or an error that lists the nearest names."""
        found = self.lookup(name)
        if found is None and (number := _BY_NUMBER.fullmatch(name)):
            found = next(iter(self._by_id(int(number[1]))), None)
        if found is None:
            nearest = self.nearest(name)
            hint = f"; did you mean {', '.join(nearest)}?" if nearest else ""
            raise UnknownNameError(f'nothing is named "{name}"{hint}', nearest)
        return found

    def group(self, name: str) -> list[int]:
        """The entity of that name and all that are merged with it."""
        try:
            return self.merged.members(self.find(name).id)
        except UnknownNameError:
            # At an earlier record time, a name that came later is no mistake: nothing was believed of it.
            today = NameDirectory(self._database, Scope(self._scope.space), Groups(), self._owner)
            if self._scope.known_at < FOREVER and not self.matches(name) and today.matches(name):
                return []
            raise

    def nearest(self, name: str) -> list[str]:
        from anyascii import anyascii
        from rapidfuzz import fuzz, process

        names = list(
            {text: None for naming in self.everyone() for text in (naming.title, *naming.aliases.values())}
        )
        ranked = process.extract(
            name,
            names,
            scorer=fuzz.WRatio,
            processor=lambda text: anyascii(text).lower(),
            limit=_NEAREST_SHOWN,
            score_cutoff=_NEAR_ENOUGH,
        )
        return [text for text, _, _ in ranked]

    def everyone(self) -> list[Naming]:
        return [naming for naming in all_namings(self._database, self._scope).values() if not naming.absorbed]

    def namings(self, ids: Iterable[int]) -> dict[int, Naming]:
        """How to show each entity. One that is no note itself shows the path of a note merged into it."""
        groups = {entity: self.merged.members(entity) for entity in ids}
        found = namings_of(self._database, self._scope, chain.from_iterable(groups.values()))
        for entity, group in groups.items():
            if entity not in found:
                found[entity] = Naming(entity, f"#{entity}")
            if len(group) > 1 and group[0] == entity and found[entity].path is None:
                notes = (found[member] for member in group if member in found)
                if note := next((note for note in notes if note.path), None):
                    found[entity] = replace(found[entity], path=note.path)
        return found
