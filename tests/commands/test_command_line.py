import json
import shlex
import subprocess
import sys

import pytest

from graphmem.commands import cli as group
from tests.support import run_cli


@pytest.fixture
def olena(cli):
    cli("add", "Olena", "lives_in", "Kyiv", "--from", "2020")
    cli("add", "Olena", "lives_in", "Lisbon", "--from", "травень 2023", "--quote", "moved to Lisbon")
    cli("add", "Olena", "lives_in", "Porto", "--origin", "agent")
    return cli


def test_a_fact_has_the_published_shape(olena):
    (fact,) = olena("at", "15.05.2023", "--subject", "olena", "--json").json
    expected = {"id": 3, "subject": "Olena", "relation": "lives_in", "object": "Lisbon", "subject_path": None}
    expected |= {"object_path": None, "valid_from": "2023-05-01T00:00:00Z", "valid_to": None}
    assert expected.items() <= fact.items()
    assert fact["recorded_at"].endswith("Z")
    assert {"origin": "manual", "source": "add", "quote": "moved to Lisbon"}.items() <= fact["sources"][
        0
    ].items()
    hit = olena("--json", "search", "Lisbon").json[0]
    assert {"type": "fact", **expected}.items() <= hit.items()


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        ("at 2021", "2020 until 2023-05"),
        ("history Olena", "since 2023-05"),
        ("diff 2022 2024", "1 fact began and 1 ended"),
        ("why 3", "“moved to Lisbon”"),
        ("why 3", "Against it, and outranked (conflict c3)"),
        ("why 2", "Ended by"),
        ("neighbors Olena --at 2021", "Kyiv"),
        ("path Kyiv Lisbon --at 2023", "Lisbon"),
        ("path Kyiv Lisbon", "No chain"),
        ("search Kyiv", "not true now"),
        ("show Olena", "Before"),
        ("notes", "0 notes"),
        ("relation", "built in"),
        ("runs", "add"),
        ("conflicts", "Porto (agent"),
        ("status", "2, of which 1 are true now"),
    ],
)
def test_every_question_answers_people_and_programs(olena, arguments, shown):
    assert shown in olena(*arguments.split()).out
    assert isinstance(olena(*arguments.split(), "--json").json, list | dict)


@pytest.mark.parametrize(
    "arguments",
    [
        "add Atlas status active --value --kind one",
        "retire Olena lives_in",
        "retract 3",
        "undo 2",
        "relation lives_in --kind many",
        "alias Olena Олена",
        "merge Porto Lisbon",
        "distinct Porto Lisbon",
        "owner Olena",
        "trust manual agent",
        "conflicts accept c3",
        "conflicts dismiss c3",
    ],
)
def test_every_change_is_one_run(olena, arguments):
    result = olena(*arguments.split(), "--json").json
    assert (result["run"], result["skipped"]) == (4, [])
    assert isinstance(result["added"], int) and isinstance(result["retired"], int)


def test_add_says_what_it_retired_and_how_to_undo_that(olena):
    shown = olena("add", "Olena", "lives_in", "Rome", "--from", "2025").out
    assert "- Olena lives_in Lisbon (2023-05 until 2025)" in shown
    assert "graphmem undo 4" in shown


def test_the_undo_that_is_offered_takes_back_the_run_of_the_same_store(tmp_path, capsys, monkeypatch):
    usual, other = tmp_path / "usual.db", tmp_path / "my  other.db"
    monkeypatch.setenv("GRAPHMEM_DB", str(usual))

    def cli(*arguments):
        return run_cli(arguments, capsys, monkeypatch)

    assert cli("add", "Olena", "knows", "Taras").out.endswith("To take it back: graphmem undo 1\n")
    offered = cli("--db", other, "add", "Olena", "knows", "Ruta").out.rpartition(": graphmem ")[2]
    cli(*shlex.split(offered))
    assert cli("--db", other, "at", "--json").json == []
    assert [fact["object"] for fact in cli("at", "--json").json] == ["Taras"]


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ("owner Olena", "the owner is Olena."),
        ("alias Olena Lena", "Olena is also called Lena."),
        ("distinct Olena Lisbon", "Olena and Lisbon stay apart."),
        ("trust manual vault", "the trusted origins are manual, vault."),
        ("relation plays --kind many", "plays is of the kind many."),
        ("undo 3", "took back run 3 (add)."),
    ],
)
def test_a_run_says_what_it_did_where_counts_of_facts_do_not(olena, arguments, told):
    shown = olena(*arguments.split()).out
    assert f"Run 4: {told}" in shown and "graphmem undo 4" in shown


def test_undoing_an_import_of_messages_is_not_told_as_nothing(cli, jsonl):
    cli("import", jsonl({"role": "user", "content": "I moved to Oslo."}))
    assert cli("undo", "1").out.startswith("Run 2: took back run 1 (import).")
    assert cli("undo", "2").out.startswith("Run 3: brought back run 1.")


def test_status_shows_a_pause(olena):
    assert "PAUSED" not in olena("status").out
    olena("pause")
    assert "PAUSED" in olena("status").out


