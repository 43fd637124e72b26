"""`check`: whether the file is sound, and all that follows from the ledger does follow from it."""

from contextlib import closing, suppress

from graphmem.core.errors import DamagedStoreError, InputError
from graphmem.core.keeping import CheckResult, Problem
from graphmem.core.progress import Progress
from graphmem.core.statements import Skip
from graphmem.core.vocabulary import SHARED
from graphmem.store import checking, migrate, scrubbing, whereabouts
from graphmem.store.runs import add_to_totals
from graphmem.store.scope import Scope
from graphmem.store.store import Store
from graphmem.store.tombstones import erasure_state

_ROUNDS = 3
"""Mending the file, and then its schema, may each bring more to light."""


def check(store: Store, repair: bool, progress: Progress) -> CheckResult:
    if repair and store.space not in (None, SHARED):
        raise InputError("a repair reaches every space; run it with no --space")
    result = CheckResult(problems=_examine(store, progress))
    if repair:
        _repair(store, result, progress)
    result.ok = not result.problems
    result.warnings = whereabouts.all_warnings(store.path)
    if result.ok and _is_still_erasing(store):
        why = f"{scrubbing.UNFINISHED}. Erase again, or write anything, to finish"
        result.warnings.append(Skip(str(store.path), why))
    return result


def _examine(store: Store, progress: Progress) -> list[Problem]:
    """One snapshot, through a connection of its own, so that nobody waits."""
    try:
        with closing(migrate.open_untouched(store.path)) as database, database.transaction(keep=False):
            return checking.Examination(database, store.space, progress).problems()
    except DamagedStoreError as error:
        return [Problem("file", "SQLite cannot read it", examples=[str(error.__cause__)], repairable=False)]


def _is_still_erasing(store: Store) -> bool:
    with closing(migrate.open_untouched(store.path)) as database, database.transaction():
        _, needs_scrubbing = erasure_state(database)
    return needs_scrubbing


def _repair(store: Store, result: CheckResult, progress: Progress) -> None:
    run = store.run("check --repair")
    run.result = result
    for _ in range(_ROUNDS):
        found = result.problems
        if any(each.part in ("file", "schema") and not each.repairable for each in found):
            return
        with run.write(create=False) as ledger:
            if found:
                database, seen = ledger.view.database, Scope(store.space)
                added, retired = checking.Examination(database, None, progress).repair(found, ledger.run)
                add_to_totals(database, ledger.run, added, retired)
                result.added += seen.total(added)
                result.retired += seen.total(retired)
        result.problems = _examine(store, progress) if found else []
        left = {(each.part, each.what) for each in result.problems}
        result.repaired += [each for each in found if (each.part, each.what) not in left]
        if all(each in found for each in result.problems):
            break
    for file in whereabouts.files_open_to_others(store.path):
        with suppress(OSError):  # then the warning stays
            file.chmod(0o600)
