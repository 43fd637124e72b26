"""Bringing the stored facts in line with the ledger, one key at a time."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter

from graphmem.core.claims import Conflict as Loss
from graphmem.core.claims import ObjectKey, Spell
from graphmem.core.dates import FOREVER, Instant
from graphmem.core.timeline import derive
from graphmem.core.vocabulary import SHARED
from graphmem.store.claims import live_claims, live_claims_by_relation
from graphmem.store.database import as_list
from graphmem.store.rules import Rules
from graphmem.store.tables import Conflict, Fact, Support
from graphmem.store.view import View

Key = tuple[str, int, str]
"""Space, subject and relation."""

_Shape = tuple[ObjectKey, Instant, Instant]
_Role = tuple[int, int, str | None, str | None]

_OF_KEY = "space = ? AND subject_id = ? AND relation = ?"
_STORED = """
    SELECT f.id, coalesce(f.object_id, f.value_key), f.valid_from, f.valid_to,
           s.id, s.claim_id, s.holds, s.starts, s.stops
    FROM fact f JOIN support s ON s.fact_id = f.id AND s.replaced_at IS NULL
    WHERE f.space = ? AND f.subject_id = ? AND f.relation = ? AND f.replaced_at IS NULL
"""


@dataclass
class Changes:
    """Facts by id. One that was cut short is listed as its new row, and one that is gone as its old row."""

    added: list[int] = field(default_factory=list)
    retired: list[int] = field(default_factory=list)


class Deriver:
    def __init__(self, view: View, stamp: Instant) -> None:
        self._view = view
        self._database = view.database
        self._stamp = stamp
        self.changes = Changes()

    def derive(self, keys: Iterable[Key], first_new_entity: int) -> None:
        """Derive each key once. Subjects from `first_new_entity` on are known to have no facts yet."""
        rules = self._view.rules
        rooted = set()
        for key in keys:
            space, subject, relation = key
            root = (space, rules.entities(space).root(subject), rules.relations.root(relation))
            if root != key:  # what it had before it was merged must go
                self._store(key, [], [], is_new=False)
            rooted.add(root)
        for (space, subject), own_keys in groupby(sorted(rooted), itemgetter(0, 1)):
            is_new = subject >= first_new_entity
            loaded = live_claims_by_relation(self._view, space, subject) if is_new else {}
            for key in own_keys:
                claims = loaded.get(key[2], []) if is_new else live_claims(self._view, *key)
                self._store(key, *derive(claims, rules.kind(key[2], space), rules.trusted), is_new)

    def _store(self, key: Key, spells: list[Spell], conflicts: list[Loss], is_new: bool) -> None:
        old = {} if is_new else self._stored(key)
        fresh: dict[_Shape, int] = {}
        for spell in spells:
            shape = (spell.object, spell.start.at, spell.stop.at if spell.stop else FOREVER)
            if shape in old:
                fact, roles = old.pop(shape)
            else:
                fact, roles = fresh.setdefault(shape, self._insert(key, spell)), {}
            self._support(fact, spell, roles)
        for fact, roles in old.values():
            self._replace("fact", [fact])
            self._replace("support", roles.values())
        if old:
            self._count(fresh, {shape: fact for shape, (fact, _) in old.items()})
        else:
            self.changes.added += fresh.values()

        if not is_new:
            self._database.execute(f"DELETE FROM conflict WHERE {_OF_KEY}", key)
        space, subject, relation = key
        for claim, winner, reason in conflicts:
            self._database.insert(
                Conflict,
                space=space,
                subject_id=subject,
                relation=relation,
                claim_id=claim,
                winner_id=winner,
                reason=reason,
            )

    def _stored(self, key: Key) -> dict[_Shape, tuple[int, dict[_Role, int]]]:
        facts: dict[_Shape, tuple[int, dict[_Role, int]]] = {}
        for fact, target, start, stop, support, *role in self._database.execute(_STORED, key):
            shape = (target, start, FOREVER if stop is None else stop)
            facts.setdefault(shape, (fact, {}))[1][tuple(role)] = support
        return facts

    def _insert(self, key: Key, spell: Spell) -> int:
        space, subject, relation = key
        row = {"space": space, "subject_id": subject, "relation": relation, "recorded_at": self._stamp}
        if isinstance(spell.object, str):
            row["value"], row["value_key"] = spell.name, spell.object
        else:
            row["object_id"] = spell.object
        row["valid_from"] = spell.start.at
        if spell.stop:
            row["valid_to"] = spell.stop.at
        return self._database.insert_row(Fact, row)

    def _support(self, fact: int, spell: Spell, stored: dict[_Role, int]) -> None:
        start, stop = spell.start, spell.stop
        holders = set(spell.claims)
        for claim in sorted({*holders, start.claim, (stop or start).claim}):
            holds = claim in holders
            starts = start.mark if claim == start.claim else None
            stops = stop.mark if stop and claim == stop.claim else None
            if stored.pop((claim, holds, starts, stops), None) is None:
                row: dict[str, object] = {
                    "fact_id": fact,
                    "claim_id": claim,
                    "holds": int(holds),
                    "recorded_at": self._stamp,
                }
                if starts:
                    row["starts"] = starts
                if stops:
                    row["stops"] = stops
                self._database.insert_row(Support, row)
        if stored:
            self._replace("support", stored.values())

    def _replace(self, table: str, ids: Iterable[int]) -> None:
        self._database.execute_many(
            f"UPDATE {table} SET replaced_at = ? WHERE id = ?", ((self._stamp, row) for row in ids)
        )

    def _count(self, fresh: dict[_Shape, int], gone: dict[_Shape, int]) -> None:
        """A row that overlaps a replaced one of its object is the same fact, cut short or lengthened."""
        waiting: dict[ObjectKey, list[tuple[Instant, Instant, int]]] = {}
        for (target, start, stop), fact in sorted(gone.items(), key=lambda entry: -entry[0][1]):
            waiting.setdefault(target, []).append((start, stop, fact))
        for (target, start, stop), fact in fresh.items():
            olds = waiting.get(target, [])
            while olds and olds[-1][1] <= start:
                self.changes.retired.append(olds.pop()[2])
            old = olds.pop() if olds and olds[-1][0] < stop else None
            has_shrunk = old is not None and (stop, -start) < (old[1], -old[0])
            (self.changes.retired if has_shrunk else self.changes.added).append(fact)
        self.changes.retired += [fact for olds in waiting.values() for _, _, fact in olds]


def keys_touched_by(view: View, before: Rules) -> set[Key]:
    """The keys whose facts may differ now that the rules are no longer `before`."""
    after = view.rules
    spaces = {space for space, _, _ in before.merges + after.merges}
    entities = {
        entity for space in spaces for entity in before.entities(space).differences(after.entities(space))
    }
    named = {
        (name, space)
        for by_relation in (before.declared, before.proposed, after.declared, after.proposed)
        for name, given in by_relation.items()
        for space in (SHARED, *(space for space, _ in given))
    }
    relations = before.relations.differences(after.relations) | {
        synonym
        for name, space in named
        if before.kind(name, space) != after.kind(name, space)
        for synonym in after.relations.members(name)
    }
    listed = "IN (SELECT value FROM json_each(?))"
    searches: list[tuple[str, list[str]]] = []
    if set(before.trusted) != set(after.trusted):
        searches.append(("1", []))
    if entities:
        searches += [(f"{column} {listed}", [as_list(entities)]) for column in ("subject_id", "object_id")]
    if relations:
        searches.append((f"relation {listed}", [as_list(relations)]))
    return {
        key
        for condition, parameters in searches
        for table in ("claim", "fact")
        for key in view.database.execute(
            f"SELECT DISTINCT space, subject_id, relation FROM {table} WHERE {condition}", parameters
        )
    }
