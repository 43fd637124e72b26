"""`Memory`, the one public door. It delegates, and holds no logic."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from copy import copy
from datetime import datetime, tzinfo
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from graphmem.core.checks import checked_space
from graphmem.core.consolidation import ConsolidateResult
from graphmem.core.dates import Period, When, to_instant
from graphmem.core.dreaming import DreamResult
from graphmem.core.page import Page
from graphmem.core.progress import Progress, silent
from graphmem.core.recalled import CONTEXT_BUDGET, RECALL_BUDGET, Answer, Brief, Recalled
from graphmem.core.results import (
    Conflict,
    Diff,
    Explanation,
    Fact,
    Hit,
    Neighbor,
    NoteSummary,
    Profile,
    RelationInfo,
    RunInfo,
    RunResult,
    Status,
)
from graphmem.query import facts
from graphmem.settings import Settings
from graphmem.store import conflicts, runs
from graphmem.store.pauses import Pauses
from graphmem.store.store import Run, Store

if TYPE_CHECKING:
    from graphmem.core.erasure import EraseResult
    from graphmem.core.keeping import Capture, CheckResult, Imported, SavedFile
    from graphmem.core.overview import Overview
    from graphmem.core.past import Activity, Decision, Mentions
    from graphmem.core.reviewing import DayActivity, Learnt, OpenFinding
    from graphmem.dream.schedule import Schedule
    from graphmem.page.feed import PageFeed
    from graphmem.recall.lookups import Lookups
    from graphmem.search.semantic import SemanticSearch


class Memory:
    """A store, as the owner sees it or as one space does.

    Arguments left out come from `settings`, which default to the environment and the settings file.
    The first write creates the file; reading one that does not exist raises `StoreError`. A date is a
    `date`, a `datetime`, a year, or text at any precision. One `Memory` may be shared by threads.
    """

    def __init__(
        self,
        path: str | PathLike[str] | None = None,
        tz: str | tzinfo | None = None,
        space: str | None = None,
        *,
        settings: Settings | None = None,
        clock: Callable[[], datetime] | None = None,
    ) -> None:
        settings = settings or Settings.load()
        space = settings.space if space is None else space
        self._tz = str(tz) if tz else settings.tz
        self._store = Store(
            Path(path).expanduser() if path else settings.db,
            self._tz,
            None if space is None else checked_space(space),
            (lambda: to_instant(clock())) if clock else (lambda: time.time_ns() // 1000),
            settings,
        )

    @property
    def settings(self) -> Settings:
        return self._store.settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        self._store.settings = settings

    @cached_property
    def _semantic_search(self) -> "SemanticSearch":
        from graphmem.search.semantic import SemanticSearch

        return SemanticSearch(self._store, self.settings.embedding)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    @property
    def zone(self) -> tzinfo:
        """The zone in which dates with no offset are read."""
        return self._store.zone

    def is_to_come(self, date: When) -> bool:
        """Whether a date has not yet begun."""
        return self._store.period(date).start > self._store.clock()

    @property
    def path_of_store(self) -> Path:
        return self._store.path

    @property
    def space(self) -> str | None:
        """None for the owner, who reads every space."""
        return self._store.space

    def confined(self, space: str | None = None) -> "Memory":
        """Another `Memory` on the same store, held to a space: by default this one's, or else `shared`."""
        other = copy(self)
        other._store = self._store.confined(space and checked_space(space))
        other.__dict__.pop("_semantic_search", None)
        if space in (None, self.space):  # the vectors in memory are those that this one may see
            other._semantic_search = self._semantic_search
        return other

    def _write(self, command: str, work: Callable[[Run], None], dry_run: bool = False) -> RunResult:
        run = self._store.run(command, dry_run)
        work(run)
        return run.result

    def _period_if(self, when: When | None) -> Period | None:
        return None if when is None else self._store.period(when)

    # Writing

    def import_(
        self,
        path: str | PathLike[str] | None = None,
        *,
        format: str | None = None,
        history: bool = True,
        dry_run: bool = False,
        force: bool = False,
        progress: Progress = silent,
    ) -> RunResult:
        """Read a vault, a chat history, a calendar, claims or a dump; with no path, every known source."""
        from graphmem.importing.importer import Importer

        with self._store.trial_run("import") if dry_run else nullcontext(self._store.run("import")) as run:
            importer = Importer(run, self.settings, progress, history, force)
            importer.refresh() if path is None else importer.import_path(Path(path).expanduser(), format)
        return run.result

    def imported(self, run: int) -> "Imported":
        """What an import brought in, and the names that came up most in it."""
        from graphmem.importing.findings import imported_by

        with self._store.read() as view:
            return imported_by(view, run)

    def forget(self, path: str | PathLike[str]) -> RunResult:
        """Stop refreshing a source, until it is imported again by its path. What it gave stays."""
        from graphmem.importing import forgetting

        return self._write("forget", lambda run: forgetting.forget(run, Path(path).expanduser()))

    def consolidate(
        self,
        *,
        all: bool = False,
        dry_run: bool = False,
        max_cost: float | None = None,
        limit: int | None = None,
        batch: bool = False,
        retry: bool = False,
        requests: str | PathLike[str] | None = None,
        replies: str | PathLike[str] | None = None,
        progress: Progress = silent,
        folder: str | Sequence[str] | None = None,
        source: str | PathLike[str] | None = None,
        since: When | None = None,
        until: When | None = None,
        redo: bool = False,
    ) -> ConsolidateResult:
        """Have a model read the pending passages, or write its `requests` out and take its `replies` in.

        `all` does not wait for enough new exchanges, `limit` is the most requests to make, and `retry`
        includes the passages that were set aside. With work to do and no model, it raises `ModelError`.
        `folder`, `source`, `since` and `until` choose passages, and `redo` reads again those already read.
        """
        from graphmem.consolidate.consolidator import ConsolidateOptions, consolidate
        from graphmem.consolidate.selection import Selection

        out, back = (None if file is None else Path(file).expanduser() for file in (requests, replies))
        first, last = (None if when is None else self._store.period(when) for when in (since, until))
        folders = (folder,) if isinstance(folder, str) else tuple(folder or ())
        only = Selection(folders, None if source is None else str(source), first, last)
        options = ConsolidateOptions(all, dry_run, max_cost, limit, batch, retry, out, back, only, redo)
        return consolidate(self._store.run("consolidate"), self.settings, options, progress)

    def dream(
        self,
        *,
        dry_run: bool = False,
        report: str | PathLike[str] | None = None,
        max_cost: float | None = None,
        max_minutes: float | None = None,
        all: bool = False,
        at: When | None = None,
        progress: Progress = silent,
    ) -> DreamResult:
        """Refresh every source, consolidate, tidy, reflect and report, as one run. It needs no model.

        `report` is a file or a folder. `all` repeats what earlier dreams have told. With `at` it only
        reflects, as of that date, and changes nothing. Steps that failed are listed in `failed`.
        """
        from graphmem.dream.options import DreamOptions
        from graphmem.dream.run import dream

        options = DreamOptions(dry_run, report, max_cost, max_minutes, all, self._period_if(at))
        return dream(self._store, self.settings, self._semantic_search, options, progress)

    def schedule(
        self,
        *,
        kind: str | None = None,
        time: str = "03:00",
        report: str | PathLike[str] | None = None,
        max_cost: float | None = None,
        max_minutes: float | None = None,
    ) -> "Schedule":
        """What `cron`, `systemd`, `launchd` or `schtasks` needs to dream nightly. Nothing is installed."""
        from graphmem.dream.schedule import schedule

        plan = partial(schedule, self._store.path, self._tz, self.space, self.settings)
        return plan(kind=kind, time=time, report=report, max_cost=max_cost, max_minutes=max_minutes)

    def add(
        self,
        subject: str,
        relation: str,
        object: str | float,
        *,
        value: bool = False,
        from_: When | None = None,
        to: When | None = None,
        past: bool = False,
        kind: str | None = None,
        said_at: When | None = None,
        origin: str = "manual",
        source: str | None = None,
        quote: str | None = None,
        replaces: str | None = None,
    ) -> RunResult:
        """Add one claim. `from_` alone says that it is still so, unless `past` is set.

        `replaces` names an object that stops being true as this one begins.
        """
        from graphmem.edit import claims

        run = self._store.run("add")
        claims.add(
            run,
            (subject, relation, str(object)),
            is_value=value,
            start=from_,
            to=to,
            past=past,
            kind=kind,
            said_at=said_at,
            origin=origin,
            source=source,
            quote=quote,
            replaces=replaces,
        )
        return run.result

    def correct(
        self,
        subject: str,
        relation: str,
        object: str,
        *,
        right: str | None = None,
        value: bool = False,
        from_: When | None = None,
        to: When | None = None,
        at: When | None = None,
        origin: str = "manual",
        quote: str | None = None,
    ) -> RunResult:
        """Say that an object was never true. What a higher origin or the shared space says is only disputed.

        `right` takes its place, with its dates unless others are given. Dates alone put its own dates right.
        `at` picks one of several times that it held.
        """
        from graphmem.edit.corrections import correct

        work = partial(correct, right=right, is_value=value, start=from_, to=to, at=at, origin=origin)
        return self._write("correct", lambda run: work(run, (subject, relation, object), quote=quote))

    def retire(
        self,
        subject: str,
        relation: str,
        object: str | None = None,
        *,
        at: When | None = None,
        origin: str = "manual",
        quote: str | None = None,
    ) -> RunResult:
        """Say that something stopped being true, by default now. Earlier dates still show it."""
        from graphmem.edit import claims

        return self._write(
            "retire", lambda run: claims.retire(run, subject, relation, object, at, origin, quote)
        )

    def log(
        self,
        *,
        user: str | None = None,
        assistant: str | None = None,
        checkpoint: str | None = None,
        conversation: str | None = None,
        speaker: str | None = None,
        said_at: When | None = None,
        origin: str = "user",
        id: str | None = None,
    ) -> RunResult:
        """Store a turn of a conversation, or a checkpoint of the work, for the consolidator to read later.

        No part gets an origin above `origin`. A turn that is logged again under its `id` is stored once.
        """
        from graphmem.chats.live import Turn, log_turn

        turn = Turn(user, assistant, checkpoint, conversation, speaker, id)
        return self._write("log", lambda run: log_turn(run, turn, said_at, origin))

    def capture(
        self, transcript: str | PathLike[str], *, last_reply: str | None = None, folders: Sequence[str] = ()
    ) -> RunResult:
        """Store the new turns of a Claude Code transcript, as its hooks do. With none, there is no run.

        `last_reply` may not have reached the file yet. `folders` are where the conversation is held now.
        """
        from graphmem.chats.capture import capture

        return self._write(
            "capture", lambda run: capture(run, Path(transcript).expanduser(), last_reply, folders)
        )

    def pause(self, minutes: float | None = None) -> "Capture":
        """Keep what is said to agents out of the store for good, until `resume` or for some minutes."""
        return Pauses(self._store.path).pause(self._store.clock(), minutes)

    def resume(self) -> "Capture":
        """End a pause. What was said during it stays out."""
        return Pauses(self._store.path).resume(self._store.clock())

    def capture_state(self) -> "Capture":
        """Whether capture is paused. Like `pause` and `resume`, it does not open the store."""
        return Pauses(self._store.path).state(self._store.clock())

    def retract(self, fact: int) -> RunResult:
        """Say that a fact was never true."""
        from graphmem.edit import claims

        return self._write("retract", lambda run: claims.retract(run, fact))

    def end(self, fact: int, at: When = "now") -> RunResult:
        """Say that one fact stopped being true. Like `amend`, it refuses a fact that has changed since."""
        from graphmem.edit import amendments

        return self._write("amend", lambda run: amendments.end(run, fact, at))

    def amend(
        self,
        fact: int,
        *,
        object: str | None = None,
        from_: When | None = None,
        to: When | None = None,
        ongoing: bool = False,
    ) -> RunResult:
        """Put a fact's object or dates right, as one run. What is not given stays.

        `ongoing` takes its end away. It is refused if the fact has been replaced since, or if another claim
        would override the dates.
        """
        from graphmem.edit import amendments

        return self._write("amend", lambda run: amendments.amend(run, fact, object, from_, to, ongoing))

    def undo(self, run: int, *, origin: str | None = None) -> RunResult:
        """Take a whole run back. Undoing an undo restores it.

        With `origin`, only a run that an agent's tools wrote in this space, with no higher origin.
        """
        from graphmem.edit import review

        return self._write("undo", lambda undoing: review.undo(undoing, run, origin))

    def erase(
        self,
        *,
        entity: str | None = None,
        source: str | None = None,
        fact: int | None = None,
        also: Sequence[str] = (),
        dry_run: bool = False,
    ) -> "EraseResult":
        """Delete one entity, source or fact for good, without asking. `also` are more words to take out.

        If `failed` is not empty, the words may still be in the file until the next write.
        """
        from graphmem.erase import eraser

        target, rules = eraser.Target(entity, source, fact, also), self.settings.rules
        if dry_run:
            return eraser.preview(self._store, target, rules)
        return eraser.erase(self._store.run("erase"), target, rules)

    def lift_erase(self, run: int) -> RunResult:
        """Forget the tombstones of an erase, so that imports bring in what their sources still say."""
        from graphmem.erase import eraser

        return self._write("erase --lift", lambda lifting: eraser.lift(lifting, run))

    def relation(self, name: str, *, kind: str | None = None, same_as: str | None = None) -> RunResult:
        """Declare a relation's kind, or that it is another word for `same_as`."""
        from graphmem.edit import identity

        return self._write("relation", lambda run: identity.declare_relation(run, name, kind, same_as))

    def alias(self, name: str, alias: str, *, remove: bool = False) -> RunResult:
        """Give an entity another name, or take one away."""
        from graphmem.edit import identity

        return self._write("alias", lambda run: identity.alias(run, name, alias, remove))

    def merge(self, name: str, into: str) -> RunResult:
        """Make two entities one."""
        from graphmem.edit import identity

        return self._write("merge", lambda run: identity.merge(run, name, into))

    def distinct(self, name: str, other: str) -> RunResult:
        """Forbid merging two entities."""
        from graphmem.edit import identity

        return self._write("distinct", lambda run: identity.distinct(run, name, other))

    def owner(self, name: str) -> RunResult:
        """Say who "I" is."""
        from graphmem.edit import identity

        return self._write("owner", lambda run: identity.set_owner(run, name))

    def trust(self, origins: Iterable[str]) -> RunResult:
        """Set the trusted origins. All others become weak."""
        from graphmem.edit import identity

        return self._write("trust", lambda run: identity.trust(run, origins))

    def accept(self, conflict: str, *, summary: str | None = None) -> RunResult:
        """Let the losing claim of a conflict win, or make a proposed merge.

        With the `summary` that was shown, it is refused if the conflict has changed since; so is `dismiss`.
        """
        from graphmem.edit import review

        return self._write("conflicts accept", lambda run: review.settle(run, conflict, True, summary))

    def dismiss(self, conflict: str, *, summary: str | None = None) -> RunResult:
        """Keep what stands, and stop listing the conflict. A value offered in its place is retracted."""
        from graphmem.edit import review

        return self._write("conflicts dismiss", lambda run: review.settle(run, conflict, False, summary))

    def dismiss_finding(self, finding: str) -> RunResult:
        """Stop listing one of `findings`."""
        from graphmem.dream import inbox

        return self._write("findings dismiss", lambda run: inbox.dismiss(run, finding))

    def embed(self, *, again: bool = False, progress: Progress = silent) -> RunResult:
        """Embed what is new, for search by meaning. `again` first drops every stored vector."""
        search = self._semantic_search
        return self._write("embed", lambda run: search.embed(run, progress, again, may_download=True))

    # Reading

    def at(
        self,
        date: When | None = None,
        *,
        subject: str | None = None,
        relation: str | None = None,
        object: str | None = None,
        known_at: When | None = None,
    ) -> list[Fact]:
        """The facts true at any moment of a date, by default now; stated ones ahead of links and tags."""
        with self._store.read(known_at) as view:
            wanted = facts.filter_for(view, subject, relation, object)
            return facts.true_during(view, self._store.period(date), wanted)

    def last_known(
        self,
        date: When | None = None,
        *,
        subject: str | None = None,
        relation: str | None = None,
        object: str | None = None,
        known_at: When | None = None,
    ) -> list[Fact]:
        """For when `at` has nothing: the facts that ended last before the date."""
        with self._store.read(known_at) as view:
            wanted = facts.filter_for(view, subject, relation, object)
            return facts.last_known(view, self._store.period(date), wanted)

    def history(
        self, subject: str, *, relation: str | None = None, known_at: When | None = None
    ) -> list[Fact]:
        """Every fact that an entity has been the subject or object of, oldest first."""
        with self._store.read(known_at) as view:
            return facts.history(view, subject, relation)

    def diff(
        self, first: When, last: When, *, subject: str | None = None, relation: str | None = None
    ) -> Diff:
        """What began and what ended from the start of one date to the close of another."""
        with self._store.read() as view:
            wanted = facts.filter_for(view, subject, relation, None)
            return facts.diff(view, self._store.period(first), self._store.period(last), wanted)

    def overview(
        self, date: When | None = None, last: When | None = None, *, known_at: When | None = None
    ) -> "Overview":
        """What matters most of `at(date)` or, with `last`, of `diff(date, last)`, and counts of the rest."""
        from graphmem.query import overview

        with self._store.read(known_at) as view:
            if last is None:
                return overview.on_date(view, self._store.period(date))
            return overview.between(view, self._store.period(date), self._store.period(last))

    def bookkeeping(self) -> list[str]:
        """The properties that count as being about a note's file, such as `modified`, whether used or not."""
        from graphmem.query.bookkeeping import bookkeeping

        with self._store.read() as view:
            return sorted(bookkeeping(view))

    def why(self, fact: int) -> Explanation:
        """The claims behind a fact, what ended it, and the claims that disagree."""
        with self._store.read() as view:
            return facts.explain(view, fact)

    def neighbors(self, subject: str, *, depth: int = 1, at: When | None = None) -> list[Neighbor]:
        """The entities within `depth` steps on a date, nearest first."""
        from graphmem.query import graph

        with self._store.read() as view:
            return graph.neighbors(view, subject, depth, self._store.period(at))

    def path(self, start: str, end: str, *, at: When | None = None) -> list[Fact]:
        """The facts along a shortest way between two entities on a date; empty if there is none."""
        from graphmem.query import graph

        with self._store.read() as view:
            return graph.path(view, start, end, self._store.period(at))

    def search(
        self,
        text: str,
        *,
        limit: int = 10,
        at: When | None = None,
        only: Literal["facts", "passages"] | None = None,
    ) -> list[Hit]:
        """Passages and facts that match, best first."""
        from graphmem.query.bookkeeping import bookkeeping
        from graphmem.search import ranking

        period = self._period_if(at)
        meaning = self._semantic_search.meaning(text, period)
        with self._store.read() as view:
            of_the_file = () if only == "passages" else bookkeeping(view)
            return ranking.search(view, text, limit, period, only, meaning, of_the_file)

    def recall(
        self,
        text: str,
        *,
        budget: int = RECALL_BUDGET,
        at: When | None = None,
        unless: Callable[[Hit], bool] | None = None,
    ) -> Recalled:
        """Cited facts and passages for a prompt, in at most `budget` characters; or "Nothing known".

        `unless` picks the search hits that are of no use, such as those that the reader has already.
        """
        return self._recall(text, budget, self._period_if(at), None, unless)

    def _recall(
        self,
        text: str,
        budget: int,
        at: "Period | None",
        without: Recalled | None,
        unless: Callable[[Hit], bool] | None = None,
    ) -> Recalled:
        from graphmem.recall import answer

        meaning_of = partial(self._semantic_search.meaning, at=at)
        return answer.recall(self._store, meaning_of, text, budget, at, without, unless)

    def ask(
        self,
        question: str,
        *,
        at: When | None = None,
        budget: int = RECALL_BUDGET,
        max_cost: float | None = None,
        requests: str | PathLike[str] | None = None,
        replies: str | PathLike[str] | None = None,
    ) -> Answer:
        """A model's short answer, with checked citations. With no model, only `recalled` and `why` are set.

        `budget` is the characters of each look at memory. With `requests` or `replies`, the model is whoever
        answers the file.
        """
        from graphmem.ask.asking import Asking
        from graphmem.models.budget import Budget
        from graphmem.models.client import ModelClient

        settings, period = self.settings, self._period_if(at)
        client = ModelClient(
            self._store, settings, Budget(settings.consolidate.max_cost if max_cost is None else max_cost)
        )
        out, back = (None if file is None else Path(file).expanduser() for file in (requests, replies))

        def recall(text: str, without: Recalled | None) -> Recalled:
            return self._recall(text, budget, period, without)

        return Asking(self._store, client, recall, budget, period, out, back).answer(question)

    def context(
        self, *, budget: int = CONTEXT_BUDGET, at: When | None = None, into: str | PathLike[str] | None = None
    ) -> Brief:
        """The catch-up brief, in at most `budget` characters. `into` keeps it in a marked block of a file."""
        from graphmem.recall.brief import kept_block, sections

        with self._store.read() as view:
            within = partial(sections.brief, view, self._period_if(at), self.settings.pinned)
            return kept_block.keep(Path(into).expanduser(), budget, within) if into else within(budget)

    @contextmanager
    def lookups(self) -> Iterator["Lookups"]:
        """Facts, history and notes as cited text for a model, with private notes and secrets left out."""
        from graphmem.recall.lookups import Lookups

        with self._store.read() as view:
            yield Lookups(view)

    def notes(
        self,
        *,
        type: str | None = None,
        tag: str | None = None,
        folder: str | None = None,
        at: When | None = None,
    ) -> list[NoteSummary]:
        """The notes of a type, with a tag (or one nested under it) or in a folder, on a date."""
        from graphmem.query import notes

        with self._store.read() as view:
            return notes.list_notes(view, type, tag, folder, self._period_if(at))

    def show(self, subject: str, *, at: When | None = None) -> Profile:
        """One entity: its note, its facts then and now, and its backlinks."""
        from graphmem.query import notes

        with self._store.read() as view:
            return notes.profile(view, subject, self._period_if(at))

    def activity(self, period: When, until: When | None = None) -> "Activity":
        """What was worked on in a period, or from its start to the close of `until`.

        Bulk edits, renames and imports of many notes at once do not count as work.
        """
        from graphmem.past import activity, reader

        with self._store.read() as view:
            return activity.activity(reader.Reader(view), reader.read_period(view, period, until))

    def activity_by_day(self) -> list["DayActivity"]:
        """How many notes were written in and messages sent, on each day with any. Bulk edits count too."""
        from graphmem.past import days

        with self._store.read() as view:
            return days.activity_by_day(view)

    def mentions(self, name: str, *, during: When | None = None) -> "Mentions":
        """When a person or an idea came up in notes and chats: first, last and in between."""
        from graphmem.past import mentions, reader

        with self._store.read() as view:
            period = None if during is None else reader.read_period(view, during)
            return mentions.mentions(reader.Reader(view), name, period)

    def decisions(self, about: str | None = None, *, during: When | None = None) -> list["Decision"]:
        """What was decided, why, and what later replaced it, oldest first."""
        from graphmem.past import decisions, reader

        with self._store.read() as view:
            period = None if during is None else reader.read_period(view, during)
            return decisions.decisions(reader.Reader(view), about, period)

    def viz(
        self,
        out: str | PathLike[str] | None = None,
        *,
        at: When | None = None,
        focus: str | None = None,
        quotes: bool = True,
    ) -> Page:
        """Write the graph as one self-contained page, by default beside the store."""
        from graphmem.page.writer import write_page

        return write_page(self._store, Path(out).expanduser() if out else None, at, focus, quotes)

    def page_feed(self) -> "PageFeed":
        """The data of the live page, in a form that is the page's own and may change."""
        from graphmem.page.feed import PageFeed

        return PageFeed(self._store)

    def relations(self, name: str | None = None) -> list[RelationInfo]:
        """The vocabulary, or one relation of it."""
        from graphmem.query.facts import relations

        with self._store.read() as view:
            return relations(view, name)

    def runs(self) -> list[RunInfo]:
        """Every run, oldest first."""
        with self._store.read() as view:
            return runs.list_runs(view)

    def learnt(self, after: int = 0, *, limit: int = 10) -> list["Learnt"]:
        """What the runs after one did to the facts: the latest `limit` that changed any, newest first."""
        from graphmem.past.learnt import learnt

        with self._store.read() as view:
            return learnt(view, after, limit)

    def findings(self) -> list["OpenFinding"]:
        """What dreams have reported that is still so, the latest first. It reads across the notes again."""
        from graphmem.dream import inbox

        with self._store.read() as view:
            return inbox.open_findings(view)

    def conflicts(self) -> list[Conflict]:
        """What waits for `accept` or `dismiss`."""
        with self._store.read() as view:
            return conflicts.waiting(view)

    def status(self) -> Status:
        from graphmem.status import status

        with self._store.read() as view:
            return status(view, self._store.path)

    # Keeping

    def check(self, repair: bool = False, *, progress: Progress = silent) -> "CheckResult":
        """Verify the file, and that facts and indexes follow from the ledger. `repair` rebuilds them."""
        from graphmem.maintenance.check import check

        return check(self._store, repair, progress)

    def backup(self, file: str | PathLike[str], *, force: bool = False) -> "SavedFile":
        """Copy the store while others write. Without `force`, only an earlier backup of it is replaced."""
        from graphmem.maintenance.backup import back_up

        return back_up(self._store, Path(file).expanduser(), force)

    def export(
        self, file: str | PathLike[str], *, format: str | None = None, force: bool = False
    ) -> "SavedFile":
        """Write a `dump`, which `import_` restores, or `graphml`; by default as the file's name suggests."""
        from graphmem.maintenance.backup import export

        return export(self._store, Path(file).expanduser(), format, force)
