"""Numbers written with a limit, a multiplier or in feet: <0.05, €24.8M, 1,2 млн руб., 5'7."""

import re

import numpy as np
import pyarrow.compute as pc

from engine.core.arrays import Floats
from engine.tables.entries import Array, matches, to_mask, to_numpy
from engine.tables.number_formats import CURRENCY
from engine.tables.parse.numbers import looks_like_number, parse_numbers
from engine.tables.reading import Mark

BELOW = r"^\s*(?:<=?|≤|менее|меньше|méně než)\s*"
ABOVE = r"^\s*(?:>=?|≥|более|больше|více než)\s*"
LIMIT = f"{BELOW}|{ABOVE}"
UNNAMED_LIMIT = r"(?i)^\s*< ?(lod|loq|m?dl|пко?|по|md|ms)\s*$"
HEIGHT = (
    r"^\s*(?P<feet>[1-8]) ?(?:['’′]|ft\.?)[ -]?"
    r"(?:(?P<inches>(?:1[01]|0?\d)(?:\.\d+)?) ?(?:[\"”″]|''|in\.?)?)?\s*$"
)
_MULTIPLIERS = {
    **dict.fromkeys(("k", "к", "тыс", "tis", "tsd", "thousand"), 1e3),
    **dict.fromkeys(("m", "млн", "mil", "mln", "mio", "mn", "million"), 1e6),
    **dict.fromkeys(("b", "млрд", "mld", "mrd", "bn", "billion"), 1e9),
}
# Alone, these are as often metres and bytes.
_DOUBTFUL = ("m", "b")
MULTIPLIED = (
    rf"^\s*(?P<number>.*\d)[ \xa0]?(?P<word>(?i:{'|'.join(_MULTIPLIERS)}))\.?"
    rf"(?P<rest>[ \xa0]?{CURRENCY}?\)?)\s*$"
)
SHORTHAND = re.sub(r"\?P<\w+>", "?:", f"{LIMIT}|{HEIGHT}|{MULTIPLIED}")


def has_multipliers(texts: list[str]) -> bool:
    """Whether a sample shows that its letters multiply. 300 K is a temperature, and 5 m a length."""
    words = {text: found["word"].lower() for text in texts if (found := re.match(MULTIPLIED, text))}
    return len(set(words.values())) > 1 or any(
        (word not in _DOUBTFUL and not text.endswith(" K")) or re.search(CURRENCY, text)
        for text, word in words.items()
    )


def looks_like_shorthand(text: str, multipliers: bool) -> bool:
    """Whether `parse_shorthand` would read the entry."""
    if re.match(HEIGHT, text):
        return True
    bare = re.sub(LIMIT, "", text)
    if multipliers and (found := re.match(MULTIPLIED, bare)):
        return looks_like_number(found["number"] + found["rest"])
    return bare != text and looks_like_number(bare)


def parse_shorthand(text: Array, mark: Mark, unit: str | None, multipliers: bool) -> Floats:
    """Each entry's number, or NaN.

    A value below a limit counts as half of it, as is usual for a laboratory's limit of detection, and one
    above a limit as the limit. A height comes back in inches.
    """
    coded = text.fill_null("").dictionary_encode()
    bare = pc.replace_substring_regex(coded.dictionary, LIMIT, "")
    numbers = parse_numbers(bare, mark, unit).copy()
    if multipliers:
        found = pc.extract_regex(bare, MULTIPLIED)
        parts = found.drop_null()
        figures = parse_numbers(
            pc.binary_join_element_wise(parts.field("number"), parts.field("rest"), ""), mark
        )
        sizes = [_MULTIPLIERS[word.lower()] for word in parts.field("word").to_pylist()]
        numbers[to_mask(found.is_valid())] = np.round(figures * sizes, 4)  # 24.8 million has no fraction
    found = pc.extract_regex(bare, HEIGHT)
    numbers[to_mask(found.is_valid())] = [
        12 * int(height["feet"]) + float(height["inches"] or 0) for height in found.drop_null().to_pylist()
    ]
    numbers[matches(coded.dictionary, BELOW) & (numbers > 0)] /= 2
    return np.asarray(numbers[to_numpy(coded.indices)])
