"""`check`: whether the file is sound, and all that follows from the ledger does follow from it."""

from contextlib import closing, suppress

from graphmem.core.errors import DamagedStoreError, InputError
from graphmem.core.keeping import CheckResult, Problem
from graphmem.core.progress import Progress
from graphmem.core.vocabulary import SHARED
from graphmem.store import checking, migrate, whereabouts
from graphmem.store.runs import add_to_totals
from graphmem.store.store import Store


def check(store: Store, repair: bool, progress: Progress) -> CheckResult:
    if repair and store.space not in (None, SHARED):
        raise InputError("a repair reaches every space; run it with no --space")
    result = CheckResult(problems=_examine(store, progress))
    if repair and not any(
        each.part in ("file", "schema") and not each.repairable for each in result.problems
    ):
        _repair(store, result, progress)
    result.ok = not result.problems
    result.warnings = whereabouts.all_warnings(store.path)
    return result


def _examine(store: Store, progress: Progress) -> list[Problem]:
    """One snapshot, through a connection of its own, so that nobody waits."""
    try:
        with closing(migrate.open_untouched(store.path)) as database, database.transaction(keep=False):
            return checking.Examination(database, store.space, progress).problems()
    except DamagedStoreError as error:
        return [Problem("file", "SQLite cannot read it", examples=[str(error.__cause__)], repairable=False)]


def _repair(store: Store, result: CheckResult, progress: Progress) -> None:
    run, found = store.run("check --repair"), result.problems
    run.result = result
    with run.write(create=False) as ledger:
        if found:
            database = ledger.view.database
            added, retired = checking.Examination(database, None, progress).repair(ledger.run)
            add_to_totals(database, ledger.run, added, retired)
            seen = ledger.view.within(store.space).scope
            result.added, result.retired = seen.total(added), seen.total(retired)
    if found:
        result.problems = _examine(store, progress)
        left = {(each.part, each.what) for each in result.problems}
        result.repaired = [each for each in found if (each.part, each.what) not in left]
    for file in whereabouts.files_open_to_others(store.path):
        with suppress(OSError):  # then the warning stays
            file.chmod(0o600)
