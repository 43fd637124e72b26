"""Replaying a vault's commits."""

from collections.abc import Iterator
from contextlib import closing

from graphmem.core.dates import DAY, Instant
from graphmem.core.statements import Skip
from graphmem.ingest.vault.mirror import Mirror, Revision, Version
from graphmem.sources.vault.files import Listing
from graphmem.sources.vault.git import Change, Commit, Repository

_CLOCK_SLACK = DAY


def replay(mirror: Mirror, repository: Repository, commits: list[Commit], listing: Listing) -> None:
    whole, now = mirror.state.whole, mirror.job.ledger.view.now
    wanted = [
        change.blob
        for commit in commits
        for change in commit.changes
        if change.blob and mirror.is_read(change.path)
    ]
    if whole.commit_time is None and commits:
        whole.commit_time = next((commit.time for commit in commits if commit.time <= now), now)
    deleted_early = set(whole.deleted_early)
    with closing(repository.blobs(wanted)) as blobs:
        for done, commit in enumerate(commits):
            mirror.job.progress("Replaying history", done, len(commits))
            whole.commit_time = _landing_time(commit.time, whole.commit_time or 0, now)
            revision = Revision(whole.commit_time, commit.author)
            for change in commit.changes:
                version = _version(mirror, revision.at, commit, change, blobs) if change.blob else None
                _add_change(mirror, revision, change, version, listing, deleted_early)
            mirror.leave_out_erased(revision)
            mirror.find_renames(revision)
            mirror.apply(revision)
            for path in revision.written:
                tracked = mirror.state.files[path]
                tracked.stamp, tracked.uncommitted = None, False
    whole.commit, whole.shallow = repository.head, repository.is_shallow
    whole.deleted_early = sorted(deleted_early)


def _landing_time(authored: Instant, previous: Instant, now: Instant) -> Instant:
    """A commit never comes before its parent, and one from the future must not drag the rest after it."""
    return previous if authored > now + _CLOCK_SLACK else max(min(authored, now), previous)


def _add_change(
    mirror: Mirror,
    revision: Revision,
    change: Change,
    version: Version | None,
    listing: Listing,
    deleted_early: set[str],
) -> None:
    path, files = change.path, mirror.state.files
    leaving = change.old_path if version else path
    deleted_early.discard(leaving)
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
    mirror: Mirror, at: Instant, commit: Commit, change: Change, blobs: Iterator[bytes | str]
) -> Version:
    if not mirror.is_read(change.path):
        return mirror.unread_version(change.path, at)
    content = next(blobs)
    if isinstance(content, bytes):
        return mirror.version(change.path, content, at)
    mirror.job.result.skipped.append(Skip(f"{change.path} in commit {commit.id[:8]}", content))
    return Version(at, problem=content)


def _is_ahead(mirror: Mirror, path: str, at: Instant, listing: Listing) -> bool:
    """An earlier import read the file from disk, and what it saw is newer than this commit's version."""
    tracked = mirror.state.files.get(path)
    if not (tracked and tracked.uncommitted and path in listing.files):
        return False
    return listing.files[path].stamp == tracked.stamp or at < (tracked.edited_at or at)
