"""Where a backup or an export goes, and what it may replace."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from graphmem.core.errors import InputError
from graphmem.store.drafts import draft_of

_SIDE_FILES = ("-wal", "-shm", "-journal")


@contextmanager
def writing(path: Path, store: Path, force: bool, is_earlier_one: Callable[[Path], bool]) -> Iterator[Path]:
    """A draft that becomes `path`. Unless forced, it replaces only a file that it makes needless."""
    target = Path(os.path.realpath(path))
    try:
        _refuse_unfit(path, target, store.resolve())
        if target.exists() and target.stat().st_size and not (force or is_earlier_one(target)):
            raise InputError(
                f"{path} is there already, and is no earlier copy of this kind from this store; "
                "it was left as it is. --force replaces it"
            )
        with draft_of(target) as draft:
            yield draft
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error


def _refuse_unfit(path: Path, target: Path, store: Path) -> None:
    own_names = {f"{store}{suffix}".lower() for suffix in _SIDE_FILES}
    if str(target).lower() in own_names or (target.exists() and target.samefile(store)):
        raise InputError(f"{path} is the store itself; give another name")
    if target.is_dir():
        raise InputError(f"{path} is a folder; give a file's name")
    if str(path) == "-" or (path.exists() and not target.is_file()):
        raise InputError(f"{path} is no ordinary file; give a file's name")
    if not target.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {target.parent}")
    # SQLite would take another database's log for the new file's own.
    if log := next((suffix for suffix in _SIDE_FILES if Path(f"{target}{suffix}").exists()), None):
        raise InputError(
            f"{path} is a database in use, or has left {target.name}{log} behind; give another name"
        )
