"""`backup` and `export`: writing a copy of the store, and what it may replace."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from graphmem.core import errors
from graphmem.core.errors import InputError, StoreError
from graphmem.core.keeping import SavedFile
from graphmem.core.statements import Skip
from graphmem.maintenance import check, copying, dump, graphml
from graphmem.maintenance.dump import Dump
from graphmem.store import migrate
from graphmem.store.atomic_write import draft_of
from graphmem.store.database import Database
from graphmem.store.scope import Scope
from graphmem.store.store import Store
from graphmem.store.view import View

_SIDE_FILES = ("-wal", "-shm", "-journal")


@contextmanager
def writing(path: Path, store: Path, force: bool, is_earlier_one: Callable[[Path], bool]) -> Iterator[Path]:
    """A draft that becomes `path`. Unless forced, it replaces only a file that it makes needless."""
    target = Path(os.path.realpath(path))
    with errors.writing(path):
        _refuse_unfit(path, target, store.resolve())
        if target.exists() and target.stat().st_size and not (force or is_earlier_one(target)):
            raise InputError(
                f"{path} is there already, and is no earlier copy of this kind from this store; "
                "it was left as it is. --force replaces it"
            )
        with draft_of(target) as draft:
            yield draft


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
            if not check.is_readable(copy):  # it must not take the place of a good one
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


FORMATS = ("dump", "graphml")


def export(store: Store, path: Path, format_name: str | None, force: bool) -> SavedFile:
    format_name = format_name or ("graphml" if path.suffix.lower() == ".graphml" else "dump")
    if format_name not in FORMATS:
        raise InputError(f'unknown format "{format_name}"; use one of: {", ".join(FORMATS)}')
    with store.read() as view:
        if format_name == "graphml":
            with writing(path, store.path, force, graphml.is_ours) as draft:
                graphml.write(view, draft)
            return SavedFile(str(path), "graphml", path.stat().st_size, store.space)
        with writing(path, store.path, force, lambda old: _is_earlier_dump(old, view)) as draft:
            _write_dump(view, draft)
        why = "some rows refer to rows that are gone, so this dump will not import; run `graphmem check`"
        warnings = [Skip(str(store.path), why)] if copying.has_broken_references(view) else []
    return SavedFile(str(path), "dump", path.stat().st_size, store.space, warnings)


def _write_dump(view: View, path: Path) -> None:
    space = view.scope.space
    with (
        copying.contents_of(view.database, space) as contents,
        path.open("w", encoding="utf-8", newline="\n") as file,
    ):
        last_run = max(contents.runs().items(), default=(None, None))
        file.write(dump.heading_line(dump.Heading(migrate.FORMAT_VERSION, space, *last_run)))
        counts: Counter[str] = Counter()
        for table, rows in contents.tables():
            for row in rows:
                file.write(dump.row_line(table.name, table.columns, row))
                counts[table.name] += 1
        file.write(dump.ending_line(counts, contents.last_ids()))


def _is_earlier_dump(path: Path, view: View) -> bool:
    try:
        with closing(Dump(path)) as old:
            _, space, last_run, began = old.heading
    except InputError:
        return False
    return space == view.scope.space and copying.runs_of(view.database).get(last_run or 0) == began
