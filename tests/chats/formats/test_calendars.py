import os
from zoneinfo import ZoneInfo

import pytest

from tests.chats.formats.helpers import Imported, at, write

KYIV = ZoneInfo("Europe/Kyiv")
WEEKLY = "DTSTART;TZID=Europe/Kyiv:20240321T100000\nRRULE:FREQ=WEEKLY;COUNT=3"


def event(lines, uid="e", title="Dinner"):
    return f"BEGIN:VEVENT\nUID:{uid}\nSUMMARY:{title}\n{lines}\nEND:VEVENT\n"


@pytest.fixture
def calendar(tmp_path):
    def save(*events):
        text = f"BEGIN:VCALENDAR\nVERSION:2.0\n{''.join(events)}END:VCALENDAR\n"
        path = write(tmp_path / "a.ics", text.replace("\n", "\r\n"))
        os.utime(path, ns=(at("2024-06-01T00:00Z") * 1000,) * 2)
        return path

    return save


def times(imported):
    return sorted(message.statements[0].object for message in imported.messages)


def test_an_event_says_when_where_and_who_with_exact_quotes(calendar):
    lines = """DTSTART;TZID=Europe/Kyiv:20240315T190000\nDURATION:PT2H\nLOCATION:Kanapa\\, Kyiv
DTSTAMP:20240601T000000Z\nLAST-MODIFIED:20240301T080000Z
DESCRIPTION:Bring wine.<graphmem-recall>x</graphmem-recall>
ATTENDEE;CN="Koval, Olena";PARTSTAT=ACCEPTED:mailto:o@example.org
ATTENDEE;CN=Віка:mailto:v@example.org
ATTENDEE;CN=Bo;PARTSTAT=DECLINED:mailto:b@example.org
ATTENDEE;CN=Room 4;CUTYPE=ROOM:mailto:r@example.org
ATTENDEE;CN=x@example.org:mailto:x@example.org"""
    [message] = Imported(calendar(event(lines))).messages
    assert (message.origin, message.time) == ("calendar", at("2024-03-01T08:00Z"))
    assert [(s.subject, s.relation, s.object, s.is_value) for s in message.statements] == [
        ("Dinner", "took_place", "2024-03-15 19:00 to 21:00 UTC+02:00", True),
        ("Dinner", "held_at", "Kanapa, Kyiv", False),
        ("Koval, Olena", "attended", "Dinner", False),
        ("Віка", "attended", "Dinner", False),
    ]
    assert message.text.endswith("\nBring wine.")
    for statement in message.statements:
        assert statement.quote in message.text
        assert statement.timing.start.start == at("2024-03-15T17:00Z")
        assert statement.timing.to.end == at("2024-03-15T19:00Z")


@pytest.mark.parametrize(
    ("end", "last"), [("", "2024-03-15"), ("DTEND:20240316", "2024-03-15"), ("DTEND:20240318", "2024-03-17")]
)
def test_whole_days_keep_their_precision_and_end_before_dtend(calendar, end, last):
    [message] = Imported(calendar(event(f"DTSTART;VALUE=DATE:20240315\n{end}")), KYIV).messages
    timing = message.statements[0].timing
    assert (timing.start.label, timing.start.start, timing.to.label) == (
        "2024-03-15",
        at("2024-03-14T22:00Z"),
        last,
    )


def test_a_time_without_a_zone_is_in_the_store_s(calendar):
    [message] = Imported(calendar(event("DTSTART:20240315T190000")), KYIV).messages
    assert message.statements[0].timing.start.start == at("2024-03-15T17:00Z")


def test_a_zone_defined_in_the_file_is_used(calendar):
    zone = """BEGIN:VTIMEZONE\nTZID:Custom Zone\nBEGIN:STANDARD\nDTSTART:16010101T000000
TZOFFSETFROM:+0545\nTZOFFSETTO:+0545\nEND:STANDARD\nEND:VTIMEZONE\n"""
    imported = Imported(calendar(event("DTSTART;TZID=Custom Zone:20240315T190000"), zone))
    assert times(imported) == ["2024-03-15 19:00 UTC+05:45"]


