"""The live page shows the store as it is, and follows it."""

import json
import random

import pytest

from graphmem.page.feed import SENT_WHOLE
from tests.page.driver import FIELDS, described
from tests.page.live import LiveTab, link_to
from tests.server.scene import bearer, serving

MARKUP = "<img src=x onerror=alert(1)></script>"


def listed(tab):
    return sorted(tuple(fact[field] for field in FIELDS) for fact in tab.ask("facts()"))


def until_it_has(tab, memory):
    ids = sorted(fact.id for fact in memory.at())
    wanted = "(ids) => String(graphmem.facts().map(({ id }) => id).sort((a, b) => a - b)) === String(ids)"
    tab.page.wait_for_function(wanted, arg=ids, polling=200)
    tab.page.wait_for_function("() => new Promise((drawn) => requestAnimationFrame(() => drawn(true)))")


def spots(tab):
    """Where each entity is in the picture itself, and where the picture is looked at from."""
    names = {node["name"]: place for place, node in enumerate(tab.ask("nodes()")) if node["kind"] != "value"}
    return {
        name: tuple(map(round, tab.ask(f"network.DOMtoCanvas(graphmem.nodes()[{place}])").values()))
        for name, place in list(names.items())[:20]
    } | {"": (tab.ask("network.getScale()"), tab.ask("network.getViewPosition()"))}


def test_the_link_leaves_no_trace_and_the_page_outlasts_a_reload(live, memory, db, browser):
    memory.add("Olena", "lives_in", MARKUP, from_="2023", quote=MARKUP)
    tab = live("at=2024")
    page, address = tab.page, tab.server.announced["page"]
    assert page.url == f"{address}#at=2024"
    assert page.evaluate("navigation.entries().map(({ url }) => url)") == [page.url]
    assert page.context.cookies() == []
    page.reload()
    page.wait_for_selector("html[data-ready]")
    assert tab.edges() == described(memory.at("2024"))
    tab.click_edge("Olena", "lives_in", MARKUP)
    assert tab.details.locator("blockquote").inner_text() == MARKUP

    link = link_to(tab.server, db)
    for has_it in (True, False):
        other = browser.new_page()
        other.goto(address)
        other.get_by_text("This browser is not signed in").wait_for()
        other.goto(link)
        (other.locator("html[data-ready]") if has_it else other.get_by_text("A link works once")).wait_for()
        assert ("Olena" in other.content()) == has_it
        other.close()


def test_it_begins_with_no_store_and_follows_a_write_an_undo_and_an_erase(live, memory, db):
    tab = live()
    assert "graphmem import FOLDER" in tab.page.locator("#empty").inner_text()
    assert not db.exists()
    for friend in ("Olena", "Taras", "Vika"):
        memory.add("Bob", "knows", friend, from_="2020", quote=f"Bob met {friend}")
    until_it_has(tab, memory)
    tab.ask("set({node: 'Bob', ghosts: true})")
    tab.press("Zoom in")
    before, state = spots(tab), tab.ask("state()")

    assert tab.server.request(bearer(tab.server.token), "a kite").status_code == 200
    tab.details.get_by_text("a kite").wait_for()
    assert before.items() <= spots(tab).items()
    assert (tab.ask("state()"), tab.page.locator("#notice").inner_text()) == (state, "")
    assert f"after run {memory.runs()[-1].id}" in tab.page.locator("#run").text_content()

    memory.undo(memory.runs()[-1].id)
    tab.details.get_by_text("a kite").wait_for(state="detached")
    assert spots(tab) == before
    with tab.page.expect_event("load"):
        memory.erase(entity="Vika")
    tab.page.wait_for_selector("html[data-ready]")
    assert tab.edges() == described(memory.at())
    assert (tab.search("Vika"), "Vika" in tab.page.content()) == ([], False)
    assert tab.ask("state()") == state

    memory.add("Taras", "owes", "Bob")
    until_it_has(tab, memory)
    tab.ask("set({node: 'Taras', focus: ['Taras', 'Bob'], relation: ['knows', 'owes']})")
    with tab.page.expect_event("load"):
        memory.erase(entity="Taras")
    tab.page.wait_for_selector("html[data-ready]")
    tab.page.wait_for_function("() => !/Taras|owes/.test(location.hash)")
    assert "Taras" not in tab.page.content()
    assert [tab.ask("state()")[key] for key in ("node", "focus", "relation")] == [None, ["Bob"], ["knows"]]


def test_now_moves_on(live, memory):
    """The store stays as it is. Only the answer's clock is put forward."""
    memory.add("Olena", "lives_in", "Kyiv", from_="2020", to="2999")
    memory.add("Olena", "lives_in", "Mars", from_="2999")
    tab = live()
    assert tab.triples() == {("Olena", "lives_in", "Kyiv")}
    later = {"now": 1100 * 365 * 86400 * 10**6}
    tab.page.route("**/news?*", lambda route: route.fulfill(json=route.fetch().json() | later))
    tab.page.wait_for_function("() => graphmem.facts()[0].object === 'Mars'")
    assert "3069" in tab.page.locator("#today").inner_text()
    tab.page.unroute_all(behavior="ignoreErrors")


