"""Taking the values of a settled dispute out of the timeline that they waited in."""

from graphmem.core.claims import Spell
from graphmem.core.dates import Period, moment
from graphmem.core.statements import Provenance, Statement, Timing
from graphmem.core.timeline import derive
from graphmem.core.timeline.winners import stop_of
from graphmem.core.vocabulary import ACCEPTED, RANK
from graphmem.store.claims import StoredClaim, live_claims
from graphmem.store.ledger import Ledger


def take_back(ledger: Ledger, said: StoredClaim, place: str, with_repeats: bool) -> None:
    """Retract a claim that holds and, if asked, those that have said the same since.

    Dismissing spares those of a higher origin, which nobody has ruled on.
    What it had ended in its space stays ended, or an older value would become the present one there.
    """
    rules = ledger.view.rules
    kind = rules.kind(said.relation, said.space)
    live = {each.id: each for each in live_claims(ledger.view, said.space, said.subject_id, said.relation)}
    if said.id not in live:
        return
    spells = derive(live.values(), kind, rules.trusted).spells
    begins = live[said.id].beginning
    own = [spell for spell in spells if said.id in spell.claims] if with_repeats else []
    repeats = {
        each
        for spell in own
        for each in spell.claims
        if live[each].beginning.start >= begins.start
        and (place == ACCEPTED or RANK[live[each].origin] <= RANK[live[said.id].origin])
    }
    gone = {said.id, *repeats}
    for claim in sorted(gone):
        ledger.decide_claim("retract", claim, moment(begins.start), said.timing.to and said.timing.to.end)
    by = Provenance(said.space, live[said.id].origin, said.said, place=place)
    untouched = {spell.object for spell in spells if spell.start.at > begins.start}
    if kind == "event" or not with_repeats:
        untouched.add(live[said.id].object)
    left = derive((each for each in live.values() if each.id not in gone), kind, rules.trusted).spells
    for spell in left:
        if spell not in spells and spell.object not in untouched and stop_of(spell) > begins.start:
            _end(ledger, said, spell, begins, by)


def _end(ledger: Ledger, said: StoredClaim, spell: Spell, at: Period, by: Provenance) -> None:
    target = spell.object if isinstance(spell.object, int) else None
    statement = Statement(
        said.subject_text, said.relation, spell.name, target is None, Timing(ended=at, still=True)
    )
    if end := ledger.claim(statement, by, said.subject_id, target):
        ledger.rest_on(end, [said.id], (), "basis")
        ledger.decide_claim("dismiss", end)  # it is no new dispute
