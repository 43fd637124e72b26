"""Import YAGO11k and compare `at` with a direct filter of the file.

    python benchmarks/yago.py yago11k.tsv.gz

The file has a subject, relation, object, start and end on each line; `#` stands for an unknown digit.
"""

import gzip
import json
import random
import re
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import click

import graphmem
from graphmem.core.names import fold, relation_name


class Row(NamedTuple):
    subject: str
    relation: str
    object: str
    start: str | None
    end: str | None

    @property
    def is_reversed(self) -> bool:
        """Compared at the precision that both dates have."""
        if not (self.start and self.end):
            return False
        parts = ([int(part) for part in re.findall(r"^-?\d+|\d+", date)] for date in (self.start, self.end))
        start, end = zip(*zip(*parts, strict=False), strict=True)
        return end < start

    def holds_in(self, year: int) -> bool:
        start, end = year_of(self.start), year_of(self.end)
        return start is not None and start <= year and (end is None or year <= end) and not self.is_reversed


def year_of(date: str | None) -> int | None:
    return int(date[0] + date[1:].partition("-")[0]) if date else None


def known_part(date: str) -> str | None:
    """A date down to its last known part. A year with unknown digits says too little to keep."""
    found = re.match(r"(-?)(\d+)(?=-)((?:-\d+)*)", date)
    return f"{found[1]}{found[2]:0>4}{found[3]}" if found else None


def read_rows(path: Path) -> list[Row]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        fields = (line.rstrip("\n").split("\t") for line in lines)
        return [Row(*names, known_part(start), known_part(end)) for *names, start, end in fields]


def write_claims(rows: list[Row], path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for row in rows:
            claim = {"subject": row.subject, "relation": row.relation, "object": row.object}
            print(json.dumps(claim | {"from": row.start, "to": row.end, "said_at": "2026"}), file=file)


@click.command(help=__doc__)
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--samples", default=1000, help="Subject-years to compare.")
@click.option("--seed", default=0)
def main(path: Path, samples: int, seed: int) -> None:
    rows = read_rows(path)
    rows_of = defaultdict(list)
    for row in rows:
        rows_of[fold(row.subject)].append(row)
    with (
        tempfile.TemporaryDirectory() as folder,
        graphmem.Memory(Path(folder, "yago.db"), tz="UTC") as memory,
    ):
        write_claims(rows, Path(folder, "yago.jsonl"))
        started = time.perf_counter()
        result = memory.import_(Path(folder, "yago.jsonl"))
        print(f"{len(rows):,} rows gave {result.added:,} facts in {time.perf_counter() - started:.1f} s")
        kinds = ("reversed" if "is before" in skip.why else "unreadable date" for skip in result.skipped)
        print(
            f"skipped: {dict(Counter(kinds))}; reversed in the file: {sum(row.is_reversed for row in rows)}"
        )
        skipped = {rows[int(skip.where.rpartition(":")[2]) - 1]: skip.why for skip in result.skipped}
        print(
            *(f"  {row.start} to {row.end}" for row, why in skipped.items() if "is before" not in why),
            sep="\n",
        )
        print(f"rows with no usable start, which neither side counts: {sum(not row.start for row in rows)}")

        # Years at and around the rows' own bounds, where a mistake would show.
        rng = random.Random(seed)
        dated = [row for row in rows if row not in skipped and row.start]
        differences = with_facts = 0
        for row in rng.sample(dated, samples):
            year = rng.choice([year for date in (row.start, row.end) if (year := year_of(date))])
            year = min(max(year + rng.choice([-1, 0, 0, 1, rng.randint(-20, 20)]), 1), 2025)
            own = rows_of[fold(row.subject)]
            expected = {
                (relation_name(each.relation), fold(each.object)) for each in own if each.holds_in(year)
            }
            found = {(fact.relation, fold(fact.object)) for fact in memory.at(year, subject=row.subject)}
            with_facts += bool(expected)
            differences += found != expected
            for relation, target in found ^ expected:
                causes = [
                    each
                    for each in own
                    if (relation_name(each.relation), fold(each.object)) == (relation, target)
                ]
                side = "extra" if (relation, target) in found else "missing"
                print(f"  {row.subject}, {year}: {side} {relation} {target}")
                for cause in causes:
                    print(f"    row from {cause.start} to {cause.end} {skipped.get(cause, '')}")
        print(
            f"{samples - differences:,} of {samples:,} subject-years agree; {with_facts:,} of them have facts"
        )


if __name__ == "__main__":
    main()
