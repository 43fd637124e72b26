"""Reading claims back from the ledger."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import tzinfo
from typing import Any, NamedTuple

from graphmem.core.claims import Claim, ObjectKey
from graphmem.core.dates import FOREVER, Instant, Period, moment, show, to_datetime
from graphmem.core.names import fold
from graphmem.core.results import ClaimRecord
from graphmem.core.statements import UNDATED, Details, Statement, Timing
from graphmem.core.timeline.retraction import Filed, Retraction, without_repeats
from graphmem.core.timeline.voiding import without_voided
from graphmem.store.database import as_list
from graphmem.store.line_numbers import lines_today
from graphmem.store.names import Naming
from graphmem.store.rules import Groups
from graphmem.store.view import View

_KEYS = (
    "SELECT DISTINCT c.space, c.subject_id, c.relation FROM premise m CROSS JOIN claim c ON c.id = m.claim_id"
)
_RESTING_ON = f"""
    {_KEYS} WHERE m.on_passage_id IN (SELECT value FROM json_each(:passages)) OR m.on_claim_id IN (
        SELECT r.id FROM json_each(:timelines) t CROSS JOIN claim r
        ON r.subject_id = json_extract(t.value, '$[0]') AND r.relation = json_extract(t.value, '$[1]')
    )
"""
_CITED = """
    SELECT m.claim_id, r.id, r.space, r.subject_id, r.relation
    FROM premise m CROSS JOIN visible_claim r ON r.id = m.on_claim_id
    WHERE m.claim_id IN (SELECT value FROM json_each(:claims))
"""

# A premise that had already left its source when it was cited was cited as history.
_PREMISES = " UNION ALL ".join(
    f"""
    SELECT m.claim_id, r.is_live, d.kind, d.at
    FROM premise m CROSS JOIN visible_{table} r ON r.id = m.on_{table}_id
    LEFT JOIN live_decision d ON d.{table}_id = r.id
         AND (d.kind IN ('retract', 'withdraw') OR (d.kind = 'lapse' AND d.recorded_at > m.recorded_at))
    WHERE m.claim_id IN (SELECT value FROM json_each(:claims))
    """
    for table in ("claim", "passage")
)


def fallen_claims(view: View, claims: Iterable[int]) -> dict[int, Instant | None]:
    """The inferred claims that have lost a premise: when the first lapsed, or None if one never counted."""
    view, listed = view.within(None), as_list(claims)
    fallen: dict[int, Instant | None] = {
        claim: None
        for claim, premise, *key in view.query(_CITED, claims=listed).fetchall()
        if premise in _voided(view, *key)
    }
    for claim, counts, decision, at in view.query(_PREMISES, claims=listed):
        if not counts or decision in ("retract", "withdraw"):
            fallen[claim] = None
        elif decision and (earliest := fallen.get(claim, at)) is not None:
            fallen[claim] = min(earliest, at)
    return fallen


def _voided(view: View, space: str, subject: int, relation: str) -> set[int]:
    """The claims of a timeline that a correction has voided. Inferred ones, which ask this, are left out."""
    entities = view.rules.entities(space)
    rows = _rows_of(view, space, [subject], relation)[entities.root(subject)]
    stated = _live(view, space, relation, [row for row in rows if row[3] != "inferred"], entities)
    kept, _ = without_voided(stated, view.rules.trusted)
    return {claim.id for claim in stated} - {claim.id for claim in kept}


def keys_resting_on(
    view: View, keys: Iterable[tuple[str, int, str]], passages: Iterable[int]
) -> list[tuple[str, int, str]]:
    """Those of the inferred claims that have a premise in one of these timelines or passages."""
    if not view.query("SELECT 1 FROM premise LIMIT 1").fetchone():  # a first import has very many keys
        return []
    timelines = (
        (member, synonym)
        for space, subject, relation in keys
        for member in view.rules.entities(space).members(subject)
        for synonym in view.rules.relations.members(relation)
    )
    return view.query(_RESTING_ON, timelines=as_list(timelines), passages=as_list(passages)).fetchall()


def keys_with_premises(view: View) -> list[tuple[str, int, str]]:
    return view.query(_KEYS).fetchall()


TIMING_COLUMNS = (
    "c.is_end, c.start_at, c.start_close, c.start_label, c.to_at, c.to_close, c.to_label, c.still"
)

DETAILS_COLUMNS = "c.sentence, c.keywords, c.reason, c.status"

_OF_SUBJECTS = f"""
    SELECT c.id, c.object_id, c.object_text, c.origin, c.said_at, c.said_label, c.is_live,
           c.recorded_at, c.source_id, c.note_id, c.place, c.passage_id, {TIMING_COLUMNS},
           d.kind, d.at, d.at_label, d.until, d.recorded_at, c.is_correction, c.subject_id
    FROM json_each(:subjects) wanted CROSS JOIN visible_claim c ON c.subject_id = wanted.value
    LEFT JOIN live_decision d ON d.claim_id = c.id
    WHERE c.relation = :relation AND c.space = :in_space AND c.doubt IS NULL
