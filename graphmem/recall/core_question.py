"""Finding the question in a wordy message, whose other words no answer would have."""

import re

from graphmem.core.search_terms import telling_words

_LONGEST = 2000
_CLAUSE_END = re.compile(
    r"[.!?;:,](?:\s|$)|[\n。！？；：，]|\s[-–—]\s"
    r"|\b(?:so|because|but|since|before (?=i\b|we\b)|бо|щоб|але|чтобы|потому|но)\b",
    re.I,
)
_ASKING = re.compile(
    r"\b(?:wh(?:at|ere|en|om?|ose|ich|y|ether)|how|де|коли|хто|кого|що|як(?:ий|а|е|і|у)?|скільки|куди|чи"
    r"|где|когда|кто|кем|что|как(?:ой|ая|ое|ие|ую)?|сколько|куда)\b"
    r"|^\s*(?:is|are|was|were|do|does|did|has|have)\b|什么|哪|谁|几|多少|怎么|吗",
    re.I,
)
_NAME = re.compile(r"(?<=[\w,] )[^\W\d_]{2,}")


def core_of(message: str) -> str | None:
    """The clauses that ask, with the names of the others: "she" must not come to mean just anyone.

    None if that leaves nothing out, or nothing to go by.
    """
    message = message[-_LONGEST:]
    core = ", ".join(clause.strip() for clause in _CLAUSE_END.split(message) if _ASKING.search(clause))
    if not core:
        return None
    if not _names(core):
        core = " ".join([core, *_names(message)])
    words = set(telling_words(core))
    return core if 0 < len(words) < len(set(telling_words(message))) else None


def _names(text: str) -> list[str]:
    return [word for word in _NAME.findall(text) if word.istitle()]
