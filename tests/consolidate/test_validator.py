import json
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphmem.consolidate.changes import Accepted
from graphmem.consolidate.inputs import Known
from graphmem.consolidate.prompt import build_request
from graphmem.consolidate.reply import Reason
from graphmem.consolidate.validator.checks import validate
from graphmem.core.statements import Statement
from graphmem.models.protocol import ReplyError
from tests.consolidate.scenes import claim, judge, passage

MOVED = "Olena moved to Lisbon in May."
GOOD = claim("Olena|Lives In|Lisbon", "Olena moved to Lisbon")
REQUEST = build_request([passage("Tom lives in Oslo", id=5, context_only=True), passage(MOVED)], Known())
BODY = json.dumps({"claims": [GOOD]})


@pytest.mark.parametrize("reply", [{"claims": [GOOD, GOOD]}, BODY, f"\ufeff```json\n{BODY}\n```\n"])
def test_a_reply_is_text_or_parsed(reply):
    statement = Statement("Olena", "lives_in", "Lisbon", quote="Olena moved to Lisbon")
    assert validate(reply, REQUEST).accepted == [Accepted(70, statement)]


@pytest.mark.parametrize(
    "reply", ["", "Sure!", BODY[:-9], "[" * 5000, None, [], {}, {"claims": "none"}, {"claims": [{}]}]
)
def test_a_reply_of_another_shape_is_a_failure_of_its_own(reply):
    with pytest.raises(ReplyError):
        validate(reply, REQUEST)


@pytest.mark.parametrize(
    "bad", [None, "x", {}, GOOD | {"subject": " "}, GOOD | {"passage": True}, GOOD | {"when": "May"}]
)
def test_a_malformed_claim_costs_only_itself(bad):
    verdict = validate({"claims": [bad, GOOD]}, REQUEST)
    assert ([rejected.reason for rejected in verdict.rejected], len(verdict.accepted)) == (["malformed"], 1)


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.dictionaries(
        st.sampled_from(
            [
                *GOOD,
                "kind",
                "from",
                "to",
                "ended",
                "still",
                "change",
                "facts",
                "sum",
                "sentence",
                "uses",
                "doubt",
            ]
        ),
        st.none()
        | st.integers()
        | st.text(max_size=8)
        | st.lists(st.none())
        | st.sampled_from(["0001", "9999"]),
        max_size=2,
    )
)
def test_any_claim_gets_one_verdict(changes):
    verdict = validate({"claims": [GOOD | changes, GOOD | {"passage": 9}]}, REQUEST)
    assert len(verdict.accepted) + len(verdict.rejected) == 2


def test_only_the_passages_given_can_be_claimed_about():
    claims = [GOOD | {"passage": number} for number in (0, 2, 70, -1)]
    from_context = claim("Tom|lives_in|Oslo", "Tom lives in Oslo")
    reasons = [
        rejected.reason for rejected in validate({"claims": [*claims, from_context]}, REQUEST).rejected
    ]
    assert reasons == [Reason.UNKNOWN_PASSAGE] * 4 + [Reason.QUOTE_NOT_FOUND]


def test_a_reply_cannot_set_an_origin():
    assert validate({"claims": [GOOD | {"origin": "manual"}]}, REQUEST) == validate(BODY, REQUEST)


def test_a_true_quote_does_not_carry_a_false_claim():
    assert judge(MOVED, f"{MOVED}|lives_in|Lisbon") == Reason.SUBJECT_IS_SENTENCE
    assert judge(MOVED, "Olena|noun|Lisbon") == Reason.JUNK_RELATION
    assert judge(MOVED, "Olena|is|Lisbon") == Reason.JUNK_RELATION
    assert judge(MOVED, "Olena|knows|olena") == Reason.SELF_REFERENCE


@pytest.mark.parametrize(
    ("own", "quoted"),
    [
        ("I’m at  the\n“Acme” office", 'i\'m at the "acme" office'),
        ("I work at **Acme", "I work at Acme."),
        ("I work at [[Acme]]", "I work at Acme"),
        (unicodedata.normalize("NFD", "Мій офіс в Acme, Київ"), "мій офіс в Acme, Київ"),
        ("我在Ａｃｍｅ，很好", "我在 Acme, 很好"),
    ],
)
def test_the_stored_quote_is_the_passages_own(own, quoted):
    assert judge(f"So: {own} ok", "me|works_at|Acme", quote=quoted).statement.quote == own


@pytest.mark.parametrize("quoted", ["Olena lives in Lisbon", "Olena ... Lisbon", "", ".", "O"])
def test_a_quote_that_is_not_there_is_rejected(quoted):
    assert judge(MOVED, "Olena|lives_in|Lisbon", quote=quoted) == Reason.QUOTE_NOT_FOUND


@pytest.mark.parametrize("shown", ["[secret]", "hunter22"])
def test_a_quote_keeps_no_secret(shown):
    text = "My password: hunter22 is for the Acme portal, which I use"
    accepted = judge(text, "me|uses|Acme portal", quote=f"password: {shown} is for the Acme portal")
    assert accepted.statement.quote == "is for the Acme portal"
    assert judge(text, f"me|password|={shown}") == Reason.SECRET


def test_a_kind_is_proposed_only_for_a_new_relation():
    assert judge("I work at Acme", "me|works_at|Acme", kind="one").kind is None
    assert judge("I bank at Acme", "me|banks_at|Acme", kind="one").kind == "one"


def test_a_relation_with_two_objects_at_once_is_not_one():
    text = "I play oboe and harp"
    claims = [claim(f"me|plays|{thing}", text, kind="one") for thing in ("oboe", "harp")]
    verdict = validate({"claims": claims}, build_request([passage(text)], Known()))
    assert [accepted.kind for accepted in verdict.accepted] == ["many", "many"]


@pytest.mark.parametrize("written", [str.title, str.upper, " {} ".format, "{}.".format])
def test_the_schemas_words_count_however_they_are_written(written):
    plan = judge("I may move to Oslo", "me|lives_in|Oslo", status=written("considered"))
    assert plan.statement.relation == "considers"
    end = judge("I quit Acme", "me|works_at|Acme", change={"action": written("end"), "facts": []})
    assert end.statement.timing.ended
    assert judge("I bank at Acme", "me|banks_at|Acme", kind=written("one")).kind == "one"
