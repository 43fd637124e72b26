"""Giving what a note said another date. The ledger only grows, so each row is withdrawn and written again."""

from dataclasses import replace
from functools import partial

from graphmem.core.dates import FOREVER, Instant, Period
from graphmem.core.line_dates import LineDates
from graphmem.store.import_job import ImportJob
from graphmem.store.ledger import Ledger
from graphmem.store.passages import Passage, StoredPassage, add_reading, passages_by_id
from graphmem.store.scope import Scope
from graphmem.vault import dating_queries as queries
from graphmem.vault.dating_queries import SaidClaim
from graphmem.vault.identity import Identities
from graphmem.vault.line_dating import date_lines
from graphmem.vault.parsing.note import Section


def move_first_version(
    ledger: Ledger, source: int, note: int, said: Period, present_from: Instant
) -> dict[int, int]:
    """Returns the new id of each claim, by its old one."""
    passages = _passages(ledger, source, note)
    old = min((each.said.start for each in passages), default=said.start)
    if old == said.start:
        return {}
    moved = [
        replace(
            each,
            said=said if each.said.start == old else each.said,
            line_dates=LineDates.of(
                (at, said if on and on.start == old else on) for at, on in each.line_dates
            ),
        )
        for each in passages
    ]
    new_ids = _write_again(ledger, source, note, list(zip(passages, moved, strict=True)))
    claims = {}
    for claim in queries.claims_said(ledger.view, source, note):
        if claim.said_at == old and not claim.by_model:
            claims[claim.id] = _claim_again(
                ledger, claim, said, new_ids.get(claim.passage_id, claim.passage_id)
            )
            ledger.decide_claim("withdraw", claim.id)
    first, *later = queries.layouts(ledger.view, note)
    ledger.lay_out(note, -FOREVER, None)
    ledger.copy("layout", first[0], at=present_from)
    for layout, _ in later:
        ledger.copy("layout", layout)
    return claims


def date_stored_lines(ledger: Ledger, source: int, note: int, path: str, identities: Identities) -> None:
    """For the versions of a note that format 0001 stored, whose sections each have one date."""
    passages = _passages(ledger, source, note)
    lapsed = queries.passage_lapses(ledger.view, note) if len(passages) > 1 else {}
    dated: dict[int, Passage] = {}
    for at in sorted(set(lapsed.values())):
        before = [dated.get(each.id, each) for each in passages if lapsed.get(each.id) == at]
        new = [each for each in passages if each.said.start == at and not each.line_dates]
        found = date_lines(
            [Section(each.text, "", (each.heading or "",), True) for each in new],
            [
                StoredPassage(each.id, 0, each.space, each.text, each.said, each.heading, each.line_dates)
                for each in before
            ],
            partial(identities.by_meaning, path=path),
        )
        dated |= {each.id: replace(each, line_dates=own) for each, own in zip(new, found, strict=True)}
    _write_again(ledger, source, note, [(each, dated[each.id]) for each in passages if each.id in dated])


def keep_what_was_read(job: ImportJob) -> None:
    """After a replay of the whole history: what a model read, and what the user dismissed, outlive it."""
    ledger, view, source = job.ledger, job.ledger.view, job.source.id
    # As it was before the replay first began, which may have been in an import that was cut off.
    before = replace(view, scope=Scope(known_at=job.steps.since - 1))
    claims, read = queries.claims_to_keep(before, source), queries.passages_read(before, source)
    root = view.rules.entities(None).root
    notes = {root(each.note_id) for each in claims} | {root(note) for note, _ in read}
    fresh: dict[int, list[Passage]] = {}
    readings = {(root(note), digest): passage for (note, digest), passage in read.items()}
    rows = (
        [row for row in queries.passages_since(view, source, job.steps.since) if root(row[1]) in notes]
        if notes
        else []
    )
    stored = passages_by_id(view, (passage for passage, _, _ in rows))
    for passage, note, digest in rows:
        fresh.setdefault(root(note), []).append(stored[passage])
        if earlier := readings.get((root(note), digest)):
            _copy_readings(ledger, earlier, passage)
    withdrawn = queries.withdrawn_since(view, job.steps.since) if claims else set()
    for claim in claims:
        job.steps.give_way()
        if claim.id not in withdrawn:
            continue
        if claim.by_model:
            _model_claim_again(ledger, claim, fresh.get(root(claim.note_id), []))
        else:
            for same in queries.same_claims_since(view, claim.id, job.steps.since):
                ledger.decide_claim("dismiss", same)


def _passages(ledger: Ledger, source: int, note: int) -> list[Passage]:
    stored = passages_by_id(ledger.view, queries.passages_said(ledger.view, source, note))
    return [stored[each] for each in sorted(stored)]


def _write_again(
    ledger: Ledger, source: int, note: int, pairs: list[tuple[Passage, Passage]]
) -> dict[int, int]:
    """The passages that differ, with what a model read in them. Returns their new ids."""
    written = {}
    for old, new in pairs:
        if new != old:
            dates = {
                "said_at": new.said.start,
                "said_label": new.said.label,
                "line_dates": new.line_dates.stored,
            }
            written[old.id] = replace(new, id=ledger.copy("passage", old.id, **dates))
            for decision in queries.rows_about(ledger.view, "decision", "passage_id", old.id):
                ledger.copy("decision", decision, passage_id=written[old.id].id)
            _copy_readings(ledger, old.id, written[old.id].id)
            ledger.end_passage(old.id, old.space, None)
    for claim in queries.claims_said(ledger.view, source, note) if written else ():
        if claim.by_model and claim.passage_id in written:
            own = written[claim.passage_id]
            if _model_claim_again(ledger, claim, [own], list(written.values())):
                ledger.decide_claim("withdraw", claim.id)
    return {old: new.id for old, new in written.items()}


def _copy_readings(ledger: Ledger, old: int, new: int) -> None:
    for reading in queries.rows_about(ledger.view, "reading", "passage_id", old):
        ledger.copy("reading", reading, passage_id=new)


def _model_claim_again(
    ledger: Ledger, claim: SaidClaim, passages: list[Passage], versions: list[Passage] | None = None
) -> bool:
    def has_it(passage: Passage) -> bool:
        return (passage.space, passage.origin) == (claim.space, claim.origin) and claim.quote in passage.text

    holders = list(filter(has_it, passages))
    if not holders:
        return False
    # Of a line that was removed and written back, the spell in which the claim was read.
    holder = [holders[0], *(each for each in holders if each.said.start <= claim.said_at)][-1]
    said = holder.said_of(claim.quote)
    _claim_again(ledger, claim, said, holder.id)
    if claim.is_dated and said.start != claim.said_at:  # "yesterday" was counted from the wrong day
        for each in filter(has_it, versions or passages):
            if each.current:
                add_reading(ledger, each.id, "redo")
    return True


def _claim_again(ledger: Ledger, claim: SaidClaim, said: Period, passage: int) -> int:
    new = ledger.copy("claim", claim.id, said_at=said.start, said_label=said.label, passage_id=passage)
    for decision in queries.rows_about(ledger.view, "decision", "claim_id", claim.id):
        ledger.copy("decision", decision, claim_id=new)
    return new
