from datetime import date, timedelta

import pytest

import graphmem
from benchmarks.planted_year import NOW, write_year
from graphmem.dream.patterns.registry import read_across

WEEKS = [2, 9, 15, 22, 30, 37, 44]


@pytest.fixture
def twins(diary):
    diary.notes = {f"Note {number}": f"[[Note {(number + 1) % 80}]]" for number in range(80)}
    diary.notes |= {
        "Bees": "[[Swarms]] [[Voting]] [[Signals]]",
        "Markets": "[[Swarms]] [[Voting]] [[Signals]]",
    }
    return diary


def test_shared_neighbours(twins, read):
    twins.save()
    (found,) = read()
    assert (
        found.worded()
        == "Bees and Markets are never linked, but share 3 neighbours: Swarms, Voting, Signals."
    )
    assert found.key == tuple(thing.entity for thing in found.about)
    assert len(found.claims) == 6


def test_a_link_that_was_once_there_is_not_hidden(twins, told):
    twins.notes["Bees"] += " [[Markets]]"
    twins.save()
    twins.notes["Bees"] = twins.notes["Markets"]
    twins.save()
    assert told() == []


def test_notes_from_one_template_are_no_hidden_links(twins, told):
    twins.notes |= dict.fromkeys(("Ants", "Crowds", "Flocks", "Juries"), twins.notes["Bees"])
    twins.save()
    assert not any(sentence.startswith(("Ants", "Bees", "Markets")) for sentence in told())


def test_two_lists_that_are_filed_together_are_no_hidden_link(twins, told):
    (twins.folder / "Lists").mkdir(parents=True)
    twins.notes |= {f"Lists/{name}": twins.notes.pop(name) for name in ("Bees", "Markets")}
    twins.save()
    assert told() == []


def test_terms_that_share_weeks_outside_the_diary_are_no_hidden_link(diary, told):
    for week in WEEKS:
        for term, day in (("Migraine", 5), ("Night shift", 8)):
            created = date(2025, 1, 1) + timedelta(days=week * 7 + day)
            diary.notes[f"Card {week}{term[0]}"] = f"---\ncreated: {created}\n---\n[[{term}]]"
    diary.save()
    assert told() == []


def test_shared_weeks(diary, told):
    diary.write("[[Migraine]]", [week * 7 + 5 for week in WEEKS])
    diary.write("[[Night shift]]", [week * 7 + 8 for week in WEEKS])
    diary.save()
    assert told() == [
        "Migraine and Night shift are never linked, but came up in the same 7 weeks "
        "from 20 January 2025 to 10 November 2025, out of 7 in which either did."
    ]


def test_things_named_on_one_line_are_not_hidden(diary, told):
    diary.write("Dinner with [[Ann]] and [[Bob]].", [week * 7 for week in WEEKS])
    diary.save()
    assert told() == []


def read_year(folder, seed, planted):
    year = write_year(folder, seed, planted)
    with graphmem.Memory(folder / "memory.db", tz="UTC", clock=lambda: NOW) as memory:
        for source in year.sources:
            memory.import_(source)
        with memory._store.read() as view:
            findings = read_across(view).insights
    return [each for each in year.planted if each.kind not in ("duplicate", "look-alike")], findings


def test_a_planted_year_and_the_same_year_bare(tmp_path):
    planted, findings = read_year(tmp_path / "planted", 1, planted=True)
    named = [(each.kind, [thing.name for thing in each.about]) for each in findings]
    assert sum(any(each.is_found_by(*one) for one in named) for each in planted) >= 0.9 * len(planted)
    assert all(each.claims or each.passages for each in findings)
    assert len({(each.kind, each.key) for each in findings}) == len(findings)
    assert len(read_year(tmp_path / "bare", 1, planted=False)[1]) <= 1


@pytest.mark.parametrize(
    "change",
    [
        {"Markets": "I once read something of [[Swarms]], [[Voting]] and [[Signals]] on a train."},
        {"Swarms": "[[Voting]] [[Signals]]"},
    ],
)
def test_a_list_in_passing_or_a_close_cluster_is_no_hidden_link(twins, told, change):
    twins.notes |= change
    twins.save()
    assert told() == []
