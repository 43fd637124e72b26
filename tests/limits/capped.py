"""Imports paths in turn under a cap on memory, and prints what they skipped and warned of.

python capped.py STORE MEGABYTES LOWER_LIMITS PATH...
"""

import json
import resource
import sys
from pathlib import Path

import sqlmodel  # noqa: F401 - loaded first, so that the cap is on the work alone

import graphmem.importing.importer  # noqa: F401
from graphmem import Memory
from graphmem.core import limits
from graphmem.store import steps
from graphmem.text.decoding import decode

decode("chardet loads its models at the first text that is not ASCII: é".encode())
store, megabytes, lowered, *paths = sys.argv[1:]
vars(limits).update(json.loads(lowered))
steps.STEP_SECONDS = 600  # or the machine's speed decides whether a commit falls on a reader's peak
with Memory(store, tz="UTC") as memory:
    taken = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (taken + int(megabytes) * limits.MB,) * 2)
    results = [memory.import_(path) for path in paths]
print(json.dumps([(skip.where, skip.why) for each in results for skip in each.skipped + each.warnings]))
