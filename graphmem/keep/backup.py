"""`backup`: a second store, as the first was at one moment."""

from contextlib import closing
from pathlib import Path

from graphmem.core.errors import StoreError
from graphmem.core.keeping import SavedFile
from graphmem.keep.destination import writing
from graphmem.store import checking, copying, migrate
from graphmem.store.database import Database
from graphmem.store.scope import Scope
from graphmem.store.store import Store


def back_up(store: Store, path: Path, force: bool) -> SavedFile:
    with (
        closing(migrate.open_untouched(store.path)) as database,
        writing(path, store.path, force, lambda old: _is_earlier_backup(old, database, store.space)) as draft,
    ):
        if store.space is None:
            database.copy_to(draft)
        else:
            _copy_space(database, store.space, draft)
        with closing(Database(draft, frozen=True)) as copy:
            if not checking.is_readable(copy):  # it must not take the place of a good one
                raise StoreError(f"{store.path} is damaged, so it was not backed up; run `graphmem check`")
    return SavedFile(str(path), "backup", path.stat().st_size, store.space)


def _copy_space(database: Database, space: str, draft: Path) -> None:
    with closing(migrate.scratch_in_format(migrate.FORMAT_VERSION)) as part:
        with copying.contents_of(database, space) as contents, part.transaction(write=True):
            copying.fill(part, contents)
        part.copy_to(draft)


def _is_earlier_backup(path: Path, database: Database, space: str | None) -> bool:
    """Not another store, nor a backup that has been written to, nor one that holds more spaces."""
    try:
        with closing(Database(path, frozen=True)) as old, old.transaction():
            if not migrate.version_of(old):
                return False
            runs, spaces = copying.runs_of(old), copying.spaces_held(old)
    except StoreError:
        return False
    with database.transaction():
        own_runs = copying.runs_of(database)
    return runs.items() <= own_runs.items() and all(map(Scope(space).sees, spaces))
