import pytest

from graphmem.agents.tools import Tools
from tests.agents.scene import NOTES, write_vault


@pytest.fixture
def vault(tmp_path, memory):
    """A small vault with a private note and a secret in it, imported."""
    folder = write_vault(tmp_path / "vault", NOTES)
    memory.import_(folder)
    return folder


@pytest.fixture
def tools(memory):
    with Tools(memory) as opened:
        yield opened
