"""A value that was taken back stays in its note or message, and `recall` never gives it unmarked."""

import pytest

from tests.recall.scenes import said, write_vault

NOTE = (
    "---\nbirthday: 1990-03-14\n---\nlives in:: [[Варшава]]\nworks at:: [[Monobank]]\nA friend from school.\n"
)
FIELDS = [
    ("lives_in", "Варшава", "Краків", "where does Oksana live?"),
    ("birthday", "1990-03-14", "1990-04-13", "when is Oksana's birthday?"),
]
WAYS = ["amend", "retract", "correct", "dispute"]


def take_back(memory, way, relation, wrong, right):
    (fact,) = (hit.fact for hit in memory.search(wrong, only="facts") if hit.fact.relation == relation)
    if way == "amend":
        memory.amend(fact.id, object=right)
    elif way == "retract":
        memory.retract(fact.id)
    else:
        memory.correct(
            "Oksana", relation, wrong, right=right, origin="agent" if way == "dispute" else "manual"
        )
        if way == "dispute":
            memory.accept(memory.conflicts()[0].id)


def unmarked(memory, question, wrong):
    lines = memory.recall(question).text.splitlines()
    return [line for line in lines if wrong in line and "since changed" not in line]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(("relation", "wrong", "right", "question"), FIELDS)
def test_a_field_that_was_taken_back_stays_out(memory, tmp_path, way, relation, wrong, right, question):
    memory.import_(write_vault(tmp_path / "vault", {"Oksana.md": NOTE}))
    take_back(memory, way, relation, wrong, right)
    for _ in ("as it was", "after its section was edited"):
        recalled = memory.recall(question)
        assert wrong not in recalled.text + memory.recall("Oksana").text
        assert recalled.known == (right in recalled.text) == (way != "retract")
        edited = NOTE.replace("school", "college").replace("---\nb", "---\nphone: 12\nb")
        memory.import_(write_vault(tmp_path / "vault", {"Oksana.md": edited}, "2025-07-01"))


@pytest.mark.parametrize("way", WAYS)
def test_a_sentence_with_such_a_field_in_it_is_marked(memory, tmp_path, way):
    note = "She paints icons in a big studio, and [lives in:: Варшава] with two cats."
    memory.import_(write_vault(tmp_path / "vault", {"Oksana.md": note}))
    take_back(memory, way, *FIELDS[0][:3])
    assert "since changed] She paints" in memory.recall("who paints icons?").text
    assert not unmarked(memory, FIELDS[0][3], "Варшава")


@pytest.mark.parametrize("way", WAYS)
def test_a_message_that_an_added_claim_quotes_is_marked(memory, jsonl, way):
    memory.import_(jsonl(said("Oksana lives in Варшава, above her aunt's flower shop.")))
    memory.add("Oksana", "lives_in", "Варшава", quote="Oksana lives in Варшава", origin="user")
    take_back(memory, way, *FIELDS[0][:3])
    assert "since changed] Oksana lives" in memory.recall(FIELDS[0][3]).text
    assert not unmarked(memory, FIELDS[0][3], "Варшава")


def test_undoing_the_correction_brings_the_value_back(memory, tmp_path):
    memory.import_(write_vault(tmp_path / "vault", {"Oksana.md": NOTE}))
    memory.undo(memory.correct("Oksana", "lives_in", "Варшава").run)
    text = memory.recall(FIELDS[0][3]).text
    assert ("Варшава" in text, "since changed" in text) == (True, False)
