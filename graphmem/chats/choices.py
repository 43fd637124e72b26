"""Which of a host's messages come in, and into which space: as the user chose, and each of them once."""

from collections.abc import Mapping

from graphmem.chats.chat_format import Gone, Message
from graphmem.chats.left_out import LeftOut
from graphmem.chats.queries import Whereabouts, has_captured, spaces_of_copies, whereabouts
from graphmem.core.names import digest
from graphmem.core.statements import Skip
from graphmem.core.vocabulary import SHARED
from graphmem.core.wording import counted
from graphmem.store.import_job import ImportJob

_PROJECTS = "\0projects"


class Choices:
    """For one source. It must be shown each conversation's messages in their order."""

    def __init__(self, job: ImportJob) -> None:
        self._job = job
        self._left_out = LeftOut(job.steps.run.store.path, job.settings)
        self._count = 0
        self._may_have_copies = has_captured(job.ledger.view, job.source.format)

    def have_changed(self, checkpoints: Mapping[str, str]) -> bool:
        """Since the last import, which may then have passed over what is wanted now. It is told once."""
        now = str(digest(*projects)) if (projects := self._left_out.projects) else None
        if now == checkpoints.get(_PROJECTS):
            return False
        self._job.ledger.move_cursor(self._job.source.id, _PROJECTS, now)
        return _PROJECTS in checkpoints

    def space_of(self, record: Message | Gone, key: int, usual: str) -> str | None:
        """None if it is not to be stored. A message that is stored already stays in its space."""
        if isinstance(record, Message) and self._left_out.has(record):
            self._count += 1
            return None
        message = record if isinstance(record, Message) else record.said
        own_space = self._left_out.project_at(message.folders if message else ()).space
        wanted, view = own_space or usual, self._job.ledger.view
        stored = whereabouts(view, key)
        if any(each.space == wanted and each.current for each in stored):
            return wanted
        if kept := next((each for each in stored if self._stays(each, wanted, bool(own_space))), None):
            return kept.space
        # A resumed conversation may repeat another's lines. A reader sees that only among its own files.
        if self._may_have_copies and isinstance(record, Message):
            copies = spaces_of_copies(view, self._job.source, record)
            if any(wanted == SHARED or space in (wanted, SHARED) for space in copies):
                return None
        return wanted

    def _stays(self, stored: Whereabouts, wanted: str, is_by_project: bool) -> bool:
        """Otherwise, as when two spaces import one file, each gets its own."""
        source = self._job.source
        is_own = stored.source == source.id
        if stored.space == SHARED:
            return stored.current and (is_own or is_by_project or not source.path)
        if wanted == SHARED:  # not even an undone one may be published
            return is_own or stored.captured
        return stored.current and (is_own or (stored.captured and is_by_project))

    def report(self) -> list[Skip]:
        why = f"left out {counted(self._count, 'message')} from a pause or an excluded project"
        return [Skip(self._job.path.name, why)] if self._count else []
