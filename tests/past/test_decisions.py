import pytest

from graphmem.past.decision_words import read_decision


@pytest.mark.parametrize(
    ("line", "text", "reason"),
    [
        ("- Decided to use [[Postgres]] because we need joins.", "Decided to use Postgres", "we need joins."),
        ("Long day. We've finally settled on Lisbon.", "We've finally settled on Lisbon.", None),
        ("Rent went up, so I decided to move.", "Rent went up, so I decided to move.", "Rent went up"),
        ("**Decision:** ship on Friday because of the fair", "ship on Friday", "the fair"),
        ("decision:: keep the van", "keep the van", None),
        ("Sell the van #decision", "Sell the van", None),
        ("I chose the blue one. Reason: it was cheaper.", "I chose the blue one.", "it was cheaper."),
        ("Slept on it and decided to stay.", "Slept on it and decided to stay.", None),
        ("Switched to decaf.", "Switched to decaf.", None),
        ("Вирішила переїхати, бо там море.", "Вирішила переїхати", "там море."),
        ("Мы решили продать машину, потому что она старая.", "Мы решили продать машину", "она старая."),
        ("我决定搬家，因为房租太贵。", "我决定搬家", "房租太贵。"),
    ],
)
def test_a_line_that_decides(line, text, reason):
    assert read_decision(line, [], is_dated=True)[:2] == (text, reason)


@pytest.mark.parametrize(
    "line",
    [
        "I haven't decided on a name.",
        "Anna decided to leave.",
        "Anna called and decided to leave.",
        "Have we decided on a date?",
        "- [ ] Decision: pick a venue",
        "> I decided to go to the woods.",
        'She said "I decided to stay".',
        "If we chose Rust it would take a year.",
        "The match was decided by a penalty.",
        "That was a hard decision to watch.",
        "Switched to a lower gear, the car climbs better.",
        "性格决定命运。",
        "天气很差，决定了我们的行程。",
        "放弃沉没成本，重新开始。",
        "Она решила уехать.",
        "Я ще не вирішив їхати.",
    ],
)
def test_a_line_that_does_not(line):
    assert read_decision(line, [], is_dated=False) is None


BODY = "## Context\nTwo writers.\n## Decision\nWe move."


def told(decisions):
    return [
        (each.quote.date, each.quote.text, each.reason, each.replaced_by and each.replaced_by.date)
        for each in decisions
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", 'supersedes: "[[Use SQLite]]"\n'),
        ('superseded by: "[[Use Postgres]]"\n', ""),
        ("status: superseded by [[Use Postgres]]\n", ""),
    ],
)
def test_a_decision_note_and_the_one_that_supersedes_it(vault, memory, old, new):
    notes = {
        "Use SQLite.md": f"---\ntype: decision\ncreated: 2022-01-10\n{old}---\nOne file is easy to back up.",
        "ADR/Use Postgres.md": f"---\ndate: 2023-02-01\n{new}---\n{BODY}",
        "ADR/Index.md": "All of them.",
    }
    memory.import_(vault.write(notes))
    assert told(memory.decisions("sqlite")) == [
        ("2022-01-10", "Use SQLite", "One file is easy to back up.", "2023-02-01"),
        ("2023-02-01", "Use Postgres: We move.", "Two writers.", None),
    ]
    assert [each.status for each in memory.decisions()] == ["replaced", None]


def test_lines_are_dated_and_replaced_by_what_gives_them_up(vault, memory):
    log = "## Decisions\n- 2022-02-01 Invoices go out monthly\n\t- Why: fewer fees\n"
    vault.history(
        ("2022-01-10", {"Stack.md": "We decided to use Redis for the qeueu of jobs.\n"}),
        ("2022-01-20", {"Stack.md": "We decided to use Redis for the queue of jobs.\nMore.\n"}),
        ("2022-03-01", {"Firm.md": log, "2022-03-01.md": "Decided to read more about Redis."}),
        (
            "2022-05-01",
            {"2022-05-01.md": "Switched from Redis to Kafka for the queue because jobs got lost."},
        ),
    )
    memory.import_(vault)
    assert told(memory.decisions()) == [
        ("2022-01-10", "We decided to use Redis for the queue of jobs.", None, "2022-05-01"),
        ("2022-02-01", "2022-02-01 Invoices go out monthly", "fewer fees", None),
        ("2022-03-01", "Decided to read more about Redis.", None, None),
        ("2022-05-01", "Switched from Redis to Kafka for the queue", "jobs got lost.", None),
    ]
    assert len(memory.decisions(during="2022-02")) == 1
    assert memory.decisions("sailing") == []


def test_messages_and_facts_by_hand(memory, cli):
    memory.log(user="I decided to sell the van.", assistant="I decided to agree.", said_at="2022-01-01")
    memory.add("me", "decided_for", "a bike", value=True, from_="2022-02-01")
    memory.retire("me", "decided_for", "a bike", at="2022-06-01")
    found = cli("decisions", "--json").json
    assert [(each["quote"]["text"], each["kind"], each["status"]) for each in found] == [
        ("I decided to sell the van.", "line", None),
        ("me decided for a bike", "fact", "ended"),
    ]
    assert cli("decisions", "van").out.endswith("  I decided to sell the van.\n1 decision.\n")


def test_a_line_that_was_taken_out_no_longer_stands(vault, memory):
    vault.history(
        ("2022-01-10", {"Plan.md": "Decided to sail in a schooner.\n"}),
        ("2022-03-01", {"Plan.md": "After much thought we chose a train.\n"}),
    )
    memory.import_(vault)
    assert [(each.quote.date, each.status) for each in memory.decisions()] == [
        ("2022-01-10", "removed"),
        ("2022-03-01", None),
    ]
    assert "[Plan.md, 2022-01-10] Decided" in memory.recall("What did I decide?", at="2022-02").text


def test_an_entry_is_of_its_day_however_that_is_written(vault, memory):
    days = ["2022-03-15T10:00", "[[2022-03-15]]", "15.03.2022", "2022年3月15日", "March 15, 2022"]
    days += ["15 березня 2022", "Tuesday, 2022-03-15", "Tue 15 March 2022"]
    others = ["Plans for 15 March 2022", "March 2022", "15 March", "03/04/2022"]
    log = "".join(f"## {each}\nI decided to buy boat {n}.\n" for n, each in enumerate(days + others))
    vault.history(("2022-06-01", {"Log.md": log + "## More\n- 15.03.2022: switched to Vim.\n"}))
    memory.import_(vault)
    assert {each.quote.text: each.quote.date for each in memory.decisions()} == {
        f"I decided to buy boat {n}.": "2022-03-15" if each in days else "2022-06-01"
        for n, each in enumerate(days + others)
    } | {"15.03.2022: switched to Vim.": "2022-03-15"}
