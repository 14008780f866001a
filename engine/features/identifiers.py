"""Telling numbers that name or count the rows from numbers that measure them."""

import math
import re

import numpy as np

from engine.core.arrays import Floats
from engine.tables.table import Column

# What a name is about: its last word in English ("Promo code"), its first in Russian or Czech ("Код товара").
_ENDS = re.compile(
    r"u?id|uuid|guid|key|(zip|post|bar)?code|zip|postal|sku|(tele)?phone|inn"
    r"|(cust|customer|client|user|member|emp|account|order|item|product|store)id"
)
_STARTS = re.compile(r"id|psč|psc|k[óo]d\w*|číslo|cislo|ičo|ico|код|ид|инн|номер|телефон|табельный|артикул|№")
# "Customer number" names a thing, and "Floor number" does not; "Account" may be a balance.
_ENDS_IF_VARIED = frozenset({"number", "no", "nr", "num", "#"})
_ENDS_IF_ONE_LENGTH = frozenset({"account", "customer", "client", "invoice", "mobile", "индекс", "клиент"})
_EXPECTED_REPEATS = 5


def why_identifier(column: Column, first_rows: Floats, sample: Floats) -> str:
    """Empty for a measurement."""
    sample = sample[~np.isnan(sample)]
    if not len(sample) or (sample != np.round(sample)).any() or sample.min() < 0:
        return ""
    distinct, low, high = len(np.unique(sample)), float(sample.min()), float(sample.max())
    if distinct <= 2:
        return ""
    steps = np.diff(first_rows[~np.isnan(first_rows)])
    if len(steps) >= 4 and max((steps == 1).mean(), (steps == -1).mean()) >= 0.9:
        return "row counter"
    one_length = low >= 1000 and len(f"{low:.0f}") == len(f"{high:.0f}")
    if _named_so(column.name, distinct > len(sample) / 3, one_length):
        return "identifier or code, by its name"
    if column.has_leading_zeros and distinct > 12:
        return "codes with leading zeros"
    # Amounts drawn from this range would coincide at least this often. Assigned numbers never do.
    room = high - low + 1
    expected = len(sample) + room * math.expm1(-len(sample) / room)
    if expected >= _EXPECTED_REPEATS and len(sample) - distinct <= expected / 20:
        return "identifier: no value repeats"
    # Amounts vary in size; assigned numbers share their length and first digits.
    assigned = len(sample) >= 30 and low >= 1e5 and (high < 1.1 * low or (one_length and low >= 1e9))
    if distinct >= 0.9 * len(sample) and (assigned or low >= 1e14):
        return "identifier: long numbers that all differ"
    return ""


def _named_so(name: str, varied: bool, one_length: bool) -> bool:
    words = re.findall(r"[^\W\d_]+|[№#]", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    if not words or _STARTS.fullmatch(words[0]):
        return bool(words)
    # "Lines of code" is about lines.
    last = words[words.index("of") - 1] if "of" in words else words[-1]
    return (
        bool(_ENDS.fullmatch(last) or _STARTS.fullmatch(last))
        or (varied and last in _ENDS_IF_VARIED and "of" not in words)
        or (one_length and last in _ENDS_IF_ONE_LENGTH)
    )
