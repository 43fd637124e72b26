"""Asking, reviewing and putting right in the live page, by keyboard. The commands must then say the same."""

import json
import re
import sys

import pytest

from tests.page.driver import FIELDS
from tests.server.scene import bearer

MARKUP = '<img src=x onerror=alert(1)>"><b>'
HOLDS = "(ids) => String(graphmem.facts().map(({ id }) => id).sort()) === String(ids.sort())"
NO_OVERFLOW = "() => document.documentElement.scrollWidth <= innerWidth"


@pytest.fixture
def olena(memory):
    memory.add("Olena", "lives_in", "Kyiv", from_="2016", past=True, quote="Home is Kyiv.")
    memory.add("Olena", "lives_in", "Lisbon", from_="2023-05", quote="We moved to Lisbon in May.")
    return memory


def press(tab, *keys):
    for key in keys:
        tab.page.keyboard.press(key)


def ask(tab, question):
    press(tab, "a")
    tab.page.keyboard.type(question)
    press(tab, "Enter")
    tab.page.wait_for_selector(".citation")


def told(tab, words):
    tab.page.locator("#notice", has_text=words).wait_for()


def has_focus(tab, selector):
    return tab.page.evaluate("(selector) => Boolean(document.activeElement.closest(selector))", selector)


def agree(tab, cli):
    """Returns the objects of the facts that are true now."""
    tab.ask("set({at: null, focus: []})")
    facts = cli("at", "--json").json
    tab.page.wait_for_function(HOLDS, arg=[fact["id"] for fact in facts])
    assert tab.edges() == sorted(tuple(fact[field] for field in FIELDS) for fact in facts)
    return sorted(fact["object"] for fact in facts)


def test_ask_settle_correct_undo_and_see_an_agents_write(live, olena, cli):
    tab = live()
    page = tab.page
    olena.add("Olena", "lives_in", "Porto", from_="2025", origin="agent", quote="She lives in Porto.")
    page.get_by_role("button", name="Review 1").wait_for()

    ask(tab, "Where does Olena live?")
    lines = cli("ask", "Where does Olena live?", "--json").json["lines"]
    assert page.locator(".citation").count() == len(lines) == 2
    press(tab, "ArrowDown", "ArrowDown", "Enter")
    assert page.locator(".citation blockquote:visible").all_inner_texts() == ["Home is Kyiv."]
    state = tab.ask("state()")
    assert (state["at"], state["focus"], state["fact"]) == ("2016-01-01", ["Olena", "Kyiv"], lines[1]["fact"])
    assert tab.triples() == {("Olena", "lives_in", "Kyiv")}

    press(tab, "r")
    page.wait_for_selector(".card")
    assert page.locator(".card blockquote").all_inner_texts() == [
        "She lives in Porto.",
        "We moved to Lisbon in May.",
    ]
    press(tab, "y")
    page.get_by_text("All settled").wait_for()
    told(tab, "Accepted")
    assert has_focus(tab, "#desk")
    assert (cli("conflicts", "--json").json, agree(tab, cli)) == ([], ["Porto"])

    press(tab, "Escape")
    tab.ask(f"set({{fact: {olena.at()[0].id}}})")
    press(tab, "p", "v")
    page.keyboard.type("Faro")
    press(tab, "Enter")
    told(tab, "Put right")
    assert [run["command"] for run in cli("runs", "--json").json[3:]] == ["conflicts accept", "amend"]
    assert (agree(tab, cli), tab.ask("state()")["fact"]) == (["Faro"], olena.at()[0].id)
    assert not page.evaluate("document.activeElement === document.body")

    press(tab, "u")
    told(tab, "Run 5 is undone")
    assert (agree(tab, cli), tab.ask("state()")["fact"]) == (["Porto"], olena.at()[0].id)

    press(tab, "w")
    tab.server.request(bearer(tab.server.token)).raise_for_status()
    page.locator(".run", has_text="Bob owns a kite").wait_for()
    assert agree(tab, cli) == ["Porto", "a kite"]
    listed = [int(run) for run in re.findall(r"run (\d+) ·", page.locator("#desk").inner_text())]
    assert listed == [each["run"]["id"] for each in cli("learnt", "--json").json]

    with page.expect_response("**/api/seen"):
        olena.add("Olena", "speaks", "Polish")
    olena.add("Olena", "speaks", "Czech")
    press(tab, "Escape")
    page.reload()
    tab.page.get_by_role("button", name="What's new").click()
    page.get_by_text("Before that").wait_for()
    assert page.locator("#desk h3:text('Since your last visit') + ul .words").all_inner_texts() == [
        "Olena speaks Czech"
    ]


