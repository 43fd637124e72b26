"""A reply ends, replaces and corrects known facts by their ids."""

import pytest

from graphmem import InputError
from tests.support import triples


@pytest.fixture
def tell(memory, say, script):
    """One message, and the one claim that a model makes of it."""

    def read(text, triple="||", into=memory, **fields):
        script.claims.clear()
        script.teach(text, triple, **fields)
        say(text, into=into)
        return into.consolidate(all=True)

    return read


def timeline(memory, relation):
    return [(fact.object, fact.when) for fact in memory.history("me", relation=relation)]


def test_an_end_need_not_repeat_its_fact(memory, tell):
    tell("I work at Acme", "me|works_at|Acme")
    result = tell("I quit", end=["Acme"], sentence="I left Acme.", reason="the commute", status="done")
    assert result.outcomes[0].superseded == ["me works_at Acme"]
    (fact,) = memory.history("me")
    assert (fact.when, fact.ending.details.reason) == ("by 2024-06-01, until 2024-06-02", "the commute")
    assert memory.why(fact.id).ended_by.details.sentence == "I left Acme."


def test_the_end_of_what_was_never_known_is_kept_as_an_event(memory, tell):
    tell("Lost my job at Acme in May", "me|works_at|Acme", when={"ended": "2024-05"})
    assert timeline(memory, "no_longer_works_at") == [("Acme", "in 2024-05")]
    assert memory.at() == []


def test_that_event_goes_once_the_fact_itself_is_read(memory, tell):
    tell("Lost my job at Acme in May", "me|works_at|Acme", when={"ended": "2024-05"})
    joined = tell("I had joined Acme in 2020", "me|works_at|Acme", when={"from": "2020"})
    assert [(fact.relation, fact.when) for fact in memory.history("me")] == [
        ("works_at", "2020 until 2024-05")
    ]
    memory.undo(joined.run)
    tell("Back at Acme!", "me|works_at|Acme")
    assert timeline(memory, "no_longer_works_at") == [("Acme", "in 2024-05")]


def test_a_correction_of_the_date_alone_keeps_the_value(memory, tell):
    tell("I moved to Oslo in 2021", "me|lives_in|Oslo", when={"from": "2021"})
    tell("sorry, 2022", correct=["Oslo"], when={"from": "2022"})
    assert timeline(memory, "lives_in") == [("Oslo", "since 2022")]


@pytest.mark.parametrize("kind", ["one", "many"])
def test_a_replacement_keeps_the_old_value_as_history(memory, tell, kind):
    tell("I charge 50", "me|hourly_rate|=50", kind=kind)
    tell("make that 55", "||55", replace=["50"])
    assert timeline(memory, "hourly_rate") == [
        ("50", "by 2024-06-01, until 2024-06-02"),
        ("55", "by 2024-06-02"),
    ]


def test_a_correction_voids_the_old_value_and_takes_over_its_dates(memory, tell):
    tell("Rent is 900 since March", "me|rent|=900", kind="one", when={"from": "2024-03"})
    fixed = tell("typo, 950", "||950", correct=["900"])
    assert timeline(memory, "rent") == [("950", "since 2024-03")]
    assert [each.object for each in memory.why(memory.at()[0].id).drew_on] == ["900"]
    memory.undo(fixed.run)
    assert timeline(memory, "rent") == [("900", "since 2024-03")]


def test_what_is_said_after_a_correction_stands(memory, tell):
    tell("I own a boat", "me|owns|boat")
    tell("that was never so", correct=["boat"])
    assert memory.history("me") == []
    tell("Now I own a boat", "me|owns|boat")
    assert timeline(memory, "owns") == [("boat", "by 2024-06-03")]


def test_a_correction_of_the_vault_is_a_dispute(memory, note, tell):
    note("Olena.md", "speaks:: Polish")
    result = tell("Olena never spoke that", correct=["Polish"])
    (dispute,) = memory.conflicts()
    assert (result.outcomes[0].outcome, dispute.reason) == ("conflict", "disputed")
    assert ("Olena", "speaks", "Polish") in triples(memory.at())
    memory.accept(dispute.id)
    assert (memory.history("Olena", relation="speaks"), memory.conflicts()) == ([], [])


