from decimal import Decimal

import pytest

from engine.core.errors import UserError
from engine.core.typed_numbers import read_typed, with_plain_numbers


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("2.5", "2.5"),
        ("2,5", "2.5"),
        ("0,050", "0.05"),
        (",5", "0.5"),
        ("−1,2345", "-1.2345"),
        ("1 234,5", "1234.5"),
        ("1\u00a0234", "1234"),
        ("1,234.5", "1234.5"),
        ("1.234,5", "1234.5"),
        ("1,234,567", "1234567"),
        ("1e-3", "0.001"),
    ],
)
def test_a_clear_number_reads_alike_on_every_system(text, number, mark):
    assert read_typed(text, mark) == Decimal(number)


def test_three_digits_after_a_mark_are_read_only_where_one_meaning_is_left():
    assert read_typed("1,500", ",") == read_typed("1.500", ".") == Decimal("1.5")
    assert read_typed("1,500", ".", whole=True) == read_typed("1.500", ",", whole=True) == 1500
    for text, mark, whole in (("1,500", ".", False), ("1.500", ",", False), ("1,000", ",", True)):
        with pytest.raises(UserError, match="a fraction or thousands"):
            read_typed(text, mark, whole)


@pytest.mark.parametrize("text", ["", "-", "1 2", "1,2,3", "12,34.5", "1..2", "nan", "five"])
def test_anything_else_is_refused(text):
    with pytest.raises(UserError, match="not a number"):
        read_typed(text, ".")


def test_numbers_among_other_signs_are_read_too():
    texts = ("12,345%", "1 234,5 Kč", "1:05:30", "5'7")
    assert [with_plain_numbers(text, ",") for text in texts] == ["12.345%", "1234.5 Kč", "1:05:30", "5'7"]
