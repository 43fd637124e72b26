"""Recording and listing runs, and the store's totals.

Every write records its run, so that is plain SQL: a session would double the time of a small write.
"""

import json
from collections import Counter

from graphmem.core.dates import Instant, to_datetime
from graphmem.core.errors import StoreError
from graphmem.core.results import RunInfo
from graphmem.store.database import Database
from graphmem.store.view import View

_RUNS = "SELECT id, command, space, started_at, written_at, added, retired FROM visible_run"
_UNDOS = "SELECT run_id, undone_run_id FROM decision WHERE undone_run_id IS NOT NULL"
_KEYS_OF_RUN = """
    SELECT space, subject_id, relation FROM claim WHERE run_id = :run
    UNION SELECT c.space, c.subject_id, c.relation FROM decision d JOIN claim c ON c.id = d.claim_id
          WHERE d.run_id = :run
"""


def list_runs(view: View, only: int | None = None) -> list[RunInfo]:
    """Oldest first."""
    undone = _switched_off(view.database)
    undoes = dict(view.database.execute(_UNDOS))  # an undo is listed as one even if it has been undone
    rows = view.query(f"{_RUNS} ORDER BY id" if only is None else f"{_RUNS} WHERE id = :only", only=only)
    return [
        RunInfo(
            id=run,
            command=command,
            space=space,
            started_at=to_datetime(started_at),
            recorded_at=to_datetime(written_at),
            added=view.scope.total(json.loads(added)),
            retired=view.scope.total(json.loads(retired)),
            undone=run in undone,
            undoes=undoes.get(run),
        )
        for run, command, space, started_at, written_at, added, retired in rows
    ]


def _switched_off(database: Database) -> set[int]:
    return {run for (run,) in database.execute("SELECT run_id FROM undone WHERE replaced_at IS NULL")}


def last_stamp(database: Database) -> Instant:
    return database.scalar("SELECT max(written_at) FROM run") or 0


def stamp_run(
    database: Database, run: int | None, command: str, space: str, now: Instant
) -> tuple[int, Instant]:
    """Begin a run or go on with one. Returns its id and the record time of this transaction.

    Record time only moves forward, whatever the clock does, so what was believed stays as it was.
    """
    stamp = max(now, last_stamp(database) + 1)
    if run is None:
        begin = """
            INSERT INTO run (command, space, started_at, written_at, added, retired)
            VALUES (?, ?, ?, ?, '{}', '{}')
        """
        run = database.execute(begin, (command, space, stamp, stamp)).lastrowid
        assert run
    elif database.scalar("SELECT 1 FROM undone WHERE run_id = ? AND replaced_at IS NULL", [run]):
        raise StoreError(f"run {run} was undone while it was still going, so it stops here")
    else:
        database.execute("UPDATE run SET written_at = ? WHERE id = ?", (stamp, run))
    return run, stamp


def add_to_totals(database: Database, run: int, added: Counter[str], retired: Counter[str]) -> None:
    """Count the facts that one transaction of a run added and retired, by space."""
    for column, counts in (("added", added), ("retired", retired)):
        if counts:
            total = Counter(counts)
            total.update(json.loads(database.scalar(f"SELECT {column} FROM run WHERE id = ?", [run])))
            database.execute(f"UPDATE run SET {column} = ? WHERE id = ?", (json.dumps(total), run))


def undone_runs(database: Database) -> set[int]:
    """As the ledger has it: an undo counts unless a later one has undone it."""
    off: set[int] = set()
    for undoer, undone in database.execute(f"{_UNDOS} ORDER BY id DESC"):
        if undoer not in off:
            off.add(undone)
    return off


def switch_runs(database: Database, stamp: Instant) -> set[tuple[str, int, str]]:
    """Bring the table `undone` in line with the ledger. Returns the keys of the runs that went off or on."""
    off, was_off = undone_runs(database), _switched_off(database)
    for run in sorted(off - was_off):
        database.insert("undone", run_id=run, recorded_at=stamp)
    back_on = "UPDATE undone SET replaced_at = ? WHERE run_id = ? AND replaced_at IS NULL"
    database.execute_many(back_on, [(stamp, run) for run in was_off - off])
    return {key for run in off ^ was_off for key in database.execute(_KEYS_OF_RUN, {"run": run})}


