"""How a column's numbers are written, so that views and exports can write them alike."""

import re
from typing import Literal

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from babel.numbers import get_decimal_symbol

from engine.core.formatting import NO_VALUE, number_text
from engine.core.translation import current_locale
from engine.tables.entries import MIXED, Array, as_text, is_numeric, matches, stored_as, to_numpy
from engine.tables.entry_types import EntryType
from engine.tables.number_formats import CURRENCY, code_text, decimals_of, meaning_of

# As in a spreadsheet, 45% is held as 0.45, and a duration or a time of day in days. A height written as
# 5'7 is held in inches, and a tick as 1 beside 0 for a blank.
Measure = Literal["amount", "percent", "year", "duration", "time", "height", "tick"]

SECONDS_A_DAY = 86_400
# Of a duration written as 12:30, which may be hours and minutes or minutes and seconds.
TWO_PARTS = "h:mm"
# The unit of a grouped table's Recency, which a reader may take for a score where high is good.
DAYS_AGO = "days ago"


class Notation(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a column's numbers measure, and how its file showed them. It is stored in projects."""

    measure: Measure = "amount"
    unit: str = ""  # a currency sign, a unit such as mm, TWO_PARTS or DAYS_AGO
    number_format: str = ""  # the workbook's; empty for General, and for a text file
    no_answer_codes: tuple[float, ...] = ()  # the numbers that count as gaps

    @property
    def is_money(self) -> bool:
        """Whether the unit is a currency."""
        return bool(re.match(CURRENCY, self.unit))

    @property
    def is_code(self) -> bool:
        """Whether the format pads or parts the digits, as that of a postcode or a telephone number does."""
        return bool(self.number_format) and meaning_of(self.number_format).sort == "code"

    @property
    def of_aggregates(self) -> "Notation":
        """For a column of figures made from this one's numbers, such as means."""
        return Notation(self.measure, self.unit)

    def value_text(self, value: float | None, digits: int = 3) -> str:
        """A figure such as a mean, in the language in use: 45.3%, 1:05:30, 1968 or 1,250."""
        if value is None or not np.isfinite(value):
            return NO_VALUE
        if self.measure in ("percent", "tick"):
            pattern = current_locale().percent_formats[None]
            return f"{pattern.prefix[0]}{number_text(100 * value, digits)}{pattern.suffix[0]}"
        if self.measure in ("duration", "time"):
            seconds = value * SECONDS_A_DAY
            if self.unit == TWO_PARTS:
                return clock_text(round(seconds / 60) * 60).removesuffix(":00")
            return clock_text(round(seconds) if abs(seconds) >= 60 else round(seconds, 2))
        if self.measure == "height":
            return "{}'{}\"".format(*divmod(round(value), 12))
        if self.measure == "year" and value >= 1000:
            return str(round(value))
        return number_text(value, digits)

    def shown(self, piece: Array, rounded: bool = False) -> Array:
        """The entries as text. A typed number that would mislead alone is written as its file showed it.

        A percentage keeps all its digits, unless it is to be `rounded` as its format says.
        """
        text = as_text(piece)
        is_code = self.is_code
        if not (is_code or self.measure in ("percent", "duration", "time")):
            return text
        # A workbook's times are spelled out already.
        if not (is_numeric(piece) or (piece.type == MIXED and self.measure not in ("duration", "time"))):
            return text
        typed = matches(text, r"^\d+$" if is_code else r"^-?[\d.]+(e-\d+)?$")
        if piece.type == MIXED:
            typed &= stored_as(piece, EntryType.NUMBER)
        numbers = pc.if_else(typed, text, None)
        if is_code:
            spelled = self._codes(numbers)
        elif self.measure == "percent":
            spelled = self._percentages(numbers, rounded)
        else:
            coded = numbers.cast(pa.float64()).dictionary_encode()
            clocks = [clock_text(days * SECONDS_A_DAY) for days in coded.dictionary.to_pylist()]
            spelled = pa.array(clocks, pa.string()).take(coded.indices)
        return pc.if_else(typed, spelled, text)

    def displayed(self, piece: Array) -> Array:
        """The entries for the screen, where a typed number has the language's decimal mark."""
        text, mark = self.shown(piece, rounded=True), get_decimal_symbol(current_locale())
        if mark == "." or self.is_code or not (is_numeric(piece) or piece.type == MIXED):
            return text
        marked = pc.replace_substring(text, ".", mark)
        return marked if is_numeric(piece) else pc.if_else(stored_as(piece, EntryType.NUMBER), marked, text)

    def _codes(self, digits: Array) -> Array:
        if not self.number_format.strip("0"):
            return pc.ascii_lpad(digits, len(self.number_format), "0")
        coded = digits.dictionary_encode()
        codes = [code_text(code, self.number_format) for code in coded.dictionary.to_pylist()]
        return pa.array(codes, pa.string()).take(coded.indices)

    def _percentages(self, shares: Array, rounded: bool) -> Array:
        # Ten decimals drop only the error of the multiplication.
        steps = 10.0 ** (decimals_of(self.number_format or "0.0%") if rounded else 10)
        hundreds = 100 * to_numpy(shares.cast(pa.float64()))
        figures = pa.array(np.trunc(hundreds * steps + np.copysign(0.5, hundreds)) / steps + 0.0)
        return pc.binary_join_element_wise(as_text(figures), "%", "")


PLAIN = Notation()


def clock_text(seconds: float) -> str:
    """A length of time as 26:05:30, with the thousandths of a second if it has any."""
    minutes, thousandths = divmod(round(abs(seconds) * 1000), 60_000)
    hours, minutes = divmod(minutes, 60)
    sign = "-" if seconds < 0 else ""
    return f"{sign}{hours}:{minutes:02}:{thousandths / 1000:06.3f}".rstrip("0").rstrip(".")
