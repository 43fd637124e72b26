"""What a person sees in a terminal."""

import json
import re

import pytest
from rich.cells import cell_len

from graphmem.commands.columns import wrapped
from tests.vault.vaults import Vault

LONG = "关于长期主义与复利效应的一些零散思考以及它们在日常生活中的应用"


def project(status, day, place="loc", task=" "):
    properties = f"status: {status}\nmodified: {day}\n{place}: Kyiv"
    return f"---\n{properties}\n---\n- [{task}] Call **[[Olena]]** ^abc\n"


@pytest.fixture
def vault(cli, tmp_path):
    films = {f"Film {n}.md": f"---\nactor: Actor {n}\n---\nFilm {n} " + "x" * n for n in range(30)}
    essay = f"作用:: {LONG * 3}\n\n- **{LONG}**，见[[Atlas|地图集]]。{LONG * 2}\n"
    history = Vault(tmp_path / "vault").history(
        ("2024-01-10", {"Atlas.md": project("idea", "2024-01-10"), "Old.md": "Soon gone."}),
        ("2024-02-10", {"Atlas.md": project("active", "2024-02-10"), f"永久笔记/{LONG}.md": essay}),
        ("2024-03-10", {"Atlas.md": project("paused", "2024-03-10", "place", "x"), "Old.md": None}),
        ("2024-03-20", films),
    )
    assert cli("import", history).code == 0


