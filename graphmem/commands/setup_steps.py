"""The steps of `init`. Each asks before it acts, and one that fails costs only itself."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import click

from graphmem.agents.hosts import shown
from graphmem.chats.formats.registry import detect
from graphmem.commands.after_import import what_was_found
from graphmem.commands.app import Call
from graphmem.commands.plain import as_json
from graphmem.commands.reporting import fail_if_any, sum_up
from graphmem.commands.setup_choices import choose_chats, choose_projects, choose_vaults
from graphmem.commands.setup_dialog import Dialog, Flags, whole
from graphmem.commands.setup_offers import offer_host, offer_schedule
from graphmem.commands.terminal import progress_bar
from graphmem.core.checks import checked_name, checked_space
from graphmem.core.errors import InputError, MissingStoreError
from graphmem.core.results import Status
from graphmem.core.statements import Skip
from graphmem.core.vocabulary import SHARED
from graphmem.setup import finding, owner, projects
from graphmem.setup.first_questions import Question, first_questions
from graphmem.setup.removing import noting_failure
from graphmem.store import migrate
from graphmem.text.projects import Project


@dataclass(slots=True)
class Outcome:
    """What `--json` prints. After a dry run, it is what would have been done."""

    store: str
    imported: list[str] = field(default_factory=list)
    projects: list[str] = field(default_factory=list)
    owner: str | None = None
    connected: list[str] = field(default_factory=list)
    scheduled: bool = False
    questions: list[Question] = field(default_factory=list)
    failed: list[Skip] = field(default_factory=list)


def set_up(call: Call, flags: Flags) -> None:
    dialog = Dialog(flags, call.wants_json)
    if not (dialog.offers or flags.name_a_step):
        raise click.UsageError(
            "There is nobody to ask, so nothing was done. --dry-run shows what was found, --yes takes all "
            "of it, and the other flags choose."
        )
    outcome = _Steps(call, flags, dialog).take()
    if call.wants_json:
        click.echo(as_json(outcome))
    fail_if_any(outcome.failed)


class _Steps:
    def __init__(self, call: Call, flags: Flags, dialog: Dialog) -> None:
        self._call, self._flags, self._dialog, self._memory = call, flags, dialog, call.memory
        self._hosts = finding.hosts()
        self._outcome = Outcome(str(self._memory.path_of_store.absolute()))
        self._sources = status.sources if (status := self._status()) else []

    def take(self) -> Outcome:
        dialog, flags, outcome = self._dialog, self._flags, self._outcome
        hosts = list(self._hosts.values())
        named_vaults, named_chats, named_projects = self._checked_flags()
        dialog.say(f"Your memory is kept in {shown(Path(outcome.store))}.", "bold")
        if flags.dry_run:
            dialog.say("This is a dry run, so nothing is changed.")
        elif dialog.asks:
            dialog.say(
                "It asks before each step. Notes and chats are only read, and nothing is sent anywhere."
            )
        vaults = named_vaults or choose_vaults(flags, dialog, self._sources)
        chats = named_chats or choose_chats(flags, dialog, self._sources, hosts, self._memory.space)
        # Before any chat is read, so that what is to be left out never comes in.
        may_capture = any(host.is_installed and host.connector.captures for host in hosts)
        if not named_projects and (chats or (may_capture and not flags.no_connect)):
            named_projects = choose_projects(dialog, self._memory.settings)
        elif named_projects:
            dialog.heading("Projects")
        self._keep_projects(projects.are_new(self._memory.settings, named_projects))
        self._import([(path, "vault") for path in vaults] + [(path, None) for path in chats])
        with noting_failure(outcome.failed, "The owner"):
            self._name_owner()
        for host in hosts:
            with noting_failure(outcome.failed, host.title):
                outcome.connected += [host.name] * offer_host(self._call, flags, dialog, host)
        with noting_failure(outcome.failed, "The dream"):
            has_work = bool(self._status() or outcome.imported or outcome.connected)
            outcome.scheduled = offer_schedule(self._call, flags, dialog, has_work)
        if not flags.dry_run:
            self._end()
        return outcome

    def _status(self) -> Status | None:
        try:
            return self._memory.status()
        except MissingStoreError:
            return None

    def _checked_flags(self) -> tuple[list[Path], list[Path], list[Project]]:
        """All at once and first, so that a slip in one does not leave the work half done."""
        flags = self._flags
        vaults, chats = [whole(path) for path in flags.vaults], []
        for named in flags.chats:
            host = self._hosts.get(named.lower())
            if host and not host.histories():
                raise InputError(f"there is no history of {host.title} in {host.home}")
            chats += host.histories() if host else [whole(named)]
        for name in flags.connect:
            if not (host := self._hosts.get(name)):
                raise InputError(f"{name} is connected by hand: see `graphmem connect {name}`")
            if not host.is_installed:
                raise InputError(f"there is no {host.title} home at {host.home}; start {host.title} once")
        wanted = [Project(whole(folder), exclude=True) for folder in flags.leave_out]
        wanted += [Project(whole(folder), space=checked_space(space)) for folder, space in flags.own_space]
        for folder in (*vaults, *(each.folder for each in wanted if each.folder)):
            if not folder.is_dir():
                raise InputError(f"there is no folder {folder}")
        if missing := [path for path in chats if not path.exists()]:
            raise InputError(f"{missing[0]} does not exist, and is none of: {', '.join(self._hosts)}")
        if flags.owner is not None:
            checked_name(flags.owner, "name")
        if flags.time is not None:
            self._memory.schedule(time=flags.time)
        projects.are_new(self._memory.settings, wanted)
        return vaults, chats, wanted

    def _keep_projects(self, wanted: list[Project]) -> None:
        dialog, settings, flags = self._dialog, self._memory.settings, self._flags
        if not wanted:
            return
        if not flags.dry_run:  # a failure here stops all, for the folder would be remembered after all
            self._memory.settings = projects.add(settings, wanted)
        for each in wanted:
            dialog.say(projects.told(each, "would be" if flags.dry_run else "is") + ".", "green")
            self._outcome.projects.append(str(each.folder))
        dialog.say(f"This is kept in {shown(projects.file_of(settings))}.", "dim")
        if any(source.format != "vault" for source in self._sources):
            dialog.say(
                "What came from there before stays where it is; `graphmem erase` deletes it.", "yellow"
            )

    def _import(self, chosen: Sequence[tuple[Path | None, str | None]]) -> None:
        dialog, flags = self._dialog, self._flags
        is_whole = not (flags.no_vaults or flags.no_chats or flags.vaults or flags.chats)
        has_sources = any(not (each.forgotten or each.undone) for each in self._sources)
        may_refresh = dialog.offers and is_whole and has_sources
        if chosen or may_refresh:
            dialog.heading("Importing")
        if may_refresh and dialog.agrees("Read what is new in all that you imported before?"):
            chosen = [(None, None), *chosen]
        for path, format_name in dict.fromkeys(chosen):
            label = shown(path) if path else "what is new"
            with noting_failure(self._outcome.failed, label):
                dialog.say(f"{'Would read' if flags.dry_run else 'Reading'} {label}")
                if not flags.dry_run:
                    self._read(path, format_name)
                self._outcome.imported += [str(path)] if path else []

    def _read(self, path: Path | None, format_name: str | None) -> None:
        # `import` would take such a folder for a vault, and a host's own Markdown for the owner's notes.
        if path and not format_name and path.is_dir() and not detect(path):
            raise InputError("it holds no chats that graphmem can read")
        with progress_bar() as progress:
            result = self._memory.import_(path, format=format_name, progress=progress)
        sum_up("Skipped", result.skipped)
        sum_up("Warning", result.warnings)
        self._outcome.failed += result.failed
        found = list(what_was_found(self._memory.imported(result.run))) if result.run else []
        self._dialog.say(" ".join(found[:2]) or "Nothing new.", "green", indent=2)

    def _name_owner(self) -> None:
        dialog, name = self._dialog, self._flags.owner
        status = self._status()
        self._outcome.owner = status.owner if status else None
        has_data = status or self._outcome.imported
        # The owner is the same in every space, so only the whole store's view may name one.
        is_open = (
            dialog.offers and has_data and not self._outcome.owner and self._memory.space in (None, SHARED)
        )
        if not (name or is_open) or (name and name == self._outcome.owner):
            return
        dialog.heading("You")
        if not name and dialog.asks:
            guess = owner.name_in_git()
            dialog.say('What you say of "I" and "me" is kept under your name.')
            question = f"Your name, as your notes write it ({'-' if guess else 'Enter'} for none)"
            name = dialog.text(question, owner.as_in_the_notes(self._memory, guess) if guess else "").strip(
                "-"
            )
        elif not name:
            name = owner.name_in_git()
        if not name:
            dialog.say("Nobody is named as the owner; `graphmem owner NAME` does that.")
            return
        if not self._flags.dry_run:
            self._memory.owner(name)
        self._outcome.owner = name
        dialog.say(f"The owner {'would be' if self._flags.dry_run else 'is'} {name}.", "green")

    def _end(self) -> None:
        dialog, outcome = self._dialog, self._outcome
        status = self._status()
        if not status and (outcome.connected or outcome.scheduled):
            # Or `doctor` and the nightly dream would take it for lost, until a host first wrote.
            with noting_failure(outcome.failed, "The store"):
                migrate.open_database(self._memory.path_of_store, create=True).close()
        if status and (dialog.offers or outcome.imported):
            with progress_bar() as progress:
                progress("Looking for first questions", 0, None)
                outcome.questions = first_questions(self._memory)
        if outcome.questions:
            dialog.heading("Ask it")
        for question in outcome.questions:
            dialog.say(question.text)
            dialog.say(self._call.command(*question.arguments), "cyan", indent=2)
            dialog.say(question.answer, "green", indent=2)
        dialog.say()
        if not (status and status.passages + status.facts):
            dialog.say("Nothing is remembered yet. `graphmem import PATH` reads a vault or a chat export.")
        undo = ", and `graphmem disconnect` takes out what was connected or scheduled"
        dialog.say(
            f"`graphmem doctor` checks the set-up{undo * bool(outcome.connected or outcome.scheduled)}."
        )
