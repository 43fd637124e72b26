"""Whether a written word is a word of a private name, in any letter case and any grammatical case.

A stemmer will not do: it parts кредит from кредита, and joins развод with разводить. So the forms of the
name's word are made from its declension.
"""

from collections.abc import Iterator
from functools import lru_cache

from graphmem.core.names import fold
from graphmem.core.patterns import lazy
from graphmem.languages.cyrillic import DECLENSIONS
from graphmem.text.inflection import dictionary_forms, is_cyrillic
from graphmem.text.search_terms import stem

_VOWELS = "аеєиіїоуыэюя"
_ROWS = [row.split(":") for row in DECLENSIONS.split()]
_ENDINGS = [
    (own.strip("-"), [each.strip("-") for each in others.split(",")])
    for owns, others in _ROWS
    for own in owns.split(",")
]
_CONSONANTS_ONLY = str.maketrans("цзс", "кгх", f"{_VOWELS}йьъ\u0301")
_DOUBLED = lazy(r"(.)\1+")
_SHORTEST_BARE = 4
"""Without its ending a shorter word is too often another one, as вік is beside Віка."""
_BEFORE_AN_ENDING = [
    (lazy(old), new)
    for old, new in (
        (f"(?<=[^{_VOWELS}])[ое](?=[клнрцмвт]$)", ""),  # будинок, будинку
        ("(?<=..)[еє](?=[кц]$)", "ь"),  # палец, пальца
        (f"(?<=[{_VOWELS}])[еє](?=[кц]$)", "й"),  # боец, бойца
        (f"і(?=[^{_VOWELS}]+$)", "о"),  # біль, болю
        (f"і(?=[^{_VOWELS}]+$)", "е"),  # Ірпінь, Ірпеня
        (f"ї(?=[^{_VOWELS}]+$)", "є"),  # Київ, Києва
    )
]
_WITH_NO_ENDING = [
    (lazy(old), new)
    for old, new in (
        (f"(?<=[^{_VOWELS}])(?=к$)", "о"),  # таблетки, таблеток
        (f"(?<=[^{_VOWELS}])ь?(?=[^{_VOWELS}]$)", "е"),  # письма, писем
        (r"(.)\1$", r"\1ь"),  # побачення, побачень
    )
]
_SOFTENED = {"к": "ці", "г": "зі", "х": "сі"}


def _spelling(word: str) -> str:
    return fold(word).replace("ё", "е").replace("\u0301", "")


@lru_cache(maxsize=65_536)
def key(word: str) -> str:
    """The same for all forms of a word. Other Cyrillic words may have it too, so ask `is_form` next."""
    if not is_cyrillic(folded := fold(word)):
        return folded
    return _DOUBLED.sub(r"\1", _spelling(folded).translate(_CONSONANTS_ONLY)).rstrip("вгмх")


def is_form(written: str, word: str, is_surely_a_name: bool = False) -> bool:
    """Where capitals or the words around show a name, any ending will do: names decline in many ways."""
    ours, theirs = _spelling(written), _spelling(word)
    if ours == theirs or not is_cyrillic(theirs):
        return ours == theirs
    if ours in _forms(theirs) or (written.istitle() and theirs in dictionary_forms(ours)):
        return True
    return is_surely_a_name and (stem(ours) == stem(theirs) or theirs in _forms(ours))


@lru_cache(maxsize=16_384)
def _forms(word: str) -> frozenset[str]:
    return frozenset(
        form
        for own, endings in _ENDINGS
        if word.endswith(own) and (own or word[-1] not in f"{_VOWELS}йь")
        for form in _declined(word.removesuffix(own), endings, is_bare=own in ("", "ь"))
    )


def _declined(base: str, endings: list[str], is_bare: bool) -> Iterator[str]:
    changed = {old.sub(new, base) for old, new in (_BEFORE_AN_ENDING if is_bare else ())}
    for each in {base, *changed}:
        yield from (each + ending for ending in endings if ending)
        if each[-1:] in _SOFTENED:
            yield each[:-1] + _SOFTENED[each[-1]]
    if is_bare:
        yield base + base[-1:] + "ю"  # подорож, подорожжю
    if "" in endings and len(base) >= _SHORTEST_BARE:
        yield from (base, *(old.sub(new, base, 1) for old, new in _WITH_NO_ENDING))
