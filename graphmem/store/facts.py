"""Reading facts."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter
from typing import Any

from graphmem.core.dates import FOREVER, Instant, Period, to_datetime
from graphmem.core.errors import NotFoundError
from graphmem.core.results import Evidence, Fact
from graphmem.core.statements import Details
from graphmem.core.wording import interval_text
from graphmem.store.claims import DETAILS_COLUMNS, source_name
from graphmem.store.database import as_list
from graphmem.store.line_numbers import lines_today
from graphmem.store.view import View


@dataclass(frozen=True, slots=True)
class FactFilter:
    """Every part that is set must hold."""

    during: Period | None = None
    """True at any moment of it."""
    changed_during: Period | None = None
    ended_by: Instant | None = None
    subjects: Sequence[int] | None = None
    relations: Sequence[str] | None = None
    objects: Sequence[int] | None = None
    value: str | None = None
    """A folded value; with `objects`, either may match."""
    touching: Sequence[int] | None = None
    """As subject or as object."""

    def as_sql(self) -> tuple[str, dict[str, Any]]:
        """A condition on the rows of `current_fact f`, and its parameters."""
        conditions: list[str] = []
        parameters: dict[str, Any] = {}

        def among(column: str, name: str, values: Sequence[object]) -> str:
            parameters[name] = values[0] if len(values) == 1 else as_list(values)
            return (
                f"f.{column} = :{name}"
                if len(values) == 1
                else f"f.{column} IN (SELECT value FROM json_each(:{name}))"
            )

        if period := self.during or self.changed_during:
            parameters |= {"first": period.start, "last": period.last}
            conditions.append(
                "f.valid_from <= :last AND (f.valid_to IS NULL OR f.valid_to > :first)"
                if self.during
                else "(f.valid_from BETWEEN :first AND :last OR f.valid_to BETWEEN :first AND :last)"
            )
        if self.ended_by is not None:
            parameters["ended_by"] = self.ended_by
            conditions.append("f.valid_to <= :ended_by")
        if self.subjects is not None:
            conditions.append(among("subject_id", "subjects", self.subjects))
        if self.relations is not None:
            conditions.append(among("relation", "relations", self.relations))
        if self.objects is not None or self.value is not None:
            parameters["value"] = self.value
            conditions.append(
                f"({among('object_id', 'objects', self.objects or [])} OR f.value_key = :value)"
            )
        if self.touching is not None:
            either = (among(column, "touching", self.touching) for column in ("subject_id", "object_id"))
            conditions.append(f"({' OR '.join(either)})")
        return " AND ".join(conditions) or "1", parameters


def of_timeline(view: View, subject: int, relation: str, during: Period | None = None) -> FactFilter:
    """With whatever has been merged into the subject or the relation."""
    subjects, relations = view.names.merged.members(subject), view.rules.relations.members(relation)
    return FactFilter(during, subjects=subjects, relations=relations)


def of_relations(view: View, relations: Iterable[str], during: Period) -> FactFilter:
    """With their synonyms."""
    synonyms = [synonym for name in relations for synonym in view.rules.relations.members(name)]
    return FactFilter(during, relations=synonyms)


def find_facts(view: View, wanted: FactFilter) -> list[Fact]:
    condition, parameters = wanted.as_sql()
    rows = view.query(f"{_SELECT} FROM current_fact f {_EVIDENCE} WHERE {condition}", **parameters)
    return _load(view, rows, wanted.during.start if wanted.during else None)


def facts_by_id(
    view: View, ids: Sequence[int], believed_only: bool = True, on: Instant | None = None
) -> list[Fact]:
    """The facts in the order asked for. One that has been replaced comes with its last support."""
    if not ids:
        return []
    rows = view.query(
        _BY_ID.format("current_fact" if believed_only else "visible_fact"), ids=as_list(set(ids))
    )
    found = {fact.id: fact for fact in _load(view, rows, on)}
    return [found[fact] for fact in ids if fact in found]


def find_fact(view: View, fact: int) -> Fact:
    """The fact with an id, even if it has been replaced since."""
    for found in facts_by_id(view, [fact], believed_only=False):
        return found
    raise NotFoundError(f"there is no fact {fact}; `at` and `history` show the ids")


def edges(view: View, wanted: FactFilter) -> Iterable[tuple[int, int, str, int]]:
    """Id, subject, relation and object of the facts between two entities, for walking the graph."""
    condition, parameters = wanted.as_sql()
    sql = f"""SELECT id, subject_id, relation, object_id FROM current_fact f
              WHERE {condition} AND +object_id IS NOT NULL"""
    return view.query(sql, **parameters)


def has_facts(view: View, wanted: FactFilter) -> bool:
    condition, parameters = wanted.as_sql()
    sql = f"SELECT 1 FROM current_fact f WHERE {condition} LIMIT 1"
    return view.query(sql, **parameters).fetchone() is not None


def is_known_value(view: View, key: str) -> bool:
    """Whether any fact has ever had this folded value, at any record time."""
    sql = "SELECT 1 FROM visible_fact WHERE value_key = :key LIMIT 1"
    return view.query(sql, key=key).fetchone() is not None


def count_by_relation(view: View, wanted: FactFilter) -> dict[str, int]:
    condition, parameters = wanted.as_sql()
    sql = f"SELECT relation, count(*) FROM current_fact f WHERE {condition} GROUP BY relation"
    return dict(view.query(sql, **parameters))


# A support row counts at the moment asked about or, for a replaced fact, at the fact's last moment.
_MOMENT = f"min(:known, coalesce(f.replaced_at - 1, {FOREVER}))"
_SUPPORTED = f"""
    s.fact_id = f.id AND s.recorded_at <= {_MOMENT} AND (s.replaced_at IS NULL OR s.replaced_at > {_MOMENT})
