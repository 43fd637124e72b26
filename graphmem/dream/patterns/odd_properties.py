"""Properties that disagree with their own note, or with the rest of the vault."""

import re
from collections import defaultdict

from rapidfuzz.distance import OSA

from graphmem import languages
from graphmem.core.findings import Finding, Thing
from graphmem.core.names import fold
from graphmem.core.vocabulary import TAGGED
from graphmem.dream.patterns.activity import Activity
from graphmem.dream.patterns.chance import score
from graphmem.dream.patterns.corpus import Corpus
from graphmem.dream.patterns.notes import best, freshness, quoting
from graphmem.dream.patterns.queries import ClaimRow
from graphmem.dream.patterns.words import STATE_RELATIONS

_DAY_IN_TITLE = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")
_UNREAD = re.compile(languages.pattern("unread_states"))
_RATINGS = languages.words("rating_relations")
_RATED = re.compile(r"[1-9⭐★]")
_TIMES_COMMONER = 5
_MOST_STRAYS = 3
_SHORTEST_NAME = 5


def misdated(corpus: Corpus, activity: Activity) -> list[Finding]:
    """A `date` that is not the day in the title, in a vault where the two go together."""
    found, agreeing = [], 0
    for each in corpus.in_notes:
        if each.relation != "date" or each.subject != each.note:
            continue
        note = corpus.note_of(each).thing
        titled, stated = _DAY_IN_TITLE.findall(note.name), _DAY_IN_TITLE.findall(each.text)
        if len(titled) == len(stated) == 1:
            agreeing += titled == stated
            if titled != stated:
                sentence = (note, " has another day in its date property: ", Thing(stated[0]), ".")
                found.append(
                    Finding("odd property", (note.entity or 0, *stated), sentence, (note,), 0.55, (each.id,))
                )
    return best(found) if len(found) <= max(agreeing, 1) else []


def rated_but_unread(corpus: Corpus, activity: Activity) -> list[Finding]:
    """If many unread things have a rating, it is the public's, or a template's."""
    ratings, states = corpus.relations(_RATINGS), {TAGGED, *corpus.relations(STATE_RELATIONS)}
    rated = {
        each.file: each for each in corpus.in_notes if each.relation in ratings and _RATED.match(each.text)
    }
    unread = {
        each.file: each
        for each in corpus.in_notes
        if each.relation in states
        and each.subject == each.note
        and _UNREAD.fullmatch(fold(each.text).rpartition("/")[2])
    }
    found = []
    for file in unread.keys() & rated.keys():
        note, state, rating = corpus.note_of(unread[file]).thing, unread[file], rated[file]
        mark = Thing(state.text, is_tag=state.relation == TAGGED)
        sentence = (note, " is still marked ", mark, ", though you have rated it ", Thing(rating.text), ".")
        found.append(
            Finding("odd property", (file or 0, "unread"), sentence, (note,), 0.45, (state.id, rating.id))
        )
    return best(found) if len(found) <= max(len(unread) / 2, _MOST_STRAYS) else []


def stray_names(corpus: Corpus, activity: Activity) -> list[Finding]:
    """A few notes spell a property another way than the rest, so a query on it misses them."""
    users: dict[str, dict[int | None, ClaimRow]] = defaultdict(dict)
    for each in corpus.in_notes:
        if each.subject == each.note and len(each.key) >= _SHORTEST_NAME:
            users[each.key].setdefault(each.file, each)
    common = [name for name, own in users.items() if len(own) >= _TIMES_COMMONER]
    found = []
    for stray, own in users.items():
        for name in common if len(own) <= _MOST_STRAYS else ():
            if (
                _is_variant(stray, name)
                and len(users[name]) >= _TIMES_COMMONER * len(own)
                and own.keys().isdisjoint(users[name])
            ):
                note = corpus.note_of(next(iter(own.values()))).thing
                sentence = (
                    *((note, " has") if len(own) == 1 else (f"{len(own)} notes have",)),
                    *(
                        " the property ",
                        Thing(stray),
                        f", where {len(users[name])} others have ",
                        Thing(name),
                    ),
                    ". A query on the one misses the other.",
                )
                claims = tuple(each.id for each in own.values())
                found.append(Finding("odd property", (stray, name), sentence, (note,), 0.5, claims))
    return best(found)


def taken_aliases(corpus: Corpus, activity: Activity) -> list[Finding]:
    """One note says that it also goes by the title of another: they are one thing, or the alias is a slip."""
    titled = {title: notes[-1] for title, notes in corpus.titled.items()}
    found = []
    for note in corpus.notes.values():
        for alias in corpus.own_aliases(note):
            other = titled.get(fold(alias))
            if not other or fold(alias) == fold(note.thing.name) or other.id in corpus.clippings:
                continue
            if not any(
                fold(name) == fold(to.thing.name)
                for by, to in ((note, other), (other, note))
                for name, _ in by.links
            ):
                sentence = (
                    note.thing,
                    " has the alias ",
                    Thing(alias),
                    ", but that is a note of its own, and neither links to the other.",
                )
                key = ("alias", min(note.id, other.id), max(note.id, other.id))
                worth = score(0.3, 0.5, freshness(max(note.began, other.began), activity.latest))
                finding = Finding("odd property", key, sentence, (note.thing, other.thing), worth)
                found.append(quoting(finding, [note.line_at(note.text.find(alias)), *other.lines[:1]]))
    return best(found)


def _is_variant(first: str, second: str) -> bool:
    """A plural, or a slip inside the word. With another first or last letter it is another word."""
    shorter, longer = sorted((first, second), key=len)
    if longer in (f"{shorter}s", f"{shorter[:-1]}ies"):
        return True
    is_inside = (first[0], first[-1]) == (second[0], second[-1]) and not any(map(str.isdigit, first + second))
    return is_inside and OSA.distance(first, second) == 1
