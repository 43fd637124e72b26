"""Every route is held to the page's space, refuses what it cannot use, and forgets what is erased.

The paths are those of the app itself, so a new route fails here until it is in `READS` or `REFUSED`.
"""

import asyncio
import json
import sys
from contextlib import contextmanager

from graphmem.server.owner_keys import open_doors
from graphmem.server.page_door import ROUTES
from tests.agents.scene import write_vault
from tests.server.scene import bearer, serving
from tests.server.test_page_door import client_of, signed_in

HUGE = 10**30
READS = {
    "/": {},
    "/api/graph/around": {"name": "Olena", "fact": 2, "entity": 3},
    "/api/graph/news": {},
    "/api/life": {"name": "Olena"},
    "/api/mentions": {"name": "Olena"},
    "/api/examples": {"name": "Olena"},
    "/api/ask": {"question": "What does Olena own?"},
    **{
        f"/api/{path}": {}
        for path in ("graph", "graph/first", "activity", "conflicts", "findings", "learnt", "last-seen")
    },
}
WITHOUT_WORDS = {"/", "/api/activity", "/api/last-seen"}
# Fact 1 and claim 1 are shared, and run 2, fact 2 and conflict c3 are of the other space.
REFUSED = {
    "/api/end": [{"fact": 1}, {"fact": 2}, {"fact": HUGE}, {"fact": 3, "at": "some day"}],
    "/api/retract": [{"fact": 1}, {"fact": 2}, {"fact": -HUGE}, {"fact": 3.0}, {"fact": "3"}],
    "/api/amend": [
        {"fact": 1, "value": "x"},
        {"fact": 2, "value": "x"},
        {"fact": 3, "value": ""},
        {"fact": 3},
    ],
    "/api/undo": [{"run": 1}, {"run": 2}, {"run": HUGE}],
    "/api/accept": [{"conflict": "c3", "summary": ""}],
    "/api/dismiss": [{"conflict": "c3", "summary": ""}],
    "/api/dismiss-finding": [{"finding": "f" * 17}, {"finding": "\ud800"}],
    "/api/seen": [{"run": "last"}],
}
POSTED = {route.path for route in ROUTES if route.method == "POST"}


def test_every_route_is_tried_here(paths):
    assert {*READS, *REFUSED, "/api/sign-in"} == set(paths)  # that one never opens the store


@contextmanager
def as_owner(db, *options):
    with serving(db, *options) as server, client_of(server.announced["page"]) as http:
        http.headers.update(bearer(signed_in(*open_doors(db))))
        yield server, http


def read_everything(http, since):
    def read(path, given):
        answer = http.post(path, json=given) if path in POSTED else http.get(path, params=given)
        return answer.raise_for_status().text

    return {
        path: read(path, given) for path, given in (READS | {"/api/graph/news": {"since": since}}).items()
    }


def holding(word, told):
    return {asked for asked, text in told.items() if word.lower() in text.lower()}


def test_another_space_is_neither_read_nor_changed_and_bad_input_is_refused(memory, db):
    memory.add("Olena", "lives_in", "Kyiv")
    since = memory.page_feed().whole()["revision"]
    for space in ("hermes", "waku"):
        agent = memory.confined(space)
        agent.add("Olena", "owns", f"the {space} kite")
        agent.retire("Olena", "lives_in", origin="agent", quote=f"She left, says {space}.")
        agent.log(user=f"Olena flew the {space} kite.")
    runs = memory.runs()
    with as_owner(db, "--space", "waku") as (_, http):
        told = read_everything(http, since)
        # tests/dream/test_inbox.py has two spaces that have dreamt.
        assert holding("waku", told) == set(READS) - WITHOUT_WORDS - {"/api/findings"}
        for path, bodies in REFUSED.items():
            for body in bodies:
                answer = http.post(
                    path, content=json.dumps(body), headers={"Content-Type": "application/json"}
                )
                assert answer.status_code in (400, 404), (path, body)
                told[path] = told.get(path, "") + answer.json()["error"]
    assert holding("hermes", told) == set()
    assert memory.runs() == runs


READING_TOOLS = {
    "recall": {"question": "What does Olena own?"},
    "facts": {},
    "history": {"subject": "Olena"},
    "read_note": {"name": "Olena"},
    "catch_up": {},
}
OWNING = {"subject": "Olena", "relation": "owns"}
WRITING_TOOLS = {
    "remember": OWNING | {"object": "a drum"},
    "retire": OWNING,
    "correct": OWNING | {"object": "a lyre"},
    "undo": {"run": 3},
    "log": {"user": "Good morning."},
}
# It answers with a line of its prompt, and the server keeps that reply.
ECHOING_MODEL = """
import json, sys
line = next((each for each in sys.stdin.read().splitlines() if "owns Zebulon" in each), "owns")
print(json.dumps({"answer": line, "citations": [{"line": 1, "quote": "owns"}], "more": None}))
"""


def use_tools(server, calls):
    async def use():
        async with server.client() as call:
            assert {tool.name for tool in call.tools} == {*READING_TOOLS, *WRITING_TOOLS}
            return {tool: await call(tool, **arguments) for tool, arguments in calls.items()}

    return asyncio.run(use())


def test_a_running_server_gives_no_erased_word(memory, db, tmp_path):
    note = "owns:: [[Zebulon]]\n\n- [ ] Feed [[Zebulon]] 📅 2025-12-01\n"
    memory.import_(write_vault(tmp_path / "vault", {"Olena.md": note}))
    memory.dream()
    since = memory.page_feed().whole()["revision"]
    memory.add("Olena", "walks", "Zebulon", origin="agent", quote="She walks Zebulon.")
    memory.retire("Olena", "owns", origin="agent", quote="She sold Zebulon.")
    memory.log(user="Olena took Zebulon out.")
    conflict = {"conflict": memory.conflicts()[0].id, "summary": ""}
    facts = [{"fact": fact.id} for fact in memory.at(object="Zebulon")]
    writes = {
        "/api/end": facts,
        "/api/retract": facts,
        "/api/amend": [fact | {"start": "2020"} for fact in facts],
        "/api/accept": [conflict],
        "/api/dismiss": [conflict],
        "/api/dismiss-finding": [{"finding": finding.id} for finding in memory.findings()],
        "/api/seen": [{"run": 1}],
        "/api/undo": [{"run": run} for run in range(6, 0, -1)],
    }
    assert writes.keys() == REFUSED.keys()
    model = f"[model]\ncommand = {json.dumps([sys.executable, '-c', ECHOING_MODEL])}\n"
    (settings := tmp_path / "settings.toml").write_text(model)

    with as_owner(db, "--config", settings) as (server, http):
        before = read_everything(http, since) | use_tools(server, READING_TOOLS)
        assert holding("Zebulon", before) == before.keys() - WITHOUT_WORDS
        assert json.loads(before["/api/ask"])["answer"]["is_answered"]

        memory.erase(entity="Zebulon")
        told = read_everything(http, since) | use_tools(server, READING_TOOLS | WRITING_TOOLS)
        for path, bodies in writes.items():
            answers = [http.post(path, json=body) for body in bodies]
            assert {answer.status_code for answer in answers} <= {200, 400, 404}
            told[path] = "".join(answer.text for answer in answers)
        assert holding("Zebulon", told) == set()
        assert "Zebulon" not in server.log
