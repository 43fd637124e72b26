"""How one entity is known, replayed from its rows in the `name` table."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from graphmem.core.dates import Instant
from graphmem.core.names import fold, note_title
from graphmem.store.database import Database, as_list
from graphmem.store.scope import Scope

NameKind = Literal["title", "untitle", "path", "gone", "alias", "unalias", "absorbed"]
"""
title     what it is called while it is no note; it also makes the entity known in a space
untitle   that space knows it no longer, because all that was said of it there has been withdrawn
path      it is now the file at this path
gone      that file was deleted; with no time, its vault is about to be read again from the start
alias     another name; `unalias` takes it away
absorbed  it only stood for links to a note that has since turned up, and was merged into that note
"""


@dataclass(slots=True)
class Naming:
    """An entity's title, aliases and paths, as one scope knows them."""

    id: int
    title: str = ""
    path: str | None = None
    source_id: int | None = None
    private: bool = False
    absorbed: bool = False
    titles: dict[str, str] = field(default_factory=dict)
    """By the space that knows it."""
    aliases: dict[tuple[str, int | None], str] = field(default_factory=dict)
    """By folded alias and the vault that gave it."""
    paths: list[str] = field(default_factory=list)
    """Every path that it has had, oldest first."""
    undone_paths: list[str] = field(default_factory=list)
    deletions: list[tuple[Instant, str]] = field(default_factory=list)

    @property
    def spaces(self) -> set[str]:
        return set(self.titles)

    @property
    def was_file(self) -> bool:
        return bool(self.paths or self.undone_paths)

    def path_at(self, instant: Instant) -> str | None:
        """Its path today or, if it was deleted after that instant, the path that it last had."""
        if self.path is None and self.deletions and self.deletions[-1][0] > instant:
            return self.deletions[-1][1]
        return self.path


# Joins rather than IN and ORDER BY: each of those builds a temporary table, which costs more than the query.
_ROWS = """
    SELECT n.id, n.entity_id, n.space, n.kind, n.text, n.source_id, n.at, n.private,
           iif(n.kind = 'title', 1, n.is_live)
    FROM {} WHERE n.recorded_at <= :known
"""
_BY_ID = _ROWS.format("json_each(:ids) wanted CROSS JOIN visible_name n ON n.entity_id = wanted.value")
_BY_KEY = _ROWS.format("""
    name k CROSS JOIN visible_name n ON n.entity_id = k.entity_id AND k.key = :key
    AND k.id = (SELECT min(id) FROM name WHERE entity_id = k.entity_id AND +key = :key)
""")
_ALL = _ROWS.format("visible_name n")


def name_key(kind: str, text: str) -> str:
    """What a row of `name` is looked up by."""
    return fold(note_title(text) if kind in ("path", "gone") else text)


def namings_of(database: Database, scope: Scope, ids: Iterable[int]) -> dict[int, Naming]:
    return _replay(scope.query(database, _BY_ID, ids=as_list(set(ids))))


def namings_under(database: Database, scope: Scope, name: str) -> list[Naming]:
    """The entities that have ever had this title or alias."""
    return list(_replay(scope.query(database, _BY_KEY, key=fold(name))).values())


def all_namings(database: Database, scope: Scope) -> dict[int, Naming]:
    return _replay(scope.query(database, _ALL))


def _replay(rows: Iterable[Any]) -> dict[int, Naming]:
    namings: dict[int, Naming] = {}
    for _, entity, space, kind, text, source_id, at, private, is_live in sorted(rows):
        naming = namings.get(entity) or namings.setdefault(entity, Naming(entity))
        if kind == "title":  # it outlives an undo, because later runs may have used the entity
            naming.title = naming.title or text
            naming.titles[space] = text
        elif not is_live:
            if kind == "path":
                naming.undone_paths.append(text)
        elif kind == "untitle":
            naming.titles.pop(space, None)
        elif kind == "path":
            naming.title, naming.path = note_title(text), text
            naming.source_id, naming.private = source_id, bool(private)
            naming.paths.append(text)
        elif kind == "gone":
            naming.path = None
            naming.deletions = [] if at is None else [*naming.deletions, (at, text)]
        elif kind == "alias":
            naming.aliases[fold(text), source_id] = text
        elif kind == "unalias":
            naming.aliases.pop((fold(text), source_id), None)
        elif kind == "absorbed":
            naming.absorbed = True
    return {entity: naming for entity, naming in namings.items() if naming.titles}
