"""Dates as people write them: 2024-01-31, 31.01.2024, 1/31/24, 31 Jan 2024, январь 2024 г."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.arrays import Floats, Ints
from engine.tables.entries import Array, Entries, matches, pieces, to_mask, to_numpy
from engine.tables.time_zones import on_local_clock

DAY = 86_400_000  # dates are held as milliseconds since 1970
_MONTHS = (
    "jan january янв январь января leden ledna",
    "feb february фев февр февраль февраля únor února",
    "mar march мар март марта březen března",
    "apr april апр апрель апреля duben dubna",
    "may май мая květen května",
    "jun june июн июнь июня červen června",
    "jul july июл июль июля červenec července",
    "aug august авг август августа srpen srpna",
    "sep sept september сен сент сентябрь сентября září",
    "oct october окт октябрь октября říjen října",
    "nov november ноя нояб ноябрь ноября listopad listopadu",
    "dec december дек декабрь декабря prosinec prosince",
)
_MONTH_NUMBERS = {name: number for number, names in enumerate(_MONTHS, 1) for name in names.split()}
_MONTH = rf"(?P<month>{'|'.join(_MONTH_NUMBERS)})\.?"
_YEAR = r"(?P<year>[12]\d{3}|9999)"
_ANY_YEAR = r"(?P<year>[12]\d{3}|9999|\d\d)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_TIME = (
    r"(?: ?г\.?| года)?(?:(?:t|,? +)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    r" ?(?P<half>[ap]m)? ?(?:z|utc|gmt|[-+]\d\d(?::?\d\d)?)?)?$"
)
_FORMS = tuple(
    f"^{form}{_TIME}"
    for form in (
        rf"{_YEAR}(?:[-/]|\. ?)(?P<month>\d\d?)(?:[-/]|\. ?)(?P<day>\d\d?)\.?",
        rf"(?P<first>\d\d?)(?:[-/]|\. ?)(?P<next>\d\d?)(?:[-/]|\. ?){_YEAR}",
        r"(?P<first>\d\d?)/(?P<next>\d\d?)/(?P<year>\d\d)",
        r"(?P<first>\d\d)[-.](?P<next>\d\d)[-.](?P<year>\d\d)",  # 1.2.10 is more often a version
        rf"{_WEEKDAY}(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[-. /]?{_MONTH},?[- /]?{_ANY_YEAR}",
        rf"{_WEEKDAY}{_MONTH} (?P<day>\d\d?)(?:st|nd|rd|th)?,? {_YEAR}",
        rf"{_MONTH}[- ]?{_YEAR}",
        rf"{_MONTH}[-.](?P<year>\d\d)",
        r"(?P<year>(?:19|20)\d\d)[-/](?P<month>0[1-9]|1[0-2])",
        r"(?P<month>0?[1-9]|1[0-2])/(?P<year>(?:19|20)\d\d)",
    )
)
_ANY_DATE = re.compile("|".join(re.sub(r"\?P<\w+>", "?:", form) for form in _FORMS))
# These are as often numbers or versions, so they are read only in a column known to hold dates.
_DOUBTFUL_FORMS = tuple(
    f"^{form}{_TIME}"
    for form in (
        r"(?P<first>\d\d?)(?:-|\. ?)(?P<next>\d\d?)(?:-|\. ?)(?P<year>\d\d)",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
        rf"(?P<month>\d\d)\.{_YEAR}",
    )
)
SHORT_DATE = _DOUBTFUL_FORMS[0]
_COMPACT_STAMP = (
    rf"^{_YEAR}(?P<month>\d\d)(?P<day>\d\d)[t _]?(?P<hour>\d\d)(?P<minute>\d\d)(?P<second>\d\d)(?P<half>)$"
)
SERIAL = r"^[1-5]\d{4}(\.\d+)?$"  # a spreadsheet's count of days, from 1927 to 2064
_SERIAL_OF_1970 = 25_569
EITHER_ORDER = r"^\s*\d\d?[-/.] ?\d\d?[-/.]"
# What a typed date cannot give back: a time zone, microseconds, a month without a day, and 24-01-31,
# whose year may be at either end.
BEYOND_TYPED_DATE = (
    r"(?i):\d\d(\.\d+)? ?([ap]m ?)?[-+zug]|:\d\d\.\d{3}0*[1-9]|^\D+\d+\D*$|^\d{1,4}\D\d+$|^\d\d?-\d+-\d\d$"
)


def looks_like_date(text: str) -> bool:
    """Whether the entry has the shape of a date. It may still be no real day."""
    return bool(_ANY_DATE.match(text.strip().lower()))


def order_votes(text: Entries, tick: Callable[[], None]) -> Counter[bool]:
    """How many dates have a number above 12 that puts the day first (True), or the month (False)."""
    above_12 = r"(1[3-9]|2\d|3[01])"
    votes: Counter[bool] = Counter()
    for _, piece in pieces(text):
        tick()
        votes[True] += int(matches(piece, rf"^\s*{above_12}[-/.] ?\d\d?[-/.]").sum())
        votes[False] += int(matches(piece, rf"^\s*\d\d?[-/.] ?{above_12}[-/.]").sum())
        if votes.total() >= 100:
            break
    return +votes


def milliseconds(dates: Array) -> Floats:
    """Typed dates as milliseconds since 1970, with NaN for gaps."""
    local = on_local_clock(dates).cast(pa.timestamp("ms"), safe=False)
    return np.asarray(to_numpy(local.cast(pa.int64())), dtype=float)


def parse_dates(text: Array, day_first: bool) -> Floats:
    """Each entry's date as the clock on the wall showed it, or NaN."""
    with suppress(pa.ArrowInvalid):
        text.slice(0, 100).cast(pa.timestamp("us"))  # a cast that fails is slow, so try a few entries first
        return milliseconds(text.cast(pa.timestamp("us")))
    coded = text.fill_null("").dictionary_encode()
    distinct = pc.utf8_lower(pc.utf8_trim_whitespace(pc.replace_substring(coded.dictionary, "\u00a0", " ")))
    dates = np.full(len(distinct), np.nan)
    for form in (*_FORMS, *_DOUBTFUL_FORMS, _COMPACT_STAMP):
        left = np.flatnonzero(np.isnan(dates))
        if len(left):
            parts = pc.extract_regex(distinct.take(left), form)
            dates[left[to_mask(parts.is_valid())]] = _assemble(parts.drop_null(), day_first)
    serial = matches(distinct, SERIAL)
    days = to_numpy(distinct.filter(serial).cast(pa.float64())) - _SERIAL_OF_1970
    dates[serial] = np.round(days * (DAY / 1000)) * 1000
    return np.asarray(dates[to_numpy(coded.indices)])


