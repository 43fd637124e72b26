"""Past a limit one note is refused by name, keeps what it said, and costs the others nothing."""

import base64
import os
import subprocess

import graphmem
from graphmem.core import limits
from tests.support import triples

LAUGHS = "a0: &a0 [ha, ha]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
PAST_A_LIMIT = {
    "Marks.md": ("[[a]]" * 2_000_000, "limit of 2,000,000 line ends, brackets"),
    "Lines.md": ("ab\n" * 3_000_000, "limit of 2,000,000 line ends"),
    "List.md": (f"---\nk: [{'a,' * 3_000_000}]\n---\n", "limit of 2,000,000 line ends"),
    "Tags.md": (" ".join(f"#t{n}" for n in range(1001)), "limit of 1,000 claims"),
    "Headings.md": ("# a\n" * 1001, "limit of 1,000 headings"),
    "Aliases.md": (f"aliases:: {','.join(f'a{n}' for n in range(1001))}", "limit of 1,000 aliases"),
    "Names.md": (f"---\nstatus: active\n---\n[[{'a ' * 1001}]]", "line 4: a link or a tag was left out"),
    "Laughs.md": (f"---\n{LAUGHS}---\n", "the limit is 100,000 characters"),
    "Nested.md": (f"---\nk: {'[ ' * 100_000}\n---\n", "the limit is 16 levels"),
}


def standing(db):
    with graphmem.Memory(db) as memory:
        return triples(memory.at())


def test_notes_past_a_limit(tmp_path, db, capped_import):
    vault = tmp_path / "vault"
    (vault / ".obsidian").mkdir(parents=True)
    for name in (*PAST_A_LIMIT, "Huge.md"):
        (vault / name).write_text("---\nstatus: active\n---\n")
    (vault / "Board.canvas").write_text('{"nodes": [{"type": "file", "file": "Huge.md"}]}')
    with graphmem.Memory(db, tz="UTC") as memory:
        before = triples(memory.import_(vault).added_facts)

    for name, (text, _) in PAST_A_LIMIT.items():
        (vault / name).write_text(text)
    (vault / "Board.canvas").write_text(f'{{"nodes": [{"[]," * 3_000_000}[]]}}')
    (vault / ".obsidian/app.json").touch()
    for name in ("Huge.md", ".obsidian/app.json"):
        os.truncate(vault / name, 4 << 30)
    deepest = vault.joinpath(*"d" * limits.FOLDER_DEPTH)
    (deepest / "e").mkdir(parents=True)
    (deepest / "e/Lost.md").write_text("#lost")
    (deepest / "Deep.md").write_text("> - " * 50_000 + "[[Found]]")

    problems = capped_import(vault, megabytes=150, NOTE_ITEMS=1000)
    expected = {name: why for name, (_, why) in PAST_A_LIMIT.items()} | {
        "Huge.md": "limit of 32 MB for a note",
        "Board.canvas": "limit of 4,000,000 JSON values",
        ".obsidian/app.json": "limit of 32 MB",
        "d/" * limits.FOLDER_DEPTH + "e": "the limit is 100 levels",
    }
    assert problems.keys() == expected.keys()
    assert {place: why for place, why in problems.items() if expected[place] not in why} == {}
    after = standing(db)
    assert len(before) == 11 and before | {("Deep", "links_to", "Found")} <= after


def test_large_real_notes_are_within_the_limits(tmp_path, db, capped_import):
    (vault := tmp_path / "vault").mkdir()
    picture = base64.b64encode(bytes(range(256)) * 12_000).decode()
    (vault / "Clipped.md").write_text(f"![](data:image/png;base64,{picture})\nSee [[Olena]].")
    points = "\t[\n\t\t1.5,\n\t\t2\n\t],\n" * 600_000
    drawing = f"---\nexcalidraw-plugin: parsed\n---\n[[Taras]]\n## Drawing\n```json\n{points}```\n"
    (vault / "Drawing.md").write_text(drawing)
    assert capped_import(vault) == {}
    assert {("Clipped", "links_to", "Olena"), ("Drawing", "links_to", "Taras")} <= standing(db)


def test_a_version_in_git_past_the_limit(tmp_path, db, capped_import):
    (vault := tmp_path / "vault").mkdir()

    def git(*arguments, day="2024-01-01"):
        who = ["-c", "user.name=A", "-c", "user.email=a@example.com"]
        when = os.environ | {"GIT_AUTHOR_DATE": f"{day}T00:00:00Z"}
        subprocess.run(["git", *who, *arguments], cwd=vault, env=when, check=True, capture_output=True)

    git("init")
    for month, text in enumerate(("status:: active", "a" * (limits.MB + 1), "status:: done"), 1):
        (vault / "Atlas.md").write_text(text)
        (vault / "Later.md").write_text(f"month:: {month}")
        git("add", ".")
        git("commit", "-m", "Edit", day=f"2024-0{month}-01")

    [(place, why)] = capped_import(vault, NOTE_SIZE=limits.MB).items()
    assert place.startswith("Atlas.md in commit ") and why.startswith("larger than the limit of ")
    with graphmem.Memory(db) as memory:
        assert triples(memory.at("2024-02-15")) == {("Atlas", "status", "active"), ("Later", "month", "2")}
        assert triples(memory.at()) == {("Atlas", "status", "done"), ("Later", "month", "3")}
