"""A finding with its evidence looked up, and what follows from that: where it may be stored and sent."""

from collections.abc import Iterable
from dataclasses import dataclass

from graphmem.core.dates import FOREVER, to_datetime
from graphmem.core.dreaming import Citation, Insight
from graphmem.core.findings import Finding, Thing
from graphmem.core.names import digest
from graphmem.core.results import ClaimRecord
from graphmem.core.vocabulary import SHARED
from graphmem.recall.fitting import around
from graphmem.recall.screen import Screen
from graphmem.store.claims import claim_records
from graphmem.store.notes import text_at
from graphmem.store.passages import Passage, passages_by_id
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
    screen = Screen(view)
    noticed = []
    for finding, named in zip(ranked, things, strict=True):
        said = [claims[claim] for claim in finding.claims]
        written = [passages[passage] for passage in finding.passages]
        topic = " ".join(thing.name for thing in finding.about)
        evidence = [
            *(_of_claim(view, claim, finding.kind == "out of date") for claim in said),
            *(_of_passage(passage, topic) for passage in written),
        ]
        known_in = (names[thing.entity].spaces for thing in named if thing.entity)
        spaces = {space for each in known_in if SHARED not in each for space in each}
        spaces |= {claim.space for claim in said} | {passage.space for passage in written}
        spaces.discard(SHARED)
        is_private = any(screen.hides(thing.entity) for thing in named) or any(
            screen.hides_note(cited.source) for cited in evidence
        )
        space = None if is_private or len(spaces) > 1 else next(iter(spaces), SHARED)
        noticed.append(Noticed(finding, evidence, space))
    return noticed


def _of_claim(view: View, claim: ClaimRecord, needs_its_line: bool) -> Citation:
    line = _line_today(view, claim) if needs_its_line else claim.line
    return Citation(claim.source, claim.quote, claim.said_at, claim.origin, line, claim=claim.id)


def _line_today(view: View, claim: ClaimRecord) -> int | None:
    """Lines may have been added above it since it was read."""
    notes = [note for note in view.names.matches(claim.source) if note.path == claim.source]
    text = text_at(view, notes[0].id, FOREVER) if notes else None
    place = text.find(claim.quote) if text and claim.quote else -1
    return text.count("\n", 0, place) + 1 if text and place >= 0 else claim.line


def _of_passage(passage: Passage, topic: str) -> Citation:
    quote = around(" ".join(passage.text.split()), topic, _LONGEST_QUOTE)
    return Citation(
        passage.source, quote, to_datetime(passage.said.start), passage.origin, passage=passage.id
    )
