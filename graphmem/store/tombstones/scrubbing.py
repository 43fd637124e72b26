"""Getting deleted words out of the file, its log and its side files. Each step can be done again."""

import re
from pathlib import Path
from urllib.parse import unquote

from graphmem.core.errors import StoreError
from graphmem.core.statements import Skip
from graphmem.store.atomic_write import abandoned_drafts
from graphmem.store.database import Database

PATIENCE_SECONDS = 5
"""How long an erase waits for readers to let go of the log."""

UNFINISHED = "the erased words are out of every answer, but may still be in its files"

_REPORT = re.compile(r"Dream \d{4}-\d\d-\d\d(?: (?!\(\d+\)\.md)(?P<space>.+?))?(?: \(\d+\))?\.md")
_PAGE = re.compile(r"\.page(?:\.(?P<space>.+))?\.html")
_BACKUP = re.compile(r"\.format-[^/]+\.bak(?:-wal|-shm|-journal)?")


def side_files(store: Path, space: str | None) -> list[Path]:
    """The reports, pages, copies and drafts beside a store. A space has only its own reports and page."""

    def is_own(found: re.Match[str] | None) -> bool:
        named = found and found["space"]
        return found is not None and (space is None or space in (named, unquote(named or "")))

    files: set[Path] = set()
    for path in {store.parent.resolve() / store.name, store.resolve()}:
        if space is None:
            files.update(*map(abandoned_drafts, (path.parent, Path(f"{path}.dreams"))))
        for other in path.parent.iterdir():
            ending = other.name.removeprefix(path.name) if other.name.startswith(path.name) else ""
            if ending == ".dreams" and other.is_dir():
                files |= {report for report in other.iterdir() if is_own(_REPORT.fullmatch(report.name))}
            elif is_own(_PAGE.fullmatch(ending)) or (space is None and _BACKUP.fullmatch(ending)):
                files.add(other)
    return sorted(files)


def unfinished(database: Database, error: StoreError) -> Skip:
    return Skip(str(database.path), f"{UNFINISHED}: {error}. Erase again, or write anything, to finish")


def scrub(database: Database, patience: float = 0) -> None:
    """Finish what the erasures so far have left to do, or raise a StoreError that says what is in the way."""
    with database.transaction():
        waiting = database.execute("SELECT id, space, step FROM erasure WHERE step != 'done'").fetchall()
    if not waiting or database.path is None:
        return
    last = max(erasure for erasure, _, _ in waiting)
    if spaces := {space for _, space, step in waiting if step == "deleted"}:
        try:
            for file in [file for space in spaces for file in side_files(database.path, space)]:
                file.unlink(missing_ok=True)
        except OSError as error:
            raise StoreError(f"cannot delete {error.filename}: {error.strerror}") from error
        database.compact()
        _reach(database, last, "compacted")
    if not database.empty_log(patience):
        raise StoreError(f"another program is in the middle of reading {database.path}")
    _reach(database, last, "done")


def _reach(database: Database, last: int, step: str) -> None:
    with database.transaction(write=True):
        database.execute("UPDATE erasure SET step = ? WHERE id <= ? AND step != 'done'", (step, last))
