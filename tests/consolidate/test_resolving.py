"""Which entity a name in a reply stands for."""

import pytest

from tests.support import triples


def proposals(memory):
    return [conflict.entities for conflict in memory.conflicts()]


@pytest.mark.parametrize("written", ["Віка", "Віку", "Vika", "Viktoria K"])
def test_a_name_finds_its_note_by_title_alias_inflection_or_script(memory, say, note, script, written):
    note("People/Віка.md", "---\naliases: [Viktoria K]\n---\n")
    script.teach(f"I met {written}", f"me|met|{written}")
    say(f"I met {written}.")
    memory.consolidate()
    assert [fact.object_path for fact in memory.history("me")] == ["People/Віка.md"]
    assert proposals(memory) == []


@pytest.mark.parametrize(
    ("known", "written"), [("Iran", "Tigran"), ("Olena Koval", "Oleh Koval"), ("Notes 2024", "Notes 2025")]
)
def test_look_alikes_stay_apart(memory, say, note, script, known, written):
    note(f"{known}.md", "")
    script.teach(f"I like {written}", f"me|likes|{written}")
    say(f"I like {written}.")
    memory.consolidate()
    assert [(fact.object, fact.object_path) for fact in memory.at()] == [(written, None)]


def test_a_doubtful_match_is_proposed_once(memory, say, note, script):
    note("Olena Koval.md", "")
    script.teach("Olena sings", "Olena|likes|=singing")
    say("Olena sings, she likes singing.", "Olena sings and likes singing.")
    first = memory.consolidate()
    assert (first.proposed_merges, proposals(memory)) == (1, [["Olena", "Olena Koval.md"]])
    memory.dismiss(memory.conflicts()[0].id)
    memory.undo(first.run)
    assert (memory.consolidate().proposed_merges, proposals(memory)) == (0, [])


def test_a_name_that_two_notes_have_is_not_guessed(memory, say, note, script):
    note("Work/Alex.md", "")
    note("Family/Alex.md", "")
    script.teach("Alex owns a kayak", "Alex|owns|kayak")
    for _ in range(2):
        say("Alex owns a kayak.")
        memory.consolidate()
    assert [(fact.subject, fact.subject_path) for fact in memory.at()] == [("Alex", None)]
    assert sorted(proposals(memory)) == [["Alex", "Family/Alex.md"], ["Alex", "Work/Alex.md"]]


def test_in_a_note_a_shared_name_means_the_one_that_it_links_to(memory, note, script):
    note("Work/Alex.md", "")
    note("Family/Alex.md", "")
    note("Diary.md", "[[Work/Alex]] owns a kayak.")
    script.teach("owns a kayak", "Alex|owns|kayak")
    memory.consolidate()
    assert [fact.subject_path for fact in memory.at(relation="owns")] == ["Work/Alex.md"]


def test_i_is_the_owner_before_and_after_they_are_named(memory, say, script, server):
    script.teach("I own a kayak", "me|owns|kayak")
    script.teach("I own a tent", "I|owns|tent")
    say("I own a kayak.")
    memory.consolidate()
    memory.owner("Olena")
    say("I own a tent.")
    memory.consolidate()
    assert 'owner: "Olena"' in server.asked[1].prompt
    assert triples(memory.at()) == {("Olena", "owns", "kayak"), ("Olena", "owns", "tent")}


def test_a_named_speaker_is_not_taken_for_the_owner(memory, say, script):
    memory.owner("Olena")
    script.teach("I own a kayak", "me|owns|kayak")
    say("I own a kayak.", speaker="Taras")
    memory.consolidate()
    assert triples(memory.at()) == {("Taras", "owns", "kayak")}


def test_a_number_in_a_text_is_not_an_entitys_id(memory, say, script):
    memory.add("Olena", "knows", "Taras")
    script.teach("I work on #1", "me|works_on|#1")
    say("I work on #1 now.")
    memory.consolidate()
    assert triples(memory.at(relation="works_on")) == {("me", "works_on", "#1")}
