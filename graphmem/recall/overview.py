"""The store at a glance: its totals and its vocabulary."""

from pathlib import Path

from graphmem.core.checks import checked_relation
from graphmem.core.results import RelationInfo, SourceInfo, Status
from graphmem.core.vocabulary import EVERYDAY_RELATIONS
from graphmem.store import conflicts, dreams, runs, whereabouts
from graphmem.store.extraction import count_pending
from graphmem.store.facts import FactFilter, count_by_relation
from graphmem.store.migrate import FORMAT_VERSION
from graphmem.store.sources import known_sources
from graphmem.store.view import View


def status(view: View, path: Path) -> Status:
    owner = view.rules.owner
    return Status(
        store=str(path),
        format_version=FORMAT_VERSION,
        size=path.stat().st_size,
        tz=str(view.zone),
        trusted=list(view.rules.trusted),
        owner=view.names.namings([owner])[owner].title if owner else None,
        pending=count_pending(view),
        conflicts=conflicts.count_waiting(view),
        spaces=runs.spaces_in_use(view),
        sources=[SourceInfo(source.format, source.path, source.space) for source in known_sources(view)],
        last_dream=dreams.last_good(view),
        failed_dream=dreams.last_if_failed(view),
        warnings=whereabouts.all_warnings(path),
        **runs.totals(view),
    )


def relations(view: View, name: str | None) -> list[RelationInfo]:
    """One relation, or all that are in use, declared or built in, the most used first."""
    rules = view.rules
    counts = count_by_relation(view, FactFilter())
    declared = rules.declared if view.scope.space is None else {}
    names = [checked_relation(name)] if name is not None else [*counts, *declared, *EVERYDAY_RELATIONS]
    found = []
    for root in set(map(rules.relations.root, names)):
        kind, giver = next(rules.kinds_given(root), ("many", "default"))
        found.append(
            RelationInfo(root, kind, giver, sorted(rules.relations.members(root)[1:]), counts.get(root, 0))
        )
    return sorted(found, key=lambda relation: (-relation.facts, relation.name))
