"""What a part of a formula comes to for every row, and how one kind of value serves as another."""

import datetime
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.arrays import Bools, Floats
from engine.core.errors import UserError
from engine.core.formatting import shortened
from engine.core.translation import tr
from engine.prepare.columns import date_column, words_column
from engine.prepare.keys import folded, text_of
from engine.tables.entries import Array, as_text, raw_bytes, to_mask, to_numpy
from engine.tables.parse.dates import DAY, parse_dates
from engine.tables.parse.durations import parse_durations
from engine.tables.parse.numbers import parse_numbers
from engine.tables.table import Column, number_column

ValueKind = Literal["number", "truth", "date", "text", "blank"]

SERIAL_OF_1970 = 25_569
SERIAL_ZERO = datetime.date(1899, 12, 30)
_LAST_SERIAL = 2_958_465  # the end of the year 9999
_FIRST_SERIAL = -693_593  # the start of the year 1
TRUTHS = {"true": 1.0, "false": 0.0, "истина": 1.0, "ложь": 0.0, "pravda": 1.0, "nepravda": 0.0}


@dataclass(frozen=True)
class Value:
    """One entry a row, or a single one that holds for all rows.

    `data` is Arrow text with null for a gap, or else floats with NaN for a gap: 1 and 0 for truths, and
    Excel's day numbers for dates. `ranks` gives the ranks of a column of ordered answers, or None.
    `digits` gives a column of numbers as its file wrote them, if they are codes such as 007.
    """

    kind: ValueKind
    data: Array
    ranks: Callable[[], Floats | None] = lambda: None
    digits: Callable[[], Array | None] = lambda: None

    def __len__(self) -> int:
        return len(self.data)

    @property
    def gaps(self) -> Bools:
        return to_mask(self.data.is_null()) if self.kind == "text" else np.isnan(self.data)

    def numbers(self) -> Floats:
        """Text serves if it is ordered answers, or spells numbers or truths."""
        if self.kind != "text":
            return np.asarray(self.data)
        if (ranks := self.ranks()) is not None:
            return ranks
        numbers = self.spelt_numbers()
        if np.isnan(numbers).all() and not self.gaps.all():
            raise UserError(tr("A number is needed here, not text such as “{text}”.", text=self._example))
        return numbers

    def spelt_numbers(self) -> Floats:
        """The number that each text spells, or NaN. A time such as 12:30 is a part of a day."""
        numbers = parse_numbers(self.data, ".")
        numbers = np.where(np.isnan(numbers), parse_numbers(self.data, ","), numbers)
        if b":" in raw_bytes(self.data):
            numbers = np.where(np.isnan(numbers), parse_durations(self.data, minutes_first=False), numbers)
        truths = pc.index_in(pc.utf8_lower(self.data), pa.array(list(TRUTHS))).fill_null(-1)
        return np.where(np.isnan(numbers), np.array([*TRUTHS.values(), np.nan])[to_numpy(truths)], numbers)

    def truths(self) -> Floats:
        return np.abs(np.sign(self.numbers()))

    def days(self) -> Floats:
        """As dates. Text must spell a date that can be read in one way only."""
        if self.kind != "text":
            return on_calendar(self.data)
        dates, swapped = parse_dates(self.data, True), parse_dates(self.data, False)
        if np.isnan(dates).all() and np.isnan(swapped).all() and not self.gaps.all():
            raise UserError(tr("A date is needed here, not text such as “{text}”.", text=self._example))
        if (to_mask(pc.match_substring(self.data, "/")) & (np.abs(dates - swapped) > 0)).any():
            raise UserError(tr("This date can be read in two ways. Write it as in DATE(2024, 1, 31)."))
        return np.where(np.isnan(dates), swapped, dates) / DAY + SERIAL_OF_1970

    def texts(self) -> Array:
        if self.kind == "text":
            return self.data
        if self.kind == "truth":
            return as_text(pa.array(self.data == 1, mask=self.gaps))
        digits = self.digits()
        return text_of(self.as_column("", len(self))) if digits is None else digits

    def keys(self) -> Array:
        """The texts in the form by which they are compared."""
        return folded(self.texts())

    def as_column(self, name: str, n_rows: int) -> Column:
        if self.kind == "text":
            return words_column(name, spread(self.data, n_rows))
        numbers = np.broadcast_to(self.data, n_rows) + 0.0
        if self.kind == "date":
            return date_column(name, (numbers - SERIAL_OF_1970) * DAY)
        return number_column(name, without_noise(numbers))

    @property
    def _example(self) -> str:
        return shortened(self.data.drop_null()[0].as_py(), 30)


