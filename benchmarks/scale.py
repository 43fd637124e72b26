"""How a store grows, beside a hand-indexed plain `sqlite3` table. Only ratios within one run mean anything.

    python benchmarks/scale.py [--sizes 10000 100000 1000000] [--folder DIR]

The claims are about people, ten to each, in the order in which they were said, so those of one person lie
all over the file. Both sides read the same file and use WAL with `synchronous = FULL`. The floor does no
more than it must: it imports in one transaction, keeps dates as text, and has no names to resolve,
no timeline to derive, no sources and no search index. DIR should be on the kind of disk that a store is.
"""

import argparse
import json
import random
import sqlite3
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median

from vault_speed import Cost, graphmem, measure, medians

CLAIMS_PER_PERSON = 10
ASKED_ABOUT = "2020-06-15"
FIRST_SAID = datetime(2022, 1, 1, tzinfo=UTC)
FLOOR_TABLE = """
    CREATE TABLE claim (id INTEGER PRIMARY KEY, subject TEXT NOT NULL, relation TEXT NOT NULL,
                        object TEXT NOT NULL, valid_from TEXT NOT NULL, valid_to TEXT, said_at TEXT NOT NULL);
    CREATE INDEX by_subject ON claim (subject, relation, valid_from);
    CREATE INDEX by_object ON claim (object);
"""
FLOOR_ADD = "INSERT INTO claim VALUES (NULL, ?, ?, ?, ?, ?, ?)"
FLOOR_AT = (
    "SELECT * FROM claim WHERE subject = ?1 AND valid_from <= ?2 AND (valid_to IS NULL OR valid_to > ?2)"
)


def everyday_claims(count: int) -> Iterator[dict[str, str]]:
    chance, people = random.Random(count), count // CLAIMS_PER_PERSON
    yield from ({"relation": relation, "kind": "one"} for relation in ("lives_in", "status"))
    for number in range(count):
        year, month = chance.randint(2000, 2021), chance.randint(1, 12)
        since = f"{year}-{month:02d}"
        saying = chance.choice(
            [
                {"relation": "lives_in", "object": f"City {chance.randrange(500)}", "from": since},
                {
                    "relation": "works_at",
                    "object": f"Firm {number % 2000}",
                    "from": since,
                    "to": f"{year + 3}",
                },
                {"relation": "knows", "object": f"Person {chance.randrange(people)}", "from": str(year)},
                {"relation": "status", "value": chance.choice(["busy", "away", "free"])},
            ]
        )
        said = FIRST_SAID + timedelta(seconds=97 * number)
        yield {"subject": f"Person {chance.randrange(people)}", **saying, "said_at": said.isoformat()}


def one_key(count: int) -> Iterator[dict[str, str]]:
    yield {"relation": "steps", "kind": "one"}
    for day in range(count):
        said = FIRST_SAID - timedelta(days=count - day)
        yield {"subject": "Olena", "relation": "steps", "value": str(day), "said_at": said.isoformat()}


def written(path: Path, claims: Iterable[dict[str, str]]) -> Path:
    with path.open("w") as file:
        file.writelines(f"{json.dumps(claim)}\n" for claim in claims)
    return path


def open_floor(path: Path) -> sqlite3.Connection:
    floor = sqlite3.connect(path)
    for pragma in ("journal_mode = WAL", "synchronous = FULL", "cache_size = -65536"):
        floor.execute(f"PRAGMA {pragma}")
    return floor


def import_to_floor(claims: Path, db: Path) -> None:
    floor = open_floor(db)
    floor.executescript(FLOOR_TABLE)
    with claims.open() as lines, floor:
        floor.executemany(
            FLOOR_ADD,
            (
                (
                    claim["subject"],
                    claim["relation"],
                    claim.get("object") or claim["value"],
                    claim.get("from") or claim["said_at"],
                    claim.get("to"),
                    claim["said_at"],
                )
                for claim in map(json.loads, lines)
                if "subject" in claim
            ),
        )
    floor.close()


def timed_import(side: str, claims: Path, db: Path) -> None:
    """Runs in a process of its own, for its peak memory. Loading the libraries is not timed."""
    if side == "graphmem":
        from graphmem import Memory

        with Memory(db.with_name("warm-up.db"), tz="UTC") as memory:
            memory.import_(written(db.with_name("warm-up.jsonl"), one_key(1)))
    wall, cpu = time.perf_counter(), time.process_time()
    if side == "graphmem":
        with Memory(db, tz="UTC") as memory:
            assert not memory.import_(claims).skipped
    else:
        import_to_floor(claims, db)
    db.with_suffix(".time").write_text(json.dumps([time.perf_counter() - wall, time.process_time() - cpu]))


