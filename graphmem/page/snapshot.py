"""All that a page tells, read in one transaction."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from pathlib import Path
from typing import NamedTuple

from graphmem.core.dates import Instant
from graphmem.core.errors import InputError
from graphmem.core.names import fold, is_note
from graphmem.core.results import Fact, RunInfo
from graphmem.page import queries
from graphmem.page.sharing import Sharing
from graphmem.privacy.filter import PrivacyFilter
from graphmem.query.bookkeeping import unstated
from graphmem.store.facts import FactFilter, facts_by_id, find_facts
from graphmem.store.names import Naming
from graphmem.store.rules import TimelineRules
from graphmem.store.runs import list_runs
from graphmem.store.sources import vault_paths
from graphmem.store.view import View


class Enclosed(NamedTuple):
    name: str
    vault: str
    folder: str
    """Its path in that vault."""


def enclosed_folders(imported: Iterable[str]) -> Iterator[Enclosed]:
    """A page tells folders apart by name alone, so those that share one are left out."""
    folders = set(map(Path, imported))
    names = Counter(folder.name for folder in folders)
    for folder in sorted(folders):
        if folder.is_absolute() and names[folder.name] == 1:
            root = next(filter(_is_vault, (folder, *folder.parents)), folder)
            if root != folder:
                yield Enclosed(folder.name, root.name, folder.relative_to(root).as_posix())


def _is_vault(folder: Path) -> bool:
    with suppress(OSError):
        return (folder / ".obsidian").is_dir()
    return False


@dataclass(frozen=True, slots=True)
class Entity:
    name: str
    path: str | None
    vault: str | None
    """The name of its vault's folder, which is how Obsidian knows the vault."""
    aliases: list[str]
    is_private: bool


class FormerNames(NamedTuple):
    until: Instant
    """The record time at which they may have changed."""
    name: str
    path: str | None
    aliases: list[str]


@dataclass(slots=True)
class Snapshot:
    zone: tzinfo
    now: Instant
    rules: TimelineRules
    facts: list[Fact]
    entities: dict[int, Entity]
    focus: int | None
    has_passages: bool
    unstated: frozenset[str]
    stops: list[queries.Stop] = field(default_factory=list)
    runs: list[RunInfo] = field(default_factory=list)
    """In the order in which they ended. With all below, empty in a page to share."""
    support: dict[int, list[queries.Backing]] = field(default_factory=dict)
    former_names: dict[int, list[FormerNames]] = field(default_factory=dict)
    first_named: dict[int, Instant] = field(default_factory=dict)
    sources_read: list[tuple[int, str]] = field(default_factory=list)
    enclosed: list[Enclosed] = field(default_factory=list)


class Only(NamedTuple):
    """A part of the store: these facts, and these entities beside theirs."""

    facts: list[int]
    entities: Collection[int]


def take_snapshot(
    view: View, focus: str | None, sharing: Sharing | None, only: Only | None = None
) -> Snapshot:
    """A page to share has only what is believed now: a retracted fact is not for others to find."""
    if sharing:
        facts = sharing.facts(sorted(find_facts(view, FactFilter()), key=lambda fact: fact.id))
    else:
        facts = facts_by_id(view, only.facts if only else queries.every_fact_id(view), believed_only=False)
    entities = _entities(view, facts, sharing, only)
    centre = None
    if focus is not None:
        centre = next((each for each in view.names.group(focus) if each in entities), None)
        if centre is None:
            raise InputError(f'the page has nothing on "{focus}", so it cannot focus there')
    has_passages = not facts and queries.has_passages(view)
    snapshot = Snapshot(
        view.zone, view.now, view.rules, facts, entities, centre, has_passages, unstated(view)
    )
    snapshot.stops = queries.stops(view)
    if not sharing:
        snapshot.runs = sorted(list_runs(view), key=lambda run: run.recorded_at)
        snapshot.support = queries.changing_support(view, only and only.facts)
        snapshot.former_names = _former_names(view)
        snapshot.first_named = queries.first_named(view)
        snapshot.sources_read = queries.sources_read(view)
        vaults = {each.vault for each in entities.values() if each.path}
        paths = vault_paths(view).values()
        snapshot.enclosed = [each for each in enclosed_folders(paths) if each.name in vaults]
    return snapshot


def _entities(view: View, facts: list[Fact], sharing: Sharing | None, only: Only | None) -> dict[int, Entity]:
    """Those that the facts are about, and the notes that have no facts."""
    merged = view.names.merged
    wanted = {each for fact in facts for each in (fact.subject_id, fact.object_id) if each}
    notes = () if only else (merged.root(each.id) for each in view.names.everyone() if is_note(each.path))
    wanted.update(only.entities if only else notes)
    namings = view.names.namings(member for each in wanted for member in merged.members(each))
    vaults = {source: Path(path).name for source, path in vault_paths(view).items()}

    privacy = PrivacyFilter(view)

    def described(entity: int) -> Entity:
        group = [namings[member] for member in merged.members(entity)]
        own = namings[entity]
        vault = next((vaults.get(each.source_id) for each in group if each.source_id), None)
        return Entity(own.title, own.path, vault, _aliases(own, group), privacy.hides(entity))

    if not sharing:
        return {entity: described(entity) for entity in sorted(wanted)}
    return {each: _cleared(described(each), sharing) for each in sorted(wanted) if not sharing.hides(each)}


def _former_names(view: View) -> dict[int, list[FormerNames]]:
    """Oldest first. Entities that are merged share their aliases, so a change to one is a change to all."""
    found: dict[int, list[FormerNames]] = {}
    for until, before, changed in queries.renamings(view):
        merged = before.names.merged
        namings = before.names.namings(member for each in changed for member in merged.members(each))
        for entity, own in namings.items():
            group = [namings[member] for member in merged.members(entity) if member in namings]
            found.setdefault(entity, []).append(FormerNames(until, own.title, own.path, _aliases(own, group)))
    return found


def _aliases(own: Naming, group: list[Naming]) -> list[str]:
    names = {text for each in group for text in (each.title, *each.aliases.values())}
    return sorted(text for text in names if fold(text) != fold(own.title) and not text.startswith("#"))


def _cleared(entity: Entity, sharing: Sharing) -> Entity:
    return replace(
        entity,
        name=sharing.name(entity.name),
        path=entity.path and sharing.name(entity.path),
        aliases=list(map(sharing.name, entity.aliases)),
    )
