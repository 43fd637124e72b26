"""The steps of an import in which something has changed."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from graphmem.core.dates import SECOND
from graphmem.core.errors import InputError
from graphmem.core.names import is_note
from graphmem.core.statements import Skip
from graphmem.store import sources
from graphmem.store.import_job import ImportJob
from graphmem.vault.commit_times import CLOCK_SLACK, landing_times
from graphmem.vault.files import Listing
from graphmem.vault.filter import VaultFilter
from graphmem.vault.git import Commit, Repository
from graphmem.vault.obsidian_settings import VaultSettings
from graphmem.vault.private_files import has_private_notes
from graphmem.vault.queries import carry_retractions
from graphmem.vault.redating import keep_what_was_read
from graphmem.vault.reread import forget_files, refile_the_past, settle_forgotten, withdraw_history
from graphmem.vault.revisions import catch_up, replay
from graphmem.vault.state import DATING, VaultCursor, VaultState
from graphmem.vault.submodules import unread_histories
from graphmem.vault.sync import VaultSync

_DATED_AGAIN = "an earlier graphmem imported it, so this run has corrected the dates of its notes and lines"


class History(NamedTuple):
    repository: Repository
    commits: list[Commit]
    is_whole: bool = False
    """The commits are the whole past, and stand in for what was read before."""


def update(
    job: ImportJob,
    listing: Listing,
    obsidian: VaultSettings,
    repository: Repository | None,
    rules: int,
    vault_filter: VaultFilter,
) -> VaultCursor:
    cursors, stale = job.take_cursors()
    state, is_first = VaultState(cursors), not (cursors or stale)
    if not cursors:
        state.whole.rules, state.whole.obsidian_settings = rules, obsidian.fingerprint
    has_new_rules = state.whole.rules != rules
    has_new_settings = has_new_rules or state.whole.obsidian_settings != obsidian.fingerprint
    has_old_dates = state.whole.dating < DATING

    again = stale or has_new_rules or has_old_dates
    history = repository and _new_history(job, repository, state.whole, again)
    commits = list(map(vault_filter.commit, history.commits)) if history else []
    history = history and history._replace(commits=commits)
    if commits and not job.steps.hides_notes:
        job.steps.hides_notes = has_private_notes(job, vault_filter, listing, commits, state)
    job.steps.is_resumable = False

    start = partial(VaultSync, job, state, obsidian, vault_filter, listing)
    if history and history.is_whole and not is_first:
        sync = _replay_afresh(job, state, start, history, listing)
    else:
        forgotten = forget_files(job, state, deleted_too=False) if stale else {}
        sync = start()
        is_outdated = has_new_settings or has_old_dates
        if not (stale or is_outdated):
            sync.save = partial(state.save, job.ledger, job.source.id)
        if history:
            replay(sync, history.repository, commits, listing)
        catch_up(sync, listing, again=is_outdated)
        settle_forgotten(sync, forgotten, listing, replayed=False)

    state.whole.dating = DATING
    if has_old_dates:
        job.result.warnings.append(Skip(str(job.path), _DATED_AGAIN))
    if has_new_settings or sync.identities.changed_space or job.steps.found:
        refile_the_past(sync)
    if not is_first:
        carry_retractions(job.ledger, job.source.id)

    state.whole.rules, state.whole.obsidian_settings = rules, obsidian.fingerprint
    state.whole.skipped = dict(
        sorted((path, file.skipped) for path, file in state.files.items() if file.skipped and is_note(path))
    )
    state.save(job.ledger, job.source.id)
    if job.source.with_history:
        job.result.warnings += unread_histories(sync, commits)
    job.result.warnings += [
        Skip(path, why) for path, reasons in sorted(sync.warnings.items()) for why in reasons
    ]
    return state.whole


def _replay_afresh(
    job: ImportJob, state: VaultState, start: Callable[[], VaultSync], history: History, listing: Listing
) -> VaultSync:
    """Put the whole history in place of what earlier imports read."""
    withdraw_history(job, history.commits)
    state.whole = VaultCursor(dating=state.whole.dating)
    forgotten = forget_files(job, state, deleted_too=True)
    sync = start()
    sync.identities.replays_from_the_start = True
    replay(sync, history.repository, history.commits, listing)
    sync.identities.replays_from_the_start = False
    catch_up(sync, listing, again=False)
    settle_forgotten(sync, forgotten, listing, replayed=True)
    keep_what_was_read(job)
    return sync


def _new_history(job: ImportJob, repository: Repository, whole: VaultCursor, again: bool) -> History | None:
    def warn(why: str) -> None:
        job.result.warnings.append(Skip(str(job.path), why))

    if repository.is_shallow and whole.commit is None:
        warn("this is a shallow clone, so its history starts late; `git fetch --unshallow` brings the rest")
    try:
        if again or whole.commit is None or (whole.shallow and not repository.is_shallow):
            commits = _log(job, repository.log)
            is_whole = _is_whole_past(job, commits)
            if is_whole or whole.commit is None:
                return History(repository, commits, is_whole)
        if whole.commit == repository.head:
            return History(repository, [])
        assert whole.commit
        if repository.descends_from(whole.commit):
            commits = _log(job, partial(repository.log_since, whole.commit))
            return _without_wrong_clock(job, repository, whole, commits) or History(repository, commits)
        warn("its git history was rewritten; what was recorded stays, and newer commits are added to it")
        commits = _log(job, repository.log)
        newer = [whole.commit_time is None or commit.time > whole.commit_time for commit in commits]
        return History(repository, commits[newer.index(True) :] if any(newer) else [])
    except InputError as error:
        warn(f"its history was not read: {error}")
        return None


def _log(job: ImportJob, read: Callable[[], list[Commit]]) -> list[Commit]:
    with job.steps.aside():
        return read()


def _is_whole_past(job: ImportJob, commits: list[Commit]) -> bool:
    """A repository begun after the first import knows less of the past than the store does."""
    view = job.ledger.view
    first_read = sources.first_read_at(view, job.source.id)
    if not commits or first_read is None:
        return bool(commits)
    return landing_times(commits, None, view.now)[0] + SECOND <= first_read


def _without_wrong_clock(
    job: ImportJob, repository: Repository, whole: VaultCursor, new: list[Commit]
) -> History | None:
    """The whole history, if the new commits show that the last import believed a clock that was ahead."""
    believed = whole.commit_time
    if believed is None or all(commit.time >= believed - CLOCK_SLACK for commit in new):
        return None
    commits = _log(job, repository.log)
    times = zip(commits, landing_times(commits, None, job.ledger.view.now), strict=True)
    was_wrong = any(landed < commit.time == believed for commit, landed in times)
    return History(repository, commits, True) if was_wrong and _is_whole_past(job, commits) else None
