"""The keys that `--json` prints, found by running every command."""

import json
import os
import shlex
import shutil
import sqlite3
import threading
from contextlib import chdir, closing, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from unittest import mock

from tests.release.command_surface import run

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format-0001"
NOTES = {
    "Olena.md": "---\ntype: person\naliases: [Олена]\n---\nOlena paints harbours. #art\n\n"
    "lives_in:: [[Kyiv]] (from 2015 to 2023-04)\n\nlives_in:: [[Lisbon]] (from 2023-05)\n\n"
    "works_at:: [[Acme]] (from 2024)\n\nknows:: [[Taras]] (from 2010)\n",
    "Taras.md": "knows:: [[Olena]] (from 2010)\n\n- [ ] Return the drill 📅 2025-02-01\n",
    "Broken.md": "---\nstatus: [unclosed\n---\nIts properties cannot be read.\n",
}
CLAIMS = '{"subject": "Taras", "relation": "lives_in", "object": "Lviv", "from": "2015"}\nnot JSON\n'


@contextmanager
def model_server():
    """A loopback server that embeds anything and refuses the rest. Yields its URL and the headers sent."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            seen.append(str(self.headers))
            embeds = self.path.endswith("embeddings")
            vectors = [{"index": n, "embedding": [1.0, len(t)]} for n, t in enumerate(asked.get("input", ()))]
            body = json.dumps({"data": vectors} if embeds else {"error": {"message": "bad key"}}).encode()
            self.send_response(200 if embeds else 401)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server, mock.patch.dict(os.environ, no_proxy="127.0.0.1"):
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", seen
        finally:
            server.shutdown()


def note_keys(value, into, where="$"):
    """Gathers the keys of each object in a JSON value, by the object's place. An id is no such key."""
    if isinstance(value, dict):
        value = {key: inner for key, inner in value.items() if not key.isdecimal()}
        into[where] = list(dict.fromkeys([*into.get(where, ()), *value]))
        for key, inner in value.items():
            note_keys(inner, into, f"{where}.{key}")
    elif isinstance(value, list):
        for inner in value:
            note_keys(inner, into, f"{where}[]")
    return into


def write_vault(folder):
    folder.mkdir()
    for name, text in NOTES.items():
        (folder / name).write_text(text, encoding="utf-8")
        os.utime(folder / name, (1_735_689_600, 1_735_689_600))  # 2025-01-01
    return folder


def json_keys(folder):
    found = {}

    def ask(line, db="memory.db", code=0):
        words = shlex.split(line)
        exit_code, out, err = run("--db", folder / db, "--tz", "UTC", "--json", *words)
        assert exit_code == code, f"graphmem {line}: {err}"
        answer = json.loads(out)
        note_keys(answer, found.setdefault(words[0], {}))
        return answer

    with chdir(folder):
        for scene in SCENES:
            scene(ask)
    return dict(sorted(found.items()))


def _writing(ask):
    write_vault(Path("vault"))
    Path("claims.jsonl").write_text(CLAIMS)
    ask("import vault --no-history")
    ask("import claims.jsonl --format claims")
    ask("owner Olena")
    ask("add Taras lives_in Odesa --from 2022-06 --quote 'moved to Odesa'")
    for city in ("Berlin", "Paris", "Rome"):
        ask(f"add Olena lives_in {city} --origin agent")
    first, second, *_ = ask("conflicts")
    ask(f"conflicts dismiss {first['id']}")
    ask(f"undo {ask('conflicts accept ' + second['id'])['run']}")
    ask(f"retract {ask('add Olena owns boat --value')['added_facts'][0]['id']}")
    ask("add Taras plays chess --from 2020")
    ask("retire Taras plays chess --at 2024")
    ask("relation plays --kind many")
    ask("relation resides_in --same-as lives_in")
    ask("alias Taras Tarasyk")
    ask("add Lisboa part_of Portugal")
    ask("merge Lisboa Lisbon")
    ask("distinct Kyiv Lviv")
    ask("trust manual vault user calendar")
    ask("log --user 'I saw the harbours of Lisbon.' --assistant Noted. --conversation c1")


def _reading(ask):
    for fact in ask("history Olena --relation lives_in") + ask("history Taras --relation lives_in"):
        ask(f"why {fact['id']}")
    for line in (
        "at 2024",
        "diff 2020 2025",
        "neighbors Olena",
        "path Taras Lisbon",
        "search Lisbon",
        "notes",
        "show Olena --at 2023-06",
        "recall 'harbours Olena Lisbon'",
        "recall 'Where does Olena live?'",
        "context",
        "relation",
        "runs",
        "status",
        "viz --out page.html",
    ):
        ask(line)


