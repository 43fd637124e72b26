import pytest

import graphmem
from tests.support import spells, triples


@pytest.fixture
def moved(memory):
    memory.add("Olena", "lives_in", "Kyiv", from_="2020")
    memory.add("Olena", "lives_in", "Lisbon", from_="2023-05")
    return memory


def test_add_says_what_it_retired(memory):
    memory.add("Olena", "Lives In", "Kyiv", from_="2020")
    result = memory.add("olena", "lives_in", "Lisbon", from_="2023-05")
    assert (result.run, result.added, result.retired) == (2, 1, 1)
    assert spells(result.added_facts) == [("Lisbon", "since 2023-05")]
    assert spells(result.retired_facts) == [("Kyiv", "2020 until 2023-05")]


def test_saying_it_again_adds_a_source_and_no_fact(moved):
    (before,) = moved.at()
    result = moved.add("Olena", "lives_in", "Lisbon", origin="user", source="a call", quote="still in Lisbon")
    (after,) = moved.at()
    assert (result.added, result.retired, after.id) == (0, 0, before.id)
    assert [(source.origin, source.source) for source in after.sources] == [
        ("manual", "add"),
        ("user", "a call"),
    ]


def test_a_known_value_is_confirmed_without_the_value_flag(memory):
    memory.add("Atlas", "status", "active", value=True)
    result = memory.add("Atlas", "status", "Active")
    assert (result.added, result.retired, len(memory.at()[0].sources)) == (0, 0, 2)


def test_from_means_still_so_unless_past_is_set(moved):
    moved.add("Olena", "lives_in", "Lviv", from_="2010", past=True)
    assert [fact.object for fact in moved.at()] == ["Lisbon"]
    moved.add("Olena", "lives_in", "Odesa", from_="2005")
    assert [fact.object for fact in moved.at()] == ["Odesa"]


def test_an_undeclared_relation_retires_nothing_until_it_is_declared(memory):
    memory.add("Atlas", "owner", "Olena", from_="2020")
    memory.add("Atlas", "owner", "Taras", from_="2022")
    assert len(memory.at()) == 2
    assert memory.relation("owner", kind="one").retired == 1
    assert spells(memory.history("Atlas")) == [("Olena", "2020 until 2022"), ("Taras", "since 2022")]


def test_an_event_does_not_carry_on(memory):
    memory.add("Taras", "spilled", "tea", from_="2024-03-03")
    assert spells(memory.at("2024-03")) == [("tea", "on 2024-03-03")]
    assert memory.at("2024-03-04") == []


def test_retire_keeps_the_past(moved):
    assert moved.retire("Olena", "lives_in", at="2025-02").retired == 1
    assert moved.at() == []
    assert spells(moved.at("2024")) == spells(moved.last_known()) == [("Lisbon", "2023-05 until 2025-02")]
    assert moved.conflicts() == []


def test_retire_ends_one_object_or_all_of_them(memory):
    for name in ("Acme", "Globex", "Initech"):
        memory.add("Olena", "works_at", name, value=name == "Acme")
    memory.retire("Olena", "works_at", "ACME")
    assert len(memory.at()) == 2
    assert memory.retire("Olena", "works_at").retired == 2


def test_retire_before_a_sighting_overrules_it(memory):
    memory.add("Olena", "works_at", "Acme")
    assert memory.retire("Olena", "works_at", "Acme", at="2024").retired == 1
    assert memory.at() == []


def test_retiring_what_is_not_true_is_an_error_and_no_run(moved):
    with pytest.raises(graphmem.NotFoundError, match="was only true 2020 until 2023-05"):
        moved.retire("Olena", "lives_in", "Kyiv")
    assert len(moved.runs()) == 2


def test_retract_heals_the_timeline_and_is_still_seen_as_known_then(moved, clock):
    (lisbon,) = moved.at()
    before = clock()
    moved.retract(lisbon.id)
    assert spells(moved.history("Olena")) == [("Kyiv", "since 2020")]
    assert moved.at(known_at=before) == [lisbon]
    explained = moved.why(lisbon.id)
    assert explained.fact.replaced_at and explained.claims[0].retracted
    with pytest.raises(graphmem.NotFoundError, match="already been replaced"):
        moved.retract(lisbon.id)


def test_a_retracted_fact_does_not_come_back_by_import_or_rewording(memory, jsonl):
    claim = {"subject": "Olena", "relation": "works_at", "object": "Acme", "from": "2020", "said_at": "2021"}
    first = memory.import_(jsonl(claim))
    memory.retract(first.added_facts[0].id)
    memory.import_(jsonl(claim, claim | {"quote": "other words", "from": "2019"}))
    memory.import_(jsonl(claim | {"source": "elsewhere"}, name="other.jsonl"))
    memory.add("Olena", "works_at", "Acme", origin="inferred")
    memory.undo(first.run)
    memory.import_(jsonl(claim))
    assert memory.history("Olena") == []


