"""Relations that are one: merged when that is plain and retires nothing, and otherwise proposed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from graphmem import languages
from graphmem.core.vocabulary import EVERYDAY_RELATIONS, LINK_RELATIONS
from graphmem.dream import queries
from graphmem.store import conflicts
from graphmem.store.view import View

_TRANSLATIONS = {name: group[0] for group in languages.groups("relation_translations") for name in group}
_NEAR_SYNONYMS = {name: group[0] for group in languages.groups("relation_synonyms") for name in group}
_ENGLISH_S = re.compile("(?<=[a-z]{3}[^su])s$")
_FEWEST_AGREEING = 5
_MOST_RELATIONS_OF_A_PAIR = 6

_Objects = dict[int, set[int | str]]
"""By subject."""


class Synonym(NamedTuple):
    name: str
    of: str
    why: str
    is_conclusive: bool


def find_synonyms(view: View) -> list[Synonym]:
    used: dict[str, _Objects] = defaultdict(lambda: defaultdict(set))
    for subject, relation, target in queries.stated_edges(view):
        used[relation][subject].add(target)
    root = view.rules.relations.root
    settled = conflicts.settled_synonyms(view)
    proposed = {frozenset(map(root, pair)) for pair in conflicts.proposed_synonyms(view).values()}

    def standing(name: str) -> tuple[bool, bool, int, str]:
        is_known = name in EVERYDAY_RELATIONS or name in _TRANSLATIONS
        return is_known and name.isascii(), is_known, len(used[name]), name

    found: dict[str, Synonym] = {}
    for names, why, is_plain in _alike(used):
        kept, *others = sorted(set(names) - found.keys(), key=standing, reverse=True) or [""]
        for name in others:
            pair = frozenset((name, kept))
            is_conclusive = is_plain and _agree(used, name, kept) and _retires_nothing(view, used, name, kept)
            if pair not in settled and (is_conclusive or pair not in proposed):
                found[name] = Synonym(name, kept, why, is_conclusive)
            elif pair in settled:
                settled.update(frozenset((name, other)) for other in others)
    return list(found.values())


def _alike(used: dict[str, _Objects]) -> Iterator[tuple[list[str], str, bool]]:
    """Groups of relations, why they may be one, and whether their names alone show it."""
    names = sorted(used.keys() - LINK_RELATIONS)
    for key_of, why, is_plain in (
        (_letters, "one word in two forms or languages", True),
        (_NEAR_SYNONYMS.get, "words of like meaning", False),
    ):
        blocks = defaultdict(list)
        for name in names:
            blocks[key_of(name)].append(name)
        yield from ((block, why, is_plain) for key, block in blocks.items() if key and len(block) > 1)

    saying = defaultdict(list)
    for name in names:
        for subject, targets in used[name].items():
            for target in targets:
                if isinstance(target, int):
                    saying[subject, target].append(name)
    short = (block for block in saying.values() if len(block) <= _MOST_RELATIONS_OF_A_PAIR)
    for (first, second), count in sorted(
        Counter(pair for block in short for pair in combinations(block, 2)).items()
    ):
        both = used[first].keys() & used[second].keys()
        if count >= _FEWEST_AGREEING and all(used[first][each] == used[second][each] for each in both):
            yield [first, second], "they always name the same thing", False


def _letters(name: str) -> str:
    """The same for works_at, work_at and працює_в. A tense is kept: lived_in is not lives_in."""
    name = _TRANSLATIONS.get(name, name)
    words = (_ENGLISH_S.sub("", word.replace("ies", "ys")) for word in name.split("_"))
    return "".join(word if word.isalpha() else f"_{word}_" for word in words)


def _agree(used: dict[str, _Objects], first: str, second: str) -> bool:
    """A book's `pages` are not the `page` that its reader is on, so a plural must show a common object."""
    ours, theirs = used[first], used[second]
    if any(ours[subject] != theirs[subject] for subject in ours.keys() & theirs.keys()):
        return False
    if first in _TRANSLATIONS or second in _TRANSLATIONS or {first, second} & EVERYDAY_RELATIONS.keys():
        return True
    common = set().union(*ours.values()) & set().union(*theirs.values())
    return any(isinstance(target, int) or any(map(str.isalpha, target)) for target in common)


def _retires_nothing(view: View, used: dict[str, _Objects], first: str, second: str) -> bool:
    kinds = {name: view.rules.kind(name) for name in (first, second)}
    if len(set(kinds.values())) > 1 and all(any(view.rules.kinds_given(name)) for name in kinds):
        return False
    if "event" in kinds.values():
        return len(set(kinds.values())) == 1
    if "one" not in kinds.values():
        return True
    return all(len(objects) == 1 for name in kinds if kinds[name] != "one" for objects in used[name].values())
