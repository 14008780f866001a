import numpy as np
import pytest

from engine.tables.read import read_pasted
from engine.tables.reading import Reading
from engine.tables.table import category_column, category_key, number_column, unique_name

GAP = np.nan


def table_of(cells, separator="\t", **settings):
    text = f"name{separator}value\n" + "".join(f'r{i}{separator}"{cell}"\n' for i, cell in enumerate(cells))
    return read_pasted(text, Reading(**settings))


def column_of(cells, **settings):
    return table_of(cells, **settings).column("value")


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,5", "2,25", "3"], [1.5, 2.25, 3]),
        (["1 234,5", "1\u00a0000\u00a0000", "2\u202f000"], [1234.5, 1e6, 2000]),
        (["1'234.5", "12’000", "7"], [1234.5, 12000, 7]),
        (["1,234.5", "1,000", "12,34,567"], [1234.5, 1000, 1234567]),
        (["1.234,5", "1.000", "7"], [1234.5, 1000, 7]),
        (["1,234", "1,234,567", "5"], [1234, 1234567, 5]),
        (["1,234", "0,125", "5"], [1.234, 0.125, 5]),
        (["1,5", "2.5", "3,5"], [1.5, 2.5, 3.5]),
        (["45%", "7,5 %", "-2%"], [0.45, 0.075, -0.02]),
        (["45%", "50", "60"], [45, 50, 60]),
        (["$1,200.50", "-$3", "$-4", "($5.00)", "$.50"], [1200.5, -3, -4, -5, 0.5]),
        (["1 200,50 Kč", "120,- Kč", "5 Kč"], [1200.5, 120, 5]),
        (["12 руб.", "1 300,5 р.", "7 ₽"], [12, 1300.5, 7]),
        (["−3.5", "–2", "(4)", "5-", "+6"], [-3.5, -2, -4, -5, 6]),
        (["1e3", "1.5E-2", "−2e-1"], [1000, 0.015, -0.2]),
        (["1,5E+03", "2,5E-01", "3"], [1500, 0.25, 3]),
        ([" 1 ", "'2", "３４", "5*", "6,5¹⁾"], [1, 2, 34, 5, 6.5]),
        (["39.1 mm", "40 mm", "-1 mm"], [39.1, 40, -1]),
        (["50 м²", "61,5 м²", "70 м²"], [50, 61.5, 70]),
        (["1", "NA", "n/a", "null", "?", "-", "…", "н/д", "#DIV/0!", " ", "None", "2"], [1, *[GAP] * 10, 2]),
        (["1", "inf", "1e300", "1e999", "2"], [1, GAP, 1e300, GAP, 2]),
        (["$   1,200.00 ", " $ -   ", "$ (5.50)"], [1200, 0, -5.5]),
        (["5.2 e", "6.1 bp", ":", ": c", "7.5 1)", "3"], [5.2, 6.1, GAP, GAP, 7.5, 3]),
        (["20240131", "20241341", "20240201"], [20240131, 20241341, 20240201]),
        (["45583", "45522", "45565"], [45583, 45522, 45565]),
        (["\u200e12", "\u202a3,5\u202c", "\u20114"], [12, 3.5, -4]),
        (["-$1,234.5", "€7", "1 000 ₽", "1,5e3"], [-1234.5, 7, 1000, 1500]),
        (["5", "7", "10²", "8"], [5, 7, GAP, 8]),
        (["500", "700", "5k", "800"], [500, 700, 5000, 800]),
    ],
)
def test_numbers(cells, numbers):
    column = column_of(cells)
    assert column.kind == "number"
    np.testing.assert_array_equal(column.numbers, numbers)
    assert column.texts(range(len(cells))) == cells


def test_a_late_value_settles_the_decimal_mark():
    assert column_of(["1,234"] * 3000 + ["1,5"]).numbers[0] == 1.234


