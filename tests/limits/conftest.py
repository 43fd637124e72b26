import json
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def capped_import(db):
    """Imports in a process that may grow by only so many MB, and returns each problem by its place."""
    if sys.platform != "linux":
        pytest.skip("only Linux enforces RLIMIT_AS")

    def run(*paths, megabytes=300, **lower_limits):
        script = Path(__file__).with_name("capped.py")
        command = [sys.executable, script, db, str(megabytes), json.dumps(lower_limits), *paths]
        done = subprocess.run(command, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stderr[-2000:]
        return dict(json.loads(done.stdout))

    return run
