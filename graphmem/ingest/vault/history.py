"""Replaying a vault's commits."""

from collections.abc import Iterator
from contextlib import closing

from graphmem.core.dates import DAY, Instant
from graphmem.core.statements import Skip
from graphmem.ingest.vault.mirror import Mirror, Revision, Version
from graphmem.sources.vault.files import Listing
from graphmem.sources.vault.git import Change, Commit, Log, Repository

_CLOCK_SLACK = DAY


def replay(mirror: Mirror, repository: Repository, log: Log, listing: Listing) -> None:
    whole, now = mirror.state.whole, mirror.job.ledger.view.now
    wanted = [
        change.blob
        for commit in log.commits
        for change in commit.changes
        if change.blob and mirror.is_read(change.path)
    ]
    with closing(repository.blobs(wanted)) as blobs:
        for done, commit in enumerate(log.commits):
            mirror.job.progress("Replaying history", done, len(log.commits))
            whole.commit_time = _landing_time(commit.time, whole.commit_time, now)
            revision = Revision(whole.commit_time, commit.author)
            for change in commit.changes:
                _add_change(mirror, revision, commit, change, blobs, listing)
            mirror.find_renames(revision, by_likeness=not log.knows_renames)
            mirror.apply(revision)
            for path in revision.written:
                tracked = mirror.state.files[path]
                tracked.stamp, tracked.uncommitted = None, False
    whole.commit, whole.shallow = repository.head, repository.is_shallow


def _landing_time(authored: Instant, previous: Instant | None, now: Instant) -> Instant:
    """A commit never comes before its parent, and one from the future must not drag the rest after it."""
    if previous is None:
        return min(authored, now)
    return previous if authored > now + _CLOCK_SLACK else max(min(authored, now), previous)


def _add_change(
    mirror: Mirror,
    revision: Revision,
    commit: Commit,
    change: Change,
    blobs: Iterator[bytes | None],
    listing: Listing,
) -> None:
    path, blob, old_path = change
    files, deleted_early = mirror.state.files, mirror.state.whole.deleted_early
    version = _version(mirror, revision.at, commit, change, blobs) if blob else None
    leaving = old_path if blob else path
    if leaving in deleted_early:
        deleted_early.remove(leaving)
    if leaving in files and not _is_ahead(mirror, leaving, revision.at, listing):
        if version and path not in files:
            revision.moved[leaving] = path
        else:
            revision.removed.add(leaving)
    if version is None or (path in deleted_early and path not in listing.files):
        return
    if path in files and version.digest and version.digest == files[path].digest:
        files[path].uncommitted = False
        mirror.state.touched.add(path)
    elif not _is_ahead(mirror, path, revision.at, listing):
        revision.written[path] = version


def _version(
    mirror: Mirror, at: Instant, commit: Commit, change: Change, blobs: Iterator[bytes | None]
) -> Version:
    if not mirror.is_read(change.path):
        return mirror.unread_version(change.path, at)
    content = next(blobs)
    if content is not None:
        return mirror.version(change.path, content, at)
    why = "git does not have this version whole, or it is too large"
    mirror.job.result.skipped.append(Skip(f"{change.path} in commit {commit.id[:8]}", why))
    return Version(at, problem=why)


def _is_ahead(mirror: Mirror, path: str, at: Instant, listing: Listing) -> bool:
    """An earlier import read the file from disk, and what it saw is newer than this commit's version."""
    tracked = mirror.state.files.get(path)
    if not (tracked and tracked.uncommitted):
        return False
    untouched_since = path in listing.files and listing.files[path].stamp == tracked.stamp
    return untouched_since or at < (tracked.edited_at or at)
