import re

import pytest
from starlette.routing import Mount, Route

from graphmem.server.owner_keys import Door
from graphmem.server.page_door import ROUTES
from graphmem.server.running import app_of
from graphmem.server.tokens import Grant, Tokens
from tests.agents.scene import NOTES, write_vault
from tests.server.scene import serving


@pytest.fixture
def vault(tmp_path, memory):
    memory.import_(write_vault(tmp_path / "vault", NOTES))


@pytest.fixture
def server(db):
    with serving(db) as running:
        yield running


@pytest.fixture
def paths(memory, db):
    """Every path of the app that `serve` runs, but the agents'."""
    door = Door("http://127.0.0.1:1/", None, None)
    *routes, agents = app_of(memory, Tokens(db), Grant("shared", "agent"), door, []).routes
    assert isinstance(agents, Mount)
    assert all(isinstance(route, Route) for route in routes)
    assert {route.path for route in routes} >= {route.path for route in ROUTES}
    return sorted({re.sub(r"\{.*?\}", "1", route.path) for route in routes})


@pytest.fixture
def token_for(cli):
    return lambda space, *options: cli("token", "add", space, "--space", space, "--json", *options).json[
        "token"
    ]
