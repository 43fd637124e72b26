"""A long import commits in steps, so that other writers get their turn. A short one is one transaction."""

import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from threading import Event
from typing import TYPE_CHECKING

from graphmem.store.ledger import Ledger
from graphmem.store.runs import last_stamp, list_runs
from graphmem.store.store import Run
from graphmem.store.unfinished import UNFINISHED, Unfinished, unfinished_import

if TYPE_CHECKING:
    from graphmem.store.tables import Source

STEP_SECONDS = 1.0
STEP_BACKLOG = 24_000
"""Deriving and indexing that much is reckoned to take a step's whole time. In a large store, less does."""
_MOST_SHORTENED = 8
"""Some of a commit's cost does not shrink with its step, as when one timeline is very long."""
_SMALL_BACKLOG = 200
_GAP_SECONDS = 0.02
_MOST_GAPS = 15
"""While others keep writing, the gap is drawn out, so that a queue of them gets through."""


class StartOverError(Exception):
    """Leave the transaction, call `take_over`, and begin again."""


class Steps:
    """The import of one source. Between its steps others may write anything, short of an erase."""

    def __init__(self, run: Run, held: ExitStack) -> None:
        self.run = run
        self.found: Unfinished | None = None
        """The mark of an import that was cut off, which this one finishes."""
        self.is_resumable = True
        self.hides_notes = False
        self.after_others: list[Callable[[], None]] = []
        """Called when someone else has written between two steps, to drop what was cached."""
        self.has_committed = False
        self._held = held
        self._has_lock = self._has_taken_over = self._has_company = False
        self._seconds_for_one = 0.0
        """What each claim of its backlog cost the last commit."""

    def begin(self, ledger: Ledger, source: "Source") -> None:
        self._ledger, self._source, self._source_id = ledger, source, source.id
        mark = unfinished_import(ledger.view, source.id)
        if mark and not self._has_taken_over:
            raise StartOverError
        self.found = self._mark = mark if self._has_lock else None
        _, self.since, self.is_resumable, self.hides_notes = self.found or (0, ledger.stamp, True, False)
        self._deadline = time.monotonic() + STEP_SECONDS

    def take_over(self) -> None:
        """Go on under the run of the import that was cut off, so that one undo takes all of it back."""
        self._has_taken_over = True
        # Messages and claims are looked up one by one, so two imports of them can go side by side.
        if not self._lock(wait=self._source.format == "vault"):
            return
        with self.run.store.read() as view:
            mark = unfinished_import(view, self._source_id)
            runs = list_runs(view, mark.run) if mark else []
        for cut_off in runs:
            if (cut_off.command, cut_off.space) == ("import", self.run.space):
                if self.run.command != "import" or self.run.result.run:
                    self.run = self.run.part("import")
                self.run.result.run = cut_off.id

    def _lock(self, wait: bool) -> bool:
        """It is held from the first step on, and so tells an import that is going from a dead one."""
        if not self._has_lock:
            self._has_lock = self._held.enter_context(self.run.store.lock(f"import-{self._source_id}", wait))
        return self._has_lock

    def end(self) -> None:
        if self._mark:
            self._ledger.move_cursor(self._source_id, UNFINISHED, None)

    def give_way(self, save: Callable[[], None] | None = None) -> None:
        """Commit, if a step is due. `save` first brings the source's cursors in line with what is stored."""
        # Shorter steps slow the import, so they are only for when someone else is writing too.
        reckoned, measured = STEP_SECONDS / STEP_BACKLOG, self._seconds_for_one if self._has_company else 0
        to_finish = self._ledger.backlog * min(max(reckoned, measured), _MOST_SHORTENED * reckoned)
        if time.monotonic() + to_finish >= self._deadline and self._commit(save):
            self._go_on()

    @contextmanager
    def aside(self, save: Callable[[], None] | None = None) -> Iterator[None]:
        """For slow work that does not touch the store. The write lock is let go if it lasts."""
        is_over = Event()

        def commit_when_due() -> bool:
            if is_over.wait(self._deadline - time.monotonic()):
                return False
            with _quick_thread_switches():
                return self._commit(save)

        # Deriving in a second thread would fight this one for the interpreter.
        has_let_go = self._ledger.backlog > _SMALL_BACKLOG and self._commit(save)
        with ThreadPoolExecutor(1) as timer:
            late = None if has_let_go else timer.submit(commit_when_due)
            try:
                yield
            finally:
                is_over.set()
        if has_let_go or (late and late.result()):
            self._go_on()

    def _commit(self, save: Callable[[], None] | None = None) -> bool:
        if self.run.is_dry or not (self._lock(wait=False) or self._source.format != "vault"):
            return False
        if save:
            save()
        mark = Unfinished(self._ledger.run, self.since, self.is_resumable or bool(save), self.hides_notes)
        if self._has_lock and mark != self._mark:
            self._mark = mark
            self._ledger.move_cursor(self._source_id, UNFINISHED, mark.stored)
        began, backlog = time.monotonic(), max(self._ledger.backlog, _SMALL_BACKLOG)
        self.run.commit(self._ledger)
        self.has_committed, self._committed_at = True, time.monotonic()
        self._seconds_for_one = (self._committed_at - began) / backlog
        return True

    def _go_on(self) -> None:
        database, stamp = self._ledger.view.database, self._ledger.stamp
        for gap in range(_MOST_GAPS):
            database.pause(_GAP_SECONDS - (0 if gap else time.monotonic() - self._committed_at))
            if stamp == (stamp := last_stamp(database)):
                break
        if self.run.go_on(self._ledger):
            self._has_company = True
            for forget in self.after_others:
                forget()
        self._deadline = time.monotonic() + STEP_SECONDS


@contextmanager
def _quick_thread_switches() -> Iterator[None]:
    """Each read of a file by one thread restarts another's 5 ms wait for the interpreter, and starves it."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(0.0001)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)
