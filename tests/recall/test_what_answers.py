"""What `recall` chooses: the sentences that matter, lists and hops, and never a stale value alone."""

import json

import pytest

from graphmem import Memory
from graphmem.recall.sentences import split
from tests.consolidate.conftest import Script
from tests.recall.scenes import said, write_vault


@pytest.fixture
def chat(memory, jsonl):
    """Each text is a conversation of its own, a day after the last."""

    def add(*texts, first=1):
        days = enumerate(texts, first)
        messages = (said(text, f"2025-03-{day:02}T10:00:00Z", f"c{day}", speaker=None) for day, text in days)
        memory.import_(jsonl(*messages, name=f"chat{first}.jsonl"))

    return add


@pytest.fixture
def read(memory, jsonl, tmp_path):
    """Has the pending messages read as these claims."""

    def consolidate(*claims):
        script, path = Script(), tmp_path / "requests.jsonl"
        for quote, triple, fields in claims:
            script.teach(quote, triple, **fields)
        memory.consolidate(requests=path)
        request = json.loads(path.read_text("utf-8"))
        memory.consolidate(
            replies=jsonl({"custom_id": request["custom_id"], "reply": script.reply(request["prompt"])})
        )

    return consolidate


@pytest.mark.parametrize(
    "line", ["Dr. Reyes called. So? Fine!", "今天很好。我们走吧", "word, " * 200, "x" * 900]
)
def test_sentences_add_up_to_their_line_and_none_is_long(line):
    sentences = list(split(line))
    assert ("".join(sentences), max(map(len, sentences)) <= 240) == (line, True)
    assert "Dr. " not in sentences


def test_a_tight_budget_goes_to_the_sentences_that_answer_in_order_of_time(memory, chat):
    places = ["Oslo", "Riga", "Bonn", "Graz", "Brno"]
    chat(
        *(
            f"Hello again, how have you been? I camped near {place}. Hope you are well, you deserve it!"
            for place in places
        )
    )
    text = memory.recall("Where have I camped?", budget=440).text
    assert sorted(places, key=text.index) == places
    assert (text.count("chat1.jsonl"), text.count("deserve") <= 1) == (1, True)


@pytest.mark.parametrize("correction", ["sorry, I meant Tuesday", "ой, точніше у Tuesday", "不对，是Tuesday"])
def test_a_correction_in_the_next_turn_comes_with_what_it_corrects(memory, jsonl, correction):
    turns = [("user", "I have the dentist on Monday."), ("assistant", "Noted."), ("user", correction)]
    memory.import_(jsonl(*(said(text, role=role, speaker=None) for role, text in turns)))
    for budget in range(150, 500, 25):
        text = memory.recall("When is the dentist?", budget=budget).text
        assert "Tuesday" in text or "Monday" not in text
    assert "Monday" in text


@pytest.mark.parametrize("change", ["replace", "correct"])
def test_a_sentence_with_a_stale_value_brings_the_present_one(memory, chat, read, change):
    chat("The landlord in the green hat wants 900.")
    read(("wants 900", "me|rent|=900", {"kind": "one"}))
    chat("950 in fact.", first=2)
    read(("950", "||950", {change: ["900"]}))
    for budget in range(100, 600, 25):
        text = memory.recall("green hat", budget=budget).text
        assert "950" in text or "900" not in text
    assert "since changed] The landlord" in text


def test_a_claims_words_lead_to_its_passage_and_its_fact_has_its_reason(memory, chat, read):
    chat("Got a grey wagon. The clutch squeaks.")
    read(("Got a grey wagon", "me|owns|grey wagon", {"keywords": "car vehicle", "reason": "no more buses"}))
    text = memory.recall("What about my car?").text
    assert "owns grey wagon (by 2025-03-01)\n  because: no more buses" in text
    assert "The clutch squeaks." in text


def test_a_list_is_gathered_by_its_relation(memory, chat, read):
    titles = ["Dune", "Emma", "Ulysses"]
    chat(*(f"Done with {title}." for title in titles))
    read(*((title, f"me|finished|{title}", {"keywords": "book" * (title == "Emma")}) for title in titles))
    assert sorted(fact.object for fact in memory.recall("Which books?").facts) == titles


