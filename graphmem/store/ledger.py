"""Appending to the ledger, inside one transaction of one run.

Whatever is appended loses the words that were erased in its space. If the row itself was erased, it is
left out, and the method returns None.
"""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple
from typing import TYPE_CHECKING, Any, Literal

from graphmem.core.dates import Instant, Period
from graphmem.core.line_dates import ALL_NEW, LineDates
from graphmem.core.statements import Details, Provenance, Statement
from graphmem.core.vocabulary import Kind
from graphmem.store import search_index
from graphmem.store.bulk import NULL
from graphmem.store.claims import basis_of, keys_resting_on, keys_with_premises, known_digests, stored_claims
from graphmem.store.derivation import Changes, Deriver, FreshClaims, Key, keys_touched_by
from graphmem.store.entity_ledger import EntityLedger
from graphmem.store.row_filter import MessageRow
from graphmem.store.rules import TimelineRules
from graphmem.store.runs import switch_runs
from graphmem.store.view import View

if TYPE_CHECKING:
    from graphmem.store import tables

ClaimDecision = Literal["lapse", "withdraw", "retract", "dismiss"]
"""
lapse     its source stopped saying it
withdraw  its source corrected it, so it never counted
retract   someone said that it was never true, which also keeps repeats of it out
dismiss   its conflict has been seen
"""

PairDecision = Literal["merge", "part", "distinct", "propose"]
"""`part` ends the merge of that very pair, and leaves the rest of its run standing."""


_STAMP = ("run_id", "recorded_at")
_CLAIM_COLUMNS = (
    *(*_STAMP, "space", "origin", "said_at", "said_label"),
    *("subject_id", "subject_text", "relation", "object_id", "object_text", "quote", "is_end", "still"),
    *("start_at", "start_close", "start_label", "to_at", "to_close", "to_label"),
    *Provenance._fields[3:],
)
_MODELS_CLAIM_COLUMNS = (
    *_CLAIM_COLUMNS,
    "sentence",
    "keywords",
    "reason",
    "status",
    "doubt",
    "is_correction",
)
_NO_PERIOD = (NULL, NULL, NULL)
_INDEXED = ("passage", "claim", "name")
_LAST_IDS = "SELECT " + ", ".join(
    f"(SELECT coalesce(max(id), 0) FROM {table})" for table in ("entity", *_INDEXED)
)
_HAS_PASSAGE = "SELECT 1 FROM current_passage WHERE digest = :digest AND space = :in_space"
_COST_OF_A_DECISION = 3
_CHARACTERS_TO_A_CLAIM = 100
_COMPACT_JSON = json.JSONEncoder(separators=(",", ":"))