@pytest.mark.parametrize(
    ("separator", "cell", "guess", "other"),
    [(";", "1,234", 1.234, 1234), (",", "1,234", 1234, 1.234), (";", "1.234", 1234, 1.234)],
)
def test_an_ambiguous_mark_is_named_and_can_be_set(separator, cell, guess, other):
    table = table_of([cell, "987", "500"], separator)
    assert table.column("value").numbers[0] == guess
    assert any(cell in note and "decimal mark" in note for note in table.source.sentences)
    decimal = "," if table.source.reading.decimal == "." else "."
    assert column_of([cell, "987", "500"], separator=separator, decimal=decimal).numbers[0] == other


def test_other_columns_settle_an_ambiguous_mark():
    assert read_pasted("a\tb\n1.234\t0,5\n2.500\t1,25\n").column("a").numbers.tolist() == [1234, 2500]


def test_stray_words_become_gaps_and_are_shown():
    table = table_of([*map(str, range(30)), "about 5", "broken"])
    assert table.column("value").strays.tolist() == [30, 31]
    assert table.column("value").missing == 2
    assert "2 values such as" in table.source.sentences[0] and "32" in table.source.sentences[0]


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["1", "2", "3", "4+"] * 10, "category"),
        (["1.2.3", "1.2.10", "2.0.1"], "text"),
        (["10.0.0.1", "10.0.0.2", "10.0.0.3"], "text"),
        (["10-20", "20-30"] * 3, "category"),
        (["12:30", "13:30"] * 3, "category"),
        (["1234567890123456789", "1234567890123456788", "1234567890123456787"], "text"),
        (["", "NA", " "], "empty"),
        (["20-00-00", "12-11-10", "11-01-22", "09-01-28"], "text"),
        (["2008-09", "2009-10", "2010-11"] * 3, "category"),
        (["3G", "4G", "5G"] * 3, "category"),
        (["+420 601 123 456", "+420 777 123 999", "+420 602 555 111"], "text"),
        (["True", "False"] * 3, "category"),
    ],
)
def test_what_is_not_a_number(cells, kind):
    assert column_of(cells).kind == kind


@pytest.mark.parametrize(
    ("cells", "missing"),
    [
        (["CZ", "NA", "NO", "RU"], 0),
        (["CZ", "NA", "NO"], 0),
        (["EMEA", "NA", "APAC"], 0),
        (["None", "Basic", "Pro"], 0),
        (["Na", "Ca", "Iron", "Zinc"], 0),
        (["+", "-"], 0),
        (["male", "NA", "female", "?"], 2),
        (["Yes", "No", "NA"], 1),
        (["M", "F", "NA"], 1),
    ],
)
def test_gap_words_among_categories(cells, missing):
    assert column_of(cells * 3).missing == 3 * missing


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-01-31", "2024/1/31", "31.01.2024", "31. 1. 2024", "31/01/24", "1/31/2024", "31-Jan-24"),
        *("31 Jan 2024", "January 31, 2024", "31 января 2024 г.", "31. ledna 2024", "1/31/2024 12:00 AM"),
        "2024-01-31T00:00:00+03:00",
    ],
)
def test_dates(cell):
    column = column_of([cell, "", cell])
    assert (column.kind, column.categories.levels, column.missing) == ("date", ("2024-01-31",), 1)


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["20240131", "20240201", "20241231"], "2024-01-31"),
        (["20240131101500", "20240201T090000", "20241231235959"], "2024-01-31"),
        (["45322", "45323.5", "45657"], "2024-01-31"),
        (["31.1.24", "1.2.24", "5.12.24"], "2024-01-31"),
        (["01.2024", "02.2024", "10.2024"], "2024-01-01"),
        (["Jan-24", "фев.24", "Oct-24"], "2024-01-01"),
    ],
)
def test_dates_that_look_like_numbers_or_codes(cells, first):
    column = read_pasted("Order date;n\n" + "".join(f"{cell};1\n" for cell in cells)).columns[0]
    assert (column.kind, column.missing, column.categories.levels[0][:10]) == ("date", 0, first)


