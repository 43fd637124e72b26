"""How names, values and relations are normalized and compared."""

import re
import unicodedata
from functools import cache, lru_cache
from hashlib import blake2b
from typing import Literal

_PIECE = 200


def normal(form: Literal["NFC", "NFD", "NFKC"], text: str) -> str:
    if len(text) <= 2 * _PIECE:
        return unicodedata.normalize(form, text)
    if unicodedata.is_normalized(form, text):
        return text
    return "".join([unicodedata.normalize(form, piece) for piece in _pieces().findall(text)])


@cache
def _pieces() -> re.Pattern[str]:
    """A piece ends where nothing can join across, unless words are longer than any language's."""
    may_join = "\u0300-\u03ff\u0483-\u2fff\u302a-\u302f\u3099-\u309a\u3130-\u318f\ua000-\U0001ffff"
    return re.compile(f".{{1,{_PIECE}}}[{may_join}]{{0,{_PIECE}}}", re.S)


_APOSTROPHES = str.maketrans("’ʼ", "''")
_WORD_BREAK = re.compile(r"(?<=[a-zа-яіїєґё])(?=[A-ZА-ЯІЇЄҐЁ])")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def tidy(text: str) -> str:
    """A name as it is kept: composed, on one line, with single spaces."""
    return " ".join((text if text.isascii() else normal("NFC", text)).split())


@lru_cache(maxsize=16_384)
def fold(text: str) -> str:
    """The key under which spellings of one name are equal.

    `lower()` and NFC, because `casefold()` and NFKC would join names that Obsidian keeps apart.
    """
    lowered = tidy(text).lower()
    return lowered if lowered.isascii() else lowered.translate(_APOSTROPHES)


def storable(text: str) -> str:
    """The text without NUL and lone surrogates, which JSON allows and SQLite does not."""
    return _UNSTORABLE.sub("\ufffd", text)


@lru_cache(maxsize=4096)
def relation_name(text: str) -> str:
    """A relation in snake case: "Works At", "works-at" and "worksAt" are all `works_at`."""
    spaced = fold(_WORD_BREAK.sub(" ", tidy(text))).replace("'", "")
    kept = (char if unicodedata.category(char)[0] in "LNM" or _is_picture(char) else " " for char in spaced)
    return "_".join("".join(kept).split())


def _is_picture(char: str) -> bool:
    return unicodedata.category(char) == "So"


@lru_cache(maxsize=4096)
def note_title(path: str) -> str:
    """The name of the file at a vault path. Only Markdown drops its extension."""
    name = path.rpartition("/")[2]
    return name[:-3] if name[-3:].lower() == ".md" and len(name) > 3 else name


def is_note(path: str | None) -> bool:
    """Whether a file's text is read. Any other file is only something to link to."""
    return path is not None and path[-7:].lower().endswith((".md", ".canvas"))


def digest(*parts: object) -> int:
    """A fingerprint of some plain values that fits an SQLite integer."""
    data = "\x1f".join(map(str, parts)).encode(errors="surrogatepass")
    return int.from_bytes(blake2b(data, digest_size=8).digest(), signed=True)
