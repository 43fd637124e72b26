"""A second step through plain text: from a name in the best passages to what is said of it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from graphmem.core.dates import Period
from graphmem.core.patterns import lazy
from graphmem.core.results import Hit
from graphmem.privacy.filter import PrivacyFilter
from graphmem.recall.sentences import Reader, split
from graphmem.search.queries import Passages
from graphmem.search.ranking import passage_hit
from graphmem.store.passages import passages_by_id
from graphmem.store.view import View
from graphmem.text.common_words import STOP_WORDS
from graphmem.text.date_words import MONTH, WEEKDAY

_WORD = lazy(r"(?<![\w'’])[^\W\d_]{3,}")
_CALENDAR_WORD = lazy(f"{MONTH}|{WEEKDAY}s?")
_STARTS = 4
_MOST_NAMES = 3
_RARE = 8
"""A name that more passages have leads nowhere in particular."""
_SHARE = 0.85
_LONGEST_READ = 2_000


def further_hits(
    view: View,
    privacy: PrivacyFilter,
    is_allowed: Callable[[Hit], bool],
    reader: Reader,
    hits: Sequence[Hit],
    at: Period | None,
) -> list[Hit]:
    """ "Who lends the chairs?" finds Mrs Okonkwo, and so what is said of her dog."""
    passages, found = Passages(view, at), []
    for name, (start, sentence) in list(_names(privacy, reader, hits).items())[:_MOST_NAMES]:
        rows = passages.matching([name], _RARE + 1)
        stored = passages_by_id(view, rows.keys() - {start.id}) if 1 < len(rows) <= _RARE else {}
        first = reader.asked_in(sentence)
        for passage in (each for each in stored.values() if is_allowed(passage_hit(each, 0, 0))):
            own = [each for each in split(privacy.text(passage.text[:_LONGEST_READ])) if name in each]
            second = reader.asked_in(" ".join(own))
            # With no asked word in the first step, one that both lack may be what the question calls it.
            if second - first and (first or reader.share(second) < 1):
                score, coverage = hits[0].score, reader.share(first | second)
                found += [replace(start, score=score), passage_hit(passage, score * _SHARE, coverage)]
                reader.follow([sentence, *own])
            elif first and own:
                found.append(passage_hit(passage, start.score * _SHARE**2, 0))
                reader.follow(own)
    return found


def _names(privacy: PrivacyFilter, reader: Reader, hits: Sequence[Hit]) -> dict[str, tuple[Hit, str]]:
    """Those beside the question's own name, or else its words, each with its passage and its sentence."""
    speakers = " ".join({hit.speaker or "" for hit in hits})
    names: dict[str, tuple[Hit, str]] = {}
    for hit in hits[:_STARTS]:
        for sentence in split(privacy.text(hit.text[:_LONGEST_READ])):
            if reader.is_on_topic(sentence, hit.speaker):
                for name in (word for word in _WORD.findall(sentence) if word[0].isupper()):
                    is_word = name.lower() in STOP_WORDS or _CALENDAR_WORD.fullmatch(name.lower())
                    is_first = sentence.startswith(name) and not any(f" {name}" in each.text for each in hits)
                    if not (is_word or is_first or name in speakers or reader.has_word(name)):
                        names.setdefault(name, (hit, sentence))
    return names