def test_a_backup_that_is_imported_is_named_as_one(olena, tmp_path):
    olena("backup", tmp_path / "backup.db")
    assert "is a graphmem store. To use it, name it with --db" in olena("import", tmp_path / "backup.db").err


def test_a_preview_of_an_erase_counts_the_facts_that_it_does_not_list(cli, jsonl):
    cli("import", jsonl(*({"subject": "Olena", "relation": "likes", "value": f"tea {n}"} for n in range(23))))
    shown = cli("erase", "--entity", "Olena", "--dry-run").out
    assert shown.count("[fact ") == 20 and "- and 3 more" in shown


def test_a_name_that_only_shares_some_letters_is_not_suggested(cli):
    cli("add", "Оксана", "reads", "Books.base")
    cli("add", "Companies", "has", "Books.base")
    assert cli("history", "Оксані").err.endswith("did you mean Оксана?\n")


def test_an_empty_answer_names_the_last_known_value(olena):
    olena("retire", "Olena", "lives_in", "--at", "2025")
    olena("undo", "3")
    assert "Last known" in (shown := olena("at", "--subject", "Olena").out) and "Lisbon" in shown
    assert olena("at", "--json").json == []


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("at 03/04/2024", 1, "2024-04-03 if the day comes first, or 2024-03-04"),
        ("at someday", 1, '"someday"'),
        ("at --known-at 2024-02-30", 1, "2024-02-30"),
        ("add A b C --from 2023 --to 2021", 1, '"to" is before "from"'),
        ("history Olen", 1, "did you mean Olena"),
        ("why 99999999999999999999999", 1, "no fact"),
        ("import nowhere", 1, "nowhere does not exist"),
        ("import", 1, "nothing has been imported"),
        ("status --tz Mars/Olympus", 1, "Mars/Olympus"),
        ("status --config nowhere.toml", 1, "nowhere.toml"),
        ("add Olena", 2, "Missing argument"),
        ("add A b C --kind few", 2, "few"),
        ("conflicts accept", 2, "Give the id"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(olena, arguments, code, message):
    failed = olena(*arguments.split(), "--json")
    assert (failed.code, failed.out, failed.err.count("Error:")) == (code, "", 1)
    assert message in failed.err
    assert len(olena("runs", "--json").json) == 3


def test_skips_are_summed_up_on_stderr_and_listed_in_json(cli, jsonl):
    bad = ({"subject": "A", "relation": "b", "object": "C", "from": f"day {number}"} for number in range(30))
    done = cli("import", jsonl(*bad), "--json")
    assert len(done.json["skipped"]) == 30
    assert "records.jsonl:1" in done.err and len(done.err.splitlines()) < 10


def test_a_long_table_is_cut_short_only_on_a_screen(cli, screen, jsonl):
    cli(
        "import",
        jsonl(*({"subject": "A", "relation": "knows", "object": f"B{number}"} for number in range(60))),
    )
    assert "Not shown: 20 stated facts" in screen("at", "--subject", "A")
    assert len(screen("at", "--all").splitlines()) - 1 == 60
    assert len(cli("at").out.splitlines()) - 1 == len(cli("at", "--json").json) == 60


def test_markup_and_control_characters_stay_text(cli):
    name = "[bold red]x[/] :smile: \x1b[2J\x9b\u202e"
    outputs = [
        cli("add", name, "knows", "B", "--quote", name),
        cli("at"),
        cli("why", 1),
        cli("history", f"{name}!"),
    ]
    for shown in (output.out + output.err for output in outputs):
        assert "[bold red]x[/] :smile:" in shown and not set("\x1b\x9b\u202e") & set(shown)
    printed = cli("at", "--json").out
    assert json.loads(printed)[0]["subject"] == name and not set("\x1b\x9b\u202e") & set(printed)


def test_every_command_takes_json():
    assert all("json" in [option.name for option in command.params] for command in group.commands.values())


def test_help_loads_none_of_the_heavy_libraries():
    shown = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "graphmem", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in shown.stderr.splitlines()}
    assert "click" in loaded and "history" in shown.stdout
    assert not loaded & {"sqlalchemy", "networkx", "anthropic", "rich", "dateparser", "pyvis", "yaml"}


def test_a_negative_number_is_a_value_and_a_misspelt_option_is_not(cli):
    assert "Kyiv low -5" in cli("add", "Kyiv", "low", "-5", "--value").out
    assert cli("add", "Kyiv", "low", "--vlaue").code == cli("add", "A", "b", "C", "--form", "2020").code == 2


def test_a_misspelt_relation_gets_a_hint(olena):
    assert "did you mean lives_in?" in olena("at", "--relation", "lives_inn").out


def test_a_query_may_begin_with_a_dash(olena):
    assert olena("search", "-5 hours in Lisbon", "--limit", "1", "--json").json[0]["object"] == "Lisbon"


def test_asking_about_now_is_the_same_question(olena):
    assert olena("recall", "Where does Olena currently live now?", "--json").json["known"]
