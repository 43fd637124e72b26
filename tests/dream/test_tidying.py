"""Duplicates and synonyms: which are merged, which are proposed, and which are left alone."""

import pytest

import graphmem
from graphmem.dream.tidy.lookalikes import candidate_pairs


def outcome(result):
    return "merged" if result.merges else "proposed" if result.decisions else "left"


@pytest.mark.parametrize(
    ("note", "link", "expected"),
    [
        ("Olena Koval", "olena-koval", "merged"),
        ("Olena Koval", "Olena_Koval", "merged"),
        ("Olena Koval", "Олена Коваль", "merged"),
        ("Inês Santos", "Ines Santos", "merged"),
        ("Olena Koval", "Koval Olena", "proposed"),
        ("Olena Koval", "Olena Kovall", "proposed"),
        ("Olena Koval", "OlenaKoval", "proposed"),
        ("Olena Koval", "Olena", "proposed"),
        ("Sergey Petrov", "Сергій Петров", "proposed"),
        ("Віка", "Vika", "proposed"),
        ("Віка", "Віку", "proposed"),
        ("王伟", "Wang Wei", "proposed"),
        ("Kubernetes", "Kuberentes", "proposed"),
        ("Window", "Windows", "proposed"),
        ("Олександр", "Олександра", "proposed"),
        ("Blood type O", "Blood type O-", "proposed"),
        ("Acme", "Acme Inc.", "proposed"),
        ("Sarah Connor", "Dr. Sarah Connor", "proposed"),
        ("Peter Quill", "P. Quill", "proposed"),
        ("Robert Miller", "Bob Miller", "proposed"),
        ("PostgreSQL", "Postgres", "proposed"),
        ("Київ", "Киев", "proposed"),
        ("机器学习", "機器學習", "proposed"),
        ("Java", "JavaScript", "left"),
        ("Olena Koval", "Oleh Koval", "left"),
        ("Maria Koval", "Daria Koval", "left"),
        ("Tigran", "Iran", "left"),
        ("Notes 2024", "Notes 2025", "left"),
        ("Part 1-12", "Part 11-2", "left"),
        ("北京 University", "上海 University", "left"),
        ("王伟", "王薇", "left"),
        ("C", "C++", "left"),
        ("HTTP", "HTTPS", "left"),
        ("Austria", "Australia", "left"),
    ],
)
def test_a_link_with_no_note(memory, with_notes, note, link, expected):
    with_notes({f"People/{note}.md": "Someone.", "Trip.md": f"With [[{link}]]."})
    assert outcome(memory.dream()) == expected


def test_a_link_to_an_alias_is_merged_unless_two_notes_have_it(memory, with_notes):
    aliased = "---\naliases: [{}]\n---\n".format
    notes = {"Viktoria.md": aliased("Vi, V2"), "Violet.md": aliased("Vi"), "Trip.md": "[[Vi]] and [[V2]]"}
    with_notes(notes)
    result = memory.dream()
    assert [(merge.name, merge.into) for merge in result.merges] == [("V2", "Viktoria")]
    assert result.decisions == []


def test_a_merged_link_that_gets_its_own_note_is_its_own_entity_again(memory, with_notes):
    with_notes({"Probe.md": "---\naliases: [Mercury]\nstatus: active\n---\n", "Trip.md": "[[Mercury]]"})
    assert outcome(memory.dream()) == "merged"
    with_notes({"Mercury.md": "status:: planet"}, edited="2025-07-01")
    assert outcome(memory.dream()) == "left"
    assert [fact.object for fact in memory.history("Probe", relation="status")] == ["active"]
    assert [fact.object_path for fact in memory.at(subject="Trip")] == ["Mercury.md"]


def test_distinct_takes_back_one_merge_of_a_dream(memory, with_notes):
    with_notes({"Olena Koval.md": "", "Deep Work.md": "", "Trip.md": "[[olena-koval]] [[deep-work]]"})
    memory.dream()
    parting = memory.distinct("Olena Koval", "olena-koval")
    assert outcome(memory.dream()) == "left"
    assert {fact.object for fact in memory.at(subject="Trip")} == {"olena-koval", "Deep Work"}
    memory.undo(parting.run)
    assert {fact.object for fact in memory.at(subject="Trip")} == {"Olena Koval", "Deep Work"}


def test_two_notes_are_never_merged(memory, with_notes):
    with_notes({"Olena Koval.md": "One.", "Олена Коваль.md": "Two.", "A/Index.md": "a", "B/Index.md": "b"})
    result = memory.dream()
    assert (result.merges, [sorted(each.entities) for each in result.decisions]) == (
        [],
        [["Olena Koval.md", "Олена Коваль.md"]],
    )


def test_a_shared_fact_makes_a_likely_match_conclusive(memory):
    memory.add("Віка", "works_at", "Acme")
    memory.add("Vika", "works_at", "Acme")
    assert outcome(memory.dream()) == "merged"


