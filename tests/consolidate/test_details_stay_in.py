"""A claim's sentence may repeat another fact in other words. Erasing and privacy must reach it."""

import pytest

from graphmem.core.placement import Rule
from tests.erase.erasing import traces

SENTENCE = "Olena stopped seeing her oncologist in Porto."


@pytest.fixture(autouse=True)
def built_on_a_note(memory, note, say, script):
    note("Health/Visits.md", "doctor:: oncologist")
    script.teach("Olena is in Porto", "Olena|lives_in|Porto", sentence=SENTENCE, uses=["oncologist"])
    say("No more visits, Olena is in Porto")
    memory.consolidate(all=True)
    assert memory.at(subject="Olena")[0].details.sentence == SENTENCE


def test_erasing_what_it_drew_on_takes_the_sentence_and_leaves_the_fact(memory, db):
    memory.erase(entity="Visits")
    (fact,) = memory.at(subject="Olena")
    assert (fact.object, fact.details, memory.search("oncologist")) == ("Porto", None, [])
    memory.close()
    assert b"oncologist" not in db.read_bytes()


def test_a_note_that_becomes_private_takes_the_sentence_out_of_what_is_shared(reopen, tmp_path):
    page = tmp_path / "page.html"

    def is_out(memory):
        memory.viz(page)
        return SENTENCE in repr(memory.recall("Where does Olena live?")), SENTENCE in page.read_text("utf-8")

    assert is_out(reopen("hermes")) == (True, True)
    rules = [Rule(folder="Health", private=True)]
    assert is_out(reopen("hermes", rules)) == (False, False)
    assert reopen(rules=rules).at(subject="Olena")[0].details.sentence == SENTENCE


def test_a_page_without_quotes_has_no_sentences(memory, tmp_path):
    memory.viz(tmp_path / "page.html", quotes=False)
    assert SENTENCE not in (tmp_path / "page.html").read_text("utf-8")


@pytest.mark.parametrize("field", ["sentence", "keywords", "reason", "doubt"])
def test_an_erased_name_leaves_each_field_that_a_model_wrote(field, memory, say, script, db):
    memory.add("Zebulon", "knows", "Taras")
    script.teach("Olena took up rowing", "Olena|likes|rowing", **{field: "Zebulon talked her into rowing."})
    say("Olena took up rowing")
    memory.consolidate(all=True)
    assert "Zebulon talked" in repr((memory.at(subject="Olena"), memory.conflicts()))
    memory.erase(entity="Zebulon")
    assert (traces(db, "zebulon"), memory.check().problems) == ([], [])


REASON = "the treatment is over"


def test_a_reason_that_is_given_other_dates_goes_with_what_it_drew_on(memory, say, script, reopen, db):
    script.teach("Olena took up rowing", "Olena|likes|rowing", reason=REASON, uses=["oncologist"])
    say("No more visits, Olena took up rowing")
    memory.consolidate(all=True)
    memory.amend(memory.at(relation="likes")[0].id, from_="2020")
    assert memory.at(relation="likes")[0].details.reason == REASON
    assert REASON in repr(reopen("hermes").recall("Does Olena like rowing?"))
    private = reopen("hermes", [Rule(folder="Health", private=True)])
    assert REASON not in repr(private.recall("Does Olena like rowing?"))
    memory.erase(entity="Visits")
    assert traces(db, REASON) == []


@pytest.mark.parametrize("erased", ["its own message", "the message before"])
def test_an_accepted_claim_loses_its_sentence_with_the_words_it_was_read_in(erased, memory, say, script, db):
    words = ["We met the coach at the club", "Olena took up rowing"]
    words[erased == "its own message"] += ", thanks to Zebulon"
    sentence = "Her coach talked Olena into rowing."
    script.teach("Olena took up rowing", "Olena|likes|rowing", sentence=sentence, doubt="a guess")
    for text in words:
        say(text)
    memory.consolidate(all=True)
    memory.accept(memory.conflicts()[0].id)
    assert memory.at(relation="likes")[0].details.sentence == sentence
    memory.erase(entity="Zebulon")
    assert traces(db, "her coach") == []


def test_a_claim_that_is_written_again_keeps_what_it_drew_on(memory, db):
    with memory._store.run("import").write() as ledger:
        ledger.copy("claim", memory.at(subject="Olena")[0].sources[0].claim)
    memory.erase(entity="Visits")
    assert traces(db, "oncologist") == []
