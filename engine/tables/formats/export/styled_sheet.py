"""A small sheet for reading, in which every entry has a look of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class StyledEntry:
    """A text or a number. `fill` is a colour such as #ffddcc."""

    value: str | float
    number_format: str = ""
    fill: str = ""
    bold: bool = False


@dataclass(frozen=True)
class StyledSheet:
    """Rows of entries, with the columns' widths in characters. The first row and column stay in view."""

    rows: Sequence[Sequence[StyledEntry]]
    widths: Sequence[float]

    def frames(self, name: str) -> list[tuple[Any, str, dict[str, Any]]]:
        """For xlsxturbo, which formats only whole columns when it streams: so each row is a frame."""
        import pandas as pd

        frames = []
        for position, row in enumerate(self.rows):
            options: dict[str, Any] = {"header": False, "autofilter": False, "startrow": position}
            options["column_formats"] = {str(index): _format(entry) for index, entry in enumerate(row)}
            if not position:
                options |= {"freeze_panes": (1, 1), "column_widths": dict(enumerate(self.widths))}
            frames.append(
                (pd.DataFrame({str(index): [entry.value] for index, entry in enumerate(row)}), name, options)
            )
        return frames


def _format(entry: StyledEntry) -> dict[str, object]:
    looks = {
        "num_format": entry.number_format,
        "bg_color": entry.fill,
        "bold": entry.bold,
        "wrap_text": entry.bold,
    }
    return {key: value for key, value in looks.items() if value}
