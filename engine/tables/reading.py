"""The settings that say how a file is read. They are part of the recipe."""

from typing import Literal

import msgspec

from engine.core.errors import UserError, require
from engine.core.translation import tr

Kind = Literal["number", "category", "date", "text", "empty"]
Mark = Literal[".", ","]


class Reading(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Whatever is left at None is guessed. Rows are numbered from 1, as a spreadsheet shows them."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None  # " " stands for runs of spaces
    decimal: Mark | None = None  # for the columns whose own values leave it open
    day_first: bool | None = None  # likewise
    header_row: int | Literal["none"] | None = None
    header_depth: int | None = None  # how many rows the names take up
    skip_rows: tuple[int, ...] = ()
    skip_hidden: bool = False  # leave out the rows that a workbook hides or filters away
    kinds: dict[str, Kind] = {}
    no_answer_codes: dict[str, tuple[float, ...]] = {}  # by column; an empty list keeps every number

    def __post_init__(self) -> None:
        if isinstance(self.header_row, int):
            require(self.header_row >= 1, tr("The header row is counted from 1."))
        require(
            self.header_depth is None or self.header_depth >= 1, tr("A header takes up at least one row.")
        )
        require(all(row >= 1 for row in self.skip_rows), tr("The rows to leave out are counted from 1."))
        require(self.decimal in (None, ".", ","), tr("The decimal mark is a point or a comma."))
        if self.separator is not None:
            require(
                len(self.separator) == 1 and self.separator.isascii() and self.separator not in '"\r\n\0',
                tr(
                    "“{text}” cannot be the separator. Give one sign, such as a comma or a semicolon.",
                    text=self.separator,
                ),
            )
        if self.encoding is not None:
            try:
                "a".encode(self.encoding)
            except (LookupError, ValueError):
                raise UserError(
                    tr(
                        "The encoding “{name}” is unknown. Try utf-8, cp1250, cp1251 or cp1252.",
                        name=self.encoding,
                    )
                ) from None
