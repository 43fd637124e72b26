"""Calling a server: bounded retries, and turning what still fails into an outcome or a ModelError."""

import json
import random
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TypeVar
from urllib.parse import urlsplit

import httpx2

from graphmem.core.errors import ModelError
from graphmem.models.failures import CallError
from graphmem.models.protocol import Outcome, Reply, Request

ATTEMPTS = 4
FIRST_WAIT_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 60.0
CONNECT_SECONDS = 10.0
LONGEST_DETAIL = 300

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Endpoint:
    """A server and its key. The SDKs' own retries stay off: one obeys any retry-after, however long."""

    url: str
    key: str = field(default="", repr=False)
    key_variable: str = "the API key"
    # Long enough for a local model on a CPU to write a full reply.
    timeout_seconds: float = 600.0
    sleep: Callable[[float], None] = time.sleep

    @property
    def client_key(self) -> str:
        """Both SDKs insist on a key, and would look for one themselves; a local server ignores it."""
        return self.key or "no-key"

    @property
    def timeout(self) -> httpx2.Timeout:
        return httpx2.Timeout(self.timeout_seconds, connect=CONNECT_SECONDS)

    def call(self, send: Callable[[], T], sdk_error: type[Exception], *, repeatable: bool = True) -> T:
        """What `send` returns, or CallError. Unless `repeatable`, it is retried only when turned away."""
        attempt = 0
        while True:
            try:
                return send()
            except CallError as error:
                failure = error
            except (sdk_error, httpx2.HTTPError, json.JSONDecodeError) as error:
                failure = CallError.from_exception(error)
            attempt += 1
            if attempt == ATTEMPTS or not failure.transient or not (repeatable or failure.busy):
                raise failure
            backoff = FIRST_WAIT_SECONDS * 2 ** (attempt - 1) * random.uniform(0.75, 1)
            self.sleep(
                min(backoff if failure.retry_after is None else failure.retry_after, LONGEST_WAIT_SECONDS)
            )

    def complete(self, ask: Callable[[Request], Reply], request: Request) -> Reply:
        """The reply from `ask`. A failure costs this request alone where it can, or else is a ModelError."""
        try:
            return ask(request)
        except CallError as failure:
            outcome = outcome_of(failure)
            if not outcome and (failure.timed_out or failure.status == 500) and _is_up(ask, request):
                outcome = "too_long" if failure.timed_out else "failed"
            if not outcome:
                raise self.error(failure) from None
            return Reply(request.custom_id, outcome, detail=self.describe(failure))

    def error(self, failure: CallError) -> ModelError:
        host = urlsplit(self.url).netloc.rpartition("@")[2]
        problem, advice = self._diagnose(failure)
        return ModelError(f"the model server at {host} {problem} ({self.describe(failure)}); {advice}")

    def describe(self, failure: CallError) -> str:
        return self.clean(f"HTTP {failure.status}: {failure.message}" if failure.status else failure.message)

    def clean(self, text: str) -> str:
        """A server's words as one short, printable line. Some servers echo the key, whole or in part."""
        if self.key:
            text = text.replace(self.key, "[key]")
        text = re.sub(r"\bsk-[\w*.-]+", "[key]", text)[:LONGEST_DETAIL]
        return " ".join("".join(c if c.isprintable() else " " for c in text).split())

    def _diagnose(self, failure: CallError) -> tuple[str, str]:
        if failure.status is None:
            return "did not answer", "check the connection, that the server is running, and GRAPHMEM_BASE_URL"
        if failure.no_credit:
            return "reports no credit", "add credit or raise the spending limit, then run again"
        if failure.bad_key and not self.key:
            return "wants a key", f"set {self.key_variable}"
        if failure.bad_key:
            return "refused the key", f"check {self.key_variable} and what it is allowed to use"
        if failure.unknown_model:
            return "has no such model or path", "check GRAPHMEM_MODEL and GRAPHMEM_BASE_URL"
        if failure.status == 429:
            return "is limiting the rate of requests", "run again later"
        if failure.transient or failure.status >= 500:
            return "is overloaded or failing", "run again later"
        return "cannot be used as set up", "check the account and the model settings"


def outcome_of(failure: CallError) -> Outcome | None:
    """The outcome of a failure that is plainly one request's own."""
    if failure.too_long:
        return "too_long"
    if failure.filtered:
        return "refused"
    return "failed" if failure.bad_request else None


def _is_up(ask: Callable[[Request], Reply], request: Request) -> bool:
    """A tiny request tells an outage from one input that breaks the server and would block the queue."""
    try:
        ask(replace(request, prompt="(no text)", max_tokens=16))
    except CallError:
        return False
    return True