def test_serial_dates_are_told_and_need_a_name_that_says_so():
    table = read_pasted("date,sales to date\n45322,45322\n45400,51000\n")
    assert [column.kind for column in table.columns] == ["date", "number"]
    assert "45322" in table.source.sentences[0]


def test_the_date_order_is_never_guessed_silently():
    table = table_of(["01/02/2024", "03/04/2024"])
    assert "month first" in table.source.sentences[0]
    assert column_of(["01/02/2024", "03/04/2024"], day_first=True).categories.levels[0] == "2024-02-01"
    settled = table_of(["01/02/2024", "13/04/2024", "30/02/2024"])
    assert settled.column("value").categories.levels == ("2024-02-01", "2024-04-13")
    assert settled.column("value").strays.tolist() == [2]


def test_spellings_of_one_category():
    cells = ["Plzeň", " plzeň ", "Plzen\u030c", "Plzeň", "group 10", "group\u00a02", ""]
    codes, levels = column_of(cells).categories
    assert levels == ("group 2", "group 10", "Plzeň") == column_of(cells[::-1]).categories.levels
    assert codes.tolist() == [2, 2, 2, 2, 1, 0, -1]
    assert category_key(" PLZEŇ") == category_key("plzeň")


def test_numbers_as_categories_do_not_depend_on_the_dialect():
    assert column_of(["10", "2,0", "1,5"]).categories.levels == ("1.5", "2", "10")


def test_kinds_can_be_set_by_a_name_in_any_case():
    assert column_of(["1", "2", "3"], kinds={" VALUE": "category", "absent": "date"}).kind == "category"
    forced = column_of(["a", "b", "3"], kinds={"value": "number"})
    np.testing.assert_array_equal(forced.numbers, [GAP, GAP, 3])


def test_leading_zeros():
    assert column_of(["0001", "0020", "1000"]).has_leading_zeros
    assert not column_of(["0", "0.5", "10"]).has_leading_zeros


def test_sorting_searching_and_taking():
    column = column_of(["10", "", "9", "oops", "10", "11"])
    assert column.sort_order(False).tolist() == [2, 0, 4, 5, 1, 3]
    assert column.sort_order(True).tolist() == [5, 0, 4, 2, 1, 3]
    assert column.take([3, 0]).strays.tolist() == [0]
    words = column_of(["b", "", "Яблоко", "A"])
    assert words.sort_order(False).tolist() == [3, 0, 2, 1]
    assert words.contains("ябл").tolist() == [False, False, True, False]


def test_result_columns():
    counts = number_column("n", np.array([3, 0, 5]), np.array([False, True, False]))
    assert (counts.texts([0, 1, 2]), counts.missing) == (["3", "", "5"], 1)
    flags = category_column("flag", np.array([1, -1]), ("z", "a"))
    assert (flags.texts([0, 1]), flags.categories.levels) == (["a", ""], ("z", "a"))
    assert flags.take([]).categories.codes.tolist() == []
    assert unique_name("cluster", ["Cluster", "cluster_2"]) == "cluster_3"


def test_one_word_for_a_gap_may_outnumber_the_numbers():
    column = column_of([cell for row in range(20) for cell in (f"{row}.5", "not asked", "not asked")])
    assert (column.kind, column.missing, len(column.strays)) == ("number", 40, 40)


def test_numbers_kept_as_categories_are_told():
    table = table_of(["1", "2", "3", "refused"] * 10)
    assert table.column("value").kind == "category"
    assert "10 of its values are like “refused”" in table.source.sentences[0]


@pytest.mark.parametrize("sign", ".-")
def test_many_short_dates_need_no_telling_name(sign):
    column = column_of([f"{day}{sign}3{sign}24" for day in range(5, 25)])
    assert (column.kind, column.categories.levels[0]) == ("date", "2024-03-05")


def test_a_column_with_both_date_orders_is_told():
    table = table_of(["13/01/2024", "14/01/2024", "02/03/2024", "01/15/2024"])
    assert "taken to have the day first" in table.source.sentences[0]
