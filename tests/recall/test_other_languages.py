"""Everyday questions in Ukrainian, Russian and Chinese, over relations that are named in English."""

import pytest

from graphmem import Memory, languages
from graphmem.core.vocabulary import EVERYDAY_RELATIONS
from tests.recall.scenes import said, write_vault

NOTES = {
    "Андрій.md": """---
birthday: 1988-07-02
---
lives in:: [[Харків]] (from 2015 to 2021)
lives in:: [[Lisbon]] (from 2022)
works at:: [[Dnipro Maps]] (from 2016 to 2021)
works at:: [[Tidewater]] (from 2022)
job title:: cartographer
works on:: [[Atlas]]
speaks:: Portuguese
allergic to:: peanuts
sibling of:: [[Віка]]
likes:: jazz
dislikes:: olives
""",
    "Оксана Коваль.md": """---
aliases: [Оксана, Oksana]
birthday: 1990-03-14
---
lives in:: [[Варшава]]
works at:: [[Monobank]]
born in:: [[Полтава]]
married to:: [[Тарас]]
Подруга з університету. Любить каву без цукру.
""",
    "王小明.md": "住在:: [[北京]]\nworks at:: [[Huawei]]\nstudies at:: [[Tsinghua]]\nbirthday:: 1995-11-05\n",
    "Віка.md": "lives in:: [[Львів]]\nsalary:: 900\n",
    "Тарас.md": "Грає на бандурі.",
    "Atlas.md": "---\nstatus: paused\ndeadline: 2026-05-01\n---\nA book of maps.",
}
ANSWERS = {
    "Андрій lives_in Lisbon": [
        *("Де я живу?", "У якому місті я зараз мешкаю?", "Где я живу?", "В каком городе я живу?"),
        *(
            "我住在哪里？",
            "我现在住哪儿",
            "我住在哪个城市？",
            "我家在哪里？",
            "Підкажи, будь ласка, де я живу",
        ),
    ],
    "Харків": [
        "Где я жил в 2020?",
        "Де я жив у 2020 році?",
        "Де я жив раніше?",
        "我2020年住在哪里？",
        "我以前住在哪里？",
    ],
    "Андрій works_at Tidewater": ["Де я працюю?", "Где я работаю?", "我在哪里工作？", "我在哪家公司上班？"],
    "cartographer": ["Ким я працюю?", "Какая у меня должность?", "我的职业是什么？", "我做什么工作？"],
    "works_on Atlas": ["Над чим я працюю?", "Над чем я работаю?"],
    "1988-07-02": [
        "Коли мій день народження?",
        "Когда я родился?",
        "我的生日是什么时候？",
        "Скільки мені років?",
    ],
    "Portuguese": ["Якими мовами я розмовляю?", "На каких языках я говорю?", "我会说什么语言？"],
    "peanuts": ["На що в мене алергія?", "На что у меня аллергия?", "我对什么过敏？"],
    "jazz": ["Що я люблю?", "Что мне нравится?", "我喜欢什么？"],
    "olives": ["Що я не люблю?", "Что мне не нравится?", "我不喜欢什么？"],
    "Оксана Коваль lives_in Варшава": [
        "Де живе Оксана?",
        "де живе оксана",
        "Где живёт Оксана?",
        "Хто живе у Варшаві?",
        "Oksana住在哪里？",
    ],
    "Monobank": ["Де працює Оксана?", "Где работает Оксана?", "Хто працює в Monobank?"],
    "1990-03-14": [
        "Коли день народження Оксани?",
        "Когда у Оксаны день рождения?",
        "Коли народилася Оксана?",
    ],
    "Полтава": ["Де народилася Оксана?", "Откуда Оксана родом?"],
    "married_to Тарас": ["Хто чоловік Оксани?", "За кем замужем Оксана?"],
    "Huawei": ["王小明在哪里工作？", "Где работает 王小明?"],
    "北京": ["王小明住在哪里？", "王小明住哪？", "Де живе 王小明?"],
    "Tsinghua": ["王小明在哪里上学？"],
    "1995-11-05": ["王小明的生日是哪天？"],
    "paused": ["Який статус Atlas?", "Atlas的状态是什么？"],
    "2026-05-01": ["Когда дедлайн у Atlas?", "Atlas的截止日期是什么时候？"],
}
UNKNOWN = [
    *("Де живе моя дружина?", "Почему не работает Atlas?"),
    *("Де живе Петро?", "Де живе Тарас?", "Де працює Віка?", "Где живёт мой стоматолог?", "Де я народився?"),
    *("Яка в мене зарплата?", "Где я учился?", "Як працює Monobank?", "Яка група крові в Оксани?"),
    *(
        "李雷在哪里工作？",
        "我在哪里上学？",
        "我的猫的生日是什么时候？",
        "我的工资是多少？",
        "Коли день народження Віки?",
    ),
]


