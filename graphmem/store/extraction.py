"""Which passages wait for a model."""

from graphmem.store.scope import current_passage, in_force, visible
from graphmem.store.view import View

_IS_PRIVATE = f"""coalesce((
    SELECT private FROM name n WHERE entity_id = p.note_id AND kind = 'path' AND {in_force("n")}
    ORDER BY id DESC LIMIT 1
), 0)"""
_PENDING = f"""
    FROM passage p WHERE for_model AND {current_passage("p")} AND {visible("p")} AND NOT {_IS_PRIVATE}
    AND NOT EXISTS (SELECT 1 FROM reading r WHERE r.passage_id = p.id AND {in_force("r")})
"""


def count_pending(view: View) -> int:
    return int(view.query(f"SELECT count(*) {_PENDING}").fetchone()[0])
