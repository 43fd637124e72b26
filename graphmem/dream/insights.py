"""Findings with their evidence looked up, and storing them as inferred claims."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from graphmem.core.dates import moment, to_datetime
from graphmem.core.dreaming import Citation, Insight
from graphmem.core.findings import OF_A_PAIR, Finding, Thing
from graphmem.core.names import digest
from graphmem.core.results import ClaimRecord
from graphmem.core.statements import Provenance, Statement
from graphmem.core.vocabulary import ATTENTION, MAY_RELATE_TO, SHARED
from graphmem.dream import queries
from graphmem.privacy.filter import PrivacyFilter
from graphmem.recall.fitting import around
from graphmem.store.claims import claim_records
from graphmem.store.ledger import Ledger
from graphmem.store.passages import Passage, passages_by_id
from graphmem.store.store import Run
from graphmem.store.view import View

_LONGEST_QUOTE = 200


@dataclass(slots=True)
class Noticed:
    finding: Finding
    evidence: list[Citation]
    space: str | None
    """The one space that may know of it. None if it draws on a private note or on two private spaces."""
    is_new: bool = True
    wording: tuple[str | Thing, ...] | None = None
    fact: int | None = None

    @property
    def digest(self) -> int:
        return digest_of(self.finding)

    def is_among(self, told: Container[int]) -> bool:
        kinds = OF_A_PAIR if self.finding.kind in OF_A_PAIR else (self.finding.kind,)
        return any(digest(kind, *self.finding.key) in told for kind in kinds)

    def as_insight(self) -> Insight:
        found = self.finding
        wording = self.wording and "".join(
            part if isinstance(part, str) else part.name for part in self.wording
        )
        about = [thing.name for thing in found.about]
        return Insight(
            found.kind,
            found.worded(),
            about,
            found.score,
            self.evidence,
            self.is_new,
            wording or None,
            self.fact,
        )


def digest_of(finding: Finding) -> int:
    return digest(finding.kind, *finding.key)


def with_evidence(view: View, findings: Iterable[Finding]) -> list[Noticed]:
    """Best first."""
    ranked = sorted(findings, key=lambda finding: -finding.score)
    claims = claim_records(view, (claim for finding in ranked for claim in finding.claims))
    passages = passages_by_id(view, (passage for finding in ranked for passage in finding.passages))
    things = [[part for part in finding.sentence if isinstance(part, Thing)] for finding in ranked]
    names = view.names.namings(thing.entity for named in things for thing in named if thing.entity)
    privacy = PrivacyFilter(view)
    noticed = []
    for finding, named in zip(ranked, things, strict=True):
        said = [claims[claim] for claim in finding.claims]
        written = [passages[passage] for passage in finding.passages]
        topic = " ".join(thing.name for thing in finding.about)
        evidence = [
            *map(_of_claim, said),
            *(_of_passage(passage, words, topic) for passage, words in zip_longest(written, finding.quotes)),
        ]
        known_in = (names[thing.entity].spaces for thing in named if thing.entity)
        spaces = {space for each in known_in if SHARED not in each for space in each}
        spaces |= {claim.space for claim in said} | {passage.space for passage in written}
        spaces.discard(SHARED)
        is_private = any(privacy.hides(thing.entity) for thing in named) or any(
            privacy.hides_source(cited.source) for cited in evidence
        )
        space = None if is_private or len(spaces) > 1 else next(iter(spaces), SHARED)
        noticed.append(Noticed(finding, evidence, space))
    return noticed


def _of_claim(claim: ClaimRecord) -> Citation:
    line = None if claim.line_is_old else claim.line
    return Citation(claim.source, claim.quote, claim.said_at, claim.origin, line, claim=claim.id)


def _of_passage(passage: Passage, words: str | None, topic: str) -> Citation:
    quote = around(" ".join((words or passage.text).split()), topic, _LONGEST_QUOTE)
    return Citation(
        passage.source, quote, to_datetime(passage.said.start), passage.origin, passage=passage.id
    )


_STATES = {"theme": "recurring", "silence": "gone quiet", "rising": "rising", "fading": "fading"}
"""The other kinds only point at facts that are stored already."""
_UPWARD = ("recurring", "rising")


def without_retracted(view: View, noticed: Sequence[Noticed]) -> list[Noticed]:
    """Rejecting a theme also rejects its return as a rise, and a silence its return as a fading."""
    root = view.names.merged.root
    retracted = [inference for inference in queries.inferences(view) if inference.is_retracted]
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
        stored = queries.inferences(ledger.view.within(run.store.space))
        for old in stored:
            if old.fact and old.digest not in still_found and old.run_space == run.space:
                ledger.decide_claim("lapse", old.claim, moment(ledger.view.now))
        known = {old.digest for old in stored if old.counts}
        for each in shown:
            if each.space and run.store.space in (None, each.space) and each.digest not in known:
                _store(ledger, each.finding, each.space, each.digest)
    with run.store.read() as view:
        facts = {inference.digest: inference.fact for inference in queries.inferences(view) if inference.fact}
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
    by = Provenance(space, "inferred", moment(ledger.view.now), place=queries.PLACE, digest=digest)
    claim = ledger.claim(statement, by, subject.entity, None if statement.is_value else target.entity)
    ledger.rest_on(claim, finding.claims, finding.passages)