@pytest.mark.parametrize(
    ("triple", "change", "after"),
    [("||", "end", []), ("||", "correct", []), ("Olena|lives_in|Porto", "replace", ["Porto"])],
)
def test_a_private_space_only_disputes_a_shared_fact(memory, reopen, tell, triple, change, after):
    memory.add("Olena", "lives_in", "Kyiv", said_at="2020")
    hermes, waku = reopen("hermes"), reopen("waku")
    tell("Olena is off to Porto", triple, into=hermes, reason="zebras", **{change: ["Kyiv"]})
    assert [fact.object for fact in waku.at(subject="Olena")] == ["Kyiv"]
    (dispute,) = memory.conflicts()
    assert (dispute.reason, hermes.conflicts(), waku.conflicts()) == ("disputed", [dispute], [])
    with pytest.raises(InputError, match="shared fact"):
        hermes.accept(dispute.id)

    memory.accept(dispute.id)
    assert ([fact.object for fact in waku.at(subject="Olena")], memory.conflicts()) == (after, [])
    assert "zebras" not in repr(waku.history("Olena"))


@pytest.mark.parametrize(("accept", "home"), [(True, "Porto"), (False, "Kyiv")])
def test_an_unconfirmed_claim_retires_nothing_until_it_is_accepted(memory, tell, accept, home):
    tell("Olena lives in Kyiv", "Olena|lives_in|Kyiv")
    result = tell("They say she is in Porto", "Olena|lives_in|Porto", doubt="hearsay")
    assert (result.outcomes[0].outcome, triples(memory.at())) == (
        "unconfirmed",
        {("Olena", "lives_in", "Kyiv")},
    )
    (waiting,) = memory.conflicts()
    assert ("hearsay" in waiting.summary, memory.show("Olena").unconfirmed) == (True, [waiting])
    (memory.accept if accept else memory.dismiss)(waiting.id)
    assert (triples(memory.at()), memory.conflicts()) == ({("Olena", "lives_in", home)}, [])


@pytest.mark.parametrize(("status", "fate"), [("done", "kept"), ("dropped", "dropped")])
def test_a_plan_is_later_kept_or_dropped(memory, tell, status, fate):
    tell("Might run a marathon", "me|considers|=run a marathon", status="considered")
    assert memory.at()[0].status == "considered"
    tell("That is behind me", end=["run a marathon"], status=status)
    assert (memory.at(), memory.history("me")[0].status) == ([], fate)


def test_a_plan_for_a_date_lapses_with_it_and_can_still_be_kept(memory, tell):
    tell("I will paint the hall today", "me|plans_to|=paint the hall on 2024-06-01", status="planned")
    assert (memory.at(), memory.at("2024-06-01")[0].status) == ([], "planned")
    tell("Got it done", end=["paint the hall on 2024-06-01"], status="done")
    assert [fact.status for fact in memory.history("me")] == ["kept"]


def test_an_id_that_was_not_shown_changes_nothing(memory, tell, script):
    tell("I own a boat", "me|owns|boat")
    claim = {"passage": 1, "quote": "Sold", "change": {"action": "end", "facts": ["f7"]}}
    script.override = lambda prompt: {"claims": [claim]}
    assert tell("Sold").outcomes[0].why == "unknown_fact"
    assert len(memory.at()) == 1


def test_an_end_in_a_reply_that_makes_up_its_quotes_is_unconfirmed(memory, tell, script):
    tell("I own a boat", "me|owns|boat")
    end = {"passage": 1, "change": {"action": "end", "facts": ["f1"]}}
    script.override = lambda prompt: {"claims": [end | {"quote": "Nice day"}, end | {"quote": "I sold it"}]}
    assert [each.outcome for each in tell("Nice day").outcomes] == ["unconfirmed", "rejected"]
    assert len(memory.at()) == 1


def test_a_fact_is_found_by_its_keywords(memory, tell):
    tell("I have a Corolla", "me|owns|Corolla", keywords="car vehicle")
    assert memory.search("vehicle")[0].fact.object == "Corolla"


def test_a_fact_is_shown_to_a_passage_that_names_nothing_of_it(tell, server):
    tell("Kaplja has 14 users", "Kaplja|user_count|=14", kind="one")
    tell("Up to 31!", "Kaplja|user_count|=31")
    assert 'f1 user_count "14"' in server.asked[-1].prompt


def test_a_corrected_sighting_stays_a_sighting(memory, tell):
    tell("Rent is 900", "me|rent|=900", kind="one")
    tell("typo, 950", "||950", correct=["900"])
    assert timeline(memory, "rent") == [("950", "by 2024-06-01")]
