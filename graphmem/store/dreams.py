"""What dreams remember of each other: how each ended, what it told, and what it inferred."""

import json
from collections.abc import Iterable
from typing import Literal, NamedTuple

from graphmem.core.dates import Instant, to_datetime
from graphmem.core.results import DreamInfo
from graphmem.store import tables
from graphmem.store.database import as_list
from graphmem.store.ledger import Ledger
from graphmem.store.scope import believed, decided, in_force, visible
from graphmem.store.view import View

Step = Literal["done", "cut short", "failed", "examined"]
"""`examined`: a model has held the passages stored until then against the principles."""

PLACE = "dream"
"""The source of the claims that a dream infers."""

_STEPS = f"FROM dream e WHERE {in_force('e')} AND"
# The owner's dream does every space's work, so a space counts it as its own.
_ENDINGS = f"""
    SELECT run_id, recorded_at, step {_STEPS} step IN ('done', 'failed')
    AND (reader IS NULL OR reader = :space)
    ORDER BY id DESC
"""


def add_step(ledger: Ledger, reader: str | None, step: Step, snapshot: dict[str, int] | None = None) -> None:
    ledger.append(tables.Dream, reader=reader, step=step, snapshot=snapshot and json.dumps(snapshot))


def last_good(view: View) -> DreamInfo | None:
    good = (DreamInfo(run, to_datetime(at)) for run, at, step in view.query(_ENDINGS) if step == "done")
    return next(good, None)


def last_if_failed(view: View) -> DreamInfo | None:
    run, at, step = view.query(_ENDINGS).fetchone() or (0, 0, None)
    return DreamInfo(run, to_datetime(at)) if step == "failed" else None


def last_step(view: View, step: Step) -> Instant | None:
    """When this reader's own dreams last took the step."""
    rows = view.query(f"SELECT recorded_at, step {_STEPS} reader IS :space ORDER BY id DESC")
    return next((int(at) for at, taken in rows if taken == step), None)


def last_snapshot(view: View) -> tuple[Instant, dict[str, int]] | None:
    sql = f"SELECT recorded_at, snapshot {_STEPS} reader IS :space AND snapshot IS NOT NULL ORDER BY id DESC"
    return next(((at, json.loads(counts)) for at, counts in view.query(sql)), None)


_CUT_OFF = """
    SELECT id FROM (SELECT max(id) AS id FROM run WHERE command = 'dream' AND space = :in_space)
    WHERE id NOT IN (SELECT run_id FROM dream WHERE step != 'examined')
    AND id NOT IN (SELECT run_id FROM undone)
"""


def cut_off_run(view: View, space: str) -> int | None:
    """The last dream, if it never ended and has not been undone."""
    return next((run for (run,) in view.query(_CUT_OFF, in_space=space)), None)


def started_at(view: View, run: int) -> Instant:
    return int(view.query("SELECT started_at FROM run WHERE id = :run", run=run).fetchone()[0])


def told(view: View) -> set[int]:
    return {
        digest
        for (digest,) in view.query(f"SELECT digest FROM told t WHERE reader IS :space AND {in_force('t')}")
    }


def tell(ledger: Ledger, reader: str | None, digests: Iterable[int]) -> None:
    for digest in digests:
        ledger.append(tables.Told, reader=reader, digest=digest)


class Inference(NamedTuple):
    claim: int
    digest: int
    subject: int
    object: str
    run_space: str
    counts: bool
    is_retracted: bool
    fact: int | None
    """The fact that it holds up, while that is true."""


_INFERENCES = f"""
    SELECT c.id, c.digest, c.subject_id, c.object_text, (SELECT space FROM run WHERE id = c.run_id),
           {in_force("c")},
           EXISTS (SELECT 1 {decided("retract", "claim_id", "c")}),
           (SELECT f.id FROM support s JOIN fact f ON f.id = s.fact_id
            WHERE s.claim_id = c.id AND s.holds AND {believed("s")} AND f.valid_to IS NULL)
    FROM claim c WHERE c.id IN (SELECT claim_id FROM premise) AND {visible("c")}
"""


def inferences(view: View) -> list[Inference]:
    return list(map(Inference._make, view.query(_INFERENCES)))


def merged_in(view: View, run: int) -> tuple[list[tuple[int, int]], list[tuple[str, str]]]:
    """Pairs of entities, and pairs of relations."""
    entities = f"""SELECT entity_id, other_id FROM decision d
                   WHERE run_id = :run AND kind = 'merge' AND {visible("d")}"""
    relations = "SELECT name, same_as FROM relation WHERE run_id = :run AND same_as > '' AND NOT proposed"
    return view.query(entities, run=run).fetchall(), view.query(relations, run=run).fetchall()


_GUESSED_MERGES = f"""
    SELECT d.entity_id, d.other_id, d.space FROM decision d JOIN run r ON r.id = d.run_id
    WHERE d.entity_id IN (SELECT value FROM json_each(:group)) AND d.kind = 'merge' AND r.command = 'dream'
    AND {in_force("d")} AND {visible("d")}
    AND NOT EXISTS (SELECT 1 FROM name n WHERE n.entity_id = d.entity_id AND n.kind = 'absorbed')
"""


def guessed_merges(view: View, entity: int) -> list[tuple[int, int, str]]:
    """Those that a dream made unasked, in an entity's group: who was merged, into whom, and in what space."""
    rows = view.query(_GUESSED_MERGES, group=as_list(view.names.merged.members(entity)))
    return [
        (merged, into, space) for merged, into, space in rows if (space, merged, into) in view.rules.merges
    ]


_REPLY_PREFIX = "dream-"


def reply_key(fingerprint: int) -> str:
    return f"{_REPLY_PREFIX}{fingerprint}"


def drop_replies(view: View, keys: Iterable[str]) -> None:
    """They quote the user, and are only kept so that a dream that is cut off does not pay twice."""
    view.database.execute_many("DELETE FROM reply WHERE key = ?", ((key,) for key in keys))
