"""The real waku-agent package, in its own environment, starts the server that connecting gave it."""

import os
import subprocess

import pytest

from graphmem import Memory, Settings
from graphmem.agents.hosts import Launch
from graphmem.agents.hosts.waku import HOST
from tests.agents.scene import connect

pytestmark = pytest.mark.real

RECALL = """
from pathlib import Path
from waku.tools.mcp_client import MCPBridge

bridge = MCPBridge(Path("mcp.json"))
(recall,) = [tool for tool in bridge.start() if tool.name.endswith("recall")]
print(recall.fn(question="Where does Olena live?"))
bridge.close()
"""


def test_waku_recalls_through_the_server_in_its_settings(tmp_path, db):
    if not (python := os.environ.get("GRAPHMEM_WAKU_PYTHON")):
        pytest.skip("set GRAPHMEM_WAKU_PYTHON to a Python that has waku-agent[mcp] installed")
    with Memory(db, "UTC", settings=Settings()) as memory:
        memory.add("Olena", "lives_in", "Lisbon", from_="2023")
    connect(HOST.connector, tmp_path, Launch(db, "waku", "agent", "UTC", None))
    environment = {"HOME": str(tmp_path), "WAKU_HOME": str(tmp_path), "PATH": os.defpath}
    done = subprocess.run(
        [python, "-c", RECALL], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert "Lisbon" in done.stdout, done.stderr
