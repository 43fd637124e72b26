"""Origins, kinds of relation, and the everyday relations that every store knows."""

from typing import Literal

from graphmem import languages

Kind = Literal["one", "many", "event"]
KINDS: tuple[Kind, ...] = ("one", "many", "event")

ORIGINS = ("manual", "vault", "user", "calendar", "web", "agent", "inferred")
"""From the highest rank to the lowest."""

RANK = {origin: len(ORIGINS) - place for place, origin in enumerate(ORIGINS)}
TRUSTED_BY_DEFAULT = ("manual", "vault", "user", "calendar")

SHARED = "shared"
"""The default space, which every other space can read."""

ACCEPTED = "conflicts accept"
"""The source of a claim that the owner has said again, to settle its conflict."""

LINKS_TO = "links_to"
EMBEDS = "embeds"
TAGGED = "tagged"
LINK_RELATIONS = frozenset({LINKS_TO, EMBEDS, TAGGED})
"""Relations that a vault gives in bulk. Answers put stated facts ahead of them."""

OPEN_TASK = "open_task"
COMPLETED_TASK = "completed_task"
DONE_TASK = "done_task"
"""A tick with no date says that the task is done, not when it was, so it is a state and no event."""
BULK_RELATIONS = LINK_RELATIONS | {OPEN_TASK, COMPLETED_TASK, DONE_TASK}
"""What a note's body gives, as against its properties and fields."""

MAY_RELATE_TO = "may_relate_to"
ATTENTION = "attention_in_notes"
DREAM_RELATIONS = frozenset({MAY_RELATE_TO, ATTENTION})
"""What a dream stores its insights under. They are never offered to the consolidator."""

NO_LONGER = "no_longer_"
"""Begins the relation of an event that stands for the end of something which was never known to hold."""

CONSTITUTIONS = languages.words("constitutions")
"""The folded names of a note that sets out someone's principles."""

YES = languages.words("yes") | {"true", "on", "1"}
"""The folded values that switch a property on."""

# A relation is `one` only where a second value nearly always replaces the first.
# Stored facts and the keys of cached replies depend on this table and its order, so no `Language` adds to it.
_EVERYDAY: dict[Kind, str] = {
    "one": """
        lives_in born_in born_on birthday age married_to reports_to job_title status stage priority
        deadline scheduled_for stars weight price salary
        статус пріоритет приоритет дедлайн живе_в живет_в живёт_в 状态 优先级 截止日期 住在
    """,
    "many": """
        links_to embeds tagged open_task knows friend_of parent_of child_of sibling_of works_at works_on
        studies_at member_of part_of owns uses likes dislikes prefers speaks allergic_to owes plans_to
    """,
    "event": """
        completed_task met visited attended bought sold decided finished spilled revealed_ending_of
        took_place held_at
    """,
}

EVERYDAY_RELATIONS: dict[str, Kind] = {
    name: kind for kind, names in _EVERYDAY.items() for name in names.split()
}


def weaker(first: str, second: str) -> str:
    """The origin of lower rank."""
    return min(first, second, key=RANK.__getitem__)
