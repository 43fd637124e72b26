"""A word is put in every column that can hold the user's, and followed through erase, spaces and dumps.

A new column of text fails here until it is given the word in `write_the_word`, or is listed in `NO_WORDS`.
"""

import json
from dataclasses import replace

import pytest

from graphmem import Memory
from graphmem.core.dates import moment
from graphmem.core.line_dates import LineDates
from graphmem.core.statements import Details, Provenance, Statement
from graphmem.maintenance.catalog import expected_catalog
from graphmem.store import tables
from graphmem.store.row_filter import MessageRow
from tests.erase.erasing import is_sound, traces, vault_in
from tests.maintenance.scene import rows_by_table, run_sql

NO_WORDS = {
    "claim": "origin said_label start_label to_label model status",
    "conflict": "reason",
    "decision": "kind at_label",
    "dream": "reader step snapshot",
    "erasure": "salt step",
    "layout": "sections",
    "name": "kind",
    "passage": "origin said_label role line_dates",
    "reading": "outcome",
    "relation": "kind",
    "reply": "key passage_ids outcome",
    "request": "custom_id pieces reply_key model batch_id shown_facts",
    "run": "command added retired",
    "setting": "key value",
    "source": "format",
    "summary": "kind period claim_ids",
    "support": "starts stops",
    "told": "reader",
    "tombstone": "kind",
    "vector": "model kind",
}
"""They hold graphmem's own words, ids, dates, hashes, or the name of a space, as every `space` does."""

TEXT_COLUMNS = {
    (table.name, name)
    for table in expected_catalog().tables.values()
    for name, column in table.columns.items()
    if column.holds is str and name != "space"
}
WITH_WORDS = TEXT_COLUMNS - {(table, name) for table, names in NO_WORDS.items() for name in names.split()}


def write_the_word(memory, space):
    """Each row has it inside other words, so that an erase must reword the row and cannot just drop it."""
    with memory._store.run("import").write() as ledger:
        source = tables.Source(format="naive", path="/exports/zebulon.txt", space=space)
        ledger.save_source(source)
        ledger.move_cursor(source.id, "Zebulon.txt", "~1")
        by = Provenance(space, "user", moment(0), source.id, place="Zebulon's export")
        words = ("With Zebulon", "Zebulon-1", "user", "Aunt of Zebulon", "Hello from Zebulon")
        message = ledger.message(MessageRow("naive: With Zebulon", *words, 0, 1, key=1), by)
        note = ledger.entity("Call with Zebulon", space)
        older = LineDates.of([(18, moment(-1))])
        section = ledger.passage(
            "Zebulon rang me.\nRoofing.", 2, by._replace(note_id=note), True, "About Zebulon", 0, older
        )
        ledger.declare("owes_zebulon", space, "one")
        details = Details("Zebulon is owed.", "Zebulon debt", "Zebulon lent it", "done")
        said = Statement("Call with Zebulon", "owes_zebulon", "5, says Zebulon", True, quote="from Zebulon")
        first = ledger.claim(replace(said, details=details), by._replace(passage_id=message))
        ledger.claim(replace(said, object="6, says Zebulon"), by._replace(origin="agent"))
        doubted = ledger.claim(replace(said, doubt="Zebulon joked", is_correction=True), by)
        ledger.rest_on(doubted, [first], [section], "basis")
        for other in ("same_as", "distinct_from"):
            ledger.append("relation", name="debt", space=space, proposed=True, **{other: "zebulon_debt"})
    return first, message


def write_what_is_made_of_it(memory, space, claim, message):
    """Only a model writes these, from rows that are stored, so nothing filters them on their way in."""
    with memory._store.run("dream").write() as ledger:
        summary = {"kind": "year", "period": "1970", "reaches": 0, "digest": 0, "text": "Zebulon's year"}
        ledger.append("summary", space=space, claim_ids=json.dumps([claim]), **summary)
        reply = {"key": "k", "passage_ids": json.dumps([message]), "outcome": "ok", "text": "Zebulon"}
        ledger.view.database.insert("reply", **reply)


@pytest.fixture
def planted(memory, db, clock, tmp_path):
    write_what_is_made_of_it(memory, "hermes", *write_the_word(memory, "hermes"))
    with Memory(db, space="hermes", clock=clock) as hermes:  # only a vault's cursors have words for values
        hermes.import_(vault_in(tmp_path).write({"Roof.md": "---\naliases: [Zebulon roof]\n---\nTiles."}))
    return memory


def columns_with_the_word(db):
    holds = """SELECT 1 FROM "{}" WHERE "{}" LIKE '%zebulon%'"""
    return {column for column in TEXT_COLUMNS if run_sql(db, holds.format(*column))}


def test_the_word_is_in_every_column_that_can_hold_one(planted, db):
    assert columns_with_the_word(db) == WITH_WORDS


@pytest.mark.parametrize("space", [None, "hermes"])
def test_an_erase_takes_it_out_of_each_and_keeps_it_out(planted, db, clock, space):
    with Memory(db, space=space, clock=clock) as eraser:
        eraser.erase(entity="Zebulon")
    assert (columns_with_the_word(db), traces(db, "zebulon")) == (set(), [])
    assert run_sql(db, "SELECT count(*) FROM claim WHERE note_id IS NULL") == [(3,)]
    write_the_word(planted, "hermes")
    assert (columns_with_the_word(db), traces(db, "zebulon")) == (set(), [])
    assert is_sound(planted)


@pytest.mark.parametrize("way", ["export", "backup"])
def test_another_spaces_copy_has_it_in_none(planted, db, clock, tmp_path, way):
    with Memory(db, space="waku", clock=clock) as waku:
        getattr(waku, way)(tmp_path / "copy")
    assert b"zebulon" not in (tmp_path / "copy").read_bytes().lower()


def test_a_dump_brings_each_back(planted, db, tmp_path):
    planted.export(tmp_path / "dump")
    with Memory(tmp_path / "restored.db") as restored:
        restored.import_(tmp_path / "dump")
        assert is_sound(restored)
    before, after = rows_by_table(db), rows_by_table(tmp_path / "restored.db")
    assert {table for table in before if before[table] != after[table]} == {"run", "sqlite_sequence"}
