"""Which files of a vault are read as notes, and why the others are not."""

from collections.abc import Iterator
from contextlib import suppress

from graphmem.core.dates import Instant
from graphmem.core.errors import InputError
from graphmem.core.names import is_note
from graphmem.text.decoding import decode
from graphmem.vault.files import Listing
from graphmem.vault.filter import VaultFilter
from graphmem.vault.obsidian_settings import TEMPLATE, VaultSettings
from graphmem.vault.versions import Version


class Skipping:
    def __init__(self, obsidian: VaultSettings, vault_filter: VaultFilter) -> None:
        self._obsidian, self._filter = obsidian, vault_filter

    def templates(self, listing: Listing) -> Iterator[str]:
        for path, file in listing.files.items():
            if self.is_template(path):
                with suppress(InputError):
                    yield decode(file.read()).text

    def is_template(self, path: str) -> bool:
        return is_note(path) and self.why_skipped(path) == TEMPLATE

    def why_skipped(self, path: str) -> str | None:
        return self._obsidian.why_skipped(self._filter.real_path(path)) or (
            "excluded by a rule" if self._filter.placer.excludes(path) else None
        )

    def is_read(self, path: str) -> bool:
        return is_note(path) and not self.why_skipped(path)

    def unread_version(self, path: str, at: Instant) -> Version:
        return Version(at, skipped=self.why_skipped(path))
