"""A right guess at what is masked is answered as a wrong one is."""

import json

import pytest

from graphmem.recall.lookups import Lookups
from graphmem.search import ranking

NOTES = {
    "Offer from Zephyr.md": "#private\nThe salary is good.",
    "Терапия.md": "#private\nПо средам.",
    "Daily/2025-07-02.md": "После [[Терапия|сеанса]] гулял. Read the [[Offer from Zephyr]] on the tram.\n"
    "Wifi password is kolobok77.",
    "Router.md": "password:: marmot4242\nroom:: attic\n\nIt stands on the shelf.\n"
    "- [ ] print [[Offer from Zephyr|the contract]] today",
    "Shed.md": "# Beds\nWe planted a tulip by the fence.\n# Lock\nThe password is tulip.",
    "Party.md": "The chairs are lent by Mrs Okonkwo.",
    "Street.md": "Our neighbour Okonkwo says her password is wombat991.",
}
CHAT = ["My bank password is quokka5150.", "Noted, and do take an umbrella.", "We decided to keep the bank."]
GUESSES = [
    ("{}", "kolobok77", "kolobok78"),
    ("wifi password {}", "kolobok77", "kolobok78"),
    ("{}", "marmot4242", "marmot4243"),
    ("Router {}", "marmot4242", "badger4242"),
    ("Router shelf {}", "marmot1", "badger1"),
    ("{}", "quokka5150", "quokka5151"),
    ("{}", "сеанса", "сезона"),
    ("{}", "терапию", "теорию"),
    ("{}", "contract", "contrast"),
    ("Offer from {}", "Zephyr", "Zenith"),
    ("When did I first mention {}?", "Zephyr", "Zenith"),
    ("When did I last mention {}?", "kolobok77", "kolobok78"),
    ("What did I decide about {}?", "quokka5150", "quokka5151"),
    ("chairs {}", "wombat991", "numbat991"),
]


@pytest.fixture
def filled(memory, write, tmp_path):
    memory.import_(write(NOTES))
    messages = (
        {"conversation": "c", "role": role, "content": text, "timestamp": f"2025-07-03T10:0{place}:00Z"}
        for place, (role, text) in enumerate(zip(("user", "assistant", "user"), CHAT, strict=True))
    )
    (chat := tmp_path / "chat.jsonl").write_text("\n".join(map(json.dumps, messages)), encoding="utf-8")
    memory.import_(chat)
    return memory


def test_recall_does_not_tell_a_right_guess_from_a_wrong_one(filled):
    def answers(place):
        return {(each[0], each[1]): filled.recall(each[0].format(each[place])).text for each in GUESSES}

    assert answers(1) == answers(2)
    assert not filled.recall("kolobok77").known
    assert "Wifi password is [secret]" in filled.recall("wifi password").text
    assert "bank password is [secret]" in filled.recall("bank password").text
    assert filled.search("kolobok77")  # the owner's own search


def test_a_word_is_still_found_where_it_is_shown(filled):
    text = filled.recall("tulip").text
    assert "We planted a tulip" in text
    assert "[secret]" not in text


def test_facts_are_not_found_by_a_masked_value(filled):
    with filled._store.read() as view:
        right, wrong, shown = (
            Lookups(view).facts(None, None, None, value) for value in ("marmot4242", "marmot4243", "attic")
        )
    assert right == wrong
    assert "Router room attic" in shown


def test_there_is_one_search_unless_a_word_of_the_question_is_masked(filled, monkeypatch):
    searches, find = [], ranking.find
    monkeypatch.setattr(ranking, "find", lambda *given, **named: searches.append(1) or find(*given, **named))
    assert "[secret]" in filled.recall("wifi").text
    assert len(searches) == 1
