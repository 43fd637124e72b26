"""`PrivacyFilter`: what stored text and facts go through on their way out. docs/privacy.md has its rules."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from graphmem.core.dreaming import Citation
from graphmem.core.results import Evidence, Fact, Hit
from graphmem.privacy import queries
from graphmem.privacy.private_notes import PrivateNotes
from graphmem.privacy.references import PRIVATE, References
from graphmem.store.view import View
from graphmem.text.blanks import Blank, blanked, joined
from graphmem.text.links import Link, replace_links
from graphmem.text.markdown import cut, plain
from graphmem.text.secrets import mask

# Controls, and the invisible characters with which text can be reordered or hidden from a person.
_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff"
    "\U000e0000-\U000e007f]"
)
_OUR_TAG = re.compile(r"<(?=[\s/]{0,9}(?:graphmem|memory-context)|!--)", re.I)
_LONGEST_CITED = 160
_SURELY_WHOLE = 200
"""A longer quote or heading may have been cut by its import, perhaps in the middle of a link."""
_BRACKETS = str.maketrans("[]", "()")
_SPACED_LETTER = r"[^\W_\u3040-\u9fff]"


class PrivacyFilter:
    """Keeps private notes and secrets out, by the rules as they are now. Make one for each view."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._private = PrivateNotes(view)
        notes, merged = self._private.notes, view.rules.entities(None)
        self.hides_any = bool(notes or self._private.rules)
        self.private_notes = frozenset(notes)
        self._entities = {member for note in notes for member in merged.members(note)}
        self._sources = {note.paths[-1] if note.paths else note.title for note in notes.values()}
        self._lines: dict[str, str] = {}
        self._found: dict[str, list[Blank]] = {}
        self.masked: set[tuple[str, str]] = set()
        """Each text that it has changed so far, with what it made of it."""

    @cached_property
    def _references(self) -> References:
        return References(self._view, self._private)

    # What is left out

    def hides(self, entity: int | None) -> bool:
        """True for a private note, and for whatever has been merged with one."""
        return entity in self._entities

    def hides_source(self, path: str) -> bool:
        return path in self._sources

    def shows_claim(self, claim: int, note: int | None, parties: Iterable[int | None]) -> bool:
        """`note` is the one that says it, and `parties` are its subject and object."""
        return (
            note not in self.private_notes and claim not in self._drawn and self._entities.isdisjoint(parties)
        )

    @cached_property
    def _drawn(self) -> set[int]:
        """The claims of no note that rest on private ones."""
        notes = self._private.notes
        return queries.drawn_from(self._view.within(None), notes) if notes else set()

    def _hides_name(self, name: str) -> bool:
        """For an entity that is no file: a link to a private note's alias, say, or into a private folder."""
        return self._hidden(name) == PRIVATE or (
            "/" in name and bool(self._references.leads_to_private(name))
        )

    def facts(self, facts: Iterable[Fact]) -> list[Fact]:
        """Those that may be shown, each with only the sources that may. Their words are not yet masked."""
        if not self.hides_any:
            return [fact for fact in facts if fact.sources]
        return [
            replace(fact, sources=sources, ending=next(iter(self._citable([fact.ending])), None))
            for fact in facts
            if not self._hides_party(fact.subject_id, fact.subject, fact.subject_path)
            and not self._hides_party(fact.object_id, fact.object, fact.object_path)
            and (sources := self._citable(fact.sources))
        ]

    def _hides_party(self, entity: int | None, name: str, path: str | None) -> bool:
        return entity is not None and (self.hides(entity) or (path is None and self._hides_name(name)))

    def _citable(self, sources: Iterable[Evidence | None]) -> list[Evidence]:
        return [
            replace(each, details=each.details.without_words())
            if each.details and self._drew_on_private(each.claim)
            else each
            for each in sources
            if each and not self.hides_source(each.source) and each.claim not in self._drawn
        ]

    def _drew_on_private(self, claim: int) -> bool:
        """A model's sentence can say a private thing in other words, which no mask would find."""
        return any(
            not self.shows_claim(claim, note, parties) or self.refers_to_private(text or "")
            for note, *parties, text in queries.behind_details(self._view.within(None), claim)
        )

    def passes(self, hit: Hit) -> bool:
        return bool(self.facts([hit.fact])) if hit.fact else not self.hides_source(hit.source)

    # What is masked

    def text(self, text: str) -> str:
        """The text as written, with `[private]` for each reference and `[secret]` for each secret.

        Mask a text whole and cut it afterwards: half a link or half a name is not recognized.
        """
        return self._noted(text, mask(self._hidden(text)))

    def _noted(self, written: str, shown: str) -> str:
        if shown != written:
            self.masked.add((written, shown))
        return shown

    def excerpt(self, text: str, start: int, end: int) -> str:
        """A part of a text, masked as it is in the whole."""
        return self._noted(text[start:end], mask(blanked(text, self._blanks(text), start, end)))

    def heading(self, heading: str) -> str:
        """A very long one was cut when it was imported, so it is left out rather than masked."""
        return "" if self.hides_any and len(heading) >= _SURELY_WHOLE else self.text(heading)

    def refers_to_private(self, text: str) -> bool:
        return self._hidden(text) != text

    def _hidden(self, text: str) -> str:
        return blanked(text, self._blanks(text))

    def _blanks(self, text: str) -> list[Blank]:
        if self.hides_any and text not in self._found:
            self._found[text] = self._references.in_text(text)
        return self._found.get(text, [])

    def claim_value(self, relation: str, value: str, evidence: Iterable[Evidence]) -> str:
        """A value may be a secret only by its relation, and a task's holds the bare labels of its links."""
        shown = value
        if self.hides_any:
            labels = (label for each in evidence for label in self._private_labels(each, value))
            found = [
                Blank(*at.span(), PRIVATE) for label in labels for at in re.finditer(_whole(label), value)
            ]
            shown = blanked(value, joined([*self._blanks(value), *found], PRIVATE))
        label = f"{relation.replace('_', ' ')}: "
        return self._noted(value, mask(label + shown).removeprefix(label))

    def _private_labels(self, evidence: Evidence, value: str) -> Iterator[str]:
        text = self._passage_around(evidence) or evidence.quote or ""
        for link, _ in self._references.private_links(text):
            if link.label.strip() and text[link.start : link.end] not in value:
                yield " ".join(link.label.split())

    def quote(self, cited: Evidence | Citation) -> str:
        """Masked as it stands in its passage, since it may begin or end inside a reference."""
        quote, passage = cited.quote or "", self._passage_around(cited)
        if not passage:
            return self.text(quote)
        start = passage.find(quote)
        return self.excerpt(passage, start, start + len(quote)) if start >= 0 else ""

    def _passage_around(self, cited: Evidence | Citation) -> str | None:
        """The passage of a quote that may be less than a line, if it refers to anything private."""
        if not (self.hides_any and cited.quote) or (cited.line and len(cited.quote) <= _SURELY_WHOLE):
            return None
        passage = cited.passage if isinstance(cited, Citation) else None
        text = queries.passage_text(self._view.within(None), passage, cited.claim)
        return text if text and self._blanks(text) else None

    # The same for a prompt: without markup, and unable to pass for the frame around it

    def prose(self, markdown: str, urls: bool = True, is_note: bool = True) -> str:
        """The words of a note or a message, a line at a time and with no blank ones."""
        hidden = self._noted(seen := _UNSEEN.sub("", markdown), self._hidden(seen))
        linked = replace_links(hidden, lambda link: _label(link, urls))
        shown = _OUR_TAG.sub("‹", self.text(plain(linked, is_note)))
        return "\n".join(filter(None, (" ".join(line.split()) for line in shown.splitlines())))

    def line(self, text: str) -> str:
        if text not in self._lines:  # names and sources come up again and again
            self._lines[text] = " ".join(_OUR_TAG.sub("‹", self.text(_UNSEEN.sub("", text))).split())
        return self._lines[text]

    def citation(self, *parts: str | None) -> str:
        shown = (cut(self.line(part), _LONGEST_CITED).translate(_BRACKETS) for part in parts if part)
        return f"[{', '.join(shown)}]"

    def value(self, fact: Fact) -> str:
        evidence = () if fact.object_id else fact.sources
        return self.line(self.claim_value(fact.relation, fact.object, evidence))

    def cleared_fact(self, fact: Fact, quotes: bool = True) -> Fact:
        """The fact as a structured field, with nothing in it that the text may not have."""
        value = self.value(fact)

        def cleared(evidence: Evidence) -> Evidence:
            quote = evidence.quote and quotes and self.quote(evidence)
            if quote and not fact.object_id:
                quote = quote.replace(fact.object, value)
            return replace(
                evidence,
                source=self.line(evidence.source),
                quote=self.prose(quote) if quote else None,
                details=evidence.details
                and evidence.details.reworded(self.line if quotes else lambda _: None),
            )

        sources, ending = list(map(cleared, fact.sources)), fact.ending and cleared(fact.ending)
        subject, relation = self.line(fact.subject), self.line(fact.relation)
        return replace(fact, subject=subject, relation=relation, object=value, sources=sources, ending=ending)


def _label(link: Link, urls: bool) -> str:
    if link.is_embed:
        return ""
    return f"{link.label} ({link.url})" if urls and link.url else link.label


def _whole(name: str) -> str:
    """A pattern for a name that is no part of a longer word. Chinese has no spaces to go by."""
    before = f"(?<!{_SPACED_LETTER})" if re.match(_SPACED_LETTER, name[0]) else ""
    after = f"(?!{_SPACED_LETTER})" if re.match(_SPACED_LETTER, name[-1]) else ""
    return before + re.escape(name) + after
