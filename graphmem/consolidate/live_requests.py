"""Reading passages while the user waits: which requests go out together, and splitting those that fail."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import cast

from graphmem.consolidate.inputs import Known, Passage
from graphmem.consolidate.packing import halves, size_of
from graphmem.consolidate.prompt import build_request
from graphmem.consolidate.queue import Batch
from graphmem.consolidate.requests import Extractor, PendingRequest
from graphmem.core.dates import moment
from graphmem.core.errors import ModelError
from graphmem.models.protocol import ModelReply, ModelRequest, Outcome

_MOST_TRIES = 3
_MOST_ASIDE_IN_A_ROW = 5
_SMALLEST_LEARNED = 2_000
_GREETING = Passage(0, "Good morning!", moment(0))
_FAULTS = {
    "too_long": "the request or its reply was too long for the model",
    "refused": "the model declined to read it",
    "malformed": "the reply was not the JSON asked for",
    "failed": "the request failed",
    "unavailable": "no reply came",
}


@dataclass(frozen=True, slots=True)
class Job:
    """Passages that wait for a request."""

    space: str
    batch: Sequence[Passage]
    tries: int = _MOST_TRIES
    bare: bool = False
    """The last resort: one passage, with no context and nothing of what is known."""

    @property
    def topics(self) -> set[tuple[object, ...]]:
        """Its conversations, notes and speakers. A later request about one of them must see its facts."""
        # A dated note is the owner speaking, as in a chat.
        speaking = (
            one for one in self.batch if one.role == "user" or (one.role == "note" and one.said.label)
        )
        speakers = {(self.space, one.speaker) for one in speaking}
        return {(self.space, *one.thread) for one in self.batch} | speakers


class LiveRequests:
    """Requests go out in groups and are filed in order, so that a rerun makes the very same requests."""

    def __init__(self, extractor: Extractor) -> None:
        self._extractor = extractor
        self._client = extractor.client
        self._jobs: deque[Job] = deque()
        self._retries: list[Job] = []
        """What to ask in place of the requests that have just failed."""
        self._too_long: int | None = None
        """The smallest batch that has proved too long."""
        self._failed_in_a_row = 0
        self._has_greeted = False
        self._has_read = False
        """Whether any passage has had a usable reply."""
        self._doubted: list[tuple[PendingRequest, ModelReply]] = []
        """Passages that failed as every passage might. They are set aside only once another has not."""
        self._unproven: list[ModelRequest] = []
        """Those whose failures were stored since the last usable reply."""

    def run(self, batches: Iterator[Batch]) -> None:
        try:
            while self._send_group(batches):
                self._client.wait()
            if self._doubted:
                raise ModelError(
                    f"it gave no usable reply ({_fault(self._doubted[-1][1])}); the passages wait"
                )
        except ModelError:
            # They were the server's fault, and must not make a mended run split its requests.
            if self._unproven:
                with self._extractor.run.write(create=False) as ledger:
                    self._client.delete_replies(ledger.view, self._unproven)
            raise

    def _send_group(self, batches: Iterator[Batch]) -> bool:
        """Send the next requests that share no topic; False if there are none."""
        self._jobs.extendleft(reversed(self._retries))
        self._retries.clear()
        extractor, client = self._extractor, self._client
        busy: set[tuple[object, ...]] = set()
        while client.has_room and (job := self._next_job(batches)):
            if not busy.isdisjoint(job.topics):
                self._jobs.appendleft(job)
                break
            pending = extractor.prepare(job.space, job.batch, client.model, job.bare)
            if pending is None:
                continue
            request, on_reply = replace(pending.request, tries=job.tries), partial(self._take, job, pending)
            if not client.send(request, on_reply, stored_failures=not extractor.with_aside):
                self._jobs.appendleft(job)
                break
            busy |= job.topics
        return bool(busy)

    def _next_job(self, batches: Iterator[Batch]) -> Job | None:
        while self._jobs or (batch := next(batches, None)):
            job = self._jobs.popleft() if self._jobs else Job(*cast(Batch, batch))
            is_too_long = self._too_long is not None and size_of(job.batch) >= self._too_long
            if not (is_too_long and (parts := halves(job.batch))):
                return job
            self._jobs.extendleft(replace(job, batch=part) for part in reversed(parts))
        return None

    def take_from_batch(self, pending: PendingRequest, reply: ModelReply) -> None:
        """What failed in a batch is left for the next `run`; in another batch it would fail again."""
        job = Job(pending.space, pending.batch, tries=_MOST_TRIES - 1)
        if reply.is_worth_retrying or self._client.gives_more_room(pending.request, reply):
            self._retries.append(job)
        else:
            self._take(job, pending, reply)

    def _take(self, job: Job, pending: PendingRequest, reply: ModelReply) -> None:
        if reply.outcome == "ok":
            self._file(pending, reply)
        elif job.bare:
            self._give_up(pending, reply)
        else:
            if reply.outcome == "failed" and not (reply.is_stored or self._has_read or self._has_greeted):
                self._greet(pending)  # it may be the account's fault, in words that are not known
            self._unproven.append(pending.request)
            if not reply.is_stored:
                with self._extractor.run.write(create=False) as ledger:
                    self._client.store_reply(ledger.view, pending.request, reply)
            self._retries += self._split(replace(job, batch=pending.batch, tries=1), reply.outcome)

    def _file(self, pending: PendingRequest, reply: ModelReply) -> None:
        outcomes = self._extractor.result.outcomes
        before = len(outcomes)
        self._extractor.file_reply(pending, reply)
        self._has_read = True
        self._unproven.clear()
        # A model that gets every claim's shape wrong can still say that there are none.
        if len(outcomes) > before or all(failed.lacked != "shape" for _, failed in self._doubted):
            self._failed_in_a_row = 0
            for doubted, failed in self._doubted:
                self._extractor.set_aside(doubted, _fault(failed))
            self._doubted.clear()

    def _split(self, job: Job, outcome: Outcome) -> list[Job]:
        own = [one for one in job.batch if not one.context_only]
        parts = halves(job.batch) if outcome == "too_long" or len(own) > 1 else []
        if parts and outcome == "too_long":
            # Batches vary a little in size, and one nearly as long would fare no better.
            self._too_long = max(_SMALLEST_LEARNED, size_of(job.batch) * 3 // 4)
        return [replace(job, batch=part) for part in parts] or [replace(job, bare=True)]

    def _give_up(self, pending: PendingRequest, reply: ModelReply) -> None:
        """A passage is blamed only once the server has shown that it can answer something else."""
        if reply.lacked == "context":
            raise ModelError(f"not even one passage fits ({reply.detail}); the passages wait")
        if self._failed_in_a_row >= _MOST_ASIDE_IN_A_ROW:
            raise ModelError(f"it failed on one passage after another ({_fault(reply)}); the rest wait")
        self._failed_in_a_row += 1
        if not self._doubted:
            self._greet(pending)
        # A greeting needs neither a claim nor thought, so it proves nothing about these two.
        if reply.lacked == "shape" or (reply.lacked == "room" and not self._has_read):
            self._doubted.append((pending, reply))
        else:
            self._extractor.set_aside(pending, _fault(reply))

    def _greet(self, like: PendingRequest) -> None:
        greeting = replace(like, batch=[_GREETING], shown=build_request([_GREETING], Known(), 0))
        answer = self._client.ask(replace(greeting.request, reply_key=""))
        if answer.outcome != "ok":
            raise ModelError(f"it fails even on a greeting ({_fault(answer)}); the passages wait")
        self._has_greeted = True


def _fault(reply: ModelReply) -> str:
    return ": ".join(filter(None, (_FAULTS[reply.outcome], reply.detail)))