def test_a_life_is_put_right_in_a_narrow_window_but_never_a_fact_that_has_changed(live, olena, cli):
    olena.add("Olena", "likes", MARKUP, value=True, from_="2020", quote=MARKUP, source=MARKUP)
    olena.log(user=f"Olena said {MARKUP}", said_at="2021-03-04")
    tab = live("node=Olena", viewport={"width": 400, "height": 760}, color_scheme="dark")
    page = tab.page

    press(tab, "w", "l")
    assert page.locator("#desk").is_hidden()
    page.wait_for_selector(".dot")
    page.wait_for_selector(".interval")
    assert page.locator(".interval b").all_inner_texts() == ["Kyiv", "Lisbon", MARKUP]
    kyiv, lisbon, _ = (bar.bounding_box() for bar in page.locator(".interval .bar").all())
    assert kyiv["x"] + kyiv["width"] == pytest.approx(lisbon["x"], abs=1)
    assert page.evaluate(NO_OVERFLOW)
    press(tab, "ArrowRight", "Enter")
    assert page.locator("#activity p").inner_text().split("\n") == ["1 message", "2021-03-04"]

    press(tab, "ArrowRight", "ArrowRight", "Enter", "p", "d")
    page.keyboard.type("the other day or so")
    press(tab, "Enter")
    page.locator("dialog [role=alert]", has_text="the other day or so").wait_for()
    page.get_by_label("From", exact=True).fill("2022")
    press(tab, "Enter")
    page.locator(".interval", has_text="since 2022").wait_for()
    told(tab, "New dates")
    assert [fact["when"] for fact in cli("history", "Olena", "--relation", "lives_in", "--json").json] == [
        "2016 until 2022",
        "since 2022",
    ]
    assert has_focus(tab, "#life")

    tab.press("Close")
    page.wait_for_selector("#life:focus-within")

    page.locator(".interval", has_text="Lisbon").click()
    press(tab, "p", "n")
    moved = cli("add", "Olena", "lives_in", "Oslo", "--from", "2025", "--json").json
    press(tab, "Enter")
    page.locator("dialog [role=alert]", has_text="has changed since it was shown").wait_for()
    assert olena.runs()[-1].id == moved["run"]
    press(tab, "Escape")

    for target, way, words in (("Oslo", "e", "Ended"), ("onerror", "n", MARKUP)):
        page.locator(".interval", has_text=target).click()
        press(tab, "p", way, "Enter")
        told(tab, words)
    assert cli("at", "--subject", "Olena", "--relation", "likes", "--json").json == []
    assert olena.history("Olena")[2].valid_to is not None
    assert page.locator("img").count() == 0


