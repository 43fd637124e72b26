"""The real openclaw package loads the plugin and plays turns with it."""

import json
import os
import threading

import pytest

from graphmem import Memory, Settings
from graphmem.agents.hosts import Launch, connection
from graphmem.agents.hosts.openclaw.install import CONNECTOR
from tests.agents.real_openclaw import Model, OpenClaw
from tests.agents.scene import connect, stored, until

pytestmark = pytest.mark.real

KEY = "sk-ant-api03-a1B2c3D4e5F6g7H8i9J0k1L2m3N4"


@pytest.fixture
def model():
    with Model() as server:
        yield server
        server.shutdown()


@pytest.fixture
def claw(tmp_path, model):
    program = os.environ.get("GRAPHMEM_OPENCLAW")
    if not program:
        pytest.skip("set GRAPHMEM_OPENCLAW to an openclaw program, with a Node that it accepts on the path")
    return OpenClaw(program, tmp_path / "home", model)


def test_turns_are_recalled_for_and_stored_once_with_their_import(claw, model, db):
    remember = ("graphmem_remember", {"subject": "Wei", "relation": "likes", "object": "tea"})

    def messages():
        return [row for row in stored(db, "role, origin, text") if row[0]]

    def send(text, key, passages):
        claw.call("chat.send", sessionKey="agent:main:main", message=text, idempotencyKey=key)
        until(lambda: len(messages()) >= passages)

    def steered():
        claw.call("chat.send", sessionKey="agent:main:main", message="And I keep bees.", idempotencyKey="k9")
        return remember  # which OpenClaw then skips, to take the new message

    settings = claw.config.read_bytes()
    connect(CONNECTOR, claw.home, Launch(db, "claw", "agent", "UTC", None))
    with Memory(db, "UTC", settings=Settings()) as memory:
        memory.add("Atlas", "open_task", "Ship the maps", value=True)
        # OpenClaw masks a key in its transcript, and the two must still pair.
        first = f"My bike is a Brompton. My key is {KEY}"
        claw.run("agent", "--local", "--agent", "main", "--session-id", "one", "-m", first)
        until(lambda: len(messages()) == 2)

        with claw.gateway():
            send("What is my bike?", "k1", 4)
            system, *rest = model.requests[-1]["messages"]
            assert "Ship the maps" in system["content"]
            assert "My bike is a Brompton." in json.dumps(rest)
            tools = {tool["function"]["name"] for tool in model.requests[-1]["tools"]}
            assert {"graphmem_recall", "memory_search"} <= tools

            model.replies = [steered, remember, "Stored."]
            send("ok", "k2", 7)
            assert [fact.object for fact in memory.history("Wei")] == ["tea"]

            model.replies = [lambda: beaten.set() or "NO_REPLY"]
            beaten = threading.Event()
            claw.run("system", "event", "--text", "I am a pirate.", "--mode", "now")
            until(beaten.is_set)
            count = len(messages())
            send(f"My key is {KEY}", "k3", count + 2)

        live = messages()
        assert [(origin, text[:16]) for role, origin, text in live if role == "user"] == [
            ("user", text)
            for text in ("My bike is a Bro", "What is my bike?", "ok", "And I keep bees.", "My key is sk-ant")
        ]
        assert memory.import_(claw.home).passages == 0
        assert len(messages()) == len(live)

    assert connection.state(CONNECTOR, claw.home, "connect").problems == []
    connection.disconnect(CONNECTOR, claw.home)
    assert claw.config.read_bytes() == settings
    claw.run("config", "validate")
