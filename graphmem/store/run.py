"""A writing command: its transactions, and the result that they add up to."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from graphmem.core.errors import StoreError
from graphmem.core.results import RunResult
from graphmem.core.vocabulary import SHARED
from graphmem.store import migrate
from graphmem.store.conflicts import lost_in_run
from graphmem.store.database import Database
from graphmem.store.facts import facts_by_id
from graphmem.store.runs import add_to_totals, last_stamp, stamp_run
from graphmem.store.scope import Scope
from graphmem.store.store_file import StoreFile
from graphmem.store.tombstones.queries import erasure_state

if TYPE_CHECKING:
    from graphmem.store.ledger import Ledger

EXAMPLES_KEPT = 20
"""How many of a run's facts and conflicts its result spells out."""
_ERASED_MEANWHILE = "something was erased while this was going, so it stops here; run it again"


class Run:
    """One writing command. It may take several transactions; a dry run keeps none of them."""

    def __init__(self, store: StoreFile, command: str, dry_run: bool) -> None:
        self.store = store
        self.space = store.space or SHARED
        """Where it writes."""
        self.result = RunResult()
        self.command = command
        self.is_dry = dry_run
        self._last_erasure: int | None = None
        self._erasure_at_commit = 0

    def stop_at_an_erase(self) -> None:
        """For a run that holds text between its transactions: once anything is erased, it writes no more."""
        with self.store.read() as view:
            self._last_erasure, _ = erasure_state(view.database)

    @contextmanager
    def write(
        self, create: bool = True, first: Callable[[Database], None] | None = None
    ) -> Iterator["Ledger"]:
        """One transaction. Its facts are derived as it ends, and nothing is kept if it fails.

        `first` is done inside it before the run gets its id.
        """
        from graphmem.store.ledger import Ledger  # readers do without it

        zone = self.store.zone
        with self._database(create) as database, database.transaction(write=True, keep=not self.is_dry):
            if first:
                first(database)
            needs_scrubbing = self._check_erasures(database)
            now = self.store.clock()
            run, stamp = stamp_run(database, self.result.run, self.command, self.space, now)
            ledger = Ledger(self.store.view(database, Scope(), zone, now), run, stamp)
            if run == 1 and self.result.run is None:
                ledger.put_setting("tz", str(zone))
            yield ledger
            done = self._settle(ledger)
            conflicts = lost_in_run(ledger.view.within(self.store.space), run, EXAMPLES_KEPT)
        self._report(done)
        self.result.conflicts = conflicts
        if needs_scrubbing and not self.is_dry:
            self._finish_erasing(database)

    def commit(self, ledger: "Ledger") -> None:
        """Inside `write`: keep what there is so far, with its facts, and let others write until `go_on`."""
        database = ledger.view.database
        done = self._settle(ledger)
        self._erasure_at_commit, _ = erasure_state(database)
        database.commit()
        self._report(done)

    def go_on(self, ledger: "Ledger") -> bool:
        """Whether anyone else has written since `commit`."""
        database = ledger.view.database
        database.begin_again()
        if erasure_state(database)[0] != self._erasure_at_commit:
            raise StoreError(_ERASED_MEANWHILE)
        others_wrote = last_stamp(database) != ledger.stamp
        _, stamp = stamp_run(database, ledger.run, self.command, self.space, self.store.clock())
        ledger.go_on(stamp, others_wrote)
        return others_wrote

    def part(self, command: str) -> "Run":
        """Another run, which reports its skips and warnings to this one."""
        other = Run(self.store, command, self.is_dry)
        other.result.skipped, other.result.warnings = self.result.skipped, self.result.warnings
        return other

    def _check_erasures(self, database: Database) -> bool:
        """Whether the file still needs scrubbing."""
        last_erasure, needs_scrubbing = erasure_state(database)
        if self._last_erasure not in (None, last_erasure):
            raise StoreError(_ERASED_MEANWHILE)
        return needs_scrubbing

    def _settle(self, ledger: "Ledger") -> RunResult:
        """Derive the facts of a transaction, and say what it did."""
        changes, mine = ledger.finish(), ledger.view.within(self.store.space)
        add_to_totals(mine.database, ledger.run, changes.added_in, changes.retired_in)
        added = facts_by_id(mine, changes.added[:EXAMPLES_KEPT], believed_only=False)
        retired = facts_by_id(mine, changes.retired[:EXAMPLES_KEPT], believed_only=False)
        moved = {changes.redated[fact.id]: fact.id for fact in added + retired if fact.id in changes.redated}
        return RunResult(
            run=ledger.run,
            added=mine.scope.total(changes.added_in),
            retired=mine.scope.total(changes.retired_in),
            claims=mine.scope.total(ledger.claims_added),
            passages=mine.scope.total(ledger.passages_added),
            added_facts=added,
            retired_facts=retired,
            former_dates={
                moved[old.id]: old.when for old in facts_by_id(mine, [*moved], believed_only=False)
            },
        )

    def _report(self, done: RunResult) -> None:
        result = self.result
        if result.run is None:
            result.warnings += [each for each in self.store.sync_warnings if each not in result.warnings]
        result.run = None if self.is_dry else done.run
        result.added += done.added
        result.retired += done.retired
        result.claims += done.claims
        result.passages += done.passages
        result.added_facts = (result.added_facts + done.added_facts)[:EXAMPLES_KEPT]
        result.retired_facts = (result.retired_facts + done.retired_facts)[:EXAMPLES_KEPT]
        result.former_dates |= done.former_dates

    def _finish_erasing(self, database: Database) -> None:
        from graphmem.store.tombstones import scrubbing

        try:
            scrubbing.scrub(database)
        except StoreError as error:
            if (warning := scrubbing.unfinished(database, error)) not in self.result.warnings:
                self.result.warnings.append(warning)

    @contextmanager
    def _database(self, create: bool) -> Iterator[Database]:
        if self.is_dry and create and not migrate.exists(self.store.path):
            with closing(migrate.open_database(None, create=True)) as scratch:
                yield scratch
        else:
            yield self.store.database(create)