"""


def stopping_claim(view: View, fact: int) -> int | None:
    sql = f"""SELECT s.claim_id FROM visible_fact f JOIN support s ON {_SUPPORTED}
              WHERE f.id = :fact AND stops > ''
    """
    return next((int(claim) for (claim,) in view.query(sql, fact=fact)), None)


_SELECT = f"""
    SELECT f.id, f.subject_id, f.relation, f.object_id, f.value, f.valid_from, f.valid_to, f.recorded_at,
           iif(f.replaced_at <= :known, f.replaced_at, NULL), f.space, s.holds, s.starts, s.stops,
           c.note_id, c.place, c.origin, c.quote, c.said_at, c.id, c.line, p.message_id,
           iif(coalesce({DETAILS_COLUMNS}) IS NULL, NULL, json_array(c.is_end, {DETAILS_COLUMNS}))
"""
_EVIDENCE = f"""
    CROSS JOIN support s ON {_SUPPORTED} CROSS JOIN claim c ON c.id = s.claim_id
    LEFT JOIN passage p ON p.id = c.passage_id AND c.note_id IS NULL
"""
_BY_ID = f"{_SELECT} FROM json_each(:ids) wanted CROSS JOIN {{}} f ON f.id = wanted.value {_EVIDENCE}"

_AS_SAID = attrgetter("said_at", "claim")
_datetime = lru_cache(maxsize=1024)(to_datetime)  # facts share their dates, and that of their run


def _load(view: View, all_rows: Iterable[Any], on: Instant | None) -> list[Fact]:
    """`on` is the date asked about, which decides whether a note deleted since still shows its path."""
    rows_of: dict[int, list[Any]] = {}
    entities: set[int] = set()
    for row in all_rows:
        rows_of.setdefault(row[0], []).append(row)
        entities.update((row[1], row[3], row[13]))
    names = view.names.namings(filter(None, entities)) if entities else {}
    moved = lines_today(view, ((row[18], row[13], row[19]) for rows in rows_of.values() for row in rows))

    facts = []
    for rows in rows_of.values():
        fact, subject, relation, target, value, start, stop, recorded_at, replaced_at, space = rows[0][:10]
        start_mark, stop_mark, sources, ending = "", None, [], None
        for row in rows:
            holds, starts, stops, note, place, origin, quote, said_at, claim, line, message, more = row[10:]
            start_mark, stop_mark = start_mark or starts, stop_mark or stops
            is_end, details = _unpacked(more) if more else (False, None)
            if holds or (is_end and stops):
                source = source_name(names.get(note), place)
                line, is_old = moved.get(claim) or (line, False)
                evidence = Evidence(
                    origin, source, quote, _datetime(said_at), claim, line, message, details, is_old
                )
                if holds:
                    sources.append(evidence)
                else:
                    ending = evidence
        sources.sort(key=_AS_SAID)
        shown_at = on if on is not None else FOREVER if stop is None else stop - 1
        facts.append(
            Fact(
                id=fact,
                subject=names[subject].title,
                relation=relation,
                object=names[target].title if target else value,
                subject_path=names[subject].path_at(shown_at),
                object_path=names[target].path_at(shown_at) if target else None,
                valid_from=_datetime(start),
                valid_to=None if stop is None else _datetime(stop),
                recorded_at=_datetime(recorded_at),
                replaced_at=None if replaced_at is None else _datetime(replaced_at),
                when=interval_text(start, start_mark, stop, stop_mark, view.zone),
                space=space,
                subject_id=subject,
                object_id=target,
                sources=sources,
                ending=ending,
            )
        )
    return facts


def _unpacked(packed: str) -> tuple[bool, Details]:
    """They come as one column, so that the many claims with no details cost next to nothing."""
    is_end, *details = json.loads(packed)
    return is_end, Details(*details)
