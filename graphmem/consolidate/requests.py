"""Building the request for a batch of passages, and filing the claims in its reply."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b

from graphmem.consolidate import packing, prompt, queue, sent_requests
from graphmem.consolidate.catalog import Catalog
from graphmem.consolidate.claim_writer import ClaimWriter, WrittenClaim
from graphmem.consolidate.inputs import Passage
from graphmem.consolidate.known import known_around, shown_earlier
from graphmem.consolidate.outcomes import outcome_of
from graphmem.consolidate.queries import claims_to_redo, fit_for_context
from graphmem.consolidate.queue import as_pieces, from_pieces
from graphmem.consolidate.reply import read_reply
from graphmem.consolidate.validator.checks import Verdict, validate
from graphmem.core.consolidation import ClaimOutcome, ConsolidateResult
from graphmem.core.progress import Progress
from graphmem.core.statements import Skip
from graphmem.models.client import ModelClient
from graphmem.models.cost import estimate_tokens
from graphmem.models.protocol import ModelReply, ModelRequest
from graphmem.privacy.filter import PrivacyFilter
from graphmem.settings import Settings
from graphmem.store import tables
from graphmem.store.ledger import Ledger
from graphmem.store.passages import add_reading, passages_by_id
from graphmem.store.row_filter import ERASED
from graphmem.store.store import Run
from graphmem.store.view import View

_CHANGED = "passage_changed"
_THINKING_TOKENS = 2_000
_MOST_OUTPUT_PER_INPUT = 10
# Meant to err high: a claim with its quote and its sentence is often longer than its message.
_EXPECTED_OUTPUT_PER_INPUT = 2.0
_EXPECTED_OF_A_FOLLOW_UP = 0.5
_LEAST_KNOWN = 2_000
_LEAST_EXPECTED_OUTPUT = 200


@dataclass(frozen=True)
class PendingRequest:
    """One request, with what is needed to file its reply."""

    space: str
    batch: Sequence[Passage]
    shown: prompt.Prompt
    model: str
    reply_key: str
    """Equal for requests that are word for word the same, to the same model."""
    reply_tokens: int
    prompt_version: int = prompt.PROMPT_VERSION
    needs_follow_up: bool = False
    """It goes out with earlier requests, whose facts it cannot show."""

    @cached_property
    def request(self) -> ModelRequest:
        tokens = sum(estimate_tokens(passage.text) for passage in self.batch if not passage.context_only)
        is_follow_up = any(passage.is_follow_up for passage in self.batch)
        expected = _EXPECTED_OF_A_FOLLOW_UP if is_follow_up else _EXPECTED_OUTPUT_PER_INPUT
        return ModelRequest(
            f"r-{_hash(self.reply_key, as_pieces(self.batch))[:16]}",
            self.shown.system,
            self.shown.prompt,
            self.shown.schema,
            max_tokens=min(self.reply_tokens, _THINKING_TOKENS + _MOST_OUTPUT_PER_INPUT * tokens),
            expected_tokens=_LEAST_EXPECTED_OUTPUT + round(expected * tokens),
            check=read_reply,
            reply_key=self.reply_key,
            passages=[passage.id for passage in self.batch],
            numbered_passages=[one.text for one in self.shown.passages if not one.context_only],
            reply_tokens=self.reply_tokens,
        )

    def as_row(self, now: int, batch_id: str | None = None) -> tables.Request:
        return tables.Request(
            custom_id=self.request.custom_id,
            space=self.space,
            pieces=json.dumps(as_pieces(self.batch), separators=(",", ":")),
            reply_key=self.reply_key,
            model=self.model,
            prompt_version=self.prompt_version,
            batch_id=batch_id,
            sent_at=now,
            shown_facts=json.dumps([(fact.claims, fact.stop) for fact in self.shown.known.facts]),
            needs_follow_up=self.needs_follow_up,
        )


def _hash(*parts: object) -> str:
    return blake2b(json.dumps(parts).encode(), digest_size=16).hexdigest()


def _withdraw_earlier_reading(ledger: Ledger, pieces: Iterable[Passage]) -> None:
    for piece in pieces:
        for claim in claims_to_redo(ledger.view, piece.id, piece.again):
            ledger.decide_claim("withdraw", claim)


def _ask_for_follow_up(ledger: Ledger, verdict: Verdict, finished: Iterable[Passage]) -> None:
    """For the passages that said something, or seemed to. In a follow-up those are few, so the rounds end."""
    telling = {*verdict.unclear, *(claim.passage for claim in verdict.accepted)}
    telling.update(claim.passage for claim in verdict.rejected if claim.passage)
    for piece in finished:
        if piece.id in telling:
            add_reading(ledger, piece.id, "follow-up")


class Extractor:
    """One consolidation's requests and replies, however they travel, and the result that they add up to."""

    def __init__(
        self, run: Run, settings: Settings, client: ModelClient, with_aside: bool, progress: Progress
    ) -> None:
        self.run = run
        self.settings = settings
        self.client = client
        self.result = run.result = ConsolidateResult(run=run.result.run)
        self.with_aside = with_aside
        """Whether passages that were set aside are read too."""
        self.total: int | None = None
        """The passages that the run set out to read."""
        self.is_estimate = False
        """Nothing will be filed, so the passages need not be waiting."""
        self._progress = progress
        self._catalogs: dict[str | None, Catalog] = defaultdict(Catalog)

    def _catalog(self, view: View, privacy: PrivacyFilter) -> Catalog:
        """Of the view's space."""
        catalog = self._catalogs[view.scope.space]
        catalog.catch_up(view, privacy)
        return catalog

    def prepare(
        self, space: str, batch: Sequence[Passage], model: str, bare: bool = False
    ) -> PendingRequest | None:
        """The request for what is still to be read of a batch. A `bare` one shows nothing but that."""
        with self._as_if_unread(batch) as view:
            privacy = PrivacyFilter(view.within(space))
            unread = batch if self.is_estimate else queue.unread(view, privacy, batch, self.with_aside)
            if not unread:
                return None
            context = (
                () if bare else fit_for_context(view, privacy, (one.id for one in batch if one.context_only))
            )
            batch = [one for one in batch if (one.id in context if one.context_only else one in unread)]
            shown = self._prompt(view.within(space), privacy, batch, bare)
        key = _hash(model, prompt.PROMPT_VERSION, shown.system, shown.prompt, shown.schema)
        return PendingRequest(space, batch, shown, model, key, self.settings.consolidate.reply_tokens)

    @contextmanager
    def _as_if_unread(self, batch: Sequence[Passage]) -> Iterator[View]:
        """The store without the claims that this reading is to replace once its reply is filed."""
        if self.is_estimate or not any(piece.again.why == "redo" for piece in batch):
            with self.run.store.read() as view:
                yield view
        else:
            with Run(self.run.store, "consolidate", dry_run=True).write(create=False) as ledger:
                _withdraw_earlier_reading(ledger, batch)
                ledger.finish()
                yield ledger.view.within(self.run.store.space)

    def prepare_all(self, batches: Iterable[queue.Batch], model: str) -> Iterator[PendingRequest]:
        """Requests to go out together."""
        begun: set[str] = set()
        for space, batch in batches:
            if pending := self.prepare(space, batch, model):
                yield replace(pending, needs_follow_up=space in begun)
                begun.add(space)

    def _prompt(
        self, view: View, privacy: PrivacyFilter, batch: Sequence[Passage], bare: bool
    ) -> prompt.Prompt:
        shown = queue.filtered(view, privacy, batch)
        known = known_around(view, privacy, self._catalog(view, privacy), shown)
        size = self.settings.consolidate.request_size or packing.BUDGET
        room = max(_LEAST_KNOWN, prompt.KNOWN_BUDGET * size // packing.BUDGET)
        if any(passage.is_follow_up for passage in batch):  # less, if it has been split for a small context
            room += min(room * (packing.FOLLOW_UP_SCALE - 1), 2 * packing.size_of(batch))
        return prompt.build_request(shown, known, 0 if bare else room)

    def reopen(self, sent: tables.Request) -> PendingRequest:
        """A request that went out earlier. Its ids mean what they did then, whatever is known now."""
        with self.run.store.read() as view:
            batch = from_pieces(view, sent_requests.pieces_of(sent))
            mine = view.within(sent.space)
            shown = self._prompt(mine, PrivacyFilter(mine), batch, bare=False)
            shown = replace(shown, numbered=shown_earlier(mine, json.loads(sent.shown_facts or "[]")))
        tokens = self.settings.consolidate.reply_tokens
        return PendingRequest(
            sent.space,
            batch,
            shown,
            sent.model,
            sent.reply_key,
            tokens,
            sent.prompt_version,
            sent.needs_follow_up,
        )

    def file_reply(self, pending: PendingRequest, reply: ModelReply, *, store_reply: bool = True) -> bool:
        """File a reply in one commit; False if none of its passages waited. A bad one is a ReplyError."""
        verdict = validate(reply.text, pending.shown)
        rejected = [(one.passage, one.claim, str(one.reason)) for one in verdict.rejected]
        filed: list[WrittenClaim] = []
        with self.run.write(create=False) as ledger:
            if store_reply:
                self.client.store_reply(ledger.view, pending.request, reply)
            mine = ledger.view.within(pending.space)
            privacy = PrivacyFilter(mine)
            stored = passages_by_id(ledger.view, (passage.id for passage in pending.batch))
            unread = queue.unread(ledger.view, privacy, pending.batch, with_aside=True)
            _withdraw_earlier_reading(ledger, unread)
            catalog = self._catalog(mine, privacy)
            writer = ClaimWriter(ledger, catalog, pending.space, pending.model, pending.prompt_version)
            waited = {piece.id for piece in unread}
            for claim in verdict.accepted:
                said = claim.statement
                if claim.passage not in waited:
                    rejected.append(
                        (claim.passage, f"{said.subject} {said.relation} {said.object}", _CHANGED)
                    )
                elif (written := writer.file(claim, stored[claim.passage])) is None:
                    rejected.append((claim.passage, ERASED, "erased"))
                else:
                    filed += written
            finished = [piece for piece in unread if queue.mark(ledger, piece, stored[piece.id].text)]
            if pending.needs_follow_up:
                _ask_for_follow_up(ledger, verdict, finished)
        if not unread:
            return False

        followed_up = sum(piece.is_follow_up for piece in finished)
        self.result.followed_up += followed_up
        self.result.read += len(finished) - followed_up
        self.result.proposed_merges += writer.resolver.proposed
        with self.run.store.read() as view:
            mine = view.within(pending.space)
            for entry in filed:
                self.result.record(outcome_of(mine, entry))
        for passage, text, why in rejected:
            source = stored[passage].source if passage else None
            self.result.record(ClaimOutcome("rejected", text, source, passage, why=why))
        self.show_progress()
        return True

    def show_progress(self) -> None:
        self._progress("Reading passages", self.result.read + self.result.followed_up, self.total)

    def set_aside(self, pending: PendingRequest, why: str) -> None:
        with self.run.write(create=False) as ledger:
            for piece in queue.unread(
                ledger.view, PrivacyFilter(ledger.view), pending.batch, with_aside=True
            ):
                passage = passages_by_id(ledger.view, [piece.id])[piece.id]
                queue.mark(ledger, piece, passage.text, aside=True)
                detail = f"message {passage.message_id}" if passage.message_id else passage.heading
                where = f"{passage.source} ({detail})" if detail else passage.source
                self.result.skipped.append(Skip(where, f"set aside: {why}"))
