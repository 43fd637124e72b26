"""`import`: find what a path holds, know it again as a source, and hand it to its importer."""

import gc
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from graphmem.chats.databases import is_database_of
from graphmem.chats.formats import registry as chat_formats
from graphmem.chats.importer import import_chats
from graphmem.core.errors import InputError
from graphmem.core.names import fold, storable
from graphmem.core.progress import Progress
from graphmem.core.statements import Skip
from graphmem.core.vocabulary import SHARED
from graphmem.importing.claims import import_claims
from graphmem.importing.claims_file import is_claims_file
from graphmem.importing.forgetting import HOW_TO_FORGET, remembered_sources, take_up_again
from graphmem.importing.undone import resume, undone_import
from graphmem.maintenance.dump import is_dump
from graphmem.privacy.private_notes import rule_warnings
from graphmem.settings import Settings
from graphmem.store.import_job import ImportJob, location_of
from graphmem.store.ledger import Ledger
from graphmem.store.migrate import APPLICATION_ID
from graphmem.store.row_filter import ERASED
from graphmem.store.scope import Scope
from graphmem.store.sources import known_sources
from graphmem.store.steps import StartOverError, Steps
from graphmem.store.store import Run
from graphmem.store.tables import Source
from graphmem.vault.importer import import_vault, is_moved_vault

FORMATS = ("vault", "claims", "dump", *chat_formats.FORMATS)


class Importer:
    def __init__(self, run: Run, settings: Settings, progress: Progress, history: bool, force: bool) -> None:
        self._run = run
        self._settings = settings
        self._progress = progress
        self._history = history
        self._force = force
        self._rule_warnings: list[Skip] = []

    def import_path(self, given: Path, format_name: str | None) -> None:
        if not given.exists():
            raise InputError(f"{given} does not exist")
        path = given.resolve()
        if storable(str(path)) != str(path):
            raise InputError(f"the path {storable(str(path))} is not in UTF-8; rename it")
        format_name = _checked_format(path, format_name.lower()) if format_name else _format_of(path)
        if format_name == "dump":
            from graphmem.maintenance.restore import restore

            with _rare_cycle_collection():
                restore(self._run, path, self._progress)
            return
        store = self._run.store
        if format_name == "vault" and store.path.resolve().is_relative_to(path) and not store.sync_warnings:
            warning = "the store is inside the vault, where file sync can corrupt it"
            self._run.result.warnings.append(Skip(str(store.path), warning))

        def take_up(ledger: Ledger) -> Source | None:
            source = self._source_for(ledger, path, format_name)
            source.path, source.with_history = str(path), self._history
            if not ledger.save_source(source):
                self._run.result.skipped.append(Skip(str(path), f"{ERASED}; see `erase --lift`"))
                return None
            resume(ledger, source.id)
            take_up_again(ledger, source.id)
            return source

        self._in_steps(take_up)

    def refresh(self) -> None:
        """Import each source that is not forgotten. One that fails costs only itself, and is in `failed`."""
        with self._run.store.read() as view:
            has_sources, sources = bool(known_sources(view)), remembered_sources(view)
        if not has_sources:
            raise InputError(
                "nothing has been imported yet; give the path of a vault, a chat or a claims file"
            )
        for source in sources:
            self.refresh_source(source)
        if self._run.result.run is None:
            with self._run.write():
                pass

    def location(self, source: Source) -> Path:
        database = self._run.store.database()
        with database.transaction():
            return location_of(database, source)

    def why_paused(self, source: Source) -> str | None:
        with self._run.store.read() as view:
            run = undone_import(view, source.id)
        why = f"its import (run {run}) was undone; to read it again, import it by its path; {HOW_TO_FORGET}"
        return why if run else None

    def refresh_source(self, source: Source) -> None:
        result = self._run.result
        if why := self.why_paused(source):
            result.skipped.append(Skip(source.path, why))
            return
        if not self.location(source).exists():
            why = f"no longer there; if it has moved, import it from its new place; {HOW_TO_FORGET}"
            result.skipped.append(Skip(source.path, why))
            return
        source.with_history &= self._history
        # Another program may have deleted it since the sources were listed.
        is_there = "SELECT 1 FROM visible_source WHERE id = :id"
        try:
            self._in_steps(lambda ledger: ledger.view.query(is_there, id=source.id).fetchone() and source)
        except InputError as error:
            result.failed.append(Skip(source.path, str(error)))

    def _in_steps(self, find: Callable[[Ledger], Source | None]) -> None:
        with _rare_cycle_collection(), ExitStack() as held:
            steps = Steps(self._run, held)
            while True:
                try:
                    with steps.run.write() as ledger:
                        if source := find(ledger):
                            steps.begin(ledger, source)
                            self._import(ledger, source, steps)
                            steps.end()
                    return
                except StartOverError:
                    steps.take_over()
                except InputError as error:
                    if not steps.has_committed:
                        raise
                    run = steps.run.result.run
                    kept = f"What was read before that is in run {run}, which the next import goes on with"
                    raise InputError(f"{error}. {kept}") from None

    def _import(self, ledger: Ledger, source: Source, steps: Steps) -> None:
        if steps.found and steps.found.run == ledger.run and steps.run.command == "import":
            why = f"its import (run {ledger.run}) had been cut off, and has now been gone on with"
            self._run.result.warnings.append(Skip(source.path, why))
        reader = Scope(self._run.store.space)
        job = ImportJob(
            ledger, source, self._settings, self._run.result, self._progress, self._force, reader, steps
        )
        try:
            if source.format == "vault":
                import_vault(job)
                self._check_rules(ledger)
            elif source.format == "claims":
                import_claims(job)
            else:
                import_chats(job, chat_formats.FORMATS[source.format])
        except OSError as error:
            raise InputError(
                f"cannot read {error.filename or source.path}: {error.strerror or error}"
            ) from None
        self._progress("Deriving facts", 0, None)

    def _check_rules(self, ledger: Ledger) -> None:
        """The last check stands, since a rule may match only in a vault that is refreshed later."""
        warnings = self._run.result.warnings
        others = [each for each in warnings if each not in self._rule_warnings]
        self._rule_warnings = rule_warnings(ledger.view.within(self._run.store.space))
        warnings[:] = others + self._rule_warnings

    def _source_for(self, ledger: Ledger, path: Path, format_name: str) -> Source:
        # Agents share one vault, so naming it from a private space refreshes it rather than copying it.
        spaces = (self._run.space, SHARED) if format_name == "vault" else (self._run.space,)
        known = [
            source
            for source in known_sources(ledger.view)
            if source.format == format_name and source.space in spaces
        ]
        for source in known:
            if _is_same_place(location_of(ledger.view.database, source), path):
                return source
        for source in known:
            old = location_of(ledger.view.database, source)
            if (
                is_moved_vault(ledger.view, source, old, path)
                if format_name == "vault"
                else _is_moved_file(old, path)
            ):
                return source
        return Source(format=format_name, path=str(path), space=self._run.space)


