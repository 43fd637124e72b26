"""What `doctor` finds. It changes nothing, and works on when the store or a host is broken."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from graphmem.agents.activity import HostActivity, host_activity
from graphmem.agents.hosts import Launch, Problem
from graphmem.agents.hosts.connection import launch_of, state
from graphmem.core.errors import GraphmemError, InputError, MissingStoreError
from graphmem.core.keeping import Capture
from graphmem.core.results import Status
from graphmem.core.vocabulary import SHARED
from graphmem.memory import Memory
from graphmem.setup import nightly
from graphmem.setup.finding import FoundHost
from graphmem.store.database import is_writable
from graphmem.text.shell import command_line

_OVERDUE = timedelta(days=3)
_STALE_FAILURE = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class Trouble:
    part: str
    """`store`, `dream`, `capture` or a host's name."""
    what: str
    fix: str


@dataclass(frozen=True, slots=True)
class HostReport:
    name: str
    title: str
    home: str
    connected: bool
    store: str | None
    space: str | None
    last_seen: datetime | None
    last_wrote: datetime | None
    past_failures: list[str]
    """Those that have been mended, or are long past."""


@dataclass(slots=True)
class Checkup:
    store: str
    status: Status | None = None
    """None if the store cannot be read."""
    capture: Capture | None = None
    hosts: list[HostReport] = field(default_factory=list)
    schedule: str | None = None
    """When and by what the dream is run, if `init` installed it."""
    problems: list[Trouble] = field(default_factory=list)


def check_up(memory: Memory, hosts: Sequence[FoundHost], options: Sequence[str]) -> Checkup:
    """`options` are those that a command needs in order to mean the same store."""
    return _Doctor(memory, options).examine(hosts)


class _Doctor:
    def __init__(self, memory: Memory, options: Sequence[str]) -> None:
        self._memory, self._options = memory, options
        self._db = memory.path_of_store.absolute()
        self._now = datetime.now(UTC)
        self._found = Checkup(str(self._db))

    def examine(self, hosts: Sequence[FoundHost]) -> Checkup:
        parts = [("store", self._store()), ("capture", self._capture())]
        parts += [(host.name, self._host(host)) for host in hosts]
        for part, problems in (*parts, ("dream", self._dream())):
            self._found.problems += [Trouble(part, each.what, each.fix) for each in problems]
        return self._found

    def _run(self, *words: object) -> str:
        return f"run: {command_line(['graphmem', *self._options, *words])}"

    def _store(self) -> Iterator[Problem]:
        try:
            status = self._found.status = self._memory.status()
        except MissingStoreError:
            yield Problem(
                "there is no store yet", f"`graphmem import PATH` makes one; or {self._run('init')}"
            )
            return
        except GraphmemError as error:
            yield Problem(str(error), f"put a backup in its place, or {self._run('check', '--repair')}")
            return
        if not is_writable(self._db):
            yield Problem("it cannot be written", "give your account the right to write it and its folder")
        for warning in status.warnings:
            what, _, fix = warning.why.partition("; ")
            yield Problem(f"{warning.where}: {what}", fix or "look at that in the settings")
        for source in status.sources:
            # A path that holds erased words is shown masked, so it cannot be looked for.
            is_gone = not os.path.lexists(source.path) and "⟦" not in source.path
            if is_gone and not (source.forgotten or source.undone):
                fix = f"import it from its new place, or {self._run('forget', source.path)}"
                yield Problem(f"{source.path} is no longer there", fix)

    def _capture(self) -> Iterator[Problem]:
        try:
            self._found.capture = self._memory.capture_state()
        except GraphmemError as error:
            yield Problem(str(error), self._run("resume"))

    def _host(self, host: FoundHost) -> Iterator[Problem]:
        try:
            launch = launch_of(host.connector, host.home) if host.is_installed else None
        except InputError:  # `state` tells of it
            launch = None
        if launch and self._memory.space not in (None, launch.space) and launch.space != SHARED:
            return
        db = launch.db if launch else self._db
        activity = host_activity(db).get(host.name) if launch or self._memory.space is None else None
        if not (host.is_installed or activity):
            return
        past, current = self._failures(activity)
        seen, wrote = (activity.last_seen, activity.last_wrote) if activity else (None, None)
        store, space = (str(launch.db), launch.space) if launch else (None, None)
        self._found.hosts.append(
            HostReport(
                host.name,
                host.title,
                str(host.home),
                bool(launch),
                store,
                space,
                seen,
                wrote,
                past,
            )
        )
        yield from state(host.connector, host.home, self._reconnect(host, launch)).problems
        if launch and launch.db != self._db and not os.path.lexists(launch.db):
            fix = self._run("init", "--no-input", "--connect", host.name)
            yield Problem(f"it uses the store {launch.db}, which is gone", f"to give it this one, {fix}")
        for failure in current:
            yield Problem(failure, f"mend that, then use {host.title}: this goes when the hook next works")

    def _failures(self, activity: HostActivity | None) -> tuple[list[str], list[str]]:
        past: list[str] = []
        current: list[str] = []
        for each in activity.failures if activity else ():
            is_past = each.mended or self._now - each.at > _STALE_FAILURE
            told = f"{each.event} failed at {each.at.astimezone():%Y-%m-%d %H:%M}: {each.problem}"
            (past if is_past else current).append(told)
        return past, current

    def _reconnect(self, host: FoundHost, launch: Launch | None) -> str:
        words = ["init", "--no-input", "--connect", host.name]
        if launch and launch.db != self._db:
            return f"run: {command_line(['graphmem', '--db', launch.db, *words])}"
        return self._run(*words)

    def _dream(self) -> Iterator[Problem]:
        status, again = self._found.status, self._run("init", "--no-input", "--dream")
        if status and status.failed_dream:
            yield Problem("the last dream failed", f"to see why, {self._run('dream')}")
        try:
            jobs = [job for job in nightly.installed(self._memory.space) if job.db == self._db]
            for job in jobs:
                self._found.schedule = f"at {job.time}, by {job.kind}"
                if job.space != self._memory.space:
                    again = self._run("--space", job.space, "init", "--no-input", "--dream")
                last = (status.failed_dream or status.last_dream) if status else None
                since = max(
                    filter(None, (job.installed_at, last.ended_at if last else None)), default=self._now
                )
                if not Path(job.command[0]).exists():
                    yield Problem(f"its job starts {job.command[0]}, which is gone", again)
                elif not nightly.is_active(job):
                    yield Problem(f"{job.kind} no longer has its job", again)
                elif status and job.space == self._memory.space and self._now - since > _OVERDUE:
                    fix = f"leave the machine on at {job.time}, or try: {command_line(job.command)}"
                    yield Problem(f"it has not run for {(self._now - since).days} days", fix)
        except InputError as error:
            yield Problem(str(error), f"put that right, then {again}")
