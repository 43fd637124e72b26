"""Which passages wait for a model, and how far a model has read each."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from graphmem.core.dates import Instant
from graphmem.core.prose import has_prose
from graphmem.store.database import as_list
from graphmem.store.ledger import Ledger
from graphmem.store.passages import Passage
from graphmem.store.scope import current_passage, in_force
from graphmem.store.view import View

ReadingOutcome = Literal["read", "aside", "part", "part aside"]
"""
read        a model has been through all of it
aside       it waits no longer, but a model could not read some or all of it
part        one stretch of a long passage has been read; `part aside` if it could not be
"""


class Waiting(NamedTuple):
    id: int
    space: str
    said_at: Instant
    role: str | None
    source_id: int
    note_id: int | None
    conversation: str | None


class Stretch(NamedTuple):
    """Characters of a passage, counted with its secrets masked."""

    start: int
    stop: int


_IS_PRIVATE = f"""coalesce((
    SELECT private FROM name n WHERE entity_id = p.note_id AND kind = 'path' AND {in_force("n")}
    ORDER BY id DESC LIMIT 1
), 0)"""
# A space reads the shared passages, but their claims are not its to write.
_SENDABLE = (
    f"for_model AND (:space IS NULL OR p.space = :space) AND {current_passage('p')} AND NOT {_IS_PRIVATE}"
)
_AMONG = "IN (SELECT value FROM json_each(:ids))"


def _has_reading(outcomes: str) -> str:
    of_passage = f"r.passage_id = p.id AND r.outcome IN ({outcomes}) AND {in_force('r')}"
    return f"EXISTS (SELECT 1 FROM reading r WHERE {of_passage})"


_READ, _ASIDE = _has_reading("'read'"), _has_reading("'aside'")


def _pending(with_aside: bool) -> str:
    return f"NOT {_READ} AND {'1' if with_aside else f'NOT {_ASIDE}'} AND {_SENDABLE}"


def pending(view: View, with_aside: bool = False) -> list[Waiting]:
    """Oldest first."""
    rows = view.query(
        f"""SELECT id, space, said_at, role, source_id, note_id, conversation, iif(note_id, text, NULL)
            FROM passage p WHERE {_pending(with_aside)} ORDER BY said_at, note_id, position, id"""
    )
    return [Waiting._make(row[:-1]) for row in rows if row[-1] is None or has_prose(row[-1])]


def count_pending(view: View) -> int:
    return len(pending(view))


def still_pending(view: View, ids: Iterable[int], with_aside: bool) -> set[int]:
    sql = f"SELECT id FROM passage p WHERE id {_AMONG} AND {_pending(with_aside)}"
    return {passage for (passage,) in view.query(sql, ids=as_list(ids))}


def fit_for_context(view: View, ids: Iterable[int]) -> set[int]:
    """Those that may be shown again. One that was set aside would spoil the next request too."""
    sql = f"SELECT id FROM passage p WHERE id {_AMONG} AND {_SENDABLE} AND ({_READ} OR NOT {_ASIDE})"
    return {passage for (passage,) in view.query(sql, ids=as_list(ids))}


def count_set_aside(view: View) -> int:
    aside = "id IN (SELECT passage_id FROM reading WHERE outcome = 'aside')"
    sql = f"SELECT count(*) FROM passage p WHERE {aside} AND {_ASIDE} AND {_pending(with_aside=True)}"
    return int(view.query(sql).fetchone()[0])


_EARLIER = f"""
    SELECT id FROM passage p WHERE source_id = :source AND conversation = :conversation AND space = :in_space
    AND (said_at, id) < (:said, :id) AND {current_passage("p")} ORDER BY said_at DESC, id DESC LIMIT :most
"""


def messages_before(view: View, message: Passage, most: int) -> list[int]:
    """The last messages of its conversation before it, in order."""
    rows = view.query(
        _EARLIER,
        source=message.source_id,
        conversation=message.conversation,
        in_space=message.space,
        said=message.said.start,
        id=message.id,
        most=most,
    )
    return [passage for (passage,) in rows][::-1]


def stretches_read(view: View, ids: Iterable[int], with_aside: bool) -> dict[int, list[Stretch]]:
    """The stretches of long passages that have been read and, if asked for, those set aside."""
    outcomes = "'part', 'part aside'" if with_aside else "'part'"
    sql = f"""SELECT passage_id, start, stop FROM reading r
              WHERE passage_id {_AMONG} AND outcome IN ({outcomes}) AND stop AND {in_force("r")}"""
    found: dict[int, list[Stretch]] = {}
    for passage, start, stop in view.query(sql, ids=as_list(ids)):
        found.setdefault(passage, []).append(Stretch(start, stop))
    return found


def add_reading(ledger: Ledger, passage: int, outcome: ReadingOutcome, part: Stretch | None = None) -> None:
    start, stop = part or (None, None)
    sql = """INSERT INTO reading (run_id, recorded_at, passage_id, outcome, start, stop)
             SELECT id, written_at, :passage, :outcome, :start, :stop FROM run WHERE id = :run"""
    ledger.view.query(sql, run=ledger.run, passage=passage, outcome=outcome, start=start, stop=stop)