@contextmanager
def _rare_cycle_collection() -> Iterator[None]:
    """An import makes many small objects and few cycles, so looking for cycles mostly costs time."""
    usual = gc.get_threshold()
    gc.set_threshold(1_000_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _is_same_place(old: Path, new: Path) -> bool:
    """macOS takes a path in any case and Unicode form, and gives it back as it was typed."""
    return old == new or (fold(str(old)) == fold(str(new)) and old.exists() and old.samefile(new))


def _is_moved_file(old: Path, new: Path) -> bool:
    """A chat file's ids may mean other messages in another file, so only a plain move carries them over."""
    return old.name == new.name and old.suffix.lower() != ".jsonl" and not old.exists()


def _checked_format(path: Path, name: str) -> str:
    if name not in FORMATS:
        raise InputError(f'unknown format "{name}"; use one of: {", ".join(FORMATS)}')
    if name in ("vault", "claims", "dump", "chat") and path.is_dir() != (name == "vault"):
        raise InputError(
            f"{path} is {'a folder' if path.is_dir() else 'a file'}, so it cannot be read as {name}"
        )
    return name


def _format_of(path: Path) -> str:
    if is_dump(path):
        return "dump"
    if chat_format := chat_formats.detect(path):
        return chat_format.name
    if path.is_dir():
        return "vault"
    if path.is_file() and is_claims_file(path):
        return "claims"
    if is_database_of(path, _is_a_store):
        raise InputError(
            f"{path} is a graphmem store. To use it, name it with --db. To go back to it as a backup, "
            "stop all that uses your store, move that away with its -wal and -shm files, "
            "and copy this in its place"
        )
    if path.suffix.lower() == ".md":
        raise InputError(f"{path} is one note; import the folder of its vault")
    if path.stat().st_size == 0:
        raise InputError(f"{path} is empty")
    raise InputError(
        f"{path} is no chat history, calendar or claims file; with --format you see what is wrong with it"
    )


def _is_a_store(database: sqlite3.Connection) -> bool:
    return bool(database.execute("PRAGMA application_id").fetchone()["application_id"] == APPLICATION_ID)
