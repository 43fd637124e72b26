from zoneinfo import ZoneInfo

import pytest

from graphmem.chats.chat_format import Message
from tests.chats.formats.helpers import Imported, at, lines_of, write, write_lines

KYIV = ZoneInfo("Europe/Kyiv")


def line(content="Hello", **fields):
    return {"conversation": "c", "role": "user", "time": "2024-01-05T10:00:00Z", "content": content} | fields


@pytest.fixture
def path(tmp_path):
    return tmp_path / "chat.jsonl"


def test_a_line_is_a_message(path):
    write_lines(path, line(id=7, conversation=1.0, speaker="Olena", time="2024-01-05T10:00:00-03:30"))
    expected = Message("1", "7", "user", "Hello", at("2024-01-05T13:30Z"), "Olena", -12_600)
    assert Imported(path).messages == [expected]


@pytest.mark.parametrize(
    "time",
    [
        "2024-01-04T22:00:00Z",
        "2024-01-05 00:00",
        "2024-01-05",
        "05.01.2024",
        "5 січня 2024",
        20240105,
        202401050000,
        "20240105000000",
        1704405600,
        1704405600.0,
        "1704405600",
        1704405600000,
        1704405600000000,
    ],
)
def test_times_are_read_as_people_and_programs_write_them(path, time):
    [message] = Imported(write_lines(path, line(time=time)), KYIV).messages
    assert (message.time, message.utc_offset) == (at("2024-01-04T22:00Z"), None)


@pytest.mark.parametrize("name", ["timestamp", "createdAt", "create_time", "sent_at"])
def test_a_time_under_another_name_dates_the_message_and_leaves_its_id(path, name):
    [undated] = Imported(write_lines(path, line(time=None))).messages
    [dated] = Imported(write_lines(path, line(time=None, **{name: "2024-01-05T10:00:00Z"}))).messages
    assert (dated.time, dated.id) == (at("2024-01-05T10:00Z"), undated.id)


@pytest.mark.parametrize("kind", ["Text", "TEXT", " text "])
def test_the_type_of_a_text_block_may_be_in_any_case(path, kind):
    blocks = [{"type": kind, "text": "Hello"}, {"type": "Thinking", "text": "Hmm"}]
    assert Imported(write_lines(path, line(blocks))).texts == ["Hello"]


def test_a_message_may_have_no_time(path):
    assert Imported(write_lines(path, {"role": "Human", "content": "Hi"})).messages[0].time is None


def test_derived_ids_survive_insertions_and_a_new_zone_and_keep_repeats(path):
    yes = line("yes", time="2024-01-05 10:00")
    before = Imported(write_lines(path, yes, yes)).by_key.keys()
    after = Imported(write_lines(path, line("new"), yes, line("newer"), yes), KYIV).by_key.keys()
    assert (len(before), len(after)) == (2, 4)
    assert before < after
    assert all(message_id.startswith("~") for _, message_id in after)


def test_the_last_line_with_an_id_counts_and_the_other_is_named(path):
    imported = Imported(
        write_lines(path, line("Oslo", id="a"), line("Bergen", id="a"), line("Bergen", id="a"))
    )
    assert [record.text for record in imported.records if isinstance(record, Message)] == ["Bergen"]
    assert [skip.where for skip in imported.skips] == ["chat.jsonl:1"]


def test_system_and_tool_lines_are_left_out_quietly(path):
    call = line(None, role="assistant", tool_calls=[{"id": "1"}])
    imported = Imported(write_lines(path, line(role="system"), line(role="tool"), call, line("Hi")))
    assert (imported.texts, imported.skips) == (["Hi"], [])


@pytest.mark.parametrize(
    "bad",
    [
        line(time="03/04/2024"),
        line(time="soon"),
        line(time=True),
        line(time=[1]),
        line(time=10**30),
        line(role="Olena"),
        line(role=None),
        line(None),
        line({"a": 1}),
    ],
)
def test_a_bad_line_costs_only_itself(path, bad):
    imported = Imported(write(path, '{"broken\n' + lines_of([bad, line("Kept")])))
    assert imported.texts == ["Kept"]
    assert [skip.where for skip in imported.skips] == ["chat.jsonl:1", "chat.jsonl:2"]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("a\0b\ud83d", "a\ufffdb\ufffd"),
        (42, "42"),
        ([{"type": "text", "text": "One"}, {"type": "image"}, "Two"], "One\n\nTwo"),
        ("<graphmem-recall>\nold\n</graphmem-recall>\nNew", "New"),
        ("New\n<graphmem-recall>\ncut sho", "New"),
        ("What is <graphmem-recall> for?", "What is <graphmem-recall> for?"),
    ],
)
def test_text_is_made_fit_to_store(path, content, text):
    assert Imported(write_lines(path, line(content))).texts == [text]
