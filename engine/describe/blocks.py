"""Worded pages as plain values, so that the window and the report show the same and only lay it out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Entry:
    """One place in a grid: a text, a fainter `aside`, and perhaps a bar with a `mark` to compare it with.

    Both are from 0 to 1. `colour` is a cluster's: that of the bar or, without one, of a dot before the text.
    """

    text: str
    aside: str = ""
    bar: float | None = None
    mark: float | None = None
    colour: str = ""
    details: str = ""


@dataclass(frozen=True)
class Heading:
    """A title, after a dot of the `colour` if there is one."""

    text: str
    colour: str = ""


@dataclass(frozen=True)
class Paragraph:
    """Running text. A "note" is the user's own, and keeps its line breaks."""

    text: str
    look: Literal["plain", "faint", "note"] = "plain"


@dataclass(frozen=True)
class Grid:
    """A table. The columns at the positions in `numbers` are aligned to the right.

    One that `is_wide` fills the page, so that its figures line up with those of its like.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[Entry]]
    numbers: Sequence[int] = ()
    is_wide: bool = False

    @classmethod
    def of_texts(
        cls, header: Sequence[str], rows: Sequence[Sequence[str]], numbers: Sequence[int] = ()
    ) -> "Grid":
        return cls(header, [[Entry(text) for text in row] for row in rows], numbers)


Block = Heading | Paragraph | Grid


def bar_of(value: float, low: float, high: float) -> float | None:
    """The length of a value's bar on a scale from `low` to `high`; None if it has none."""
    return (value - low) / (high - low) if low <= value <= high and low < high else None
