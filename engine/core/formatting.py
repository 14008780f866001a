"""Numbers, dates and lists as they are shown to people, in the language in use, through Babel."""

import datetime
import math
import re
from collections.abc import Sequence
from decimal import Decimal

from babel.dates import format_date
from babel.lists import format_list
from babel.numbers import format_decimal, format_percent

from engine.core.translation import current_locale, tr, tr_n

NO_VALUE = "–"
_PLAIN_SIZES = (1e-6, 1e15)
_SHORTEST_SUBJECT = 7
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
# Words end at a space or a joining sign, or before a capital inside a name.
_WORD_START = re.compile(r"(?<=[ _/-])(?=[^ _/-])|(?<=[a-z])(?=[A-Z])")


def number_text(value: float | None, digits: int = 3) -> str:
    """About three significant digits, but never fewer than a whole number has."""
    if value is None or math.isnan(value):
        return NO_VALUE
    size = abs(value)
    rounded = Decimal(f"{value + 0.0:.0f}" if size >= 10 ** (digits - 1) else f"{value + 0.0:.{digits}g}")
    if size and math.isfinite(size) and not _PLAIN_SIZES[0] <= size < _PLAIN_SIZES[1]:
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        return f"{number_text(float(mantissa), digits)}×10{str(int(exponent)).translate(_SUPERSCRIPTS)}"
    return format_decimal(rounded, locale=current_locale(), decimal_quantization=False)


def exact_text(value: float) -> str:
    """A setting or a limit, with every digit that was given."""
    if 0 < abs(value) < _PLAIN_SIZES[0]:
        return format_decimal(float(value), locale=current_locale(), decimal_quantization=False)
    return number_text(value, 12)


def count_text(count: int) -> str:
    """A whole number with its thousands parted. Row numbers and years take `str` instead."""
    return format_decimal(int(count), locale=current_locale())


def fixed_text(value: float | None, decimals: int = 2, signed: bool = False) -> str:
    """With a fixed number of decimals, for figures that stand in a column."""
    if value is None or math.isnan(value):
        return NO_VALUE
    digits = f"#,##0.{'0' * decimals}" if decimals else "#,##0"
    pattern = f"+{digits};-{digits}" if signed else digits
    return format_decimal(round(float(value), decimals) + 0.0, pattern, locale=current_locale())


def share_text(share: float | None, precise: bool = False) -> str:
    """A share as a percentage: whole, or with one decimal near 0% and 100% or if `precise`."""
    if share is None or math.isnan(share):
        return NO_VALUE
    if 0 < share < 0.001:
        return f"<{share_text(0.001)}"
    if 0.999 < share < 1:
        return f">{share_text(0.999)}"
    pattern = current_locale().percent_formats[None].pattern
    if precise or 0 < share < 0.095 or 0.995 <= share < 1:
        pattern = pattern.replace("0", "0.0")
    return format_percent(float(share), pattern, locale=current_locale())


def date_text(day: datetime.date) -> str:
    """A day with its month in words, which no reader can take for another day."""
    return format_date(day, "long", current_locale())


def rows_text(count: int) -> str:
    """The label "1 row" or "2,500 rows"."""
    return tr_n("{n} row", "{n} rows", count)


def quoted(name: str) -> str:
    """A user's name or value in the language's quotation marks, for use in a list."""
    return tr("“{name}”", name=name)


def listed(items: Sequence[str]) -> str:
    """The items as "a, b and c"."""
    return format_list(list(items), locale=current_locale())


def some_quoted(names: Sequence[str], most: int, letters: int) -> str:
    """The first names, each quoted and shortened, and then how many more there are."""
    shown = [quoted(shortened(name, letters)) for name in names[:most]]
    if more := len(names) - len(shown):
        shown.append(tr_n("{n} more", "{n} more", more))
    return listed(shown)


def shortened(text: str, length: int) -> str:
    """Cut in the middle, since long names often differ only at their ends: between words, if one fits."""
    text = " ".join(text.split())
    # In "Amount spent: high" the short answer says most, so the subject gives way.
    subject, colon, answer = text.split(", ")[0].partition(": ")
    if colon and _SHORTEST_SUBJECT <= (room := length - len(colon + answer)) < len(subject):
        return shortened(subject, room) + colon + answer
    if len(short := in_fewer_words(text, length)) <= length:
        return short
    tail = (length - 1) // 3
    return f"{text[: length - 1 - tail].rstrip()}…{text[len(text) - tail :].lstrip()}"


def words_of(text: str) -> list[str]:
    """The words of a text or of a name such as MntWines, each with the signs that follow it."""
    return _WORD_START.split(text)


def in_fewer_words(text: str, length: int) -> str:
    """The first words and the last that fit. No word is cut, so the first may be too long alone.

    A label of several parts loses only its end, since joining one part's start to another's end would lie.
    """
    first, *words = re.split(r"(?<= )(?=[^ ])", text) if " " in text else words_of(text)
    if len(text) <= length or not words:
        return text
    tail, room = "", 0 if re.search("[,:] ", text) else min(length / 2.5, length - len(first) - 1)
    while words and len(words[-1] + tail) <= room:
        tail = words.pop() + tail
    while words and len(first + words[0].rstrip() + tail) < length:
        first += words.pop(0)
    return f"{first.rstrip(' _/-,:')}…{tail}"


def duration_text(seconds: float) -> str:
    """A rough length of time, in the one unit that suits it."""
    if seconds < 90:
        return tr_n("{n} second", "{n} seconds", math.ceil(seconds))
    if seconds < 5400:
        return tr_n("{n} minute", "{n} minutes", round(seconds / 60))
    return tr_n("{n} hour", "{n} hours", round(seconds / 3600))
