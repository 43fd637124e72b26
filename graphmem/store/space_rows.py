"""Which rows belong to one space and the shared one, for a copy that holds nothing of any other."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from graphmem.core.vocabulary import SHARED
from graphmem.store.catalog import TableShape
from graphmem.store.database import Database
from graphmem.store.sources import LIVE

ANOTHER = "Another"
"""Any other space, on a run or a source that a copied row refers to. Real names have no capitals."""

_IDENTITIES = ("run", "source", "entity")
"""Their rows go along with the rows that refer to them."""

_SEEN = "IN (SELECT name FROM temp.kept_spaces)"
_OF_VAULT = "source_id IN (SELECT id FROM source WHERE format = 'vault')"
# A vault has a cursor for each file, and one for the whole; `ingest/vault/state.py` tells what they hold.
_OF_SEEN_FILE = f"""iif(
    value IS NULL,
    EXISTS (SELECT 1 FROM cursor c WHERE c.source_id = cursor.source_id AND c.key = cursor.key
            AND iif(json_valid(c.value), json_extract(c.value, '$.space'), NULL) {_SEEN}),
    json_extract(value, '$.space') {_SEEN}
)"""
_IS_PARTLY_UNSEEN = f"""EXISTS (
    SELECT 1 FROM passage WHERE note_id = json_extract(value, '$.entity') AND space NOT {_SEEN}
)"""
_SEEN_OF_CURSOR = f"""CASE
    WHEN NOT {_OF_VAULT} THEN value
    WHEN key = '' THEN json_remove(value, '$.skipped', '$.deleted_early', '$.listing')
    WHEN {_IS_PARTLY_UNSEEN} THEN json_remove(value, '$.links')
    ELSE value
END"""


def _kept(table: str) -> str:
    return f"IN (SELECT id FROM temp.kept_{table})"


# Any other table goes by its `space` and by the rows that it refers to. With neither, it is left out.
_CONDITIONS = {
    "setting": "1",
    "entity": "id IN (SELECT CAST(value AS INTEGER) FROM setting WHERE key = 'owner')",
    "undone": "0",
    "dream": f"reader IS NULL OR reader {_SEEN}",
    "erasure": f"space IS NULL OR space {_SEEN}",
    "told": f"reader {_SEEN}",
    "layout": f"note_id IN (SELECT entity_id FROM name WHERE kind = 'path' AND space {_SEEN})",
    "vector": f"""iif(kind = 'claim', row_id IN (SELECT id FROM claim WHERE space {_SEEN}),
                                      row_id IN (SELECT id FROM passage WHERE space {_SEEN}))""",
    "cursor": f"""source_id IN (SELECT id FROM source WHERE space {_SEEN})
                  AND iif({_OF_VAULT} AND key != '', {_OF_SEEN_FILE}, 1)""",
}
_TOTALS = f"(SELECT json_group_object(key, value) FROM json_each({{}}) WHERE key {_SEEN})"
_REPLACEMENTS = {
    ("run", "added"): _TOTALS.format("added"),
    ("run", "retired"): _TOTALS.format("retired"),
    ("source", "format"): f"iif(space {_SEEN}, format, '{LIVE}')",
    ("source", "path"): f"iif(space {_SEEN}, path, '')",
    ("cursor", "value"): _SEEN_OF_CURSOR,
    ("dream", "snapshot"): "iif(reader IS NULL, NULL, snapshot)",
}


@contextmanager
def selects_for(
    database: Database, tables: Mapping[str, TableShape], space: str | None
) -> Iterator[dict[str, str]]:
    """For each table, a query for its rows by id; with None, for all of them."""
    if space is None:
        yield {name: f'SELECT {shape.listed} FROM "{name}" ORDER BY id' for name, shape in tables.items()}
        return
    database.execute("CREATE TEMP TABLE kept_spaces AS SELECT ? AS name UNION SELECT ?", (space, SHARED))
    for name, shape in tables.items():
        database.execute(f"CREATE TEMP TABLE kept_{name} (id INTEGER PRIMARY KEY)")
        _keep(database, name, _condition(shape))
    _keep_identities(database, tables)
    # Whoever undid a run that is kept, it stays undone.
    while _keep(database, "decision", f"undone_run_id {_kept('run')}"):
        _keep_identities(database, tables)
    _keep(database, "undone", f"run_id {_kept('run')}")
    yield {name: _select(shape) for name, shape in tables.items()}
    for name in ("spaces", *tables):  # after a failure, the rollback drops them
        database.execute(f"DROP TABLE temp.kept_{name}")


def _keep(database: Database, table: str, condition: str) -> int:
    sql = f'INSERT OR IGNORE INTO temp.kept_{table} SELECT id FROM "{table}" WHERE {condition}'
    return database.execute(sql).rowcount


def _condition(shape: TableShape) -> str:
    if shape.name in _CONDITIONS:
        return _CONDITIONS[shape.name]
    parts = [
        f'("{column}" IS NULL OR "{column}" {_kept(table)})'
        for column, table in shape.references.items()
        if table not in _IDENTITIES
    ]
    return " AND ".join(parts + [f"space {_SEEN}"] * ("space" in shape.columns)) or "0"


def _keep_identities(database: Database, tables: Mapping[str, TableShape]) -> None:
    for name, shape in tables.items():
        for column, table in shape.references.items():
            if table in _IDENTITIES:
                _keep(database, table, f'id IN (SELECT "{column}" FROM "{name}" WHERE id {_kept(name)})')


def _select(shape: TableShape) -> str:
    replacements = _REPLACEMENTS | {(shape.name, "space"): f"iif(space NOT {_SEEN}, '{ANOTHER}', space)"}
    columns = (replacements.get((shape.name, column), f'"{column}"') for column in shape.columns)
    return f'SELECT {", ".join(columns)} FROM "{shape.name}" WHERE id {_kept(shape.name)} ORDER BY id'
