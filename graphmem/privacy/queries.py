"""The privacy filter's SQL. It reads undone rows too: what was private once is never shown by accident."""

from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter

from graphmem.store.database import as_list
from graphmem.store.view import View

_LISTED = "IN (SELECT value FROM json_each(:ids))"


def ever_marked(view: View) -> set[int]:
    """The files that an import has ever stored as private."""
    return {entity for (entity,) in view.query("SELECT entity_id FROM visible_name WHERE private")}


def paths_ever(view: View) -> list[tuple[int, str]]:
    """Each file that has an entity, with each path that it has had."""
    return view.query("SELECT entity_id, text FROM visible_name WHERE kind = 'path'").fetchall()


def paths_now(view: View) -> dict[int, str]:
    sql = "SELECT +entity_id, text, kind, max(id) FROM live_name WHERE kind IN ('path', 'gone') GROUP BY 1"
    return {file: path for file, path, kind, _ in view.query(sql) if kind == "path"}


_FILES = """
    SELECT key, value IS NOT NULL, max(id) FROM live_cursor
    WHERE source_id IN (SELECT id FROM visible_source WHERE format = 'vault') AND key > ''
    GROUP BY source_id, key
"""


def vault_files(view: View) -> list[tuple[str, bool]]:
    """Each path that an import has seen, attachments and unread notes too, and whether it is still there."""
    return [(path, bool(is_there)) for path, is_there, _ in view.query(_FILES)]


_TYPES = """
    SELECT note_id, object_text, NOT EXISTS (SELECT 1 FROM current_claim WHERE id = c.id) FROM live_claim c
    WHERE note_id IS NOT NULL AND relation = 'type' AND model IS NULL
"""


def types_ever(view: View) -> list[tuple[int, str, bool]]:
    """A note, a value that its `type` property has had, and whether that is over."""
    return view.query(_TYPES).fetchall()


def headings_of(view: View, note: int) -> set[str]:
    """Those that a note has ever had."""
    sql = "SELECT DISTINCT heading FROM visible_passage WHERE note_id = :note AND heading > ''"
    return {title for (heading,) in view.query(sql, note=note) for title in heading.split(" > ")}


_INFERRED_FROM = f"""
    SELECT m.claim_id FROM premise m
    LEFT JOIN visible_claim c ON c.id = m.on_claim_id
    LEFT JOIN visible_passage p ON p.id = m.on_passage_id
    WHERE coalesce(c.note_id, p.note_id) {_LISTED}
"""


_RESTATED = f"""
    SELECT own.id, c.id, c.note_id {_LISTED}, (c.subject_id, c.relation) = (own.subject_id, own.relation)
    FROM visible_basis b CROSS JOIN visible_claim own ON own.id = b.claim_id
    CROSS JOIN visible_claim c ON c.id = b.on_claim_id
    WHERE own.origin = 'manual' AND own.model IS NULL ORDER BY own.id
"""


def drawn_from(view: View, notes: Iterable[int]) -> set[int]:
    """The claims that a dream drew from these notes, or in which the owner restated what only they say."""
    ids = as_list(notes)
    drawn = {claim for (claim,) in view.query(_INFERRED_FROM, ids=ids)}
    for claim, rows in groupby(view.query(_RESTATED, ids=ids), itemgetter(0)):
        behind = [(is_listed or on in drawn, is_alike) for _, on, is_listed, is_alike in rows]
        is_said_elsewhere = any(is_alike and not is_drawn for is_drawn, is_alike in behind)
        if any(is_drawn for is_drawn, _ in behind) and not is_said_elsewhere:
            drawn.add(claim)
    return drawn


_BEHIND = """
    SELECT c.note_id, NULL, NULL, p.text FROM visible_claim c JOIN visible_passage p ON p.id = c.passage_id
    WHERE c.id = :claim
    UNION ALL
    SELECT coalesce(c.note_id, p.note_id), c.subject_id, c.object_id, coalesce(p.text, c.quote, c.object_text)
    FROM visible_basis b LEFT JOIN visible_claim c ON c.id = b.on_claim_id
    LEFT JOIN visible_passage p ON p.id = b.on_passage_id WHERE b.claim_id = :claim
"""


def behind_details(view: View, claim: int) -> list[tuple[int | None, int | None, int | None, str | None]]:
    """The note, subject, object and text of each thing whose words a claim's details may repeat."""
    return view.query(_BEHIND, claim=claim).fetchall()


def passage_text(view: View, passage: int | None, claim: int | None) -> str | None:
    """That of a passage, or else of the one that a claim is from."""
    of_claim = "SELECT passage_id FROM visible_claim WHERE id = :claim"
    sql = f"SELECT text FROM visible_passage WHERE id = coalesce(:passage, ({of_claim}))"
    return next((text for (text,) in view.query(sql, passage=passage, claim=claim)), None)