def test_a_life_is_of_the_entity_that_was_chosen(live, memory, tmp_path):
    for drink in ("Tea", "Coffee"):
        (vault := tmp_path / f"{drink} vault").mkdir()
        (vault / "Plan.md").write_text(f"needs:: {drink}\n", encoding="utf-8")
        memory.import_(vault)
    memory.add("🙂", "needs", "Jam")
    memory.add("Olena", "needs", "Bread")
    ids = {fact.object: fact.subject_id for fact in memory.at(relation="needs")}
    memory.log(user="Olena came by.", said_at="2021-03-04")
    memory.log(user=f"I counted {ids['Bread']} boats.", said_at="2022-03-04")
    tab = live()
    page = tab.page
    for needed, entity in ids.items():
        tab.ask(f"set({{node: '#{entity}'}})")
        with page.expect_response("**/api/mentions?*") as mentions:
            press(tab, "l")
        page.locator(".interval", has_text=needed).wait_for()
        texts = [each["text"] for each in mentions.value.json()]
        assert texts == {"Bread": ["Olena came by."], "Jam": []}.get(needed, ["Plan"])

    press(tab, "w")
    for needed in ("Tea", "Coffee"):
        page.locator(".run .fact", has_text=needed).click()
        assert tab.triples() == {("Plan", "needs", needed)}

    # While an input method offers characters, the keys are its own.
    press(tab, "a")
    page.get_by_label("Question").dispatch_event("keydown", {"key": "Escape", "isComposing": True})
    assert page.locator("#desk").is_visible()


def test_a_models_answer_a_merge_and_a_finding(live, olena, cli, tmp_path):
    (vault := tmp_path / "vault").mkdir()
    (vault / "Tidewater Labs.md").write_text("- [ ] Ship the maps 📅 2025-12-01\n", encoding="utf-8")
    olena.import_(vault)
    olena.add("Tidewater Lab", "based_in", "Lisbon", origin="agent")
    olena.dream()
    reply = {"answer": f"Lisbon {MARKUP}", "citations": [{"line": 1, "quote": "Lisbon"}], "more": None}
    model = [sys.executable, "-c", f"import sys; sys.stdin.read(); print({json.dumps(reply)!r})"]
    (settings := tmp_path / "settings.toml").write_text(f"[model]\ncommand = {json.dumps(model)}\n")
    tab = live(options=("--config", settings))
    page = tab.page
    ask(tab, "Where does Olena live?")
    assert page.locator(".answer").inner_text() == reply["answer"]
    press(tab, "ArrowDown", "Enter")
    assert page.locator(".citation blockquote").inner_text() == "We moved to Lisbon in May."

    press(tab, "r")
    page.get_by_text("From the dream").wait_for()
    page.locator(".card .fact", has_text="Tidewater Lab based in Lisbon").wait_for()
    findings = [each["text"] for each in cli("findings", "--json").json]
    assert page.locator(".card .title").all_inner_texts()[1:] == findings != []
    press(tab, "n")
    told(tab, "apart")
    assert cli("conflicts", "--json").json == []
    press(tab, "n")
    told(tab, "finding is dismissed")
    assert [each["text"] for each in cli("findings", "--json").json] == findings[1:]
    press(tab, "u")
    page.locator(".card", has_text=findings[0]).wait_for()
    assert has_focus(tab, "#desk")
    (vault / "Tidewater Labs.md").write_text("- [x] Ship the maps 📅 2025-12-01\n", encoding="utf-8")
    olena.import_(vault)
    page.locator(".card", has_text=findings[0]).wait_for(state="detached")

    with page.expect_event("load"):
        olena.erase(entity="Tidewater Labs")
    page.wait_for_selector("html[data-ready]")
    assert "Ship the maps" not in page.content()
    press(tab, "a")
    assert page.locator(".citation").count() == 0
    press(tab, "Escape", "w")
    page.locator(".run", has_text="erase").wait_for()
    assert page.locator(".run", has_text="erase").get_by_role("button").count() == 0


def test_a_private_space_is_named_in_review_and_in_a_life(live, olena):
    olena.confined("alpha").add("Olena", "lives_in", "Porto", from_="2024", origin="agent")
    tab = live()
    press(tab, "r")
    card = tab.page.locator(".card")
    card.get_by_text("Accepting makes this shared").wait_for()
    assert "in the space alpha" in re.sub("[\u2066-\u2069]", "", card.text_content())
    press(tab, "Escape")
    tab.ask("set({node: 'Olena'})")
    press(tab, "l")
    tab.page.wait_for_selector(".interval")
    rows = tab.page.locator(".interval").all_text_contents()
    assert ["Porto" in row for row in rows if "space alpha" in row] == [True]