def test_after_changes_of_every_kind_it_is_as_if_opened_anew(live, memory, vault):
    folder = vault(
        {"Olena.md": "type:: person\nlives_in:: [[Kyiv]] (from 2020)\n#friend", "Kyiv.md": "A city"}
    )
    memory.import_(folder, history=False)
    tab = live("ghosts=1&view=table")
    last = lambda relation: memory.at(relation=relation)[-1].id  # noqa: E731
    changes = [
        lambda: memory.add("Olena", "lives_in", "Lisbon", from_="2023", quote="We moved"),
        lambda: memory.add("Taras", "type", "person", value=True),
        lambda: memory.add("Olena", "lives_in", "Lisbon", from_="2023", origin="user", quote="Still here"),
        lambda: [
            memory.add("Olena", "weight", kilos, kind="one", from_=1950 + kilos) for kilos in range(55, 60)
        ],
        lambda: [memory.add("Olena", "weight", kilos, from_=1950 + kilos) for kilos in range(60, 66)],
        lambda: memory.alias("Taras", "Tarasyk"),
        lambda: memory.add("Lena", "knows", "Taras"),
        lambda: memory.merge("Lena", "Olena"),
        lambda: memory.import_(vault({"Kyiv.md": "A city\n\nin:: [[Ukraine]]"}), history=False),
        lambda: memory.retract(last("knows")),
        lambda: memory.undo(memory.runs()[-1].id),
        lambda: memory.add("Vika", "knows", "Olena", from_="2021", to="2022"),
    ]
    for change in changes:
        change()
        tab.page.locator(f"#run [value='{memory.runs()[-1].id}']").wait_for(state="attached")

    def all_that_it_tells():
        told = [tab.search("Tarasyk"), tab.search("Lena"), tab.search("")]
        for view in [{"run": run.id} for run in memory.runs()[::3]] + [{"run": None, "type": "person"}]:
            tab.ask(f"set({json.dumps(view)})")
            told += [tab.ask("facts()"), tab.page.locator("#listing").inner_text()]
        for fact in memory.history("Olena"):
            tab.ask(f"set({{fact: {fact.id}}})")
            told.append(tab.details.inner_text())
        tab.ask("set({fact: null, type: null})")
        return told

    followed = all_that_it_tells()
    with serving(memory.path_of_store) as another:
        tab = LiveTab(tab.page.context.browser, another, memory.path_of_store, "ghosts=1&view=table", {})
        assert followed == all_that_it_tells()
        tab.page.context.close()


@pytest.fixture
def large(memory, jsonl):
    draw = random.Random(1)
    people = [f"Person {number}" for number in range(600)]
    pairs = {(person, draw.choice(people[:150])) for person in people for _ in range(SENT_WHOLE // 500)}
    claims = [
        {"subject": one, "object": other, "quote": f"{one} met {other}"} for one, other in sorted(pairs)
    ]
    usual = {"relation": "knows", "said_at": "2024-01-01"}
    memory.import_(jsonl(*(usual | each for each in [*claims, {"subject": "Hermit", "object": "Owl"}])))


def test_a_large_store_opens_on_a_part_and_gives_no_count_until_it_has_the_rest(large, memory, db, browser):
    with serving(db) as server, browser.new_context(viewport={"width": 1400, "height": 850}) as context:
        page, held_back, troubles = context.new_page(), [], []
        tab = LiveTab.of(page)
        page.on("pageerror", troubles.append)
        page.route("**/api/graph", lambda route: held_back.append(route))
        page.goto(link_to(server, db))
        page.get_by_text("This is a first view").wait_for()
        everything = described(memory.at())
        assert set() < set(tab.edges()) <= set(listed(tab)) < set(everything)
        assert not any(
            word in page.locator("body").inner_text() for word in ("facts true", "Hidden", "Latest")
        )
        assert not tab.ask("ready")
        before = spots(tab)

        tab.ask("set({focus: 'Hermit', view: 'table'})")
        page.get_by_text("1 fact true").wait_for()
        assert [row[1:4] for row in tab.rows()] == [("Hermit", "knows", "Owl")]
        tab.ask("set({focus: null, view: 'graph', node: 'Person 7'})")
        tab.details.get_by_text(f"Said of it elsewhere · {len(memory.at(object='Person 7'))}").wait_for()
        assert not page.locator("#status").is_visible()
        tab.control("Search").fill("Person 599")
        assert "Nothing" not in page.locator("#results").inner_text()

        memory.add("Person 7", "owns", "a kite")
        tab.details.get_by_text("a kite").wait_for()
        held_back[0].continue_()
        page.wait_for_selector("html[data-ready]")
        page.get_by_role("option", name="Person 599").wait_for()
        assert listed(tab) == described(memory.at())
        assert f"{len(everything) + 1:,} facts true" == page.locator("#status").inner_text()
        del before[""]
        assert before.items() <= spots(tab).items()
        assert "a kite" in [node["name"] for node in tab.ask("nodes()")]
        assert troubles == []


def test_it_says_so_when_the_server_has_gone(live, memory):
    memory.add("Olena", "lives_in", "Lisbon")
    tab = live()
    assert tab.server.interrupt() == 0
    tab.page.get_by_text("This may be out of date").wait_for()
    tab.page.close()
    assert all("ERR_" in trouble for trouble in tab.troubles)
    tab.troubles.clear()
