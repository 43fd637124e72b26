import json
import plistlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from graphmem.dream.schedule import schedule
from graphmem.settings import Settings
from tests.support import run_cli

ODD = 'my 100% "Нотатки" it\'s $HOME ${X} `id` <&>; #笔记 \\% \\\\ %h'
KEY = "sk-ant-api03-Zx81kQ0pLm27Vb4nTy95Rw3cHd6f"
KINDS = ("cron", "systemd", "launchd")


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Stands in for Python, in an oddly named folder, and prints what it was given."""
    file = tmp_path / ODD / "python"
    file.parent.mkdir()
    file.write_text('#!/bin/sh\nprintf "%s\\n" "$GRAPHMEM_MODEL" "$@"\n')
    file.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(file))
    return file


def odd_job(program, kind):
    folder = program.parent
    environ = {"GRAPHMEM_MODEL": ODD}
    return schedule(folder / "m.db", None, None, Settings(), kind=kind, report=folder, environ=environ)


@pytest.mark.parametrize("unescaped", [None, "%", "%\\"], ids=["pasted in a shell", "cronie", "debian"])
def test_a_shell_gets_every_word_of_the_cron_line_as_it_was(program, unescaped):
    job = odd_job(program, "cron")
    command = job.text.split(" ", 5)[5]
    if unescaped:
        assert "%" not in re.sub(r"\\.", "", command)
        command = re.sub(r"\\(.)", lambda found: found[1] if found[1] in unescaped else found[0], command)
    ran = subprocess.run(
        ["/bin/sh", "-c", command], capture_output=True, encoding="utf-8", check=True, env={}
    )
    assert ran.stdout.splitlines() == [ODD, *job.command[1:]]


def test_the_plist_reads_back(program):
    job = odd_job(program, "launchd")
    agent = plistlib.loads(job.text.encode())
    assert agent["ProgramArguments"] == job.command
    assert agent["EnvironmentVariables"]["GRAPHMEM_MODEL"] == ODD
    assert agent["StartCalendarInterval"] == {"Hour": 3, "Minute": 0}


def test_a_unit_doubles_percent_everywhere_and_dollar_only_in_the_command():
    odd = '/a b/5% $x "я"\\'
    job = schedule(Path(odd), None, None, Settings(), kind="systemd", environ={"GRAPHMEM_MODEL": odd})
    assert r'--db "/a b/5%% $$x \"я\"\\" dream' in job.files[0].text
    assert r'Environment="GRAPHMEM_MODEL=/a b/5%% $x \"я\"\\"' in job.files[0].text


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_accepts_the_units(program, tmp_path):
    units = {tmp_path / Path(file.path).name: file.text for file in odd_job(program, "systemd").files}
    for path, text in units.items():
        path.write_text(text, encoding="utf-8")
    checked = subprocess.run(
        ["systemd-analyze", "verify", *units], capture_output=True, text=True, check=False
    )
    assert checked.returncode == 0 and "graphmem-dream" not in checked.stderr, checked.stderr


def test_it_pins_whole_paths_and_options_before_there_is_a_store(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("own.toml").write_text('tz = "Europe/Kyiv"')
    arguments = "--db m.db --config own.toml --space hermes schedule --kind cron --time 23:05 --report Dreams"
    out = run_cli([*arguments.split(), "--max-cost", 0, "--max-minutes", 20, "--json"], capsys, monkeypatch)
    assert out.json["command"] == [
        *(sys.executable, "-E", "-P", "-m", "graphmem"),
        *("--db", str(tmp_path / "m.db"), "--config", str(tmp_path / "own.toml")),
        *("--space", "hermes", "--tz", "Europe/Kyiv", "dream"),
        *("--report", str(tmp_path / "Dreams"), "--max-cost", "0", "--max-minutes", "20"),
    ]
    assert out.json["text"].startswith("5 23 * * * ")
    assert [path.name for path in tmp_path.iterdir()] == ["own.toml"]


@pytest.mark.parametrize("kind", KINDS)
def test_model_choices_are_carried_over_and_keys_never(cli, monkeypatch, kind):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.setenv("GRAPHMEM_MODEL", "small-model")
    monkeypatch.setenv("GRAPHMEM_EMBEDDING_MODEL", KEY)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "https://me:tulip@proxy.example/v1")
    out = cli("schedule", "--kind", kind)
    assert "small-model" in out.out and "ANTHROPIC_API_KEY" in out.err
    assert "ANTHROPIC_BASE_URL is left out" in out.err
    everything = out.out + out.err + json.dumps(cli("schedule", "--kind", kind, "--json").json)
    assert KEY not in everything and "tulip" not in everything


def test_the_path_leads_to_git(tmp_path, db):
    (tmp_path / "git").touch(0o755)
    job = schedule(db, None, None, Settings(), environ={"PATH": f"/nowhere:{tmp_path}"})
    assert job.environment["PATH"].startswith(f"{tmp_path}:")
    assert "git was not found" in schedule(db, None, None, Settings(), environ={"PATH": "/nowhere"}).notes[-1]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--time", "25:00"], "time of day"),
        (["--report", "a\nb"], "line break"),
        (["--max-cost", "nan"], "nan"),
    ],
)
def test_what_cannot_be_scheduled_is_refused(cli, arguments, complaint):
    out = cli("schedule", *arguments)
    assert out.code and not out.out and complaint in out.err


def test_a_folder_for_reports_stays_a_folder(memory):
    assert memory.schedule(report="Dreams/").command[-1].endswith("/Dreams/")
