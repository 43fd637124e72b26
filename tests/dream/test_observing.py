"""Disagreements, overdue plans and facts long unconfirmed."""

import pytest

from tests.dream.nights import of_kind
from tests.recall.scenes import write_vault
from tests.support import spells


def in_chat(memory, *words, **options):
    memory.add(*words, **{"origin": "user", "source": "chat 17", "said_at": "2025-09-01"} | options)


@pytest.mark.parametrize("since", [None, "2025-08", "2025-01"])
def test_it_names_the_line_that_chat_has_overtaken(memory, with_notes, since):
    vault = with_notes({"Olena.md": "lives_in:: [[Kyiv]]"})
    write_vault(vault, {"Olena.md": "A friend.\n\nlives_in:: [[Kyiv]]"}, edited="2025-07-01")
    in_chat(memory, "Olena", "lives_in", "Lisbon", from_=since)
    result = memory.dream()
    (stale,) = of_kind(result, "out of date")
    assert "Kyiv" in stale.text
    assert "chat 17 says Lisbon" in stale.text
    assert "[[Olena]], line 3" in result.report

    write_vault(vault, {"Olena.md": "A friend.\n\nlives_in:: [[Lisbon]]"}, edited="2025-10-01")
    assert of_kind(memory.dream(), "out of date") == []


def test_a_line_that_chat_has_ended_is_out_of_date(memory, with_notes):
    with_notes({"Olena.md": "works_at:: [[Acme]] (from 2020)"})
    memory.retire("Olena", "works_at", at="2025-08", origin="user")
    assert "ended 2025-08" in of_kind(memory.dream(), "out of date")[0].text


def test_a_line_that_is_later_only_by_its_file_disagrees_with_chat(memory, with_notes):
    vault = with_notes({"Olena.md": "lives_in:: [[Kyiv]]", "Rui.md": "A friend."}, edited="2025-10-01")
    write_vault(vault, {"Rui.md": "A friend.\n\nlives_in:: [[Faro]]"}, edited="2025-11-01")
    for name in ("Olena", "Rui"):
        in_chat(memory, name, "lives_in", "Lisbon")
    assert [each.about for each in of_kind(memory.dream(), "disagreement")] == [["Olena"]]


def test_history_and_plans_are_not_out_of_date(memory, with_notes):
    with_notes({"Olena.md": "lives_in:: [[Kyiv]] (from 2016 to 2020)", "Rui.md": "lives_in:: [[Porto]]"})
    in_chat(memory, "Olena", "lives_in", "Lisbon", from_="2021")
    in_chat(memory, "Rui", "lives_in", "Faro", from_="2027")
    assert of_kind(memory.dream(), "out of date") == []


def test_a_conflict_is_listed_every_night_until_it_is_dismissed(memory, with_notes):
    with_notes({"Olena.md": "lives_in:: [[Kyiv]]"})
    in_chat(memory, "Olena", "lives_in", "Oslo", origin="agent")
    for _ in range(2):
        result = memory.dream()
        assert "A weak claim contradicts a trusted one" in result.report
        assert f"conflicts dismiss {result.decisions[0].id}" in result.report
    memory.dismiss(result.decisions[0].id)
    assert "Oslo" not in memory.dream().report


def test_a_weak_end_of_a_trusted_fact_is_told(memory, with_notes):
    with_notes({"Olena.md": "works_at:: [[Acme]]"})
    memory.retire("Olena", "works_at", at="2025-08", origin="agent")
    result = memory.dream()
    assert len(of_kind(result, "weak claim")) == 1
    assert "retire --at 2025-08 Olena.md works_at Acme" in result.report


def test_overdue_plans_are_flagged_and_nothing_is_retired(memory, with_notes):
    with_notes(
        {
            "Atlas.md": "- [ ] Ship 📅 2025-12-01\n- [ ] Rest 📅 2026-03-01\n- [x] Draw 📅 2025-01-01",
            "Tides.md": "status:: active\ndeadline:: 2025-11",
            "Charts.md": "status:: done\ndeadline:: 2025-11",
            "Dinner.md": "scheduled_for:: 2025-11-03",
        }
    )
    in_chat(memory, "Rui", "plans_to", "sail in October", value=True)
    in_chat(memory, "Inês", "plans_to", "sail in June", value=True)
    before = spells(memory.at())
    assert sorted(each.about[0] for each in of_kind(memory.dream(), "overdue")) == ["Atlas", "Rui", "Tides"]
    assert spells(memory.at()) == before


def test_only_what_may_have_changed_needs_confirming(memory, with_notes):
    notes = {"Olena.md": "works_at:: [[Acme]]\nborn_in:: [[Lviv]]", "Rui.md": "works_at:: [[Acme]]"}
    vault = with_notes(notes | {"Charts.md": "status:: done"}, edited="2023-05-01")
    write_vault(vault, {"Rui.md": "works_at:: [[Acme]]\n\nStill happy there."}, edited="2025-10-01")
    result = memory.dream()
    assert [each.text for each in of_kind(result, "unconfirmed")] == [
        "Not confirmed since 2023-05-01: Olena works at Acme."
    ]
    assert result.retired == 0
