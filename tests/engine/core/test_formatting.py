import pytest

from engine.core.formatting import (
    count_text,
    exact_text,
    fixed_text,
    listed,
    number_text,
    rows_text,
    share_text,
    shortened,
)
from engine.core.translation import later_n, use_language


@pytest.fixture
def czech():
    use_language("cs")
    yield
    use_language("en")


def test_numbers_keep_three_digits_and_every_whole_one():
    values = (0, -0.0, 0.012345, 2.5, -19.96, 99.96, 1234567.8, 3.51e-9, float("nan"))
    assert [*map(number_text, values)] == [
        "0",
        "0",
        "0.0123",
        "2.5",
        "-20",
        "100",
        "1,234,568",
        "3.51×10⁻⁹",
        "–",
    ]
    assert (exact_text(0.000001), exact_text(2**31 - 1), exact_text(0.125)) == (
        "0.000001",
        "2,147,483,647",
        "0.125",
    )
    assert (fixed_text(0.5), fixed_text(0.126, signed=True), fixed_text(-0.001)) == ("0.50", "+0.13", "0.00")


def test_a_share_near_an_end_is_not_rounded_to_it():
    assert [*map(share_text, (0, 0.0004, 0.031, 0.456, 0.997, 0.9996, 1))] == [
        "0%",
        "<0.1%",
        "3.1%",
        "46%",
        "99.7%",
        ">99.9%",
        "100%",
    ]


def test_a_long_text_is_cut_between_words_where_it_can_be():
    assert shortened("Gross regional product per head in 2004", 26) == "Gross regional…in 2004"
    assert shortened("Internet: no, Dependents: yes", 20) == "Internet: no…"
    assert shortened("YearsSinceLastPromotion", 16) == "YearsSinceLast…"
    assert (shortened("Incomprehensibilities", 10), shortened("Short", 5)) == ("Incomp…ies", "Short")


def test_counts_have_their_plurals_and_lists_their_and():
    assert (rows_text(1), rows_text(2500), listed("abc")) == ("1 row", "2,500 rows", "a, b and c")


def test_numbers_follow_the_language_in_which_they_are_shown(czech):
    assert (number_text(2.5), count_text(12500), share_text(0.031)) == ("2,5", "12\u00a0500", "3,1\u00a0%")
    assert str(later_n("{n} thing", "{n} things", 12500)) == "12\u00a0500 things"
