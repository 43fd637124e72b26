"""Links that lead to nothing: those that are broken, and those to a note that many wait for."""

import re
from collections import defaultdict
from collections.abc import Iterator
from posixpath import basename

from graphmem import languages
from graphmem.core.findings import Finding, Thing
from graphmem.core.names import fold
from graphmem.core.vocabulary import EMBEDS, LINKS_TO
from graphmem.dream.patterns.activity import MONTH, Activity, cited_claims
from graphmem.dream.patterns.chance import score
from graphmem.dream.patterns.corpus import Corpus
from graphmem.dream.patterns.misspelt_links import misspelt_links
from graphmem.dream.patterns.notes import Note, best, freshness, letters, quoting
from graphmem.dream.patterns.queries import ClaimRow, quotes_of
from graphmem.dream.tidy.lookalikes import likeness
from graphmem.query.bookkeeping import bookkeeping
from graphmem.text.name_matching import word_keys
from graphmem.text.titles import ATTACHMENT

_FILLERS = languages.words("particles") | languages.words("articles") | languages.words("of") | {"a", "an"}
_COPY_NUMBER = re.compile(r" (?:1|\(\d\))$")
_SUBTITLE = re.compile(r" [-–—] .+| \(.+\)$")
_FEWEST_TITLE_WORDS = 3
_FEWEST_WAITING = 4
_MANY_UNWRITTEN = 20
_FEWEST_BY_HABIT = 10
"""Some people link every name, and never mean to write its note."""
_FEWEST_DAYS = 3
_MOST_LOST = 0.25
_TO_A_HEADING = re.compile(r"\[\[([^\[\]#|]++)#([^\[\]#|^\\]++)(?:\\?\|[^\[\]]*+)?\]\]")
_HEADING = re.compile(r"^[ \t>*+-]*+#{1,6}[ \t]++(.+)|^(.+)\n[-=]++[ \t]*+$", re.M)


def dead_links(corpus: Corpus, activity: Activity) -> list[Finding]:
    links = _DeadLinks(corpus, activity)
    broken = [*links.misdirected(), *links.to_lost_headings(), *links.to_lost_files()]
    misspelt = list(misspelt_links(corpus, activity.latest))
    names = {fold(finding.about[0].name) for finding in misspelt}
    broken = [finding for finding in broken if fold(finding.about[0].name) not in names]
    names |= {fold(finding.about[0].name) for finding in broken}
    unwritten = (finding for finding in links.unwritten() if fold(finding.about[0].name) not in names)
    return best(broken) + best(misspelt) + best(unwritten, 1)


def _gist(title: str) -> tuple[str, ...]:
    """What is left of a title however its small words were remembered. Short titles differ on purpose."""
    words = tuple(word for word in word_keys(title) if word not in _FILLERS)
    return words if len(words) >= _FEWEST_TITLE_WORDS else ()


