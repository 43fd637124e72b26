"""The real hermes-agent package, in its own environment, finds the provider and drives it."""

import json
import os
import subprocess

import pytest
import yaml

from graphmem import Memory, Settings
from graphmem.agents.hosts import Launch
from graphmem.agents.hosts.connection import disconnect
from graphmem.agents.hosts.hermes.install import CONNECTOR, install
from tests.agents.scene import connect

pytestmark = pytest.mark.real

START = """
import importlib.util, json
from pathlib import Path
from agent.memory_manager import MemoryManager, build_memory_context_block
from hermes_state import SessionDB
from plugins.memory import discover_memory_providers, load_memory_provider

assert importlib.util.find_spec("graphmem") is None
assert any(name == "graphmem" and usable for name, _, usable in discover_memory_providers())
db = SessionDB(Path.cwd() / "state.db")
manager = MemoryManager()
manager.add_provider(load_memory_provider("graphmem"))
manager.initialize_all("s1", platform="cli", agent_context="primary")

def turn(user, assistant):
    db.append_message("s1", "user", user)
    db.append_message("s1", "assistant", assistant)
    manager.sync_all(user, assistant, session_id="s1", messages=[])
"""


@pytest.fixture
def hermes(tmp_path, db):
    python = os.environ.get("GRAPHMEM_HERMES_PYTHON")
    if not python:
        pytest.skip("set GRAPHMEM_HERMES_PYTHON to a Python that has hermes-agent installed")
    home = tmp_path / "hermes"
    home.mkdir()
    install(home, Launch(db, "hermes", "agent", "UTC", None))
    environment = {"HOME": str(tmp_path), "HERMES_HOME": str(home), "PATH": os.defpath}

    def run(script):
        code = f"{START}\nanswer = None\n{script}\nmanager.shutdown_all()\nprint(json.dumps(answer))"
        done = subprocess.run([python, "-c", code], cwd=home, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    run.home = home
    return run


@pytest.mark.parametrize("imports_to", ["hermes", None])
def test_a_turn_round_trips_and_is_stored_once_with_its_import(hermes, db, imports_to):
    with Memory(db, "UTC", imports_to, settings=Settings()) as memory:
        memory.add("Atlas", "open_task", "Ship the maps", value=True)
        hermes(
            'db.create_session("s1", "cli")\n'
            'turn("My bike is a Brompton.", "A fine bike."); turn("ok", "Good."); turn("ok", "Good.")'
        )
        prompt, recalled, facts = hermes(
            "answer = [manager.build_system_prompt(),"
            ' build_memory_context_block(manager.prefetch_all("What is my bike?")),'
            ' manager.handle_tool_call("graphmem_facts", {"subject": "Atlas"})]'
        )
        assert "Ship the maps" in prompt
        assert "My bike is a Brompton." in recalled
        assert "Ship the maps" in json.loads(facts)["result"]

        assert memory.status().passages == 6
        assert memory.import_(hermes.home).passages == 0
        assert memory.status().passages == 6
        assert [(hit.source, hit.space) for hit in memory.search("Brompton") if "Brompton" in hit.text] == [
            ("hermes: s1", "hermes")
        ]

        hermes('turn("I sold the Brompton.", "Pity.")')
        assert memory.status().passages == 8
        hermes('db.rewind_to_message("s1", 7)')
        memory.import_()
        assert (memory.status().passages, memory.search("sold")) == (6, [])


def test_hermes_reads_the_setting_and_it_comes_out_after_hermes_wrote_the_file_anew(hermes, db):
    (hermes.home / "config.yaml").write_text("# mine\nmemory:\n  memory_char_limit: 3000\n")
    connect(CONNECTOR, hermes.home, Launch(db, "hermes", "agent", "UTC", None))
    answer = hermes(
        "from hermes_cli.config import load_config, save_config\n"
        "config = load_config(); answer = config['memory']['provider']\n"
        "config['memory']['user_char_limit'] = 999; save_config(config)"
    )
    assert answer == "graphmem"
    disconnect(CONNECTOR, hermes.home)
    left = yaml.safe_load((hermes.home / "config.yaml").read_bytes())["memory"]
    assert (left["memory_char_limit"], left["user_char_limit"], "provider" in left) == (3000, 999, False)
    assert not (hermes.home / CONNECTOR.folder).exists()