class Ledger(EntityLedger):
    """Its `view` sees every space, and each row as soon as it is written. Facts follow at `finish`."""

    def __init__(self, view: View, run: int, stamp: Instant) -> None:
        super().__init__(view, run, stamp)
        self._own_facts: list[range] = []
        self._begin(stamp)
        self._forget_claims()

    def _forget_claims(self) -> None:
        self._fresh = FreshClaims()
        self._last_entity: int = self._last_with_facts

    def _begin(self, stamp: Instant) -> None:
        self.stamp = stamp
        self.claims_added: Counter[str] = Counter()
        self.passages_added: Counter[str] = Counter()
        """Both by space."""
        self.backlog = 0
        """About how much `finish` has to do, in claims."""
        self._keys: set[Key] = set()
        self._ended_passages: list[int] = []
        self._rules_before: TimelineRules | None = None
        self._last_with_facts, *self._last_indexed = self._database.execute(_LAST_IDS).fetchone()

    def go_on(self, stamp: Instant, others_wrote: bool) -> None:
        """In the next transaction of an import that commits in steps."""
        self._begin(stamp)
        if others_wrote:
            self.view.rules = TimelineRules.load(self._database, self.view.scope)
            self._forget_names()
        if others_wrote or self._fresh.is_full:
            self._forget_claims()

    def is_new(self, entity: int) -> bool:
        """Whether this ledger made it, and nobody else can have used it."""
        return entity > self._last_entity

    def append(self, table: str, **values: Any) -> int:
        if table == "claim" or "claim_id" in values:
            self._fresh.give_up()
        return self._insert(table, **self.filter.columns(table, values))

    def _insert(self, table: str, **values: Any) -> int:
        return self._database.insert(table, run_id=self.run, recorded_at=self.stamp, **values)

    def finish(self) -> Changes:
        """Derive every key that was touched, once, and index the new text."""
        if self._rules_before:
            self._keys |= keys_touched_by(self.view, self._rules_before)
        if self._keys or self._ended_passages:
            self._keys.update(keys_resting_on(self.view, self._keys, self._ended_passages))
        deriver = Deriver(self.view, self.stamp, self._fresh, self._own_facts)
        deriver.derive(self._keys, first_new_entity=self._last_with_facts + 1)
        search_index.add_rows_after(self._database, *self._last_indexed)
        return deriver.changes

    @contextmanager
    def rewriting(self, keys: list[Key]) -> Iterator[None]:
        """For an erase, which changes rows under `keys` and indexes all that is left."""
        yield
        self._keys.update(keys)
        _, *self._last_indexed = self._database.execute(_LAST_IDS).fetchone()
        self._reload_rules()

    # Merges

    def decide_pair(self, kind: PairDecision, entity: int, other: int, space: str) -> int:
        if kind == "merge":
            self._keep_rules()
            self.view.rules.add_merge(space, entity, other)
        return self.append("decision", kind=kind, space=space, entity_id=entity, other_id=other)

    def part(self, entity: int, other: int, space: str) -> None:
        self._keep_rules()
        self.decide_pair("part", entity, other, space)
        self._reload_rules()

    # Claims and passages

    def claim(
        self, statement: Statement, by: Provenance, subject: int | None = None, target: int | None = None
    ) -> int | None:
        """Append a claim. Its subject and object are found by name unless they are given."""
        kept = self.filter.claim(statement, by)
        if kept is None:
            return None
        given, (statement, by) = by.digest, kept
        # A redacted row is stored under a salted digest, so its importer cannot have found it.
        if by.digest != given and by.digest and known_digests(self.view, by.space, [by.digest]):
            return None
        subject = subject or self._entity(statement.subject, by.space)
        if not statement.is_value:
            target = target or self._entity(statement.object, by.space)
        self._keys.add((by.space, subject, statement.relation))
        self.claims_added[by.space] += 1
        self.backlog += 1
        start, to, ended, still = statement.timing
        # fmt: off
        row = (
            self.run, self.stamp, by.space, by.origin, by.said.start, by.said.label or NULL,
            subject, statement.subject, statement.relation, target or NULL, statement.object,
            NULL if statement.quote is None else statement.quote, 1 if ended else 0, 1 if still else 0,
            *(start or ended or _NO_PERIOD), *(to or _NO_PERIOD),
            *[NULL if value is None else value for value in by[3:]],
        )
        # fmt: on
        if statement.details or statement.doubt or statement.is_correction:
            more = (*astuple(statement.details or Details()), statement.doubt, int(statement.is_correction))
            claim = self._database.insert_row("claim", _MODELS_CLAIM_COLUMNS, (*row, *more))
        else:  # an import writes millions of these, and each column costs
            claim = self._database.insert_row("claim", _CLAIM_COLUMNS, row)
        if subject > self._last_entity:
            self._fresh.keep(claim, statement, subject, target, by)
        return claim

    def rest_on(
        self,
        claim: int | None,
        claims: Iterable[int],
        passages: Iterable[int],
        table: Literal["premise", "basis"] = "premise",
    ) -> None:
        """Record the premises or the basis of a claim, unless it was left out."""
        if claim is None:
            return
        for premise in claims:
            self.append(table, claim_id=claim, on_claim_id=premise)
        for premise in passages:
            self.append(table, claim_id=claim, on_passage_id=premise)

    def repeat_details(self, claim: int | None, of: Collection[int]) -> None:
        """Record that a claim has the details of others, so that erase and privacy reach it too."""
        claims, passages = basis_of(self.view, of)
        read_in = (each.passage_id for each in stored_claims(self.view, of) if each.passage_id)
        self.rest_on(claim, sorted({*of, *claims}), sorted({*passages, *read_in}), "basis")

    def decide_claim(
        self, kind: ClaimDecision, claim: int, at: Period | None = None, until: Instant | None = None
    ) -> None:
        """`at` is when it lapsed; for a retraction, `at` and `until` are the interval of the fact."""
        key: Key = self._database.execute(
            "SELECT space, subject_id, relation FROM claim WHERE id = ?", (claim,)
        ).fetchone()
        self._keys.add(key)
        self.backlog += _COST_OF_A_DECISION
        start, _, label = at or (None, None, None)
        self.append(
            "decision", kind=kind, space=key[0], claim_id=claim, at=start, at_label=label, until=until
        )

    def passage(
        self,
        text: str,
        digest: int,
        by: Provenance,
        for_model: bool,
        heading: str | None,
        position: int,
        line_dates: LineDates = ALL_NEW,
    ) -> int:
        """Append a section of a note."""
        columns = _passage_columns(text, digest, by, for_model, heading)
        self._count_passage(by.space, text)
        return self.append("passage", **columns, position=position, line_dates=line_dates.stored)

    def message(self, message: MessageRow, by: Provenance, heading: str | None = None) -> int | None:
        """Append a message as a passage. Its `statements` are for the caller to append as claims."""
        kept = self.filter.message(message, by.space)
        if kept is None:
            return None
        is_salted = kept.digest != message.digest
        if is_salted and self.view.query(_HAS_PASSAGE, digest=kept.digest, in_space=by.space).fetchone():
            return None
        self._count_passage(by.space, kept.text)
        return self._insert(
            "passage",
            **_passage_columns(kept.text, kept.digest, by, not message.statements, heading),
            conversation=kept.conversation,
            message_id=None if kept.id.startswith("~") else kept.id or None,
            message_key=kept.key,
            role=kept.role,
            speaker=kept.speaker,
            utc_offset=kept.utc_offset,
        )

    def _count_passage(self, space: str, text: str) -> None:
        self.passages_added[space] += 1
        self.backlog += 1 + len(text) // _CHARACTERS_TO_A_CLAIM

    def end_passage(self, passage: int, space: str, lapsed_at: Instant | None) -> None:
        """It left its source at that instant or, with None, was taken back as never said."""
        kind = "withdraw" if lapsed_at is None else "lapse"
        self._ended_passages.append(passage)
        self.append("decision", kind=kind, space=space, passage_id=passage, at=lapsed_at)

    def pair(self, passage: int, space: str, key: int, digest: int, replaced: int | None = None) -> None:
        """Note that a passage stands for both a logged message and the one that a space imports by `key`."""
        self.append(
            "twin", passage_id=passage, space=space, message_key=key, digest=digest, replaced_id=replaced
        )

    def copy(self, table: str, row: int, **changes: Any) -> int:
        """Append a row again, with some of its values changed. A claim keeps its basis."""
        values = self._database.values_of(table, row) | changes
        del values["run_id"], values["recorded_at"]
        copy = self.append(table, **values)
        if table == "claim":
            self._keys.add((values["space"], values["subject_id"], values["relation"]))
            self.rest_on(copy, *basis_of(self.view, [row]), "basis")
        return copy

    def lay_out(self, note: int, at: Instant, sections: Sequence[tuple[int, str]] | None) -> None:
        """Record which passages make up a note from an instant on; with None, that it is gone."""
        written = None if sections is None else _COMPACT_JSON.encode(sections)
        self.append("layout", note_id=note, at=at, sections=written)

    # Sources

    def save_source(self, source: "tables.Source") -> bool:
        """False if it was left out."""
        path = self.filter.source_path(source.path, source.space)
        if path is None:
            return False
        source.path = path
        with self._database.session() as session:
            session.add(source)
            session.flush()
        return True

    def move_cursor(self, source: int, key: str, value: str | None) -> None:
        self.append("cursor", source_id=source, key=key, value=value)

    # Rules

    def declare(
        self,
        relation: str,
        space: str,
        kind: Kind | None = None,
        same_as: str | None = None,
        proposed: bool = False,
    ) -> None:
        self._keep_rules()
        relation = self.filter.relation(relation, space)
        same_as = same_as and self.filter.relation(same_as, space)
        self._insert("relation", name=relation, space=space, kind=kind, same_as=same_as, proposed=proposed)
        self.view.rules.add_declaration(relation, space, kind, same_as, proposed)

    def put_setting(self, key: str, value: str) -> None:
        self._keep_rules()
        self.append("setting", key=key, value=value)
        self._reload_rules()

    def _keep_rules(self) -> None:
        self._rules_before = self._rules_before or TimelineRules.load(self._database, self.view.scope)

    def _reload_rules(self) -> None:
        self.view.rules = TimelineRules.load(self._database, self.view.scope)
        self._entities.clear()

    def undo(self, run: int, space: str) -> None:
        """Switch a run off. If it is itself an undo, the run that it switched off counts again."""
        self._keep_rules()
        self.append("decision", kind="undo", space=space, undone_run_id=run)
        self._keys.update(switch_runs(self._database, self.stamp))
        self._keys.update(keys_with_premises(self.view))
        self._reload_rules()


def _passage_columns(
    text: str, digest: int, by: Provenance, for_model: bool, heading: str | None
) -> dict[str, Any]:
    return {
        "source_id": by.source_id,
        "space": by.space,
        "origin": by.origin,
        "text": text,
        "digest": digest,
        "said_at": by.said.start,
        "said_label": by.said.label,
        "for_model": int(for_model),
        "note_id": by.note_id,
        "heading": heading,
    }
