"""Importing a claims file. It only ever adds: a line taken out of the file changes nothing."""

from graphmem.core.dates import moment
from graphmem.core.errors import UnknownNameError
from graphmem.core.names import digest
from graphmem.core.statements import Skip
from graphmem.core.vocabulary import Kind
from graphmem.ingest.job import Job
from graphmem.sources.claims_file import ClaimLine, KindLine, UnknownField, read_claims
from graphmem.store.claims import has_digest
from graphmem.store.ledger import Provenance
from graphmem.store.sources import take_cursors


def import_claims(job: Job) -> None:
    ledger, name = job.ledger, job.path.name
    kinds: dict[str, Kind] = {}
    for done, record in enumerate(read_claims(job.path, ledger.view.zone)):
        job.progress("Reading claims", done, None)
        match record:
            case ClaimLine():
                try:
                    _add(job, record, name)
                except UnknownNameError as error:
                    job.result.skipped.append(Skip(f"{name}:{record.line}", str(error)))
            case KindLine():
                kinds[record.relation] = record.kind
            case UnknownField():
                job.result.warnings.append(
                    Skip(f"{name}:{record.line}", f'unknown field "{record.name}" is ignored')
                )
            case Skip():
                job.result.skipped.append(record)
    _declare(job, kinds)


def _add(job: Job, record: ClaimLine, file_name: str) -> None:
    ledger, space, statement = job.ledger, job.source.space, record.statement
    # With no `said_at` it is said now, so the same line in another file is a new saying.
    said, lapsed = (period and period.written for period in (record.said, record.lapsed))
    words = (statement.subject, statement.relation, statement.object, statement.is_value, statement.quote)
    dates = (*statement.timing.written, statement.timing.still, said or f"source {job.source.id}", lapsed)
    fingerprint = digest(*words, *dates, record.origin, record.source)
    if has_digest(ledger.view, space, fingerprint):
        return
    by = Provenance(
        space,
        record.origin,
        record.said or moment(ledger.view.now),
        job.source.id,
        place=record.source or file_name,
        line=None if record.source else record.line,
        digest=fingerprint,
    )
    claim = ledger.claim(statement, by)
    if record.lapsed:
        ledger.decide_claim("lapse", claim, record.lapsed)


def _declare(job: Job, kinds: dict[str, Kind]) -> None:
    """A kind that the file gave before is not given again, so a refresh keeps a later `relation --kind`."""
    from_file = take_cursors(job.ledger, job.source.id).values
    for relation, kind in kinds.items():
        if from_file.get(relation) != kind:
            job.ledger.declare(job.ledger.view.rules.relations.root(relation), job.source.space, kind)
            job.ledger.move_cursor(job.source.id, relation, kind)
