from datetime import UTC
from zoneinfo import ZoneInfo

import pytest

from graphmem.core.statements import Timing
from graphmem.text.dates import read_date
from tests.consolidate.scenes import SAID, claim, judge, outcome, passage


def timing(words, **when):
    when = {"from": when.pop("start", None), **when}
    return judge(f"Acme, {words}", "me|works_at|Acme", when=when).statement.timing


@pytest.mark.parametrize(
    ("words", "written"),
    [
        ("since yesterday", "2024-06-11"),
        ("since last week", "2024-W23"),
        ("for a few years", "2021"),
        ("з минулого березня", "2023-03"),
        ("去年十二月", "2023-12"),
        ("seit Ostern", "2024-03-31"),
    ],
)
def test_reading_a_date_is_the_models_job(words, written):
    assert timing(words, start=written, still=True) == Timing(read_date(written, UTC), still=True)


@pytest.mark.parametrize(
    ("when", "named"),
    [
        ({"from": "soonish"}, "soonish"),
        ({"to": "2020-13"}, "2020-13"),
        ({"from": "2020", "to": "2018"}, "2018"),
        ({"from": "2300"}, "2300"),
    ],
)
def test_a_date_that_cannot_be_makes_its_claim_unconfirmed(when, named):
    assert named in judge("At Acme", "me|works_at|Acme", when=when).statement.doubt


def test_what_has_happened_is_not_ahead():
    assert judge("Saw Tom", "me|met|Tom", when={"from": "2024-08"}, status="done").statement.doubt


def test_an_undated_end_is_when_it_was_said():
    assert timing("no more", ended="past", still=True) == Timing(ended=SAID, still=True)


def test_a_start_with_an_end_is_a_closed_spell():
    spell = Timing(read_date("2018", UTC), read_date("2020", UTC))
    assert timing("2018 to 2020", start="2018", ended="2020") == spell
    assert timing("since 2018", start="2018", to="present") == Timing(spell.start)
    assert timing("since 2018", start="2018", to="unknown", still=True) == Timing(spell.start, still=True)


def test_dates_are_read_in_the_passages_zone():
    zone = ZoneInfo("Asia/Shanghai")
    accepted = outcome(
        [passage("昨天见了王伟", zone=zone)], claim("me|met|王伟", "见了王伟", when={"from": "2024-06-11"})
    )
    assert accepted.statement.timing.start.start == read_date("2024-06-10T16:00Z", UTC).start