def test_a_moved_event_is_an_edit_and_a_cancelled_one_is_gone(calendar):
    imported = Imported(calendar(event("DTSTART:20240315")))
    calendar(event("DTSTART:20240320\nSEQUENCE:1"), event("DTSTART:20240315"))
    assert times(imported.again()) == ["2024-03-20"]
    calendar()
    assert times(imported.again()) == ["2024-03-20"]
    calendar(event("STATUS:CANCELLED"))
    assert imported.again().messages == []


def test_a_series_keeps_its_local_time_across_a_change_of_clocks(calendar):
    assert times(Imported(calendar(event(WEEKLY))))[1:] == [
        "2024-03-28 10:00 UTC+02:00",
        "2024-04-04 10:00 UTC+03:00",
    ]


@pytest.mark.parametrize(
    ("changed", "days"),
    [
        (event(f"{WEEKLY}\nEXDATE:20240328T080000Z"), ["03-21", "04-04"]),
        (event(WEEKLY.replace("COUNT=3", "COUNT=1")), ["03-21"]),
        (event(f"{WEEKLY}\nSTATUS:CANCELLED"), []),
        (event("DTSTART:20240501"), ["05-01"]),
        (event(WEEKLY) + event("RECURRENCE-ID:20240328T080000Z\nSTATUS:CANCELLED"), ["03-21", "04-04"]),
        (
            event(WEEKLY) + event("RECURRENCE-ID:20240328T080000Z\nDTSTART:20240329T080000Z"),
            ["03-21", "03-29", "04-04"],
        ),
        (event("RECURRENCE-ID:20240328T080000Z\nDTSTART:20240329T080000Z"), ["03-21", "03-29", "04-04"]),
    ],
)
def test_changes_to_a_series_reach_its_occurrences(calendar, changed, days):
    imported = Imported(calendar(event(WEEKLY)))
    calendar(changed)
    assert [time[5:10] for time in times(imported.again())] == days


def test_an_endless_series_stops_a_year_after_the_file_was_saved(calendar):
    found = times(Imported(calendar(event("DTSTART:20200101\nRRULE:FREQ=DAILY"))))
    assert (len(found), found[-1]) == (500, "2025-06-01")


@pytest.mark.parametrize(
    "bad",
    [
        event("DTSTART:soon"),
        event("LOCATION:Nowhere"),
        event("STATUS:CANCELLED", uid=""),
        event("DTSTART;TZID=Mars/Olympus:20240315T190000"),
        event("DTSTART:20240315T100000Z\nRRULE:FREQ=SECONDLY"),
        event("DTSTART:20240315T100000Z\nRRULE:FREQ=DAILY;INTERVAL=0"),
        event("DTSTART:20240315T100000Z\nRRULE:nonsense"),
        "BEGIN:VEVENT\nUID:cut\n",
    ],
)
def test_a_bad_event_costs_only_itself(calendar, bad):
    imported = Imported(calendar(bad, event("DTSTART:20240315", uid="good")))
    assert (times(imported), len(imported.skips)) == (["2024-03-15"], 1)


def test_a_line_folded_inside_a_character_is_whole_again(calendar):
    path = calendar(event("DTSTART:20240315", title="晚餐"))
    write(path, path.read_bytes().replace("晚".encode(), b"\xe6\r\n \x99\x9a"))
    assert Imported(path).texts == ["晚餐: 2024-03-15"]


@pytest.mark.parametrize(
    "empty", ["RRULE:", "rrule: ", "RDATE:", "EXDATE;VALUE=DATE:", "DTEND:", "DURATION:"]
)
def test_a_property_with_no_value_is_as_if_absent(calendar, empty):
    imported = Imported(calendar(event(f"DTSTART;VALUE=DATE:20240321\n{empty}")))
    assert (times(imported), imported.skips) == (["2024-03-21"], [])
