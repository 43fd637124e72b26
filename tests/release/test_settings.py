"""The settings file, the environment variables and the formats of 0.1.0 keep their meaning."""

import dataclasses
import json
import re
import sys
import tomllib
from operator import attrgetter
from pathlib import Path

import pytest

import graphmem
from tests.release.command_surface import run
from tests.release.comparing import losses
from tests.release.json_surface import model_server

EVERY_KEY = """
db = "kept/memory.db"
tz = "Europe/Kyiv"
space = "hermes"
vault = { created_from = ["begun"] }
context = { pinned = ["Olena"] }
embedding = { provider = "openai", model = "small", base_url = "http://embedding.invalid" }
consolidate = { wait_for = 2, max_cost = 0.5, concurrency = 3, request_size = 900, reply_tokens = 800 }
dream = { folder = "dreams", max_cost = 0.25, max_minutes = 5 }
rule = [
    { author = "bot", heading = "Log", origin = "agent", space = "bots" },
    { type = "diary", private = true },
    { folder = "Old", exclude = true },
]

[model]
provider = "openai"
model = "large"
base_url = "http://model.invalid"
effort = "low"
input_price = 1
output_price = 2.5
"""


def test_every_key_of_the_file(tmp_path):
    file = tmp_path / "settings.toml"
    file.write_text(EVERY_KEY)
    expected = tomllib.loads(EVERY_KEY)
    expected |= {"db": tmp_path / "kept/memory.db", "file": file}
    expected["dream"]["folder"] = tmp_path / "dreams"
    expected |= {key: tuple(each) for key, each in (expected.pop("vault") | expected.pop("context")).items()}
    rules = expected.pop("rule")
    found = dataclasses.asdict(graphmem.Settings.load(file))
    assert losses(expected, found) == []
    assert [losses(*pair) for pair in zip(rules, found["rules"], strict=True)] == [[], [], []]


@pytest.mark.parametrize(
    ("variable", "value", "setting"),
    [
        ("GRAPHMEM_DB", "other.db", "db"),
        ("GRAPHMEM_TZ", "Asia/Shanghai", "tz"),
        ("GRAPHMEM_SPACE", "waku", "space"),
        ("GRAPHMEM_PROVIDER", "anthropic", "model.provider"),
        ("GRAPHMEM_MODEL", "other", "model.model"),
        ("GRAPHMEM_BASE_URL", "http://other.invalid", "model.base_url"),
        ("GRAPHMEM_EMBEDDING_PROVIDER", "none", "embedding.provider"),
        ("GRAPHMEM_EMBEDDING_MODEL", "other", "embedding.model"),
        ("GRAPHMEM_EMBEDDING_BASE_URL", "http://other.invalid", "embedding.base_url"),
    ],
)
def test_a_variable_goes_over_the_file(variable, value, setting, tmp_path, monkeypatch):
    (tmp_path / "settings.toml").write_text(EVERY_KEY)
    monkeypatch.setenv("GRAPHMEM_CONFIG", str(tmp_path / "settings.toml"))
    monkeypatch.setenv(variable, value)
    settings = graphmem.Settings.load()
    assert settings.pinned == ("Olena",)
    assert str(attrgetter(setting)(settings)) == value


@pytest.mark.skipif(sys.platform != "linux", reason="the folders of Linux")
def test_the_usual_places():
    file = Path.home() / ".config/graphmem/config.toml"
    file.parent.mkdir(parents=True)
    file.touch()
    settings = graphmem.Settings.load()
    assert (settings.file, settings.db) == (file, Path.home() / ".local/share/graphmem/memory.db")


@pytest.mark.parametrize(
    ("provider", "key"),
    [("anthropic", "ANTHROPIC_API_KEY"), ("anthropic", "ANTHROPIC_AUTH_TOKEN"), ("openai", "OPENAI_API_KEY")],
)
def test_a_providers_own_variables(provider, key, db, memory, monkeypatch):
    memory.log(user="I moved to Lisbon.")
    with model_server() as (url, headers):
        monkeypatch.setenv(f"{provider.upper()}_BASE_URL", url)
        monkeypatch.setenv(key, "made-up-key")
        monkeypatch.setenv("GRAPHMEM_PROVIDER", provider)
        monkeypatch.setenv("GRAPHMEM_MODEL", "any")
        run("--db", db, "consolidate", "--all")
    assert "made-up-key" in "".join(headers)


def test_the_key_of_openrouter(db, monkeypatch):
    """`schedule` names the key that the job needs, and connects to nothing."""
    monkeypatch.setenv("GRAPHMEM_PROVIDER", "openai")
    monkeypatch.setenv("GRAPHMEM_BASE_URL", "https://openrouter.ai/api/v1")
    with graphmem.Memory(db) as memory:
        assert "OPENROUTER_API_KEY" in " ".join(memory.schedule(kind="cron").notes)


def test_hermes_home(db, tmp_path, monkeypatch):
    monkeypatch.setenv("HERMES_HOME", str(tmp_path))
    _, out, _ = run("--db", db, "--json", "install-hermes")
    assert json.loads(out)["folder"] == str(tmp_path / "plugins/graphmem")


def test_debug_shows_a_fault(db, monkeypatch):
    monkeypatch.setattr(graphmem.Memory, "status", lambda _: 1 / 0)
    assert run("--db", db, "status")[0] == 1
    monkeypatch.setenv("GRAPHMEM_DEBUG", "1")
    with pytest.raises(ZeroDivisionError):
        run("--db", db, "status")


def test_import_knows_every_format(db, jsonl):
    """`--format` is free text to click, so the record of the commands does not have its choices."""
    formats = "vault claims dump chat hermes hermes-memory waku openclaw claude-code chatgpt claude calendar"
    code, _, refusal = run("--db", db, "import", jsonl({}), "--format", "unheard-of")
    assert code != 0
    assert set(formats.split()) <= set(re.findall(r"[\w-]+", refusal))