def test_a_name_in_plain_text_is_followed(memory, chat):
    chat("Yuki is married to Anselm.", "Anselm works at the observatory.", "Work is slow.")
    recalled = memory.recall("Where does Yuki's husband work?")
    assert (recalled.known, "married" in recalled.text, "observatory" in recalled.text) == (True, True, True)


def test_a_superseded_decision_comes_with_its_successor(memory, tmp_path):
    old, new = (
        "---\nstatus: superseded\n---\nWe use no vectors.",
        '---\nsupersedes: "[[Old]]"\n---\nAdd an index.',
    )
    memory.import_(write_vault(tmp_path / "vault", {"Old.md": old, "New.md": new}))
    text = memory.recall("vectors").text
    assert all(words in text for words in ("Old status superseded", "New supersedes Old", "Add an index."))


def test_a_contrary_report_is_shown_beside_the_fact_and_finds_it(memory):
    memory.add("Olena", "lives_in", "Kyiv", from_="2016", said_at="2020")
    memory.add("Olena", "lives_in", "Lisbon", origin="agent", source="hermes")
    for question in ("Where does Olena live?", "Lisbon"):
        assert (
            "Kyiv (since 2016)\n  disputed, unconfirmed: [hermes, weak: agent" in memory.recall(question).text
        )
    memory.dismiss(memory.conflicts()[0].id)
    assert "Lisbon" not in memory.recall("Where does Olena live?").text


def test_what_one_speaker_did_is_not_known_of_the_other(memory, jsonl):
    turns = [("Ann", "Hi Bo! I adopted a greyhound."), ("Bo", "You adopted a greyhound, Ann? Lovely.")]
    memory.import_(jsonl(*(said(text, speaker=speaker) for speaker, text in turns)))
    assert [memory.recall(f"When did {who} adopt a greyhound?").known for who in ("Ann", "Bo")] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    "later",
    [
        ["sorry, I meant Friday", "no wait, Tuesday"],
        ["Thanks. You are a help. I will bring the forms. And the card. Oh, I meant Tuesday."],
        ["Oops.", "Tuesday."],
        ["*Tuesday"],
        ["wait no its Tuesday"],
        ["sorry Tuesday"],
        ["不是周一，是Tuesday。"],
    ],
)
def test_only_the_last_correction_may_stand_alone(memory, jsonl, later):
    memory.import_(jsonl(*(said(text) for text in ["The dentist is on Monday.", *later])))
    for budget in range(100, 500, 15):
        text = memory.recall("When is the dentist?", budget=budget).text
        assert "Tuesday" in text or not ("Monday" in text or "Friday" in text)
    assert "Monday" in text


def test_a_message_whose_correction_has_no_room_is_left_out(memory, jsonl):
    turns = ["The dentist is on Monday.", f"Sorry, {'I had the wrong page, ' * 8}it is Tuesday."]
    memory.import_(jsonl(said("I owe the dentist 40.", conversation="c0"), *map(said, turns)))
    for budget in range(150, 600, 15):
        text = memory.recall("owe dentist", budget=budget).text
        assert "Sorry" in text or "Monday" not in text
    assert "Monday" in text


@pytest.mark.parametrize("name", ["Łukasz", "Ґаля", "Νίκος", "Šimon"])
def test_a_name_is_followed_in_any_script_with_capitals(memory, chat, name):
    chat(f"Yuki is married to {name}.", f"{name} works at the observatory.", "Work is slow.")
    assert memory.recall("Where does Yuki's husband work?").known


def test_an_answer_that_lacks_room_is_never_nothing_known(memory, tmp_path):
    path = f"{'Long folder name ' * 6}/" * 2 + "n.md"
    memory.import_(write_vault(tmp_path / "v", {path: f"# {'heading ' * 10}\nThe key is under the pot."}))
    memory.add("Olena " * 20, "motto", "long words " * 40, source="s " * 100)
    for budget in range(380, 620, 10):
        key, motto = (memory.recall(question, budget=budget) for question in ("key", "motto"))
        assert ("The key" in key.text, motto.known, "Nothing known" in motto.text) == (True, True, False)
        assert max(len(key.text), len(motto.text)) <= budget


