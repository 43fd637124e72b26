"""Catching up with a vault's files as they are on disk."""

from graphmem.core.errors import InputError
from graphmem.core.statements import Skip
from graphmem.ingest.vault.mirror import Mirror, Revision, Version
from graphmem.sources.vault.files import DiskFile, Listing, is_note

_FEWEST_TO_ASK = 5
_SHARE_TO_ASK = 0.25


def catch_up(mirror: Mirror, listing: Listing, read_all: bool) -> None:
    files, job = mirror.state.files, mirror.job
    revision = Revision(job.ledger.view.now, removed={path for path in files if not listing.may_hold(path)})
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

    mirror.find_renames(
        revision, by_likeness=True, stamps={path: listing.files[path].stamp for path in changed}
    )
    if not job.force:
        _refuse_mass_deletion(mirror, revision)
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
    """A file's time is trusted unless it is no later than the version before, as after a restore."""
    old_paths = {new: old for old, new in revision.moved.items()}
    for path, version in revision.written.items():
        before = mirror.state.files.get(old_paths.get(path, path))
        last_change = before.edited_at if before else mirror.deleted_at(path)
        if (
            last_change is not None
            and version.at <= last_change
            and not (before and version.digest == before.digest)
        ):
            revision.written[path] = version._replace(at=revision.at)


def _refuse_mass_deletion(mirror: Mirror, revision: Revision) -> None:
    notes = sum(is_note(path) and not tracked.skipped for path, tracked in mirror.state.files.items())
    gone = sorted(path for path in revision.removed if is_note(path) and not mirror.state.files[path].skipped)
    if (len(gone) >= _FEWEST_TO_ASK and len(gone) > notes * _SHARE_TO_ASK) or len(gone) == notes > 2:
        raise InputError(
            f"{len(gone):,} of {notes:,} notes are missing from {mirror.job.path}, such as {gone[0]}. "
            "A sync may be unfinished or a disk unmounted, so nothing was changed. "
            "If they were deleted on purpose, import again with --force"
        )