def spaces_written(view: View, run: int) -> set[str]:
    parts = (f"SELECT space FROM {table} WHERE run_id = :run" for table in ("claim", "passage", "decision"))
    return {space for (space,) in view.query(" UNION ".join(parts), run=run)}


_BUILT_ON = f"""
    WITH touched AS MATERIALIZED (
        SELECT c.id, c.run_id FROM ({_KEYS_OF_RUN}) JOIN claim c USING (space, subject_id, relation)
    )
    SELECT run_id FROM touched
    UNION SELECT d.run_id FROM touched JOIN decision d ON d.claim_id = touched.id
    UNION SELECT c.run_id FROM passage p JOIN claim c ON c.passage_id = p.id WHERE p.run_id = :run
    UNION SELECT m.run_id FROM premise m JOIN claim c ON c.id = m.on_claim_id WHERE c.run_id = :run
    UNION SELECT m.run_id FROM premise m JOIN passage p ON p.id = m.on_passage_id WHERE p.run_id = :run
    UNION SELECT run_id FROM cursor WHERE source_id IN (SELECT source_id FROM cursor WHERE run_id = :run)
    UNION SELECT c.run_id FROM relation r JOIN claim c ON c.relation = r.name WHERE r.run_id = :run
    UNION SELECT c.run_id FROM decision d JOIN claim c ON c.subject_id IN (d.entity_id, d.other_id)
          WHERE d.run_id = :run AND d.kind = 'merge'
"""


def why_not_undone(run: RunInfo, space: str | None) -> str | None:
    """What keeps a space, or with None the owner, from taking a run back."""
    if run.command == "erase":
        return (
            f"run {run.id} is an erase, which cannot be undone: what it deleted is gone. "
            f"`graphmem erase --lift {run.id}` lets imports bring it in again"
        )
    if run.command == "erase --lift":
        return f"run {run.id} deleted tombstones, which cannot be undone; erase again instead"
    if run.command == "migrate":
        return f"run {run.id} derived facts by today's rules; --known-at shows the earlier ones"
    if run.command in ("restore", "check --repair"):
        return f"run {run.id} ({run.command}) added nothing to the ledger to take back"
    if run.undone:
        return f"run {run.id} has already been undone"
    if space not in (None, run.space):
        return f'run {run.id} is in the space "{run.space}", which "{space}" cannot change'
    return None


def runs_built_on(view: View, run: int) -> list[int]:
    """The later runs, still in force, that wrote to the same timelines or went on from the same sources."""
    later = {other for (other,) in view.query(_BUILT_ON, run=run) if other > run}
    return [info.id for info in list_runs(view) if info.id in later and not info.undone] if later else []


_TOTALS = {
    "entities": """SELECT count(*) FROM (
        SELECT subject_id FROM current_fact
        UNION SELECT object_id FROM current_fact WHERE object_id IS NOT NULL)""",
    "claims": """SELECT count(*) FROM live_claim c WHERE NOT EXISTS (
        SELECT 1 FROM live_decision WHERE claim_id = c.id AND kind IN ('retract', 'withdraw'))""",
    "facts": "SELECT count(*) FROM current_fact",
    "true_now": """SELECT count(*) FROM current_fact
        WHERE valid_from <= :now AND (valid_to IS NULL OR valid_to > :now)""",
    "passages": "SELECT count(*) FROM current_passage",
    "runs": "SELECT count(*) FROM visible_run",
}


def totals(view: View) -> dict[str, int]:
    return {name: view.query(sql, now=view.now).fetchone()[0] for name, sql in _TOTALS.items()}


def spaces_in_use(view: View) -> list[str]:
    rows = view.query("SELECT space FROM live_claim UNION SELECT space FROM live_passage")
    return sorted(space for (space,) in rows)
