"""The settings that say how a file is read. They are part of the recipe."""

from typing import Literal

import msgspec

from engine.errors import require

Kind = Literal["number", "category", "date", "text", "empty"]


class Reading(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Whatever is left at None is guessed. Rows are numbered from 1, as a spreadsheet shows them."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    header_row: int | Literal["none"] | None = None
    skip_rows: tuple[int, ...] = ()
    kinds: dict[str, Kind] = {}

    def __post_init__(self) -> None:
        require(not isinstance(self.header_row, int) or self.header_row >= 1, "The header row is counted from 1.")
