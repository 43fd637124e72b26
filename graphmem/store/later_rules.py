"""Deriving the facts of a store of format 0001 again, where the timeline's rules have changed since.

It is a run of its own, so the old rows stay for `--known-at`. A store that it does not change gets no run.
"""

from datetime import UTC
from itertools import groupby
from operator import itemgetter

from graphmem.core.dates import Instant, Period
from graphmem.core.statements import Timing
from graphmem.core.timeline.beginnings import kept_beginning
from graphmem.core.vocabulary import SHARED
from graphmem.store import search_index
from graphmem.store.claims import TIMING_COLUMNS, timing_from
from graphmem.store.database import Database
from graphmem.store.derivation import Deriver, Key
from graphmem.store.runs import add_to_totals, stamp_run
from graphmem.store.scope import Scope
from graphmem.store.view import View

_FORMATS_OF_EARLIER_RULES = ("0001",)
_HAS_WRITTEN = "SELECT 1 FROM support WHERE recorded_at = ?1 OR replaced_at = ?1"
_DATED_LINES = f"""
    SELECT c.note_id, c.relation, coalesce(c.object_id, lower(c.object_text)), c.id, c.recorded_at,
           (SELECT max(recorded_at) FROM decision WHERE claim_id = c.id AND kind = 'withdraw'),
           c.said_at, c.said_label, {TIMING_COLUMNS}
    FROM claim c WHERE c.note_id IS NOT NULL AND c.model IS NULL AND coalesce(c.start_at, c.to_at) IS NOT NULL
    ORDER BY 1, 2, 3, 4
"""


def apply_later_rules(database: Database, version: str, now: Instant) -> None:
    """Inside a write transaction, on rows that came in that format and are now in today's tables."""
    last = database.scalar("SELECT max(written_at) FROM run")
    if version not in _FORMATS_OF_EARLIER_RULES or last is None:
        return
    stamp = max(now, last + 1)
    view = View(database, Scope(), UTC, stamp)
    deriver = Deriver(view, stamp)
    kept = _keep_beginnings(database, stamp)
    deriver.derive(kept | _keys_of_ends_and_events(view), first_new_entity=2**62)
    if kept or database.scalar(_HAS_WRITTEN, [stamp]):
        # Runs are known again by when they began, so that must be the same in each copy that is migrated.
        run, _ = stamp_run(database, None, "migrate", SHARED, last)
        stamp_run(database, run, "migrate", SHARED, stamp)
        add_to_totals(database, run, deriver.changes.added_in, deriver.changes.retired_in)


def _keys_of_ends_and_events(view: View) -> set[Key]:
    keys = "SELECT space, subject_id, relation, max(is_end) FROM claim GROUP BY subject_id, relation, space"
    return {
        (space, subject, relation)
        for space, subject, relation, has_end in view.database.execute(keys)
        if has_end or view.rules.kind(relation, space) == "event"
    }


def _keep_beginnings(database: Database, stamp: Instant) -> set[Key]:
    """Add the claim that an import now writes when `(to 2022)` replaces `(from 2020)`."""
    last_ids = [
        database.scalar(f"SELECT max(id) FROM {table}") or 0 for table in ("passage", "claim", "name")
    ]
    for _, lines in groupby(database.execute(_DATED_LINES).fetchall(), itemgetter(0, 1, 2)):
        withdrawn: dict[Instant | None, list[tuple[Timing, Period]]] = {}
        for _, _, _, claim, recorded_at, withdrawn_at, said_at, said_label, *dates in lines:
            timing, said = timing_from(*dates), Period(said_at, said_at, said_label)
            begun = kept_beginning(withdrawn.pop(recorded_at, []), timing, said)
            if begun:
                _add_beside(database, claim, *begun, stamp)
            withdrawn.setdefault(withdrawn_at, []).append(begun or (timing, said))
    search_index.add_rows_after(database, *last_ids)
    return set(database.execute("SELECT space, subject_id, relation FROM claim WHERE id > ?", [last_ids[1]]))


def _add_beside(database: Database, claim: int, timing: Timing, said: Period, stamp: Instant) -> None:
    """The copy is in the run of the line's own claim and has its decisions, so it shares that one's fate."""
    values = {"is_end": 0, "still": 0, "said_at": said.start, "said_label": said.label}
    for name, period in (("start", timing.start), ("to", timing.to)):
        values |= zip((f"{name}_at", f"{name}_close", f"{name}_label"), period or [None] * 3, strict=True)
    copy = database.insert("claim", **database.values_of("claim", claim) | values | {"recorded_at": stamp})
    decisions = "SELECT id FROM decision WHERE claim_id = ? AND kind != 'dismiss' ORDER BY id"
    for (decision,) in database.execute(decisions, [claim]).fetchall():
        changes = {"claim_id": copy, "recorded_at": stamp}
        database.insert("decision", **database.values_of("decision", decision) | changes)
