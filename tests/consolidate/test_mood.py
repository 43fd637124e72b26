import pytest

from graphmem.consolidate.reply import Reason
from graphmem.consolidate.validator import Accepted
from tests.consolidate.scenes import judge


@pytest.mark.parametrize(
    ("text", "triple", "reason"),
    [
        ("Did {Olena move to Lisbon}?", "Olena|lives_in|Lisbon", Reason.QUESTION),
        ("Hi there. Is my sister in Lisbon?", "my sister|lives_in|Lisbon", Reason.QUESTION),
        ("{Olena moved to Lisbon}, right?", "Olena|lives_in|Lisbon", Reason.QUESTION),
        ("Чи {Тарас живе в Одесі}", "Тарас|lives_in|Одеса", Reason.QUESTION),
        ("{Нина живёт в Казани}?", "Нина|lives_in|Казань", Reason.QUESTION),
        ("{陈静住在上海}吗", "陈静|lives_in|上海", Reason.QUESTION),
        ("If I get the job, {I move to Oslo}.", "me|lives_in|Oslo", Reason.HYPOTHETICAL),
        ("{I move to Oslo} if I get the job.", "me|lives_in|Oslo", Reason.HYPOTHETICAL),
        ("Do you think {my sister lives in Oslo}?", "my sister|lives_in|Oslo", Reason.QUESTION),
        ("Do you think that is {my umbrella}?", "me|owns|umbrella", Reason.QUESTION),
        ("Is this {my umbrella}?", "me|owns|umbrella", Reason.QUESTION),
        ("I wonder if {Ann lives in Oslo}.", "Ann|lives_in|Oslo", Reason.HYPOTHETICAL),
        ("I never eat meat", "me|eats|=meat", Reason.NEGATED),
        ("I might move to Oslo", "me|lives_in|Oslo", Reason.HYPOTHETICAL),
        ("{I own Mars}. Just kidding!", "me|owns|Mars", Reason.HYPOTHETICAL),
        ("Якби {я жила в Парижі}, раділа б", "me|lives_in|Париж", Reason.HYPOTHETICAL),
        ("Я бы купил яхту", "me|bought|яхта", Reason.HYPOTHETICAL),
        ("如果{我住在大理}就好了", "me|lives_in|大理", Reason.HYPOTHETICAL),
        ("I don't live in Oslo", "me|lives_in|Oslo", Reason.NEGATED),
        ("我不喜欢香菜", "me|喜欢|香菜", Reason.NEGATED),
    ],
)
def test_what_is_not_asserted_is_rejected(text, triple, reason):
    assert judge(text, triple) == reason


@pytest.mark.parametrize(
    ("text", "triple"),
    [
        ("I live in Oslo, any tips?", "me|lives_in|Oslo"),
        ("Oslo? Yes, I live in Oslo.", "me|lives_in|Oslo"),
        ("Do you have any tips for {my new Leica}?", "me|owns|Leica"),
        ("By the way, {I live in Oslo} - can you suggest a cafe?", "me|lives_in|Oslo"),
        ("Do you think {my old kayak} can take the rapids?", "me|owns|kayak"),
        ("Which coat is best, given that {I live in Oslo}?", "me|lives_in|Oslo"),
        ("I live in Oslo, if that matters", "me|lives_in|Oslo"),
        ("I was wondering if you could help, {I live in Oslo}.", "me|lives_in|Oslo"),
        ("Not sure if it matters, but I live in Oslo", "me|lives_in|Oslo"),
        ("I don't like olives", "me|dislikes|olives"),
        ("I don't live in Rome, I live in Oslo", "me|lives_in|Oslo"),
        ("Якщо чесно, я живу в Одесі", "me|lives_in|Одеса"),
        ("Живу в Казани, что посоветуешь?", "me|lives_in|Казань"),
        ("我住在上海，有什么推荐吗？", "me|lives_in|上海"),
        ("我主要是住在上海", "me|lives_in|上海"),
    ],
)
def test_a_statement_beside_a_question_or_an_if_is_accepted(text, triple):
    assert isinstance(judge(text, triple), Accepted)


def test_an_assistants_guess_is_rejected():
    assert judge("You probably live in Oslo.", "me|lives_in|Oslo", role="assistant") == Reason.HYPOTHETICAL
