"""The store at a glance: its totals, its sources and what waits."""

from pathlib import Path

from graphmem.consolidate.queries import count_pending
from graphmem.core.results import SourceInfo, Status
from graphmem.core.statements import Skip
from graphmem.dream.queries import last_good, last_if_failed
from graphmem.importing.forgetting import is_forgotten
from graphmem.importing.undone import undone_import
from graphmem.privacy.private_notes import rule_warnings
from graphmem.store import conflicts, runs, sync_folders
from graphmem.store.migrate import FORMAT_VERSION
from graphmem.store.sources import known_sources
from graphmem.store.tables import Source
from graphmem.store.view import View
from graphmem.vault.state import has_old_dates

_OLD_DATES = "an earlier graphmem dated its notes, some of them wrongly; `graphmem import` corrects that"


def status(view: View, path: Path) -> Status:
    owner = view.rules.owner
    sources = {source.id: _about(view, source) for source in known_sources(view)}
    outdated = [
        Skip(about.path, _OLD_DATES)
        for source, about in sources.items()
        if about.format == "vault" and not (about.forgotten or about.undone) and has_old_dates(view, source)
    ]
    return Status(
        store=str(path),
        format_version=FORMAT_VERSION,
        size=path.stat().st_size,
        tz=str(view.zone),
        trusted=list(view.rules.trusted),
        owner=view.names.namings([owner])[owner].title if owner else None,
        pending=count_pending(view),
        conflicts=conflicts.count_waiting(view),
        spaces=runs.spaces_in_use(view),
        sources=list(sources.values()),
        last_dream=last_good(view),
        failed_dream=last_if_failed(view),
        warnings=sync_folders.all_warnings(path) + rule_warnings(view) + outdated,
        **runs.totals(view),
    )


def _about(view: View, source: Source) -> SourceInfo:
    forgotten, undone = is_forgotten(view, source.id), bool(undone_import(view, source.id))
    return SourceInfo(source.format, source.path, source.space, forgotten, undone)