def test_a_private_successor_leaves_no_mark(memory, tmp_path):
    notes = {"Old.md": "We use no vectors.", "New.md": "#private\n\nsupersedes:: [[Old]]"}
    memory.import_(write_vault(tmp_path / "vault", notes))
    assert "[Old.md, 2025-06-01] We use no vectors." in memory.recall("vectors").text


def test_a_private_contrary_report_does_not_find_the_fact(memory, tmp_path):
    memory.import_(write_vault(tmp_path / "vault", {"Clinic.md": "#private"}))
    memory.add("Olena", "lives_in", "Kyiv", from_="2016", said_at="2020")
    memory.add("Olena", "lives_in", "Clinic", origin="agent")
    assert "Olena" not in memory.recall("Clinic").text
    assert "Kyiv (since 2016)\n</" in memory.recall("Where does Olena live?").text


def test_a_contrary_report_is_shown_only_from_the_date_that_it_tells_of(memory):
    memory.add("Olena", "lives_in", "Kyiv", from_="2016", said_at="2020")
    memory.add("Olena", "lives_in", "Lisbon", from_="2023", origin="agent")
    for question in ("Where does Olena live?", "Lisbon"):
        assert ["Lisbon" in memory.recall(question, at=at).text for at in ("2021", "2024")] == [False, True]
    assert not memory.recall("Lisbon", at="2021").known


def test_a_message_after_the_owners_midnight_has_its_own_date(db, clock, jsonl):
    turns = [("The ferry is late.", "2025-03-01T14:50:00Z"), ("The ferry left.", "2025-03-01T15:10:00Z")]
    with Memory(db, tz="Asia/Tokyo", clock=clock) as memory:
        memory.import_(jsonl(*(said(*turn) for turn in turns)))
        assert "2025-03-02 00:10] The ferry left." in memory.recall("ferry").text


def test_a_hop_into_a_private_note_lifts_nothing(memory, tmp_path):
    notes = {"A.md": "Yuki is married to Anselm, a tall man.", "B.md": "Yuki can work. Yuki will work."}
    memory.import_(write_vault(tmp_path / "vault", notes))
    memory.import_(write_vault(tmp_path / "vault", {"S.md": "#private\n\nAnselm works at the observatory."}))
    recalled = memory.recall("Where does Yuki's husband work?")
    scores = {hit.source: hit.score for hit in recalled.passages}
    assert (scores.get("A.md", 0) < scores["B.md"], "observatory" in recalled.text) == (True, False)


def test_a_hop_does_not_bring_back_what_the_caller_left_out(memory, jsonl):
    married = said("Yuki is married to Anselm, a tall man.", conversation="earlier")
    memory.import_(jsonl(married, said("Anselm works at the observatory.", conversation="this one")))
    question = "Where does Yuki's husband work?"
    assert "observatory" in memory.recall(question).text
    text = memory.recall(question, unless=lambda hit: hit.conversation == "this one").text
    assert ("married" in text, "observatory" in text) == (True, False)


def test_a_correction_in_another_space_stays_there(db, clock, jsonl):
    turns = {"home": "The dentist is on Monday.", "work": "Sorry, I meant Tuesday."}
    for space, text in turns.items():
        with Memory(db, space=space, clock=clock) as memory:
            memory.import_(jsonl(said(text)))
    with Memory(db, space="home", clock=clock) as memory:
        text = memory.recall("When is the dentist?").text
    assert ("Monday" in text, "Tuesday" in text) == (True, False)


@pytest.mark.parametrize("fields", [{"kind": "event"}, {"kind": "many"}])
def test_a_message_is_marked_once_its_fact_is_retracted(memory, chat, read, fields):
    chat("The man in the green hat sold me a kayak.")
    read(("sold me a kayak", "me|got|kayak", fields))
    memory.retract(memory.search("kayak", only="facts")[0].id)
    assert "since changed] The man" in memory.recall("green hat").text
