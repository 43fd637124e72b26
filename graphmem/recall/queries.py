"""The SQL behind `recall` and `context`, and the roll-ups and profiles that a dream stores for them."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from graphmem.core.dates import DAY, FOREVER, Instant, Period
from graphmem.store.database import as_list
from graphmem.store.facts import FactFilter
from graphmem.store.view import View

if TYPE_CHECKING:
    from graphmem.store.ledger import Ledger


def newest_facts(
    view: View, wanted: FactFilter, limit: int, without: frozenset[str] = frozenset()
) -> list[int]:
    """The ids of the facts that began last, leaving out some relations."""
    condition, parameters = wanted.as_sql()
    sql = f"""
        SELECT id FROM current_fact f
        WHERE {condition} AND relation NOT IN (SELECT value FROM json_each(:without))
        ORDER BY valid_from DESC, id DESC LIMIT :limit
    """
    return [fact for (fact,) in view.query(sql, without=as_list(without), limit=limit, **parameters)]


_LISTED = "IN (SELECT value FROM json_each(:ids))"
_NEXT_TURNS = f"""
    SELECT n.id, n.text, n.role IS p.role AND n.speaker IS p.speaker
    FROM visible_passage p CROSS JOIN passage_during n
    ON n.source_id = p.source_id AND n.conversation = p.conversation
    AND n.said_at BETWEEN p.said_at AND p.said_at + {DAY}
    WHERE p.id = :id AND (n.said_at > p.said_at OR n.id > p.id) ORDER BY n.said_at, n.id LIMIT :most
"""


def next_turns(view: View, message: int, most: int, at: Period | None) -> list[tuple[int, str]]:
    """Those of the next few messages that are by the same speaker."""
    when = {"first": at.start if at else FOREVER, "last": at.last if at else FOREVER}
    return [
        (turn, text)
        for turn, text, is_same in view.query(_NEXT_TURNS, id=message, most=most, **when)
        if is_same
    ]


def claims_bearing_on(view: View, claims: Iterable[int], period: Period) -> list[int]:
    """Those that were said by the end of a period, or that tell of a time before then."""
    sql = f"""
        SELECT id FROM visible_claim WHERE id {_LISTED}
        AND (is_correction OR min(said_at, coalesce(start_at, to_at, said_at)) <= :last)
    """
    return [claim for (claim,) in view.query(sql, ids=as_list(claims), last=period.last)]


def latest_names(view: View, limit: int) -> list[tuple[int, str]]:
    """Titles and aliases, each with its entity."""
    sql = """SELECT entity_id, text FROM visible_name WHERE kind IN ('title', 'alias')
             ORDER BY id DESC LIMIT :limit"""
    return view.query(sql, limit=limit).fetchall()


class NoteState(NamedTuple):
    edited_at: Instant
    """When its newest passage was said."""
    origins: list[str]
    space: str


_NOTES = """
    SELECT note_id, max(said_at), group_concat(DISTINCT origin), space FROM passage_during
    WHERE note_id IS NOT NULL GROUP BY note_id
"""


def note_states(view: View, period: Period | None) -> dict[int, NoteState]:
    """The notes that have text now, or had as a period closed."""
    instant = period.last if period else FOREVER
    rows = view.query(_NOTES, first=instant, last=instant)
    return {note: NoteState(edited_at, origins.split(","), space) for note, edited_at, origins, space in rows}


_MESSAGES = "FROM passage_during WHERE conversation IS NOT NULL"


def count_messages(view: View, instant: Instant) -> int:
    return int(view.query(f"SELECT count(*) {_MESSAGES}", first=instant, last=instant).fetchone()[0])


def latest_messages(view: View, since: Instant, instant: Instant, limit: int) -> list[int]:
    """The checkpoints, which alone have a heading, and then what people said, each the newest first."""
    sql = f"""
        SELECT id {_MESSAGES} AND said_at >= :since AND for_model AND (role = 'user' OR heading IS NOT NULL)
        ORDER BY heading IS NULL, said_at DESC, id DESC LIMIT :limit
    """
    return [passage for (passage,) in view.query(sql, since=since, first=instant, last=instant, limit=limit)]


PROFILE = "profile"


class Summary(NamedTuple):
    space: str
    kind: str
    period: str | None
    entity_id: int | None
    text: str = ""
    reaches: Instant = 0
    digest: int = 0
    claim_ids: tuple[int, ...] = ()

    @property
    def key(self) -> tuple[str, str, str | None, int | None]:
        return self.space, self.kind, self.period, self.entity_id


_LATEST = """
    SELECT space, kind, period, entity_id, text, reaches, digest, claim_ids FROM visible_summary
    WHERE text > '' AND id IN (SELECT max(id) FROM live_summary GROUP BY space, kind, period, entity_id)
    ORDER BY reaches DESC, space, entity_id
