"""Tell a column of dates from codes that look like dates, and from numbers that hide them."""

import re

import numpy as np
import pyarrow as pa

from engine.tables.parse.dates import DAY, SERIAL, SHORT_DATE, looks_like_date, parse_dates
from engine.tables.parse.name_hints import may_name_a_code, names_a_date

_NUMBER_LIKE = re.compile(r"(19|20)\d{6}([T _]?\d{6})?|\d\d\.(19|20)\d\d")  # 20240131, 01.2024
_CODE_LIKE = re.compile(r"\d\d[-.]\d\d[-.]\d\d|\d{4}[-/]\d\d")
_NEAR_DAYS = 3650
_SEASON = re.compile(r"\d\d(\d\d)[-/](\d\d)")


def numbers_are_dates(name: str, texts: list[str]) -> bool:
    """Every value must be a real date. A serial number could be any amount, so it needs the name's word."""
    if names_a_date(name):
        if all(re.match(SERIAL, text) or looks_like_date(text) for text in texts):
            return any(re.match(SERIAL, text) for text in texts)
    elif texts and _NUMBER_LIKE.fullmatch(texts[0]) and may_name_a_code(name):
        return False  # the invoice 20240102
    return len(set(texts)) >= 3 and all(map(_NUMBER_LIKE.fullmatch, texts)) and _real_share(texts) == 1


def serials_among_dates(texts: list[str]) -> bool:
    """Whether the entries are dates, of which many have lost their format and show as serial numbers."""
    serials = [text for text in texts if re.match(SERIAL, text)]
    dates = [text for text in texts if looks_like_date(text)] if serials else []
    if len(dates) < 2 or len(dates) + len(serials) < 0.9 * len(texts):
        return False
    written, counted = (parse_dates(pa.array(some, pa.string()), True) for some in (dates, serials))
    middle = np.median(counted)
    return bool((np.abs(written - middle) < _NEAR_DAYS * DAY).any())


def words_are_dates(name: str, texts: list[str]) -> bool:
    """Whether a sample of entries holds dates, rather than versions, seasons or codes of the same shape."""
    code_like = [text for text in texts if _CODE_LIKE.fullmatch(text)]
    if 2 * len(code_like) > len(texts) and (_real_share(code_like) < 0.95 or _are_seasons(code_like)):
        return False
    # 1.2.10 can be a version, but a dozen versions would not all be real dates.
    short = list({text for text in texts if re.match(SHORT_DATE, text)})
    if not (names_a_date(name) or (len(short) >= 12 and _real_share(short) == 1)):
        short = []
    dates = sum(looks_like_date(text) or text in short for text in texts)
    return 3 * dates > len(texts)


def _real_share(texts: list[str]) -> float:
    entries = pa.array(texts, pa.string())
    return max(float(np.isfinite(parse_dates(entries, day_first)).mean()) for day_first in (True, False))


def _are_seasons(texts: list[str]) -> bool:
    """2009-10, 2010-11."""
    found = [_SEASON.fullmatch(text) for text in texts]
    return len(set(texts)) > 1 and all(years and int(years[1]) + 1 == int(years[2]) for years in found)
