"""Notes as they stood on a date."""

import json

from graphmem.core.dates import FOREVER, Instant, Period
from graphmem.store.scope import decided, in_force, visible
from graphmem.store.view import View

_LAYOUTS = f"SELECT note_id, at, sections IS NOT NULL FROM layout l WHERE {in_force('l')} ORDER BY id DESC"
_LAYOUT_AT = f"""
    SELECT sections FROM layout l WHERE note_id = :note AND at <= :at AND {in_force("l")} ORDER BY id DESC
"""
_TEXTS = f"""
    SELECT digest, text, {visible("p")} AND NOT EXISTS (SELECT 1 {decided("withdraw", "passage_id", "p")})
    FROM passage p WHERE note_id = :note AND {in_force("p")}
"""


def notes_present(view: View, period: Period | None) -> set[int]:
    """The notes that have been read and are in their vault now, or were at some moment of a period."""
    first, last = (period.start, period.last) if period else (FOREVER, FOREVER)
    overridden_from: dict[int, Instant] = {}
    present = set()
    for note, at, is_there in view.query(_LAYOUTS):
        until = overridden_from.get(note, FOREVER + 1)
        if is_there and at <= last and until > max(at, first):
            present.add(note)
        overridden_from[note] = min(at, until)
    return present


def text_at(view: View, note: int, at: Instant) -> str | None:
    """A note as it stood at an instant, without the sections of other spaces. None if it was not there."""
    (layout,) = view.query(_LAYOUT_AT, note=note, at=at).fetchone() or (None,)
    if layout is None:
        return None
    rows = view.query(_TEXTS, note=note).fetchall()
    # A passage that has changed its space or origin since is another row with the same text.
    readable = {text for _, text, is_readable in rows if is_readable}
    texts = {digest: text for digest, text, _ in rows if text in readable}
    return "".join(texts[digest] + gap for digest, gap in json.loads(layout) if digest in texts)
