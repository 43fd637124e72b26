"""A project's changes of state."""

from collections import Counter
from collections.abc import Collection, Iterator

from graphmem.core.claims import Spell
from graphmem.core.dates import DAY
from graphmem.core.findings import Finding, Thing
from graphmem.core.matching import word_keys
from graphmem.core.wording import counted
from graphmem.dream.patterns.activity import MONTH, YEAR
from graphmem.dream.patterns.chance import score
from graphmem.dream.patterns.corpus import Corpus, Key, Topic, written
from graphmem.dream.patterns.words import STATE_RELATIONS

_MOST_STEPS = 4
_MASS_EDIT = 5
_SLIP = DAY // 24
_NOT = frozenset({"not", "не", "未"})


def standing_state(corpus: Corpus, topic: Topic) -> Spell | None:
    if isinstance(topic, str):
        return None
    keys = (Key(topic, relation) for relation in sorted(corpus.relations(STATE_RELATIONS)))
    return next(
        (spell for key in keys if key in corpus.stated for spell in corpus.standing(key, "one")), None
    )


def state_is(state: Spell | None, states: Collection[str]) -> bool:
    """By any word of it, so that "✅ Done" and "on hold" count."""
    words = word_keys(state.name) if state else ()
    return _NOT.isdisjoint(words) and any(word in states for word in (*words, "".join(words)))


def steps(corpus: Corpus, key: Key) -> list[Spell]:
    """The values that it went through, without slips that were mended within the hour, or respellings."""
    taken: list[Spell] = []
    for spell in corpus.history(key, "one"):
        is_slip = spell.stop is not None and spell.stop.at - spell.start.at < _SLIP
        if not is_slip and not (taken and spelling(taken[-1].name) == spelling(spell.name)):
            taken.append(spell)
    return taken


def spelling(value: str) -> str:
    """A value without its case, punctuation and decoration, unless that is all there is to it."""
    return " ".join(word_keys(value)) or value


def began(corpus: Corpus, spell: Spell) -> str:
    """At the precision that it was stated with. A sighting only shows that it was so by then."""
    word, label = spell.start.word, spell.start.label
    if label and len(label) < len("2025-01-31"):
        return f"{'by' if word == 'by' else 'in'} {label}"
    return f"{'by' if word == 'by' else 'on'} {written(corpus.day(spell.start.at))}"


def changes_of_state(corpus: Corpus) -> Iterator[Finding]:
    relations = corpus.relations(STATE_RELATIONS)
    changed = {
        key: taken
        for key, own in corpus.stated.items()
        if key.relation in relations
        and len(own) > 1
        and corpus.is_topic(key.subject)
        and len(taken := steps(corpus, key)) > 1
        and corpus.standing(key, "one")
    }
    if not changed:
        return
    latest = corpus.day(max(each.said_at for each in corpus.said))

    def edit(taken: list[Spell]) -> tuple[int, str, str]:
        return corpus.day(taken[-1].start.at), taken[-2].name, taken[-1].name

    alike = Counter(map(edit, changed.values()))
    for key, taken in changed.items():
        age = max(latest - edit(taken)[0], 0)
        if age <= YEAR and alike[edit(taken)] < _MASS_EDIT:
            yield _tell(corpus, key, taken[-_MOST_STEPS:], MONTH / (MONTH + age))


def _tell(corpus: Corpus, key: Key, taken: list[Spell], freshness: float) -> Finding:
    subject = corpus.thing(key.subject)
    sentence: list[str | Thing] = [subject, " went from ", Thing(taken[0].name)]
    for place, spell in enumerate(taken[1:]):
        sentence += [", then to " if place else " to ", Thing(spell.name), f" {began(corpus, spell)}"]
    day = corpus.day(taken[-1].start.at)
    if lasted := day - corpus.day(taken[-2].start.at):
        sentence += [f", after {counted(lasted, 'day')} as ", Thing(taken[-2].name)]
    return Finding(
        "change of state",
        (*key, spelling(taken[-1].name), day),
        (*sentence, "."),
        (subject,),
        score(0.25, 0.7, freshness),
        tuple(corpus.last_word(spell).id for spell in reversed(taken)),
    )
