"""Tell codes that only look like numbers: 11E2, 250.10 beside 250.1, 101.200.001, 1001-."""

import re
from collections import Counter

from engine.tables.parse.name_hints import may_name_a_code, names_a_code, names_money_or_quantity, words_of

_PLAIN_WHOLE = re.compile(r"-?\d+(\.0)?")  # programs write a whole number with gaps around it as 10022.0
_LONG = re.compile(r"\d{16,}|\+[\d ]{11,}")  # a float would round it; a telephone number
_FALSE_EXPONENT = re.compile(r"\d\d+[eE]\d+|\dE\d+")  # programs write 1.1e3 or 1E+03
_BLOCKS = re.compile(r"\d{3}(\.\d{3}){2,}|\d{3,}-")
_PARTED = re.compile(r"\d+([ .,]\d{3})+|\d+-")
_WITH_DECIMALS = re.compile(r"(\d+)\.(\d+)")


def are_codes(name: str, texts: list[str]) -> bool:
    """Whether reading these entries as numbers would change what they say. `texts` is a sample of them."""
    joined = "\n".join(texts)
    if 2 * _count(_LONG, texts) > len(texts):
        return True
    if all(map(_PLAIN_WHOLE.fullmatch, texts)):
        return False
    # Over plain decimals, ID is an inner diameter.
    if names_a_code(name) and not ("id" in words_of(name) and all(map(_WITH_DECIMALS.fullmatch, texts))):
        return True
    if "." not in joined and "," not in joined and 10 * _count(_FALSE_EXPONENT, texts) > len(texts):
        return True
    if len(set(map(len, texts))) == 1 and len(set(texts)) > 2:
        shape = _PARTED if may_name_a_code(name) else _BLOCKS
        if all(map(shape.fullmatch, texts)) and 2 * joined.count("000\n") < len(texts):
            return True
    return "0\n" in f"{joined}\n" and _last_zeros_matter(texts) and not names_money_or_quantity(name)


def _count(pattern: re.Pattern[str], texts: list[str]) -> int:
    return sum(map(bool, map(pattern.fullmatch, texts)))


def _last_zeros_matter(texts: list[str]) -> bool:
    """Whether 250.10 is another thing than 250.1, as among diagnoses, versions and sections."""
    counts = Counter(texts)
    padded = [text for text in counts if text[-1] == "0" and "." in text[:-2] and text[:-1] in counts]
    if not padded:
        return False
    # A measure is typed both ways at random. Among codes a few pairs recur, or 1.9 is followed by 1.10.
    twins = [(counts[text], counts[text[:-1]]) for text in padded]
    recurring = sum(sum(pair) for pair in twins if min(pair) > 1)
    if 4 * recurring >= len(texts) and len(twins) <= max(1, len(counts) / 5):
        return True
    endings = {found[2] for found in map(_WITH_DECIMALS.fullmatch, counts) if found} - {"0"}
    return endings == {str(number + 1) for number in range(len(endings))}
