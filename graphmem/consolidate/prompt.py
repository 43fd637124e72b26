"""The request that a batch of passages becomes."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import resources
from itertools import groupby
from typing import Any, TypeVar

from graphmem.consolidate.inputs import OWNER, Known, KnownEntity, KnownFact, Passage
from graphmem.consolidate.reply import SCHEMA
from graphmem.core import dates
from graphmem.core.names import relation_name, storable
from graphmem.core.vocabulary import KINDS, LINK_RELATIONS
from graphmem.models.protocol import json_line
from graphmem.text.secrets import MASK, mask

PROMPT_VERSION = 2
"""Raise it with any change to rules.md, the schema or the layout of the prompt."""

KNOWN_BUDGET = 9_000
"""Characters of known relations, names and facts in a request of the usual size."""

T = TypeVar("T")

_LONGEST_NAME = 120
_MOST_ALIASES = 5
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


@dataclass(frozen=True, slots=True)
class Prompt:
    """`system`, `prompt` and `schema` go to the model; the rest is for checking its reply."""

    system: str
    prompt: str
    schema: dict[str, Any]
    passages: tuple[Passage, ...]
    """As shown, with secrets masked. Those that are not context are numbered from 1."""
    known: Known
    """Only what is shown."""
    numbered: Sequence[KnownFact | None]
    """The facts that a reply calls f1, f2 and so on."""


def build_request(passages: Sequence[Passage], known: Known, known_budget: int = KNOWN_BUDGET) -> Prompt:
    """The same passages and known world always give the same request."""
    shown = tuple(replace(passage, text=mask(passage.text)) for passage in passages)
    own = [passage for passage in shown if not passage.context_only]
    follow_ups = {passage.id: number for number, passage in enumerate(own, 1) if passage.is_follow_up}
    lines = _relation_lines(known, known_budget // 4)
    known = _what_fits(known, known_budget - sum(map(len, lines)), follow_ups)
    lines += [*_fact_lines(known, follow_ups), "", "PASSAGES", *_passage_lines(shown)]
    system = _text_of("rules.md") + (_text_of("follow_up.md") if follow_ups else "")
    return Prompt(system, "\n".join(lines), SCHEMA, shown, known, known.facts)


@cache
def _text_of(file: str) -> str:
    return resources.files(__package__).joinpath(file).read_text(encoding="utf-8")


def _relation_lines(known: Known, room: int) -> list[str]:
    labels = (name for name in known.relations if name not in LINK_RELATIONS and name == relation_name(name))
    relations = _fitting(labels, room, len)
    lines = ["KNOWN", f"owner: {_name(known.owner or OWNER)}"]
    for kind in KINDS:
        if names := [name for name in relations if known.relations[name] == kind]:
            lines.append(f"{kind} relations: {' '.join(names)}")
    return lines


def _what_fits(known: Known, room: int, follow_ups: Mapping[int, int]) -> Known:
    """With the facts in the order in which they are shown: by subject, and then by time."""
    entities = _fitting(known.entities, room // 5, lambda entity: len(_names(entity)))
    # A value such as "tulip" is a secret only beside its relation, so they are masked together.
    facts = [fact for fact in known.facts if MASK not in mask(f"{fact.relation}: {fact.object}")]
    facts.sort(key=lambda fact: not any(passage in follow_ups for _, passage in fact.sources))
    room -= sum(len(_names(entity)) + 2 for entity in entities)
    counts = Counter(fact.subject for fact in facts)

    def heading(subject: str) -> int:
        """Its share of the name that its subject's line begins with."""
        return -(-(len(subject) + 4) // counts[subject])

    facts = _fitting(facts, room, lambda fact: len(_fact(fact, 100, follow_ups)) + heading(fact.subject))
    subjects = {name: place for place, name in enumerate(dict.fromkeys(fact.subject for fact in facts))}
    facts.sort(key=lambda fact: (subjects[fact.subject], fact.start.start))
    return replace(known, entities=tuple(entities), facts=tuple(facts))


def _fact_lines(known: Known, follow_ups: Mapping[int, int]) -> Iterator[str]:
    others = {entity.name: entity for entity in known.entities}
    for subject, own in groupby(enumerate(known.facts, 1), lambda entry: entry[1].subject):
        facts = "; ".join(_fact(fact, number, follow_ups) for number, fact in own)
        yield f"{_names(others.pop(subject, KnownEntity(subject)))}: {facts}"
    yield from map(_names, others.values())


def _names(entity: KnownEntity) -> str:
    return " or ".join(map(_name, (entity.name, *entity.aliases[:_MOST_ALIASES])))


def _fact(fact: KnownFact, number: int, follow_ups: Mapping[int, int]) -> str:
    when = f" ({fact.when})" if fact.when else ""
    marks = "".join(f" [{follow_ups[each]}]" for _, each in fact.sources if each and each in follow_ups)
    return f"f{number} {relation_name(fact.relation)} {_name(fact.object)}{when}{marks}"


def _fitting(items: Iterable[T], room: int, size: Callable[[T], int]) -> list[T]:
    kept = []
    for item in items:
        if (needed := size(item) + 2) <= room:
            kept.append(item)
            room -= needed
    return kept


def _passage_lines(passages: Sequence[Passage]) -> Iterator[str]:
    place, day, number = None, None, 0
    for passage in passages:
        if place != (place := (passage.thread, passage.heading)):
            day = None
            yield _place_line(passage)
        if day != (day := _day(passage)):
            yield f"@ {day}"
        number += not passage.context_only
        yield f"{'-' if passage.context_only else number} {_speaker(passage)}: {_quoted(passage.text)}"


def _place_line(passage: Passage) -> str:
    if passage.role != "note":
        return "# chat"
    return f"# note {_name(passage.title)}" + (f" under {_name(passage.heading)}" if passage.heading else "")


def _day(passage: Passage) -> str:
    local = dates.to_datetime(passage.said.start, passage.zone).date()
    label = passage.said.label
    return label if label and label != local.isoformat() else f"{_WEEKDAYS[local.weekday()]} {local}"


def _speaker(passage: Passage) -> str:
    """Roles are bare and names are quoted, so that no name can pass for a role."""
    return _name(passage.speaker) if passage.speaker and passage.role == "user" else passage.role


def _name(text: str) -> str:
    return _quoted(mask(text)[:_LONGEST_NAME])


def _quoted(text: str) -> str:
    """One line in double quotes, which nothing in the text can close."""
    return json_line(storable(text))
