"""The vault importer's SQL: moving what a note once said when the rules put it in another space."""

from collections.abc import Callable, Collection

from graphmem.core.dates import moment
from graphmem.store.ledger import Ledger
from graphmem.store.names import namings_of
from graphmem.store.scope import Scope

SpaceOf = Callable[[int, str | None], str | None]
"""The space for the text of a note under a heading; None if it should not have been read."""


def refile_lapsed(ledger: Ledger, source: int, space: str, space_of: SpaceOf) -> None:
    """Move the passages and claims that have left their notes from `space` to where they now belong."""
    for passage, wanted, lapsed_at in _misfiled(ledger, "passage", source, space, space_of):
        ledger.end_passage(passage, space, None)
        if wanted:
            ledger.end_passage(ledger.copy("passage", passage, space=wanted), wanted, lapsed_at)
    for claim, wanted, lapsed_at in _misfiled(ledger, "claim", source, space, space_of):
        ledger.decide_claim("withdraw", claim)
        if wanted:
            ledger.decide_claim("lapse", ledger.copy("claim", claim, space=wanted), moment(lapsed_at))


def _misfiled(
    ledger: Ledger, table: str, source: int, space: str, space_of: SpaceOf
) -> list[tuple[int, str | None, int]]:
    of_claim = "(SELECT heading FROM visible_passage WHERE id = r.passage_id)"
    sql = f"""
        SELECT id, note_id, {"heading" if table == "passage" else of_claim},
               (SELECT min(at) FROM live_decision WHERE {table}_id = r.id AND kind = 'lapse') AS lapsed
        FROM live_{table} r WHERE +source_id = :source AND space = :in_space AND lapsed IS NOT NULL
        AND NOT EXISTS (
            SELECT 1 FROM live_decision WHERE {table}_id = r.id AND kind IN ('withdraw', 'retract')
        )
    """
    rows = ledger.view.query(sql, source=source, in_space=space).fetchall()
    return [(row, wanted, at) for row, note, under, at in rows if (wanted := space_of(note, under)) != space]


_UNSAID = """
    SELECT c.subject_id FROM live_decision d JOIN visible_claim c ON c.id = d.claim_id WHERE {0}
    UNION SELECT c.object_id FROM live_decision d JOIN visible_claim c ON c.id = d.claim_id WHERE {0}
""".format("d.run_id = :run AND d.kind = 'withdraw'")
_SPACES_USING = " UNION ".join(
    f"SELECT space FROM unwithdrawn_{table} WHERE {column} = :entity"
    for table, column in (("claim", "subject_id"), ("claim", "object_id"), ("passage", "note_id"))
)


def refile_titles(ledger: Ledger, files: dict[int, str], ever_files: Collection[int]) -> None:
    """Leave each entity known only where something is still said of it. `files` gives each file's space."""
    unsaid = {entity for (entity,) in ledger.view.query(_UNSAID, run=ledger.run) if entity}
    merged = ledger.view.rules.entities(None)
    for entity, naming in namings_of(ledger.view.database, Scope(), unsaid.union(ever_files)).items():
        is_of_another_vault = naming.paths and entity not in ever_files
        if is_of_another_vault or entity == ledger.view.rules.owner:
            continue
        titles = naming.titles
        used = {
            space
            for member in merged.members(entity)
            for (space,) in ledger.view.query(_SPACES_USING, entity=member)
        } | {files[member] for member in merged.members(entity) if member in files}
        for space in sorted(titles.keys() - used):
            ledger.name(entity, "untitle", titles[space], space)
        for space in sorted(used - titles.keys()):
            ledger.make_known(entity, next(iter(titles.values())), space)


_RETRACTED_ELSEWHERE = """
    SELECT DISTINCT new.id, d.at, d.until FROM live_decision d
    CROSS JOIN visible_claim old ON old.id = d.claim_id
    CROSS JOIN visible_claim new ON new.note_id = old.note_id
    WHERE d.kind = 'retract' AND +old.source_id = :source AND +new.run_id = :run
    AND +new.space != old.space AND +new.relation = old.relation AND +new.subject_id = old.subject_id
    AND (+new.object_id = old.object_id OR new.object_text = old.object_text)
    AND new.said_at <= d.recorded_at AND new.is_end = old.is_end
    AND (d.until IS NULL OR coalesce(new.start_at, new.said_at) < d.until)
    AND (new.to_close IS NULL OR new.to_close > d.at)
    AND NOT EXISTS (SELECT 1 FROM live_decision WHERE claim_id = new.id AND kind = 'lapse' AND at <= d.at)
"""


def carry_retractions(ledger: Ledger, source: int) -> None:
    """A retracted line that this run has filed in another space stays retracted there."""
    for claim, at, until in ledger.view.query(_RETRACTED_ELSEWHERE, source=source, run=ledger.run).fetchall():
        ledger.decide_claim("retract", claim, moment(at), until)
