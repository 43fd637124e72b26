"""One `ask`: recall, the model's reply, perhaps one further look, and the checked answer."""

import base64
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from graphmem.ask.citations import located
from graphmem.ask.prompt import Look, Prompt, Reply, read_look, read_reply
from graphmem.core.dates import Period, moment
from graphmem.core.errors import GraphmemError, InputError, ModelError
from graphmem.core.recalled import Answer, Cited, Recalled
from graphmem.core.results import Fact
from graphmem.core.statements import Skip
from graphmem.models import files
from graphmem.models.budget import BudgetError
from graphmem.models.client import ModelClient
from graphmem.models.protocol import ModelRequest, NoModelError, ReplyError
from graphmem.privacy.filter import PrivacyFilter
from graphmem.recall.lookups import Lookups
from graphmem.store.facts import FactFilter, find_facts
from graphmem.store.store import Store
from graphmem.store.view import View
from graphmem.text.dates import read_date

Recall = Callable[[str, Recalled | None], Recalled]
"""For some words, without what has been recalled already."""


@dataclass(frozen=True, slots=True)
class Asking:
    store: Store
    client: ModelClient
    recall: Recall
    budget: int
    at: Period | None
    requests: Path | None
    replies: Path | None

    def answer(self, question: str) -> Answer:
        first = self.recall(question, None)
        result = Answer(None, recalled=[first.text])
        if not first.searched:
            return self._finished(result, None)
        with self.store.read() as view:
            question = PrivacyFilter(view).line(question)
        replies, facts = self._replies_in_file(), list(first.facts)

        prompt = Prompt(question, result.recalled, may_look=True)
        name = f"ask-{prompt.key}"
        look = next(filter(None, (_look_in(each, name) for each in replies)), None)
        try:
            reply = Reply(None, [], look) if look else self._reply(prompt, name, replies)
            if reply and reply.more:
                more = self._look(reply.more, first)
                result.recalled.append(more.text)
                facts += more.facts
                prompt = Prompt(question, result.recalled, may_look=False)
                name = _with_look(name, reply.more)
                reply = self._reply(prompt, name, replies)
        except NoModelError as error:
            advice = str(error).replace("graphmem consolidate", "graphmem ask QUESTION")
            lines = self._located(prompt.every_line(), facts)
            return replace(result, why=advice, lines=lines, is_recalled=first.known)
        if reply is None:
            return self._finished(result, prompt.request(name, 0))
        citations = self._located(prompt.checked(reply.citations), facts) if reply.answer else []
        why = "the model's answer cited nothing that was recalled" if reply.answer and not citations else None
        result = replace(result, answer=reply.answer if citations else None, citations=citations, why=why)
        return self._finished(replace(result, known=bool(citations), is_answered=True), None)

    def _located(self, cited: list[Cited], facts: list[Fact]) -> list[Cited]:
        with self.store.read() as view:
            return located(view, cited, facts)

    def _finished(self, result: Answer, waiting: ModelRequest | None) -> Answer:
        """With nothing waiting the file is emptied, so that an earlier round is not answered again."""
        if self.requests:
            files.refuse_to_overwrite(self.requests, self.store.path)
            written = files.write_requests(self.requests, [waiting] if waiting else [])
            return replace(result, requests=written, is_answered=not waiting)
        if waiting:
            raise InputError(f"{self.replies} has no reply to this question; add --requests FILE to write it")
        spent, warnings = self.client.spent, self.client.take_warnings()
        model = self.client.model if spent.requests else None
        return replace(
            result, is_answered=True, model=model, requests=spent.requests, cost=spent.cost, warnings=warnings
        )

    def _replies_in_file(self) -> dict[str, tuple[str, str]]:
        """The text and the place of each, by its id."""
        replies = {}
        for found in files.read_replies(self.replies) if self.replies else ():
            if isinstance(found, Skip):
                raise InputError(f"{found.where}: {found.why}")
            replies[found.custom_id] = found.text, found.detail
        return replies

    def _reply(self, prompt: Prompt, name: str, replies: dict[str, tuple[str, str]]) -> Reply | None:
        """None if it is to come in a file, and has not yet."""
        if self.requests or self.replies:
            try:
                return read_reply(replies[name][0]) if name in replies else None
            except ReplyError as error:
                raise InputError(f"{replies[name][1]}: {error}") from None
        try:
            reply = self.client.ask(prompt.request("ask", self.client.reply_tokens))
        except BudgetError:
            raise ModelError("the question could cost more than is allowed; raise --max-cost") from None
        if reply.outcome != "ok":
            raise ModelError(f"the model gave no usable answer ({reply.detail or reply.outcome})")
        return read_reply(reply.text)

    def _look(self, look: Look, first: Recalled) -> Recalled:
        """A name or a date that memory does not know is searched for as words."""
        with suppress(GraphmemError), self.store.read() as view:
            lookups = Lookups(view, self.budget)
            if look.kind != "search" and lookups.knows(look.text):
                if look.kind == "history":
                    text = lookups.history(look.text, None, self.at)
                else:
                    text = lookups.facts_during(self._period(view, look.date), look.text, None, None)
                if len(text) <= self.budget:
                    named = [each.id for each in view.names.matches(look.text)]
                    group = [member for each in named for member in view.names.merged.members(each)]
                    return Recalled(text, facts=find_facts(view, FactFilter(touching=group)))
        return self.recall(look.text, first)

    def _period(self, view: View, date: str | None) -> Period:
        """The one that the model names, unless it runs past the date of the question."""
        named = read_date(date, view.zone, self.at.last if self.at else view.now) if date else None
        if self.at and (not named or named.last > self.at.last):
            return self.at
        return named or moment(view.now)


def _with_look(name: str, look: Look) -> str:
    """The second request's id holds the look, so that its reply needs nothing kept from the first round."""
    packed = json.dumps(look, ensure_ascii=False).encode(errors="replace")
    return f"{name}-{base64.urlsafe_b64encode(packed).decode()}"


def _look_in(custom_id: str, name: str) -> Look | None:
    with suppress(ValueError, TypeError):
        if custom_id.startswith(f"{name}-"):
            return read_look(*json.loads(base64.urlsafe_b64decode(custom_id.removeprefix(f"{name}-"))))
    return None
