import json
import os
from datetime import UTC, datetime, timedelta

import pytest

import graphmem
from tests.support import run_cli


@pytest.fixture(autouse=True)
def isolated_home(tmp_path_factory, monkeypatch, request):
    """No test sees the real settings, store or keys, or git's own configuration."""
    if request.node.get_closest_marker("real"):
        return
    home = tmp_path_factory.mktemp("home")
    for name in os.environ:
        if name.startswith(("GRAPHMEM_", "ANTHROPIC_", "OPENAI_", "OPENROUTER_", "XDG_", "GIT_")):
            monkeypatch.delenv(name)
        if name.startswith(("CLAUDE_CONFIG_", "HERMES_", "OPENCLAW_", "WAKU_")):  # where the hosts live
            monkeypatch.delenv(name)
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):  # or `viz` would open a browser
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


class Clock:
    """Moves on a second each time that it is read."""

    def __init__(self):
        self.now = datetime(2026, 1, 1, tzinfo=UTC)

    def __call__(self):
        self.now += timedelta(seconds=1)
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def db(tmp_path):
    return tmp_path / "memory.db"


@pytest.fixture
def memory(db, clock):
    with graphmem.Memory(db, tz="UTC", clock=clock) as opened:
        yield opened


@pytest.fixture
def jsonl(tmp_path):
    """Writes records, or raw lines, to a file and returns its path."""

    def write(*records, name="records.jsonl"):
        lines = (
            record if isinstance(record, str) else json.dumps(record, ensure_ascii=False)
            for record in records
        )
        path = tmp_path / name
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return path

    return write


@pytest.fixture
def cli(db, capsys, monkeypatch):
    """Runs the command line on the test's store, in this process."""
    return lambda *arguments: run_cli(["--db", db, "--tz", "UTC", *arguments], capsys, monkeypatch)
