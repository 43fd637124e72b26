"""Reading a vault afresh, after an undo, under new rules, or when more of its history has turned up."""

from functools import cache

from graphmem.core.names import is_note
from graphmem.store.import_job import ImportJob
from graphmem.store.names import Naming, namings_of
from graphmem.store.scope import Scope
from graphmem.store.sources import file_spaces, withdraw_all
from graphmem.vault.commit_times import landing_times
from graphmem.vault.files import Listing
from graphmem.vault.git import Commit
from graphmem.vault.queries import refile_lapsed, refile_titles
from graphmem.vault.revisions import refuse_mass_deletion
from graphmem.vault.state import TrackedFile, VaultState
from graphmem.vault.sync import VaultSync


def _files_ever(job: ImportJob) -> list[tuple[Naming, str]]:
    spaces = file_spaces(job.ledger.view, job.source.id)
    namings = namings_of(job.ledger.view.database, Scope(), spaces).values()
    return [(naming, spaces[naming.id]) for naming in namings if not naming.absorbed]


def withdraw_history(job: ImportJob, commits: list[Commit]) -> None:
    """Take back what a replay of these commits will say again. Of a note that git ignores, nothing."""
    start = landing_times(commits, None, job.ledger.view.now)[0]
    in_git = {change.path for commit in commits for change in commit.changes}
    files = namings_of(job.ledger.view.database, Scope(), file_spaces(job.ledger.view, job.source.id))
    for naming in files.values():
        if not in_git.isdisjoint(naming.paths):
            withdraw_all(job.ledger, job.source.id, naming.id, keep_lapsed_by=start)
            job.steps.give_way()


def forget_files(job: ImportJob, state: VaultState, deleted_too: bool) -> dict[int, tuple[Naming, str]]:
    """Free every file's entity to be met again. Returns how each was known, and its space."""
    ledger, source = job.ledger, job.source.id
    forgotten = {
        naming.id: (naming, space) for naming, space in _files_ever(job) if naming.path or deleted_too
    }
    for naming, space in forgotten.values():
        for (_, giver), alias in naming.aliases.items():
            if giver == source:
                ledger.name(naming.id, "unalias", alias, space, source)
        ledger.name(naming.id, "gone", naming.paths[-1], space, source)
    state.forget_files()
    return forgotten


def settle_forgotten(
    sync: VaultSync, forgotten: dict[int, tuple[Naming, str]], listing: Listing, replayed: bool
) -> None:
    """A file that was not met again is either the one now at its path, or has been deleted."""
    if not forgotten:
        return
    job, files = sync.job, sync.state.files
    now = namings_of(job.ledger.view.database, Scope(), forgotten)
    unmet = [
        (before, before.path, space)
        for entity, (before, space) in forgotten.items()
        if before.path and len(now[entity].paths) == len(before.paths)
    ]
    missing = listing.missing(path for _, path, _ in unmet)
    if not replayed:
        notes = sum(is_note(naming.paths[-1]) for naming, _ in forgotten.values())
        refuse_mass_deletion(job, set(filter(is_note, missing)), notes)
    for naming, path, space in unmet:
        if path in missing:
            sync.remove(path, TrackedFile(naming.id, space), job.ledger.view.now)
        elif path not in files:  # it is there, but out of sight for now
            files[path] = TrackedFile(naming.id, space)
            sync.identities.place(path, files[path], sync.placer.place(path), moved=True)
        elif files[path].entity:
            sync.remove(path, TrackedFile(naming.id, space), job.ledger.view.now)
            sync.identities.absorb([naming], files[path])


def refile_the_past(sync: VaultSync) -> None:
    """A note that is put in a space, or excluded, takes its earlier versions and its name with it."""
    job, files = sync.job, sync.state.files
    paths = {naming.id: naming.paths[-1] for naming, _ in _files_ever(job)}

    @cache
    def space_of(note: int, heading: str | None) -> str | None:
        if note not in paths:
            return job.source.space
        path = paths[note]
        if sync.placer.excludes(path):
            return None
        types = files[path].types if path in files else ()
        return sync.placer.place(path, types, heading.split(" > ") if heading else ()).space

    job.steps.give_way()
    refile_lapsed(job.ledger, job.source.id, job.source.space, space_of)
    spaces = {
        file.entity: file.space for file in files.values() if file.entity and file.space and not file.skipped
    }
    for naming, space in _files_ever(job):
        if naming.path is None and naming.deletions:
            wanted = space_of(naming.id, None) if space == job.source.space else space
            if wanted != space:
                job.ledger.name(naming.id, "gone", paths[naming.id], space, job.source.id)
            if wanted:
                spaces[naming.id] = wanted
            if wanted and wanted != space:
                for at, path in naming.deletions:
                    job.ledger.name(naming.id, "path", path, wanted, job.source.id)
                    job.ledger.name(naming.id, "gone", path, wanted, job.source.id, at)
    job.steps.give_way()
    refile_titles(job.ledger, spaces, paths.keys())
