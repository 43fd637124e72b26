"""The entities that a name may mean, when none is written quite that way: Олена for Olena."""

from anyascii import anyascii
from rapidfuzz import fuzz, process

from graphmem.recall.queries import latest_names
from graphmem.store import search_index
from graphmem.store.names import Naming
from graphmem.store.view import View
from graphmem.text.name_keys import keys_of_question
from graphmem.text.name_matching import Level, compare, run_together, word_keys

_MOST_COMPARED, _MOST_NEARLY = 100, 10
_MOST_READ = 20_000


def likely_names(view: View, name: str, level: Level) -> list[Naming]:
    """One for each merged group. `same` is the level at which `consolidate` resolves a name."""
    keys = [*keys_of_question(name), *filter(None, [run_together(word_keys(name))])]
    near = search_index.entities_named_like(view, keys, _MOST_COMPARED)
    if level == "doubtful":
        near |= _spelt_nearly_like(view, name)
    found: dict[int, Naming] = {}
    for entity, naming in sorted(view.names.namings(near).items()):
        known = (naming.title, *naming.aliases.values())
        if naming.spaces and not naming.absorbed and any(compare(name, each) == level for each in known):
            found.setdefault(view.names.merged.root(entity), naming)
    return list(found.values())


def _spelt_nearly_like(view: View, name: str) -> set[int]:
    """The index has only exact spellings, and Кіото is none of Kyoto's. Only so many names are read."""
    rows = latest_names(view, _MOST_READ)
    latin = [anyascii(text).lower() for _, text in rows]
    nearest = process.extract(anyascii(name).lower(), latin, scorer=fuzz.ratio, limit=_MOST_NEARLY)
    return {rows[place][0] for _, _, place in nearest}
