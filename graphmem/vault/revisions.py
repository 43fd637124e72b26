"""Turning the files on disk, and a vault's commits, into revisions to apply."""

from collections.abc import Collection, Iterator
from contextlib import closing, nullcontext, suppress

from graphmem.core.dates import Instant
from graphmem.core.errors import InputError
from graphmem.core.names import is_note
from graphmem.core.statements import Skip
from graphmem.store.import_job import ImportJob
from graphmem.text.decoding import decode
from graphmem.vault.commit_times import landing_times
from graphmem.vault.files import DiskFile, Listing
from graphmem.vault.git import Change, Commit, Repository
from graphmem.vault.obsidian_settings import IGNORED
from graphmem.vault.parallel_reading import read_all, read_history
from graphmem.vault.private_files import says_private
from graphmem.vault.reading import NoteInGit, NoteOnDisk
from graphmem.vault.sync import VaultSync
from graphmem.vault.versions import Revision, Version

_MANY_NOTES, _MANY_BYTES = 200, 2_000_000
_FEWEST_TO_ASK = 5
_SHARE_TO_ASK = 0.25


def catch_up(sync: VaultSync, listing: Listing, again: bool) -> None:
    files, job = sync.state.files, sync.job
    whole = sync.state.whole
    previous = whole.read_at if whole.commit_time is None else whole.commit_time
    revision = Revision(job.ledger.view.now, removed=listing.missing(files), previous=previous)
    changed = [
        path
        for path, file in listing.files.items()
        if again or path not in files or files[path].stamp != file.stamp
    ]
    revision.written = _versions_on_disk(sync, {path: listing.files[path] for path in changed}, again)
    sync.filter.revision(revision, sync.state)
    sync.find_renames(revision, stamps={path: listing.files[path].stamp for path in changed})
    notes = {path for path, tracked in files.items() if is_note(path) and not tracked.skipped}
    refuse_mass_deletion(job, revision.removed & notes, len(notes))
    known_digests = {path: files[path].digest for path in changed if path in files}
    _date_edits(sync, revision)
    _date_copies(sync, revision, listing)
    sync.apply(revision)

    for path in changed:
        tracked, written = files[path], revision.written.get(path)
        if written and written.problem:
            job.result.skipped.append(Skip(path, written.problem))
        tracked.stamp = None if written and written.problem else listing.files[path].stamp
        if written and (path not in known_digests or written.digest != known_digests[path]):
            tracked.uncommitted = True
        sync.state.touched.add(path)
    if revision.written or revision.removed:
        whole.read_at = revision.at
    whole.listing = listing.fingerprint if all(files[path].stamp for path in changed) else None
    if whole.commit:
        whole.deleted_early = sorted(
            {*whole.deleted_early, *revision.removed, *revision.moved} - listing.files.keys()
        )


def _versions_on_disk(sync: VaultSync, files: dict[str, DiskFile], again: bool) -> dict[str, Version]:
    view, versions, notes = sync.job.ledger.view, {}, []
    for path, file in files.items():
        at, tracked = min(file.modified, view.now), sync.state.files.get(path)
        versions[path] = version = sync.skipping.unread_version(path, at)
        if is_note(path) and not version.skipped:
            notes.append(
                NoteOnDisk(path, file, at, view.zone, tracked.digest if tracked and not again else None)
            )
        elif version.skipped == IGNORED and is_note(path) and not sync.placer.excludes(path):
            with suppress(InputError):
                versions[path] = version._replace(
                    private=says_private(sync.job, sync.placer, path, file.read(), view.zone)
                )
    is_slow = len(notes) > _MANY_NOTES or sum(note.file.size for note in notes) > _MANY_BYTES
    with sync.job.steps.aside(sync.save) if is_slow else nullcontext(), closing(read_all(notes)) as read:
        for done, (note, version) in enumerate(zip(notes, read, strict=True)):
            sync.job.progress("Reading notes", done, len(notes))
            versions[note.path] = version
    return {path: version for path, version in versions.items() if version.note or version.digest is None}


def _date_edits(sync: VaultSync, revision: Revision) -> None:
    """A file's time is trusted unless it is no later than the version before, as after a move."""
    old_paths = {new: old for old, new in revision.moved.items()}
    for path, version in revision.written.items():
        before = sync.state.files.get(old_paths.get(path, path))
        last_change = before.edited_at if before else sync.identities.deleted_at(path)
        is_same = before is not None and version.digest == before.digest
        if (is_same and path in old_paths) or (
            not is_same and last_change is not None and version.at <= last_change
        ):
            revision.written[path] = version._replace(at=revision.at)


