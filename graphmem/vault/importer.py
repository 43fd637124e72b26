"""Importing a vault: its new commits, then whatever differs on disk."""

import json
from pathlib import Path

from graphmem.core.errors import InputError
from graphmem.core.names import digest, is_note
from graphmem.core.placement import Placer
from graphmem.core.statements import Skip
from graphmem.store import sources
from graphmem.store.import_job import ImportJob
from graphmem.store.tables import Source
from graphmem.store.view import View
from graphmem.vault.files import list_files
from graphmem.vault.filter import filter_for
from graphmem.vault.git import Repository
from graphmem.vault.obsidian_settings import VaultSettings
from graphmem.vault.state import DATING, WHOLE, VaultCursor

_SHARED_NOTES_OF_A_MOVED_VAULT = 0.5


def import_vault(job: ImportJob) -> None:
    view, result = job.ledger.view, job.result
    earlier = len(result.skipped), len(result.warnings)
    vault_filter = filter_for(job)
    path = job.path
    with job.steps.aside():
        files, obsidian, repository = list_files(path), VaultSettings.load(path), _repository(job)
    listing = vault_filter.listing(files)
    rules = digest(job.settings.rules, job.settings.created_from)
    whole = VaultCursor.parse(sources.cursor_value(view, job.source.id, WHOLE))
    if (
        (whole.listing, whole.rules, whole.obsidian_settings)
        != (listing.fingerprint, rules, obsidian.fingerprint)
        or (repository and (repository.head, repository.is_shallow) != (whole.commit, whole.shallow))
        or whole.dating != DATING
        or job.steps.found
        or sources.unseen_rewind(view, job.source.id)
    ):
        from graphmem.vault.update import update  # the readers take longer to load than to skip

        whole = update(job, listing, obsidian, repository, rules, vault_filter)
    result.skipped += [*listing.unseen, *(Skip(path, why) for path, why in whole.skipped.items())]
    result.warnings += obsidian.warnings
    if not any(map(is_note, listing.files)):
        result.warnings.append(Skip(str(job.path), "holds no notes"))
    for skips, start in zip((result.skipped, result.warnings), earlier, strict=True):
        skips[start:] = [skip for skip in skips[start:] if _is_readers(job, skip.where)]


def _is_readers(job: ImportJob, where: str) -> bool:
    """Whether a place in the vault is in a space that the reader of the result may see."""
    if job.reader.space is None:
        return True
    path = where.rpartition(" in commit ")[0] or where
    if path.startswith("⟦") and "/" not in path:  # an erased note no longer says whose it was
        return False
    tracked = json.loads(sources.cursor_value(job.ledger.view, job.source.id, path) or "{}")
    return job.reader.sees(
        tracked.get("space") or Placer(job.settings.rules, job.source.space).place(path).space
    )


def _repository(job: ImportJob) -> Repository | None:
    try:
        return Repository.around(job.path) if job.source.with_history else None
    except InputError as error:
        job.result.warnings.append(Skip(str(job.path), f"its history was not read: {error}"))
        return None


def is_moved_vault(view: View, source: Source, old: Path, path: Path) -> bool:
    """Whether a vault that has left its place is the one now at `path`."""
    if old.is_dir() and any(map(is_note, list_files(old).files)):
        return False
    notes = {file for file in sources.cursor_keys(view, source.id) - {WHOLE} if is_note(file)}
    return (
        bool(notes)
        and len(notes & list_files(path).files.keys()) >= len(notes) * _SHARED_NOTES_OF_A_MOVED_VAULT
    )
