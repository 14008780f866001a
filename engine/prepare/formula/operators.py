"""Arithmetic, comparison and the joining of text."""

import operator
from collections.abc import Callable

import numpy as np
import pyarrow.compute as pc

from engine.core.arrays import Bools, Floats
from engine.core.errors import require
from engine.core.limits import MAX_FORMULA_BYTES
from engine.core.translation import tr
from engine.prepare.formula.values import Value, common_length, date, number, text, truth
from engine.tables.entries import Array, to_mask

# Excel compares 15 digits, so that 0.1 + 0.2 = 0.3 holds.
_SAME_NUMBER = 5e-16
_SPELLINGS = {"==": "=", "!=": "<>", "−": "-", "≤": "<=", "≥": ">=", "≠": "<>"}
_ARITHMETIC: dict[str, Callable[[Floats, Floats], Floats]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
}


def operate(sign: str, left: Value, right: Value) -> Value:
    """`left`, the operator, `right`. Arithmetic on a gap gives a gap."""
    sign = _SPELLINGS.get(sign, sign)
    if sign == "&":
        return concatenate(left, right)
    if sign not in _ARITHMETIC:
        return compare(sign, left, right)
    dated = (left.kind == "date", right.kind == "date")
    if sign == "-" and any(dated) and "text" in (left.kind, right.kind):
        return number(left.days() - right.days())
    first, second = left.numbers(), right.numbers()
    result = np.where(np.isnan(first) | np.isnan(second), np.nan, _ARITHMETIC[sign](first, second))
    if sign in "+-":  # what cancels is zero, and not the noise that is left
        result = np.where(np.abs(result) <= _SAME_NUMBER * np.abs(first), 0, result)
    moved_date = (sign == "+" and sum(dated) == 1) or (sign == "-" and dated == (True, False))
    return date(result) if moved_date else number(result)


def compare(sign: str, left: Value, right: Value) -> Value:
    """A gap equals only a gap, and whether it is less or greater is unknown. Letter case does not count."""
    if sign in ("=", "<>"):
        _, same = _less_and_same(left, right, ordering=False)
        return truth((same | (left.gaps & right.gaps)) == (sign == "="))
    less, same = _less_and_same(left, right, ordering=True)
    holds = {"<": less, "<=": less | same, ">": ~(less | same), ">=": ~less}[sign]
    return truth(holds, left.gaps | right.gaps | _incomparable(left, right))


def concatenate(*values: Value) -> Value:
    """A gap adds nothing."""
    length, parts = common_length(values), [value.texts().fill_null("") for value in values]
    size = sum(
        (pc.sum(pc.binary_length(part)).as_py() or 0) * (length if len(part) == 1 else 1) for part in parts
    )
    require(size <= MAX_FORMULA_BYTES, tr("The joined text would be too long."))
    return text(pc.binary_join_element_wise(*(_operand(part, length) for part in parts), ""))


def _operand(texts: Array, length: int) -> Array:
    """Arrow repeats a scalar, but not an array of one."""
    return texts if len(texts) == length else texts[0]


def _less_and_same(left: Value, right: Value, ordering: bool) -> tuple[Bools, Bools]:
    if left.kind == right.kind == "text":
        length = common_length([left, right])
        first, second = _operand(left.keys(), length), _operand(right.keys(), length)
        return to_mask(pc.less(first, second)), to_mask(pc.equal(first, second))
    first, second = _as_numbers(left, right, ordering), _as_numbers(right, left, ordering)
    same = np.abs(first - second) <= _SAME_NUMBER * np.abs(first)
    return (first < second) & ~same, same


def _as_numbers(value: Value, other: Value, ordering: bool) -> Floats:
    if value.kind == "text" and other.kind == "date":
        return value.days()
    if value.kind == "text" and not ordering and (other.kind != "number" or value.ranks() is None):
        return value.spelt_numbers()
    return value.numbers()


def _incomparable(left: Value, right: Value) -> Bools | bool:
    """Where a text beside a number spells no number."""
    if (left.kind == "text") == (right.kind == "text"):
        return False
    return np.isnan(_as_numbers(left, right, True)) | np.isnan(_as_numbers(right, left, True))
