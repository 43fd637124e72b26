"""Links that just miss a note. The store may take both for one thing, but Obsidian opens a blank page."""

import re
from collections import defaultdict
from collections.abc import Iterator
from posixpath import basename

from rapidfuzz import process
from rapidfuzz.distance import OSA

from graphmem.core.findings import Finding, Thing
from graphmem.core.names import fold
from graphmem.dream.patterns.activity import MOST_CITED
from graphmem.dream.patterns.chance import score
from graphmem.dream.patterns.corpus import Corpus
from graphmem.dream.patterns.notes import Line, Note, freshness, letters, quoting
from graphmem.text.titles import ATTACHMENT, DATED_TITLE

_SHORTEST = 4
_SHORTEST_WITH_A_TYPO = 10
_SPELT = re.compile(r"[a-zà-ɏа-ӿ]+")
"""Another digit or Chinese character makes another name."""
_MARK = re.compile(r"[^\w\s]")
_TELLING_SIGNS = re.compile(r"\+|\d\W+\d")


def misspelt_links(corpus: Corpus, latest: int) -> Iterator[Finding]:
    titles = _Titles(corpus)
    missing: dict[str, dict[int, tuple[str, Line]]] = defaultdict(dict)
    for note in corpus.notes.values():
        for name, line in note.links:
            if titles.lacks(key := fold(basename(name))):
                missing[key].setdefault(note.id, (basename(name), line))
    for key, links in missing.items():
        meant, is_alias = titles.meant_by(key)
        if meant is None or meant.id in links:
            continue
        sources = [corpus.notes[note] for note in links]
        if any(fold(basename(name)) == fold(meant.thing.name) for note in sources for name, _ in note.links):
            continue  # whoever links to both takes them for two things
        target, lines = Thing(links[sources[0].id][0]), [line for _, line in links.values()]
        opening = (sources[0].thing, " links to “") if len(links) == 1 else (f"{len(links)} notes link to “",)
        why = (
            ("”, which is only an alias of ", meant.thing, ", so Obsidian opens a blank note.")
            if is_alias
            else ("”, which is no note. You may mean ", meant.thing, ".")
        )
        if not is_alias and _MARK.match(key):  # a novel and its film, perhaps
            why = ("”, which is no note. One has that name but for its signs: ", meant.thing, ".")
        fresh = freshness(max(meant.began, *(line.day for line in lines)), latest)
        worth = score(0.35, 0.7, fresh * len(links) / (len(links) + 1))
        finding = Finding("broken link", (meant.id, key), (*opening, target, *why), (target,), worth)
        yield quoting(finding, lines[:MOST_CITED])


class _Titles:
    def __init__(self, corpus: Corpus) -> None:
        self._known = corpus.on_disk.names | corpus.titled.keys()
        self._by_letters: dict[str, list[Note]] = defaultdict(list)
        self._by_alias: dict[str, list[Note]] = defaultdict(list)
        for note in corpus.notes.values():
            self._by_letters[letters(note.thing.name)].append(note)
            for alias in corpus.own_aliases(note):
                self._by_alias[fold(alias)].append(note)
        self._by_ends: dict[str, list[str]] = defaultdict(list)
        """With another first or last letter it is another word."""
        for bare in filter(_SPELT.fullmatch, self._by_letters):
            self._by_ends[bare[0] + bare[-1]].append(bare)

    def lacks(self, name: str) -> bool:
        return not (name in self._known or ATTACHMENT.search(name) or DATED_TITLE.search(name))

    def meant_by(self, name: str) -> tuple[Note | None, bool]:
        """The one note that it can be, and whether by an alias."""
        if aliased := self._by_alias.get(name):
            return aliased[0] if len(aliased) == 1 else None, True
        bare = letters(name)
        near = self._by_letters.get(bare, []) if len(bare) >= _SHORTEST else []
        if not near and len(bare) >= _SHORTEST_WITH_A_TYPO and _SPELT.fullmatch(bare):
            rivals = self._by_ends.get(bare[0] + bare[-1], [])
            slips = process.extract(bare, rivals, scorer=OSA.distance, score_cutoff=1)
            near = [note for title, _, _ in slips for note in self._by_letters[title]]
        if len(near) != 1 or _TELLING_SIGNS.search(f"{name} {near[0].thing.name}"):
            return None, False
        # "📚 Flow" is a book, and "Flow" may well be the idea.
        is_marked_apart = _MARK.match(near[0].thing.name) and not _MARK.match(name)
        return None if is_marked_apart else near[0], False