def rows(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_at_leads_with_what_changed_and_counts_the_rest(vault, screen):
    shown = rows(screen("at", "2024-02-15"))
    assert shown[0] == "2024-02-15: 7 facts and 3 notes."
    assert [row for row in shown if row][1:3] == ["Changed", "Atlas status: idea → active by 2024-02-10"]
    assert "Atlas Call Olena by 2024-01-10" in shown
    assert "1 bookkeeping fact: modified --relation NAME" in shown
    assert "2 links --relation links_to" in shown
    assert "2024-02-10" in screen("at", "2024-02-15", "--relation", "modified")


def test_what_came_in_a_heap_goes_last(vault, screen):
    shown = screen("at", "2024-03-21")
    assert shown.index("作用") < shown.index("actor: Actor")


def test_diff_tells_the_net_change_and_not_a_renamed_property(vault, screen, cli):
    shown = screen("diff", "2024-02", "2024-03")
    whole = cli("diff", "2024-02", "2024-03", "--json").json
    assert f"{len(whole['began'])} facts began and {len(whole['ended'])} ended" in shown
    assert "Atlas status: idea → paused by 2024-03-10" in rows(shown)
    assert re.search(r"Finished\n +Atlas +Call Olena", shown)
    assert "Kyiv" not in shown and "Ended" not in shown and "New notes (31)" in shown


def test_a_pipe_and_json_are_complete(vault, screen, cli):
    facts = cli("at", "--json").json
    assert len(cli("at").out.splitlines()) - 1 == len(facts) > 30
    assert LONG * 3 in cli("at").out
    assert json.loads(screen("at", "--json")) == facts


@pytest.mark.parametrize(("columns", "lines"), [(80, 24), (60, 20), (120, 40)])
def test_an_overview_fits(vault, screen, cli, columns, lines):
    cli("add", "Olena", "met", "Taras", "--from", "2024-02-03")
    cli("add", "Olena", "works_at", LONG, "--from", "2020", "--to", "2024-02")
    cli("add", "Olena", "lives_in", "Lisbon", "--from", "2020")
    cli("owner", "Olena")
    for question in (["at", "2024"], ["diff", "2024", "2024"]):
        shown = screen(*question, columns=columns, lines=lines).splitlines()
        assert 10 < len(shown) < lines and max(map(cell_len, shown)) <= columns


def test_every_reading_command_keeps_within_80_columns(vault, screen, cli):
    fact = cli("at", "--relation", "作用", "--json").json[0]["id"]
    for question in (
        ["at", "--subject", LONG],
        ["at", "--all"],
        ["diff", "2024", "2024", "--subject", LONG],
        ["history", "Atlas"],
        ["show", LONG],
        ["notes"],
        ["search", "复利效应"],
        ["why", fact],
        ["neighbors", "Atlas"],
        ["path", "Olena", LONG, "--at", "2024-02"],
        ["status"],
    ):
        assert max(map(cell_len, screen(*question).splitlines())) <= 80, question


def test_the_owner_comes_first_and_weak_words_are_marked(screen, cli, jsonl):
    cli("import", jsonl(*({"subject": f"P{n}", "relation": "likes", "object": "tea"} for n in range(12))))
    cli("add", "Ann", "lives_in", "Oslo", "--from", "2020")
    cli("add", "Ann", "lives_in", "Bergen", "--from", "2022-05")
    cli("add", "Ann", "title", "Doctor", "--value", "--from", "2021")
    cli("add", "Ann", "works_at", LONG * 2, "--origin", "web", "--from", "2021")
    cli("owner", "Ann")
    shown = [row for row in rows(screen("at")) if row]
    assert shown[1:3] == ["Ann", "lives_in Oslo → Bergen 2022-05"]
    assert shown[3].endswith("… (web) 2021") and shown[4] == "title Doctor 2021"


def test_an_overview_keeps_spaces_apart(vault, screen, cli, tmp_path):
    other = Vault(tmp_path / "other").write({"Secret.md": "status:: hidden\n[[Atlas]]"}, at="2024-03-25")
    cli("--space", "work", "import", other)
    for question in (["at"], ["diff", "2024", "2024"]):
        assert "hidden (in work)" in screen(*question, lines=50)
        assert not re.search("Secret|hidden", screen("--space", "home", *question, lines=50))


def test_control_characters_do_not_reach_an_overview(screen, cli, jsonl):
    bad = "\x1b[2J\x9b\u202e"
    records = ({"subject": f"A{bad}{n}", "relation": "likes", "object": f"B{bad}"} for n in range(12))
    cli("import", jsonl(*records))
    shown = screen("at")
    assert "Facts" in shown and not re.search("[\x1b\x9b\u202e]", shown)


def test_a_table_counts_bookkeeping_unless_asked(vault, screen):
    assert "Not shown: 3 bookkeeping facts" in screen("history", "Atlas")
    assert screen("history", "Atlas", "--all").count("modified") == 3


def test_show_says_when_a_note_was_not_there(vault, cli):
    assert (
        "did not exist yet (2023). It first appears on 2024-01-10." in cli("show", "Old", "--at", "2023").out
    )
    assert "This note" not in cli("show", "Old", "--at", "2024-02").out
    assert "was deleted on 2024-03-10." in cli("show", "Old", "--at", "2024-04").out
    assert cli("show", "Old", "--json").json["deleted_at"].startswith("2024-03-10")
    assert "This note" not in cli("show", "Olena", "--at", "2020").out


def test_quotes_are_clean_but_for_json(vault, cli):
    question = ("at", "2024-01-15", "--relation", "open_task")
    assert "“Call Olena”" in cli(*question).out
    assert cli(*question, "--json").json[0]["sources"][0]["quote"] == "- [ ] Call **[[Olena]]** ^abc"
    assert f"{LONG}，见地图集。" in cli("search", "地图集", "--only", "passages").out


def test_a_date_that_is_moved_reads_as_a_correction(cli):
    cli("add", "Ann", "lives_in", "Oslo", "--from", "2020")
    assert cli("add", "Ann", "lives_in", "Oslo", "--from", "2019").out.splitlines()[:2] == [
        "~ Ann lives_in Oslo: since 2020 → since 2019 [fact 2]",
        "Run 2: new dates for 1 fact.",
    ]
    assert cli("retire", "Ann", "lives_in", "--at", "2022").out.startswith("- Ann lives_in Oslo (2019 until")


def test_a_date_that_is_replaced_reads_so_too(cli, tmp_path):
    vault = Vault(tmp_path / "vault")
    cli("import", vault.write({"Ann.md": "met:: [[Bo]] (from 2024-05-23)"}, at="2024-06-01"))
    shown = cli("import", vault.write({"Ann.md": "met:: [[Bo]] (from 2024-05-25)"}, at="2024-06-02")).out
    assert shown.startswith("~ Ann met Bo: on 2024-05-23 → on 2024-05-25") and "is gone" not in shown


def test_chinese_breaks_between_characters_but_not_before_its_punctuation():
    assert wrapped("一二三，四五 six seven", 6) == ["一二", "三，四", "五 six", "seven"]


def test_a_command_to_copy_is_never_broken(cli, screen, db):
    cli("add", "Ann", "lives_in", "Oslo", "--from", "2020")
    cli("add", "Ann", "lives_in", "Rome", "--from", "2021", "--origin", "web")
    assert rows(screen("conflicts", columns=40))[-2:] == [
        "Settle one with:",
        f"graphmem conflicts accept|dismiss ID --db {db} --tz UTC",
    ]
    assert wrapped("Then run `graphmem check --repair`, twice", 20) == [
        "Then run",
        "`graphmem check --repair`,",
        "twice",
    ]


def test_the_commands_after_an_import_are_not_wrapped(screen, jsonl, db):
    name = "The " + "very " * 20 + "long name"
    shown = screen("import", jsonl({"subject": name, "relation": "age", "value": "7"}))
    assert f"graphmem show '{name}' --db {db} --tz UTC" in rows(shown)
