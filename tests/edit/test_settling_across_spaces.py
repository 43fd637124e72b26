"""What is left of a private space's claims once the owner has settled its dispute."""

import pytest

from graphmem.agents.tools import Tools


def held(memory, date=None):
    return sorted((fact.relation, fact.object, fact.space) for fact in memory.at(date, subject="Ann"))


HOME, JOB = ("lives_in", "Kyiv", "shared"), ("works_at", "Nordwind", "shared")


@pytest.fixture
def beta(memory):
    memory.add("Ann", "lives_in", "Kyiv", from_="2016", said_at="2016")
    memory.add("Ann", "works_at", "Nordwind", from_="2016", said_at="2016")
    return memory.confined("beta")


def moves(agent, city="Porto", **more):
    agent.add("Ann", "lives_in", city, origin="agent", quote="zebras", **more)


def changes_jobs(agent):
    agent.add("Ann", "works_at", "Acme", replaces="Nordwind", from_="2022", origin="agent", quote="zebras")


def corrects(agent):
    agent.correct("Ann", "lives_in", "Kyiv", right="Porto", origin="agent", quote="zebras")


MOVED = [("lives_in", "Porto", "shared"), JOB]
SAID = {
    "a move": (moves, MOVED),
    "a dated move": (lambda agent: moves(agent, from_="2022"), MOVED),
    "a move, said twice": (lambda agent: (moves(agent, from_="2022"), moves(agent)), MOVED),
    "two moves": (lambda agent: (moves(agent, "Faro", from_="2020"), moves(agent, from_="2022")), MOVED),
    "a sighting, then a move": (
        lambda agent: (moves(agent, "Faro", said_at="2020"), moves(agent)),
        MOVED,
    ),
    "a correction": (corrects, MOVED),
    "another job": (changes_jobs, [HOME, ("works_at", "Acme", "shared")]),
}


@pytest.mark.parametrize("settle", ["accept", "dismiss"])
@pytest.mark.parametrize("case", SAID)
def test_settling_leaves_only_shared_facts_and_is_undone_whole(memory, beta, case, settle):
    say, accepted = SAID[case]
    say(beta)
    before, waiting = held(memory), memory.conflicts()
    result = getattr(memory, settle)(waiting[-1].id)
    assert held(memory) == held(beta) == (accepted if settle == "accept" else [HOME, JOB])
    assert memory.conflicts() == memory.check().problems == []
    assert "zebras" not in repr(memory.confined("other").history("Ann"))
    memory.undo(result.run)
    assert (held(memory), memory.conflicts(), memory.check().problems) == (before, waiting, [])


def test_the_owners_later_changes_govern_what_was_accepted(memory, beta):
    for say in (changes_jobs, moves):
        say(beta)
        memory.accept(memory.conflicts()[0].id)
    with Tools(beta) as tools:
        answer = tools.facts("Ann")
    assert ("Acme" in answer, "weak" in answer) == (True, False)
    memory.end(memory.at(relation="works_at")[0].id, "2023")
    memory.amend(memory.at(relation="lives_in")[0].id, object="Wien")
    assert held(memory) == held(beta) == [("lives_in", "Wien", "shared")]


def test_accepting_settles_the_same_value_from_another_space_but_no_other(memory, beta):
    moves(beta, from_="2022")
    moves(memory.confined("gamma"), from_="2022")
    moves(memory.confined("delta"), "Faro", from_="2023")
    memory.accept(memory.conflicts()[0].id)
    assert held(memory) == [("lives_in", "Faro", "delta"), *MOVED]
    assert [each.claim.object for each in memory.conflicts()] == ["Faro"]


@pytest.mark.parametrize(("settle", "space"), [("accept", "shared"), ("dismiss", "beta")])
def test_what_the_space_knew_before_the_dispute_stays(memory, beta, settle, space):
    beta.add("Ann", "works_at", "Acme", from_="2019", origin="agent")
    changes_jobs(beta)
    getattr(memory, settle)(memory.conflicts()[0].id)
    assert [each for each in held(memory) if "Acme" in each] == [("works_at", "Acme", space)]
    assert ("works_at", "Acme", "beta") in held(memory, "2020")


def test_a_dismissed_replacement_goes_in_the_shared_space_too(memory, beta):
    changes_jobs(memory)
    memory.dismiss(memory.conflicts()[0].id)
    assert held(memory) == [HOME, JOB]


def test_another_spaces_dispute_with_other_dates_is_not_settled_with_it(memory, beta):
    moves(beta, from_="2024")
    memory.confined("gamma").add("Ann", "lives_in", "Porto", from_="2018", origin="user")
    memory.accept(next(each.id for each in memory.conflicts() if each.claim.space == "beta"))
    assert ("lives_in", "Porto", "gamma") in held(memory, "2020")


def test_dismissing_spares_what_the_owner_said_in_that_space(memory, beta):
    moves(beta, from_="2020", said_at="2020")
    [dispute] = memory.conflicts()
    beta.add("Ann", "lives_in", "Porto")
    memory.dismiss(dispute.id)
    assert ("lives_in", "Porto", "beta") in held(memory)


def test_what_an_accepted_claim_rests_on_stays_in_its_space(memory, beta, tmp_path):
    moves(beta, from_="2022")
    memory.accept(memory.conflicts()[0].id)
    gamma = memory.confined("gamma")
    assert gamma.why(gamma.at(subject="Ann", relation="lives_in")[0].id).drew_on == []
    assert gamma.backup(tmp_path / "gamma.db").warnings == []
    assert b"zebras" not in (tmp_path / "gamma.db").read_bytes()
