"""Follow-up rounds, `--redo`, and the filters that choose passages."""

import json

import pytest

from graphmem import NotFoundError
from tests.support import triples

PADDING = " La la." * 20


@pytest.fixture
def one_round(reopen, script, jsonl, tmp_path):
    """Writes the requests, answers them all at once, and returns them."""

    def answer(**options):
        path = tmp_path / "requests.jsonl"
        reopen(request_size=200).consolidate(requests=path, **options)
        requests = list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))
        replies = (
            {"custom_id": each["custom_id"], "reply": script(None, each["prompt"])} for each in requests
        )
        reopen().consolidate(replies=jsonl(*replies))
        return requests

    return answer


def test_a_follow_up_ends_what_a_request_could_not_see(memory, say, script, one_round):
    script.teach("I work at Acme", "me|works_at|Acme")
    script.teach("I quit", end=["Acme"])
    unclear = {"claims": [], "unclear": [1]}
    script.override = lambda prompt: '1 user: "I quit' in prompt and " f1 " not in prompt and unclear
    say("I work at Acme." + PADDING, "I quit." + PADDING, "Nice day." + PADDING)
    assert len(one_round()) == 3
    assert triples(memory.at()) == {("me", "works_at", "Acme")}
    (follow_up,) = one_round()
    assert [each["text"][:6] for each in follow_up["passages"]] == ["I quit"]
    assert (memory.at(), one_round()) == ([], [])


def test_a_follow_up_takes_back_a_misreading_of_its_own_passage(memory, say, script, one_round):
    script.teach("Kaplja has 14 users", "Kaplja|user_count|=14", kind="one")
    script.teach("Up to 31", "my app|users|=31")
    say("Kaplja has 14 users." + PADDING, "Up to 31!" + PADDING)
    one_round()
    script.claims.clear()
    script.teach("Up to 31", "Kaplja|user_count|=31", correct=["31"])
    one_round()
    assert (triples(memory.at()), memory.conflicts()) == ({("Kaplja", "user_count", "31")}, [])


def test_redo_replaces_a_reading_as_one_run(memory, say, script, server):
    script.teach("I sail", "me|owns|boat")
    say("I sail a lot")
    memory.consolidate(all=True)
    script.claims.clear()
    script.teach("I sail", "me|likes|=sailing")
    memory.add("Olena", "knows", "me", said_at="2020")  # or the same request would get its stored reply
    redone = memory.consolidate(redo=True)
    assert "boat" not in server.asked[-1].prompt
    assert triples(memory.at(subject="me")) == {("me", "likes", "sailing")}
    memory.undo(redone.run)
    assert (triples(memory.at(subject="me")), memory.status().pending) == ({("me", "owns", "boat")}, 0)


def test_one_undo_takes_back_a_redo_through_files(memory, say, script, one_round, jsonl):
    script.teach("I sail", "me|owns|boat")
    say("I sail a lot")
    one_round()
    script.claims.clear()
    script.teach("I sail", "me|likes|=sailing")

    def undo_the_replies():
        assert triples(memory.at()) == {("me", "likes", "sailing")}
        memory.undo(max(run.id for run in memory.runs()))
        assert (triples(memory.at()), memory.status().pending) == ({("me", "owns", "boat")}, 0)

    (request,) = one_round(redo=True)
    undo_the_replies()
    assert one_round() == []
    reply = {"custom_id": request["custom_id"], "reply": script(None, request["prompt"])}
    assert memory.consolidate(replies=jsonl(reply)).read == 1
    undo_the_replies()
    assert len(one_round(redo=True)) == 1
    undo_the_replies()


@pytest.mark.parametrize(
    ("only", "read"),
    [
        ({"folder": "Journal"}, {"May", "June"}),
        ({"folder": "Journal", "since": "2023-06"}, {"June"}),
        ({"until": "2023-05"}, {"May"}),
        ({"source": "chat.jsonl"}, {"chat"}),
    ],
)
def test_filters_choose_what_is_paid_for(memory, note, say, server, only, read):
    note("Journal/2023-05-10.md", "It rained all through May.")
    note("Journal/2023-06-10.md", "It rained all through June.")
    note("Essay.md", "It rained all through spring.")
    say("It rained all through chat.")
    result = memory.consolidate(**only)
    asked = " ".join(each.prompt for each in server.asked)
    assert {word for word in ("May", "June", "spring", "chat") if f"through {word}" in asked} == read
    assert result.pending == 4 - len(read)


def test_a_folder_may_be_named_more_than_once(note, cli, tmp_path):
    for folder in ("Daily", "People", "Work"):
        note(f"{folder}/Note.md", f"I keep my {folder} things here.")
    cli("consolidate", "--folder", "Daily", "--folder", "People", "--requests", tmp_path / "out.jsonl")
    sent = (tmp_path / "out.jsonl").read_text(encoding="utf-8")
    assert [f"my {folder} things" in sent for folder in ("Daily", "People", "Work")] == [True, True, False]


@pytest.mark.parametrize("only", [{"folder": "Jurnal"}, {"source": "chats.jsonl"}])
def test_a_filter_that_names_nothing_is_an_error(memory, note, only):
    note("Journal/2023-05-10.md", "It rained all day.")
    with pytest.raises(NotFoundError, match=next(iter(only.values()))):
        memory.consolidate(**only)


def test_a_journal_is_read_in_order(reopen, note, script, server):
    script.teach("I work at Acme", "me|works_at|Acme")
    note("2023-05-10.md", "I work at Acme." + PADDING)
    note("2023-06-10.md", "I quit." + PADDING)
    reopen(request_size=200).consolidate(all=True)
    assert 'works_at "Acme"' in server.asked[1].prompt
