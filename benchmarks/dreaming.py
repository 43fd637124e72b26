"""What a whole dream finds with no model, and what it costs.

    python benchmarks/dreaming.py planted [--seeds 100 120]
    python benchmarks/dreaming.py write FOLDER [--seed 100]
    python benchmarks/dreaming.py speed VAULT

VAULT is only read. Only ratios within one run mean anything.
"""

import tempfile
from collections import Counter
from pathlib import Path

import click
from planted_year import NOW, write_year
from vault_speed import Cost, show, show_ratio
from vault_speed import graphmem as timed

import graphmem
from graphmem.core.names import note_title
from graphmem.text.blanks import Blank, blanked
from graphmem.text.links import find_links


@click.group(help=__doc__)
def main() -> None:
    pass


def dream_of(sources: list[Path], folder: Path) -> graphmem.DreamResult:
    settings = graphmem.Settings(db=folder / "memory.db", tz="UTC")
    with graphmem.Memory(settings=settings, clock=lambda: NOW) as memory:
        for source in sources:
            memory.import_(source)
        return memory.dream(max_cost=0)


@main.command()
@click.option("--seeds", type=(int, int), default=(100, 120), help="The first, and the one after the last.")
def planted(seeds: tuple[int, int]) -> None:
    """Each seed's year with things planted in it, and the same year with none."""
    tried, found, counts = Counter[str](), Counter[str](), Counter[str]()
    for seed in range(*seeds):
        with tempfile.TemporaryDirectory() as scratch:
            year = write_year(Path(scratch), seed)
            result = dream_of(year.sources, Path(scratch))
        merged = [{merge.name, merge.into} for merge in result.merges]
        proposed = [set(map(note_title, decision.entities)) for decision in result.decisions]
        duplicates = [set(each.names) for each in year.planted if each.kind == "duplicate"]
        counts["duplicates merged"] += sum(pair in duplicates for pair in merged)
        counts["wrong merges"] += sum(pair not in duplicates for pair in merged)
        for each in year.planted:
            if each.kind == "look-alike":
                counts["look-alikes"] += 1
                counts["look-alikes proposed"] += set(each.names) in proposed
                continue
            is_found = (
                set(each.names) in merged + proposed
                if each.kind == "duplicate"
                else any(each.is_found_by(insight.kind, insight.about) for insight in result.insights)
            )
            tried[each.kind] += 1
            found[each.kind] += is_found
            counts["found, and named on the page"] += is_found and each.names[0] in result.report
            if not is_found:
                print(f"seed {seed}: missed {each.kind}, {' / '.join(each.names)} ({each.shape})")

        with tempfile.TemporaryDirectory() as scratch:
            empty = dream_of(write_year(Path(scratch), seed, planted=False).sources, Path(scratch))
        counts["wrong merges"] += len(empty.merges)
        noise = [each.summary for each in empty.decisions]
        noise += [each.text for each in empty.insights + empty.observations]
        counts["items with nothing planted"] += len(noise)
        for text in noise:
            print(f"seed {seed}: with nothing planted: {text}")

    for kind in tried:
        print(f"{kind:30} {found[kind]} of {tried[kind]}")
    print(f"{'all':30} {found.total()} of {tried.total()} ({found.total() / tried.total():.1%})")
    for name, count in counts.items():
        print(f"{name:30} {count}")


@main.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--seed", default=100)
def write(folder: Path, seed: int) -> None:
    """Only write one seed's year, to look at, and list what is planted in it."""
    for each in write_year(folder, seed).planted:
        print(*each, sep="\t")


def copies(vault: Path, folder: Path, count: int) -> Path:
    """Every note so many times, each copy under a name of its own and linking to the notes of its copy."""
    for note in vault.rglob("*.md"):
        text = note.read_text(encoding="utf-8", errors="replace")
        place = folder / note.relative_to(vault)
        place.parent.mkdir(parents=True, exist_ok=True)
        targets = [link.target_span for link in find_links(text) if link.target and link.is_wiki(text)]
        for number in range(count):
            renamed = blanked(
                text, [Blank(start, end, f"{text[start:end]} {number}") for start, end in targets]
            )
            place.with_stem(f"{note.stem} {number}").write_text(renamed, encoding="utf-8")
    return folder


def import_and_dream(vault: Path, db: Path) -> tuple[Cost, Cost]:
    return timed(db, "import", vault, "--no-history"), timed(db, "dream", "--max-cost", 0)


@main.command()
@click.argument("vault", type=click.Path(exists=True, file_okay=False, path_type=Path))
def speed(vault: Path) -> None:
    """A first dream beside the first import, and beside a first dream on ten times the vault."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        imported, dreamt = import_and_dream(vault, scratch / "1.db")
        show("first import", imported)
        show("first dream", dreamt)
        show("second dream", timed(scratch / "1.db", "dream", "--max-cost", 0))
        show_ratio("first dream / first import", dreamt, imported)
        _, larger = import_and_dream(copies(vault, scratch / "larger", 10), scratch / "10.db")
        show("first dream, ten times the vault", larger)
        show_ratio("ten times / once", larger, dreamt)


if __name__ == "__main__":
    main()
