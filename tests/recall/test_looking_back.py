import pytest

from graphmem.agents.tools import Tools
from graphmem.recall.past_questions import looks_back
from tests.recall.scenes import said
from tests.vault.vaults import Vault

QUESTIONS = {
    ("activity", None): [
        "What was I working on in March?",
        "what did i work on last week",
        "Remind me, what have I been up to lately?",
        "In March 2025, what was I busy with?",
        "What did I get done yesterday?",
        "Which notes did I edit over the past 3 days?",
        "Над чим я працювала у березні?",
        "Чем я занимался на прошлой неделе?",
        "我上个月在忙什么？",
        "2025年3月我做了什么",
    ],
    ("people", None): ["Who did I meet in March?", "З ким я зустрічався вчора?"],
    ("first", "Atlas"): [
        "When did I first mention Atlas?",
        'when did "Atlas" first come up',
        "When was the first time I wrote about the Atlas?",
        "When did I first and last mention [[Atlas]]?",
        "Коли я вперше згадав про Atlas?",
        "Когда я впервые упомянула Atlas?",
        "我第一次提到 Atlas 是什么时候？",
    ],
    ("last", "April"): ["When did I last mention April?", "When was April last mentioned?"],
    ("last", "Олену"): ["Коли я востаннє писала про Олену?", "Когда я в последний раз писал про Олену"],
    ("count", "Atlas"): ["How often did I mention Atlas last year?", "我提到过Atlas多少次？"],
    ("decision", None): [
        "What did I decide in March?",
        "What decisions have we made?",
        "Що я вирішив учора?",
    ],
    ("decision", "Atlas"): [
        "What did I decide about Atlas, and why?",
        "Why did we give up on Atlas?",
        "Почему я выбрал Atlas?",
        "关于Atlas我做了什么决定？",
    ],
    None: [
        "What was Olena working on in March?",
        "What did I do with the keys yesterday?",
        "What do I do?",
        "When did I first meet Olena?",
        "When did Olena first mention the move?",
        "Why did Olena decide to move?",
        "What did I write to Olena in March?",
        "Над чим працювала Олена у березні?",
    ],
}


@pytest.mark.parametrize(
    ("question", "meant"), [(each, key) for key, own in QUESTIONS.items() for each in own]
)
def test_only_a_whole_question_about_ones_own_past_is_routed(memory, question, meant):
    asked = looks_back(memory._store, question, None)
    assert (asked and asked[:2]) == meant


@pytest.fixture
def vault(tmp_path, memory):
    key = "-----BEGIN PRIVATE KEY-----\nMIIEowIBAAKCAQEA7Zq3/Atlas/x9Kd81m\n-----END PRIVATE KEY-----"
    notes = {
        "Working memory.md": "---\ncreated: 2021-06-01\n---\nWorking memory holds a few items.",
        "Thesis.md": "---\ncreated: 2022-03-09\n---\nI decided to cut Atlas because [[Zebulon]] said so.",
        "Zebulon.md": "---\ncreated: 2022-03-01\nprivate: true\n---\nI decided to hide Atlas.\n- [x] Quietly",
        "2022-03-20.md": f"Saw Zebulon. %%A quiet word on Atlas.%%\n{key}",
        "2022-08-01.md": "Atlas is back.",
    }
    memory.import_(Vault(tmp_path / "vault").write(notes))


def test_a_month_without_a_year_is_the_last_in_which_anything_was_written(vault, memory):
    recalled = memory.recall("What was I working on in March?")
    assert recalled.known
    assert "[Thesis.md, 2022-03-09, new, 9 words]" in recalled.text
    assert "Working memory" not in recalled.text
    assert "Thesis.md" in [hit.source for hit in recalled.passages]


def test_first_and_last_as_of_a_date(vault, memory):
    assert "2022-08-01, last]" in memory.recall("When did I last mention Atlas?").text.splitlines()[3]
    assert "2022-08" not in memory.recall("When did I last mention Atlas?", at="2022-04").text


@pytest.mark.parametrize(
    "question",
    [
        "What was I working on in March 2022?",
        "Who did I meet in March 2022?",
        "When did I first mention Atlas?",
        "What did I decide about Atlas?",
    ],
)
def test_nothing_private_is_told_and_every_budget_is_kept(vault, memory, question):
    for budget in (0, 60, 150, 399, 400, 700, 5000):
        recalled = memory.recall(question, budget=budget)
        assert len(recalled.text) <= budget
        assert not [word for word in ("Zebulon", "hide", "uiet", "MIIE") if word in repr(recalled)]
    with Tools(memory) as tools:
        assert "Mentions of" not in tools.recall("When did I first mention Zebulon?")
    assert memory.mentions("Zebulon").count == 3


def test_whom_i_met_is_in_the_record_of_that_day(tmp_path, memory):
    notes = {
        "2022-03-09 Kick-off.md": '---\ncreated: 2022-03-14\nattendees: ["[[Rui]]"]\n---\n',
        "2022-03-10.md": "Tea with [[Zofia]].",
        "Dune.md": '---\ncreated: 2022-03-09\nauthor: "[[Frank Herbert]]"\n---\n',
        "People/Zofia.md": "A friend.",
    }
    memory.import_(Vault(tmp_path / "vault").write(notes))
    text = memory.recall("Who did I meet on 9 March 2022?").text
    assert [name for name in ("Rui", "Zofia", "Herbert") if name in text] == ["Rui"]


def test_a_month_of_chat_is_told_by_more_than_its_opening(memory):
    memory.log(user="Help me with the invoice script, please.", conversation="c", said_at="2022-03-04T10:00")
    memory.log(user="Now the tide tables need a parser.", conversation="c", said_at="2022-03-04T11:00")
    text = memory.recall("What was I working on in March 2022?").text
    assert (text.count("invoice script"), text.count("tide tables")) == (1, 1)


@pytest.mark.parametrize(
    "question",
    [
        "What was I working on in March 2025?",
        "When did I last mention Atlas?",
        "What did I decide about Atlas?",
    ],
)
def test_an_exact_answer_leaves_out_what_is_of_no_use(memory, jsonl, question):
    old = said("I decided to print Atlas in Riga.", conversation="old")
    memory.import_(jsonl(old, said("I decided to bind Atlas in linen.", "2025-03-05T10:00:00Z", "this")))
    assert "linen" in memory.recall(question).text
    text = memory.recall(question, unless=lambda hit: hit.conversation == "this").text
    assert ("Riga" in text, "linen" in text) == (True, False)
