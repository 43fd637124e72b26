"""The full-text indexes of passages, claims and names. They hold no text of their own."""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import lru_cache
from typing import Literal

from graphmem.core.names import note_title
from graphmem.core.vocabulary import LINK_RELATIONS
from graphmem.store.database import Database, as_list
from graphmem.store.view import View
from graphmem.text import joined_words
from graphmem.text.name_keys import keys_of_name
from graphmem.text.name_matching import word_keys
from graphmem.text.search_terms import indexed
from graphmem.text.transliteration import romanizations

Indexed = Literal["passage", "claim"]

_PASSAGES = """
    SELECT p.id, p.text, coalesce(p.speaker, ''), coalesce(p.heading, ''), coalesce((
        SELECT key FROM name WHERE entity_id = p.note_id AND kind = 'path' AND recorded_at <= p.recorded_at
        ORDER BY id DESC LIMIT 1), '')
    FROM passage p WHERE p.id > ?
"""
_LINKS = ", ".join(f"'{relation}'" for relation in sorted(LINK_RELATIONS))
# Links and tags are found through their passages; as facts they would bury the stated ones.
# The quote of a property or a field is the statement over again.
_CLAIMS = f"""
    SELECT id, subject_text, relation, object_text,
           iif(quote IS NULL OR (note_id IS NOT NULL AND model IS NULL), '', quote)
           || coalesce(' ' || sentence, '') || coalesce(' ' || keywords, '') || coalesce(' ' || reason, '')
           AS words
    FROM claim WHERE id > ? AND (NOT is_end OR sentence IS NOT NULL) AND relation NOT IN ({_LINKS})
      AND NOT (relation = 'title' AND object_text = subject_text)
"""
_STATEMENT = "subject_text || ' ' || relation || ' ' || object_text"
_WHOLE = f"({_STATEMENT} || ' ' || words)"
_IS_PLAIN = f"({_WHOLE} NOT GLOB '*[^ -\"$-*,-~]*' AND {_WHOLE} NOT LIKE '%.net%')"
"""Printable ASCII without # and +."""
_NAMES = "SELECT id, kind, text FROM name WHERE id > ? AND kind IN ('title', 'path', 'alias')"


def add_rows_after(database: Database, passage: int, claim: int, name: int) -> None:
    """Index the rows with greater ids. In one go, as FTS5 flushes between other writes."""
    for table, last, add in (
        ("passage", passage, _add_passages),
        ("claim", claim, _add_claims),
        ("name", name, _add_names),
    ):
        if database.scalar(f"SELECT 1 FROM {table} WHERE id > ?", [last]):
            add(database, last)


def rebuild(database: Database) -> None:
    """Index everything afresh. Deleting a row would leave its words behind."""
    for table in ("passage", "claim", "name"):
        database.execute(f"INSERT INTO {table}_search ({table}_search) VALUES ('delete-all')")
    add_rows_after(database, 0, 0, 0)


def _add_passages(database: Database, last: int) -> None:
    database.execute_many(
        "INSERT INTO passage_search (rowid, text, context) VALUES (?, ?, ?)",
        (
            (
                row,
                indexed(text),
                f"{indexed(_also_in_latin(speaker))} {indexed(heading)} {_indexed_name(title)}",
            )
            for row, text, speaker, heading, title in database.execute(_PASSAGES, [last])
        ),
    )


def _add_claims(database: Database, last: int) -> None:
    insert = "INSERT INTO claim_search (rowid, statement, quote)"
    # Plain text is indexed as it is, so it need not pass through Python.
    database.execute(f"{insert} SELECT id, {_STATEMENT}, words FROM ({_CLAIMS}) WHERE {_IS_PLAIN}", [last])
    others = database.execute(f"SELECT * FROM ({_CLAIMS}) WHERE NOT {_IS_PLAIN}", [last])
    database.execute_many(
        f"{insert} VALUES (?, ?, ?)",
        (
            (
                row,
                f"{_indexed_name(subject)} {_indexed_name(relation)} {_indexed_name(target)}",
                indexed(quote),
            )
            for row, subject, relation, target, quote in others
        ),
    )


def _add_names(database: Database, last: int) -> None:
    database.execute_many(
        "INSERT INTO name_search (rowid, keys) VALUES (?, ?)",
        (
            (row, keys_of_name(note_title(text) if kind == "path" else text))
            for row, kind, text in database.execute(_NAMES, [last])
        ),
    )