class _DeadLinks:
    def __init__(self, corpus: Corpus, activity: Activity) -> None:
        self._corpus = corpus
        self._latest = activity.latest
        self._links: dict[int, dict[int | None, ClaimRow]] = defaultdict(dict)
        """By target, a link from each note, the latest first."""
        self._in_text: set[int] = set()
        """Without those that came in bulk, or in a property, where a link is often only a label."""
        for each in sorted(corpus.in_notes, key=lambda each: -each.said_at):
            if each.object and each.object != each.note and each.line:
                self._links[each.object].setdefault(each.file, each)
                if each.relation in (LINKS_TO, EMBEDS) and activity.is_real(
                    corpus.day(each.said_at), each.note
                ):
                    self._in_text.add(each.id)
        self._files = corpus.on_disk.names

    def _has_no_note(self, entity: int) -> bool:
        """A template or an excluded note is not in the store, but a link to it works."""
        thing = self._corpus.thing(entity)
        name = fold(basename(thing.name))
        return not (
            thing.path or name in self._files or ATTACHMENT.search(name) or self._corpus.is_dated(entity)
        )

    def misdirected(self) -> Iterator[Finding]:
        """A link to an unwritten note is a plan. It is broken if the note is gone, or has another name."""
        corpus = self._corpus
        titled: dict[tuple[str, ...], list[Note]] = defaultdict(list)
        for note in corpus.notes.values():
            for gist in {_gist(note.thing.name), _gist(_SUBTITLE.sub("", note.thing.name))} - {()}:
                titled[gist].append(note)
        for target, links in self._links.items():
            if not self._has_no_note(target):
                continue
            name = corpus.thing(target).name
            meant = titled.get(_gist(_COPY_NUMBER.sub("", basename(name))), [])
            # Tidying asks about names that are alike.
            if len(meant) == 1 and meant[0].id not in links and not likeness(name, meant[0].thing.name):
                if any(each.file in links for each in self._links.get(meant[0].id, {}).values()):
                    continue  # whoever links to both takes them for two things
                why = ("”, which is no note. You may mean ", meant[0].thing, ".")
                yield self._broken(Thing(name, target), list(links.values()), why, meant[0].began)
            elif corpus.is_gone(target):
                gone = ("”, which is no longer a note.",)
                yield self._broken(Thing(name, target), list(links.values()), gone, self._went(target))

    def to_lost_files(self) -> Iterator[Finding]:
        """Where many are missing, attachments are kept elsewhere. The files of a past date are not known."""
        corpus = self._corpus
        names = {target: corpus.thing(target).name for target in self._links if corpus.at == corpus.view.now}
        attached = {target: name for target, name in names.items() if ATTACHMENT.search(fold(name))}
        lost = [target for target, name in attached.items() if fold(basename(name)) not in self._files]
        for target in lost if len(lost) <= _MOST_LOST * len(attached) else ():
            why = ("”, which is not in the vault.",)
            yield self._broken(Thing(attached[target], target), list(self._links[target].values()), why, 0)

    def _went(self, entity: int) -> int:
        naming = self._corpus.namings.get(entity)
        return max((self._corpus.day(at) for at, _ in naming.deletions), default=0) if naming else 0

    def _broken(
        self, target: Thing, links: list[ClaimRow], why: tuple[str | Thing, ...], since: int
    ) -> Finding:
        source = self._corpus.note_of(links[0]).thing
        opening = (source, " links to “") if len(links) == 1 else (f"{len(links)} notes link to “",)
        fresh = freshness(max(self._corpus.day(links[0].said_at), since), self._latest)
        worth = score(0.35, 0.7, fresh * len(links) / (len(links) + 1))
        claims = cited_claims(links)
        return Finding(
            "broken link", (target.entity or 0,), (*opening, target, *why), (target,), worth, claims
        )

    def to_lost_headings(self) -> Iterator[Finding]:
        """Obsidian shows such a link as sound, and opens the note at its top."""
        for note in self._corpus.notes.values():
            for line in note.lines:
                for found in _TO_A_HEADING.finditer(line.written) if "`" not in line.written else ():
                    targets = self._corpus.titled.get(fold(basename(found[1].strip())), [])
                    if len(targets) == 1 and targets[0].is_whole and not _has_heading(targets[0], found[2]):
                        target, heading = targets[0], Thing(found[2].strip())
                        sentence = (
                            note.thing,
                            " links to the heading “",
                            heading,
                            "”, which ",
                            target.thing,
                            " does not have.",
                        )
                        worth = score(0.3, 0.55, freshness(max(line.day, target.edited), self._latest))
                        key = (target.id, letters(heading.name))
                        yield quoting(
                            Finding("broken link", key, sentence, (note.thing, target.thing), worth), [line]
                        )

    def unwritten(self) -> Iterator[Finding]:
        corpus, routine = self._corpus, bookkeeping(self._corpus.view)
        described = {key.subject for key in corpus.stated if key.relation not in routine}
        is_a_habit = sum(map(self._has_no_note, self._links)) > max(_MANY_UNWRITTEN, len(self._links) / 10)
        fewest = _FEWEST_BY_HABIT if is_a_habit else _FEWEST_WAITING
        for target, links in self._links.items():
            # In a diary a bare link serves as a tag, and a clipping's links came with it.
            own = [
                each
                for each in links.values()
                if each.id in self._in_text
                and each.file not in corpus.clippings
                and not corpus.is_dated(each.note or 0)
            ]
            days = {corpus.day(each.said_at) for each in own}
            if len(own) < fewest or len(days) < _FEWEST_DAYS or max(days) < self._latest - MONTH:
                continue
            if len(set(quotes_of(corpus.view, (each.id for each in own)).values())) < _FEWEST_DAYS:
                continue  # one line of a template
            name = letters(corpus.thing(target).name)
            if any(
                name in letters(other.thing.name) for other in corpus.notes.values() if other.id != target
            ):
                continue  # it has been written on, under longer titles
            note = corpus.notes.get(target)
            is_blank = note is not None and note.is_whole and note.is_empty and target not in described
            if (is_blank or self._has_no_note(target)) and corpus.is_topic(target):
                thing, state = corpus.thing(target), "its note is empty" if is_blank else "it has no note"
                strength = freshness(max(days), self._latest) * len(own) / (len(own) + _FEWEST_WAITING)
                sentence = (f"{len(links)} notes link to ", thing, f", but {state}.")
                claims = cited_claims(own)
                yield Finding(
                    "unwritten note", (target,), sentence, (thing,), score(0.3, 0.65, strength), claims
                )


def _has_heading(note: Note, heading: str) -> bool:
    """Loosely, since Obsidian drops the links and signs of a heading in ways of its own."""
    found = (each[1] or each[2] for section in note.sections for each in _HEADING.finditer(section.text))
    return any(letters(heading) in letters(own) for own in found)
