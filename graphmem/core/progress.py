"""How long work reports where it has got to."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Takes the step's name, how much of it is done, and its total if that is known."""


def silent(step: str, done: int, total: int | None) -> None:
    pass
