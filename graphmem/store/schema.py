"""The SQL that the revisions add up to. It makes a new store far sooner than Alembic can load.

After changing a revision, run `python -m graphmem.store.schema`. Until then new stores are made by Alembic.
"""

from contextlib import closing
from pathlib import Path

from graphmem.core.names import digest
from graphmem.store.database import Database

_FILE = "schema.sql"
_END = ";\n\n"
# A search index makes the tables behind it, and SQLite its own.
_DEFINITIONS = """
    SELECT sql FROM sqlite_master WHERE name NOT GLOB 'sqlite_*' AND name NOT GLOB '*_search_*' ORDER BY rowid
"""


def saved_statements(migrations: Path) -> list[str]:
    """Those that make an empty store, or none if the revisions have changed since they were saved."""
    saved = migrations / _FILE
    heading, *statements = saved.read_text("utf-8").split(_END) if saved.exists() else [""]
    return statements if heading == _heading(migrations) else []


def statements_of(database: Database) -> list[str]:
    version = database.scalar("SELECT version_num FROM alembic_version")
    definitions = [sql for (sql,) in database.execute(_DEFINITIONS)]
    return [*definitions, f"INSERT INTO alembic_version VALUES ('{version}')"]


def _heading(migrations: Path) -> str:
    revisions = (file.read_text("utf-8") for file in sorted(migrations.glob("versions/*.py")))
    return (
        f"-- Written by `python -m graphmem.store.schema` from the revisions with digest {digest(*revisions)}"
    )


def save() -> None:
    from graphmem.store import migrate

    with closing(Database(None)) as database:
        migrate.run_revisions(database)
        parts = [_heading(migrate.folder()), *statements_of(database)]
    (migrate.folder() / _FILE).write_text(_END.join(parts), "utf-8")


if __name__ == "__main__":
    save()
