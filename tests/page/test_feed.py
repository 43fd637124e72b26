"""What the live page's data costs, and that what is kept of it is never stale."""

from graphmem import Memory
from graphmem.page import feed


def test_a_change_is_looked_for_once_until_there_is_another(memory, db, clock, monkeypatch):
    def counted(*arguments):
        looks.append(arguments)
        return changed_since(*arguments)

    looks, changed_since = [], feed.changed_since
    monkeypatch.setattr(feed, "changed_since", counted)
    memory.add("Olena", "likes", "tea")
    page = memory.page_feed()
    revision = page.whole()["revision"]
    memory.add("Olena", "owns", "a kite")
    assert page.change_since(revision) == "some"
    assert "a kite" in str(page.news(revision))
    assert len(looks) == 1

    memory.add("Olena", "owns", "a canoe")
    assert "a canoe" in str(page.news(revision))
    with Memory(db, "UTC", "work", clock=clock) as work:
        assert "a canoe" in str(work.page_feed().news(revision))
    assert len(looks) == 3
