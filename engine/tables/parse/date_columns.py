"""Tell a column of dates from codes that look like dates, and from numbers that hide them."""

import re

import numpy as np
import pyarrow as pa

from engine.tables.parse.dates import SERIAL, SHORT_DATE, looks_like_date, parse_dates

_DATE_NAME = re.compile(
    r"(?i:(?<![^\W\d_])(?<!to[ _-])(date|datum|дата)(?![^\W\d_])|^(day|den|dne|день|dob|born|birthday)$)"
    r"|[a-z](?<!To)Date\b"
)
_NUMBER_LIKE = re.compile(r"(19|20)\d{6}([T _]?\d{6})?|\d\d\.(19|20)\d\d")  # 20240131, 01.2024
_CODE_LIKE = re.compile(r"\d\d[-.]\d\d[-.]\d\d|\d{4}[-/]\d\d")
_SEASON = re.compile(r"\d\d(\d\d)[-/](\d\d)")


def numbers_are_dates(name: str, texts: list[str]) -> bool:
    """Every value must be a real date. A serial number could be any amount, so it needs the name's word."""
    if _DATE_NAME.search(name) and all(re.match(SERIAL, text) for text in texts):
        return bool(texts)
    return len(set(texts)) >= 3 and all(map(_NUMBER_LIKE.fullmatch, texts)) and _real_share(texts) == 1


def words_are_dates(name: str, texts: list[str]) -> bool:
    code_like = [text for text in texts if _CODE_LIKE.fullmatch(text)]
    if 2 * len(code_like) > len(texts) and (_real_share(code_like) < 0.95 or _are_seasons(code_like)):
        return False
    # 1.2.10 can be a version, but a dozen versions would not all be real dates.
    short = list({text for text in texts if re.match(SHORT_DATE, text)})
    if not (_DATE_NAME.search(name) or (len(short) >= 12 and _real_share(short) == 1)):
        short = []
    dates = sum(looks_like_date(text) or text in short for text in texts)
    return 3 * dates > len(texts)


def _real_share(texts: list[str]) -> float:
    entries = pa.array(texts, pa.string())
    return max(float(np.isfinite(parse_dates(entries, day_first)).mean()) for day_first in (True, False))


def _are_seasons(texts: list[str]) -> bool:
    """2009-10, 2010-11."""
    found = [_SEASON.fullmatch(text) for text in texts]
    return len(set(texts)) > 1 and all(each and int(each[1]) + 1 == int(each[2]) for each in found)
