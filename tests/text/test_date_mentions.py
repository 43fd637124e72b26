from datetime import UTC, datetime

import pytest

from graphmem.core.dates import to_datetime, to_instant
from graphmem.text.date_mentions import find_date

NOW = to_instant(datetime(2025, 3, 12, 15, tzinfo=UTC))  # a Wednesday


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("what did we discuss yesterday", "2025-03-11"),
        ("the day before yesterday", "2025-03-10"),
        ("last March", "2024-03"),
        ("in March", "2025-03"),
        ("in May", "2024-05"),
        ("next January", "2026-01"),
        ("June last year", "2024-06"),
        ("on 7 May, 2023?", "2023-05-07"),
        ("May 7th 2023", "2023-05-07"),
        ("on 29 February", "2024-02-29"),
        ("2023-05-07", "2023-05-07"),
        ("15.03.2024", "2024-03-15"),
        *((f"on {day}", "2024-03-15") for day in ("2024.03.15", "2024-3-15", "2024/3/15", "15-03-2024")),
        ("a week ago", "2025-W10"),
        ("Тиждень тому", "2025-W10"),
        ("неделю назад", "2025-W10"),
        ("十二天前", "2025-02-28"),
        *((text, "2025-02-25") for text in ("fifteen days ago", "п'ятнадцять днів тому", "十五天前")),
        *(
            (text, "2025-02-15")
            for text in ("twenty-five days ago", "двадцать пять дней назад", "二十五天前")
        ),
        *((text, "2005") for text in ("twenty years ago", "двадцять років тому", "二十年前")),
        *((text, "2024-09") for text in ("half a year ago", "пів року тому", "полгода назад", "半年前")),
        *((text, "2025-03-14") for text in ("the day after tomorrow", "післязавтра", "послезавтра", "后天")),
        ("上上周", "2025-W09"),
        ("上上周三", "2025-02-26"),
        ("下下个月", "2025-05"),
        ("in 2021", "2021"),
        ("last Wednesday", "2025-03-05"),
        ("on Friday", "2025-03-07"),
        ("last week", "2025-W10"),
        ("three months ago", "2024-12"),
        ("що було у березні", "2025-03"),
        ("3 березня 2024 року", "2024-03-03"),
        ("минулого місяця", "2025-02"),
        ("у 2021 році", "2021"),
        ("торік", "2024"),
        ("Вчера", "2025-03-11"),
        ("2 недели назад", "2025-W09"),
        ("в прошлую пятницу", "2025-03-07"),
        ("в прошлую среду", "2025-03-05"),
        ("我们昨天聊了什么", "2025-03-11"),
        ("去年三月的旅行", "2024-03"),
        ("2023年5月7日开会", "2023-05-07"),
        ("上个月", "2025-02"),
        ("上周五", "2025-03-07"),
        ("三天前", "2025-03-09"),
        ("2021年住在哪里", "2021"),
    ],
)
def test_a_date_is_read_against_the_clock(text, label):
    assert find_date(text, UTC, NOW).periods[0].label == label


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("last summer", "2024-06-01", "2024-08-31"),
        ("in the winter of 2022", "2022-12-01", "2023-02-28"),
        ("in the last 3 days", "2025-03-09", "2025-03-12"),
        ("before 2023", "2022-01-01", "2022-12-31"),
        ("since January 2025", "2025-01-01", "2025-03-12"),
        ("2021年夏天", "2021-06-01", "2021-08-31"),
    ],
)
def test_a_stretch_is_read(text, first, last):
    period = find_date(text, UTC, NOW).periods[0]
    assert [str(to_datetime(end).date()) for end in (period.start, period.last)] == [first, last]


@pytest.mark.parametrize(
    "text",
    ["May I see it", "what does June like", "the last day", "Blade Runner 2049", "31 February 2024"],
)
def test_words_that_only_look_like_dates_are_none(text):
    assert find_date(text, UTC, NOW) is None


@pytest.mark.parametrize(
    "text",
    [
        *("How many days ago did I run?", "a few weeks ago", "1.5 years ago"),
        *(
            "кілька днів тому",
            "несколько лет назад",
            "几天前",
            "两个半月前",
            "雨后天晴",
            "一百零五天前",
            "大前天",
        ),
    ],
)
def test_a_count_that_is_not_read_is_not_taken_for_another(text):
    assert find_date(text, UTC, NOW) is None
