import pytest

from graphmem import InputError


def seen(memory, name, **options):
    return [(quote.date, quote.source) for quote in memory.mentions(name, **options).mentions]


def test_links_tags_aliases_words_and_messages_all_count(vault, memory):
    notes = {
        "Olena.md": "---\ncreated: 2022-01-05\naliases: [Олена, Lena]\n---\n",
        "2022-02-01.md": "Met [[Olena|her]] at last.\n\nOlena was late.",
        "2022-02-02.md": "A gift. #olena",
        "2022-03-03.md": "Говорили з Оленою про море.",
        "2022-03-04.md": "Lena's birthday.",
        "2022-03-05.md": "Polenta, and https://example.com/olena.",
    }
    memory.import_(vault.write(notes))
    memory.log(user="olena called", conversation="c", said_at="2022-05-01")
    memory.log(user="Who?", assistant="Olena, perhaps.", conversation="c", said_at="2022-06-01")
    found = memory.mentions("Олену")
    assert (found.name, found.count) == ("Olena", 6)
    assert found.by_month == {"2022-01": 1, "2022-02": 2, "2022-03": 2, "2022-05": 1}
    assert (found.first.source, found.last.text) == ("Olena.md", "olena called")
    assert seen(memory, "Lena", during="2022-03") == [
        (day, f"{day}.md") for day in ("2022-03-03", "2022-03-04")
    ]


def test_an_idea_keeps_the_dates_of_its_lines_through_edits_and_deletion(vault, memory):
    first, second = "- [ ] Try spaced repetitions for the exam vocabluary\n", "Spaced repetition works.\n"
    mended = first.replace("[ ]", "[x]").replace("vocabluary", "vocabulary")
    vault.history(
        ("2022-01-10", {"Study.md": first}),
        ("2022-02-10", {"Study.md": mended + "Repetition, spaced or not.\n"}),
        ("2022-03-10", {"Study.md": mended + second}),
        ("2022-04-10", {"Study.md": "Nothing left.\n"}),
    )
    memory.import_(vault)
    assert seen(memory, "spaced repetition") == [("2022-01-10", "Study.md"), ("2022-03-10", "Study.md")]


def test_a_short_name_is_not_the_everyday_word(vault, memory):
    notes = {
        "2022-01-01.md": "I marked it with a mark.",
        "2022-01-02.md": "Mark came.",
        "2022-01-03.md": "和mark吃饭",
    }
    memory.import_(vault.write(notes))
    assert [day for day, _ in seen(memory, "Mark")] == ["2022-01-02", "2022-01-03"]


def test_a_word_is_found_in_its_inflections_and_not_in_its_relatives(vault, memory):
    texts = ["Two studies of emergence.", "Studying an emergency.", "A student, planning."]
    memory.import_(vault.write({f"2022-01-0{day}.md": text for day, text in enumerate(texts, 1)}))
    assert [memory.mentions(word).count for word in ("study", "emergence", "plans", "plane")] == [2, 1, 1, 0]


def test_the_command(vault, memory, cli):
    memory.import_(vault.write({"2022-01-01.md": "我在读**三体**。", "2022-01-02.md": "三个身体。"}))
    assert "“我在读三体。”" in cli("mentions", "三体").out
    assert cli("mentions", "三体", "--json").json["count"] == 1
    assert cli("mentions", 'x" OR *').out == 'x" OR * has not come up.\n'
    with pytest.raises(InputError, match="a few words"):
        memory.mentions(" ? ")


def test_a_weekly_or_longer_note_counts_in_the_month_that_it_begins(vault, memory):
    names = ("2024-W05", "2024-02-03", "2024-Q2", "2024-W15", "2024-W19")
    memory.import_(vault.write({f"{name}.md": f"Olena, in {name}." for name in names}))
    assert memory.mentions("Olena").by_month == {"2024-01": 1, "2024-02": 1, "2024-04": 2, "2024-05": 1}