def _assemble(parts: Array, day_first: bool) -> Floats:
    fields = {field.name for field in parts.type}

    def number(name: str) -> Floats:
        coded = parts.field(name).dictionary_encode()
        values = [float(_MONTH_NUMBERS.get(word, word or 0)) for word in coded.dictionary.to_pylist()]
        return np.asarray(np.array(values)[to_numpy(coded.indices)])

    if "first" in fields:
        day, month = (number("first"), number("next")) if day_first else (number("next"), number("first"))
    else:
        day, month = number("day") if "day" in fields else np.ones(len(parts)), number("month")
    year, hour, minute, second = number("year"), number("hour"), number("minute"), number("second")
    year += np.select([year < 30, year < 100], [2000, 1900])  # Excel's rule for two digits
    half = to_numpy(parts.field("half"))
    hour = np.where(half == "", hour, hour % 12 + np.where(half == "pm", 12, 0))
    months = (year - 1970) * 12 + month - 1
    days = _first_day(months) + day - 1
    real = (month >= 1) & (month <= 12) & (day >= 1) & (days < _first_day(months + 1))
    real &= (hour <= 24) & (minute < 60) & (second < 61)
    return np.where(real, days * DAY + np.round(((hour * 60 + minute) * 60 + second) * 1000), np.nan)


def _first_day(months: Floats) -> Ints:
    return months.astype(np.int64).astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)
