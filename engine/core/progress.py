"""How slow work reports itself and is called off."""

from collections.abc import Callable

# Called often with the share done, from 0 to 1. It may raise Cancelled, so callers stay exception-safe.
Progress = Callable[[float], None]


class Cancelled(Exception):
    """The user called the work off."""


def unwatched(done: float) -> None:
    """The progress callback of work that nobody watches."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """The callback for a step that fills `start` to `end` of the whole."""
    return lambda done: progress(start + (end - start) * done)