def test_a_retracted_fact_can_be_stated_anew(moved):
    moved.retract(moved.at()[0].id)
    moved.add("Olena", "lives_in", "Lisbon", from_="2025")
    assert spells(moved.at()) == [("Lisbon", "since 2025")]


def test_undo_names_later_runs_and_keeps_their_entities(moved):
    moved.add("Taras", "knows", "Wei")
    assert moved.undo(1).built_on_by == [2]
    assert spells(moved.history("Olena")) == [("Lisbon", "since 2023-05")]
    assert [(run.id, run.undone, run.undoes) for run in moved.runs()][::3] == [(1, True, None), (4, False, 1)]
    for run, message in ((1, "already been undone"), (5, "no run 5"), (2**70, "no run")):
        with pytest.raises(graphmem.GraphmemError, match=message):
            moved.undo(run)


def test_a_weak_claim_waits_as_a_conflict_until_it_is_settled(moved):
    (conflict,) = moved.add("Olena", "lives_in", "Porto", origin="agent").conflicts
    assert moved.conflicts() == moved.why(moved.at()[0].id).conflicts == [conflict]
    dismissal = moved.dismiss(conflict.id)
    assert (moved.conflicts(), [fact.object for fact in moved.at()]) == ([], ["Lisbon"])
    moved.undo(dismissal.run)
    moved.accept(conflict.id)
    assert (moved.conflicts(), [fact.object for fact in moved.at()]) == ([], ["Porto"])


def test_trusting_only_the_vault_makes_it_win_over_chat(memory):
    memory.add("Olena", "lives_in", "Kyiv", origin="vault", said_at="2020")
    memory.add("Olena", "lives_in", "Lisbon", origin="user", said_at="2024")
    memory.trust(["vault", "manual"])
    assert triples(memory.at()) == {("Olena", "lives_in", "Kyiv")}
    assert memory.status().trusted == ["manual", "vault"]


HOME = {"subject": "Olena", "relation": "lives_in", "object": "Kyiv"}


@pytest.mark.parametrize(
    ("later", "comes_back"),
    [
        ([HOME | {"from": "2020-03"}], False),
        ([HOME | {"from": "2020", "said_at": "2024"}], False),
        ([{"subject": "Olena", "relation": "lives_in", "value": "kyiv", "said_at": "2024"}], False),
        ([HOME | {"from": "2010", "to": "2012"}], True),
        ([HOME | {"from": "2010"}, HOME | {"object": "Rome", "from": "2015"}], True),
        ([HOME | {"from": "2026-06", "said_at": "2026-07"}], True),
    ],
)
def test_after_a_retraction_only_another_spell_or_a_new_word_counts(memory, jsonl, later, comes_back):
    memory.retract(memory.import_(jsonl(HOME | {"from": "2020-03"})).added_facts[0].id)
    memory.import_(jsonl(*later, name="later.jsonl"))
    assert any(fact.object.lower() == "kyiv" for fact in memory.history("Olena")) == comes_back


def test_a_fact_that_loses_its_beginning_counts_as_retired(memory):
    memory.add("Olena", "lives_in", "Kyiv", from_=2020, to=2023)
    result = memory.add("Olena", "lives_in", "Rome", from_=2020, to=2021)
    assert spells(result.retired_facts) == [("Kyiv", "after 2021, through 2023")]


@pytest.mark.parametrize("value_first", [True, False])
def test_a_value_and_an_entity_of_one_name_are_no_rivals(memory, value_first):
    memory.add("Taras", "knows", "5")
    memory.add("Atlas", "stars", 5, value=value_first, from_=2020)
    memory.add("Atlas", "stars", 5, value=not value_first, from_=2021)
    assert (spells(memory.history("Atlas")), memory.conflicts()) == ([("5", "since 2020")], [])


def test_an_end_that_changes_nothing_says_why(moved):
    assert "weak origin" in moved.retire("Olena", "lives_in", origin="agent").warnings[0].why
    with pytest.raises(graphmem.NotFoundError, match="did you mean Lisbon"):
        moved.retire("Olena", "lives_in", "Lisbn")


def test_accepting_settles_a_conflict_or_says_why_it_cannot(memory):
    memory.add("Olena", "lives_in", "Kyiv", from_=2021)
    (tie,) = memory.add("Olena", "lives_in", "Rome", from_=2021, origin="user").conflicts
    memory.accept(tie.id)
    assert (spells(memory.at()), memory.conflicts()) == ([("Rome", "since 2021")], [])
    (older,) = memory.add("Olena", "lives_in", "Oslo", from_=2020, to=2022, origin="web").conflicts
    with pytest.raises(graphmem.InputError, match="begins later"):
        memory.accept(older.id)
    assert memory.conflicts() == [older]
