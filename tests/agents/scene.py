"""The vault that the agents' tests share, and a real MCP client on a real server process."""

import time
from contextlib import asynccontextmanager

from mcp import Client, StdioServerParameters

from graphmem import GraphmemError, Memory, Settings
from graphmem.agents.hosts import Launch
from graphmem.agents.hosts.connection import plan
from graphmem.agents.tools import failure_text
from tests.recall import scenes

KEY = "sk-ant-api03-a1B2c3D4e5F6g7H8i9J0k1L2m3N4"
NOTES = {
    "People/Olena.md": (
        "---\naliases: [Lena]\n---\nOlena paints harbours.\n\n"
        "lives_in:: [[Kyiv]] (from 2015 to 2023-04)\nlives_in:: [[Lisbon]] (from 2023-05)\n"
        "works_at:: [[Acme]] (from 2020 to 2022)\n"
    ),
    "Projects/Atlas.md": f"status:: active\n\n- [ ] Ship the maps\n\nThe key is {KEY}\n\nSee [[Therapy]].\n",
    "Health/Therapy.md": (
        "---\nprivate: true\naliases: [Thursdays]\n---\n"
        "doctor:: [[Zygmunt Freudenthal]]\nworry:: insomnia\nabout:: [[Olena]]\n"
    ),
}
PRIVATE_WORDS = ("Therapy", "Health/", "Thursdays", "Freudenthal", "insomnia", KEY)


def write_vault(folder, notes):
    return scenes.write_vault(folder, notes, edited="2025-01-01")


def server_of(db, space="shared", origin="agent"):
    return Launch(db, space, origin, "UTC", None).server()


def connect(connector, home, launch):
    planned = plan(connector, home, launch)
    planned.carry_out()
    return planned


def connected(server):
    return calling(StdioServerParameters(command=server["command"], args=server["args"]))


@asynccontextmanager
async def calling(transport, **options):
    """Yields a function that calls a tool and returns its text, with "error: " ahead of a failure's."""
    async with Client(transport, **options) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            return "error: " * result.is_error + "".join(block.text for block in result.content)

        call.tools = (await client.list_tools()).tools
        yield call


_TEA = {"subject": "Тарас", "relation": "likes"}
_CALLS = [
    ("recall", {"question": "Where does Olena live?"}, "Olena lives_in Lisbon"),
    ("facts", {"subject": "Olena", "date": 2020, "object": None}, "Olena lives_in Kyiv"),
    ("history", {"subject": "Olena"}, "Olena works_at Acme"),
    ("read_note", {"name": "Lena"}, "Olena paints harbours"),
    ("catch_up", {}, "Ship the maps"),
    ("remember", _TEA | {"object": "绿茶", "origin": "Agent"}, "Тарас likes 绿茶"),
    ("recall", {"question": "Тарас"}, "Тарас likes 绿茶"),
    ("correct", _TEA | {"object": "绿茶", "right": "红茶"}, "Taken back:"),
    ("undo", {"run": 3}, "Run 3 is undone"),
    ("retire", _TEA, "Retired:"),
    ("facts", {"subject": "Тарас"}, "last known"),
    ("log", {"user": "My bike is a Brompton.", "assistant": "Noted."}, "Stored 2 passages"),
    ("recall", {"question": "Brompton"}, "My bike is a Brompton."),
]
_REFUSED = [
    ("history", {"subject": "Olenna"}, "The nearest names: Olena"),
    ("facts", {"date": "03/04/2024"}, "2024-04-03"),
    (
        "facts",
        {"at": "2010"},
        'no argument "at". The arguments of facts are: subject, relation, object, date.',
    ),
    ("log", {}, "nothing to log"),
    ("remember", _TEA | {"object": "B", "origin": "manual"}, "\"origin\" should be 'agent', 'web' or 'user'"),
    ("undo", {"run": 1}, "no remember, retire or correct of yours"),
    ("erase", {}, "Use one of: recall"),
]


async def drive_every_tool(call):
    """On a store that has had one run, the import of `NOTES`."""
    assert {tool.name for tool in call.tools} == {tool for tool, _, _ in _CALLS}
    assert len(call.tools) <= 10
    for tool in call.tools:
        assert len(tool.description) > 100
        assert all(each["description"] for each in tool.input_schema["properties"].values())
    for step in (*_CALLS, *_REFUSED):
        tool, arguments, expected = step
        answer = await call(tool, **arguments)
        assert expected in answer, answer
        assert answer.startswith("error: ") == (step in _REFUSED), answer
        assert not any(word in answer for word in PRIVATE_WORDS), answer


def outcome(tool, *arguments, **named):
    try:
        return tool(*arguments, **named)
    except GraphmemError as error:
        return f"error: {failure_text(error)}"


def saying(memory, word):
    """The passages that have a word themselves; a search also gives their neighbours."""
    return [hit for hit in memory.search(word, only="passages") if word in hit.text]


def until(condition, seconds=300):
    """The limit only ends a test that would hang."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.2)
    return found


def stored(db, columns):
    """Every current passage of every space, in the order in which they were said."""
    with Memory(db, "UTC", settings=Settings()) as memory, memory._store.read() as view:
        return view.query(
            f"SELECT {columns} FROM current_passage ORDER BY conversation IS NOT NULL, said_at, id"
        ).fetchall()
