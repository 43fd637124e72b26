"""The data of a page, as `viz/data.js` reads it. The two files change together."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple
from datetime import datetime, timedelta, tzinfo
from itertools import islice, product
from pathlib import PurePath
from typing import Any, NamedTuple

from anyascii import anyascii

from graphmem import languages
from graphmem.core.dates import SECOND, Instant, to_datetime, to_instant
from graphmem.core.names import fold
from graphmem.core.results import Evidence, Fact, RunInfo
from graphmem.core.vocabulary import ORIGINS
from graphmem.core.wording import interval_text
from graphmem.page.graph import Edge, Graph, Label, Node, communities
from graphmem.page.queries import Backing
from graphmem.page.snapshot import Snapshot
from graphmem.text.transliteration import romanizations


class Stage(NamedTuple):
    """How a fact stood from one run on."""

    run: int
    when: str
    origins: frozenset[str]


class RunClock:
    def __init__(self, runs: Sequence[RunInfo]) -> None:
        self._ends = [to_instant(run.recorded_at) for run in runs]

    def run_of(self, recorded_at: Instant) -> int:
        """The place of the first run after which the store knew what was recorded then."""
        return bisect_left(self._ends, recorded_at)

    def span(self, recorded_at: Instant, replaced_at: Instant | None) -> tuple[int, int | None]:
        return self.run_of(recorded_at), None if replaced_at is None else self.run_of(replaced_at)

    def stages(self, fact: Fact, support: Sequence[Backing], zone: tzinfo) -> Iterator[Stage]:
        """Each change in a fact's wording or origins, as claims came and went."""
        changes: defaultdict[int, Counter[tuple[str, str]]] = defaultdict(Counter)
        for each in support:
            given = {"origin": each.holds and each.evidence.origin, "start": each.starts, "stop": each.stops}
            parts = [(role, text) for role, text in given.items() if text]
            came, went = self.span(each.recorded_at, each.replaced_at)
            changes[came].update(parts)
            if went is not None:
                changes[went].subtract(parts)

        start, stop = to_instant(fact.valid_from), to_instant(fact.valid_to) if fact.valid_to else None
        standing: Counter[tuple[str, str]] = Counter()
        last = None
        for run in sorted(changes):
            standing += changes[run]
            marks = dict(standing.keys())
            if "start" in marks:
                when = interval_text(start, marks["start"], stop, marks.get("stop"), zone)
                origins = frozenset(text for role, text in standing if role == "origin")
                if (when, origins) != last:
                    last = (when, origins)
                    yield Stage(run, when, origins)


_NOT_ASCII = [letter for letter in languages.LETTERS if not letter.isascii()]


def _offset(instant: Instant, zone: tzinfo) -> int:
    return (to_datetime(instant, zone).utcoffset() or timedelta()) // timedelta(microseconds=1)


