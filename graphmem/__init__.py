"""A temporal knowledge graph for Obsidian vaults and AI agents, in one SQLite file."""

from importlib import import_module
from typing import TYPE_CHECKING

from graphmem.core.errors import (
    DateError,
    GraphmemError,
    InputError,
    ModelError,
    NotFoundError,
    StoreError,
    UnknownNameError,
)

if TYPE_CHECKING:
    from graphmem.core.consolidation import ConsolidateResult
    from graphmem.core.dreaming import DreamResult
    from graphmem.core.erasure import EraseResult
    from graphmem.core.keeping import CheckResult
    from graphmem.core.results import Fact, Hit, RunResult
    from graphmem.memory import Memory
    from graphmem.settings import Settings

__all__ = [
    "CheckResult",
    "ConsolidateResult",
    "DateError",
    "DreamResult",
    "EraseResult",
    "Fact",
    "GraphmemError",
    "Hit",
    "InputError",
    "Memory",
    "ModelError",
    "NotFoundError",
    "RunResult",
    "Settings",
    "StoreError",
    "UnknownNameError",
]

# Loaded on first use, so that `graphmem --help` does not wait for SQLModel.
_MODULE_OF = {
    "CheckResult": "core.keeping",
    "ConsolidateResult": "core.consolidation",
    "DreamResult": "core.dreaming",
    "EraseResult": "core.erasure",
    "Fact": "core.results",
    "Hit": "core.results",
    "Memory": "memory",
    "RunResult": "core.results",
    "Settings": "settings",
}


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'graphmem' has no attribute {name!r}")
    return getattr(import_module(f"graphmem.{_MODULE_OF[name]}"), name)
