"""A small life with a row in every table, and the answers that a store gives about it."""

import json
import re
import sqlite3
from contextlib import closing
from datetime import date, timedelta
from unittest import mock

import graphmem
from graphmem.commands.plain import as_json
from graphmem.settings import EmbeddingSettings, Settings
from tests.consolidate.conftest import Script
from tests.models.loopback import Raw, loopback
from tests.recall.scenes import said, write_vault

ZONE = "Europe/Kyiv"
NOTES = {
    "People/Olena.md": "---\naliases: [Олена]\n---\nlives_in:: [[Kyiv]] (from 2020)\nknows:: [[Taras]]",
    "People/王伟.md": "住在北京，喜欢喝茶。\n\nworks_at:: [[Acme]] (from 2019 to 2023-04)",
    "Atlas.md": "---\nstatus: active\n---\nA map of rivers, led by [[Olena]]. #work",
    "Topics/Pottery.md": "A craft.",
}
CLAIMS = [
    {"subject": "Taras", "relation": "lives_in", "object": "Львів", "from": "2015", "quote": "живе у Львові"},
    {"subject": "Taras", "relation": "lives_in", "object": "Odesa", "from": "2022-06", "still": True},
    {"subject": "Taras", "relation": "height", "value": "180 cm"},
]
QUESTIONS = ("rivers", "Lisbon", "喝茶", "Львові")


def diary():
    """Half a year of notes, and a theme in the last weeks for a dream to notice."""
    days = dict.fromkeys(range(2, 24, 3), "An hour of [[Pottery]].")
    days |= {back: f"Tea with [[{('Inês', 'Zofia', 'Rui')[back % 7 % 3]}]]." for back in range(25, 180, 5)}
    return {f"Daily/{date(2026, 1, 1) - timedelta(days=back)}.md": text for back, text in days.items()}


def taught():
    script = Script()
    details = {"sentence": "Olena left Kyiv for Lisbon.", "keywords": "home", "reason": "the sea"}
    script.teach("I moved to Lisbon", "Olena|lives_in|Lisbon", status="done", replace=["Kyiv"], **details)
    script.teach("I moved to Lisbon", "Olena|speaks|=the local tongue", doubt="a guess")
    return script


def _embeddings(call):
    if call.path.endswith("embeddings"):
        texts = enumerate(call.body["input"])
        return Raw({"data": [{"index": place, "embedding": [1.0, len(text)]} for place, text in texts]})
    return None


def write_lines(path, records):
    path.write_text("".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records), "utf-8")
    return path


def live_a_life(folder, clock):
    """Returns the path of the store."""
    db = folder / "memory.db"
    vault = write_vault(write_vault(folder / "vault", NOTES), diary(), "2025-12-31")
    with graphmem.Memory(db, ZONE, settings=Settings(), clock=clock) as memory:
        memory.import_(vault)
        memory.owner("Olena")
        memory.import_(write_lines(folder / "claims.jsonl", CLAIMS))
        write_vault(vault, {"Atlas.md": NOTES["Atlas.md"].replace("active", "paused")}, "2025-09-01")
        memory.import_(vault)
        _change_by_hand(memory)
        memory.dream()
        memory.log(user="I moved to Lisbon.", conversation="c1", said_at="2025-12-01T10:00:00Z")
        message = said("I moved to Lisbon.", "2025-12-01T10:00:00Z", speaker="Olena", id="m1")
        memory.import_(write_lines(folder / "chat.jsonl", [message]))
        memory.consolidate(all=True, requests=folder / "requests.jsonl")
    with graphmem.Memory(db, space="hermes", settings=Settings(), clock=clock) as hermes:
        hermes.add("Olena", "likes", "Zebulon tea", value=True, origin="agent")
    _use_models(db, clock)
    return db


def _change_by_hand(memory):
    memory.relation("mood", kind="one")
    memory.add("Taras", "lives_in", "Berlin", origin="agent")
    memory.retract(memory.add("Olena", "owns", "a boat", value=True).added_facts[0].id)
    memory.undo(memory.add("Olena", "knows", "Nobody").run)
    memory.undo(memory.undo(memory.add("Тарас", "plays", "chess").run).run)
    memory.merge("Тарас", "Taras")
    memory.add("Taras", "drives", "a Skoda", value=True, said_at="2019-05-05")
    memory.correct("Taras", "drives", "a Skoda", right="a Seat")
    memory.retire("Taras", "drives", at="2024")
    memory.relation("resides_in", same_as="lives_in")
    memory.add("Mallory", "knows", "Olena")
    memory.erase(entity="Mallory")


def _use_models(db, clock):
    with loopback(taught()) as server, mock.patch.dict("os.environ", server.environ("openai")):
        server.intercept = _embeddings
        embedding = EmbeddingSettings(base_url=server.url, model="scripted")
        settings = Settings(model=server.settings("openai"), embedding=embedding)
        with graphmem.Memory(db, settings=settings, clock=clock) as memory:
            memory.consolidate(all=True)
            memory.amend(memory.at(subject="Olena", relation="lives_in")[0].id, from_="2025-11")
            memory.embed()


def answers(memory, runs):
    """What it says on both clocks, as JSON, up to the run with that id."""
    told = [run for run in memory.runs() if run.id <= runs]
    facts = memory.diff("1900", "2100").began
    status = memory.status()
    found = {
        "zone": str(memory.zone),
        "runs": told,
        "now": memory.at("2026-06-01"),
        "in 2021": memory.at("2021"),
        "as known after each run": [
            [f"{fact.id} {fact.object} {fact.when}" for fact in memory.at("2026", known_at=run.recorded_at)]
            for run in told
        ],
        "history": [memory.history(name) for name in ("Олена", "Тарас", "Atlas")],
        "why": [memory.why(fact.id) for fact in facts if fact.subject == "Taras"],
        "conflicts": memory.conflicts(),
        "note": memory.show("Atlas", at="2025-07").text,
        "best passages": [
            [hit.text for hit in memory.search(text, only="passages", limit=1)] for text in QUESTIONS
        ],
        "totals": [status.owner, status.facts, status.claims, status.passages, status.pending, status.spaces],
    }
    return json.loads(as_json(found))


def meaning(memory):
    """What it holds, without the ids and record times that differ between two ways of getting there."""
    status = memory.status()
    facts = sorted(
        (fact.subject, fact.relation, fact.object, fact.when, sorted(each.source for each in fact.sources))
        for fact in memory.diff("1900", "2100").began
    )
    hits = [sorted(hit.text for hit in memory.search(text, limit=100)) for text in QUESTIONS]
    return facts, hits, status.claims, status.passages, status.pending, status.conflicts


def run_sql(path, script):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        *earlier, last = re.split(r";\s+", script)
        for statement in earlier:
            connection.execute(statement)
        return connection.execute(last).fetchall()


def rows_by_table(path):
    names = run_sql(path, "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB '*_search*'")
    return {name: sorted(run_sql(path, f'SELECT * FROM "{name}"')) for (name,) in names}
