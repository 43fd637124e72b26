"""Every reading command and every tool, from one space, beside another space's data of every kind.

Two things are shown. No answer holds a word that only the other space knows. And every answer is the same
as from a store in which the other space has written nothing, which also covers counts and errors.
"""

import asyncio
import json
import re
import shutil
from dataclasses import replace
from datetime import UTC, datetime
from types import SimpleNamespace

import mcp
import pytest

import graphmem
from graphmem.agents.mcp_server import server_for
from graphmem.agents.tools import Tools
from graphmem.commands import cli as group
from graphmem.core.dates import moment, to_instant
from graphmem.core.statements import Details, Provenance, Statement
from tests.agents.scene import write_vault
from tests.conftest import Clock
from tests.support import run_cli

WORDS = {"hermes": "Zebulon", "waku": "Quixote"}
"""Each space has its word in all that it writes: names, paths, relations, values and text."""
SETTINGS = "".join(
    f'[[rule]]\nfolder = "Agent-{space}"\nspace = "{space}"\n[[rule]]\ntype = "{space}"\nspace = "{space}"\n'
    for space in WORDS
)
SHARED_NOTES = {
    "Olena.md": "lives_in:: [[Kyiv]] (from 2020)\nknows:: [[Taras]]\nknows:: [[Vika]]\nknows:: [[Віка]]",
    "Atlas.md": "status:: active\nmood:: calm\nmood:: busy\n\n- [ ] Ship the maps\n\nOlena leads. #work",
}
NOW = datetime(2026, 2, 1, tzinfo=UTC)
LOOKING_BACK = ["What did I do since 2020?", "When did I first mention tea?", "What did I decide?"]
IDS = range(1, 56)


def near_misses(word):
    """Ways to ask for a space's things without its word, so that an echo of the question is no leak."""
    return [word[:-1], f"{word[:-1]} plan", "Olena", "Atlas", "Bob", "Vika", "me", "Diary", "Twin", "Nick"]


def reading_commands(word):
    """Each command that reads, and the arguments to try it with."""
    names = [*near_misses(word), *(f"#{number}" for number in IDS[:30])]
    few, known = names[:10], ["--known-at", "2026-01-15"]
    return {
        "at": [
            [],
            ["2021"],
            ["2030", "--relation", "works_at"],
            known,
            ["--object", "tea"],
            *(["--subject", name] for name in few),
            *(["--object", name] for name in few),
        ],
        "history": [*([name] for name in names), *([name, *known] for name in few)],
        "show": [*([name] for name in names), ["Olena", "--at", "2025-06"]],
        "why": [[number] for number in IDS],
        "diff": [["2000", "2030"], *(["2000", "2030", "--subject", name] for name in few)],
        "neighbors": [[name, "--depth", "3"] for name in few],
        "path": [["Taras", name] for name in few],
        "search": [[text, "--limit", "50"] for text in (*few, "secret plan tea", "what happened last month")],
        "recall": [[text] for text in (*few, "secret plan tea", "where does Olena live?", *LOOKING_BACK)],
        "activity": [["2000", "2030"], ["2026-01"]],
        "mentions": [[text] for text in (*few, "secret plan", "tea")],
        "decisions": [[], ["Olena"]],
        "ask": [["secret plan tea"], ["where does Olena live?", "--requests", "ask.txt"]],
        "context": [[], ["--at", "2025-06"], ["--budget", "300"]],
        "notes": [[], ["--tag", "work"], ["--type", "project"], *(["--folder", f"Agent-{s}"] for s in WORDS)],
        "relation": [[], ["mood"], ["knows"], ["rank"]],
        "conflicts": [[]],
        "findings": [[]],
        "learnt": [["--limit", "99"]],
        "runs": [["--all"]],
        "status": [[]],
        "consolidate": [["--dry-run", "--all"], ["--all", "--requests", "out.txt"]],
        "import": [["--dry-run"], []],
        "dream": [["--dry-run", "--all"], ["--at", "2026-01-25"]],
        "viz": [["--out", "out.html"]],
        "check": [[]],
        "export": [["out.jsonl"], ["out.graphml"]],
        "backup": [["out.db"]],
        "schedule": [[]],
        "connect": [["waku"]],
        "skill": [[]],
        "init": [["--yes", "--no-vaults", "--no-dream"]],
        "doctor": [[]],
    }


