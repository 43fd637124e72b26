"""Whether two values only look different."""

from datetime import tzinfo

from graphmem.core.date_text import maybe_date
from graphmem.core.matching import compare, word_keys
from graphmem.sources.vault.calendar_names import MONTH_NUMBERS
from graphmem.store.sayings import Saying


def same_value(first: Saying, second: Saying, zone: tzinfo) -> bool:
    """One is the other in another spelling or in more detail: "Kyiv" and "Київ", "3 March" and "1990-03-03"."""
    if (first.object and first.object == second.object) or compare(first.text, second.text) == "same":
        return True
    shorter, longer = sorted((_parts(first.text), _parts(second.text)), key=len)
    if (
        len(shorter) < len(longer)
        and shorter
        and all(shorter.count(part) <= longer.count(part) for part in shorter)
    ):
        return True
    if not (any(map(str.isdigit, shorter)) and any(map(str.isdigit, longer))):
        return False
    ours, theirs = maybe_date(first.text, zone), maybe_date(second.text, zone)
    if ours and theirs:
        return ours.start <= theirs.last and theirs.start <= ours.last
    return sorted(shorter) == sorted(longer)


def _parts(value: str) -> list[str]:
    """Its words, with months and ordinals as plain numbers."""
    parts = (str(MONTH_NUMBERS.get(word, word)) for word in word_keys(value) if word not in "年月日")
    return [part.lstrip("0").rstrip("stndrh") if part[0].isdigit() else part for part in parts]
