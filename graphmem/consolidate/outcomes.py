"""Saying what a filed claim did to its timeline."""

from dataclasses import replace

from graphmem.consolidate.filing import Filed
from graphmem.core.consolidation import ClaimOutcome
from graphmem.core.dates import show
from graphmem.store.claims import claim_records
from graphmem.store.facts import facts_by_id
from graphmem.store.surroundings import effect_of
from graphmem.store.view import View


def outcome_of(view: View, filed: Filed) -> ClaimOutcome:
    """For once its facts have been derived."""
    said, passage = filed.statement, filed.passage
    dated = zip(("from", "to", "ended"), said.timing[:3], strict=True)
    dates = (f"{word} {show(period.start, period.label, view.zone)}" for word, period in dated if period)
    text = " ".join((said.subject, said.relation, said.object, *dates))
    added = ClaimOutcome("added", text, passage.source, passage.id, filed.claim)
    if filed.claim is None:
        return replace(added, outcome="confirmed", why="its source already says so")

    effect = effect_of(view, filed.claim, filed.subject, said.relation)
    if effect.lost_to:
        return replace(added, outcome="conflict", why=f"lost to {_in_words(view, [effect.lost_to])[0]}")
    ended = [f"{fact.subject} {fact.relation} {fact.object}" for fact in facts_by_id(view, effect.stopped)]
    if superseded := list(dict.fromkeys(ended + _in_words(view, effect.beaten))):
        return replace(added, outcome="superseded", superseded=superseded)
    if effect.held_before:
        return replace(added, outcome="confirmed")
    return added if effect.holds else replace(added, why="it changes no fact")


def _in_words(view: View, claims: list[int]) -> list[str]:
    records = claim_records(view, claims).values() if claims else ()
    return [f"{record.subject} {record.relation} {record.object}" for record in records]
