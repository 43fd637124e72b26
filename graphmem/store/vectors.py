"""The stored embeddings, and the passages and claims that have none yet."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graphmem.core.vocabulary import LINK_RELATIONS
from graphmem.store.database import Database, as_list
from graphmem.store.scope import believed, current_passage, in_force, visible
from graphmem.store.search_index import Indexed
from graphmem.store.view import View

_WAITING = f"""
    AND {visible("r")} AND r.id > :after
    AND NOT EXISTS (SELECT 1 FROM vector WHERE model = :model AND kind = :kind AND row_id = r.id)
    AND (:with_private OR NOT coalesce((
        SELECT private FROM name n WHERE entity_id = r.note_id AND kind = 'path' AND {in_force("n")}
        ORDER BY id DESC LIMIT 1
    ), 0))
"""
# A note's properties are embedded as its claims.
_FROM = {
    "passage": f"FROM passage r WHERE (for_model OR note_id IS NULL) AND {current_passage('r')} {_WAITING}",
    "claim": f"""
        FROM claim r WHERE relation NOT IN (SELECT value FROM json_each(:links))
        AND EXISTS (SELECT 1 FROM support s WHERE claim_id = r.id AND holds AND {believed("s")}) {_WAITING}
    """,
}
_TEXT = {
    "passage": "text",
    "claim": "subject_text || ' ' || replace(relation, '_', ' ') || ' ' || object_text",
}


class Unembedded(NamedTuple):
    """The current rows of one kind that have no vector of a model."""

    model: str
    kind: Indexed
    with_private: bool

    def total(self, view: View) -> int:
        return int(view.query(f"SELECT count(*) {_FROM[self.kind]}", **self._parameters(0)).fetchone()[0])

    def texts(self, view: View, after: int, limit: int) -> dict[int, str]:
        sql = f"SELECT r.id, {_TEXT[self.kind]} {_FROM[self.kind]} ORDER BY r.id LIMIT :limit"
        return dict(view.query(sql, limit=limit, **self._parameters(after)))

    def _parameters(self, after: int) -> dict[str, object]:
        return {**self._asdict(), "after": after, "links": as_list(LINK_RELATIONS)}


class StoredVector(NamedTuple):
    row_id: int
    pieces: int
    numbers: bytes


def add_vectors(database: Database, model: str, kind: Indexed, vectors: Iterable[StoredVector]) -> None:
    """Another process may have embedded the same rows meanwhile."""
    database.execute_many(
        "INSERT OR IGNORE INTO vector (model, kind, row_id, pieces, numbers) VALUES (?, ?, ?, ?, ?)",
        ((model, kind, *vector) for vector in vectors),
    )


def drop_vectors(database: Database) -> None:
    database.execute("DELETE FROM vector")


def vector_size(view: View, model: str) -> int | None:
    """The bytes in one vector of a model, if it has any."""
    size: int | None = view.database.scalar(
        "SELECT length(numbers) / pieces FROM vector WHERE model = ? LIMIT 1", [model]
    )
    return size


def last_vector(view: View) -> int:
    return int(view.database.scalar("SELECT coalesce(max(id), 0) FROM vector"))


def has_vector(view: View, vector: int) -> bool:
    return bool(view.database.scalar("SELECT 1 FROM vector WHERE id = ?", [vector]))


def vectors_after(view: View, model: str, kind: Indexed, after: int) -> Iterator[StoredVector]:
    """Those of the rows in the reader's spaces that were stored after the vector with that id."""
    sql = f"""
        SELECT row_id, pieces, numbers FROM vector v CROSS JOIN {kind} r ON r.id = v.row_id
        WHERE v.id > :after AND +v.model = :model AND v.kind = :kind AND {visible("r")}
    """
    return map(StoredVector._make, view.query(sql, model=model, kind=kind, after=after))
