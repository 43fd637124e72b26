"""An insight that is stored is an inferred claim, and falls with its premises."""

import graphmem
from graphmem.core.placement import Rule
from tests.dream.nights import inferred, of_kind, write_diary
from tests.recall.scenes import write_vault


def a_premise(memory, result):
    cited = of_kind(result, "theme")[0].evidence[0]
    links = memory.at(object="Pottery", relation="links_to")
    return next(fact for fact in links if fact.subject_path == cited.source)


def test_it_is_stored_with_its_words_and_cites_its_evidence(memory, diary):
    (theme,) = of_kind(memory.dream(), "theme")
    (fact,) = inferred(memory)
    assert (fact.id, fact.subject, fact.sources[0].quote) == (theme.fact, "Pottery", theme.text)
    assert len(theme.evidence) >= 3
    assert all(cited.quote in (diary / cited.source).read_text() for cited in theme.evidence)


def test_it_falls_at_once_with_a_retracted_premise_and_rises_with_the_undo(memory, diary):
    retraction = memory.retract(a_premise(memory, memory.dream()).id)
    assert memory.history("Pottery", relation="attention_in_notes") == []
    memory.undo(retraction.run)
    assert len(inferred(memory)) == 1


def test_it_falls_with_a_corrected_premise_and_rises_with_the_undo(memory, diary):
    premise = a_premise(memory, memory.dream())
    correction = memory.correct(premise.subject_path, "links_to", "Pottery")
    assert memory.history("Pottery", relation="attention_in_notes") == []
    assert memory.check().problems == []
    memory.undo(correction.run)
    assert len(inferred(memory)) == 1


def test_a_weak_correction_of_a_premise_counts_only_once_it_is_accepted(memory, diary):
    premise = a_premise(memory, memory.dream())
    memory.correct(premise.subject_path, "links_to", "Pottery", origin="agent")
    assert len(inferred(memory)) == 1
    (dispute,) = memory.conflicts()
    memory.accept(dispute.id)
    assert inferred(memory) == []


def test_a_premise_may_be_in_the_timeline_of_the_insight_itself(memory, diary):
    memory.add("Pottery", "attention_in_notes", "keen", value=True, said_at="2025-12-31")
    (theme,) = of_kind(memory.dream(), "theme")
    assert "add" in [cited.source for cited in theme.evidence]
    memory.correct("Pottery", "attention_in_notes", "keen")
    assert memory.history("Pottery", relation="attention_in_notes") == []


def test_it_ends_when_a_premise_leaves_its_note(memory, diary, clock):
    premise = a_premise(memory, memory.dream())
    clock.now = clock.now.replace(day=9)
    write_vault(diary, {premise.subject_path: "A quiet day."}, edited="2026-01-05")
    memory.import_()
    (fact,) = memory.history("Pottery", relation="attention_in_notes")
    assert str(fact.valid_to.date()) == "2026-01-05"


def test_it_falls_with_the_import_that_it_rests_on(memory, diary):
    dream = memory.dream()
    assert memory.undo(1).built_on_by == [dream.run]
    assert memory.at() == []


def test_it_ends_when_it_is_found_no_longer(memory, diary, clock):
    memory.dream()
    days = {
        f"Daily/2026-0{month}-{day:02}.md": "With [[Rui]]." for month in (1, 2, 3) for day in range(1, 28, 3)
    }
    clock.now = clock.now.replace(month=4)
    write_vault(diary, days, edited="2026-03-30")
    memory.dream()
    assert "recurring" not in [fact.object for fact in inferred(memory)]


def test_a_retracted_insight_never_comes_back(memory, diary):
    dream = memory.dream()
    memory.retract(inferred(memory)[0].id)
    assert of_kind(memory.dream(all=True), "theme") == []
    memory.undo(dream.run)
    assert of_kind(memory.dream(), "theme") == []
    assert inferred(memory) == []


def dreamt_with(rule, tmp_path, db, clock):
    with graphmem.Memory(db, "UTC", settings=graphmem.Settings(rules=(rule,)), clock=clock) as memory:
        memory.import_(write_diary(tmp_path / "vault"))
        return memory.dream(), inferred(memory)


def test_it_is_stored_in_the_space_of_its_premises(tmp_path, db, clock):
    _, facts = dreamt_with(Rule(folder="Daily", space="hermes"), tmp_path, db, clock)
    assert [fact.space for fact in facts] == ["hermes"]


def test_one_drawn_from_private_notes_is_told_but_not_stored(tmp_path, db, clock):
    result, facts = dreamt_with(Rule(folder="Daily", private=True), tmp_path, db, clock)
    assert (len(of_kind(result, "theme")), facts) == (1, [])


def test_a_rejected_theme_does_not_return_as_a_rise(memory, diary, clock):
    memory.dream()
    memory.retract(inferred(memory)[0].id)
    days = {f"Daily/2026-0{month}-{day:02}.md": "[[Pottery]]" for month in (1, 2) for day in range(2, 28, 2)}
    clock.now = clock.now.replace(month=3)
    write_vault(diary, days, edited="2026-02-28")
    assert ["Pottery"] not in [each.about for each in memory.dream().insights]
