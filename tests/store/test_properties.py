"""Seeded random claims through the whole store."""

import json
import random
from itertools import pairwise
from pathlib import Path

import pytest

import graphmem
from graphmem.core.dates import iso
from tests.core.random_claims import random_record

CASES = json.loads((Path(__file__).parents[1] / "core/timeline_cases.json").read_text(encoding="utf-8"))[
    "cases"
]
SUBJECTS = ["Olena", "Taras", "Wei"]
KINDS = {"home": "one", "club": "many", "trip": "event"}
DECLARATIONS = [{"relation": relation, "kind": kind} for relation, kind in KINDS.items()]
SEEDS = range(12)


def records(rng, count):
    keys = ({"subject": rng.choice(SUBJECTS), "relation": rng.choice(list(KINDS))} for _ in range(count))
    return [key | random_record(rng) for key in keys]


def everything(memory):
    """Every fact, whenever it was true."""
    return memory.diff("1900", "2100").began


def timeline(memory):
    return sorted(
        (fact.subject, fact.relation, fact.object, fact.valid_from, str(fact.valid_to), fact.when)
        for fact in everything(memory)
    )


def imported(tmp_path, jsonl, name, *runs):
    memory = graphmem.Memory(tmp_path / f"{name}.db", tz="UTC")
    for number, run in enumerate(runs):
        assert memory.import_(jsonl(*run, name=f"{name}-{number}.jsonl")).skipped == []
    return memory


@pytest.mark.parametrize("order", [list, lambda claims: claims[::-1]], ids=["forwards", "backwards"])
def test_worked_cases_one_claim_to_a_run(memory, jsonl, order):
    memory.import_(jsonl({"relation": "one", "kind": "one"}))
    for step in range(max(len(case["claims"]) for case in CASES)):
        due = ((case, claim) for case in CASES for claim in order(case["claims"])[step : step + 1])
        memory.import_(
            jsonl(*({"subject": case["name"], "relation": case["kind"], **claim} for case, claim in due))
        )
    for case in CASES:
        facts = memory.history(case["name"])
        found = [[fact.object, iso(fact.valid_from), fact.valid_to and iso(fact.valid_to)] for fact in facts]
        assert found == case["facts"], case["name"]


@pytest.mark.parametrize("seed", SEEDS)
def test_order_duplicates_and_splitting_into_runs_change_nothing(tmp_path, jsonl, seed):
    rng = random.Random(seed)
    claims = DECLARATIONS + records(rng, 50)
    mixed = claims + rng.choices(claims, k=15)
    rng.shuffle(mixed)
    cuts = [0, *sorted(rng.sample(range(1, len(mixed)), 6)), len(mixed)]
    runs = [mixed[start:stop] for start, stop in pairwise(cuts)]
    with (
        imported(tmp_path, jsonl, "whole", claims) as whole,
        imported(tmp_path, jsonl, "split", *runs) as split,
    ):
        assert timeline(split) == timeline(whole) != []
        assert len(split.conflicts()) == len(whole.conflicts())


def random_run(rng, memory, jsonl):
    """One writing command of any kind."""
    facts = everything(memory)
    fact = rng.choice(facts)
    name = f"{rng.random()}.jsonl"
    commands = [
        lambda: memory.import_(jsonl(*records(rng, 6), name=name)),
        lambda: memory.import_(jsonl(*records(rng, 6), name=name)),
        lambda: memory.add(fact.subject, fact.relation, "Oslo", from_=rng.randint(2019, 2025)),
        lambda: memory.retire(fact.subject, fact.relation, fact.object, at=fact.valid_from),
        lambda: memory.retract(fact.id),
        lambda: memory.relation(fact.relation, kind=rng.choice(["one", "many", "event"])),
        lambda: memory.relation("club", same_as="home"),
        lambda: memory.merge(*rng.sample(rng.choice([SUBJECTS, ["Kyiv", "Lisbon", "Rome"]]), 2)),
        lambda: memory.trust(rng.sample(["manual", "vault", "user", "web", "agent"], 3)),
        lambda: memory.undo(rng.choice([run.id for run in memory.runs() if not run.undone][1:] or [0])),
    ]
    try:
        return rng.choice(commands)()
    except graphmem.GraphmemError:  # such as merging what is already one
        return memory.add("Olena", "club", "Choir")


@pytest.mark.parametrize("seed", SEEDS)
def test_undo_restores_the_earlier_timeline_and_undoing_that_the_later(memory, jsonl, seed):
    rng = random.Random(seed)
    memory.import_(jsonl(*DECLARATIONS, *records(rng, 40)))
    for _ in range(12):
        before = timeline(memory), memory.conflicts()
        run = random_run(rng, memory, jsonl).run
        after = timeline(memory), memory.conflicts()
        undoing = memory.undo(run).run
        assert (timeline(memory), memory.conflicts()) == before
        memory.undo(undoing)
        assert (timeline(memory), memory.conflicts()) == after


@pytest.mark.parametrize("seed", SEEDS)
def test_undoing_an_earlier_run_is_as_if_it_had_never_been(tmp_path, jsonl, seed):
    rng = random.Random(seed)
    first, middle, last = (records(rng, 15) for _ in range(3))
    with (
        imported(tmp_path, jsonl, "all", DECLARATIONS, first, middle, last) as undone,
        imported(tmp_path, jsonl, "two", DECLARATIONS, first, last) as never,
    ):
        assert undone.undo(3).built_on_by == [4]
        assert timeline(undone) == timeline(never)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_known_at_answer_never_changes(memory, jsonl, clock, seed):
    def answers(known_at):
        return [
            *(memory.at(date, known_at=known_at) for date in ("2021", "2024-06-01")),
            *(memory.history(name, known_at=known_at) for name in ("Olena", "Kyiv")),
            memory.at("2022", subject="Taras", relation="club", known_at=known_at),
        ]

    rng = random.Random(seed)
    memory.import_(jsonl(*DECLARATIONS, *records(rng, 40)))
    believed = {}
    for _ in range(15):
        moment = clock()
        believed[moment] = answers(moment)
        assert believed[moment] == answers(None)
        random_run(rng, memory, jsonl)
    assert {moment: answers(moment) for moment in believed} == believed


@pytest.mark.parametrize("seed", SEEDS)
def test_a_fact_that_does_not_change_keeps_its_row(memory, jsonl, seed):
    def rows():
        return {
            (fact.subject, fact.relation, fact.object, fact.valid_from, fact.valid_to): (
                fact.id,
                fact.recorded_at,
            )
            for fact in everything(memory)
        }

    rng = random.Random(seed)
    memory.import_(jsonl(*DECLARATIONS, *records(rng, 20)))
    for _ in range(10):
        before = rows()
        memory.import_(jsonl(*records(rng, 5)))
        after = rows()
        assert all(after[shape] == before[shape] for shape in before.keys() & after.keys())
        assert {row for shape, row in after.items() if shape not in before}.isdisjoint(before.values())
