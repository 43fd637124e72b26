"""Importing a vault: its new commits, then whatever differs on disk."""

from pathlib import Path

from graphmem.core.dates import SECOND, moment
from graphmem.core.errors import InputError
from graphmem.core.names import digest
from graphmem.core.placement import Placer
from graphmem.core.statements import Skip
from graphmem.ingest.job import Job
from graphmem.ingest.vault.disk import catch_up
from graphmem.ingest.vault.history import replay
from graphmem.ingest.vault.mirror import Mirror
from graphmem.ingest.vault.state import WHOLE, State, Whole
from graphmem.sources.vault.files import is_note, list_files
from graphmem.sources.vault.git import Log, Repository
from graphmem.sources.vault.settings import VaultSettings
from graphmem.store import sources
from graphmem.store.claims import said_by_note
from graphmem.store.passages import passages_of_note
from graphmem.store.view import View

_SHARED_NOTES_OF_A_MOVED_VAULT = 0.5
_SAME_SITTING = 60 * SECOND


def import_vault(job: Job) -> None:
    listing = list_files(job.path)
    obsidian = VaultSettings.load(job.path)
    cursors, stale = sources.take_cursors(job.ledger, job.source.id)
    state = State(cursors)
    rules = digest(job.settings.rules, job.settings.created_from)
    has_new_rules = bool(cursors) and state.whole.rules != rules
    read_all = has_new_rules or (bool(cursors) and state.whole.obsidian_settings != obsidian.fingerprint)

    repository, log, from_the_start = _new_history(job, state.whole, again=stale or has_new_rules)
    starts_over = bool(cursors) and (stale or from_the_start)
    if starts_over:
        _start_over(job, state, log if from_the_start else None)
    mirror = Mirror(job, state, obsidian, Placer(job.settings.rules, job.source.space))
    if repository and log:
        replay(mirror, repository, log, listing)
    catch_up(mirror, listing, read_all and not starts_over)
    if starts_over:
        _lapse_untracked(job, state)
    state.whole.rules, state.whole.obsidian_settings = rules, obsidian.fingerprint
    state.save(job.ledger, job.source.id)

    skipped = (
        Skip(path, tracked.skipped)
        for path, tracked in state.files.items()
        if tracked.skipped and is_note(path)
    )
    job.result.skipped += [*listing.unseen, *sorted(skipped, key=lambda skip: skip.where)]
    job.result.warnings += obsidian.warnings
    job.result.warnings += [
        Skip(path, why) for path, reasons in sorted(mirror.warnings.items()) for why in reasons
    ]
    if not any(map(is_note, state.files)):
        job.result.warnings.append(Skip(str(job.path), "holds no notes"))


def _new_history(job: Job, whole: Whole, again: bool) -> tuple[Repository | None, Log | None, bool]:
    """The commits to replay, and whether they are the whole past, to stand in for what was read before."""

    def warn(why: str) -> None:
        job.result.warnings.append(Skip(str(job.path), why))

    try:
        repository = Repository.around(job.path) if job.source.with_history else None
        if repository is None:
            return None, None, False
        if repository.is_shallow and whole.commit is None:
            warn(
                "this is a shallow clone, so its history starts late; `git fetch --unshallow` brings the rest"
            )
        if again or whole.commit is None or (whole.shallow and not repository.is_shallow):
            log = repository.log()
            first_read = sources.first_read_at(job.ledger.view, job.source.id)
            # A repository begun after the first import knows less of the past than the store does.
            if log.commits and (first_read is None or log.commits[0].time < first_read - _SAME_SITTING):
                return repository, log, True
            if whole.commit is None:
                return repository, log, False
        if whole.commit == repository.head:
            return repository, None, False
        assert whole.commit
        if repository.has_on_main_line(whole.commit):
            return repository, repository.log(after=whole.commit), False
        warn("its git history was rewritten; what was recorded stays, and newer commits are added to it")
        log = repository.log()
        newer = [whole.commit_time is None or commit.time > whole.commit_time for commit in log.commits]
        return repository, log._replace(commits=log.commits[newer.index(True) :] if any(newer) else []), False
    except InputError as error:
        warn(f"its history was not read: {error}")
        return None, None, False


def _start_over(job: Job, state: State, history: Log | None) -> None:
    """Forget what was read. With a history to replay, also withdraw all that the replay will say again."""
    ledger, source = job.ledger, job.source.id
    for tracked in state.files.values():
        for alias in tracked.aliases:
            assert tracked.entity and tracked.space
            ledger.name(tracked.entity, "unalias", alias, tracked.space, source)
    for entity, path, space in sources.file_entities(ledger.view, source):
        ledger.name(entity, "gone", path, space, source)
    state.forget_files()
    if history:
        sources.withdraw_all(ledger, source, keep_lapsed_by=history.commits[0].time)
        state.whole = Whole()


def _lapse_untracked(job: Job, state: State) -> None:
    """After starting over, a note that was not met again has been deleted."""
    ledger, now = job.ledger, job.ledger.view.now
    for note in sources.notes_with_text(ledger.view, job.source.id) - {
        file.entity for file in state.files.values()
    }:
        for claim in said_by_note(ledger.view, job.source.id, note):
            ledger.decide_claim("lapse", claim.id, moment(now))
        for passage in passages_of_note(ledger.view, job.source.id, note):
            ledger.end_passage(passage.id, passage.space, now)


def is_moved_vault(view: View, source: sources.Source, path: Path) -> bool:
    """Whether a vault that has left its place is the one now at `path`."""
    old = Path(source.path)
    if old.is_dir() and any(map(is_note, list_files(old).files)):
        return False
    notes = {file for file in sources.cursor_keys(view, source.id) - {WHOLE} if is_note(file)}
    return (
        bool(notes)
        and len(notes & list_files(path).files.keys()) >= len(notes) * _SHARED_NOTES_OF_A_MOVED_VAULT
    )
