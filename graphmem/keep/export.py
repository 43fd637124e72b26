"""`export`: the whole store as text, or its graph for other programs."""

from collections import Counter
from contextlib import closing
from pathlib import Path

from graphmem.core import dump_format
from graphmem.core.errors import InputError
from graphmem.core.keeping import SavedFile
from graphmem.core.statements import Skip
from graphmem.keep import graphml
from graphmem.keep.destination import writing
from graphmem.sources.dump import Dump
from graphmem.store import copying, migrate
from graphmem.store.store import Store
from graphmem.store.view import View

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
        file.write(dump_format.heading_line(dump_format.Heading(migrate.FORMAT_VERSION, space, *last_run)))
        counts: Counter[str] = Counter()
        for table, rows in contents.tables():
            for row in rows:
                file.write(dump_format.row_line(table.name, table.columns, row))
                counts[table.name] += 1
        file.write(dump_format.ending_line(counts, contents.last_ids()))


def _is_earlier_dump(path: Path, view: View) -> bool:
    try:
        with closing(Dump(path)) as old:
            _, space, last_run, began = old.heading
    except InputError:
        return False
    return space == view.scope.space and copying.runs_of(view.database).get(last_run or 0) == began