"""


def timing_from(is_end: int, *columns: Any) -> Timing:
    start_at, start_close, start_label, to_at, to_close, to_label, still = columns
    if start_at is None and to_at is None:
        return UNDATED
    start = None if start_at is None else Period(start_at, start_close, start_label)
    to = None if to_at is None else Period(to_at, to_close, to_label)
    return Timing(None, None, start, bool(still)) if is_end else Timing(start, to, None, bool(still))


def details_from(*columns: Any) -> Details | None:
    return Details(*columns) if any(columns) else None


def live_claims(view: View, space: str, subject: int, relation: str) -> list[Claim]:
    """The claims that count for one timeline, with merged entities and relations as one."""
    return live_claims_of(view, space, [subject], relation)[subject]


def live_claims_of(view: View, space: str, subjects: list[int], relation: str) -> dict[int, list[Claim]]:
    """The same for many subjects at once, of which no two are merged."""
    entities, rows_of = view.rules.entities(space), _rows_of(view, space, subjects, relation)
    return {
        subject: _live(view, space, relation, rows_of[entities.root(subject)], entities)
        for subject in subjects
    }


def _rows_of(view: View, space: str, subjects: list[int], relation: str) -> dict[int, list[Any]]:
    """By the root of each subject's merged group."""
    entities = view.rules.entities(space)
    members = as_list([member for subject in subjects for member in entities.members(subject)])
    rows_of: dict[int, list[Any]] = defaultdict(list)
    for synonym in view.rules.relations.members(relation):
        for row in view.query(_OF_SUBJECTS, subjects=members, relation=synonym, in_space=space):
            rows_of[entities.root(row[-1])].append(row)
    return rows_of


def _live(view: View, space: str, relation: str, rows: list[Any], entities: Groups[int]) -> list[Claim]:
    if len(rows) == 1 and rows[0][6] and rows[0][20] is None and rows[0][3] != "inferred":
        return [_claim(rows[0], entities)]  # live, and nothing decided
    inferred = {row[0] for row in rows if row[3] == "inferred"}
    claims: dict[int, Claim] = {}
    dead: set[int] = set()
    retracted = []
    for row in rows:
        claim = claims.get(row[0]) or claims.setdefault(row[0], _claim(row, entities))
        decision, at, label = row[20:23]
        if decision == "lapse" and (claim.lapsed is None or at < claim.lapsed.start):
            claims[claim.id] = claim._replace(lapsed=Period(at, at, label))
        if decision in ("retract", "withdraw") or not row[6]:
            dead.add(claim.id)
        if decision == "retract":
            retracted.append(row)
    for fallen, lapsed_at in (fallen_claims(view, inferred) if inferred else {}).items():
        lapsed = claims[fallen].lapsed
        if lapsed_at is None:
            dead.add(fallen)
        elif lapsed is None or lapsed_at < lapsed.start:
            claims[fallen] = claims[fallen]._replace(lapsed=moment(lapsed_at))
    if not retracted:
        return with_values_as_entities([claim for claim in claims.values() if claim.id not in dead])

    filed = {row[0]: Filed(claims[row[0]], row[7], row[8], _document(*row[8:12])) for row in rows}
    retractions = [
        Retraction(filed[row[0]], row[24], row[21], FOREVER if row[23] is None else row[23])
        for row in retracted
    ]
    alive = (entry for claim, entry in filed.items() if claim not in dead)
    return with_values_as_entities(without_repeats(alive, retractions, view.rules.kind(relation, space)))


def with_values_as_entities(claims: list[Claim]) -> list[Claim]:
    """The value "Acme" from one source and the entity Acme from another are one object, not rivals.

    A line that has lapsed stays as it was written, so that turning a word into a link changes no past fact.
    """
    if len(claims) < 2:
        return claims
    linked = (claim for claim in claims if isinstance(claim.object, int) and not claim.lapsed)
    entities: dict[ObjectKey, ObjectKey] = {fold(claim.name): claim.object for claim in linked}
    return [
        claim._replace(object=entities[claim.object])
        if claim.object in entities and not claim.lapsed
        else claim
        for claim in claims
    ]


def _claim(row: tuple[Any, ...], entities: Groups[int]) -> Claim:
    claim, object_id, text, origin, said_at, said_label = row[:6]
    key = entities.root(object_id) if object_id else fold(text)
    said, timing = Period(said_at, said_at, said_label), timing_from(*row[12:20])
    return Claim(claim, key, text, origin, said, timing, None, row[25], row[11] or 0)


def _document(
    source: int | None, note: int | None, place: str | None, passage: int | None
) -> tuple[object, ...] | None:
    return (source, note) if note else (source, place, passage) if passage else None


class StoredClaim(NamedTuple):
    """What an importer needs to recognise a claim, or to append it again."""

    id: int
    space: str
    subject_id: int
    subject_text: str
    relation: str
    object_id: int | None
    object_text: str
    said: Period
    timing: Timing
    digest: int | None
    quote: str | None
    by_model: bool
    passage_id: int | None = None
    is_correction: bool = False
    doubt: str | None = None
    details: Details | None = None

    @property
    def statement(self) -> Statement:
        edge = (self.subject_text, self.relation, self.object_text, self.object_id is None)
        return Statement(*edge, self.timing, self.quote, self.details, bool(self.is_correction), self.doubt)


