"""What a spreadsheet's number format, such as 0.0% or 00000, says about the numbers under it.

The codes are those of ECMA-376, part 1, section 18.8.31.
"""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

Sort = Literal["amount", "percent", "code", "date", "time", "duration"]

# Stands for the format that shows a date as the computer's settings say.
SHORT_DATE = "short date"
CURRENCY = r"(?:(?:US|[RCA])?\$|[€£¥₽₴₸₹₩₺]|руб\.?|р\.|грн\.?|Kč|zł|Ft|USD|EUR|RUB|CZK|GBP|CHF|PLN|Fr\.)"
_TOKEN = re.compile(r'"[^"]*"|\[[^]]*]|[\\_*].|General|AM/PM|.', re.IGNORECASE)
_DIGITS = ("0", "#", "?")


class Meaning(NamedTuple):
    """What a format shows. Formats that differ only in decimals or colour mean the same."""

    sort: Sort
    currency: str = ""


@lru_cache(maxsize=1024)
def meaning_of(number_format: str) -> Meaning:
    """What the format shows a positive number as."""
    if number_format.startswith(SHORT_DATE):
        return Meaning("date")
    tokens = _tokens(number_format)
    signs = "".join(token for token in tokens if len(token) == 1).lower()
    if any(re.fullmatch(r"\[(h+|m+|s+)]", token, re.IGNORECASE) for token in tokens):
        return Meaning("duration")
    if "y" in signs or "d" in signs or ("m" in signs and "h" not in signs and "s" not in signs):
        return Meaning("date")
    if "h" in signs or "s" in signs:
        return Meaning("time" if "h" in signs else "duration")
    if "%" in signs:
        return Meaning("percent")
    if currency := re.search(CURRENCY, "".join(map(_literal, tokens))):
        return Meaning("amount", currency[0])
    places = "".join("0" if token in _DIGITS else "x" for token in tokens).strip("x")
    padded_or_parted = signs.count("0") > 1 or "x" in places
    return Meaning("code" if padded_or_parted and not set(signs) & set(".,/e") else "amount")


def decimals_of(number_format: str) -> int:
    """How many decimals the format shows at most."""
    found = re.search(r"\.([0#?]+)", "".join(token for token in _tokens(number_format) if len(token) == 1))
    return len(found[1]) if found else 0


def code_text(digits: str, number_format: str) -> str:
    """The digits of a whole number as a format for codes shows them: 4994 under 00000 is 04994."""
    tokens = _tokens(number_format)
    first = next(position for position, token in enumerate(tokens) if token in _DIGITS)
    shown = ""
    for position in reversed(range(len(tokens))):
        if tokens[position] in _DIGITS:
            taken = len(digits) if position == first else 1
            shown = (digits[-taken:] or ("0" if tokens[position] == "0" else "")) + shown
            digits = digits[:-taken]
        else:
            shown = _literal(tokens[position]) + shown
    return shown.strip()


@lru_cache(maxsize=1024)
def _tokens(number_format: str) -> tuple[str, ...]:
    """Those of the first section that has no condition, such as the [<=9999999] of a telephone's."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    plain = (tokens for tokens in sections if not any(re.match(r"\[[<>=]", token) for token in tokens))
    return tuple(next(plain, sections[0]))


def _literal(token: str) -> str:
    """The text that a token shows as it stands. Padding, colours and locales show none."""
    if token.startswith("[$"):
        return token[2:-1].split("-")[0]
    if token[0] in "[_*":
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')
