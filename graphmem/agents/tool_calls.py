"""A tool as a model sees and calls it. Every transport goes through here, so they all check alike."""

from collections.abc import Callable, Mapping
from functools import cache
from inspect import signature
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic_core import ErrorDetails

from graphmem.agents.tools import READING, WRITING, Tools
from graphmem.core.errors import InputError
from graphmem.text.markdown import cut

NAMES = (*READING, *WRITING)
_LONGEST_ECHO = 60


@cache
def arguments_of(function: Callable[..., object]) -> type[BaseModel]:
    """A model that checks its arguments after the first, and refuses any other."""
    _, *parameters = signature(function).parameters.values()
    fields: dict[str, Any] = {
        each.name: (each.annotation, ... if each.default is each.empty else each.default)
        for each in parameters
    }
    return create_model(function.__name__, __config__=ConfigDict(extra="forbid"), **fields)


def schema_of(name: str) -> dict[str, Any]:
    """Without titles, which would repeat each name in the model's context."""
    schema = arguments_of(getattr(Tools, name)).model_json_schema()
    for part in (schema, *schema["properties"].values()):
        del part["title"]
    return schema


def call_tool(tools: Tools, name: str, arguments: object) -> str:
    if name not in NAMES:
        raise InputError(f'There is no tool "{cut(name, _LONGEST_ECHO)}". Use one of: {", ".join(NAMES)}')
    model = arguments_of(getattr(Tools, name))
    if not isinstance(arguments := arguments or {}, Mapping):
        raise InputError(f"Give the arguments as an object, by name: {', '.join(model.model_fields)}")
    try:
        checked = model.model_validate(arguments)
    except ValidationError as error:
        problems = " ".join(map(_in_words, error.errors()))
        known = ", ".join(model.model_fields)
        raise InputError(f"Nothing was done. {problems} The arguments of {name} are: {known}.") from None
    return str(getattr(tools, name)(**dict(checked)))


def _in_words(problem: ErrorDetails) -> str:
    argument = cut(".".join(map(str, problem["loc"])), _LONGEST_ECHO)
    if problem["type"] == "extra_forbidden":
        return f'There is no argument "{argument}".'
    if problem["type"] == "missing":
        return f'"{argument}" is required.'
    return f'"{argument}" {problem["msg"].removeprefix("Input ").removeprefix("String ")}.'