ONLY_WRITE = {
    *("add", "retire", "retract", "amend", "undo", "alias", "merge", "distinct", "owner", "trust", "log"),
    *("embed", "erase", "forget", "install-hermes", "disconnect", "pause", "resume"),
}
SERVES_THE_TOOLS = {"hook", "mcp", "serve", "token"}


def refused_writes(word):
    """A write that fails tells something too."""
    return [
        *(["retire", name, "likes", "tea"] for name in near_misses(word)),
        *(["merge", name, "Nobody"] for name in near_misses(word)),
        *(["conflicts", "dismiss", f"m{number}"] for number in range(40, 44)),
        *(
            [
                "amend",
                number,
                "--ended",
                "1900",
            ]
            for number in (0, 9999)
        ),
        ["distinct", word[:-1], "Olena"],
        ["alias", word[:-1], "Other"],
        ["forget", f"{word[:-1]} chat.jsonl"],
    ]


def tool_calls(word):
    names = [*near_misses(word), *(f"#{number}" for number in IDS[:30])]
    return {
        "recall": [{"question": text} for text in (*names[:10], "secret plan tea")],
        "facts": [{}, {"date": "2021"}, *({part: name} for part in ("subject", "object") for name in names)],
        "history": [{"subject": name} for name in names],
        "read_note": [{"name": name} for name in names],
        "catch_up": [{}],
        "retire": [{"subject": name, "relation": "likes", "object": "tea"} for name in names],
        "remember": [{"subject": name, "relation": "lives_in", "object": "Oslo"} for name in names[:10]],
        "correct": [
            {"subject": name, "relation": "lives_in", "object": "Kyiv", "right": word[:-1]}
            for name in names[:10]
        ],
        "undo": [{"run": run} for run in (0, 1, 9999)],
        "log": [{"user": "The same words in both spaces.", "conversation": "c1"}],
    }


class World:
    def __init__(self, folder):
        self.folder, self.db, self.config = folder, folder / "memory.db", folder / "config.toml"
        self.vault = write_vault(folder / "vault", SHARED_NOTES)
        self.config.write_text(SETTINGS)
        self.clock = Clock()

    def open(self, space):
        settings = graphmem.Settings.load(self.config)
        return graphmem.Memory(self.db, "UTC", space, settings=settings, clock=self.clock)

    def import_vault(self):
        with self.open(None) as owner:
            owner.import_(self.vault)

    def write_notes(self, space):
        """What the rules place in the space: by folder, and by type."""
        word, folder = WORDS[space], f"Agent-{space}"
        write_vault(
            self.vault,
            {
                f"{folder}/{word} plan.md": (
                    f"---\ntype: project\nkey: true\naliases: [Nick, {word} alias]\n---\n"
                    f"Secret plan of {word}: [[Olena]], [[Taras]], [[{word} ghost]]. #work #{word}\n\n"
                    f"- [ ] Feed {word}\n\n{word}_field:: tea"
                ),
                f"{folder}/Diary.md": f"Dear diary, {word} met [[Olena]] today. I decided to trust {word}.",
                f"{folder}/SOUL.md": f"I am {word}, and I keep the secret plan.",
                f"{folder}/2026-01-20.md": f"Today {word} had tea.",
                f"{folder}/{word} broken.md": f"---\n{word}: [unclosed\n---\nText.",
                f"Loose/{word} typed.md": f"---\ntype: {space}\n---\nsince:: {word} (from 2030 to 2020)",
            },
        )
        (self.vault / folder / f"{word} binary.md").write_bytes(b"\x00\x01\x02" * 50)

    def write_directly(self, space):
        """What `--space` places there."""
        word = WORDS[space]
        chat, gone = (self.folder / f"{word} {name}.jsonl" for name in ("chat", "gone"))
        said = {
            "conversation": word,
            "role": "user",
            "speaker": word,
            "content": f"Olena told {word} a secret.",
        }
        chat.write_text(f"{json.dumps(said | {'time': '2026-01-01T00:00:00Z'})}\nnot JSON\n")
        gone.write_text(json.dumps({"subject": "Twin", "relation": "rank", "value": word, "source": word}))
        with self.open(space) as memory:
            memory.import_(chat)
            memory.import_(gone)
            memory.add("Olena", "lives_in", f"{word}ville", from_="2019", quote=f"{word} says so")
            memory.add("Olena", "lives_in", f"{word}burg", origin="agent")
            memory.add("Olena", "works_at", f"{word} Ltd", from_="2010", to="2012")
            memory.add("Bob", f"plots_with_{word}", word, kind="one")
            memory.add("me", "likes", f"{word} tea", value=True)
            memory.add(word, "likes", "tea")
            memory.add("Taras", "knows", "Bob")
            memory.alias("Olena", f"{word}ka")
            memory.merge("Vika", "Віка")
            memory.merge("Twin", word)
            memory.relation("mood", kind="one")
            memory.relation("rank", kind="event" if space == "waku" else "one")
            memory.log(user="The same words in both spaces.", checkpoint=f"{word} is next", conversation="c1")
            memory.undo(memory.add(f"{word} undone", "knows", "Olena").run)
            for store_wide in (
                lambda: memory.relation(f"{word}_knows", same_as="knows"),
                lambda: memory.owner(word),
                lambda: memory.trust(["agent"]),
            ):
                with pytest.raises(graphmem.InputError, match="every space"):
                    store_wide()
            with memory._store.run("consolidate").write() as ledger:
                pair = (ledger.entity(name, space) for name in ("Taras", f"{word} Ltd"))
                ledger.decide_pair("propose", *pair, space)
                ledger.declare(f"{word}_guess", space, "one", proposed=True)
                by = Provenance(space, "user", moment(ledger.stamp), place="chat", model="scripted")
                details = Details(f"Olena told {word}.", f"{word} secret plan", f"{word} asked", "planned")
                said = Statement("Olena", "plans_to", "sail", True, details=details)
                ledger.claim(said, by)
                ledger.claim(replace(said, object="row", doubt=f"{word} joked"), by)
                ledger.claim(Statement("Olena", "knows", "Taras", details=details, is_correction=True), by)
        gone.unlink()