def _date_copies(sync: VaultSync, revision: Revision, listing: Listing) -> None:
    """Finder and Explorer give a copy the time of its original, which says nothing of when it was made."""
    files = sync.state.files
    new = revision.written.keys() - files.keys() - set(revision.moved.values())
    originals = {each.digest: path for path, each in files.items() if each.sections} if new else {}
    for path in new:
        version = revision.written[path]
        if version.digest and (original := originals.get(version.digest)):
            on_disk = listing.files.get(original)
            if version.at <= (files[original].edited_at or 0) or (on_disk and version.at == on_disk.modified):
                revision.written[path] = version._replace(at=revision.at)


def refuse_mass_deletion(job: ImportJob, gone: Collection[str], notes: int) -> None:
    is_large_share = len(gone) >= _FEWEST_TO_ASK and len(gone) > notes * _SHARE_TO_ASK
    if not job.force and (is_large_share or len(gone) == notes > 2):
        which = f"{len(gone):,} of {notes:,} notes are missing from {job.path}, such as {min(gone)}"
        raise InputError(
            f"{f'many notes are missing from {job.path}' if job.reader.space else which}. "
            "A sync may be unfinished or a disk unmounted, so none was taken for deleted. "
            "If they were deleted on purpose, import again with --force"
        )


def replay(sync: VaultSync, repository: Repository, commits: list[Commit], listing: Listing) -> None:
    whole, view = sync.state.whole, sync.job.ledger.view
    times = landing_times(commits, whole.commit_time, view.now)
    files = [
        NoteInGit(change.path, change.blob, at)
        for commit, at in zip(commits, times, strict=True)
        for change in commit.changes
        if change.blob
    ]
    deleted_early, steps = set(whole.deleted_early), sync.job.steps
    with (
        closing(
            read_history(repository, view.zone, [each for each in files if sync.skipping.is_read(each.path)])
        ) as notes,
        closing(
            repository.blobs([each.blob for each in files if sync.skipping.is_template(each.path)])
        ) as templates,
    ):
        for done, (commit, at) in enumerate(zip(commits, times, strict=True)):
            sync.job.progress("Replaying history", done, len(commits))
            with steps.aside(sync.save) if len(commit.changes) > _MANY_NOTES else nullcontext():
                versions = [
                    _committed_version(sync, at, commit, change, notes, templates) if change.blob else None
                    for change in commit.changes
                ]
            revision = Revision(at, commit.author, previous=whole.commit_time)
            if whole.commit_time is None:
                whole.first_commit_time = at
            for change, version in zip(commit.changes, versions, strict=True):
                _add_change(sync, revision, change, version, listing, deleted_early)
            sync.filter.revision(revision, sync.state)
            sync.find_renames(revision)
            sync.apply(revision)
            for path in revision.written:
                tracked = sync.state.files[path]
                tracked.stamp, tracked.uncommitted = None, False
            whole.commit, whole.commit_time, whole.shallow = commit.id, at, repository.is_shallow
            if len(deleted_early) < len(whole.deleted_early):
                whole.deleted_early = sorted(deleted_early)
            steps.give_way(sync.save)
    whole.commit, whole.shallow = repository.head, repository.is_shallow


def _add_change(
    sync: VaultSync,
    revision: Revision,
    change: Change,
    version: Version | None,
    listing: Listing,
    deleted_early: set[str],
) -> None:
    path, files = change.path, sync.state.files
    leaving = change.old_path if version else path
    deleted_early.discard(leaving)
    if leaving in files and not _is_ahead(sync, leaving, revision.at, listing):
        if version and path not in files:
            revision.moved[leaving] = path
        else:
            revision.removed.add(leaving)
    if version is None or (path in deleted_early and path not in listing.files):
        return
    if path in files and version.digest and version.digest == files[path].digest:
        files[path].uncommitted = False
        sync.state.touched.add(path)
    elif not _is_ahead(sync, path, revision.at, listing):
        revision.written[path] = version


def _committed_version(
    sync: VaultSync,
    at: Instant,
    commit: Commit,
    change: Change,
    notes: Iterator[Version | str],
    templates: Iterator[bytes | str],
) -> Version:
    if sync.skipping.is_template(change.path) and isinstance(template := next(templates), bytes):
        with suppress(InputError):
            sync.holders.old_templates.append(decode(template).text)
    if not sync.skipping.is_read(change.path):
        return sync.skipping.unread_version(change.path, at)
    read = next(notes)
    if isinstance(read, Version):
        return read
    sync.job.result.skipped.append(Skip(f"{change.path} in commit {commit.id[:8]}", read))
    return Version(at, problem=read)


def _is_ahead(sync: VaultSync, path: str, at: Instant, listing: Listing) -> bool:
    """An earlier import read the file from disk, and what it saw is newer than this commit's version."""
    tracked = sync.state.files.get(path)
    if not (tracked and tracked.uncommitted and path in listing.files):
        return False
    return listing.files[path].stamp == tracked.stamp or at < (tracked.edited_at or at)
