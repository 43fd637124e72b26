import unicodedata

import pytest

import graphmem
from tests.support import spells, triples


@pytest.fixture
def two_vikas(memory):
    memory.add("Vika", "lives_in", "Київ", from_="2020")
    memory.add("Віка", "lives_in", "Lisbon", from_="2023")
    memory.add("Taras", "knows", "Vika")
    return memory


def test_a_name_ignores_case_and_unicode_form(two_vikas):
    assert two_vikas.history(unicodedata.normalize("NFD", "КИЇВ"))[0].subject == "Vika"


def test_an_unknown_name_lists_the_nearest(two_vikas):
    with pytest.raises(graphmem.UnknownNameError, match="did you mean") as raised:
        two_vikas.at(subject="Vikka")
    assert raised.value.candidates[:2] == ["Vika", "Віка"]


def test_a_merge_joins_timelines_and_undo_parts_them_as_they_were_said(two_vikas):
    merge = two_vikas.merge("Vika", "Віка")
    assert spells(two_vikas.history("vika", relation="lives_in")) == [
        ("Київ", "2020 until 2023"),
        ("Lisbon", "since 2023"),
    ]
    assert ("Taras", "knows", "Віка") in triples(two_vikas.at())
    two_vikas.add("Vika", "speaks", "Polish")
    two_vikas.undo(merge.run)
    assert {fact.object for fact in two_vikas.at(subject="Vika")} == {"Київ", "Polish"}
    assert {fact.object for fact in two_vikas.at(subject="Віка")} == {"Lisbon"}


def test_distinct_forbids_a_merge(two_vikas):
    two_vikas.distinct("Vika", "Віка")
    two_vikas.merge("Віка", "Taras")
    with pytest.raises(graphmem.InputError, match="declared distinct"):
        two_vikas.merge("Taras", "Vika")


def test_an_alias_finds_its_entity_and_cannot_take_anothers_name(two_vikas):
    two_vikas.alias("Taras", "Тарасик")
    assert two_vikas.add("тарасик", "likes", "tea").added_facts[0].subject == "Taras"
    with pytest.raises(graphmem.InputError, match="already names Vika"):
        two_vikas.alias("Taras", "vika")
    two_vikas.alias("Taras", "тарасик", remove=True)
    with pytest.raises(graphmem.UnknownNameError):
        two_vikas.history("Тарасик")


def test_synonymous_relations_share_a_timeline_and_a_kind(memory):
    memory.add("Atlas", "стан", "active", value=True, from_="2023")
    memory.add("Atlas", "status", "done", value=True, from_="2024")
    memory.relation("стан", same_as="status")
    assert spells(memory.history("Atlas", relation="стан")) == [
        ("active", "2023 until 2024"),
        ("done", "since 2024"),
    ]
    assert [(each.name, each.kind, each.synonyms) for each in memory.relations("стан")] == [
        ("status", "one", ["стан"])
    ]


def test_the_owner_is_i_in_every_language_and_takes_over_what_i_said(memory):
    memory.add("me", "lives_in", "Kyiv", from_="2020")
    memory.add("Я", "lives_in", "Lisbon", from_="2023")
    assert triples(memory.at(subject="I")) == {("me", "lives_in", "Lisbon")}
    memory.owner("Olena")
    memory.add("我", "speaks", "Ukrainian")
    assert triples(memory.at(subject="I")) == {
        ("Olena", "lives_in", "Lisbon"),
        ("Olena", "speaks", "Ukrainian"),
    }
    assert memory.status().owner == "Olena"


def test_a_number_finds_an_entity_but_in_a_claim_it_is_a_name(two_vikas):
    assert two_vikas.show("#1").name == "Vika"
    assert two_vikas.add("Song", "reached", "#1").added_facts[0].object == "#1"