@pytest.mark.parametrize("fact", [("lives_in", "Lisbon"), ("knows", "Olena Koval")])
def test_facts_that_tell_two_apart_stop_a_merge(memory, fact):
    memory.add("Olena Koval", "lives_in", "Kyiv")
    memory.add("Олена Коваль", *fact)
    assert outcome(memory.dream()) == "proposed"


def test_what_was_marked_distinct_or_dismissed_stays_apart(memory, with_notes):
    with_notes({"Olena Koval.md": "", "Віка.md": "", "Trip.md": "[[olena-koval]] [[olena_koval]] [[Vika]]"})
    memory.distinct("Olena Koval", "olena-koval")
    first = memory.dream()
    assert first.merges == []
    for decision in first.decisions:
        memory.dismiss(decision.id)
    assert outcome(memory.dream()) == "left"


def test_an_accepted_proposal_is_a_merge(memory, with_notes):
    with_notes({"Віка.md": "", "Trip.md": "[[Vika]]"})
    memory.accept(memory.dream().decisions[0].id)
    assert [fact.object for fact in memory.at(subject="Trip")] == ["Віка"]


@pytest.mark.parametrize("settle", ["accept", "dismiss"])
@pytest.mark.parametrize("of", ["entities", "relations"])
def test_undoing_a_decision_brings_back_its_proposal(memory, of, settle):
    if of == "entities":
        memory.add("Віка", "likes", "tea", value=True)
        memory.add("Vika", "plays", "chess", value=True)
    else:
        for number in range(5):
            for relation in ("boss", "chief"):
                memory.add(f"Team {number}", relation, f"Lead {number}")
    (proposal,) = memory.dream().decisions
    undo = memory.undo(getattr(memory, settle)(proposal.id).run)
    assert memory.conflicts() == memory.dream().decisions == [proposal]
    memory.undo(undo.run)
    assert memory.conflicts() == []


def test_names_of_two_private_spaces_never_meet(db, clock, memory):
    for space, name in (("hermes", "Olena Koval"), ("waku", "olena-koval")):
        with graphmem.Memory(db, "UTC", space, clock=clock) as agent:
            agent.add(name, "likes", "tea", value=True)
    assert outcome(memory.dream()) == "left"


def test_a_private_name_is_merged_into_a_shared_one_in_its_own_space(db, clock, memory):
    memory.add("Olena Koval", "likes", "tea", value=True)
    with graphmem.Memory(db, "UTC", "hermes", clock=clock) as hermes, memory.confined() as shared:
        hermes.add("olena-koval", "likes", "jazz", value=True)
        assert outcome(memory.dream()) == "merged"
        assert len(hermes.at(subject="Olena Koval")) == 2
        assert shared.show("Olena Koval").aliases == []


def test_candidates_grow_with_the_names_and_not_with_their_pairs():
    syllables = [first + second for first in "bdklmnprst" for second in ("ari", "oveu", "ulanta", "eshko")]
    names = [f"{one}{two} {two}{one}" for one in syllables for two in syllables if one < two]
    assert len(candidate_pairs(names)) < 3 * len(names)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("status", "статус", "merged"),
        ("works_at", "work_at", "merged"),
        ("pages", "page", "proposed"),
        ("works_at", "employer", "proposed"),
        ("lives_in", "lived_in", "left"),
        ("likes", "dislikes", "left"),
        ("step_1", "step_2", "left"),
    ],
)
def test_relations(memory, first, second, expected):
    memory.add("Olena", first, "Acme")
    memory.add("Taras", second, "Globex")
    assert outcome(memory.dream()) == expected
    assert len(memory.at(relation=first)) == 1 + (expected == "merged")


def test_a_plural_with_a_common_object_is_merged_and_is_no_news(memory):
    memory.add("Catan", "category", "Games")
    memory.dream()
    memory.add("Go", "categories", "Games")
    result = memory.dream()
    assert (outcome(result), "Catan" in result.report) == ("merged", False)


def test_a_synonym_that_would_retire_a_fact_is_only_proposed(memory):
    memory.add("Atlas", "status", "active", value=True)
    memory.add("Atlas", "статус", "пауза", value=True)
    assert outcome(memory.dream()) == "proposed"
    assert len(memory.at()) == 2


def test_relations_that_always_agree_are_proposed_and_can_be_settled(memory):
    for number in range(5):
        for relation in ("boss", "chief"):
            memory.add(f"Team {number}", relation, f"Lead {number}")
    (decision,) = memory.dream().decisions
    dismissal = memory.dismiss(decision.id)
    assert outcome(memory.dream()) == "left"
    memory.undo(dismissal.run)
    memory.accept(decision.id)
    assert (len(memory.at()), memory.conflicts()) == (5, [])


def test_an_undone_synonym_is_not_made_again(memory):
    memory.add("Atlas", "status", "active")
    memory.add("Tides", "статус", "пауза")
    memory.undo(memory.dream().run)
    assert outcome(memory.dream()) == "left"