def import_cost(side: str, claims: Path, db: Path) -> Cost:
    db.unlink(missing_ok=True)
    megabytes = measure(sys.executable, __file__, "--import-with", side, claims, db).megabytes
    return Cost(*json.loads(db.with_suffix(".time").read_text()), megabytes)


def call_times(calls: int, *steps: Callable[[int], object]) -> list[float]:
    """Each step's median in microseconds. They take turns, a hundred calls at a time."""
    times: list[list[float]] = [[] for _ in steps]
    for first in range(0, calls, 100):
        for step, own in zip(steps, times, strict=True):
            for number in range(first, first + 100):
                started = time.perf_counter()
                step(number)
                own.append((time.perf_counter() - started) * 1e6)
    return list(map(median, times))


def show(label: str, ours: float, base: float, unit: str, most: float, more: str = "") -> None:
    figures = f"{ours:9.2f} {unit} beside {base:8.2f} {unit}{ours / base:7.2f} x"
    print(f"  {label:<26}{figures} (at most {most}){more}", flush=True)


def measure_size(count: int, scratch: Path) -> None:
    from graphmem import Memory

    print(f"{count:,} claims")
    claims = written(scratch / "claims.jsonl", everyday_claims(count))
    db, floor_db = scratch / "memory.db", scratch / "floor.db"
    ours, base = medians(
        3 if count <= 100_000 else 1,
        lambda: import_cost("graphmem", claims, db),
        lambda: import_cost("floor", claims, floor_db),
    )
    more = f"; CPU {ours.cpu / base.cpu:.2f} x; {ours.wall / count * 1e6:.0f} µs a claim"
    show("bulk import", ours.wall, base.wall, " s", 15, f"{more}; {ours.megabytes:.0f} MB (under 500)")

    floor = open_floor(floor_db)
    people = [name for (name,) in floor.execute("SELECT DISTINCT subject FROM claim")]
    people = random.Random(0).choices(people, k=3000)

    def add_to_floor(number: int) -> None:
        with floor:
            floor.execute(
                FLOOR_ADD, (people[number], "lives_in", f"City {number % 500}", "2026", None, "2026")
            )

    with Memory(db, tz="UTC") as memory:
        times = call_times(
            len(people),
            lambda number: memory.at(ASKED_ABOUT, subject=people[number]),
            lambda number: floor.execute(FLOOR_AT, (people[number], ASKED_ABOUT)).fetchall(),
        )
        show("one subject's `at`", *times, "µs", 10)
        times = call_times(
            1000,
            lambda number: memory.add(people[number], "lives_in", f"City {number % 500}", from_="2026"),
            add_to_floor,
        )
        show("one durable `add`", *times, "µs", 5)
    floor.close()

    process, sqlmodel = medians(
        9,
        lambda: graphmem(db, "at", ASKED_ABOUT, "--subject", people[0]),
        lambda: measure(sys.executable, "-c", "import sqlmodel"),
    )
    show("a whole `at` process", process.wall, sqlmodel.wall, " s", 1.3, "; beside `import sqlmodel`")


def measure_one_key(scratch: Path) -> None:
    print("Values under one key, imported")
    for count in (2_500, 5_000, 10_000, 20_000):
        claims = written(scratch / "one-key.jsonl", one_key(count))
        (cost,) = medians(3, lambda claims=claims: import_cost("graphmem", claims, scratch / "one-key.db"))
        each = f"{cost.wall / count * 1e6:.0f} µs a value, {cost.cpu / count * 1e6:.0f} of CPU"
        print(f"  {count:<26,}{cost.wall:9.2f}  s; {each}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="*", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--folder", type=Path)
    parser.add_argument("--import-with", nargs=3, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.import_with:
        timed_import(given.import_with[0], *map(Path, given.import_with[1:]))
        return
    with tempfile.TemporaryDirectory(dir=given.folder) as scratch:
        for count in given.sizes:
            measure_size(count, Path(scratch))
        measure_one_key(Path(scratch))


if __name__ == "__main__":
    main()
