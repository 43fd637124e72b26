"""The ledger applies the tombstones itself, so a writer that knows nothing of them brings nothing back."""

import subprocess
import sys

import pytest

from graphmem.core.dates import moment
from graphmem.core.names import digest
from graphmem.core.statements import Provenance, Statement
from graphmem.store import tables
from graphmem.store.claims import known_digests
from graphmem.store.passages import has_passage
from graphmem.store.row_filter import MessageRow
from tests.erase.erasing import NOTES, changes_nothing, is_sound, texts, traces, vault_in
from tests.support import triples

CLAIMS = [
    Statement("Zebulon", "visited", "Samarkand"),
    Statement("Ada", "knows", "Zebulon"),
    Statement("Ada", "nickname", "Zebulon", is_value=True),
    Statement("Ada", "owes_zebulon", "5, says Zebulon", is_value=True, quote="Zebulon wants 5"),
    Statement("Ada", "pin", "482193", is_value=True),
    Statement("Ada", "likes", "tea", is_value=True),
]
MESSAGES = [("With Zebulon", "Zebulon", "Hello from Zebulon"), ("doctor", "Ada", "Hello, my ulcer is back")]


def naive_import(memory, space="shared"):
    """Returns the run's result, and which of the claims the ledger took."""
    run = memory._store.run("import")
    with run.write() as ledger:
        source = tables.Source(format="naive", path="/exports/zebulon.txt", space=space)
        ledger.save_source(source)
        by = Provenance(space, "user", moment(0), source.id, place="Zebulon's export")
        taken = [
            said
            for said in CLAIMS
            if not known_digests(ledger.view, space, [digest(said)])
            and ledger.claim(said, by._replace(digest=digest(said)))
        ]
        for conversation, speaker, text in MESSAGES:
            if not has_passage(ledger.view, space, digest(text)):
                words = (conversation, f"{speaker}-1", "user", speaker, text)
                ledger.message(MessageRow(f"naive: {conversation}", *words, 0, digest(text), key=1), by)
    return run.result, taken


def erase_three_things(memory):
    memory.erase(entity="Zebulon")
    memory.erase(fact=memory.at(relation="pin")[0].id)
    memory.erase(source="naive: doctor")


def test_a_naive_importer_brings_nothing_back_and_adds_nothing_twice(memory, db):
    assert naive_import(memory)[1] == CLAIMS
    erase_three_things(memory)
    assert changes_nothing(naive_import(memory)[0])

    result, taken = naive_import(memory, "hermes")
    assert (taken, result.passages) == ([CLAIMS[3], CLAIMS[5]], 1)
    assert changes_nothing(naive_import(memory, "hermes")[0])
    assert triples(memory.at()) == {("Ada", "owes_erased", "5, says ⟦erased⟧"), ("Ada", "likes", "tea")}
    assert texts(memory, "hello") == ["Hello from ⟦erased⟧"] * 2
    assert traces(db, "zebulon", "samarkand", "482193", "ulcer") == []
    assert is_sound(memory)


def test_names_sections_relations_and_cursors_lose_erased_words(memory, db):
    memory.add("Zebulon", "likes", "tea")
    memory.erase(entity="Zebulon")
    with memory._store.run("import").write() as ledger:
        source = tables.Source(format="naive", path="/exports/zebulon", space="shared")
        ledger.save_source(source)
        note = ledger.entity("Call with Zebulon", "shared")
        assert ledger.entity("Call with Zebulon", "shared") == note
        ledger.new_entity("Zebulon", "shared")
        ledger.name(note, "path", "Zebulon/Call.md", "shared", source.id)
        for alias in ("Zebulon", "Zebulon call"):
            ledger.name(note, "alias", alias, "shared")
        by = Provenance("shared", "user", moment(0), source.id, note)
        section = ledger.passage("Roofing, with Zebulon", 1, by, True, "About Zebulon", 0)
        ledger.copy("passage", section, text="Roofing, says Zebulon")
        ledger.declare("owes_zebulon", "shared", "one")
        ledger.declare("debt", "shared", same_as="zebulon_debt")
        ledger.move_cursor(source.id, "Zebulon.txt", "read up to Zebulon")
    assert texts(memory, "roofing") == ["Roofing, says ⟦erased⟧", "Roofing, with ⟦erased⟧"]
    assert traces(db, "zebulon") == []


def test_a_space_keeps_words_that_another_has_erased(memory, db, clock):
    naive_import(memory, "hermes")
    with type(memory)(db, "UTC", "hermes", clock=clock) as hermes:
        hermes.erase(entity="Zebulon")
    assert naive_import(memory, "hermes")[1] == []
    assert naive_import(memory, "waku")[1] == CLAIMS
    memory.log(user="It said ⟦erased⟧")
    assert texts(memory, "said") == ["It said ⟦erased⟧"]


def test_what_the_user_said_again_can_be_named_and_ended(memory):
    memory.add("Zebulon", "likes", "tea")
    memory.erase(entity="Zebulon")
    memory.add("Zebulon", "lives_in", "Kyiv", from_=2020)
    memory.alias("Zebulon", "Zebulon Q")
    assert memory.retire("Zebulon Q", "lives_in", at=2022).retired == 1
    assert triples(memory.at(2021)) == {("Zebulon", "lives_in", "Kyiv")}


def test_an_inferred_claim_is_left_out_rather_than_reworded(memory):
    memory.add("Zebulon", "likes", "tea")
    memory.erase(entity="Zebulon")
    with memory._store.run("dream").write() as ledger:
        said = Statement("Ada", "may_relate_to", "Bob", quote="Both know Zebulon")
        assert ledger.claim(said, Provenance("shared", "inferred", moment(0), digest=1)) is None


@pytest.mark.parametrize("erases", [False, True])
def test_tombstone_code_loads_only_once_something_is_erased(memory, db, tmp_path, jsonl, erases):
    memory.add("Zebulon", "likes", "tea")
    if erases:
        memory.erase(entity="Zebulon")
    vault = vault_in(tmp_path).write(NOTES).path
    claims = jsonl({"subject": "Ada", "relation": "likes", "object": "tea"})
    program = """
import sys
from graphmem import Memory
with Memory(sys.argv[1]) as memory:
    for path in sys.argv[2:]:
        memory.import_(path)
    memory.log(user="Hello")
    memory.add("Bob", "likes", "ale")
print("graphmem.store.tombstones.matching" in sys.modules)
"""
    command = [sys.executable, "-c", program, db, vault, claims]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip() == str(erases)
