"""What the owner accepts, amends or corrects stays as private as the note that said it."""

import re

import pytest

from graphmem.core.placement import Rule
from graphmem.privacy.filter import PrivacyFilter
from tests.erase.erasing import traces


@pytest.fixture(params=["lost", "unconfirmed"])
def waiting(request, memory, note, script):
    """The conflict of a claim that a model read in a note."""
    if request.param == "lost":
        memory.add("Taras", "lives_in", "Oslo", from_="2020", said_at="2026-01-01")
    note("Health/Plans.md", "Taras lives in Basel for the clinic.")
    doubt = "a guess" if request.param == "unconfirmed" else None
    script.teach("Taras lives in Basel for the clinic", "Taras|lives_in|Basel", doubt=doubt)
    memory.consolidate(all=True)
    return memory.conflicts()[0].id


def test_accepting_what_a_private_note_says_does_not_publish_it(waiting, reopen):
    rules = [Rule(folder="Health", private=True)]
    owner = reopen(rules=rules)
    owner.accept(waiting)
    assert [fact.object for fact in owner.at(subject="Taras")] == ["Basel"]
    assert "Basel" not in repr(reopen("hermes", rules).recall("Where does Taras live?"))


def test_nor_does_it_stay_public_when_the_note_becomes_private(waiting, memory, reopen):
    memory.accept(waiting)
    assert "Basel" in reopen("hermes").recall("Where does Taras live?").text
    hermes = reopen("hermes", [Rule(folder="Health", private=True)])
    assert "Basel" not in repr(hermes.recall("Where does Taras live?"))


@pytest.mark.parametrize("is_also_public", [False, True])
def test_an_amended_fact_is_as_private_as_its_notes(is_also_public, memory, note, script, reopen):
    for path in ["Health/Plans.md", *["Diary.md"] * is_also_public]:
        note(path, f"Taras lives in Basel, says {path}.")
    script.teach("Taras lives in Basel", "Taras|lives_in|Basel")
    memory.consolidate(all=True)
    for year in (2020, 2021):
        memory.amend(memory.at(subject="Taras", relation="lives_in")[0].id, from_=year)
    memory.retire("Taras", "lives_in", at=2024)
    with reopen("hermes", [Rule(folder="Health", private=True)])._store.read() as view:
        privacy = PrivacyFilter(view)
        by_hand = view.query("SELECT id FROM visible_claim WHERE origin = 'manual'").fetchall()
        assert [privacy.shows_claim(claim, None, ()) for (claim,) in by_hand] == [is_also_public] * 3


@pytest.mark.parametrize("how", [{"from_": 2020}, {"right": "Bern"}, "accepted from a space"])
def test_nor_is_it_published_by_a_correction_or_from_a_space(how, memory, note, script, reopen):
    is_across = isinstance(how, str)
    memory.add("Taras", "lives_in" if is_across else "knows", "Kyiv", from_="2016", said_at="2016")
    writer = reopen("beta", wait_for=1) if is_across else memory
    note("Health/Plans.md", "Taras lives in Basel.", into=writer)
    script.teach("Taras lives in Basel", "Taras|lives_in|Basel")
    writer.consolidate(all=True)
    if is_across:
        memory.accept(memory.conflicts()[0].id)
    else:
        memory.correct("Taras", "lives_in", "Basel", **how)
    question, rules = "Where does Taras live?", [Rule(folder="Health", private=True)]
    assert re.search("Basel|Bern", reopen("hermes").recall(question).text)
    assert not re.search("Basel|Bern", repr(reopen("hermes", rules).recall(question)))


def test_an_accepted_claim_goes_with_its_erased_note_if_that_is_private(waiting, reopen, db):
    owner = reopen(rules=[Rule(folder="Health", private=True)])
    owner.accept(waiting)
    owner.erase(source="Health/Plans.md")
    assert (traces(db, "Basel"), owner.check().problems) == ([], [])


def test_an_accepted_claim_outlasts_its_erased_note_without_the_quote(waiting, memory, db):
    memory.accept(waiting)
    memory.erase(source="Health/Plans.md")
    assert [fact.object for fact in memory.at(subject="Taras")] == ["Basel"]
    assert (traces(db, "clinic"), memory.check().problems) == ([], [])