_indexed_name = lru_cache(maxsize=16_384)(indexed)


@lru_cache(maxsize=1024)
def _also_in_latin(speaker: str) -> str:
    if speaker.isascii():
        return speaker
    return " ".join(
        [speaker, *(latin for word in word_keys(speaker) for latin in sorted(romanizations(word)))]
    )


def any_of(phrases: Iterable[str]) -> str:
    """Each phrase is quoted, so nothing in a query is read as FTS5 syntax."""
    return " OR ".join(map(_in_any_form, phrases))


def _in_any_form(phrase: str) -> str:
    words = indexed(phrase).replace('"', '""').strip()
    if words.isascii():
        return f'"{words}"'
    forms = joined_words.forms(words)
    return " OR ".join(
        [*(f'"{form}"' for form in forms.whole), *[f'"{forms.beginning}"*'] * bool(forms.beginning)]
    )


def size(view: View) -> int:
    """About how many passages and claims are indexed, without counting them."""
    last = "SELECT coalesce(max(id), 0) FROM"
    # A note's claims repeat its text, and most of them are links, which are not indexed.
    return int(view.database.scalar(f"SELECT max(({last} passage), ({last} claim) / 2, 1)"))


def count_matches(view: View, table: Indexed, phrases: Sequence[str]) -> int:
    sql = f"SELECT count(*) FROM {table}_search WHERE {table}_search MATCH ?"
    return int(view.database.scalar(sql, [any_of(phrases)]))


# A column's weight multiplies its count of matches: at 2, a repeat adds half of what it does by default.
COLUMN_WEIGHTS = {"passage": "2, 2", "claim": "2, 1"}


def strengths(view: View, table: Indexed, phrase: str, rows: Sequence[int]) -> dict[int, float]:
    """How strongly each of some rows has a phrase: BM25 without its idf, from 0 to 1.

    FTS5 gives any word in half of the rows an idf of nothing, which is most words of a young store, and
    two indexes would disagree on it. Dividing by the score for endless repeats takes it out.
    """
    index = f"{table}_search"
    sql = f"""
        SELECT rowid, bm25({index}, {COLUMN_WEIGHTS[table]}) / bm25({index}, 1e9, 1e9) FROM {index}
        WHERE {index} MATCH ? AND +rowid IN (SELECT value FROM json_each(?))
    """
    return dict(view.database.execute(sql, [any_of([phrase]), as_list(rows)])) if rows else {}


def passages_with(view: View, phrases: Sequence[str], rows: Sequence[int]) -> list[tuple[int, int]]:
    """The place of each phrase, with each of some passages that has it. Far quicker than `strengths`."""
    sql = """
        SELECT phrase.key, passage_search.rowid FROM json_each(?) phrase CROSS JOIN passage_search
        WHERE passage_search MATCH phrase.value AND +passage_search.rowid IN (SELECT value FROM json_each(?))
    """
    queries = as_list(any_of([phrase]) for phrase in phrases)
    return view.database.execute(sql, [queries, as_list(rows)]).fetchall()


def texts_with(view: View, texts: Sequence[str], groups: Iterable[Sequence[str]]) -> list[set[int]]:
    """For each group of phrases, the places of the texts in which the index would find one of them."""
    with closing(sqlite3.connect(":memory:")) as scratch:
        scratch.execute(view.database.scalar("SELECT sql FROM sqlite_master WHERE name = 'passage_search'"))
        rows = enumerate(map(indexed, texts))
        scratch.executemany("INSERT INTO passage_search (rowid, text) VALUES (?, ?)", rows)
        sql = "SELECT rowid FROM passage_search WHERE passage_search MATCH ?"
        return [{place for (place,) in scratch.execute(sql, [any_of(group)])} for group in groups]


_NAMED_LIKE = """
    SELECT n.entity_id FROM name_search CROSS JOIN visible_name n ON n.id = name_search.rowid
    WHERE name_search MATCH :keys ORDER BY bm25(name_search) LIMIT :limit
"""


def entities_named_like(view: View, keys: Sequence[str], limit: int) -> set[int]:
    """The entities whose names, present or past, are most nearly made of these keys."""
    rows = view.query(_NAMED_LIKE, keys=any_of(keys), limit=limit) if keys else ()
    return {entity for (entity,) in rows}
