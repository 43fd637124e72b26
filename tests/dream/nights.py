"""Small vaults for the tests of a whole dream. Their clock starts on 2026-01-01."""

import sqlite3
from contextlib import closing
from datetime import date, timedelta

from tests.recall.scenes import write_vault

FRIENDS = ("Taras", "Inês", "Rui", "Zofia")


def write_diary(root, theme="Pottery", more=None):
    """Half a year of days with a friend in each, and a theme that only the last three weeks have."""
    notes = {f"People/{name}.md": "A friend." for name in FRIENDS} | {f"Topics/{theme}.md": "A craft."}
    for back in range(1, 181):
        day = date(2026, 1, 1) - timedelta(days=back)
        text = f"Had tea with [[{FRIENDS[back % len(FRIENDS)]}]]."
        notes[f"Daily/{day}.md"] = text + f"\n\nAn hour of [[{theme}]]." * (back in (2, 6, 11, 15, 20))
    return write_vault(root, notes | (more or {}), edited="2025-12-31")


def of_kind(result, kind):
    return [each for each in result.insights + result.observations if each.kind == kind]


def inferred(memory):
    return [fact for fact in memory.at() if fact.sources[0].origin == "inferred"]


def row_counts(db):
    """Of every table but the two that log each night."""
    with closing(sqlite3.connect(db)) as store:
        tables = [name for (name,) in store.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {
            table: store.execute(f'SELECT count(*) FROM "{table}"').fetchone()[0]
            for table in tables
            if table not in ("run", "dream", "sqlite_sequence")
        }
