"""Reading a question: the words that tell, the entities that it names, and its date."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, pairwise
from typing import Literal

from graphmem import languages
from graphmem.core.dates import Period
from graphmem.core.names import fold, note_title, storable
from graphmem.core.patterns import lazy
from graphmem.search.masked_words import MaskedWords
from graphmem.search.relation_words import relation_words
from graphmem.store import search_index
from graphmem.store.view import View
from graphmem.text import common_words, scripts
from graphmem.text.date_mentions import DateMention, find_date
from graphmem.text.inflection import dictionary_forms, is_cyrillic
from graphmem.text.name_index import NameIndex
from graphmem.text.name_keys import as_searched, is_named_in, keys_of_question
from graphmem.text.name_matching import likeness_in_writing, run_together, spellings, word_keys
from graphmem.text.search_terms import all_words, indexed, is_unspaced, normalized, telling_words

ASIDE = 0.25
"""The share of its weight that is left to a word that an answer need not have."""
_PAIR = 0.6
"""The same for a pair of Chinese characters, as there are about two to a word."""
_YOUNG_STORE = 10
"""Added to the size of a store, so that while it is small no word is taken for a common one."""
_MOST_READ = 2000
_MOST_TERMS = 24
_MOST_NAMES = 24
_MOST_PHRASES = 16
_CLOSELY_READ = 600
"""Names and dates are looked for in so many characters at each end of a long text."""

_PROPER = lazy(r"(?<=[\w,] )\w+|\b\w+(?=['’]s\b)")
_PAST = lazy(languages.bounded("past_tense"), re.I)


@dataclass(frozen=True, slots=True)
class Term:
    word: str
    phrases: tuple[str, ...]
    """The word, and whatever else counts as it: irregular forms, and other names of its entity."""
    role: Literal["asked", "name", "aside"] = "asked"
    """A name says whom the question is about, and the asked words what it wants to know of them."""
    weight: float = 1.0
    entities: frozenset[int] = frozenset()
    in_passages: bool = True
    in_claims: bool = True
    passages: int = 0
    """How many have it."""
    relations: frozenset[str] = frozenset()
    """A fact of one of these has the word, whatever language the relation is named in."""


@dataclass(frozen=True)
class Question:
    text: str
    terms: list[Term]
    entities: set[int]
    """Those that it names, each as the root of its merged group."""
    date: DateMention | None
    is_about_then: bool
    """It asks how things stood on its date, and not about something planned for it."""
    role: str | None
    """Whose messages it is after: the user's for "my", the assistant's for "you"."""
    masked: MaskedWords | None = None
    """For a reader behind the `PrivacyFilter`."""

    @cached_property
    def asked(self) -> frozenset[int]:
        """The places of the asked terms."""
        return frozenset(place for place, term in enumerate(self.terms) if term.role == "asked")

    @cached_property
    def relations(self) -> frozenset[str]:
        """Those that it asks for in the words of another language."""
        return frozenset().union(*(term.relations for term in self.terms))

    @cached_property
    def is_only_about_the_owner(self) -> bool:
        """It asks for one relation of "me", with no name and no second step."""
        kinds = {term.relations for term in self.terms if term.role != "aside"}
        return self.role == "user" and len(kinds) == 1 and bool(self.relations and self.entities)

    @cached_property
    def looks_back(self) -> bool:
        return self.is_about_then or _PAST.search(self.text) is not None

    @cached_property
    def weights(self) -> list[float]:
        return [term.weight for term in self.terms]

    @cached_property
    def weights_by_role(self) -> dict[str, dict[int, float]]:
        """And then by the place of the term."""
        by_role: dict[str, dict[int, float]] = {}
        for place, term in enumerate(self.terms):
            by_role.setdefault(term.role, {})[place] = term.weight
        return by_role

    def phrases(self, table: search_index.Indexed) -> list[str]:
        found = (term for term in self.terms if (term.in_claims if table == "claim" else term.in_passages))
        return list(dict.fromkeys(phrase for term in found for phrase in term.phrases))

    def without_names(self) -> str:
        """What it asks, for an embedding: a shared name makes any two sentences look alike."""
        text = self.text
        for term in self.terms if self.asked else ():
            if term.role == "name" and (term.in_passages or term.in_claims):
                before, after = ("", "") if is_unspaced(term.word) else (r"(?<!\w)", r"(?!\w)")
                text = re.sub(f"{before}{re.escape(term.word)}(?:['’]s)?{after}", "", text, flags=re.I)
        return " ".join(text.split())


def read_question(view: View, text: str, at: Period | None, masked: MaskedWords | None = None) -> Question:
    """Dates such as "yesterday" are counted from the close of `at`, if it is given."""
    text = " ".join(normalized(storable(text)).split())
    ends = text if len(text) <= 2 * _CLOSELY_READ else f"{text[:_CLOSELY_READ]} {text[-_CLOSELY_READ:]}"
    date = find_date(ends, view.zone, at.last if at else view.now)
    date_words = ends[date.start : date.end] if date else ""
    rest = text.replace(date_words, " , ") if date else text

    named = _named_entities(view, ends)
    named = {entity: names for entity, names in named.items() if not (masked and masked.hides(entity))}
    proper = {word.lower() for word in _PROPER.findall(ends) if word[0].isupper() and not word.isupper()}
    words = list(dict.fromkeys(word.lower() for word in telling_words(rest)))
    if not words and not date:  # "The Who"
        words = list(dict.fromkeys(all_words(text.lower())))
    del words[_MOST_READ // 2 : -_MOST_READ // 2]
    terms = [_term(word, word in proper) for word in words]
    if date:  # the date says which talk is meant better than "discuss" does
        terms = [term for term in terms if term.role != "aside"]
    terms = _with_names(terms, named, ends)
    if by_relations := _by_relations(view, rest, proper, named):
        taken = {term.word for term in by_relations}
        terms = [*by_relations, *(term for term in terms if term.role == "aside" and term.word not in taken)]
    has_other_words = bool(terms)
    if date and date.is_named:
        terms += _date_terms(date, date_words, has_other_words)

    persons = {*word_keys(ends)}
    is_mine, is_yours = (
        bool(persons & group) for group in (common_words.FIRST_PERSON, common_words.SECOND_PERSON)
    )
    entities = set(named)
    if is_mine:
        entities.update(view.names.merged.root(owner.id) for owner in view.names.matches("me"))
    return Question(
        ends,
        _weighed(view, terms, masked),
        entities,
        date,
        is_about_then=bool(date and (date.is_firm or _PAST.search(ends) or not has_other_words)),
        role=None if is_mine == is_yours else "user" if is_mine else "assistant",
        masked=masked,
    )


def _by_relations(view: View, text: str, proper: set[str], named: dict[int, list[str]]) -> list[Term]:
    """The terms of a question that has only names and the words for relations. Any other gets none."""
    if not (found := relation_words(view, text.lower())):
        return []
    others = _with_names([_term(word, word in proper) for word in found.others], named, text)
    if any(term.role == "asked" for term in others):
        return []
    asked = (
        Term(word, (word, *common_words.other_forms(word)), relations=relations)
        for word, relations in found.relations.items()
    )
    return [*asked, *(term for term in others if term.role == "name")]


def _term(word: str, is_proper: bool) -> Term:
    phrases = (word, *common_words.other_forms(word))
    if word in common_words.TALK_WORDS or (is_unspaced(word) and common_words.PARTICLES & set(word)):
        return Term(word, phrases, "aside", ASIDE)
    if is_proper:
        others = (*dictionary_forms(word), *spellings(word)) if is_cyrillic(word) else ()
        return Term(word, (word, *others), "name")
    return Term(word, phrases, weight=_PAIR if _is_pair(word) else 1)


def _is_pair(word: str) -> bool:
    return scripts.script_of(word) in (scripts.HAN, scripts.THAI)


def _date_terms(date: DateMention, words: str, has_other_words: bool) -> list[Term]:
    """Text may also speak of the date, in the question's words or as a daily note's name."""
    terms = [
        Term(word, (word,), "aside", ASIDE if date.is_firm else 1) for word in telling_words(words.lower())
    ]
    if (label := date.periods[0].label) and "-" in label:
        terms.append(Term(label, (label,), "aside", ASIDE if has_other_words else 1))
    return terms


def _named_entities(view: View, text: str) -> dict[int, list[str]]:
    """Each entity that the text names, with every name that it has or had."""
    merged = view.names.merged
    near = search_index.entities_named_like(view, keys_of_question(text), _MOST_NAMES)
    if not near:
        return {}
    names: dict[int, list[str]] = {}
    for naming in view.names.namings(member for entity in near for member in merged.members(entity)).values():
        if naming.spaces or naming.paths:
            known = (naming.title, *naming.aliases.values(), *map(note_title, naming.paths))
            names.setdefault(merged.root(naming.id), []).extend(known)
    telling = [
        (entity, name) for entity, known in names.items() for name in known if any(telling_words(name))
    ]
    searched = ((entity, as_searched(name)) for entity, name in dict.fromkeys(telling))
    # `NameIndex` breaks a word at each vowel sign, and would take any name with the same consonants.
    found = NameIndex(pair for pair in searched if not scripts.has_vowel_signs(pair[1])).mentioned_in(
        as_searched(text)
    )
    found += (
        entity for entity, name in telling if scripts.has_joined_words(name) and is_named_in(text, name)
    )
    return {entity: list(dict.fromkeys(names[entity])) for entity in found}


def names_word(names: Iterable[str], word: str) -> bool:
    """Whether a word of a question is a part of one of these names, in any form or script."""
    return any(_is_part_of(name, word) for name in names)


def _is_part_of(name: str, word: str) -> bool:
    if scripts.has_joined_words(word) and scripts.has_joined_words(name):
        if is_unspaced(word):
            return indexed(word) in indexed(name) or is_named_in(word, name)
        return any(is_named_in(word, part) for part in all_words(name))
    if scripts.script_of(word) == scripts.HAN:
        return word in name or (name.isascii() and _in_pinyin(name, word))
    key, parts = fold(as_searched(word)), word_keys(as_searched(name).replace("'", " "))
    is_chinese = scripts.script_of(name) == scripts.HAN
    return any(likeness_in_writing(key, part) for part in parts) or (is_chinese and _in_pinyin(word, name))


def _in_pinyin(latin: str, chinese: str) -> bool:
    ours, theirs = run_together(word_keys(latin)), run_together(word_keys(chinese))
    return len(chinese) > 1 and len(ours) > 1 and (ours in theirs or theirs in ours)


def _with_names(terms: Sequence[Term], named: dict[int, list[str]], text: str) -> list[Term]:
    """Lets each word of a name be matched by any name of its entity."""
    linked = []
    for term in terms:
        is_near = term.role != "aside" and term.word in text.lower()
        entities = frozenset(
            entity for entity, names in named.items() if is_near and names_word(names, term.word)
        )
        others = (fold(name) for entity in sorted(entities) for name in named[entity])
        phrases = dict.fromkeys(
            [*term.phrases, *(name for name in others if term.word not in all_words(name))]
        )
        linked.append(replace(term, entities=entities, phrases=tuple(phrases)[:_MOST_PHRASES]))
    # Beside a proper name, "food" is what is asked, even if there is a note of that title.
    has_proper = any(term.role == "name" for term in linked)
    return [
        replace(term, role="name")
        if term.entities and (not has_proper or term.word.title() in text)
        else term
        for term in linked
    ]


def _weighed(view: View, terms: Sequence[Term], masked: MaskedWords | None) -> list[Term]:
    """The most telling terms, each weighed by how rare it is among passages and claims together."""
    size = search_index.size(view)

    def matches(table: search_index.Indexed, phrases: tuple[str, ...]) -> int:
        count = search_index.count_matches(view, table, phrases)
        return masked.count(table, phrases, count) if masked else count

    def counted(term: Term) -> Term:
        phrases = tuple({indexed(phrase): phrase for phrase in term.phrases}.values())
        passages, claims = matches("passage", phrases), matches("claim", phrases)
        # A word that is nowhere counts as the rarest, and no rarer.
        found = max(passages, claims, 1)
        idf = math.log((max(size, found) + _YOUNG_STORE) / (found + 0.5))
        return replace(
            term,
            phrases=phrases,
            weight=term.weight * idf,
            in_passages=passages > 0,
            in_claims=claims > 0,
            passages=passages,
        )

    weighed = [counted(term) for term in terms]
    known = [term for term in weighed if term.in_passages or term.in_claims or term.relations]
    unknown = [term for term in weighed if not (term.in_passages or term.in_claims or term.relations)]
    # An unknown pair of characters may straddle two known words, or be a word that the text shortens.
    explained = {unit for term in known if term.role != "aside" for unit in scripts.units(term.word)}
    unknown = [
        term for term in unknown if not (_is_pair(term.word) and explained >= {*scripts.units(term.word)})
    ]
    loose = {
        part.word: part
        for term in unknown[:_MOST_TERMS]
        if is_unspaced(term.word) and term.role == "asked"
        for part in _parts(term.word)
        if part.word not in explained and part.word not in common_words.PARTICLES
    }
    known += map(counted, islice(loose.values(), 2 * _MOST_TERMS))
    return sorted(known, key=lambda term: -term.weight)[:_MOST_TERMS] + unknown[:_MOST_TERMS]


def _parts(word: str) -> list[Term]:
    """What is looked for in place of an unspaced word that is nowhere."""
    units = scripts.units(word)
    if scripts.script_of(word) == scripts.HANGUL:  # a compound, or an ending that is not listed
        parts = list(map("".join, pairwise(units))) if len(units) > 2 else units[:-1]
        return [Term(part, (part,), "aside", ASIDE) for part in parts]
    # A lone Thai consonant is in any text.
    return [
        Term(unit, (unit,), weight=_PAIR)
        for unit in units
        if unit[1:] or scripts.script_of(unit) == scripts.HAN
    ]
