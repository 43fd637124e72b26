"""The names and relations in use in one space, and which of them a model may be shown."""

import re
from collections import Counter
from collections.abc import Sequence
from urllib.parse import unquote

from graphmem.core.masking import MASK
from graphmem.core.matching import word_keys
from graphmem.core.name_index import NameIndex
from graphmem.core.names import note_title
from graphmem.core.placement import Placer, Rule
from graphmem.core.vocabulary import SHARED
from graphmem.store import surroundings
from graphmem.store.surroundings import Mark
from graphmem.store.view import View

_MOST_NAME_WORDS = 16
_LINK = re.compile(
    r"\[\[(?P<wiki>[^\[\]|#\n]{1,300})[^\[\]\n]{0,300}\]\]"
    r"|\[[^\[\]\n]{0,300}\]\(<?(?P<path>[^()<>#:\n]{1,600})(?:#[^()\n]{0,300})?>?\)"
)


def private_notes(view: View, rules: Sequence[Rule]) -> set[int]:
    return _private_among(surroundings.paths_after(view, Mark()), rules)


def _private_among(paths: dict[int, tuple[str, bool]], rules: Sequence[Rule]) -> set[int]:
    """A folder's rule counts at once, without waiting for the next import to apply it."""
    placer = Placer(rules, SHARED)
    return {
        note
        for note, (path, is_private) in paths.items()
        if is_private or placer.excludes(path) or placer.place(path).private
    }


class Catalog:
    """Read whole once a run, and after that only as far as the ledger has grown."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._placer = Placer(rules, SHARED)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.index: NameIndex[int] = NameIndex()
        self.private_notes: set[int] = set()
        self.hidden: set[int] = set()
        """Private notes, and whatever has been merged with one."""
        self.in_use: set[int] = set()
        """Not the entities that an undone run left behind."""
        self.public: set[int] = set()
        """Known from something other than a private note."""
        self.public_relations: Counter[str] = Counter()
        self.relations_here: set[str] = set()
        self.all_relations: set[str] = set()
        """In any space."""
        self._private_names: set[tuple[str, ...]] = set()
        self._indexed: set[tuple[int, str]] = set()
        self._mark = Mark()
        self._merges = 0

    def catch_up(self, view: View) -> None:
        now, merges = surroundings.mark(view), len(view.rules.merges)
        paths = surroundings.paths_after(view, self._mark)
        if self._mark != Mark() and (paths or now.undo != self._mark.undo or merges != self._merges):
            self._start_afresh()  # what is private may have changed
            paths = surroundings.paths_after(view, self._mark)
        if paths:
            self.private_notes = _private_among(paths, self._rules)
            groups = view.rules.entities(None)
            self.hidden = {member for note in self.private_notes for member in groups.members(note)}
            self._private_names = {word_keys(note_title(paths[note][0])) for note in self.private_notes}
            for naming in view.names.namings(self.private_notes).values():
                self._private_names.update(map(word_keys, naming.aliases.values()))

        named = surroundings.named_after(view, self._mark)
        owner = {view.rules.owner} if view.rules.owner else set()
        self.public |= ((named & paths.keys()) | owner) - self.hidden
        met = self._read_claims(view)
        for entity, naming in sorted(view.names.namings(named | ((met | owner) - self.in_use)).items()):
            for name in (naming.title, *naming.aliases.values()):
                self.add(entity, name)
        self._mark, self._merges = now, merges

    def _read_claims(self, view: View) -> set[int]:
        met: set[int] = set()
        for subject, relation, target, note, is_visible in surroundings.claims_after(view, self._mark):
            self.all_relations.add(relation)
            if is_visible:
                self.relations_here.add(relation)
                parties = (subject, target) if target else (subject,)
                met.update(parties)
                if note not in self.private_notes and self.hidden.isdisjoint(parties):
                    self.public.update(parties)
                    self.public_relations[relation] += 1
        return met

    def without_private_links(self, text: str) -> str:
        """The text with a mask for each link to a private note, or into a private or excluded folder."""
        return _LINK.sub(lambda link: MASK if self._is_private(link) else link[0], text)

    def names_private(self, value: str) -> bool:
        """Whether a value, in which links are plain text by now, holds the name of a private note."""
        keys = word_keys(value) if self._private_names else ()
        places = range(len(keys))
        return any(
            keys[start : start + length + 1] in self._private_names
            for start in places
            for length in places[:_MOST_NAME_WORDS]
        )

    def _is_private(self, link: re.Match[str]) -> bool:
        target = (link["wiki"] or unquote(link["path"])).strip().rstrip("\\").lstrip("./")
        path = f"{target.removesuffix('.md')}.md"
        return (
            word_keys(note_title(path)) in self._private_names
            or self._placer.excludes(path)
            or self._placer.place(path).private
        )

    def add(self, entity: int, name: str) -> None:
        self.in_use.add(entity)
        if (entity, name) not in self._indexed:
            self._indexed.add((entity, name))
            self.index.add(entity, name)
