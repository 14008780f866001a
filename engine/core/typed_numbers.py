"""A number as someone types or pastes it into a field, with either decimal mark."""

import re
from decimal import Decimal

from engine.core.errors import UserError
from engine.core.translation import tr

_SAME_SIGNS = str.maketrans("\u00a0\u202f\u2009'’−", "     -")
_PLAIN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,2})?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[ ,.])\d{3}((?P=mark)\d{3})*((?!(?P=mark))[.,]\d*)?")
# The parts of a time such as 1:05:30 are no numbers of their own.
_NUMBER_IN_TEXT = re.compile(r"(?<![:\d.,])[.,]?\d([\d.,\s]*\d)?")


def read_typed(text: str, decimal_mark: str, whole: bool = False) -> Decimal:
    """The number that the text stands for, or a UserError that says why it is unclear.

    Only a text like 1,234 has two readings. It is taken as a fraction if its mark is the system's
    `decimal_mark`, as thousands if it is not and the number must be `whole`, and is otherwise refused.
    """
    typed = text.translate(_SAME_SIGNS).strip()
    plain, grouped = _PLAIN.fullmatch(typed), _GROUPED.fullmatch(typed)
    if plain and grouped and (grouped["mark"] == decimal_mark) == whole:
        message = tr(
            "“{text}” could be a fraction or thousands. "
            "Type thousands without a mark, and fractions with “{mark}”.",
            text=typed,
            mark=decimal_mark,
        )
        raise UserError(message)
    if grouped and (whole or not plain):
        typed = typed.replace(grouped["mark"], "")
    elif not plain:
        raise UserError(tr("“{text}” is not a number.", text=typed))
    number = Decimal(typed.replace(",", "."))
    if whole and number != number.to_integral_value():
        raise UserError(tr("“{text}” is not a whole number.", text=text.strip()))
    return number


def with_plain_numbers(text: str, decimal_mark: str) -> str:
    """The text with each number in it read as typed, and written with a point and no thousands marks."""
    return _NUMBER_IN_TEXT.sub(lambda found: f"{read_typed(found[0], decimal_mark):f}", text)
