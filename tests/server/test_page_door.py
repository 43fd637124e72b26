"""The owner's door. The routes are those of the app itself, so one that is added later is tried too."""

import json
import os
import re
import signal
import socket
import stat
import subprocess
import sys
import time
from types import SimpleNamespace
from urllib.parse import parse_qs

import httpx2
import pytest

import graphmem
from graphmem.server import running
from graphmem.server.owner_keys import LINK_MINUTES, Door, OwnerKeys, doors_folder, open_doors
from graphmem.server.page_door import ROUTES
from graphmem.server.tokens import Tokens
from tests.server.scene import ROOT, bearer, serving

SECRET = "Zanzibar"
OPEN_TO_ALL = {("GET", "/"), ("HEAD", "/"), ("POST", "/api/sign-in")}
METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")


def code_in(link):
    return parse_qs(link.partition("#")[2])["link"][0]


def client_of(address):
    return httpx2.Client(base_url=address, trust_env=False, timeout=120)


def signed_in(door):
    with client_of(door.address) as http:
        return http.post("/api/sign-in", json={"link": code_in(door.link())}).json()["token"]


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    db = tmp_path_factory.mktemp("door") / "memory.db"
    settings = db.with_name("settings.toml")
    settings.touch()
    with graphmem.Memory(db, tz="UTC", settings=graphmem.Settings.load(settings)) as memory:
        memory.add("Olena", "lives_in", SECRET, quote=f"I moved to {SECRET}")
        agents = ["from-the-environment", Tokens(db).default(), Tokens(db).add("named", "shared", "manual")]
        with serving(db, "--config", settings, GRAPHMEM_TOKEN=agents[0]) as server:
            (door,) = open_doors(db)
            with client_of(door.address) as http:
                owner = signed_in(door)
                yield SimpleNamespace(
                    memory=memory, server=server, door=door, http=http, agents=agents, owner=owner
                )


def knock(scene, paths, headers):
    """The status of each method on each path. No answer may tell anything, and the store must not change."""
    before, statuses = scene.memory.runs(), {}
    for path in paths:
        for method in METHODS:
            answer = scene.http.request(method, path, headers=headers, json={"run": 1, "fact": 1})
            assert SECRET not in answer.text
            assert "set-cookie" not in answer.headers
            assert not any(name.startswith("access-control-") for name in answer.headers)
            statuses[method, path] = answer.status_code
    assert scene.memory.runs() == before
    return statuses


def test_the_owners_token_reads(scene):
    assert SECRET in scene.http.get("/api/graph", headers=bearer(scene.owner)).text


def test_with_no_token_or_a_wrong_one_every_route_is_shut(scene, paths):
    owner = scene.owner
    wrong = [bearer(owner[:-1]), bearer(code_in(scene.door.link())), bearer(scene.door.key)]
    for headers in ({}, *wrong, {"Authorization": f"Basic {owner}"}, {"Cookie": f"token={owner}"}):
        statuses = knock(scene, paths, headers)
        assert {key for key, status in statuses.items() if status != 401} <= OPEN_TO_ALL
        assert statuses["POST", "/api/sign-in"] == 401


def test_no_agents_token_opens_any_route(scene, paths):
    for token in scene.agents:
        statuses = knock(scene, paths, bearer(token))
        assert {key for key, status in statuses.items() if status not in (401, 404)} <= OPEN_TO_ALL
        assert {statuses[route.method, route.path] for route in ROUTES} == {401}
        assert scene.http.post("/api/sign-in", json={"link": token}).status_code == 401


def test_a_foreign_host_or_origin_is_refused_even_with_the_owners_token(scene, paths):
    other = scene.door.port ^ 1
    for header, value, status in [
        ("Host", f"foreign.example:{scene.door.port}", 421),
        ("Origin", "https://foreign.example", 403),
        ("Origin", f"http://127.0.0.1:{other}", 403),
        ("Origin", "null", 403),
    ]:
        assert set(knock(scene, [*paths, "/mcp"], bearer(scene.owner) | {header: value}).values()) == {status}


def test_the_owners_token_is_no_good_at_mcp(scene):
    assert scene.server.request(bearer(scene.owner)).status_code == 401


def test_nothing_may_be_cached_or_framed(scene, paths):
    for path in paths:
        for headers in ({}, bearer(scene.owner), {"Origin": "null"}):
            told = scene.http.get(path, headers=headers).headers
            assert (told["cache-control"], told["x-content-type-options"]) == ("no-store", "nosniff")
            assert told["content-security-policy"].startswith("default-src 'none'; ")
            assert "frame-ancestors 'none'" in told["content-security-policy"]
            assert "unsafe" not in told["content-security-policy"]


def test_a_link_works_once_and_nothing_secret_is_printed_or_kept(scene):
    code = code_in(scene.door.link())
    sign_in = lambda **headers: scene.http.post("/api/sign-in", json={"link": code}, headers=headers)  # noqa: E731
    assert [sign_in(origin="null").status_code, sign_in().status_code, sign_in().status_code] == [
        403,
        200,
        401,
    ]
    folder = doors_folder(scene.memory.path_of_store)
    printed = scene.server.log + str(scene.server.announced)
    assert not any(secret in printed for secret in (code, scene.owner, scene.door.key, "link="))
    assert not any(scene.owner in file.read_text() for file in folder.glob("*.json"))
    modes = {stat.S_IMODE(each.stat().st_mode) & 0o77 for each in (folder, *folder.iterdir())}
    assert os.name != "posix" or modes == {0}


