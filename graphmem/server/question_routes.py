"""What the live page asks: a question, one entity's life, and when things were written."""

from contextlib import suppress

from graphmem.core.errors import InputError
from graphmem.core.vocabulary import BULK_RELATIONS
from graphmem.memory import Memory
from graphmem.server.owner_routes import OwnerRoutes
from graphmem.server.shown import on_the_clock

routes = OwnerRoutes()


@routes.post("/api/ask")  # it may spend money
def ask(memory: Memory, question: str) -> object:
    answer = memory.ask(question)
    cited = dict.fromkeys(each.fact for each in (*answer.citations, *answer.lines) if each.fact)
    facts = {fact: memory.why(fact).fact for fact in cited}
    return on_the_clock({"answer": answer, "facts": facts}, memory.zone)


@routes.get("/api/life")
def life(memory: Memory, name: str) -> object:
    entity, bookkeeping = memory.show(name), memory.bookkeeping()
    facts = [fact for fact in memory.history(name) if fact.relation not in bookkeeping]
    found = {"id": entity.id, "name": entity.name, "facts": facts, "minor": sorted(BULK_RELATIONS)}
    return on_the_clock(found, memory.zone)


@routes.get("/api/mentions")
def mentions(memory: Memory, name: str) -> object:
    """The page names an entity by its number, which `Memory.mentions` would look for as a word."""
    entity = memory.show(name)
    with suppress(InputError):  # a name with no word in it, such as an emoji, cannot be looked for
        return on_the_clock(memory.mentions(entity.path or entity.name).mentions, memory.zone)
    return []


@routes.get("/api/activity")
def activity(memory: Memory) -> object:
    return memory.activity_by_day()
