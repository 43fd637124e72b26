"""Work that a release began is finished by today's code. `tests/fixtures/make_unfinished.py` wrote it."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parents[1] / "fixtures"
NAMES = {
    "Mallory Quist": ["mallory", "quist"],
    "MALLORY QUIST's": ["mallory", "quist"],
    "Quist, Mallory": ["mallory", "quist"],
    "Оксана Гнатюк": ["оксан", "гнатюк"],
    "Оксані Гнатюк": ["оксан", "гнатюк"],
    "Оксаною Гнатюк": ["оксан", "гнатюк"],
    "Oksana Hnatiuk": ["oksan", "hnatiuk"],
    "王小明": ["小明"],
    "Wang Xiaoming": ["xiaoming"],
    "Paweł Łukasik": ["pawe", "ukasik"],
    "PAWEŁ ŁUKASIK": ["pawe", "ukasik"],
    "Pawel Lukasik": ["pawe", "ukasik"],
}
"""Ways to write the erased names, and the parts of each that no byte of the store may hold."""
OF_SOURCES_AND_THE_FACT = ["zeppelin", "marzipan", "obsidianware"]
ERASED = sorted({part for parts in NAMES.values() for part in parts} | set(OF_SOURCES_AND_THE_FACT))


@pytest.fixture(params=sorted(folder.name for folder in FIXTURES.glob("format-*")))
def released(request, db, tmp_path, clock):
    """Copies a fixture's store to `db`, with its sources where the store expects them."""
    clock.now += timedelta(days=30)

    def copy(name):
        folder = shutil.copytree(FIXTURES / request.param / name, tmp_path / name)
        (folder / "store.db").rename(db)
        with closing(sqlite3.connect(db)) as connection, connection:
            connection.execute("UPDATE source SET path = replace(path, '/home/olena', ?)", [str(folder)])
        return folder

    return copy


@pytest.fixture
def pending(released):
    return released("pending")


@pytest.fixture
def erased(released):
    return released("erased")


def lines_of(file):
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def stated(memory):
    facts = memory.diff("1900", "2100").began
    return {(f.subject, f.relation, f.object, f.when) for f in facts if f.relation != "links_to"}


def test_replies_to_its_requests_are_taken_in(pending, memory):
    assert memory.status().pending == 4
    result = memory.consolidate(replies=pending / "replies.jsonl")
    assert (result.skipped, result.read, result.pending) == ([], 4, 0)
    assert result.rejected == {"quote_not_found": 1}
    assert stated(memory) == {
        ("Olena", "lives_in", "Kyiv", "2015 until 2023-05"),
        ("Olena", "lives_in", "Lisbon", "since 2023-05"),
        ("Olena", "chess_rating", "1410", "by 2025-01-01"),
        ("Тарас", "lives_in", "Львів", "by 2025-03-02"),
        ("王伟", "lives_in", "北京", "by 2025-04-01"),
    }
    assert [fact.space for fact in memory.at(subject="王伟")] == ["hermes"]
    assert memory.consolidate(replies=pending / "replies.jsonl").claims == 0
    assert memory.check().problems == []


def test_its_replies_still_count_after_the_requests_are_written_again(pending, memory):
    memory.consolidate(requests=pending / "again.jsonl")
    assert lines_of(pending / "again.jsonl")[0].keys() >= lines_of(pending / "requests.jsonl")[0].keys()
    result = memory.consolidate(replies=pending / "replies.jsonl")
    assert (result.skipped, result.pending) == ([], 0)


def held(memory, words):
    """Those of the words that stand anywhere in the store's files."""
    store = memory.path_of_store
    files = store.parent.glob(f"{store.name}*")
    text = b"".join(map(Path.read_bytes, files)).decode(errors="ignore").lower()
    return [word for word in words if word in text]


def assert_still_erased(memory):
    assert held(memory, ERASED) == []
    assert memory.check().problems == []


def test_the_sources_hold_what_was_erased(memory):
    for source in ("vault", "chat.jsonl", "claims.jsonl"):
        memory.import_(FIXTURES / "format-0001" / "erased" / source, history=False)
    words = ["mallory", "оксан", "小明", "ukasik", *OF_SOURCES_AND_THE_FACT]
    assert held(memory, words) == words


def test_reading_the_sources_again_brings_nothing_back(erased, memory):
    before = stated(memory)
    for note in erased.glob("vault/**/*.md"):
        note.write_text(note.read_text(encoding="utf-8") + "\nEdited afterwards.\n", encoding="utf-8")
    assert memory.import_().failed == []
    assert stated(memory) == before
    assert held(memory, ["edited afterwards"])
    assert_still_erased(memory)


@pytest.mark.parametrize("source", ["vault", "chat.jsonl", "claims.jsonl"])
def test_nor_does_a_copy_of_one(source, erased, memory, tmp_path):
    copy = shutil.copytree(erased, tmp_path / "elsewhere")
    assert memory.import_(copy / source).failed == []
    assert_still_erased(memory)


@pytest.mark.parametrize("way", ["vault", "chat", "claims", "log"])
def test_erased_names_that_are_newly_said_stay_out(way, erased, memory, jsonl):
    sentences = [f"Saw {name} at the regatta, on day {day}." for day, name in enumerate(NAMES)]
    if way == "vault":
        (erased / "vault/New.md").write_text("\n\n".join(sentences), encoding="utf-8")
        memory.import_(erased / "vault")
    elif way == "chat":
        message = {"conversation": "new", "role": "user", "time": "2026-01-15T10:00:00Z"}
        memory.import_(jsonl(*(message | {"content": text} for text in sentences)))
    elif way == "claims":
        about = ({"subject": name, "relation": "knows", "object": "Olena"} for name in NAMES)
        quoting = ({"subject": "Olena", "relation": "said", "value": text} for text in sentences)
        memory.import_(jsonl(*about, *quoting))
    else:
        for text in sentences:
            memory.log(user=text, assistant=f"Noted: {text}")
    assert held(memory, ["regatta"])
    assert_still_erased(memory)


def test_an_erased_name_stays_out_though_search_now_folds_its_letters(erased, memory, jsonl):
    message = {"conversation": "new", "role": "user", "time": "2026-01-15T10:00:00Z"}
    memory.import_(jsonl(message | {"content": "Paweł Łukasik sailed to Łeba."}))
    assert [hit.text for hit in memory.search("Leba")] == ["⟦erased⟧ sailed to Łeba."]
    assert memory.search("Lukasik") == memory.search("Łukasik") == []


def test_lifting_an_erase_lets_its_words_in_again(erased, memory):
    for run in memory.runs():
        if run.command == "erase":
            memory.lift_erase(run.id)
    memory.import_()
    words = ["mallory", "оксан", "小明", "ukasik", *OF_SOURCES_AND_THE_FACT]
    assert held(memory, words) == words