BLANK = Value("blank", np.full(1, np.nan))


def number(values: Floats | float) -> Value:
    """What is not finite, such as a division by zero, is a gap."""
    floats = np.atleast_1d(np.asarray(values, dtype=np.float64))
    return Value("number", np.where(np.isfinite(floats), floats, np.nan))


def truth(holds: Bools | Floats, unknown: Bools | bool = False) -> Value:
    """True or false, and a gap where it is `unknown`."""
    return Value("truth", np.where(unknown, np.nan, holds))


def date(days: Floats) -> Value:
    """Dates from Excel's day numbers."""
    return Value("date", on_calendar(days))


def text(texts: Array) -> Value:
    """Empty text is a gap."""
    return Value("text", pc.if_else(pc.equal(pc.utf8_trim_whitespace(texts), ""), None, texts))


def value_of(column: Column) -> Value:
    """The column as a formula sees it."""
    if column.kind == "number":
        return Value("number", column.numbers, digits=partial(_digits_of, column))
    if column.kind == "date":
        return date(column.numbers / DAY + SERIAL_OF_1970)
    return BLANK if column.kind == "empty" else Value("text", text_of(column))


def _digits_of(column: Column) -> Array | None:
    written = text_of(column)
    return written if pc.all(pc.ascii_is_decimal(written)).as_py() else None


def on_calendar(days: Floats) -> Floats:
    """The day numbers, with NaN outside the years 1 to 9999."""
    return np.where((days >= _FIRST_SERIAL) & (days < _LAST_SERIAL + 1), days, np.nan)


def calendar_date(day: float) -> datetime.date:
    """The date of one of Excel's day numbers."""
    return SERIAL_ZERO + datetime.timedelta(days=int(day))


def spread(texts: Array, length: int) -> Array:
    """A single text repeated to this length."""
    return texts if len(texts) == length else pa.repeat(texts[0], length)


def common_length(values: Sequence[Value]) -> int:
    """The number of rows, or 1 if every value holds for all rows."""
    return next((len(value) for value in values if len(value) != 1), 1)


def without_noise(numbers: Floats, digits: int = 15) -> Floats:
    """Rounded to the 15 digits that a spreadsheet shows, so that 0.1 + 0.2 is 0.3, or to fewer."""
    with np.errstate(all="ignore"):
        decimals = digits - 1 - np.floor(np.log10(np.abs(numbers)))
        scale = 10.0**decimals
        # Powers of ten beyond 22 are not exact.
        return np.where((decimals > 0) & (decimals <= 22), np.round(numbers * scale) / scale, numbers)


def choose(options: Sequence[Value], picks: Floats) -> Value:
    """For each row the option at the position in `picks`, or a gap where there is no such option."""
    kinds = {option.kind for option in options} - {"blank"}
    length = next((size for size in (len(picks), *map(len, options)) if size != 1), 1)
    picks = np.broadcast_to(picks, length)
    if "text" in kinds:
        chosen = pa.nulls(length, pa.string())
        for position, option in enumerate(options):
            texts = option.texts()
            chosen = pc.if_else(picks == position, texts[0] if len(texts) == 1 else texts, chosen)
        return Value("text", chosen)
    numbers = np.full(length, np.nan)
    for position, option in enumerate(options):
        np.copyto(numbers, option.data, where=picks == position)
    return Value(kinds.pop() if len(kinds) == 1 else "number", numbers)
