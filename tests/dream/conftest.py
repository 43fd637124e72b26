import pytest

from tests.dream.nights import write_diary
from tests.recall.scenes import write_vault


@pytest.fixture
def diary(tmp_path, memory):
    vault = write_diary(tmp_path / "vault")
    memory.import_(vault)
    return vault


@pytest.fixture
def with_notes(tmp_path, memory):
    """Imports some notes, and returns their vault."""

    def write(notes, edited="2025-06-01"):
        vault = write_vault(tmp_path / "vault", notes, edited)
        memory.import_(vault)
        return vault

    return write
