"""An inferred claim falls with the claims and passages that it rests on."""

from collections.abc import Iterable

from graphmem.core.dates import Instant
from graphmem.store.database import as_list
from graphmem.store.scope import in_force
from graphmem.store.view import View

_KEYS = (
    "SELECT DISTINCT c.space, c.subject_id, c.relation FROM premise m CROSS JOIN claim c ON c.id = m.claim_id"
)
_RESTING_ON = f"""
    {_KEYS} WHERE m.on_claim_id IN (SELECT value FROM json_each(:claims))
    OR m.on_passage_id IN (SELECT value FROM json_each(:passages))
"""

# A premise that had already left its source when it was cited was cited as history.
_FATES = " UNION ALL ".join(
    f"""
    SELECT m.claim_id, {in_force("r")}, d.kind, d.at
    FROM premise m CROSS JOIN {table} r ON r.id = m.on_{table}_id
    LEFT JOIN decision d ON d.{table}_id = r.id AND {in_force("d")}
         AND (d.kind IN ('retract', 'withdraw') OR (d.kind = 'lapse' AND d.recorded_at > m.recorded_at))
    WHERE m.claim_id IN (SELECT value FROM json_each(:claims))
    """
    for table in ("claim", "passage")
)


def falls(view: View, claims: Iterable[int]) -> dict[int, Instant | None]:
    """Those that have lost a premise: when the first one lapsed, or None if one never counted."""
    fallen: dict[int, Instant | None] = {}
    for claim, counts, decision, at in view.query(_FATES, claims=as_list(claims)):
        if not counts or decision in ("retract", "withdraw"):
            fallen[claim] = None
        elif decision and (earliest := fallen.get(claim, at)) is not None:
            fallen[claim] = min(earliest, at)
    return fallen


def keys_resting_on(view: View, claims: Iterable[int], passages: Iterable[int]) -> list[tuple[str, int, str]]:
    return view.query(_RESTING_ON, claims=as_list(claims), passages=as_list(passages)).fetchall()


def keys_with_premises(view: View) -> list[tuple[str, int, str]]:
    return view.query(_KEYS).fetchall()
