"""Words as the search index keeps them. The same steps prepare text and queries.

SQLite's own tokenizer folds case and stems English. Ukrainian and Russian endings are cut here, and
Chinese, which has no spaces, is indexed a character at a time and searched in pairs.
"""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

_CJK = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_CJK_RUN = re.compile(f"[{_CJK}]+")
_CYRILLIC_WORD = re.compile("[а-яёіїєґ]+(?:['’ʼ][а-яёіїєґ]+)*", re.I)
_QUERY_WORD = re.compile(f"[{_CJK}]+|[^\\W_{_CJK}]+")
_SAME_LETTERS = str.maketrans("ёіїєґыэй", "еииегиеи", "'’ʼьъ")
_ENDING = re.compile(
    "(?<=...)(?:(?:[аиеяу]л[аио]?|[аиеяу][тв]|[аиеяу]ти|[аяу]?[еию]?(?:т|ш|мо|те))(?:с[яа]?)?|"
    "[ая]ми|ого|его|ому|ему|ими|ови|еви|[аяи]х|[аяоеи]м|[оеи]в|[аяиоеую]{1,2})$"
)
_STOP_WORDS = frozenset(
    [
        "a",
        "about",
        "am",
        "an",
        "and",
        "are",
        "as",
        "at",
        "be",
        "been",
        "by",
        "can",
        "could",
        "did",
        "do",
        "does",
        "for",
        "from",
        "had",
        "has",
        "have",
        "he",
        "her",
        "him",
        "his",
        "how",
        "i",
        "if",
        "in",
        "is",
        "it",
        "its",
        "me",
        "my",
        "of",
        "on",
        "or",
        "our",
        "s",
        "she",
        "so",
        "t",
        "that",
        "the",
        "their",
        "them",
        "they",
        "this",
        "to",
        "us",
        "was",
        "we",
        "were",
        "what",
        "when",
        "where",
        "which",
        "who",
        "whom",
        "why",
        "will",
        "with",
        "would",
        "you",
        "your",
        "а",
        "але",
        "був",
        "була",
        "в",
        "він",
        "вона",
        "вони",
        "де",
        "до",
        "з",
        "за",
        "зі",
        "і",
        "й",
        "коли",
        "ми",
        "мене",
        "мені",
        "на",
        "не",
        "про",
        "та",
        "ти",
        "у",
        "хто",
        "це",
        "чи",
        "що",
        "я",
        "як",
        "який",
        "был",
        "была",
        "где",
        "и",
        "из",
        "как",
        "какой",
        "когда",
        "кто",
        "мне",
        "мы",
        "о",
        "он",
        "она",
        "они",
        "с",
        "со",
        "ты",
        "что",
        "это",
        "什么",
        "哪里",
        "怎么",
        "是谁",
        "的",
        "了",
        "是",
        "在",
        "吗",
        "呢",
    ]
)
_MOST_TERMS = 64


@lru_cache(maxsize=200_000)
def _stem(word: str) -> str:
    return _ENDING.sub("", word.lower().translate(_SAME_LETTERS), count=1)


def indexed(text: str) -> str:
    if text.isascii():
        return text
    text = _CYRILLIC_WORD.sub(lambda word: _stem(word[0]), unicodedata.normalize("NFKC", text))
    return _CJK_RUN.sub(lambda run: f" {' '.join(run[0])} ", text)


def query_terms(text: str) -> list[str]:
    """The phrases to look for. Common words are dropped unless there is nothing else."""
    terms: list[str] = []
    plain = re.sub("(?<=[а-яёіїєґ])['’ʼ]", "", unicodedata.normalize("NFKC", text).lower())
    for word in _QUERY_WORD.findall(plain):
        terms += [a + b for a, b in pairwise(word)] if len(word) > 1 and _CJK_RUN.match(word) else [word]
    telling = [term for term in terms if term not in _STOP_WORDS] or terms
    return list(dict.fromkeys(filter(None, (indexed(term).strip() for term in telling))))[:_MOST_TERMS]


def excerpt(text: str, query: str, length: int = 240) -> str:
    """The part of a long text where the most of a query's words are."""
    text = " ".join(text.split())
    if len(text) <= length:
        return text
    # SQLite stems English, so a word's beginning stands in for its stem here.
    terms = [term[:5] for term in query_terms(query)]

    def matches(start: int) -> int:
        window = indexed(text[start + length // 8 * bool(start) : start + length]).lower()
        return sum(term in window for term in terms)

    start = max(range(0, len(text) - length // 2, length // 4), key=matches)
    return "…" * bool(start) + text[start : start + length] + "…" * (start + length < len(text))