def wall_clock(instant: Instant, zone: tzinfo) -> int:
    """Microseconds since 1970 on the zone's own clock, so that the browser needs to know of no zone.

    This clock never goes back. A typed time means the first pass of a repeated hour, so the second pass is
    squeezed into that hour's last second. And a day whose midnight is skipped still begins at midnight.
    """
    offset = _offset(instant, zone)
    local = to_datetime(instant, zone)
    if not local.fold:
        return instant + min(offset, _offset(instant - 1, zone)) if local.year > 1 else instant + offset
    repeated = ((local.replace(fold=0).utcoffset() or timedelta()) // timedelta(microseconds=1)) - offset
    moments = range(instant - repeated, instant + 1)
    turned = moments[bisect_left(moments, True, key=lambda moment: _offset(moment, zone) == offset)]
    return turned + offset + repeated - SECOND + 1 + (instant - turned) * (SECOND - 1) // repeated


class _Pool(dict[object, int]):
    """Numbers the values that come up again and again, so that each is written once."""

    def __missing__(self, value: object) -> int:
        self[value] = len(self)
        return self[value]


class Payload:
    def __init__(self, snapshot: Snapshot, graph: Graph) -> None:
        self._snapshot = snapshot
        self._graph = graph
        self._clock = RunClock(snapshot.runs)
        self._times: dict[datetime, int] = {}
        self._vaults = {each.path: each.vault for each in snapshot.entities.values() if each.path}

    def data(self) -> dict[str, Any]:
        snapshot, pool = self._snapshot, _Pool()
        facts = [self._fact(edge, pool) for edge in self._graph.edges]
        return {
            "zone": str(snapshot.zone),
            "now": wall_clock(snapshot.now, snapshot.zone),
            "hasPassages": snapshot.has_passages,
            "origins": ORIGINS,
            "trusted": _mask(snapshot.rules.trusted),
            "latin": {letter: anyascii(letter).strip("'") for letter in _NOT_ASCII},
            "runs": self._runs(),
            "nodes": list(map(self._node, self._graph.nodes)),
            "communities": communities(self._graph),
            "enclosed": snapshot.enclosed,
            "facts": facts,
            "pool": list(pool),
        }

    def evidence(self, quotes: bool) -> dict[str, Any]:
        """The sources of each fact, apart from the rest because only a click needs them."""
        pool = _Pool()

        def row(fact: Fact, source: Evidence) -> list[int]:
            subject = self._snapshot.entities[fact.subject_id]
            vault = subject.vault if subject.path == source.source else self._vaults.get(source.source)
            quote = source.quote if quotes else None
            line = source.line and (-source.line if source.line_is_old else source.line)
            cells = (source.origin, source.source, vault, line, self._time(source.said_at), quote)
            details = astuple(source.details)[:3] if quotes and source.details else None
            return [pool[cell] for cell in (*cells, details)]

        def rows(fact: Fact) -> list[list[Any]]:
            if support := self._snapshot.support.get(fact.id):
                return [
                    [*row(fact, each.evidence), *self._clock.span(each.recorded_at, each.replaced_at)]
                    for each in support
                    if each.holds
                ]
            return [row(fact, source) for source in fact.sources]

        facts = [edge.fact for edge in self._graph.edges]
        held: defaultdict[int, list[tuple[Fact, Evidence]]] = defaultdict(list)
        for fact in facts:
            for source in fact.sources:
                held[source.claim].append((fact, source))

        # Only a claim that holds up a fact of this page is named, so a shared page gives nothing away.
        places = {fact.id: place for place, fact in enumerate(facts)}
        enders: defaultdict[int, list[list[Any]]] = defaultdict(list)
        for stop in self._snapshot.stops:
            if stop.fact in places and stop.claim in held and (self._snapshot.runs or not stop.replaced_at):
                span = self._clock.span(stop.recorded_at, stop.replaced_at)
                versions = [fact.id for fact, _ in held[stop.claim]]
                enders[places[stop.fact]].append([*row(*held[stop.claim][-1]), *span, versions])

        def successors(fact: Fact, replaced_at: datetime) -> list[int]:
            """The later facts that its claims went into."""
            others = (other for source in fact.sources for other, _ in held[source.claim])
            return sorted({other.id for other in others if other.recorded_at >= replaced_at})

        return {
            "sources": list(map(rows, facts)),
            "endings": {place: row(fact, fact.ending) for place, fact in enumerate(facts) if fact.ending},
            "enders": enders,
            "successors": {
                place: successors(fact, fact.replaced_at)
                for place, fact in enumerate(facts)
                if fact.replaced_at
            },
            "plans": {place: fact.status for place, fact in enumerate(facts) if fact.status},
            "pool": list(pool),
        }

    def _runs(self) -> list[dict[str, Any]]:
        read: defaultdict[int, list[str]] = defaultdict(list)
        for run, path in self._snapshot.sources_read:
            read[run].append(PurePath(path).name)
        return [
            {"id": run.id, "command": run.command, "at": self._time(run.recorded_at), "read": read[run.id]}
            | {"added": run.added, "retired": run.retired, "undoes": run.undoes}
            for run in self._snapshot.runs
        ]

    def _time(self, when: datetime) -> int:
        if when not in self._times:
            self._times[when] = wall_clock(to_instant(when), self._snapshot.zone)
        return self._times[when]

    def _node(self, node: Node) -> dict[str, Any] | None:
        if node.kind == "value":
            return None
        fields: dict[str, Any] = {"kind": node.kind, "name": node.name, "latin": _in_latin([node.name])}
        if node.entity:
            entity = self._snapshot.entities[node.entity]
            fields |= {"entity": node.entity, "path": entity.path, "vault": entity.path and entity.vault}
            fields |= {"aliases": entity.aliases, "latin": _in_latin([node.name, *entity.aliases])}
            fields |= {"types": node.types, "typings": list(map(self._label, node.typings))}
            fields |= {"taggings": list(map(self._label, node.taggings))}
            fields["firstRun"] = self._clock.run_of(self._snapshot.first_named.get(node.entity, 0))
            fields["formerNames"] = [
                {
                    "until": until,
                    "name": name,
                    "path": path,
                    "aliases": aliases,
                    "latin": _in_latin([name, *aliases]),
                }
                for changed_at, name, path, aliases in self._snapshot.former_names.get(node.entity, ())
                if (until := self._clock.run_of(changed_at))
            ]
        return {key: value for key, value in fields.items() if value or key == "name"}

    def _label(self, label: Label) -> list[Any]:
        fact = label.fact
        times = (self._time(fact.valid_from), fact.valid_to and self._time(fact.valid_to))
        return [label.name, label.rank, *times, *self._span(fact)]

    def _span(self, fact: Fact) -> tuple[int, int | None]:
        replaced_at = to_instant(fact.replaced_at) if fact.replaced_at else None
        return self._clock.span(to_instant(fact.recorded_at), replaced_at)

    def _fact(self, edge: Edge, pool: _Pool) -> list[Any]:
        fact = edge.fact
        pooled = (
            fact.relation,
            None if fact.object_id else fact.object,
            edge.layer,
            self._time(fact.valid_from),
            fact.valid_to and self._time(fact.valid_to),
            fact.when,
            fact.space,
        )
        row: list[Any] = [fact.id, edge.subject, edge.object, *(pool[cell] for cell in pooled)]
        row.append(_mask(source.origin for source in fact.sources))
        row += self._span(fact)
        if support := self._snapshot.support.get(fact.id):
            stages = self._clock.stages(fact, support, self._snapshot.zone)
            row.append([[stage.run, stage.when, _mask(stage.origins)] for stage in stages])
        return row


def _mask(origins: Iterable[str]) -> int:
    return sum({1 << ORIGINS.index(origin) for origin in origins})


_READINGS = {letter: readings for letter, *readings in languages.groups("readings")}
_LONGEST_WITH_READINGS, _MOST_READINGS = 12, 8


def _in_latin(names: list[str]) -> list[str]:
    """Other spellings to search by, such as "kyiv" for Київ and "wangwei" for 王伟."""
    return sorted({spelling for name in names if not name.isascii() for spelling in _spellings(fold(name))})


def _spellings(name: str) -> set[str]:
    words = [sorted(romanizations(word)) for word in name.split()]
    systems = range(max(map(len, words), default=0))
    found = {" ".join(word[min(system, len(word) - 1)] for word in words) for system in systems}
    if len(name) <= _LONGEST_WITH_READINGS and not _READINGS.keys().isdisjoint(name):
        ways = product(*(_READINGS.get(letter, letter) for letter in name))
        found.update(anyascii("".join(way)).lower() for way in islice(ways, _MOST_READINGS))
    return found
