"""Unicode normalization in linear time. Python sorts a run of combining marks in quadratic time."""

import re
import unicodedata
from functools import cache
from typing import Literal

_PIECE = 200


def normal(form: Literal["NFC", "NFKC"], text: str) -> str:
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
