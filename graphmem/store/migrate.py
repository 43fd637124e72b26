"""Opening a store: making sure that it is one, and bringing its tables up to date."""

from pathlib import Path
from typing import TYPE_CHECKING

from graphmem.core.errors import MissingStoreError, StoreError
from graphmem.store import schema
from graphmem.store.database import Database, create_private_file

if TYPE_CHECKING:
    from alembic.config import Config

FORMAT_VERSION = "0001"
"""The newest Alembic revision. Knowing it here keeps Alembic from loading for a store that is current."""

APPLICATION_ID = int.from_bytes(b"gmem")
_MARK_AS_OURS = f"PRAGMA application_id = {APPLICATION_ID}"
_SMALLEST_DATABASE = 512


def exists(path: Path) -> bool:
    return path.exists() and (path.is_dir() or path.stat().st_size > 0)


def open_database(path: Path | None, create: bool) -> Database:
    """The store at `path`, or with None an empty one in memory."""
    if path and path.is_dir():
        raise StoreError(f"{path} is a folder; a store is one file, such as {path / 'memory.db'}")
    if path and exists(path) and path.stat().st_size < _SMALLEST_DATABASE:  # SQLite would write over it
        raise StoreError(f"{path} is not a graphmem store; it was left as it is")
    if path and not exists(path):
        if not create:
            raise _missing(path)
        create_private_file(path)
    database = Database(path)
    try:
        with database.transaction():
            version = _version(database)
        if version is None and not create:
            raise _missing(path)
        if version is None:
            _create(database)
        elif version != FORMAT_VERSION:
            _upgrade(database, version)
        database.configure()
    except BaseException:
        database.close()
        raise
    return database


def _missing(path: Path | None) -> StoreError:
    return MissingStoreError(f"there is no store at {path}; `graphmem import` or `graphmem add` creates one")


def _version(database: Database) -> str | None:
    if database.scalar("PRAGMA application_id") == APPLICATION_ID:
        return str(database.scalar("SELECT version_num FROM alembic_version"))
    if database.scalar("SELECT count(*) FROM sqlite_master"):
        raise StoreError(
            f"{database.path} is another program's database, not a graphmem store; it was left as it is"
        )
    return None


def folder() -> Path:
    from importlib.resources import files

    return Path(str(files("graphmem.migrations")))


def alembic_config(database: Database) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": database.connection})
    config.set_main_option("script_location", str(folder()).replace("%", "%%"))
    return config


def _create(database: Database) -> None:
    statements = schema.saved_statements(folder())
    if not statements:
        run_revisions(database)
        return
    with database.transaction(write=True):
        if _version(database) is None:  # or another program has just done it
            for statement in (*statements, _MARK_AS_OURS):
                database.execute(statement)


def _upgrade(database: Database, version: str) -> None:
    from alembic.script import ScriptDirectory

    scripts = ScriptDirectory.from_config(alembic_config(database))
    if version not in {script.revision for script in scripts.walk_revisions()}:
        raise StoreError(
            f"{database.path} was written by a newer graphmem (format {version}); "
            "it was left as it is. Upgrade graphmem to open it"
        )
    if database.path:
        database.copy_to(database.path.with_name(f"{database.path.name}.format-{version}.bak"))
    run_revisions(database)


def run_revisions(database: Database) -> None:
    from alembic import command

    config = alembic_config(database)
    # One transaction, so a failure leaves the old format, and a second opener finds the work done.
    with database.transaction(write=True):
        database.connection.begin()
        command.upgrade(config, "head")
        database.execute(_MARK_AS_OURS)
