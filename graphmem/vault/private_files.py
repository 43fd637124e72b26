"""Whether a note on disk is private, for those that are not read, or not yet."""

from contextlib import suppress
from datetime import tzinfo

from graphmem.core.errors import InputError
from graphmem.core.names import is_note
from graphmem.core.placement import Placer
from graphmem.store.import_job import ImportJob
from graphmem.text.decoding import decode
from graphmem.vault.files import Listing
from graphmem.vault.filter import VaultFilter
from graphmem.vault.git import Commit
from graphmem.vault.parsing.reader import read_note
from graphmem.vault.state import VaultState


def says_private(job: ImportJob, placer: Placer, path: str, content: bytes, zone: tzinfo) -> bool:
    """By a property, a tag or its type."""
    has_private_type = any(rule.private and rule.type for rule in job.settings.rules)
    if not has_private_type and b"private" not in content.replace(b"\0", b"").lower():  # UTF-16 too
        return False
    note = read_note(path, decode(content).text, zone)
    return note.private or placer.place(path, note.types).private


def has_private_notes(
    job: ImportJob, vault_filter: VaultFilter, listing: Listing, commits: list[Commit], state: VaultState
) -> bool:
    """Whether a replay of these commits may pass through an open version of a note that is hidden today."""
    if any(rule.private or rule.exclude or rule.space for rule in job.settings.rules):
        return True
    changed, zone = {change.path for commit in commits for change in commit.changes}, job.ledger.view.zone
    with job.steps.aside():
        for path, file in listing.files.items():
            if is_note(path) and (path in changed or path not in state.files):
                with suppress(InputError):
                    if says_private(job, vault_filter.placer, path, file.read(), zone):
                        return True
    return False
