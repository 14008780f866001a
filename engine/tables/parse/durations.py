"""Lengths of time and times of day as people write them: 26:05:30, 5:02.25, 2 days 01:00:00, 1:30 PM."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.arrays import Floats
from engine.tables.entries import Array, to_mask, to_numpy
from engine.tables.notation import SECONDS_A_DAY, TWO_PARTS, Notation
from engine.tables.parse.name_hints import names_a_duration

DURATION = (
    r"(?i)^\s*(?:(?P<days>-?\d+) days?,? \+?)?(?P<minus>-?)(?P<first>\d{1,6}):(?P<second>[0-5]\d)"
    r"(?::(?P<third>[0-5]\d))?(?:[.,](?P<fraction>\d+))? ?(?P<half>[ap]m)?\s*$"
)
# Of durations whose two parts are minutes and seconds.
MINUTES_FIRST = "m:ss"
_FEW_SLOTS = 12
_MORNING = 0.25  # of a day


def are_durations(texts: list[str], known: bool) -> bool:
    """Whether a sample of entries holds times.

    A few slots, such as 12:30 and 13:30, are categories, unless the column is `known` to hold numbers.
    """
    times = [text for text in texts if ":" in text and re.match(DURATION, text)]
    if 2 * len(times) <= len(texts):
        return False
    return known or len(set(times)) > _FEW_SLOTS or any(text.count(":") == 2 for text in times)


def meaning_of_two_parts(texts: list[str]) -> str:
    """MINUTES_FIRST where 59:30 stands beside 1:02:03 or 58:10.5, TWO_PARTS where nothing tells, or ""."""
    found = [match for text in texts if (match := re.match(DURATION, text)) and not match["half"]]
    if all(match["third"] for match in found):
        return ""
    timed = any(match["fraction"] for match in found)
    whole = [match for match in found if match["third"]]
    over_an_hour = bool(whole) and all(0 < int(match["first"]) < 6 for match in whole)
    return MINUTES_FIRST if timed or over_an_hour else TWO_PARTS


def parse_durations(text: Array, minutes_first: bool) -> Floats:
    """Each entry's length in days, or NaN."""
    coded = text.fill_null("").dictionary_encode()
    found = pc.extract_regex(coded.dictionary, DURATION)
    parts = found.drop_null()

    def number(name: str, prefix: str = "") -> Floats:
        digits = pc.if_else(pc.equal(parts.field(name), ""), "0", parts.field(name))
        return np.asarray(to_numpy(pc.binary_join_element_wise(prefix, digits, "").cast(pa.float64())))

    first, half = number("first"), to_numpy(pc.utf8_lower(parts.field("half")))
    first = np.where(half == "", first, first % 12 + np.where(half == "pm", 12, 0))
    seconds = (first * 60 + number("second")) * 60 + number("third")
    if minutes_first:
        seconds = np.where(to_mask(pc.equal(parts.field("third"), "")), seconds / 60, seconds)
    seconds += number("fraction", "0.")
    seconds = np.where(to_mask(pc.equal(parts.field("minus"), "-")), -seconds, seconds)
    days = np.full(len(found), np.nan)
    days[to_mask(found.is_valid())] = number("days") + seconds / SECONDS_A_DAY
    days[to_mask(pc.equal(coded.dictionary, "0"))] = 0
    return np.asarray(days[to_numpy(coded.indices)])


def notation_of_durations(name: str, days: Floats, two_parts: str) -> Notation:
    """Times that all lie within a day, and mostly after dawn, are times of day."""
    days = days[~np.isnan(days)]
    within_a_day = len(days) and days.min() >= 0 and days.max() < 1 and np.median(days) >= _MORNING
    on_the_clock = within_a_day and not names_a_duration(name)
    return Notation("time" if on_the_clock else "duration", TWO_PARTS if two_parts == TWO_PARTS else "")
