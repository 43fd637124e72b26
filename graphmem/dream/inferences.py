"""Storing insights as inferred claims, and letting go of those that are found no longer."""

from collections.abc import Sequence

from graphmem.core.dates import moment
from graphmem.core.findings import Finding
from graphmem.core.statements import Statement
from graphmem.core.vocabulary import ATTENTION, MAY_RELATE_TO
from graphmem.dream.noticing import Noticed
from graphmem.store import dreams
from graphmem.store.ledger import Ledger, Provenance
from graphmem.store.store import Run
from graphmem.store.view import View

_STATES = {"theme": "recurring", "silence": "gone quiet", "rising": "rising", "fading": "fading"}
"""The other kinds only point at facts that are stored already."""
_UPWARD = ("recurring", "rising")


def without_retracted(view: View, noticed: Sequence[Noticed]) -> list[Noticed]:
    """Rejecting a theme also rejects its return as a rise, and a silence its return as a fading."""
    root = view.names.merged.root
    retracted = [inference for inference in dreams.inferences(view) if inference.is_retracted]
    digests = {inference.digest for inference in retracted}
    turns = {
        (root(each.subject), each.object in _UPWARD) for each in retracted if each.object in _STATES.values()
    }

    def is_rejected(each: Noticed) -> bool:
        state, entity = _STATES.get(each.finding.kind), each.finding.about[0].entity
        return each.digest in digests or bool(state and entity and (root(entity), state in _UPWARD) in turns)

    return [each for each in noticed if not is_rejected(each)]


def store_insights(run: Run, shown: Sequence[Noticed], found: Sequence[Noticed]) -> None:
    """Store those that are `shown`, and give each of all that were `found` the fact that it is."""
    still_found = {each.digest for each in found}
    with run.write(create=False) as ledger:
        stored = dreams.inferences(ledger.view.within(run.store.space))
        for old in stored:
            if old.fact and old.digest not in still_found and old.run_space == run.space:
                ledger.decide_claim("lapse", old.claim, moment(ledger.view.now))
        known = {old.digest for old in stored if old.counts}
        for each in shown:
            if each.space and run.store.space in (None, each.space) and each.digest not in known:
                _store(ledger, each.finding, each.space, each.digest)
    with run.store.read() as view:
        facts = {inference.digest: inference.fact for inference in dreams.inferences(view) if inference.fact}
    for each in found:
        each.fact = facts.get(each.digest)


def _store(ledger: Ledger, finding: Finding, space: str, digest: int) -> None:
    subject, target = finding.about[0], finding.about[-1]
    if not (subject.entity and target.entity and (finding.claims or finding.passages)):
        return
    if finding.kind == "hidden link":
        statement = Statement(subject.name, MAY_RELATE_TO, target.name, quote=finding.worded())
    elif finding.kind in _STATES:
        statement = Statement(subject.name, ATTENTION, _STATES[finding.kind], True, quote=finding.worded())
    else:
        return
    by = Provenance(space, "inferred", moment(ledger.view.now), place=dreams.PLACE, digest=digest)
    claim = ledger.claim(statement, by, subject.entity, None if statement.is_value else target.entity)
    ledger.rest_on(claim, finding.claims, finding.passages)
