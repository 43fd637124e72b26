import pytest

import graphmem
from tests.support import triples


@pytest.fixture
def hermes(db, clock):
    with graphmem.Memory(db, space="hermes", clock=clock) as opened:
        yield opened


@pytest.fixture
def waku(db, clock):
    with graphmem.Memory(db, space="waku", clock=clock) as opened:
        yield opened


def test_a_space_reads_itself_and_shared_and_the_owner_reads_all(memory, hermes, waku):
    memory.add("Olena", "lives_in", "Kyiv", from_="2020")
    hermes.add("Olena", "lives_in", "Lisbon", from_="2023")
    assert {(fact.object, fact.space) for fact in hermes.at()} == {("Kyiv", "shared"), ("Lisbon", "hermes")}
    assert memory.at() == hermes.at()
    assert triples(waku.at()) == {("Olena", "lives_in", "Kyiv")}


def test_names_and_facts_of_another_space_do_not_show(memory, hermes, waku):
    memory.add("Olena", "knows", "Taras")
    (secret,) = hermes.add("Olena", "plots_with", "Zebulon").added_facts
    with pytest.raises(graphmem.UnknownNameError) as raised:
        waku.history("Zebulo")
    assert raised.value.candidates == waku.search("Zebulon") == []
    assert "plots_with" not in {relation.name for relation in waku.relations()}
    assert [neighbor.name for neighbor in waku.neighbors("Olena")] == ["Taras"]
    assert (len(waku.runs()), waku.status().spaces) == (1, ["shared"])
    for use in (waku.why, waku.retract):
        with pytest.raises(graphmem.NotFoundError):
            use(secret.id)


def test_two_spaces_that_meet_one_name_mean_one_entity(memory, hermes, waku):
    hermes.add("Bob", "lives_in", "Oslo")
    waku.add("bob", "lives_in", "Rome")
    assert {(fact.object, fact.space) for fact in memory.at(subject="Bob")} == {
        ("Oslo", "hermes"),
        ("Rome", "waku"),
    }
    assert triples(waku.at()) == {("bob", "lives_in", "Rome")}


def test_a_private_space_cannot_change_shared_facts_but_the_owner_can_change_any(memory, hermes):
    shared = memory.add("Olena", "knows", "Taras")
    hermes.add("Olena", "likes", "tea")
    for change in (
        lambda: hermes.retire("Olena", "knows"),
        lambda: hermes.retract(shared.added_facts[0].id),
        lambda: hermes.undo(shared.run),
    ):
        with pytest.raises(graphmem.InputError, match="cannot change"):
            change()
    memory.retire("Olena", "likes")
    assert triples(hermes.at()) == {("Olena", "knows", "Taras")}


def test_a_merge_in_one_space_does_not_reach_another(memory, hermes, waku):
    memory.add("Vika", "knows", "Taras")
    memory.add("Віка", "knows", "Wei")
    hermes.merge("Vika", "Віка")
    assert len(hermes.at(subject="Vika")) == 2
    assert triples(waku.at(subject="Vika")) == {("Vika", "knows", "Taras")}