def test_a_link_expires_and_fits_only_its_own_server():
    door, other = (Door("http://127.0.0.1:1/", None, None) for _ in range(2))
    code = code_in(door.link())
    expiry, _, rest = code.partition(".")
    assert OwnerKeys(door, lambda: time.time() + 60 * LINK_MINUTES + 1).token_for(code) is None
    for wrong in (code_in(other.link()), f"{int(expiry) + 999}.{rest}", code[:-1], f"{code}0", "", "ключ"):
        assert OwnerKeys(door).token_for(wrong) is None
    assert OwnerKeys(door).token_for(code)


@pytest.mark.parametrize(
    ("path", "told"),
    [
        ("/api/graph/news", "since: Field required"),
        ("/api/graph/news?since=yesterday", "is no revision"),
        ("/api/graph/around?fact=one", "fact: Input should be"),
        (f"/api/graph/around?fact={10**30}", "fact: Input should be"),
        ("/api/graph?space=other", "space: Extra inputs"),
    ],
)
def test_a_bad_query_is_told_plainly(scene, path, told):
    answer = scene.http.get(path, headers=bearer(scene.owner))
    assert answer.status_code == 400
    assert told in answer.json()["error"]


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("text/plain", "{}"),
        ("application/json", "[]"),
        ("application/json", "{"),
        ("application/json", "[" * 100_000),
        ("application/json", " " * 1_000_001),
    ],
    ids=["form", "list", "cut", "deep", "large"],
)
def test_a_bad_body_is_refused_by_every_route(scene, kind, body):
    for path in ("/api/sign-in", *(route.path for route in ROUTES if route.method == "POST")):
        answer = scene.http.post(path, content=body, headers=bearer(scene.owner) | {"Content-Type": kind})
        assert answer.status_code == 400
        assert "the body" in answer.json()["error"]


def test_viz_live_gives_a_new_link_to_a_server_that_is_running(scene, cli, monkeypatch):
    monkeypatch.setattr("graphmem.commands.viewing._has_display", lambda: True)
    monkeypatch.setattr("graphmem.commands.viewing._open", (opened := []).append)
    options = ["--db", scene.memory.path_of_store, "--json", "--at", "May 2023", "--focus", "olena"]
    link = cli("viz", "--live", *options).json["link"]
    assert link.startswith(f"{scene.door.address}#link=")
    assert parse_qs(link.partition("#")[2])["at"] == ["2023-05"]
    forwarded = re.search(r"url=([^&\"]*)", opened[0].read_text())[1]
    for each in (link, forwarded):
        assert scene.http.post("/api/sign-in", json={"link": code_in(each)}).json() == {"token": scene.owner}


def test_viz_live_starts_a_server_that_is_held_to_its_space(db, memory):
    for space in ("shared", "hermes", "waku"):
        memory.confined(space).add("Olena", "owns", f"the {space} kite")
    command = [
        sys.executable,
        "-m",
        "graphmem",
        "--db",
        db,
        "--space",
        "waku",
        "viz",
        "--live",
        "--port",
        "0",
    ]
    no_display = os.environ | {"DISPLAY": "", "WAYLAND_DISPLAY": "", "SSH_CONNECTION": "1"}
    with subprocess.Popen([*command, "--json"], stdout=subprocess.PIPE, cwd=ROOT, env=no_display) as process:
        try:
            printed = json.loads(process.stdout.readline())
            assert printed["page"].startswith("http://127.0.0.1:")
            with client_of(printed["page"]) as http:
                token = http.post("/api/sign-in", json={"link": code_in(printed["link"])}).json()["token"]
                http.headers.update(bearer(token))
                since = http.get("/api/graph/first").json()["revision"]
                for space in ("hermes", "waku"):
                    memory.confined(space).add("Olena", "owns", f"the {space} drum")
                for path in ("", "/first", f"/news?since={since}", "/around?name=Olena&fact=2&entity=3"):
                    told = http.get(f"/api/graph{path}").text
                    assert ("waku kite" in told, "hermes" in told) == (True, False)
        finally:
            process.kill()
    assert open_doors(db) == []
    assert list(doors_folder(db).iterdir()) == []


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_to_stop_leaves_no_key_behind(db, name):
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may run under nohup
    try:
        with serving(db) as server:
            assert list(doors_folder(db).glob("*.json"))
            server.process.send_signal(getattr(signal, name))
            assert (server.process.wait(120), server.log) == (0, "")
    finally:
        signal.signal(signal.SIGHUP, before)
    assert list(doors_folder(db).iterdir()) == []


def test_the_next_port_is_taken_if_the_usual_one_is_busy():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        with running._listening("127.0.0.1", port, 0) as listener:
            assert listener.getsockname()[1] != port


@pytest.mark.parametrize(
    ("options", "told"),
    [
        (["--live", "--no-quotes"], "writes no file"),
        (["--live", "--out", "graph.html"], "writes no file"),
        (["--port", "0"], "goes with --live"),
        (["--live", "--port", "0", "--at", "some day"], "some day"),
        (["--live", "--port", "0", "--focus", "Nobody"], "Nobody"),
    ],
)
def test_bad_options_start_nothing(cli, db, options, told):
    code, out, err = cli("viz", *options)
    assert (bool(code), out, db.exists()) == (True, "", False)
    assert told in err
