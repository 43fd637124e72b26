"""One dream, from taking the lock to writing the report."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict
from functools import cached_property

from graphmem.consolidate.consolidator import ConsolidateOptions, consolidate
from graphmem.consolidate.queries import count_pending
from graphmem.core.consolidation import ConsolidateResult
from graphmem.core.dreaming import DreamResult
from graphmem.core.errors import GraphmemError, ModelError
from graphmem.core.findings import Finding
from graphmem.core.names import digest
from graphmem.core.progress import Progress
from graphmem.core.results import RunResult
from graphmem.core.statements import Skip
from graphmem.core.vocabulary import SHARED
from graphmem.core.wording import counted, usd
from graphmem.dream import drift, queries
from graphmem.dream.insights import Noticed, store_insights, with_evidence, without_retracted
from graphmem.dream.model import DreamModel
from graphmem.dream.options import DreamOptions
from graphmem.dream.patterns.registry import read_across
from graphmem.dream.report.destination import Destination
from graphmem.dream.report.lines import OBSERVATIONS, shown_in_full
from graphmem.dream.reporting import write_up
from graphmem.dream.summaries import refresh
from graphmem.dream.tidy.merges import merged_so_far, tidy
from graphmem.dream.wording import word_insights
from graphmem.importing.forgetting import HOW_TO_FORGET, remembered_sources
from graphmem.importing.importer import Importer
from graphmem.models.budget import Budget, BudgetError
from graphmem.models.client import ModelClient
from graphmem.models.protocol import NoModelError
from graphmem.search.queries import vector_size
from graphmem.search.semantic import SemanticSearch
from graphmem.settings import Settings
from graphmem.store.runs import spaces_in_use
from graphmem.store.store import Store

_SHARE_TO_CONSOLIDATE = 0.9
"""Of the money and of the time, so that a backlog does not crowd out the reflection."""


def dream(
    store: Store,
    settings: Settings,
    semantic_search: SemanticSearch,
    options: DreamOptions,
    progress: Progress,
) -> DreamResult:
    store.database()  # a store that does not exist is an error before any other
    destination, budget = Destination(store, settings, options.report), options.budget(settings)
    with closing(store.rehearsal()) if options.changes_nothing else _locked(store) as target:
        steps = DreamRun(target, settings, options, budget, progress)
        steps.begin()
        try:
            if options.at is None:
                steps.refresh_sources()
                steps.consolidate()
                steps.embed(semantic_search)
                steps.tidy()
            steps.reflect()
            steps.end(destination)
        except Exception:
            with suppress(GraphmemError):  # the store itself may be what failed
                steps.record_failure()
            raise
    return steps.result


@contextmanager
def _locked(store: Store) -> Iterator[Store]:
    with store.dream_lock("another dream is running on {}"):
        yield store


class DreamRun:
    """Every step finds for itself what is left to do, so a dream that is cut off simply starts over."""

    def __init__(
        self, store: Store, settings: Settings, options: DreamOptions, budget: Budget, progress: Progress
    ) -> None:
        self._store = store
        self._settings = settings
        self._options = options
        self._budget = budget
        self._progress = progress
        self._run = store.run("dream")
        self.result = self._run.result = DreamResult()
        self._at = options.at.last if options.at else None
        self._client = ModelClient(store, settings, budget)
        self._model: DreamModel | None = None
        """Set once consolidation has found the model usable."""
        self._has_examined = False
        self._ending: queries.Step = "done"
        self._noticed: list[Noticed] = []

    def begin(self) -> None:
        with self._store.read() as view:
            self.result.run = queries.cut_off_run(view, self._run.space)
        self.result.resumed = self.result.run is not None
        with self._run.write(create=False):
            pass

    @cached_property
    def _spaces(self) -> list[str]:
        """Those that it writes in, the shared one first. Read only after the sources are refreshed."""
        if self._store.space:
            return [self._store.space]
        with self._store.read() as view:
            return list(dict.fromkeys([SHARED, *spaces_in_use(view)]))

    def _has_time(self, step: str) -> bool:
        self._progress(step, 0, None)
        if self._budget.is_out_of_time:
            self.result.left.append(f"{step} was left out: the time was up.")
            self._ending = "cut short"
            return False
        return True

    def refresh_sources(self) -> None:
        with self._store.read() as view:
            sources = remembered_sources(view)
        importer = Importer(self._run, self._settings, self._progress, history=True, force=False)
        for source in sources:
            if self._budget.is_out_of_time:
                self.result.left.append(f"{source.path} was not refreshed: the time was up.")
            elif paused := importer.why_paused(source):
                self.result.left.append(f"{source.path} was not refreshed: {paused}.")
            elif source.format == "vault" and not importer.location(source).exists():
                why = (
                    f"the vault is not there; if it has moved, import it from its new place; {HOW_TO_FORGET}"
                )
                self.result.failed.append(Skip(source.path, why))
            else:
                importer.refresh_source(source)

    def consolidate(self) -> None:
        left = self.result.left
        if not self._has_model():
            with self._store.read() as view:
                if pending := count_pending(view):
                    waiting = counted(pending, "passage was", "passages were")
                    left.append(f"No model is set up, so {waiting} not consolidated.")
        elif self._options.dry_run:
            done = self._run_consolidator()
            if done.requests:
                cost = "an unknown price" if done.cost is None else f"about {usd(done.cost)}"
                left.append(f"Consolidating would take {counted(done.requests, 'request')}, at {cost}.")
        else:
            with self._budget.reduced_to(_SHARE_TO_CONSOLIDATE):
                done = self._run_consolidator()
            _add_up(self.result, done)
            self.result.requests, self.result.cost = done.requests, done.cost
            reasons = {
                "max_cost": f"going on would have passed the dream's {usd(self._budget.max_cost)}",
                "max_time": "the time was up",
            }
            if done.stopped in reasons:
                waiting = counted(done.pending, "passage waits", "passages wait")
                left.append(f"{waiting} for the next dream: {reasons[done.stopped]}.")
            if not done.failed:
                self._model = DreamModel(self._run, self.result, self._client)

    def _has_model(self) -> bool:
        try:
            self._client.connect()
        except ModelError as error:
            if not isinstance(error, NoModelError):
                self.result.failed.append(Skip("the model", str(error)))
            return False
        return True

    def _run_consolidator(self) -> ConsolidateResult:
        """As part of the dream's run, with a result of its own."""
        part = self._store.run("dream")
        part.result.run = self.result.run
        options = ConsolidateOptions(all=True, dry_run=self._options.dry_run)
        self.result.consolidation = consolidate(part, self._settings, options, self._progress, self._client)
        return self.result.consolidation

    def embed(self, semantic_search: SemanticSearch) -> None:
        """Only in a store whose owner has begun to use vectors."""
        with self._store.read() as view:
            if self._options.dry_run or vector_size(view, self._settings.embedding.key) is None:
                return

        def progress(step: str, done: int, total: int | None) -> None:
            if self._budget.is_out_of_time and done != total:
                raise BudgetError("max_time")  # between two of the embedding's commits
            self._progress(step, done, total)

        try:
            semantic_search.embed(self._run, progress, again=False)
        except BudgetError:
            self.result.left.append("Not all that is new was embedded: the time was up.")
        except ModelError as error:
            self.result.failed.append(Skip("embedding", str(error)))

    def tidy(self) -> None:
        if self._has_time("Tidying"):
            earlier = merged_so_far(self._run) if self.result.resumed else []
            self.result.merges = earlier + tidy(self._run, self._spaces)
        if self._has_time("Summing up"):
            self.result.summaries = refresh.refresh(self._run)

    def reflect(self) -> None:
        if not self._has_time("Reading across notes"):
            return
        drifting = self._drift() if self._at is None else []
        with self._store.read() as view:
            observations, ranked = read_across(view, self._at)
            noticed = with_evidence(view, [*observations, *drifting, *ranked])
            self._noticed = without_retracted(view, noticed)
            told = queries.told(view) if self._at is None else {}
        for each in self._noticed:
            each.is_new = not each.is_among(told)
        telling = self._options.to_tell(self._noticed)
        insights = [
            each for each in shown_in_full(telling) if each.finding.kind not in OBSERVATIONS and each.is_new
        ]
        if self._at is None:
            store_insights(self._run, insights, self._noticed)
        if self._model:
            for space in sorted({each.space for each in insights if each.space}):
                word_insights(self._model, self._store, [each for each in insights if each.space == space])

    def _drift(self) -> list[Finding]:
        with self._store.read() as view:
            due = [review for space in self._spaces if (review := drift.DriftReview(view, space)).is_due]
        if due and self._model is None:
            self.result.left.append(f"No model was asked {drift.PURPOSE}.")
        answers = [review.findings(self._model) for review in due] if self._model else []
        self._has_examined = bool(answers) and None not in answers
        return [finding for found in answers for finding in found or ()]

    def end(self, destination: Destination) -> None:
        """Write the report, and only then record its findings as told."""
        result = self.result
        if self._options.changes_nothing:
            result.run = None
        if self._model:
            result.requests, result.cost = self._client.spent.requests, self._client.spent.cost
        report = write_up(self._store, self._settings, self._options, result, self._noticed)
        counts = asdict(result.snapshot) if result.snapshot else None
        is_same = report.counts_before is not None and report.counts_before[1] == counts
        has_news = any((result.failed, result.merges, result.claims, report.telling, report.the_day.has_news))
        if destination.is_named or not self._options.changes_nothing:
            path = destination.write(result.report, report.day, has_news)
            result.report_path = str(path) if path else None
        if self._options.changes_nothing:
            return
        with self._run.write(create=False) as ledger:
            reader = self._store.space
            names = {each.id for each in result.decisions if not each.claim} - set(report.asked_before)
            queries.tell(ledger, reader, {digest("asked", question) for question in names})
            queries.tell(ledger, reader, {each.digest for each in self._noticed if each.is_new})
            if self._model:
                # They quote the user, and were only kept so that a dream that is cut off does not pay twice.
                self._client.delete_replies(ledger.view, self._model.asked)
            if self._has_examined:
                queries.add_step(ledger, reader, "examined")
            queries.add_step(
                ledger, reader, "failed" if result.failed else self._ending, None if is_same else counts
            )

    def record_failure(self) -> None:
        if not self._options.changes_nothing:
            with self._run.write(create=False) as ledger:
                queries.add_step(ledger, self._store.space, "failed")


def _add_up(whole: RunResult, part: RunResult) -> None:
    counts, lists = ("added", "retired", "claims"), ("skipped", "warnings", "failed")
    for name in (*counts, *lists, "added_facts", "retired_facts"):
        setattr(whole, name, getattr(whole, name) + getattr(part, name))
    whole.warnings = list(dict.fromkeys(whole.warnings))
