"""Putting one fact right by its id."""

import pytest

from graphmem import InputError, NotFoundError
from graphmem.core.dates import moment
from graphmem.core.statements import Provenance, Statement


def life(memory, relation="lives_in"):
    return [(fact.object, fact.when) for fact in memory.history("Ann", relation=relation)]


def fact_of(memory, target):
    return next(fact.id for fact in memory.history("Ann") if fact.object == target)


@pytest.fixture
def moved(memory):
    memory.add("Ann", "lives_in", "Kyiv", from_="2016", past=True)
    memory.add("Ann", "lives_in", "Lisbon", from_="2023-05")
    return memory


KYIV, LISBON = ("Kyiv", "2016 until 2023-05"), ("Lisbon", "since 2023-05")


@pytest.mark.parametrize(
    ("target", "right", "expected"),
    [
        ("Lisbon", {"object": "Porto"}, [KYIV, ("Porto", "since 2023-05")]),
        ("Kyiv", {"object": "Lviv"}, [("Lviv", "2016 until 2023-05"), LISBON]),
        ("Kyiv", {"from_": "2015-03"}, [("Kyiv", "2015-03 until 2023-05"), LISBON]),
        ("Kyiv", {"to": "2022"}, [("Kyiv", "2016 through 2022"), LISBON]),
        ("Lisbon", {"from_": "2023-08"}, [("Kyiv", "2016 until 2023-08"), ("Lisbon", "since 2023-08")]),
        (
            "Lisbon",
            {"object": "Porto", "from_": "2022"},
            [("Kyiv", "2016 until 2022"), ("Porto", "since 2022")],
        ),
        ("Lisbon", {"object": "lisbon", "to": "2024"}, [KYIV, ("Lisbon", "2023-05 through 2024")]),
    ],
)
def test_an_amendment_is_one_run_that_undo_takes_back(moved, target, right, expected):
    result = moved.amend(fact_of(moved, target), **right)
    assert life(moved) == expected
    assert [run.id for run in moved.runs()] == [1, 2, result.run]
    assert not moved.conflicts()
    assert not moved.check().problems
    moved.undo(result.run)
    assert life(moved) == [KYIV, LISBON]


def test_an_end_that_a_successor_sets_still_moves_with_it(moved):
    moved.amend(fact_of(moved, "Kyiv"), from_="2015")
    moved.amend(fact_of(moved, "Lisbon"), from_="2024")
    assert life(moved) == [("Kyiv", "2015 until 2024"), ("Lisbon", "since 2024")]


@pytest.mark.parametrize(
    ("target", "right", "message"),
    [
        ("Kyiv", {"to": "2024"}, '"lives_in Lisbon from 2023-05" stands in the way'),
        ("Lisbon", {"from_": "2010"}, '"lives_in Kyiv from 2016" stands in the way'),
        ("Kyiv", {"from_": "2024"}, "was over by then"),
        ("Kyiv", {"to": "2024", "ongoing": True}, "both"),
        ("Lisbon", {"object": "LISBON"}, "says already"),
        ("Lisbon", {"object": " "}, "right value"),
        ("Lisbon", {}, "says already"),
    ],
)
def test_what_would_not_hold_is_refused_and_changes_nothing(moved, target, right, message):
    with pytest.raises(InputError, match=message):
        moved.amend(fact_of(moved, target), **right)
    assert (life(moved), len(moved.runs())) == ([KYIV, LISBON], 2)


def test_a_fact_that_has_changed_since_is_refused(moved):
    seen = fact_of(moved, "Lisbon")
    moved.add("Ann", "lives_in", "Oslo", from_="2025")
    for act in (
        lambda: moved.end(seen),
        lambda: moved.amend(seen, object="Porto"),
        lambda: moved.retract(seen),
    ):
        with pytest.raises(NotFoundError, match="nothing was changed"):
            act()
    assert len(moved.runs()) == 3


def test_an_end_can_be_given_moved_and_taken_away(memory):
    memory.add("Ann", "works_at", "Acme", from_="2020")
    with pytest.raises(InputError, match="before it began"):
        memory.end(fact_of(memory, "Acme"), "2019")
    memory.end(fact_of(memory, "Acme"), "2023")
    assert life(memory, "works_at") == [("Acme", "2020 until 2023")]
    with pytest.raises(InputError, match="over by then"):
        memory.end(fact_of(memory, "Acme"))
    memory.amend(fact_of(memory, "Acme"), from_="2019")
    assert life(memory, "works_at") == [("Acme", "2019 until 2023")]
    memory.amend(fact_of(memory, "Acme"), ongoing=True)
    assert life(memory, "works_at") == [("Acme", "since 2019")]


def test_another_value_keeps_the_end_of_the_wrong_one(memory):
    memory.add("Ann", "works_at", "Acme", from_="2020")
    memory.retire("Ann", "works_at", "Acme", at="2023")
    memory.amend(fact_of(memory, "Acme"), object="Apex")
    assert life(memory, "works_at") == [("Apex", "2020 until 2023-01-01")]


