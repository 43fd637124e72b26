"""Telling a renamed file from one deleted and another added."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple

from graphmem.core.names import fold, is_note, note_title
from graphmem.text.links import without_targets
from graphmem.vault.line_holders import lines_of, size

_ALIKE_ENOUGH = 0.5
"""The share of the longer text that both must have, as in git."""
_COMMON_LINE = 50
"""A line in more new files than this comes from a template, and says nothing about any of them."""


class Content(NamedTuple):
    fingerprint: object
    """Equal for files that are the same; None if unknown."""
    text: str


def match_renames(removed: Mapping[str, Content], added: Mapping[str, Content]) -> dict[str, str]:
    """New path by old path: for the same file name, then the same content, then mostly the same lines.

    A name that several files share, such as index.md, tells nothing by itself.
    """
    pairs: dict[str, str] = {}
    leaving, arriving = (Counter(map(_name, paths)) for paths in (removed, added))
    same: list[Callable[[str, Content], object]] = [
        lambda path, content: (_name(path), content.fingerprint),
        lambda path, content: leaving[_name(path)] == arriving[_name(path)] == 1 and _name(path),
        lambda path, content: content.fingerprint and (is_note(path), content.fingerprint),
        lambda path, content: tuple(fold(path).split("/")[-2:]),
    ]
    removed, added = dict(removed), dict(added)
    for key_of in same:
        waiting: dict[object, list[str]] = {}
        for path in sorted(added, reverse=True):
            waiting.setdefault(key_of(path, added[path]), []).append(path)
        for old in sorted(removed):
            if (key := key_of(old, removed[old])) and waiting.get(key):
                pairs[old] = waiting[key].pop()
                del removed[old], added[pairs[old]]
    return pairs | (_match_alike(removed, added) if removed else {})


def _name(path: str) -> str:
    return fold(note_title(path))


def _match_alike(removed: Mapping[str, Content], added: Mapping[str, Content]) -> dict[str, str]:
    holders: dict[str, list[str]] = {}
    sizes = {}
    for path, content in added.items():
        lines = _lines(content.text)
        sizes[path] = size(lines)
        for line in lines:
            holders.setdefault(line, []).append(path)
    scored = []
    for old, content in removed.items():
        lines = _lines(content.text)
        shared: Counter[str] = Counter()
        for line in lines:
            if len(holders.get(line, ())) <= _COMMON_LINE:
                shared.update(dict.fromkeys(holders.get(line, ()), len(line)))
        old_size = size(lines)
        scored += [(-common / max(old_size, sizes[new]), old, new) for new, common in shared.items()]
    pairs: dict[str, str] = {}
    taken = set()
    for likeness, old, new in sorted(scored):
        if -likeness >= _ALIKE_ENOUGH and old not in pairs and new not in taken:
            pairs[old] = new
            taken.add(new)
    return pairs


def _lines(text: str) -> set[str]:
    """Each line, and each line without its links, since a rename rewrites those."""
    lines = lines_of(text)
    unlinked = {without_targets(line, "") + " " for line in lines if "[[" in line or "](" in line}
    return lines | (unlinked - {" "})
