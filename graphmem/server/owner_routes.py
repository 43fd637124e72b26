"""The owner's JSON routes: how one is declared, and how it is answered.

    routes = OwnerRoutes()

    @routes.post("/api/undo")
    def undo(memory: Memory, run: int) -> RunResult:
        return memory.undo(run)

The query of a GET, or the JSON object of a POST, gives the other arguments, which are checked against their
annotations. The result is sent as `--json` would print it. `page_door.py` lists the modules that have routes.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from graphmem.agents.mcp_server import in_a_thread
from graphmem.agents.tool_calls import arguments_of
from graphmem.core.errors import GraphmemError, InputError, MissingStoreError, NotFoundError, UnknownNameError
from graphmem.core.json_form import json_form
from graphmem.core.names import storable
from graphmem.memory import Memory

Work = TypeVar("Work", bound=Callable[..., object])

_LARGEST_BODY = 1_000_000
_STATUSES = ((InputError, 400), (NotFoundError, 404), (MissingStoreError, 404), (GraphmemError, 409))


@dataclass(frozen=True, slots=True)
class OwnerRoute:
    method: str
    path: str
    work: Callable[..., object]
    arguments: type[BaseModel]

    async def answer(self, request: Request, memory_of: Callable[[], Memory]) -> Response:
        try:
            given = await json_object(request) if self.method == "POST" else dict(request.query_params)
            return await in_a_thread(partial(self._answer, memory_of, self._checked(given)))
        except GraphmemError as error:
            return refusal_for(error)

    def _checked(self, given: dict[str, Any]) -> dict[str, Any]:
        texts = {key: storable(value) for key, value in given.items() if isinstance(value, str)}
        try:
            # A query has only text. JSON has types, and its `true` must not be taken for fact 1.
            return dict(self.arguments.model_validate(given | texts, strict=self.method == "POST"))
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
            raise InputError("; ".join(faults)) from None

    def _answer(self, memory_of: Callable[[], Memory], arguments: dict[str, Any]) -> Response:
        # A connection for each request, so that a slow one keeps no other waiting.
        with memory_of() as memory:
            result = self.work(memory, **arguments)
        return Response(
            result if isinstance(result, bytes) else as_bytes(result), 200, None, "application/json"
        )


class OwnerRoutes(list[OwnerRoute]):
    def get(self, path: str) -> Callable[[Work], Work]:
        """For what changes nothing."""
        return lambda work: self._add("GET", path, work)

    def post(self, path: str) -> Callable[[Work], Work]:
        return lambda work: self._add("POST", path, work)

    def _add(self, method: str, path: str, work: Work) -> Work:
        self.append(OwnerRoute(method, path, work, arguments_of(work)))
        return work


async def json_object(request: Request) -> dict[str, Any]:
    """A form of another site can send no such content type."""
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise InputError("the body must be sent as application/json")
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > _LARGEST_BODY:
            raise InputError(f"the body is over {_LARGEST_BODY:,} bytes")
    try:
        given = json.loads(body)
    except (ValueError, RecursionError):
        raise InputError("the body is not JSON") from None
    if not isinstance(given, dict):
        raise InputError("the body must be a JSON object")
    return given


def refusal_for(error: GraphmemError) -> Response:
    status = next(status for kind, status in _STATUSES if isinstance(error, kind))
    candidates = error.candidates if isinstance(error, UnknownNameError) else []
    told = {"error": storable(str(error)), "kind": type(error).__name__, "candidates": candidates}
    return JSONResponse(told, status)


def as_bytes(value: object) -> bytes:
    text = json.dumps(value, default=json_form, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="replace")
