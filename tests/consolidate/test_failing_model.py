"""Replies that fail, servers that fail, and running out of money."""

import threading
from concurrent.futures import Future

import pytest

from graphmem import Memory
from tests.consolidate.conftest import PASSAGE_LINE
from tests.models.loopback import Error, Stop
from tests.support import triples

PADDING = " La la." * 20
FAILURES = [Stop("refusal"), Stop("pause_turn"), Error(400), Stop("max_tokens"), "Sorry, no JSON."]


@pytest.fixture(params=["anthropic", "openai"])
def route(request):
    return request.param


def test_a_request_that_is_too_long_is_split_and_the_rerun_is_free(memory, say, script):
    script.teach("I own a kayak", "me|owns|kayak")
    script.override = lambda prompt: Stop("max_tokens") if len(PASSAGE_LINE.findall(prompt)) > 2 else None
    say(*["Hello there."] * 7, "I own a kayak.")
    result = memory.consolidate()
    assert (result.requests, result.pending, result.set_aside, result.added) == (7, 0, 0, 1)
    memory.undo(result.run)
    assert memory.consolidate().requests == 0


def test_one_passage_that_is_too_long_is_cut(memory, say, script):
    script.teach("I own a kayak", "me|owns|kayak")
    script.override = lambda prompt: Error(413) if len(prompt) > 2500 else None
    say("Hello there. " * 400 + "I own a kayak.")
    result = memory.consolidate()
    assert (result.pending, result.set_aside, result.added) == (0, 0, 1)


def test_a_malformed_reply_is_asked_for_again(memory, say, script, server):
    script.teach("I own a kayak", "me|owns|kayak")
    script.override = lambda prompt: {1: "No JSON.", 2: {"claim": 1}}.get(len(server.asked))
    say("I own a kayak.")
    assert memory.consolidate().added == 1


@pytest.mark.parametrize("failure", FAILURES)
def test_a_poisoned_passage_is_set_aside_and_can_be_retried(memory, say, script, server, failure, tmp_path):
    script.teach("I own a kayak", "me|owns|kayak")
    script.teach("I own a tent", "me|owns|tent")
    script.override = lambda prompt: failure if "POISON" in prompt else None
    say("Hello.", "Hello again.", "POISON, and I own a tent.", "I own a kayak.")
    result = memory.consolidate()
    assert (result.read, result.pending, result.set_aside, result.failed) == (3, 0, 1, [])
    assert [skip.where for skip in result.skipped] == ["chat.jsonl: c (message m3)"]
    assert triples(memory.at()) == {("me", "owns", "kayak")}

    say("The next day.")
    assert memory.consolidate().requests == 1
    script.override = lambda prompt: None
    retried = memory.consolidate(retry=True)
    assert (retried.added, retried.set_aside) == (1, 0)
    waiting_again = memory.consolidate(redo=True, requests=tmp_path / "requests.jsonl")
    assert (waiting_again.pending, waiting_again.set_aside) == (5, 0)


@pytest.mark.parametrize("failure", FAILURES)
def test_a_server_that_fails_everything_stops_the_run_and_sets_nothing_aside(reopen, say, script, failure):
    script.override = lambda prompt: failure
    say(*(f"Message {number}." for number in range(200)))
    result = reopen(request_size=500).consolidate()
    assert (result.pending, result.set_aside, result.stopped) == (200, 0, "error")
    assert result.requests < 12
    assert "greeting" in result.failed[0].why


def test_a_server_that_fails_every_real_passage_does_not_empty_the_queue(memory, say, script):
    script.override = lambda prompt: Stop("refusal") if "Message" in prompt else None
    say(*(f"Message {number}." for number in range(50)))
    result = memory.consolidate()
    assert (result.pending, result.set_aside, len(result.failed)) == (45, 5, 1)


def test_an_error_keeps_what_was_committed(reopen, say, script, server):
    script.teach("I own a kayak", "me|owns|kayak")
    script.override = lambda prompt: Error(401) if len(server.asked) > 1 else None
    say("I own a kayak." + PADDING, "Second." + PADDING, "Third." + PADDING)
    memory = reopen(request_size=200)
    result = memory.consolidate(all=True)
    assert (len(server.asked), result.pending, len(memory.at())) == (2, 2, 1)
    assert "refused the key" in result.failed[0].why


def test_ctrl_c_keeps_what_was_committed(reopen, say, script, server, monkeypatch):
    script.teach("I own a kayak", "me|owns|kayak")
    say("I own a kayak." + PADDING, "Second." + PADDING)
    wait = Future.result

    def interrupted(future):
        reply = wait(future)
        if len(server.asked) == 2:
            raise KeyboardInterrupt
        return reply

    monkeypatch.setattr(Future, "result", interrupted)
    memory = reopen(request_size=200)
    with pytest.raises(KeyboardInterrupt):
        memory.consolidate(all=True)
    assert (len(memory.at()), memory.status().pending) == (1, 1)


def test_requests_about_different_notes_run_together(reopen, note, script):
    for name in "ABCD":
        note(f"{name}.md", f"Note {name}." + PADDING)
    both = threading.Barrier(2, timeout=30)
    script.override = lambda prompt: both.wait() and None
    result = reopen(request_size=200, concurrency=2).consolidate(all=True)
    assert (result.requests, result.read) == (4, 4)


@pytest.mark.parametrize("route", ["anthropic"])
def test_the_cap_on_cost_counts_requests_in_flight(reopen, note, script, server):
    for name in "ABCD":
        note(f"{name}.md", f"Note {name}." + PADDING)
    memory = reopen(request_size=200)
    estimate = memory.consolidate(all=True, dry_run=True)
    usage = {"input_tokens": estimate.input_tokens // 4, "output_tokens": estimate.output_tokens // 4}
    script.override = lambda prompt: Stop("end_turn", '{"claims": []}', **usage)
    result = memory.consolidate(all=True, max_cost=estimate.cost * 0.6)
    assert (len(server.asked), result.stopped, result.pending) == (2, "max_cost", 2)
    assert 0 < result.cost <= estimate.cost * 0.6
    assert memory.consolidate(all=True, max_cost=0).requests == 0


@pytest.mark.parametrize("route", ["openai"])
def test_an_unknown_price_is_said(memory, say):
    say("Hello there.")
    result = memory.consolidate()
    assert (result.cost, result.read) == (None, 1)
    assert "price is unknown" in result.warnings[0].why


@pytest.mark.parametrize("route", ["anthropic"])
def test_a_dry_run_needs_no_key_and_writes_nothing(db, say, server, monkeypatch):
    for name in ("GRAPHMEM_PROVIDER", "GRAPHMEM_BASE_URL", "ANTHROPIC_API_KEY"):
        monkeypatch.delenv(name)
    say("I own a kayak.")
    with Memory(db) as bare:
        full, halved = (bare.consolidate(all=True, dry_run=True, batch=batch) for batch in (False, True))
        assert (full.run, full.requests, full.pending, len(bare.runs()), server.calls) == (None, 1, 1, 1, [])
    assert full.cost == pytest.approx(2 * halved.cost) != 0
