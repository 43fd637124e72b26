"""Contradictions and changes of state."""

import pytest


@pytest.fixture
def say(memory, jsonl):
    def claims(*rows, **others):
        records = [
            {"subject": subject, "relation": relation, "said_at": f"2025-{said}T10:00:00Z", "origin": "user"}
            | {"object" if text[0].isupper() else "value": text, **others}
            for subject, relation, text, said in rows
        ]
        return memory.import_(jsonl(*records, name=f"{len(rows)}-{rows[0][3]}.jsonl"))

    return claims


def test_a_second_birthday_is_no_change(say, read):
    say(("Olena", "birthday", "1990-03-04", "01-05"), ("Olena", "birthday", "1990-04-03", "06-05"))
    (found,) = read()
    assert found.worded() == (
        "Olena has two values of birthday: 1990-03-04 (said 5 January 2025) "
        "and 1990-04-03 (said 5 June 2025)."
    )
    assert len(found.claims) == 2
    assert read("2025-05") == []


@pytest.mark.parametrize(
    ("relation", "first", "second"),
    [
        ("birthday", "1990-03-04", "4 March"),
        ("birthday", "1990-03-04", "4 березня 1990"),
        ("born_on", "1990", "1990-03-04"),
        ("born_in", "Kyiv", "Kyiv, Ukraine"),
        ("born_in", "Kyiv", "Київ"),
        ("lives_in", "Kyiv", "Lisbon"),
    ],
)
def test_a_rewording_or_a_move_is_no_contradiction(say, told, relation, first, second):
    say(("Olena", relation, first, "01-05"), ("Olena", relation, second, "06-05"))
    assert told() == []


@pytest.mark.parametrize("origin", ["vault", "agent", "web"])
def test_disagreements_between_origins_are_left_to_the_conflicts(say, told, origin):
    say(("Olena", "born_in", "Kyiv", "01-05"))
    say(("Olena", "born_in", "Lviv", "06-05"), origin=origin)
    assert told() == []


def test_two_notes_of_one_thing_disagree(diary, memory, told):
    diary.notes = {
        "Atlas": "---\ncreated: 2025-02-01\ndeadline: 2026-03-01\n---",
        "Project Atlas": "---\ncreated: 2025-05-01\ndeadline: 2026-04-01\n---",
    }
    diary.save()
    memory.merge("Project Atlas", "Atlas")
    assert told() == [
        "Atlas has two values of deadline: 2026-03-01 (said 1 February 2025) "
        "and 2026-04-01 (in Project Atlas)."
    ]


def test_opposed_relations_until_one_ends(say, memory, told):
    say(("Olena", "likes", "Coffee", "01-05"), ("Olena", "dislikes", "Coffee", "06-05"))
    assert told() == ["Olena both likes Coffee (said 5 January 2025) and dislikes Coffee (said 5 June 2025)."]
    memory.retire("Olena", "likes", "Coffee", at="2025-06")
    assert told() == []


def test_a_value_that_flips(say, told):
    say(*(("Olena", "lives_in", ("Kyiv", "Lviv")[turn % 2], f"03-1{turn}") for turn in range(4)))
    say(*(("Olena", "weight", ("60", "61")[turn % 2], f"04-1{turn}") for turn in range(4)))
    assert told() == [
        "Olena went back and forth on lives_in, between Kyiv and Lviv: "
        "3 changes from 11 March 2025 to 13 March 2025."
    ]


def test_a_second_value_where_everyone_has_one(say, memory, read):
    say(*((f"Person {letter}", "dentist", "Ivan", "01-05") for letter in "abcdefghijklmn"))
    say(("Person a", "dentist", "Maria", "06-05"), ("Person b", "dentist", "Maria", "01-05"))
    (found,) = read()
    assert (found.about[0].name, found.command) == ("Person a", ("relation", "dentist", "--kind", "one"))
    memory.relation("dentist", kind="many")
    assert read() == []


def test_a_circle_only_while_all_of_it_stands(say, told):
    say(("Ann", "reports_to", "Bob", "01-05"), ("Bob", "reports_to", "Ann", "02-05"))
    assert told() == ["These go in a circle: Ann reports_to Bob, which reports_to Ann."]
    say(("Ann", "reports_to", "Cyd", "03-05"))
    assert told() == []


def test_two_spouses(say, told):
    say(("Ann", "married_to", "Bob", "01-05"), ("Bob", "married_to", "Ann", "01-05"))
    assert told() == []
    say(("Bob", "married_to", "Cyd", "03-05"))
    assert told() == [
        "Both of these stand: Ann married_to Bob (said 5 January 2025), "
        "and Bob married_to Cyd (said 5 March 2025)."
    ]


@pytest.mark.parametrize(("line", "count"), [("Worked on [[Atlas]].", 1), ("Proud of [[Atlas]].", 0)])
def test_work_after_the_end(diary, read, line, count):
    diary.notes["Atlas"] = "status:: done (from 2025-06-01)"
    diary.write(line, [320, 350])
    diary.save()
    assert [(each.kind, len(each.claims)) for each in read()] == [("contradiction", 3)] * count


def test_a_projects_changes_of_state(say, told):
    states = [("idea", "01-05"), ("active", "03-01"), ("Active", "04-01"), ("done", "05-01")]
    say(*(("Atlas", "status", *state) for state in states))
    assert told() == [
        "Atlas went from idea to active by 1 March 2025, then to done by 1 May 2025, after 61 days as active."
    ]
    assert told("2025-04-15") == ["Atlas went from idea to active by 1 March 2025, after 55 days as idea."]


def test_renaming_a_state_everywhere_is_no_change(say, told):
    renamed = [("wip", "01-05"), ("active", "03-01")]
    say(*((f"Project {letter}", "status", *state) for letter in "abcde" for state in renamed))
    assert told() == []