_STORED = f"""
    SELECT c.id, c.space, c.subject_id, c.subject_text, c.relation, c.object_id, c.object_text,
           c.said_at, c.said_label, c.digest, c.quote, c.model IS NOT NULL, c.passage_id, c.is_correction,
           c.doubt, {DETAILS_COLUMNS}, {TIMING_COLUMNS}
"""


def _stored(view: View, rows: str, **parameters: Any) -> list[StoredClaim]:
    return [
        StoredClaim._make(
            (
                *row[:7],
                moment(row[7])._replace(label=row[8]),
                timing_from(*row[19:]),
                *row[9:15],
                details_from(*row[15:19]),
            )
        )
        for row in view.query(f"{_STORED} FROM {rows} ORDER BY c.id", **parameters)
    ]


def stored_claims(view: View, ids: Iterable[int]) -> list[StoredClaim]:
    return _stored(view, "live_claim c WHERE id IN (SELECT value FROM json_each(:ids))", ids=as_list(ids))


def said_by_note(view: View, source: int, note: int) -> list[StoredClaim]:
    """What a note still says, retracted or not: a retracted line must not look new at the next import."""
    return _stored(
        view, "current_claim c WHERE note_id = :note AND +source_id = :source", note=note, source=source
    )


def said_by_passage(view: View, passage: int) -> list[StoredClaim]:
    return _stored(view, "current_claim c WHERE passage_id = :passage", passage=passage)


_WITH_DIGESTS = """
    SELECT digest FROM live_claim WHERE digest IN (SELECT value FROM json_each(:digests)) AND note_id IS NULL
    AND +space = :in_space
"""


def known_digests(view: View, space: str, digests: Iterable[int]) -> set[int]:
    return {digest for (digest,) in view.query(_WITH_DIGESTS, digests=as_list(digests), in_space=space)}


_RECORDS = f"""
    SELECT c.id, c.subject_text, c.relation, c.object_text, c.origin, c.note_id, c.place, c.quote, c.said_at,
           c.said_label, (SELECT min(d.at) FROM live_decision d WHERE claim_id = c.id AND kind = 'lapse'),
           EXISTS (SELECT 1 FROM live_decision WHERE claim_id = c.id AND kind IN ('retract', 'withdraw')),
           c.space, c.run_id, c.line, p.message_id, p.speaker, c.model, c.is_correction, c.doubt,
           {DETAILS_COLUMNS}, {TIMING_COLUMNS}
    FROM visible_claim c LEFT JOIN passage p ON p.id = c.passage_id
    WHERE c.id IN (SELECT value FROM json_each(:ids)) ORDER BY c.said_at, c.id
"""


def claim_records(view: View, ids: Iterable[int]) -> dict[int, ClaimRecord]:
    rows = view.query(_RECORDS, ids=as_list(ids)).fetchall()
    notes = view.names.namings(row[5] for row in rows if row[5])
    moved = lines_today(view, ((row[0], row[5], row[14]) for row in rows))
    records = {}
    for row in rows:
        claim, subject, relation, text, origin, note, place, quote, said_at, said_label, lapsed_at = row[:11]
        line, is_old = moved.get(claim) or (row[14], False)
        rest: tuple[Any, ...] = (
            *row[12:14],
            line,
            *row[15:18],
            details_from(*row[20:24]),
            bool(row[18]),
            row[19],
        )
        rest += (is_old,)
        records[claim] = ClaimRecord(
            claim,
            subject,
            relation,
            text,
            dates_in_words(timing_from(*row[24:]), view.zone, row[18]),
            origin,
            source_name(notes.get(note), place),
            quote,
            to_datetime(said_at),
            show(said_at, said_label, view.zone),
            None if lapsed_at is None else to_datetime(lapsed_at),
            bool(row[11]),
            *rest,
        )
    return records


class Basis(NamedTuple):
    claims: list[int]
    passages: list[int]


def basis_of(view: View, claims: Iterable[int]) -> Basis:
    """What these drew on."""
    sql = "SELECT on_claim_id, on_passage_id FROM basis WHERE claim_id IN (SELECT value FROM json_each(:ids))"
    rows = view.query(sql, ids=as_list(claims)).fetchall()
    return Basis(
        sorted({claim for claim, _ in rows if claim}), sorted({passage for _, passage in rows if passage})
    )


def source_name(note: Naming | None, place: str | None) -> str:
    """A note's latest path, else the place that the claim or passage names itself."""
    return (note.paths[-1] if note.paths else note.title) if note else place or ""


def dates_in_words(timing: Timing, zone: tzinfo, is_correction: bool = False) -> str:
    if is_correction:
        return "was never true"
    dated = zip(("seen" if timing.seen else "from", "to", "ended"), timing[:3], strict=True)
    return " ".join(f"{word} {show(period.start, period.label, zone)}" for word, period in dated if period)
