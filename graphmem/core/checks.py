"""Checks on what people, files and agents hand in."""

from graphmem.core.errors import InputError
from graphmem.core.names import fold, relation_name, storable, tidy
from graphmem.core.vocabulary import KINDS, ORIGINS, Kind


def checked_name(text: str, what: str) -> str:
    name = tidy(storable(text))
    if not name:
        raise InputError(f"the {what} is empty")
    return name


def checked_relation(text: str) -> str:
    name = relation_name(storable(text))
    if not name:
        raise InputError(f'the relation "{text}" has no letters; write it like lives_in')
    return name


def checked_kind(text: str) -> Kind:
    for kind in KINDS:
        if fold(text) == kind:
            return kind
    raise InputError(f'unknown kind "{text}"; use one of: {", ".join(KINDS)}')


def checked_origin(text: str) -> str:
    if fold(text) not in ORIGINS:
        raise InputError(f'unknown origin "{text}"; use one of: {", ".join(ORIGINS)}')
    return fold(text)


def checked_space(text: str) -> str:
    return fold(checked_name(text, "name of the space"))