"""


def latest_summaries(view: View) -> list[Summary]:
    """Those that count and have any text; the one that reaches furthest comes first."""
    return [Summary._make((*row[:-1], tuple(json.loads(row[-1])))) for row in view.query(_LATEST)]


def put_summary(ledger: "Ledger", summary: Summary) -> None:

    claims = json.dumps(summary.claim_ids, separators=(",", ":"))
    ledger.append("summary", **summary._asdict() | {"claim_ids": claims})


class Part(NamedTuple):
    """A claim's part in a fact."""

    fact: int
    subject: int
    relation: str
    target: int | None
    value: str | None
    start: Instant
    stop: Instant | None
    recorded_at: Instant
    holds: bool
    starts: str | None
    stops: str | None
    claim: int
    origin: str
    said_at: Instant
    said_label: str | None
    note: int | None
    place: str | None
    claim_subject: int
    claim_target: int | None
    quote: str | None
    """Only that of a value, which may hold the label of a link."""


_PARTS = """
    SELECT f.id, f.subject_id, f.relation, f.object_id, f.value, f.valid_from, f.valid_to, f.recorded_at,
           s.holds, s.starts, s.stops, c.id, c.origin, c.said_at, c.said_label, c.note_id, c.place,
           c.subject_id, c.object_id, iif(c.object_id IS NULL, c.quote, NULL)
    FROM current_support s CROSS JOIN visible_fact f ON f.id = s.fact_id
    CROSS JOIN visible_claim c ON c.id = s.claim_id
    WHERE f.space = :in_space AND c.origin != 'inferred'
"""


def parts_in(view: View, space: str) -> list[Part]:
    """Of every fact of one space, apart from what was inferred."""
    return list(map(Part._make, view.query(_PARTS, in_space=space)))


def parts_of(view: View, space: str, claims: Iterable[int]) -> list[Part]:
    """A claim that was retracted, withdrawn, overruled or undone has none."""
    sql = f"{_PARTS} AND s.claim_id IN (SELECT value FROM json_each(:ids))"
    return list(map(Part._make, view.query(sql, in_space=space, ids=as_list(claims))))


def spaces_with_facts(view: View) -> list[str]:
    return [space for (space,) in view.query("SELECT DISTINCT space FROM visible_fact")]


def last_written(view: View, until: Instant) -> Instant | None:
    sql = "SELECT said_at FROM live_passage WHERE said_at <= :until ORDER BY said_at DESC LIMIT 1"
    return next((at for (at,) in view.query(sql, until=until)), None)


def sources_recorded_since(view: View, since: Instant) -> list[int]:
    """A passage of each note and each conversation that has new text."""
    sql = """SELECT max(id) FROM current_passage WHERE recorded_at > :since
             GROUP BY source_id, note_id, conversation"""
    return [passage for (passage,) in view.query(sql, since=since)]


_LEARNT = """
    SELECT f.id FROM current_fact f
    WHERE f.relation NOT IN (SELECT value FROM json_each(:without)) AND f.valid_from <= :last AND {}
    AND f.id NOT IN (SELECT s.fact_id FROM premise m CROSS JOIN current_support s ON s.claim_id = m.claim_id)
    ORDER BY max(f.valid_from, coalesce(f.valid_to, 0)) DESC, f.id DESC LIMIT :limit
"""
_RECORDED = """f.recorded_at > :since AND EXISTS (  -- and not merely filed anew by a merge
    SELECT 1 FROM current_support s JOIN visible_claim c ON c.id = s.claim_id
    LEFT JOIN visible_decision d ON d.claim_id = c.id
    WHERE s.fact_id = f.id AND (c.recorded_at > :since OR d.recorded_at > :since)
)"""
_SAID = """(f.valid_from >= :first OR f.valid_to BETWEEN :first AND :last OR f.id IN (
    SELECT s.fact_id FROM live_claim c CROSS JOIN current_support s ON s.claim_id = c.id
    WHERE c.said_at BETWEEN :first AND :last AND (c.start_at IS NOT NULL OR c.to_at IS NOT NULL)
))"""


def facts_learnt(
    view: View, period: Period, since: Instant | None, without: frozenset[str], limit: int
) -> list[int]:
    """The stated facts recorded since an instant, or else changed or dated in a period. The latest first."""
    sql = _LEARNT.format(_SAID if since is None else _RECORDED)
    times = {"first": period.start, "last": period.last, "since": since}
    return [fact for (fact,) in view.query(sql, without=as_list(without), limit=limit, **times)]
