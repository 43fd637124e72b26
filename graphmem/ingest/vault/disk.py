"""Catching up with a vault's files as they are on disk."""

from collections.abc import Collection

from graphmem.core.errors import InputError
from graphmem.core.statements import Skip
from graphmem.ingest.job import Job
from graphmem.ingest.vault.mirror import Mirror, Revision, Version
from graphmem.sources.vault.files import DiskFile, Listing, is_note

_FEWEST_TO_ASK = 5
_SHARE_TO_ASK = 0.25


def catch_up(mirror: Mirror, listing: Listing, read_all: bool) -> None:
    files, job = mirror.state.files, mirror.job
    revision = Revision(job.ledger.view.now, removed=listing.missing(files))
    changed = [
        path
        for path, file in listing.files.items()
        if read_all or path not in files or files[path].stamp != file.stamp
    ]
    for done, path in enumerate(changed):
        job.progress("Reading notes", done, len(changed))
        version = _version(mirror, path, listing.files[path], read_all)
        if version.note or version.digest is None:
            revision.written[path] = version

    mirror.leave_out_erased(revision)
    mirror.find_renames(revision, stamps={path: listing.files[path].stamp for path in changed})
    notes = {path for path, tracked in files.items() if is_note(path) and not tracked.skipped}
    refuse_mass_deletion(job, revision.removed & notes, len(notes))
    known_digests = {path: files[path].digest for path in changed if path in files}
    _date_edits(mirror, revision)
    mirror.apply(revision)

    for path in changed:
        tracked, written = files[path], revision.written.get(path)
        if written and written.problem:
            job.result.skipped.append(Skip(path, written.problem))
        tracked.stamp = None if written and written.problem else listing.files[path].stamp
        if written and (path not in known_digests or written.digest != known_digests[path]):
            tracked.uncommitted = True
        mirror.state.touched.add(path)
    whole = mirror.state.whole
    whole.listing = listing.fingerprint if all(files[path].stamp for path in changed) else None
    if whole.commit:
        whole.deleted_early = sorted(
            {*whole.deleted_early, *revision.removed, *revision.moved} - listing.files.keys()
        )


def _version(mirror: Mirror, path: str, file: DiskFile, read_all: bool) -> Version:
    at = min(file.modified, mirror.job.ledger.view.now)
    if not mirror.is_read(path):
        return mirror.unread_version(path, at)
    tracked = mirror.state.files.get(path)
    try:
        return mirror.version(path, file.read(), at, tracked.digest if tracked and not read_all else None)
    except InputError as error:
        return Version(at, problem=str(error))


def _date_edits(mirror: Mirror, revision: Revision) -> None:
    """A file's time is trusted unless it is no later than the version before, as after a move."""
    old_paths = {new: old for old, new in revision.moved.items()}
    for path, version in revision.written.items():
        before = mirror.state.files.get(old_paths.get(path, path))
        last_change = before.edited_at if before else mirror.identities.deleted_at(path)
        is_same = before is not None and version.digest == before.digest
        if (is_same and path in old_paths) or (
            not is_same and last_change is not None and version.at <= last_change
        ):
            revision.written[path] = version._replace(at=revision.at)


def refuse_mass_deletion(job: Job, gone: Collection[str], notes: int) -> None:
    is_large_share = len(gone) >= _FEWEST_TO_ASK and len(gone) > notes * _SHARE_TO_ASK
    if not job.force and (is_large_share or len(gone) == notes > 2):
        which = f"{len(gone):,} of {notes:,} notes are missing from {job.path}, such as {min(gone)}"
        raise InputError(
            f"{f'many notes are missing from {job.path}' if job.reader.space else which}. "
            "A sync may be unfinished or a disk unmounted, so nothing was changed. "
            "If they were deleted on purpose, import again with --force"
        )
