"""A released format's revision and fixtures are never edited. To change a table, add a revision."""

from hashlib import sha256
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RELEASED = {"0001": "caf2c940d922ff6b", "0002": "75e17b6760f77da8"}


def fingerprint(version):
    """Without carriage returns, which git may add on Windows, or files that a desktop leaves about."""
    [revision] = ROOT.glob(f"migrations/versions/{version}_*.py")
    fixtures = ROOT.glob(f"tests/fixtures/format-{version}/**/*")
    files = [revision, *(file for file in fixtures if file.suffix in (".db", ".json", ".jsonl", ".md"))]
    return sha256(b"".join(sorted(file.read_bytes().replace(b"\r", b"") for file in files))).hexdigest()[:16]


@pytest.mark.parametrize("version", RELEASED)
def test_it_is_as_it_was_released(version):
    assert fingerprint(version) == RELEASED[version]