@pytest.fixture(scope="module")
def family(tmp_path_factory):
    folder = tmp_path_factory.mktemp("family")
    with Memory(folder / "memory.db", tz="UTC") as memory:
        memory.import_(write_vault(folder / "vault", NOTES))
        memory.owner("Андрій")
        yield memory


def first_fact(recalled):
    return recalled.text.split("\n- ")[1]


@pytest.mark.parametrize(("question", "answer"), [(each, key) for key in ANSWERS for each in ANSWERS[key]])
def test_the_first_fact_answers(family, question, answer):
    recalled = family.recall(question)
    assert recalled.known
    assert answer in first_fact(recalled)


@pytest.mark.parametrize(
    "question",
    ["Де я працював у 2019?", "Где я работал раньше?", "2019年我在哪里工作？", "我曾经在哪里工作过？"],
)
def test_a_former_job_is_found(family, question):
    recalled = family.recall(question)
    assert recalled.known
    assert "Андрій works_at Dnipro Maps (2016 through 2021" in recalled.text


@pytest.mark.parametrize("question", UNKNOWN)
def test_what_was_never_said_stays_unknown(family, question):
    assert not family.recall(question).known


@pytest.mark.parametrize("question", ["Де я живу?", "Где я живу?", "我住在哪里？"])
def test_my_home_comes_without_those_of_others(family, question):
    text = family.recall(question).text
    assert not [home for home in ("Варшава", "北京", "Львів") if home in text]


@pytest.mark.parametrize("question", ["Де живе моя сестра?", "Где живёт моя сестра?", "我妹妹住在哪里？"])
def test_two_relations_are_two_steps(family, question):
    recalled = family.recall(question)
    assert recalled.known
    assert "Віка lives_in Львів" in recalled.text


@pytest.mark.parametrize(
    ("message", "question"), [("Я живу в Одесі.", "Де я живу?"), ("我住在上海。", "我住在哪里？")]
)
def test_a_message_still_answers_beside_anothers_fact(memory, jsonl, message, question):
    memory.add("me", "likes", "tea")
    memory.add("Oksana", "lives_in", "Warsaw")
    memory.import_(jsonl(said(message)))
    recalled = memory.recall(question)
    assert (recalled.known, message in recalled.text, "Warsaw" in recalled.text) == (True, True, False)


def test_only_built_in_relations_are_listed():
    lines = (line for each in languages.LANGUAGES for line in each.relation_questions.strip().splitlines())
    assert {name for line in lines for name in line.partition(":")[0].split()} <= EVERYDAY_RELATIONS.keys()


@pytest.mark.parametrize("question", ["Де мої папери?", "Где мой папоротник?", "Где живет моя мама?"])
def test_a_word_for_kin_or_one_like_it_gives_no_other_relative(question, memory):
    memory.add("Олена", "parent_of", "Тарас")
    memory.add("Тарас", "lives_in", "Львів")
    memory.owner("Олена")
    assert not memory.recall(question).known
