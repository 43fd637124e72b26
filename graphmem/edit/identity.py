"""Saying which names are one entity, which relations are one, and whose word counts."""

from collections.abc import Iterable

from graphmem.core.checks import checked_kind, checked_name, checked_origin, checked_relation
from graphmem.core.errors import InputError
from graphmem.core.names import fold
from graphmem.core.vocabulary import ORIGINS, SHARED
from graphmem.store.conflicts import distinct_pairs, guessed_merges
from graphmem.store.ledger import Ledger
from graphmem.store.name_directory import OWNER_WORDS
from graphmem.store.names import Naming
from graphmem.store.store import Run


def alias(run: Run, name: str, other_name: str, remove: bool) -> None:
    other_name = checked_name(other_name, "alias")
    with run.write(create=False) as ledger, ledger.unfiltered():
        names = ledger.view.within(run.store.space).names
        entity = names.find(name)
        if remove:
            if (fold(other_name), None) not in entity.aliases:
                raise InputError(
                    f'"{other_name}" was not given to {entity.title} by `alias`; edit its note instead'
                )
            ledger.name(entity.id, "unalias", other_name, run.space)
            return
        for holder in names.matches(other_name):
            if names.merged.root(holder.id) != names.merged.root(entity.id):
                raise InputError(
                    f'"{other_name}" already names {holder.path or holder.title}; `merge` makes them one'
                )
        ledger.name(entity.id, "alias", other_name, _space_of(run, entity))


def merge(run: Run, name: str, into: str) -> None:
    with run.write(create=False) as ledger:
        names = ledger.view.within(run.store.space).names
        merge_entities(run, ledger, names.find(name), names.find(into))


def merge_entities(run: Run, ledger: Ledger, merged: Naming, into: Naming) -> None:
    """The result keeps the second one's name, unless only the first is a note."""
    view = ledger.view.within(run.store.space)
    roots = frozenset(view.names.merged.root(entity.id) for entity in (merged, into))
    if len(roots) == 1:
        raise InputError(f"{merged.title} and {into.title} are already one entity")
    if roots in distinct_pairs(view):
        raise InputError(
            f"{merged.title} and {into.title} were declared distinct; undo that run to merge them"
        )
    if merged.path and not into.path:
        merged, into = into, merged
    ledger.decide_pair("merge", merged.id, into.id, _space_of(run, merged, into))


def distinct(run: Run, name: str, other_name: str) -> None:
    """It also takes back a dream's merge of the two, which would otherwise cost undoing the whole night."""
    with run.write(create=False) as ledger:
        view = ledger.view.within(run.store.space)
        first, second = view.names.find(name), view.names.find(other_name)
        if first.id != second.id and view.names.merged.root(first.id) == view.names.merged.root(second.id):
            guessed = [each for each in guessed_merges(view, first.id) if each[0] in (first.id, second.id)]
            for merged, into, space in guessed:
                if run.store.space in (None, space):
                    ledger.part(merged, into, space)
        names = ledger.view.within(run.store.space).names
        if names.merged.root(first.id) == names.merged.root(second.id):
            raise InputError(
                f'"{name}" and "{other_name}" are one entity; undo the run that made them one first'
            )
        ledger.decide_pair("distinct", first.id, second.id, _space_of(run, first, second))


def _space_of(run: Run, *entities: Naming) -> str:
    """What the owner says about an entity that only one private space knows stays in that space."""
    private = [min(entity.spaces) for entity in entities if run.space not in entity.spaces]
    return run.store.space or next(iter(private), run.space)


def _refuse_in_private(run: Run, what: str) -> None:
    if run.space != SHARED:
        raise InputError(f"{what} hold for every space, so they cannot be set from a private one")


def set_owner(run: Run, name: str) -> None:
    """Whatever was said about "me" before the owner had a name becomes the owner's."""
    name = checked_name(name, "name")
    _refuse_in_private(run, "the owner's names")
    with run.write() as ledger, ledger.unfiltered():
        owner = ledger.entity(name, run.space)
        if ledger.view.rules.owner is None:
            found = (naming for word in OWNER_WORDS for naming in ledger.view.names.matches(word))
            unnamed = {
                naming.id for naming in found if not naming.was_file and fold(naming.title) in OWNER_WORDS
            }
            for entity in sorted(unnamed):
                ledger.decide_pair("merge", entity, owner, run.space)
        ledger.put_setting("owner", str(owner))


def declare_relation(run: Run, name: str, kind: str | None, same_as: str | None) -> None:
    name, declared = checked_relation(name), checked_kind(kind) if kind else None
    synonym = checked_relation(same_as) if same_as else None
    if not (declared or synonym):
        raise InputError("give the relation a kind, or another relation that it is the same as")
    if synonym:
        _refuse_in_private(run, "a relation's synonyms")
    with run.write() as ledger, ledger.unfiltered():
        if synonym:
            ledger.declare(name, run.space, same_as=synonym)
        if declared:
            ledger.declare(ledger.view.rules.relations.root(name), run.space, declared)


def settle_synonyms(run: Run, ledger: Ledger, name: str, other: str, are_same: bool) -> None:
    _refuse_in_private(run, "a relation's synonyms")
    if are_same:
        ledger.declare(name, run.space, same_as=other)
    else:
        ledger.append("relation", name=name, space=run.space, distinct_from=other, proposed=False)


def trust(run: Run, origins: Iterable[str]) -> None:
    chosen = set(map(checked_origin, origins))
    if not chosen:
        raise InputError("name at least one origin to trust")
    _refuse_in_private(run, "the trusted origins")
    with run.write() as ledger:
        ledger.put_setting("trusted", " ".join(origin for origin in ORIGINS if origin in chosen))
