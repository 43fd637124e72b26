"""One `consolidate`: whether there is enough to read, and whether live, in a batch or through files."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from graphmem.consolidate import message_batches, packing, queries, queue, request_files, sent_requests
from graphmem.consolidate.inputs import Again
from graphmem.consolidate.live_requests import LiveRequests
from graphmem.consolidate.requests import Extractor
from graphmem.consolidate.selection import Selection
from graphmem.core.consolidation import ConsolidateResult
from graphmem.core.errors import InputError, ModelError, StoreError
from graphmem.core.progress import Progress
from graphmem.core.statements import Skip
from graphmem.core.wording import counted
from graphmem.models.budget import Budget, BudgetError, Spending
from graphmem.models.client import ModelClient
from graphmem.models.protocol import NoModelError
from graphmem.privacy.filter import PrivacyFilter
from graphmem.privacy.private_notes import rule_warnings
from graphmem.settings import Settings
from graphmem.store.passages import add_reading
from graphmem.store.store import Run
from graphmem.store.unfinished import hiding_imports
from graphmem.store.view import View


@dataclass(frozen=True, slots=True)
class ConsolidateOptions:
    all: bool = False
    dry_run: bool = False
    max_cost: float | None = None
    limit: int | None = None
    batch: bool = False
    retry: bool = False
    requests: Path | None = None
    replies: Path | None = None
    only: Selection = field(default_factory=Selection)
    redo: bool = False

    def __post_init__(self) -> None:
        if (self.requests or self.replies) and (self.batch or self.dry_run):
            raise InputError("request and reply files go with neither a batch nor a dry run")
        if self.requests and self.replies and self.requests.resolve() == self.replies.resolve():
            raise InputError("the requests would be written over the replies; name two files")

    def budget(self, settings: Settings) -> Budget:
        return Budget(settings.consolidate.max_cost if self.max_cost is None else self.max_cost, self.limit)

    @property
    def waits_for_more(self) -> bool:
        """Writing requests to a file costs nothing, so there is nothing to save by waiting."""
        return not (self.all or self.retry or self.requests or self.redo or self.only != Selection())


def consolidate(
    run: Run,
    settings: Settings,
    options: ConsolidateOptions,
    progress: Progress,
    client: ModelClient | None = None,
) -> ConsolidateResult:
    """A `client` that is given brings its own budget, in place of the one in the options."""
    client = client or ModelClient(run.store, settings, options.budget(settings))
    extractor = Extractor(run, settings, client, options.retry, progress)
    run.store.database()  # a store that does not exist is an error before any other
    run.stop_at_an_erase()
    with run.store.read() as view:
        options.only.among(view, [])  # a mistyped folder is an error before anything is written
        for mark in hiding_imports(view).values():  # its notes' names would be masked in all that is read
            raise StoreError(
                f"the import of a vault (run {mark.run}) is not done; let it end, or import again"
            )
    if options.redo and not (options.dry_run or options.replies):
        _mark_to_redo(extractor, options)
    if options.replies:
        request_files.read(extractor, options.replies)
    if options.requests:
        request_files.write(extractor, options.requests, _due(extractor, options) or (), options.limit)
    if not (options.replies or options.requests):
        spent = (_estimate if options.dry_run else _ask)(extractor, options)
        _record_spending(extractor.result, client, spent)
    if extractor.result.run is None and not options.dry_run:
        with run.write(create=False):
            pass  # a writing command is a run, even with nothing to write
    _count_what_is_left(extractor)
    return extractor.result


def _to_redo(view: View, options: ConsolidateOptions) -> list[queries.Waiting]:
    return options.only.among(view, queries.read_passages(view, PrivacyFilter(view)))


def _mark_to_redo(extractor: Extractor, options: ConsolidateOptions) -> None:
    """They wait like new ones, so a run that is cut short can be gone on with."""
    if not options.requests:
        _connect(extractor, options)
    with extractor.run.write(create=False) as ledger:
        for passage in _to_redo(ledger.view.within(extractor.run.store.space), options):
            add_reading(ledger, passage.id, "redo")


def _due(extractor: Extractor, options: ConsolidateOptions) -> Iterator[queue.Batch] | None:
    """The batches to read now; None if nothing waits, or too little to be worth a request."""
    store, settings, result = extractor.run.store, extractor.settings, extractor.result
    with store.read() as view:
        out = sent_requests.passages_of(sent_requests.in_batches(view))
        waiting = options.only.among(view, queries.pending(view, PrivacyFilter(view), options.retry))
        if options.redo and options.dry_run:
            every = {each.id: each._replace(again=Again()) for each in (*waiting, *_to_redo(view, options))}
            waiting = sorted(every.values(), key=lambda each: each.said_at)
    new, follow_ups = _split(waiting, out)
    result.exchanges = queue.count_exchanges(new)
    if new and result.exchanges < settings.consolidate.wait_for and options.waits_for_more:
        result.stopped, new = "wait_for", []
    if not (new or follow_ups):
        return None
    extractor.total = result.read + result.followed_up + len(new) + len(follow_ups)
    extractor.show_progress()
    size = settings.consolidate.request_size or packing.BUDGET
    return chain(
        queue.in_batches(store, follow_ups, size * packing.FOLLOW_UP_SCALE, options.retry),
        queue.in_batches(store, new, size, options.retry),
    )


def _split(
    waiting: list[queries.Waiting], out: set[int]
) -> tuple[list[queries.Waiting], list[queries.Waiting]]:
    """Those to read, and those to follow up. A follow-up waits until all that was said before it is read."""
    new, follow_ups, unread_in = [], [], set()
    for passage in waiting:
        if passage.again.why != "follow-up" or passage.id in out:
            unread_in.add(passage.space)
            new += [passage] * (passage.id not in out)
        elif passage.space not in unread_in:
            follow_ups.append(passage)
    return queue.in_reading_order(new), queue.in_reading_order(follow_ups)


def _estimate(extractor: Extractor, options: ConsolidateOptions) -> Spending:
    client, extractor.is_estimate = extractor.client, True
    due = extractor.prepare_all(_due(extractor, options) or (), client.model)
    total, is_limited = client.estimate((pending.request for pending in due), batch=options.batch)
    if is_limited:
        extractor.result.stopped = "limit"
    return total


def _ask(extractor: Extractor, options: ConsolidateOptions) -> Spending:
    result, client = extractor.result, extractor.client
    with extractor.run.store.read() as view:
        submitted = sent_requests.in_batches(view)
    due = None if submitted else _due(extractor, options)
    if not (submitted or due):
        return client.spent
    _connect(extractor, options)
    live = LiveRequests(extractor)
    try:
        if submitted:
            message_batches.collect(extractor, live, submitted)
            live.run(iter(()))
            due = _due(extractor, options)
        if due and options.batch:
            message_batches.submit(extractor, due)
        elif due:
            live.run(due)
    except BudgetError as error:
        result.stopped = error.limit
    except ModelError as error:
        result.stopped = "error"
        result.failed.append(Skip(client.model, str(error)))
    result.warnings += client.take_warnings()
    if client.spent.cost is None and client.spent.requests:
        why = "its price is unknown, so no cap on cost applied; set input_price and output_price in [model]"
        result.warnings.append(Skip(client.model, why))
    return client.spent


def _connect(extractor: Extractor, options: ConsolidateOptions) -> None:
    try:
        extractor.client.connect()
    except NoModelError as error:
        _count_what_is_left(extractor)
        raise NoModelError(f"{counted(extractor.result.pending, 'passage')} will wait: {error}") from None
    if options.batch and not extractor.client.has_batches:
        raise ModelError("only the anthropic provider has Message Batches; run without batching")


def _record_spending(result: ConsolidateResult, client: ModelClient, spent: Spending) -> None:
    result.model, result.max_cost = client.model or None, client.budget.max_cost
    result.requests, result.cached, result.cost = spent.requests, spent.cached, spent.cost
    result.input_tokens, result.output_tokens = spent.usage.prompt_tokens, spent.usage.output_tokens


def _count_what_is_left(extractor: Extractor) -> None:
    result = extractor.result
    with extractor.run.store.read() as view:
        waiting = queries.pending(view, PrivacyFilter(view))
        result.follow_ups = sum(each.again.why == "follow-up" for each in waiting)
        result.pending = len(waiting) - result.follow_ups
        result.set_aside = queries.count_set_aside(view)
        result.warnings += rule_warnings(view)
        ids = (sent.batch_id for sent in sent_requests.in_batches(view))
        result.batches = list(dict.fromkeys(filter(None, ids)))
