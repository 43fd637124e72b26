"""Two notes that hold much the same text, so that a change to one leaves the other behind."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from posixpath import basename

from graphmem.core.findings import Finding, Thing
from graphmem.core.names import fold
from graphmem.dream.patterns.activity import Activity
from graphmem.dream.patterns.chance import score
from graphmem.dream.patterns.corpus import Corpus
from graphmem.dream.patterns.notes import Line, Note, best, freshness, letters, quoting, size
from graphmem.dream.patterns.words import MANUSCRIPT_FOLDER
from graphmem.text.markdown import without_properties

_SHORTEST_LINE = 12
"""In letters. Shorter sentences recur by chance."""
_MOST_HOLDERS = 2
"""A sentence that more notes have comes from a template."""
_MOST_KEPT = 16
"""Notes whose sentences are at hand. The pairs of one note come together."""
_FEWEST_WORDS = 40
_LEAST_SHARE = 0.55
"""Of one note, and half as much of the other: a snippet in a long article was pasted on purpose."""


def written_twice(corpus: Corpus, activity: Activity) -> list[Finding]:
    return best(_namesakes(corpus, activity.latest)) + best(_copies(corpus, activity.latest))


def _sentences(note: Note) -> Iterator[Line]:
    """A copy that was edited since keeps more of its sentences than of its lines."""
    return (Line(line.section, sentence) for line in note.lines for sentence in line.sentences)


def _namesakes(corpus: Corpus, latest: int) -> Iterator[Finding]:
    """A link by the bare name reaches only one of them. A name that more notes have is a convention."""
    pairs = [notes for notes in corpus.titled.values() if len(notes) == 2]
    places = Counter(frozenset(note.folder for note in notes) for notes in pairs)
    sizes = Counter(note.folder for note in corpus.notes.values())
    linked = {fold(name) for note in corpus.notes.values() for name, _ in note.links} if pairs else set()
    by_path = {basename(name) for name in linked if "/" in name}
    for pair in pairs:
        first, second = sorted(pair, key=lambda note: not note.is_empty)
        folders, name = frozenset(note.folder for note in pair), fold(first.thing.name)
        is_mirrored = places[folders] > max(_MOST_HOLDERS, min(sizes[folder] for folder in folders) / 2)
        if is_mirrored or corpus.ever_linked.has_edge(first.id, second.id) or not corpus.is_topic(first.id):
            continue
        if corpus.merged.root(first.id) == corpus.merged.root(second.id) or second.is_empty:
            continue
        ours, theirs = _told_apart(first, second), _told_apart(second, first)
        sentence: tuple[str | Thing, ...]
        if letters(without_properties(first.text)) == letters(without_properties(second.text)):
            sentence = ("One note is in two places, with the same text: ", ours, " and ", theirs, ".")
        elif name in by_path:
            continue  # whoever links by the path knows of both
        elif first.is_empty and first.is_whole:
            sentence = (ours, " has no text, while another note of that name has: ", theirs, ".")
        elif name in linked:
            opening = "Two notes have one name, and a link to it reaches only one of them: "
            sentence = (opening, ours, " and ", theirs, ".")
        else:
            continue
        worth = score(0.3, 0.6, freshness(max(first.began, second.began), latest))
        key = tuple(sorted((first.id, second.id)))
        finding = Finding("written twice", key, sentence, (first.thing, second.thing), worth)
        openings = [(note.lines or [Line(note.sections[0], note.thing.name)])[0] for note in (first, second)]
        yield quoting(finding, openings)


def _telling_sentences(note: Note) -> dict[str, Line]:
    """By their letters."""
    found: dict[str, Line] = {}
    for line in _sentences(note):
        if len(bare := letters(line.written)) >= _SHORTEST_LINE:
            found.setdefault(bare, line)
    return found


def _shared_sentences(corpus: Corpus) -> dict[tuple[int, ...], list[str]]:
    """The letters of those that a pair of notes has, and no third."""
    holders: dict[str, tuple[int, ...]] = {}
    for note in corpus.notes.values():
        for bare in _telling_sentences(note) if not corpus.is_dated(note.id) else ():
            holders[bare] = (*holders.get(bare, ())[:_MOST_HOLDERS], note.id)
    shared = defaultdict(list)
    for bare, held in holders.items():
        if len(held) == _MOST_HOLDERS:
            shared[held].append(bare)
    return shared


def _copies(corpus: Corpus, latest: int) -> Iterator[Finding]:
    sentences_of = lru_cache(_MOST_KEPT)(lambda note: _telling_sentences(corpus.notes[note]))
    for pair, shared in _shared_sentences(corpus).items():
        words = sum(size(sentences_of(pair[0])[bare].prose) for bare in shared)
        # Whoever links a copy to its source knows of both.
        if words < _FEWEST_WORDS or corpus.ever_linked.has_edge(*map(corpus.merged.root, pair)):
            continue
        notes = [corpus.notes[end] for end in pair]
        if any(MANUSCRIPT_FOLDER.search(fold(note.folder)) for note in notes):
            continue  # an article is put together from notes on purpose
        shares = {note.id: _share(note, set(shared)) for note in notes}
        part, whole = sorted(notes, key=lambda note: -shares[note.id])
        if shares[part.id] < _LEAST_SHARE or shares[whole.id] < _LEAST_SHARE / 2:
            continue
        longest = max(shared, key=lambda bare: len(sentences_of(part.id)[bare].prose))
        sentence = (
            ("All" if shares[part.id] == 1 else "Most") + " of the text of ",
            *(_told_apart(part, whole), " is also in ", _told_apart(whole, part)),
            ", word for word, and neither links to the other.",
        )
        worth = score(0.35, 0.75, shares[part.id] * freshness(max(part.began, whole.began), latest))
        finding = Finding("written twice", pair, sentence, (part.thing, whole.thing), worth)
        yield quoting(finding, [sentences_of(note.id)[longest] for note in (part, whole)])


def _share(note: Note, shared: set[str]) -> float:
    sizes = [(size(line.prose), letters(line.written) in shared) for line in _sentences(note)]
    return sum(words for words, is_shared in sizes if is_shared) / (sum(words for words, _ in sizes) or 1)


def _told_apart(note: Note, other: Note) -> Thing:
    is_namesake = fold(note.thing.name) == fold(other.thing.name)
    return (
        note.thing._replace(name=(note.thing.path or "").removesuffix(".md")) if is_namesake else note.thing
    )
