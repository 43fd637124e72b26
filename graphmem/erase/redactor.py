"""Going through every stored row, to plan its deletion or redaction by the new tombstones."""

import json
from collections import defaultdict
from functools import lru_cache
from itertools import product
from typing import Any

from graphmem.core.line_dates import LineDates
from graphmem.core.names import digest, fold, note_title
from graphmem.core.statements import Details
from graphmem.core.vocabulary import ACCEPTED, ORIGINS, SHARED, TAGGED
from graphmem.erase import queries
from graphmem.erase.plan import Plan
from graphmem.erase.queries import ClaimRow, NameRow, PassageRow
from graphmem.privacy.filter import PrivacyFilter
from graphmem.store.names import name_key
from graphmem.store.tombstones.matching import Tombstones, is_redacted
from graphmem.store.tombstones.redaction import has_mark
from graphmem.text.blanks import Blank, blanked
from graphmem.vault.erased import section_blanks

_CACHED = 65_536


class Redactor:
    """Each row is left as an import with these tombstones would have written it."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.tombstones = Tombstones([plan.erasure])
        self.digests: dict[int, int] = {}
        """The new digest of each redacted passage, by its old one."""
        self.nameless: set[int] = set()
        """The entities that are left with no name."""
        self._used_in: dict[int, set[str]] = defaultdict(set)
        """The spaces that still say something of each entity."""
        self._losing_rows: set[int] = set()
        """The entities that lose a claim or a passage."""
        self.visible_claims_deleted = 0
        """Another space's inferred claims are deleted with their premises too, but are not counted."""
        self._relations_in_use: set[str] = set()
        self._lost_relations: set[tuple[int, str]] = set()
        """The run and relation of each lost claim, whose kind may have been given with it."""
        self._deleted = plan.changes.deleted
        self._blanks: dict[int, list[Blank]] = {}
        self._redact = lru_cache(_CACHED)(self.tombstones.redact)
        self._redact_name = lru_cache(_CACHED)(self.tombstones.redact_name)
        self._redact_relation = lru_cache(_CACHED)(self.tombstones.redact_relation)
        self._is_erased = lru_cache(_CACHED)(self.tombstones.is_erased)
        self._paths = {row.entity_id: row.text for row in plan.path_rows}
        self._spaces = {each.space for each in plan.passages.values()} | {
            each.space for each in plan.sources.values()
        }
        self._current_texts: dict[int | None, list[str]] = defaultdict(list)

    def rewrite(self, table: str, row: int, **values: tuple[Any, Any]) -> dict[str, Any]:
        """Takes the old and the new value of each column, and returns the changed ones."""
        changed = {column: new for column, (old, new) in values.items() if old != new}
        if changed:
            self.plan.changes.rewritten[table].setdefault(row, {}).update(changed)
        return changed

    def run(self) -> None:
        self._passages()
        self._claims()
        self._details()
        self._dependents()
        self._relations()
        self._remember_spaces_of_paths()
        self._names()

    def _passages(self) -> None:
        plan, twins = self.plan, queries.twin_rows(self.plan.view)
        for twin in twins:
            pair = {twin.passage_id, twin.replaced_id or twin.passage_id}
            for passage in pair if pair & self._deleted["passage"] else ():
                if plan.owns(plan.passages[passage].space):
                    plan.erase_message(plan.passages[passage])
        for row in plan.passages.values():
            if row.id in self._deleted["passage"]:
                continue
            if plan.owns(row.space):
                self._section(row, row.note_id) if row.note_id else self._message(row)
            if row.note_id:
                self._used_in[row.note_id].add(row.space)
        for twin in twins:
            changed = plan.changes.rewritten["passage"].get(twin.passage_id, {})
            for column in changed.keys() & {"digest", "message_key"}:
                old = getattr(twin, column)
                self.rewrite("twin", twin.id, **{column: (old, self.tombstones.salted(old))})

    def _section(self, row: PassageRow, note: int) -> None:
        path = self._paths.get(note, "")
        blanks = section_blanks(self.tombstones, path, row.text, [f"#{note}"], self.plan.view.zone)
        text = blanked(row.text, blanks)
        heading = row.heading and self._redact(row.heading)
        self.rewrite("passage", row.id, text=(row.text, text), heading=(row.heading, heading))
        line_dates = LineDates.parse(row.line_dates).moved(row.text, text)
        self.rewrite("passage", row.id, line_dates=(row.line_dates, line_dates.stored))
        if row.current:
            self._current_texts[note].append(text)
        if blanks:
            self._blanks[row.id] = blanks
            # Its digest is of the space and origin that the rules gave it, before any for its git author.
            placings = (
                each for each in product(self._spaces, ORIGINS) if digest(row.text, *each) == row.digest
            )
            self.digests[row.digest] = digest(text, *next(placings, ()))
            self.rewrite("passage", row.id, digest=(row.digest, self.digests[row.digest]))

    def _message(self, row: PassageRow) -> None:
        blanks = self._blanks[row.id] = self.tombstones.message_blanks(row.conversation or "", row.text)
        changed = self.rewrite(
            "passage",
            row.id,
            text=(row.text, blanked(row.text, blanks)),
            speaker=(row.speaker, row.speaker and self._redact(row.speaker)),
            conversation=(row.conversation, row.conversation and self._redact_name(row.conversation)),
            message_id=(row.message_id, row.message_id and self._redact_name(row.message_id)),
        )
        if changed and not has_mark(row.text, row.speaker, row.conversation, row.message_id):
            self.rewrite("passage", row.id, digest=(row.digest, self.tombstones.salted(row.digest)))
        is_renamed = changed.keys() & {"conversation", "message_id"}
        if is_renamed and row.message_key and not has_mark(row.conversation, row.message_id):
            self.rewrite(
                "passage", row.id, message_key=(row.message_key, self.tombstones.salted(row.message_key))
            )

    def _claims(self) -> None:
        """Premises come before what rests on them, so one pass does it."""
        plan, gone = self.plan, self._deleted["claim"]
        premises: dict[int, list[tuple[int | None, int | None]]] = defaultdict(list)
        for inferred, on_claim, on_passage in queries.premise_rows(plan.view):
            premises[inferred].append((on_claim, on_passage))
        # What the owner restated of a private note is private through that note, and so cannot outlast it.
        privacy = PrivacyFilter(plan.view)
        for restated, on_claim, _ in queries.basis_rows(plan.view):
            if not privacy.shows_claim(restated, None, ()):
                premises[restated].append((on_claim, None))
        touched = plan.changes.touched("passage")
        lost_quotes: set[tuple[int, str, str | None]] = set()
        for claim in plan.claims():
            quoted = (claim.subject_id, claim.said.relation, claim.said.quote)
            if (
                claim.id in gone
                or claim.passage_id in self._deleted["passage"]
                or claim.source_id in self._deleted["source"]
                or any(one in gone or other in touched for one, other in premises.get(claim.id, ()))
                or (plan.owns(claim.space) and not self._survives(claim))
            ):
                gone.add(claim.id)
                lost_quotes.add(quoted)
                self.visible_claims_deleted += plan.view.scope.sees(claim.space)
                self._losing_rows.update((claim.subject_id, claim.object_id or claim.subject_id))
                if not self._is_of_a_kept_claims_file(claim):
                    self._lost_relations.add((claim.run_id, claim.said.relation))
            else:
                if plan.owns(claim.space):
                    self._relations_in_use.add(claim.said.relation)
                    # An accepted conflict is the owner's own claim, but its quote is the erased source's.
                    if claim.place == ACCEPTED and quoted in lost_quotes:
                        self.rewrite("claim", claim.id, quote=(claim.said.quote, None))
                for entity in (claim.subject_id, claim.object_id, claim.note_id):
                    self._used_in[entity or 0].add(claim.space)

    def _details(self) -> None:
        """A model's sentence can say an erased thing in other words, so it goes whole, in any space."""
        plan = self.plan
        claims, passages = plan.changes.touched("claim"), plan.changes.touched("passage")
        built_on: dict[int, list[tuple[int | None, int | None]]] = defaultdict(list)
        for claim_id, *on in queries.basis_rows(plan.view):
            built_on[claim_id].append((on[0], on[1]))
        for claim in plan.claims():
            details, doubt = claim.said.details or Details(), claim.said.doubt
            words = f"{details.words}\n{doubt or ''}".strip()
            if not words or claim.id in self._deleted["claim"]:
                continue
            basis = [(claim.id, claim.passage_id), *built_on.get(claim.id, ())]
            is_touched = any(one in claims or other in passages for one, other in basis)
            if is_touched or (plan.owns(claim.space) and self.tombstones.blanks(words)):
                gone = {name: (getattr(details, name), None) for name in ("sentence", "keywords", "reason")}
                self.rewrite("claim", claim.id, **gone, doubt=(doubt, doubt and "its reason was erased"))

    def _is_of_a_kept_claims_file(self, claim: ClaimRow) -> bool:
        """Such a file gives a kind once, for its later lines too."""
        source = self.plan.sources.get(claim.source_id or 0)
        return source is not None and source.format == "claims" and source.id not in self._deleted["source"]

    def _survives(self, claim: ClaimRow) -> bool:
        """Whether a claim stays. If it does, its wording is redacted."""
        plan, said = self.plan, claim.said
        if plan.entities and not plan.entities.isdisjoint((claim.subject_id, claim.object_id)):
            return False
        if (claim.source_id, claim.note_id) in plan.notes or (
            said.is_value and self._is_erased(said.object, True)
        ):
            return False
        target = self._redact(said.object) if said.is_value else self._redact_name(said.object)
        quote = said.quote and self._quote(said.quote, claim.passage_id)
        if (
            claim.is_line
            and (target != said.object or quote != said.quote)
            and self._is_no_longer_in_note(claim, target)
        ):
            return False
        if claim.origin == "inferred" and (quote, target) != (said.quote, said.object):
            return False
        changed = self.rewrite(
            "claim",
            claim.id,
            subject_text=(said.subject, self._redact_name(said.subject)),
            relation=(said.relation, self._redact_relation(said.relation)),
            object_text=(said.object, target),
            quote=(said.quote, quote),
            place=(claim.place, claim.place and self._redact_name(claim.place)),
        )
        if claim.is_line and ("relation" in changed or (said.is_value and "object_text" in changed)):
            # The next reading takes it for the same line under other rules, and keeps its date.
            self.rewrite("claim", claim.id, digest=(claim.digest, None))
        elif changed and claim.digest and not claim.is_line and not is_redacted(said, claim.place):
            self.rewrite("claim", claim.id, digest=(claim.digest, self.tombstones.salted(claim.digest)))
        return True

    def _quote(self, quote: str, passage: int | None) -> str:
        """A quote is blanked exactly as its passage is, so that it can still be found there."""
        blanks = self._blanks.get(passage or 0)
        if blanks and (start := (text := self.plan.passages[passage or 0].text).find(quote)) >= 0:
            return blanked(text, blanks, start, start + len(quote))
        return self._redact(quote)

    def _is_no_longer_in_note(self, claim: ClaimRow, target: str) -> bool:
        """Whether the redacted note no longer says it, as for a link inside an erased sentence."""
        said = claim.said
        if target != said.object:
            return said.relation == TAGGED
        written = fold(said.object if said.is_value else note_title(said.object))
        own = self.plan.changes.rewritten["passage"].get(claim.passage_id or 0, {}).get("text")
        texts = (own, *self._current_texts[claim.note_id])
        return (
            own is not None
            and written in fold(said.quote or "")
            and not any(written in fold(each) for each in texts)
        )

    def _dependents(self) -> None:
        plan, view = self.plan, self.plan.view
        claims, passages = plan.changes.touched("claim"), plan.changes.touched("passage")
        for row, space, entity, cited, text in queries.summary_rows(view):
            is_about = plan.owns(space) and (entity in plan.entities or self.tombstones.blanks(text))
            if is_about or not claims.isdisjoint(json.loads(cited)):
                self._deleted["summary"].add(row)
        # Any reply may repeat a known fact that its prompt showed.
        for row, cited in queries.reply_rows(view):
            shown = [plan.passages[each] for each in json.loads(cited) if each in plan.passages]
            if plan.space is None or any(plan.owns(each.space) or each.id in passages for each in shown):
                self._deleted["reply"].add(row)
        for row, pieces in queries.request_rows(view):
            if not passages.isdisjoint(piece[0] for piece in json.loads(pieces)):
                self._deleted["request"].add(row)
        for source in plan.sources.values():
            if plan.owns(source.space) and source.id not in self._deleted["source"]:
                self.rewrite("source", source.id, path=(source.path, self._redact_name(source.path)))

    def _relations(self) -> None:
        """A relation that was declared with an erased claim is deleted, unless something else uses it."""
        rows = list(queries.relation_rows(self.plan.view))
        paired = {each for _, _, _, name, *others in rows if any(others) for each in (name, *others)}
        needed = self._relations_in_use | paired
        for row, run, space, name, same_as, distinct_from in rows:
            if not self.plan.owns(space):
                continue
            if (run, name) in self._lost_relations and name not in needed:
                self._deleted["relation"].add(row)
            else:
                old = {"name": name, "same_as": same_as, "distinct_from": distinct_from}
                new = {column: (text, text and self._redact_relation(text)) for column, text in old.items()}
                self.rewrite("relation", row, **new)

    def _remember_spaces_of_paths(self) -> None:
        """A note may be in a space by its type, which an import cannot tell from its path."""
        plan = self.plan
        for row in plan.path_rows if plan.space else ():
            if plan.owns(row.space) and self.tombstones.redact_name(row.text) != row.text:
                plan.erasure.add("placed", row.source_id, row.text)

    def _names(self) -> None:
        plan = self.plan
        deleted, merged = plan.changes.deleted["name"], plan.view.rules.entities(None)
        notes = {entity for _, entity in plan.notes}
        files = {row.entity_id for row in plan.path_rows if (row.source_id, row.entity_id) not in plan.notes}
        affected = {member for entity in self._losing_rows | notes for member in merged.members(entity)}
        for entity, rows in plan.name_rows.items():
            members = merged.members(entity)
            used_in = {space for member in members for space in self._used_in.get(member, ())}
            stays = (
                entity not in affected or not files.isdisjoint(members) or plan.view.rules.owner in members
            )
            paths = [row.text for row in rows if row.kind == "path"]
            for row in rows:
                is_needed = row.space in used_in or bool(used_in and row.space == SHARED)
                if row.source_id in plan.changes.deleted["source"]:
                    deleted.add(row.id)
                elif not plan.owns(row.space):
                    continue
                elif entity in plan.entities:
                    if not (is_needed and row.kind == "title"):  # another space's claims show it by this name
                        deleted.add(row.id)
                elif (row.source_id, entity) in plan.notes or not (stays or is_needed):
                    deleted.add(row.id)
                else:
                    # What others say of an erased note goes on under the name that they last knew.
                    is_title = entity in notes and row.kind in ("title", "untitle")
                    self._name(row, note_title(paths[-1]) if is_title else row.text)
        self.nameless = {
            entity for entity, rows in plan.name_rows.items() if all(row.id in deleted for row in rows)
        }

    def _name(self, row: NameRow, text: str) -> None:
        tombstones = self.tombstones
        kept = (
            tombstones.redact_alias(text)
            if row.kind in ("alias", "unalias")
            else tombstones.redact_name(text)
        )
        if kept is None:
            self.plan.changes.deleted["name"].add(row.id)
        elif kept != row.text:
            self.rewrite("name", row.id, text=(row.text, kept), key=(None, name_key(row.kind, kept)))