def _with_a_model(ask):
    shutil.copyfile(FIXTURES / "pending/store.db", "pending.db")
    shutil.copyfile(FIXTURES / "pending/replies.jsonl", "replies.jsonl")
    ask("consolidate --replies replies.jsonl", "pending.db")
    ask("consolidate --replies replies.jsonl", "pending.db")
    ask("consolidate --all --dry-run")
    ask("consolidate --requests requests.jsonl")
    with model_server() as (url, _):
        Path("embedding.toml").write_text(f'[embedding]\nbase_url = "{url}"\nmodel = "any"\n')
        ask("embed --config embedding.toml", "pending.db")


def _keeping(ask):
    ask("backup backup.db")
    ask("export graph.graphml")
    ask("export dump.jsonl")
    ask("import dump.jsonl", "restored.db")
    ask("check")
    shutil.copyfile(FIXTURES / "store.db", "damaged.db")
    with closing(sqlite3.connect("damaged.db")) as connection, connection:
        connection.execute("UPDATE fact SET valid_from = valid_from - 1")
    Path("damaged.db").chmod(0o644)  # for a warning
    ask("check", "damaged.db", code=1)
    ask("check --repair", "damaged.db")


def _for_agents(ask):
    for host in ("claude-code", "hermes", "openclaw", "waku"):
        ask(f"connect {host}")
    ask("skill")
    Path("hermes").mkdir()
    ask("install-hermes hermes")


def _dreaming(ask):
    for kind in ("cron", "systemd", "launchd"):
        ask(f"schedule --kind {kind}")
    ask("add 'Tidewater Labs' based_in Porto")
    ask("add tidewater-labs based_in Porto")
    ask("log --user 'I will call Taras tomorrow.'")
    ask("dream")
    with model_server() as (url, _):
        model = f'[model]\nprovider = "openai"\nbase_url = "{url}"\nmodel = "any"\n'
        Path("refusing.toml").write_text(f"{model}[consolidate]\nwait_for = 1\n")
        ask("dream --config refusing.toml", code=1)
    ask("status")
    shutil.copyfile(FIXTURES / "store.db", "lived.db")
    ask("dream --at 2026-01-01 --all", "lived.db")


def _erasing(ask):
    ask("erase --entity Taras --dry-run")
    ask(f"erase --lift {ask('erase --entity Taras --yes')['run']}")


def _looking_back(ask):
    write_vault(Path("diary"))
    entry = "Decided to move to Porto, because it is cheap. Told [[Taras]].\n\n- [x] Pack ✅ 2025-01-01\n"
    Path("diary/2025-01-01.md").write_text(entry, encoding="utf-8")
    Path("diary/Porto.md").write_text("Ask [[Tarass]] about the flat.\n")
    ask("import diary --no-history", "diary.db")
    ask("log --user 'Taras has found a flat.' --conversation c1 --said-at 2025-01-02", "diary.db")
    for line in ("activity 2025", "mentions Taras", "decisions", "dream"):
        ask(line, "diary.db")
    ask(f"findings dismiss {ask('findings', 'diary.db')[0]['id']}", "diary.db")
    [fact] = ask("at --subject Olena --relation works_at", "diary.db")
    ask(f"amend {fact['id']} --from 2023", "diary.db")
    ask("learnt", "diary.db")
    ask("forget diary", "diary.db")


def _asking(ask):
    asking = "ask 'Where does Olena live?' --requests question.jsonl"
    ask(asking, "diary.db")
    reply = {"answer": "Lisbon.", "citations": [{"line": 1, "quote": "Lisbon"}], "more": None}
    key = json.loads(Path("question.jsonl").read_bytes())["custom_id"]
    Path("answer.jsonl").write_text(json.dumps({"custom_id": key, "reply": reply}))
    assert ask(f"{asking} --replies answer.jsonl", "diary.db")["citations"]


def _setting_up(ask):
    (Path.home() / ".claude").mkdir()
    ask("init --no-input --vault diary --connect claude-code", "new.db")
    for line in ("pause --minutes 5", "doctor", "resume", "disconnect claude-code"):
        ask(line, "new.db")
    for line in ("token add tester", "token", "token revoke tester"):
        ask(line, "new.db")


SCENES = (
    *(_writing, _reading, _with_a_model, _keeping, _for_agents, _dreaming, _erasing),
    *(_looking_back, _asking, _setting_up),
)