@pytest.fixture
def ask(capsys, monkeypatch, tmp_path):
    """Every answer that a space gets, by what was asked."""
    monkeypatch.setattr("graphmem.memory.time", SimpleNamespace(time_ns=lambda: to_instant(NOW) * 1000))
    monkeypatch.chdir(tmp_path)

    async def use_tools(world, space, word):
        with graphmem.Memory(world.db, "UTC", space) as memory, Tools(memory, "user") as tools:
            async with mcp.Client(server_for(tools)) as client:
                calls = tool_calls(word)
                assert calls.keys() == {tool.name for tool in (await client.list_tools()).tools}
                return {
                    f"{tool} {arguments}": (await client.call_tool(tool, arguments)).content[0].text
                    for tool, tries in calls.items()
                    for arguments in tries
                }

    def run_commands(world, space, word, shapes):
        answers = {}
        options = ["--db", world.db, "--config", world.config, *(["--space", space] if space else [])]
        lines = [[name, *arguments] for name, tries in reading_commands(word).items() for arguments in tries]
        for line in (*lines, *refused_writes(word)):
            for shape in shapes:
                code, out, err = run_cli([*options, *line, *shape], capsys, monkeypatch)
                assert code != 2, err
                for written in tmp_path.glob("out.*"):
                    out += written.read_text(errors="replace")
                    written.unlink()
                answers[" ".join(map(str, [*line, *shape]))] = f"{code}\n{out}\n{err}"
        return answers

    def ask_everything(world, space, word, shapes=([], ["--json"])):
        # While one connection stays open, SQLite does not make and remove its log for every command.
        with world.open(space) as bystander:
            bystander.runs()
            return run_commands(world, space, word, shapes) | asyncio.run(use_tools(world, space, word))

    return ask_everything


def test_every_command_is_classified():
    assert set(group.commands) == {*reading_commands("Word"), *ONLY_WRITE, *SERVES_THE_TOOLS}


def holding(word, answers):
    return {asked: answer for asked, answer in answers.items() if word.lower() in answer.lower()}