def test_other_occasions_of_an_event_stay(memory):
    for day in ("2024-03-04", "2024-06-01"):
        memory.add("Ann", "visited", "Rome", from_=day)
    with pytest.raises(InputError, match="event"):
        memory.end(fact_of(memory, "Rome"))
    memory.amend(fact_of(memory, "Rome"), from_="2024-03-09")
    assert life(memory, "visited") == [("Rome", "on 2024-03-09"), ("Rome", "on 2024-06-01")]


def test_a_fact_stays_in_its_space_and_a_space_cannot_amend_a_shared_one(moved):
    agent = moved.confined("work")
    agent.add("Ann", "rate", "40", value=True, from_="2024", origin="agent")
    (right,) = moved.amend(fact_of(moved, "40"), object="45").added_facts
    assert (right.object, right.object_id, right.space) == ("45", None, "work")
    assert [each.object for each in moved.why(right.id).drew_on] == ["40"]
    with pytest.raises(InputError, match="cannot change"):
        agent.amend(fact_of(moved, "Lisbon"), object="Porto")


def test_a_note_does_not_bring_the_wrong_value_back(memory, tmp_path):
    (vault := tmp_path / "vault").mkdir()
    (vault / "Ann.md").write_text("lives_in:: [[Kyiv]] (from 2016)\n")
    memory.import_(vault)
    memory.amend(fact_of(memory, "Kyiv"), object="Lviv")
    (vault / "Ann.md").write_text("A friend.\n\nlives_in:: [[Kyiv]] (from 2016)\n")
    memory.import_(vault)
    assert life(memory) == [("Lviv", "since 2016")]


def test_the_command(cli):
    cli("add", "Ann", "lives_in", "Kyiv", "--from", "2016")
    assert "since 2016 → since 2015" in cli("amend", 1, "--from", "2015").out
    assert cli("amend", 2, "--ended", "2020", "--object", "Lviv").code == 2
    assert "2015 until 2020" in cli("amend", 2, "--ended", "2020").out


def test_a_conflict_that_has_changed_since_it_was_shown_is_not_settled(moved):
    moved.add("Ann", "lives_in", "Porto", from_="2025", origin="agent")
    (shown,) = moved.conflicts()
    moved.amend(fact_of(moved, "Lisbon"), object="Oslo")
    with pytest.raises(NotFoundError, match=r"has changed since .* Oslo"):
        moved.accept(shown.id, summary=shown.summary)
    moved.dismiss(shown.id, summary=moved.conflicts()[0].summary)
    assert moved.conflicts() == []


def test_what_only_a_private_note_said_stays_private(memory, tmp_path):
    (vault := tmp_path / "vault").mkdir()
    (vault / "Diary.md").write_text("---\nprivate: true\n---\nAnn moved to Kyiv.\n")
    memory.import_(vault)
    with memory._store.run("consolidate").write() as ledger:
        note = ledger.view.names.find("Diary").id
        by = Provenance("shared", "vault", moment(ledger.view.now), note_id=note)
        ledger.claim(Statement("Ann", "lives_in", "Kyiv"), by)
    memory.amend(fact_of(memory, "Kyiv"), from_="2016")
    assert life(memory) == [("Kyiv", "since 2016")]
    assert "Kyiv" not in memory.recall("Where does Ann live?").text


@pytest.mark.parametrize("relation", ["lives_in", "likes", "visited"])
@pytest.mark.parametrize("how", ["amend", "correct"])
def test_a_sighting_that_is_put_right_stays_one_and_is_said_now(memory, relation, how):
    memory.add("Ann", relation, "Kyiv", said_at="2021-09-14")
    for wrong, right in (("Kyiv", "Lviv"), ("Lviv", "Odesa")):
        if how == "amend":
            memory.amend(fact_of(memory, wrong), object=right)
        else:
            memory.correct("Ann", relation, wrong, right=right, origin="manual")
        assert life(memory, relation) == [(right, "by 2021-09-14")]
    (claim,) = memory.why(fact_of(memory, "Odesa")).claims
    assert (claim.when, claim.said_at.year > 2021) == ("seen by 2021-09-14", True)
    assert memory.check().problems == []


def test_an_amended_sighting_keeps_its_end_and_can_be_given_a_start(memory):
    memory.add("Ann", "lives_in", "Kyiv", said_at="2021-09-14")
    memory.add("Ann", "lives_in", "Lisbon", from_="2023-05")
    memory.amend(fact_of(memory, "Kyiv"), object="Lviv")
    assert life(memory) == [("Lviv", "by 2021-09-14, until 2023-05"), LISBON]
    memory.amend(fact_of(memory, "Lviv"), from_="2016")
    assert life(memory) == [("Lviv", "2016 until 2023-05"), LISBON]
