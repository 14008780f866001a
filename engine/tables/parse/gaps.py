"""The words that people and programs write for "no value"."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.arrays import Bools
from engine.tables.entries import Array, all_end_in_digits, to_mask

# fmt: off
_SPREADSHEET_ERRORS = (
    "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!",
    "#Н/Д", "#ДЕЛ/0!", "#ЗНАЧ!", "#ССЫЛКА!", "#ИМЯ?", "#ЧИСЛО!", "#ПУСТО!",
    "#NENÍ_K_DISPOZICI", "#DĚLENÍ_NULOU!", "#HODNOTA!", "#ODKAZ!", "#NÁZEV?", "#ČÍSLO!", "#NV", "#WERT!",
)
_ANYWHERE = (
    "", "?", "-", "--", "---", "–", "—", "−", "…", "...", "..", ".", "NA", "N/A", "N/a", "N.A.", "<NA>",
    "NaN", "NAN", "NaT", "NULL", "Null", "(null)", "\\N", "Н/Д", "Н/д", "Н.Д.", "Нет данных",
    *_SPREADSHEET_ERRORS,
)
# Among words these can be values: a plan called None, a size X.
_AMONG_NUMBERS = (
    "None", "nil", "missing", "x", "х", "×", "нд", "нет", "n.d.", "neuvedeno", "….", "#",
    ":", ": c", ": u", ": z", "i.d.", "0000-00-00", "00.00.0000",
)
# fmt: on

GAP_WORDS = frozenset({*_ANYWHERE, *(word.lower() for word in _ANYWHERE)} - {"nat"})
NUMBER_GAP_WORDS = frozenset(word.lower() for word in (*_ANYWHERE, *_AMONG_NUMBERS))
_ANSWERS = {"no", "ne", "si", "ja", "ok"}
_SALES_REGIONS = {"EU", "EMEA", "APAC", "LATAM"}


def gap_words_among(values: set[str]) -> frozenset[str]:
    """The words that mean a gap in a column of words that holds these values."""
    others = {value.strip() for value in values} - GAP_WORDS
    codes = [value for value in others if len(value) == 2 and value.isascii() and value.isalpha()]
    meant: set[str] = set()
    answers = {code.lower() for code in codes} <= _ANSWERS  # beside other codes, NO is Norway
    if others & _SALES_REGIONS or (2 * len(codes) > len(others) and not answers):
        meant |= {"NA", "na"}  # Namibia, or North America
    if "+" in others:
        meant |= {"-", "--", "−", "–"}
    return GAP_WORDS - meant


def is_gap(text: Array, words: frozenset[str]) -> Bools:
    """Which entries are blank or one of these words."""
    entries, may_end_in_digits = _as_entries(words)
    if not may_end_in_digits and all_end_in_digits(text):
        return np.zeros(len(text), dtype=bool)
    trimmed = pc.utf8_trim_whitespace(text).fill_null("")
    return to_mask(pc.is_in(trimmed, entries))


@cache
def _as_entries(words: frozenset[str]) -> tuple[Array, bool]:
    """The words in Arrow, and whether any ends in a digit."""
    return pa.array(list(words)), any(word[-1:].isdigit() for word in words)


def without_gap_words(text: Array) -> Array:
    """The entries with null for each word that means a gap anywhere."""
    entries, _ = _as_entries(GAP_WORDS)
    return pc.if_else(pc.is_in(text, entries), None, text)


def is_number_gap(text: Array) -> Bools:
    """Which entries mean a gap among numbers or dates."""
    return is_gap(pc.utf8_lower(text), NUMBER_GAP_WORDS)