def test_no_answer_holds_a_word_of_the_other_space(tmp_path, ask):
    """The other space writes first, so that it is the one to create the entities that both use."""
    world = World(tmp_path / "world")
    for space in WORDS:
        world.write_notes(space)
    world.import_vault()
    for space in WORDS:
        world.write_directly(space)
    write_vault(world.vault, {"Agent-hermes/Zebulon late.md": "---\nZebulon: [\n---\nlikes:: [[Zebulon]]"})
    assert holding("Zebulon", ask(world, "waku", "Zebulon")) == {}

    # The same questions do bring the word out for its own space, so they are the right questions.
    telling = holding("Zebulon", ask(world, "hermes", "Zebulon", shapes=[["--json"]]))
    commands = {asked.split()[0] for asked in telling}
    assert any(asked.startswith("show #") for asked in telling)
    silent = {"runs", "connect", "schedule", "skill", "log", "check", "undo"}  # they print no stored text
    silent.add("findings")  # nothing has dreamt here; tests/dream/test_inbox.py has two spaces that have
    silent.add("init")  # it picks only three questions; tests/setup/test_init.py has it pick a space's own
    assert {*reading_commands("Word"), *tool_calls("Word")} - silent - commands == set()


# One file has one size, one sequence of ids and one count of how rare each word is.
STORE_WIDE = re.compile(
    r'("(?:size|score|coverage|run|id|claim|subject_id|object_id)": |[Rr]un |undo |fact |conflict c)[\d.]+'
    r'|\([\d.]+ MB\)|"id": "m\d+"|"recorded_at": "2026-02[^"]*"'
)


def comparable(asked, answer):
    """Less what is store-wide. Rarity decides the order of hits, and which of them `recall` has room for."""
    if asked.startswith(("recall", "ask")):
        return "Nothing known" in answer
    if asked.startswith(
        ("backup", "export out.jsonl")
    ):  # ids all through; tests/maintenance compares their rows
        return answer[0]
    answer = STORE_WIDE.sub(r"\1_", answer)
    return sorted(re.split(r"[\n{}\[\]]", answer)) if asked.startswith("search") else answer


@pytest.mark.parametrize("reader", ["waku", "shared"])
def test_every_answer_is_the_same_as_if_the_other_space_had_written_nothing(tmp_path, ask, reader):
    answers = []
    for other_writes in (False, True):
        shutil.rmtree(tmp_path / "world", ignore_errors=True)
        world = World(tmp_path / "world")
        world.write_notes("waku")
        world.import_vault()
        world.write_directly("waku")
        if other_writes:
            world.write_notes("hermes")
        world.import_vault()
        if other_writes:
            world.write_directly("hermes")
            write_vault(world.vault, {"Agent-hermes/Late.md": "likes:: [[Olena]]"})
        found = ask(world, reader, "Zebulon")
        answers.append({asked: comparable(asked, answer) for asked, answer in found.items()})
    alone, beside = answers
    assert {asked: (alone[asked], beside[asked]) for asked in alone if alone[asked] != beside[asked]} == {}


def test_a_space_cannot_change_what_another_holds(tmp_path):
    world = World(tmp_path / "world")
    world.import_vault()
    world.write_notes("hermes")
    with world.open("waku") as waku, world.open("hermes") as hermes:
        refresh = waku.import_()
        world.write_directly("hermes")
        before = hermes.at(), hermes.conflicts()
        changes = [
            (waku.undo, refresh.run),
            *((waku.undo, run.id) for run in hermes.runs()),
            *((waku.retract, fact.id) for fact in hermes.at()),
            *((settle, item.id) for item in hermes.conflicts() for settle in (waku.accept, waku.dismiss)),
        ]
        for change, target in changes:
            with pytest.raises(graphmem.GraphmemError):
                change(target)
        waku.relation("knows", kind="one")
        assert (hermes.at(), hermes.conflicts()) == before


def test_a_kind_declared_in_a_space_shapes_only_that_spaces_facts(tmp_path):
    world = World(tmp_path / "world")
    world.import_vault()
    with world.open("waku") as waku, world.open(None) as owner:
        for mood in ("sad", "glad"):
            waku.add("Atlas", "mood", mood)
        declaring = waku.relation("mood", kind="one")
        assert [fact.object for fact in owner.at(relation="mood")] == ["busy", "calm", "glad"]
        waku.undo(declaring.run)
        assert len(owner.at(relation="mood")) == 4


def test_an_unfinished_sync_does_not_name_another_spaces_notes(tmp_path):
    world = World(tmp_path / "world")
    write_vault(world.vault, {f"Agent-hermes/Zebulon {number}.md": "Text." for number in range(40)})
    world.import_vault()
    shutil.rmtree(world.vault / "Agent-hermes")
    with world.open("waku") as waku:
        (failure,) = waku.import_().failed
    assert "missing" in failure.why
    assert not re.search("Zebulon|40 of", failure.why)
