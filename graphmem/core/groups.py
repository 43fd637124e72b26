"""Things that have been merged: entities by id, relations by name."""

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)


class Groups(Generic[T]):
    """Each merge points one group at another. What was never merged is a group of one."""

    def __init__(self, merges: Iterable[tuple[T, T]] = ()) -> None:
        self._roots: dict[T, T] = {}
        self._members: dict[T, list[T]] = {}
        for merged, into in merges:
            self.merge(merged, into)

    def merge(self, merged: T, into: T) -> None:
        old, root = self.root(merged), self.root(into)
        if old != root:
            moved = self._members.pop(old, [old])
            self._members.setdefault(root, [root]).extend(moved)
            self._roots.update(dict.fromkeys(moved, root))

    def root(self, member: T) -> T:
        return self._roots.get(member, member)

    def members(self, member: T) -> list[T]:
        """The whole group, its root first."""
        return self._members.get(self.root(member)) or [member]

    def differences(self, other: "Groups[T]") -> set[T]:
        """Everything whose group is not the same in both."""
        moved = [key for key in self._roots.keys() | other._roots.keys() if self.root(key) != other.root(key)]
        return {*moved, *map(self.root, moved), *map(other.root, moved)}
