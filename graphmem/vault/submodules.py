"""Folders of a vault that are repositories of their own, so that its history says nothing of their notes."""

import os
from collections.abc import Iterable

from graphmem.core.names import is_note
from graphmem.core.statements import Skip
from graphmem.vault.files import paths_down_to
from graphmem.vault.git import Commit
from graphmem.vault.sync import VaultSync

_NOT_READ = "a git submodule or a repository of its own, whose history was not read"


def unread_histories(sync: VaultSync, commits: Iterable[Commit]) -> list[Skip]:
    """A warning for each such folder that the commits, or the notes just read, have to do with."""
    files = sync.state.files
    found = {change.path for commit in commits for change in commit.changes if change.is_submodule}
    read = (
        path for path in sync.state.saved_paths if path in files and is_note(path) and not files[path].skipped
    )
    parents = {sync.filter.real_path(path).rpartition("/")[0]: path.rpartition("/")[0] for path in read}
    for on_disk, known_as in parents.items():
        for folder, name in zip(paths_down_to(on_disk), paths_down_to(known_as), strict=False):
            if folder and os.path.lexists(sync.job.path / folder / ".git"):
                found.add(name)
    return [Skip(folder, _NOT_READ) for folder in sorted(found) if sync.skipping.is_read(f"{folder}/note.md")]
