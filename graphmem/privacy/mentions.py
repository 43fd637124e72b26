"""Finding the names, paths and folders of private notes in plain text."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from graphmem import languages
from graphmem.core.limits import NAME_WORDS
from graphmem.core.names import relation_name
from graphmem.core.patterns import lazy
from graphmem.core.vocabulary import BULK_RELATIONS, EVERYDAY_RELATIONS
from graphmem.privacy.word_forms import is_form, key
from graphmem.text.common_words import STOP_WORDS

Keys = tuple[str, ...]
Words = tuple[str, ...]

_EVERYDAY_TITLES = languages.words("everyday_titles")
_FILE_KEYS = languages.words("bookkeeping_keys") | languages.words("created_keys")
# In these scripts no space sets a name off from what follows it, so each character counts as a word.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
    "\U00020000-\U0003134f"
)
_WORD = lazy(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]++|[\u0300-\u036f])++")
_BREAK = lazy(r"[.!?;]\s|[。！？；，]|\n\s*\n")
_IN_A_SENTENCE = lazy(r"[\w,] $")
_AS_A_FILE = lazy(r"\.(?:md|canvas)\b|#\S", re.I)
_EXTENSION = lazy(r"\.(?:md|canvas)\b", re.I)
_SUBPATH = lazy(r"[^\w\s#]{0,2}(?:#\^?(?=\S)|(?P<as_displayed> > ))")
_CLOSING_MARKS = lazy(r"(?<=\w)\W++$")
_REST_OF_TOKEN = lazy(r"(?:(?![\"'|)\],;，。；#]|[.!?](?:\s|$))\S)*+")
_AS_A_FOLDER = lazy(r"[/\\]")
_AS_A_SEARCH = lazy(r"(?:path:|[\"'/\\])$")


class _Name(NamedTuple):
    text: str
    note: int | None = None
    is_folder: bool = False


class _Words(NamedTuple):
    text: str
    written: Words
    places: list[tuple[int, int]]

    def has(self, name: Words, first: int) -> bool:
        own = self.written[first : first + len(name)] if first >= 0 else ()
        if len(own) != len(name):
            return False
        start = self.places[first][0]
        is_a_name = len(name) > 1 or bool(
            own[0].istitle() and _IN_A_SENTENCE.search(self.text, max(start - 2, 0), start)
        )
        return all(is_form(written, word, is_a_name) for written, word in zip(own, name, strict=True))


def _words(text: str) -> Words:
    return tuple(_WORD.findall(text))


def _keys(text: str) -> Keys:
    return tuple(map(key, _WORD.findall(text)))


@lru_cache(maxsize=4096)
def is_ordinary(name: str) -> bool:
    """Whether people write it all the time without meaning a note: "Work", "2024-05-17", "Job title"."""
    word = relation_name(name)
    known = (_EVERYDAY_TITLES, STOP_WORDS, EVERYDAY_RELATIONS, BULK_RELATIONS, _FILE_KEYS)
    is_short = len(word) < 3 and len(_keys(name)) < 2
    return is_short or not any(map(str.isalpha, word)) or any(word in words for words in known)


class Mentions:
    """Names are found word by word, so `Clinic Visit`, `#clinic-visit` and `clinic_visit` are all one.

    A name is left alone where it is, or is part of, the title or the path of a public note.
    """

    def __init__(
        self, public_paths: Callable[[], Collection[str]], headings_of: Callable[[int], Iterable[str]]
    ) -> None:
        self._names: dict[Keys, set[_Name]] = defaultdict(set)
        self._lengths: dict[str, set[int]] = defaultdict(set)
        """Of the names that begin with a word."""
        self._public_paths = public_paths
        self._headings_of = cache(lambda note: {_words(heading) for heading in headings_of(note)} - {()})
        self._public_with = cache(self._public_names_with)

    def add_name(self, name: str, note: int | None = None) -> None:
        self._add(_Name(name, note))
        if 0 < name.count(" ") < 4 and not is_ordinary(name):  # as in a tag: #ClinicVisit
            self._add(_Name(name.replace(" ", ""), note))

    def add_path(self, path: str, note: int | None = None) -> None:
        """The path from each of its folders on, and each folder by itself."""
        *folders, file = path.removesuffix(".md").split("/")
        for place, folder in enumerate(folders):
            self._add(_Name("/".join([*folders[place:], file]), note))
            self.add_folder(folder)

    def add_folder(self, folder: str) -> None:
        self._add(_Name(folder, is_folder=True))

    def _add(self, name: _Name) -> None:
        keys = _keys(name.text)
        if 0 < len(keys) <= NAME_WORDS:
            self._names[keys].add(name)
            self._lengths[keys[0]].add(len(keys))

    def in_text(self, text: str) -> Iterator[tuple[int, int]]:
        """Where each mention starts and ends, with the heading that follows it."""
        keys = _keys(text)
        if self._lengths.keys().isdisjoint(keys):
            return
        words = _Words(text, _words(text), [word.span() for word in _WORD.finditer(text)])
        for first, opening in enumerate(keys):
            for length in self._lengths.get(opening, ()):
                own = keys[first : first + length]
                if len(own) == length and own in self._names and (end := self._mention_at(words, first, own)):
                    yield words.places[first][0], end

    def _mention_at(self, words: _Words, first: int, keys: Keys) -> int | None:
        """The end of the mention that some words are, if they are one."""
        text, length = words.text, len(keys)
        start, end = words.places[first][0], words.places[first + length - 1][1]
        spelled = (name for name in self._names[keys] if words.has(_words(name.text), first))
        names = [name for name in spelled if _is_meant(name, text, start, end)]
        if not names:
            return None
        public = [each for name in names for each in self._public_with(_words(name.text))]
        if all(name.is_folder for name in names):
            rest = _end_of(_REST_OF_TOKEN, text, end) if _AS_A_FOLDER.match(text, end) else end
            return None if public else rest
        notes = {name.note for name in names if name.note}
        closings = (found[0] for name in names if (found := _CLOSING_MARKS.search(name.text)))
        end += max((len(marks) for marks in closings if text.startswith(marks, end)), default=0)
        end, has_own_heading = self._with_subpath(words, _end_of(_EXTENSION, text, end), notes)
        is_public = any(words.has(name, first - before) for name, before in public)
        return end if has_own_heading or not is_public else None

    def _with_subpath(self, words: _Words, end: int, notes: set[int]) -> tuple[int, bool]:
        """The end of "#Heading#Subheading" or " > Heading", and whether one of the notes has that heading."""
        has_own_heading = False
        while mark := _SUBPATH.match(words.text, end):
            after = bisect_left(words.places, (mark.end(), 0))
            own = [len(each) for note in notes for each in self._headings_of(note) if words.has(each, after)]
            if own:
                end, has_own_heading = words.places[after + max(own) - 1][1], True
            elif mark["as_displayed"]:
                break
            else:
                end = _end_of(_REST_OF_TOKEN, words.text, mark.end())
        return end, has_own_heading

    def _public_names_with(self, private: Words) -> set[tuple[Words, int]]:
        """The titles and paths of public notes that hold a name, each with the number of words before it."""
        found = set()
        for path in self._public_paths_with.get(key(private[0]), ()):
            parts = path.removesuffix(".md").split("/")
            for name in (_words("/".join(parts[start:])) for start in range(len(parts))):
                places = range(len(name) - len(private) + 1)
                found |= {(name, at) for at in places if all(map(is_form, name[at:], private))}
        return found

    @cached_property
    def _public_paths_with(self) -> dict[str, list[str]]:
        """By each of their words that begins a private name."""
        found = defaultdict(list)
        for path in self._public_paths():
            for opening in self._lengths.keys() & _keys(path):
                found[opening].append(path)
        return found


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start


def _is_meant(name: _Name, text: str, start: int, end: int) -> bool:
    """Whether words that spell a name stand for it."""
    written = text[start:end]
    if _BREAK.search(written) and not _BREAK.search(name.text):
        return False
    is_as_titled = written == name.text != name.text.lower() and written.lower() not in STOP_WORDS
    if name.is_folder:
        is_in_a_path = _AS_A_FOLDER.match(text, end) or _AS_A_SEARCH.search(text, max(start - 5, 0), start)
        has_no_capitals = written.isalpha() and written.lower() == written.upper()  # as in Chinese
        return bool(is_in_a_path) and (is_as_titled or has_no_capitals or not is_ordinary(name.text))
    return bool(_AS_A_FILE.match(text, end)) or is_as_titled or not is_ordinary(name.text)
