import json
from dataclasses import replace

import pytest

from graphmem.core.errors import InputError
from graphmem.models.files import read_replies, write_requests
from graphmem.models.protocol import ModelReply
from tests.models.samples import ANSWER, REQUEST, SCHEMA


def test_each_request_is_one_readable_line(tmp_path):
    path, awkward = tmp_path / "requests.jsonl", "a\nb\u2028c\x85d"
    assert write_requests(path, [REQUEST, replace(REQUEST, custom_id="r2", prompt=awkward)]) == 2
    assert path.stat().st_mode & 0o077 == 0
    first, second = path.read_text(encoding="utf-8").splitlines()
    assert json.loads(first) == {
        "custom_id": "r1",
        "system": REQUEST.system,
        "prompt": REQUEST.prompt,
        "schema": SCHEMA,
        "passages": [],
    }
    assert "Олена" in first
    assert json.loads(second)["prompt"] == awkward


def test_an_unwritable_path_is_named(tmp_path):
    with pytest.raises(InputError, match="missing"):
        write_requests(tmp_path / "missing" / "requests.jsonl", [REQUEST])


@pytest.mark.parametrize("reply", [json.loads(ANSWER), ANSWER, f"```json\n{ANSWER}\n```"])
def test_a_reply_is_an_object_or_text_that_holds_one(reply, jsonl):
    replies = read_replies(jsonl({"custom_id": "r1", "reply": reply}, name="replies.jsonl"))
    assert replies == [ModelReply("r1", "ok", ANSWER, detail="replies.jsonl:1")]


@pytest.mark.parametrize(
    ("record", "why"),
    [
        (7, "not a JSON object"),
        ({"reply": {}}, "custom_id"),
        ({"custom_id": 7, "reply": {}}, "custom_id"),
        ({"custom_id": "x", "reply": None}, "missing"),
        ({"custom_id": "x", "prompt": "Olena"}, "requests file"),
        ({"custom_id": "x", "reply": '{"city": '}, "no readable JSON"),
        ({"custom_id": "x", "reply": "[" * 100_000}, "no readable JSON"),
        ({"custom_id": "x", "reply": [1]}, "JSON object"),
    ],
)
def test_a_bad_line_costs_only_itself(record, why, jsonl):
    skip, reply = read_replies(jsonl(record, {"custom_id": "r1", "reply": ANSWER}, name="replies.jsonl"))
    assert skip.where == "replies.jsonl:1"
    assert why in skip.why
    assert reply.text == ANSWER


def test_half_an_emoji_in_a_reply_stays_storable(tmp_path):
    path = tmp_path / "replies.jsonl"
    path.write_bytes(rb'{"custom_id": "r1", "reply": {"city": "\ud83d"}}')
    [reply] = read_replies(path)
    assert reply.text.encode() == rb'{"city": "\ud83d"}'


def test_a_full_disk_leaves_the_old_file(tmp_path):
    resource, path = pytest.importorskip("resource"), tmp_path / "requests.jsonl"
    write_requests(path, [REQUEST] * 30)
    before, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) // 2, limits[1]))
    try:
        with pytest.raises(InputError, match="cannot write"):
            write_requests(path, [REQUEST] * 30)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


def test_a_link_and_the_files_mode_are_kept(tmp_path):
    path, link = tmp_path / "requests.jsonl", tmp_path / "link"
    path.touch(mode=0o640)
    link.symlink_to(path)
    write_requests(link, [REQUEST])
    assert (json.loads(path.read_bytes())["custom_id"], path.stat().st_mode & 0o777) == ("r1", 0o640)
