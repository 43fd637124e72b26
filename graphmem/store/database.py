"""The connection to the SQLite file, and its transactions."""

import json
import logging
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, TypeVar

from graphmem.core.errors import DamagedStoreError, StoreError
from graphmem.store.bulk import WaitingRows

if TYPE_CHECKING:
    from sqlalchemy import Connection
    from sqlmodel import Session

BUSY_SECONDS = 600
"""How long a writer waits for another, which may be an erase or a migration."""
_SILENT_SECONDS = 5
_RETRY_SECONDS = 0.002
_FROZEN = "mode=ro&immutable=1"

Parameters = Sequence[Any] | Mapping[str, Any]
T = TypeVar("T")


class _SharedConnection(sqlite3.Connection):
    def rollback(self) -> None:
        """SQLAlchemy calls this as it connects, which may be in the middle of a transaction of ours."""


class Database:
    """One connection. SQLModel sessions and plain SQL share it, and so share a transaction.

    SQLModel is loaded for the first session. It takes longer to load than a question takes in all.
    """

    def __init__(self, path: Path | None, frozen: bool = False) -> None:
        """Open the file at `path`, which must exist. A `frozen` one, which nobody writes, is only read.

        None gives a scratch database: in memory or, once it is large, in a file that has no name.
        """
        self.path = path
        self.is_stand_in = False
        """It is a scratch copy of a store that cannot be written."""
        self._lock = threading.RLock()
        self._connection: Connection | None = None
        self._is_writing = False
        self._remembered: dict[str, tuple[object, Any]] = {}
        with self._reporting():
            target = f"{file_uri(path.absolute())}?{_FROZEN if frozen else _mode(path)}" if path else ""
            self._sqlite = sqlite3.connect(
                target,
                timeout=BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
                factory=_SharedConnection,
                uri=True,
            )
            self._waiting = WaitingRows(self._sqlite)

    @property
    def connection(self) -> "Connection":
        """The same connection as SQLAlchemy knows it."""
        if self._connection is None:
            from sqlmodel import StaticPool, create_engine

            engine = create_engine("sqlite://", creator=lambda: self._sqlite, poolclass=StaticPool)
            self._connection = engine.connect()
        return self._connection

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection.engine.dispose()
            self._sqlite.close()

    def configure(self) -> None:
        """Settings that write to the file or read its schema, for once it is known to be ours."""
        with self._reporting():
            if self.path and is_writable(self.path):
                self._when_free("PRAGMA journal_mode = WAL")
            for pragma in ("foreign_keys = ON", "synchronous = FULL", "cache_size = -65536"):
                self._sqlite.execute(f"PRAGMA {pragma}")

    def _when_free(self, sql: str) -> None:
        """Wait for the write lock here rather than inside SQLite, which hears no Ctrl-C and naps too long."""
        started = time.monotonic()
        has_said_so = False
        self._sqlite.execute("PRAGMA busy_timeout = 0")
        try:
            while True:
                try:
                    self._sqlite.execute(sql)
                    return
                except sqlite3.OperationalError as error:
                    waited = time.monotonic() - started
                    if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or waited > BUSY_SECONDS:
                        raise
                if waited > _SILENT_SECONDS and not has_said_so:
                    has_said_so = True
                    logging.getLogger("graphmem").warning("Waiting for another program to finish writing")
                time.sleep(_RETRY_SECONDS)
        finally:
            self._sqlite.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")

    @contextmanager
    def transaction(self, write: bool = False, keep: bool = True) -> Iterator[None]:
        """A snapshot to read, or the write lock. A read inside another transaction joins it."""
        with self._lock, self._reporting():
            if self._sqlite.in_transaction and not write:
                yield
                return
            if write and self.is_stand_in:
                raise StoreError(f"cannot use the store {self.path}: it is read-only")
            try:
                if write:  # a deferred writer fails at once when another has written, whatever the timeout
                    self._when_free("BEGIN IMMEDIATE")
                else:
                    self._sqlite.execute("BEGIN")
                self._is_writing = write
                yield
                if keep:
                    self._waiting.write()
                    self._sqlite.commit()
            finally:
                self._is_writing = False
                self._waiting.forget()
                sqlite3.Connection.rollback(self._sqlite)

    def commit(self) -> None:
        """Within a write `transaction`: keep what it has so far, and let others write until `begin_again`."""
        self._waiting.write()
        self._sqlite.commit()
        self._waiting.forget()
        self._is_writing = False

    def pause(self, seconds: float) -> None:
        """Between those two. Other threads may use this connection meanwhile."""
        self._lock.release()
        try:
            time.sleep(max(seconds, 0))
        finally:
            self._lock.acquire()

    def begin_again(self) -> None:
        self._when_free("BEGIN IMMEDIATE")
        self._is_writing = True

    def remembered(self, key: object, read: Callable[[], T], slot: str = "rules") -> T:
        """What `read` gave last time, if that was for the same key and nobody has written since."""
        if self._is_writing:
            return read()
        state = (key, self.scalar("PRAGMA data_version"), self._sqlite.total_changes)
        if slot not in self._remembered or state != self._remembered[slot][0]:
            self._remembered[slot] = (state, read())
        value: T = self._remembered[slot][1]
        return value

    def session(self) -> "Session":
        """A SQLModel session over every row, inside the current transaction. Flush it; never commit it."""
        from sqlmodel import Session

        self._waiting.write()
        if not self.connection.in_transaction():
            self.connection.begin()  # or the session would end our transaction as it closes
        return Session(self.connection, join_transaction_mode="rollback_only")

    def execute(self, sql: str, parameters: Parameters = ()) -> sqlite3.Cursor:
        self._waiting.write(needed_by=sql)
        return self._sqlite.execute(sql, parameters)

    def execute_many(self, sql: str, rows: Iterable[Parameters]) -> None:
        self._waiting.write(needed_by=sql)
        self._sqlite.executemany(sql, rows)

    def scalar(self, sql: str, parameters: Parameters = ()) -> Any:
        row = self.execute(sql, parameters).fetchone()
        return row[0] if row else None

    def values_of(self, table: str, row: int) -> dict[str, Any]:
        """Those of one row by column, without its id, to add it again."""
        found = self.execute(f"SELECT * FROM {table} WHERE id = ?", [row])
        values = zip((column[0] for column in found.description), found.fetchone(), strict=True)
        return {column: value for column, value in values if column != "id"}

    def insert(self, table: str, **values: Any) -> int:
        """Add a row and return its id. This is for rows that come in bulk, where a session is too slow."""
        given = {name: value for name, value in values.items() if value is not None}
        return self._waiting.add(table, tuple(given), given.values())

    def insert_row(self, table: str, columns: tuple[str, ...], values: Iterable[Any]) -> int:
        """The same for the most numerous rows. Give `bulk.NULL` for None, and 0 or 1 for a boolean."""
        return self._waiting.add(table, columns, values)

    def compact(self) -> None:
        """Write the file anew, without its free pages and the dead parts of the others."""
        with self._lock, self._reporting():
            self._when_free("VACUUM")

    def empty_log(self, patience: float) -> bool:
        """Move the log into the file and cut it to nothing. False if a reader still needs it."""
        with self._lock, self._reporting():
            self._sqlite.execute(f"PRAGMA busy_timeout = {patience * 1000:.0f}")
            try:
                return not self._sqlite.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            finally:
                self._sqlite.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")

    def copy_to(self, path: Path) -> None:
        """Write one moment of it into a draft. Writers do not wait."""
        with self._lock, self._reporting(f"copy the store into {path.parent}"):
            copy = sqlite3.connect(path)
            try:
                copy.execute("PRAGMA journal_mode = OFF")  # a draft that fails is thrown away
                self._sqlite.backup(copy)
            finally:
                copy.close()

    def copy_in_memory(self) -> "Database":
        copy = Database(None)
        with self._lock, self._reporting():
            self._sqlite.backup(copy._sqlite)
        copy.configure()
        return copy

    @contextmanager
    def _reporting(self, doing: str | None = None) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            cause = getattr(error, "orig", error)  # SQLAlchemy wraps the driver's errors
            if not isinstance(cause, sqlite3.Error):
                raise
            raise self._explained(cause, doing) from error

    def _explained(self, error: sqlite3.Error, doing: str | None) -> StoreError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            return StoreError(f"{self.path} is not a graphmem store; it was left as it is")
        if code == sqlite3.SQLITE_CORRUPT:
            return DamagedStoreError(f"the store {self.path} is damaged ({error}); run `graphmem check`")
        doing = doing or (f"use the store {self.path}" if self.path else "use a temporary file")
        hint = ""
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            hint = ". If the disk is full, make room and try again; all that was saved before is safe"
        return StoreError(f"cannot {doing}: {error}{hint}")


def file_uri(path: PurePath) -> str:
    """SQLite refuses a URI that names a host, so the server of a Windows share goes into the URI's path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(path.absolute().parent, os.W_OK)


def _mode(path: Path) -> str:
    """A store that cannot be written, such as a backup, is read without making side files."""
    if is_writable(path):
        return "mode=rw"
    return "mode=ro" if Path(f"{path}-wal").exists() else _FROZEN


def create_private_file(path: Path) -> None:
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        # Closing a file that is already there would drop this process's SQLite locks on it.
        with suppress(FileExistsError):
            os.close(os.open(path.resolve(), os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        with suppress(PermissionError):  # an empty file that was there first may be open to others
            if path.is_file():
                path.chmod(0o600)
    except OSError as error:
        raise StoreError(f"cannot create {path}: {error.strerror}") from error


def as_list(values: Iterable[object]) -> str:
    """A parameter for `IN (SELECT value FROM json_each(?))`, which has no limit on its length."""
    return json.dumps(list(values))
