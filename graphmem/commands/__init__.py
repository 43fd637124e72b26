"""The command line. Nothing heavy is imported until a command runs."""

from graphmem.commands import asking, consolidating, editing, importing, overview, recalling
from graphmem.commands.app import cli as cli
from graphmem.commands.app import main as main

__all__ = ["asking", "cli", "consolidating", "editing", "importing", "main", "overview", "recalling"]
