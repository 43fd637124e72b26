"""The command line. Nothing heavy is imported until a command runs."""

from graphmem.commands import (
    agents,
    asking,
    consolidating,
    dreaming,
    editing,
    embedding,
    erasing,
    importing,
    keeping,
    overview,
    recalling,
    scheduling,
    viewing,
)
from graphmem.commands.app import cli as cli
from graphmem.commands.app import main as main

__all__ = [
    "agents",
    "asking",
    "cli",
    "consolidating",
    "dreaming",
    "editing",
    "embedding",
    "erasing",
    "importing",
    "keeping",
    "main",
    "overview",
    "recalling",
    "scheduling",
    "viewing",
]
