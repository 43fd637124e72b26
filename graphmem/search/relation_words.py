"""The words by which a question in another language asks for a built-in relation: "працюю" for `works_at`.

They are compared as plain strings, since compiling a pattern for each would slow every recall.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graphmem import languages
from graphmem.languages.language import Language
from graphmem.store import search_index
from graphmem.store.facts import FactFilter, has_facts
from graphmem.store.view import View
from graphmem.text.search_terms import all_words, is_unspaced, telling_words

_LONGEST = 120


class RelationWords(NamedTuple):
    relations: dict[str, frozenset[str]]
    """By the word of the question that stands for them."""
    others: list[str]
    """The question's telling words that have no part in asking for them."""


def relation_words(view: View, text: str) -> RelationWords | None:
    """None unless a short, lower-case question asks for a relation that the store has."""
    if len(text) > _LONGEST:
        return None
    words = list(all_words(text))
    plain: dict[str, list[str]] = {}
    narrowed: dict[str, list[str]] = {}
    used: set[str] = set()
    for language in languages.LANGUAGES:
        if not language.relation_questions or not _is_written_in(language, text):
            continue
        for names, parts in _ways(language):
            own = _found(parts[0], language, words)
            cues = [_found(part, language, words) for part in parts[1:]] if own else []
            if own and all(cues):
                for word in own:
                    (narrowed if cues else plain).setdefault(word, []).extend(names)
                used.update(*cues, _found(language.relation_fillers, language, words))
        if (plain or narrowed) and not language.spaced:  # a pair across the edge of one of these is no word
            lists = (language.particles, language.talk_words, language.stop_words)
            used.update(*(_found(each, language, words) for each in lists))
    # The fuller wording counts: "не люблю" is not "люблю", nor 不喜欢 喜欢.
    meant = plain | narrowed
    inner = {
        word for word in filter(is_unspaced, meant) for other in meant if word != other and word in other
    }
    relations = {word: _under_any_name(view, names) for word, names in meant.items() if word not in inner}
    if not relations or not all(_has_any(view, [*own]) for own in relations.values()):
        return None
    used |= relations.keys()
    for word in sorted(filter(is_unspaced, used), key=lambda word: (word not in relations, -len(word), word)):
        text = text.replace(word, " ")
    return RelationWords(relations, [word for word in dict.fromkeys(telling_words(text)) if word not in used])


def _has_any(view: View, relations: list[str]) -> bool:
    """The index is asked first, as it takes reading every fact to find none."""
    is_indexed = search_index.count_matches(view, "claim", relations) > 0
    return is_indexed and has_facts(view, FactFilter(relations=relations))


def _is_written_in(language: Language, text: str) -> bool:
    return not set(text).isdisjoint(language.letters) if language.spaced else any(map(is_unspaced, text))


def _ways(language: Language) -> Iterator[tuple[list[str], list[str]]]:
    for line in language.relation_questions.strip().splitlines():
        names, _, parts = line.partition(":")
        yield names.split(), parts.split("+")


def _found(entries: str, language: Language, words: list[str]) -> list[str]:
    """The words of a question that are among the entries, or without spaces, the entries that it has."""
    listed = entries.split()
    if not language.spaced:
        return [entry for entry in listed if any(entry in word for word in words)]
    beginnings = tuple(entry[:-1] for entry in listed if entry.endswith("*"))
    return [word for word in words if word in listed or word.startswith(beginnings)]


def _under_any_name(view: View, relations: Iterable[str]) -> frozenset[str]:
    """With their synonyms and translations, and whatever has been merged with any of those."""
    names = set(relations)
    for group in (*languages.groups("relation_synonyms"), *languages.groups("relation_translations")):
        if not names.isdisjoint(group):
            names.update(group)
    return frozenset(member for name in names for member in view.rules.relations.members(name))
