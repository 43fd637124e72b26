"""The lines that end an import."""

import shlex

import pytest

from tests.support import run_cli
from tests.vault.vaults import Vault


def suggested(output):
    return [shlex.split(line)[1:] for line in output.out.partition("Ask next:\n")[2].splitlines()]


def test_it_tells_what_was_found(cli, tmp_path):
    vault = Vault(tmp_path / "vault")
    vault.write({"Ann.md": "likes:: [[Tea]]\n\n[[2024-03-01]] #work\n\n- [ ] Pay"}, "2024-03-01")
    vault.write({"Bo.md": "[[2024-03-01]] [[Ann]] [[Tea]]"}, "2024-05-02")
    lines = cli("import", tmp_path / "vault").out.splitlines()
    assert lines[lines.index("") + 1 : lines.index("Ask next:")] == [
        "Found 2 notes, 5 links, 1 task, 1 statement.",
        "Written from 2024-03-01 to 2024-05-02.",
        "Named most: Tea; Ann.",
    ]


@pytest.mark.parametrize("space", [[], ["--space", "hermes"]])
def test_each_command_works_as_it_is_printed(write, space, tmp_path, capsys, monkeypatch):
    store = ["--db", tmp_path / "it's  my $store.db", *space]
    commands = suggested(run_cli([*store, "import", write("figs")], capsys, monkeypatch))
    assert len(commands) >= 2
    for words in commands:
        answer = run_cli(words, capsys, monkeypatch)
        assert answer.code == 0 and answer.out, words


@pytest.mark.parametrize("name", ["O'Neil $(ls) `id` !", "--help", "Київ 北京", "a\x1bb"])
def test_a_name_stays_a_name(name, cli, jsonl, capsys, monkeypatch):
    path = jsonl(*({"subject": each, "relation": "knows", "object": name} for each in ("Ann", "Bo")))
    show = next(words for words in suggested(cli("import", path)) if "show" in words)
    assert len(run_cli([*show, "--json"], capsys, monkeypatch).json["backlinks"]) == 2


def test_a_title_of_two_notes_is_given_as_a_path(cli, tmp_path):
    notes = {"a/Plan.md": "One", "b/Plan.md": "Two", "Ann.md": "[[b/Plan]]"}
    output = cli("import", Vault(tmp_path / "vault").write(notes))
    assert ["show", "b/Plan.md"] in [words[:2] for words in suggested(output)]


def test_it_is_left_out_where_nothing_came_in_or_a_program_reads(write, cli):
    path = write("figs")
    assert "Ask next" not in cli("import", path, "--dry-run").out
    assert cli("import", path, "--json").json["run"] == 1
    assert "Found" not in cli("import", path).out + cli("import").out
    write("figs", "plums")
    assert "Found 1 " in cli("import").out
