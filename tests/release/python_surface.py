"""The Python API: names at their module paths, and the objects that only `Memory` hands out."""

import ast
import dataclasses
import inspect
import os
import pkgutil
import typing
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import graphmem

WHOLE_MODULES = (
    "graphmem.core.consolidation",
    "graphmem.core.dreaming",
    "graphmem.core.erasure",
    "graphmem.core.errors",
    "graphmem.core.findings",
    "graphmem.core.keeping",
    "graphmem.core.overview",
    "graphmem.core.page",
    "graphmem.core.past",
    "graphmem.core.progress",
    "graphmem.core.recalled",
    "graphmem.core.results",
    "graphmem.core.reviewing",
)
SINGLE_NAMES = (
    "graphmem.core.date_text:When",
    "graphmem.core.dates:Period",
    "graphmem.core.placement:Rule",
    "graphmem.core.statements:Details",
    "graphmem.core.statements:Skip",
    "graphmem.core.vocabulary:Kind",
    "graphmem.memory:Memory",
    "graphmem.models.choice:ModelSettings",
    "graphmem.models.embedding:EmbeddingSettings",
    "graphmem.settings:ConsolidateSettings",
    "graphmem.settings:DreamSettings",
    "graphmem.settings:Settings",
    "graphmem.text.projects:Project",
)


def public_paths():
    """For a new record. A test takes the paths from the record, so that a name may be imported into place."""
    paths = list(SINGLE_NAMES)
    for module in WHOLE_MODULES:
        for node in ast.parse(inspect.getsource(pkgutil.resolve_name(module))).body:
            if isinstance(node, ast.ClassDef | ast.FunctionDef):
                paths.append(f"{module}:{node.name}")
            elif isinstance(node, ast.Assign):
                paths.append(f"{module}:{node.targets[0].id}")
    return sorted(path for path in paths if ":_" not in path)


def names(paths):
    found = {}
    for path in paths:
        with suppress(ImportError, AttributeError):
            found[path] = pkgutil.resolve_name(path)
    exported = [getattr(graphmem, name, None) for name in graphmem.__all__]
    return {
        "graphmem.__all__": [name for name in graphmem.__all__ if hasattr(graphmem, name)],
        **{
            path: described(thing) | ({"exported": True} if any(thing is each for each in exported) else {})
            for path, thing in found.items()
        },
    }


def objects(folder):
    """Nobody has to import these, so their modules and constructors are free to change."""
    with graphmem.Memory(folder / "objects.db", "UTC") as memory:
        memory.add("Olena", "knows", "Taras")
        schedule = memory.schedule(kind="systemd")
        with memory.lookups() as lookups:
            return {
                "Memory()": {"attributes": _attributes(memory)},
                "Memory.lookups()": _class(type(lookups)),
                "Memory.schedule()": _class(type(schedule)),
                "Memory.schedule().files[0]": _class(type(schedule.files[0])),
                "UnknownNameError()": {"attributes": _attributes(graphmem.UnknownNameError("no such name"))},
            }


def _attributes(instance):
    return [name for name in dir(instance) if name[0] != "_" and not _is_code(type(instance), name)]


def _is_code(cls, name):
    return callable(getattr(cls, name, None)) or hasattr(Exception, name)


def described(thing):
    if typing.get_origin(thing) is typing.Literal:
        return {"values": list(typing.get_args(thing))}
    if typing.get_origin(thing):
        return {"kind": "type alias"}
    if inspect.isclass(thing):
        has_own = inspect.isfunction(thing.__init__) or inspect.isfunction(thing.__new__)
        return _class(thing) | ({"parameters": _parameters(thing)} if has_own else {})
    if callable(thing):
        return {"kind": "function", "parameters": _parameters(thing)}
    return {"value": _written(thing)}


def _class(cls):
    is_dataclass = dataclasses.is_dataclass(cls)
    fields = [each.name for each in dataclasses.fields(cls)] if is_dataclass else getattr(cls, "_fields", ())
    own = (name for base in cls.__mro__ if base.__module__ != "builtins" for name in vars(base))
    members = {name for name in own if name[0] != "_" or name in ("__enter__", "__exit__")} - set(fields)
    found = {
        "bases": [base.__name__ for base in cls.__mro__[1:-1]],
        "fields": list(fields),
        "members": {name: _member(cls, name) for name in sorted(members)},
        "hashable": is_dataclass and cls.__hash__ is not None,
    }
    return {key: value for key, value in found.items() if value}


def _member(cls, name):
    member = inspect.getattr_static(cls, name)
    if isinstance(member, classmethod | staticmethod):
        return {"kind": "class method", "parameters": _parameters(getattr(cls, name))}
    if isinstance(member, property | cached_property) or not callable(member):
        return {"kind": "property"}
    return {"kind": "method"} | ({} if name[0] == "_" else {"parameters": _parameters(member, skip=1)})


def _parameters(function, skip=0):
    fields = dataclasses.fields(function) if dataclasses.is_dataclass(function) else ()
    factories = {each.name: each.default_factory for each in fields if callable(each.default_factory)}
    found = {}
    for position, each in enumerate(list(inspect.signature(function).parameters.values())[skip:]):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            found["*" if each.kind is each.VAR_POSITIONAL else "**"] = {}
            continue
        entry = found[each.name] = {}
        if each.kind is not each.KEYWORD_ONLY:
            entry["position"] = position
        if each.kind is not each.POSITIONAL_ONLY:
            entry["keyword"] = True
        if each.default is each.empty:
            entry["required"] = True
        else:
            entry["default"] = _written(factories[each.name]() if each.name in factories else each.default)
    return found


def _written(value):
    """As it would be on any machine, and after a type has gained a field."""
    if value is os.environ:
        return "os.environ"
    if isinstance(value, Path):
        return f"a path that ends in {value.parent.name}/{value.name}"
    if dataclasses.is_dataclass(value) and value == type(value)():
        return f"{type(value).__name__}()"
    return value.__name__ if inspect.isfunction(value) else repr(value)
