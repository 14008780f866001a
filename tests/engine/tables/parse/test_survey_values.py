import datetime

import numpy as np
import pytest

from engine.tables.parse.no_answer import typed_codes
from engine.tables.read import is_read_so, read_pasted, read_table
from engine.tables.reading import Reading

GAP = np.nan
RATINGS = [1, 2, 3, 4, 5] * 6
AGES = list(range(18, 80, 2))


def table_of(reading=None, **columns):
    rows = zip(*columns.values(), strict=True)
    lines = [
        "\t".join(["row", *columns]),
        *("\t".join(map(str, [f"r{n}", *row])) for n, row in enumerate(rows)),
    ]
    return read_pasted("\n".join(lines), reading or Reading(separator="\t"))


def column_of(values, name="value"):
    return table_of(**{name: values}).column(name)


@pytest.mark.parametrize(
    ("name", "values", "codes"),
    [
        ("age", [*AGES, 999], (999,)),
        ("Возраст", [*AGES, 998, 998, 999], (998, 999)),
        ("q1", [*RATINGS, 99], (99,)),
        ("q1", [*RATINGS, 98, 98, 99, -99], (-99, 98, 99)),
        ("Spokojenost", [*RATINGS, 88, 88], (88,)),
        ("smokes", [0, 1] * 10 + [99] * 3, (99,)),
        ("temperature", [-12.5, 3, 17.1, 25, 31, "-999.9"], (-999.9,)),
        ("teplota", ["-12,5", "3", "17,1", "25", "-999,9"], (-999.9,)),
        ("income", [*range(20_000, 90_000, 3000), 999_999, 999_999], (999_999,)),
        ("income", [*range(20_000, 90_000, 3000), -99, -99], (-99,)),
        ("born", [*range(1950, 2000), 9999], (9999,)),
        ("age", [*AGES, 99, 99], ()),
        ("score", [*range(100)], ()),
        ("price", [5, 10, 12, 20, 99, 99, 999, 999], ()),
        ("Цена", [5, 10, 12, 20, 999, 999], ()),
        ("Množství", [*RATINGS, 99, 99], ()),
        ("plan", [9, 19, 29, 49, 999, 999], ()),
        ("plan", ["$5", "$10", "$20", "$999", "$999"], ()),
        ("amount", [99, 150, 240, 300, -99, -99], ()),
        ("visits", [*range(0, 900, 20), 999, 999], ()),
        ("change", [-80, -30, 4, 60, -99, -99], ()),
        ("children", [*RATINGS, 9, 9], ()),
        ("returned", [*RATINGS, -1, -1], ()),
    ],
)
def test_no_answer_codes(name, values, codes):
    table = table_of(**{name: values})
    column = table.column(name)
    assert column.notation.no_answer_codes == codes
    written = [float(str(value).replace(",", ".").lstrip("$")) for value in values]
    np.testing.assert_array_equal(column.numbers, np.where(np.isin(written, codes), GAP, written))
    assert any("no answer" in note for note in table.source.sentences) == bool(codes)


def test_a_code_of_one_digit_needs_several_questions_on_one_scale():
    table = table_of(a=[*RATINGS, 9, 1], b=[*RATINGS, 8, 9], c=[*RATINGS, -1, 2], kids=[*[0, 1] * 15, 9, 3])
    assert [column.notation.no_answer_codes for column in table.columns[1:]] == [(9,), (8, 9), (-1,), ()]


def test_codes_as_they_are_typed():
    assert [typed_codes(text) for text in ("", "99; -99", "98,99", "8, 9", "-999,9")] == [
        (),
        (99, -99),
        (98, 99),
        (8, 9),
        (-999.9,),
    ]


def test_the_codes_can_be_taken_back_or_given():
    reading = Reading(no_answer_codes={"Q1": (), "q2": (5,)})
    table = table_of(reading, q1=[*RATINGS, 99], q2=[*RATINGS, 99])
    assert [(column.missing, column.extent) for column in table.columns[1:]] == [(0, (1, 99)), (6, (1, 99))]
    assert not table.source.notes
    assert is_read_so(table, reading) and not is_read_so(table, Reading())


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["<0.05", "0.5", "< 0.1", "0.25", ">2"], [0.025, 0.5, 0.05, 0.25, 2]),
        (["<0,05", "0,5", "менее 0,1", "≤0,2"], [0.025, 0.5, 0.05, 0.1]),
        (["<0.1 mg/l", "0.5 mg/l", "0.7 mg/l"], [0.05, 0.5, 0.7]),
        (["<5", "7", "8", "9"] * 5, [2.5, 7, 8, 9] * 5),
        (["€24.8M", "€408K", "€0", "€1.1B"], [24_800_000, 408_000, 0, 1.1e9]),
        (["$1.2m", "-$3.5m", "$2bn"], [1.2e6, -3.5e6, 2e9]),
        (["950", "1.2K", "3k", "1.5M"], [950, 1200, 3000, 1.5e6]),
        (["1,2 млн руб.", "350 тыс. руб.", "900 руб."], [1.2e6, 350_000, 900]),
        (["24,8 mil. Kč", "408 tis. Kč", "1,5 mld. Kč"], [24.8e6, 408_000, 1.5e9]),
        (["1.5B", "900M", "2B"], [1.5e9, 9e8, 2e9]),
        (["0.4", "<LOD", "0.2"], [0.4, 0.1, 0.2]),
        (["5 m", "12 m", "7.5 m"], [5, 12, 7.5]),
        (["273 K", "300 K", "310 K"], [273, 300, 310]),
        (["5'7", "5'10\"", "6′1″", "6'", "5 ft 2 in"], [67, 70, 73, 72, 62]),
        (["26:00:00", "0:00:00.5", "-1:30:00", "0"], [26 / 24, 0.5 / 86400, -1.5 / 24, 0]),
        (["59:30", "1:02:00", "45:00"], [59.5 / 1440, 62 / 1440, 45 / 1440]),
        (["1 days 12:00:00", "0 days 06:00:00"], [1.5, 0.25]),
    ],
)
def test_shorthand(texts, numbers):
    column = column_of(texts)
    assert (column.kind, column.texts(range(len(texts)))) == ("number", texts)
    np.testing.assert_allclose(column.numbers, numbers, rtol=1e-14)


def test_a_value_below_a_limit_is_told():
    assert table_of(lead=["<0.05", "0.5", "<0.05"]).source.sentences == (
        "In “lead”, 2 values are below a limit, and count as half of it: “<0.05” as 0.025.",
    )


@pytest.mark.parametrize(
    "texts", [["<=50K", ">50K"], ["5K", "10K"], ["1", "2", "3", ">3"], ["<18", "18-25", "26-65", ">65"]]
)
def test_classes_are_no_shorthand(texts):
    assert column_of(texts * 10).kind == "category"


def test_a_rare_last_class_is_read_as_in_scoring():
    incomes = column_of(["1", "2", "3"] * 30 + [">3"])
    assert (incomes.kind, incomes.missing, incomes.numbers[-1]) == ("number", 0, 3)


@pytest.mark.parametrize("others", [1, 15])
@pytest.mark.parametrize("answers", [("1. Yes", "2. No"), ("1 год", "6 месяцев")])
def test_the_word_of_a_usual_answer_is_no_unit(answers, others):
    table = table_of(value=[answers[0]] * 80 + [answers[1]] * others)
    assert table.column("value").categories.levels == answers and not table.source.notes


def test_times_of_day_are_told_from_durations():
    times = [f"{hour}:{hour + 10}" for hour in range(7, 22)]
    assert column_of(times, "Time").notation.measure == "time"
    assert column_of(times, "Hours worked").notation.measure == "duration"
    assert column_of(["12:30:00 AM", "1:00:00 PM"]).numbers.tolist() == [0.5 / 24, 13 / 24]


@pytest.mark.parametrize(
    "columns",
    [
        {"Uses email": ["Email", "", "", "Email"]},
        {"Рассылка": ["да", "", "Да", "да"]},
        {"Auto": ["x", " ", " ", "x"]},
        {"bought": ["1", "", "", "1"]},
        {"Q3_1": ["2", "", "", "2"], "Q3_2": ["3", "3", "", ""]},
        {"Status": ["VIP", "", "", "VIP"]},
    ],
)
def test_tick_or_blank_is_yes_or_no(columns):
    for column in table_of(**columns).columns[1:]:
        assert column.numbers.tolist() == [float(bool(text.strip())) for text in columns[column.name]]
        assert (column.missing, column.value_text(0.5)) == (0, "50%")


def test_a_constant_with_gaps_is_no_tick():
    table = table_of(country=["CZ"] * 29 + [""], year=["2020"] * 29 + [""], flag=["p", ""] * 15)
    assert [column.missing for column in table.columns[1:3]] == [1, 1]


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("part", ["100E10", "107E11", "114E12", "100200"]),
        ("dx", ["250.1", "250.10", "401.9"] * 4),
        ("section", [f"2.{number}" for number in range(1, 13)]),
        ("x", ["100.200.001", "101.200.002", "102.200.003"]),
        ("x", ["1000-", "1001-", "1002-"]),
        ("Telefon", ["601 123 456", "777 123 999", "602 555 111"]),
        ("Код ОКВЭД", ["47.11", "62.01", "10.2"]),
    ],
)
def test_codes_are_no_numbers(name, texts):
    assert column_of(texts, name).kind in ("text", "category")


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("price", ["12.5", "12.50", "7", "13.20", "8.99", "3.10"]),
        ("temp", ["38.5", "38.50", "39.1", "39.10", "37.9", "37.90"] * 3),
        ("Umsatz", ["1.041.500", "1.060.341", "1.009.923"]),
        ("Выручка", ["601 123 456", "777 123 999", "602 555 111"]),
        ("balance", ["1000-", "250", "1002-"]),
        ("dose", ["1e3", "2e5", "1E-3"]),
        ("ID", ["12.5", "13.25", "10.75"]),
    ],
)
def test_amounts_are_no_codes(name, texts):
    assert column_of(texts, name).kind == "number"


def test_an_invoice_is_no_date():
    assert column_of([20240101, 20240102, 20240103], "invoice").kind == "number"


@pytest.mark.parametrize("name", ["Hire Date", "Nástup"])
def test_serials_among_dates(workbook, name):
    days = [datetime.date(2006, 10, 10), 39097, 39194, datetime.date(2007, 7, 28), 39400, 39500, 39600]
    column = read_table(workbook(Data=[[name, "n"], *([day, 1] for day in days)])).column(name)
    assert (column.kind, column.missing) == ("date", 0)
    assert column.categories.levels[:2] == ("2006-10-10", "2007-01-15")


def test_two_digit_years_turn_at_1930():
    column = column_of(["31.12.29", "01.01.30", "15.06.00", "15.06.99"], "Date")
    assert column.categories.levels == ("1930-01-01", "1999-06-15", "2000-06-15", "2029-12-31")


@pytest.mark.parametrize(
    ("texts", "mean"),
    [
        (["45%", "45.6%"], "45.3%"),
        (["1:00:00", "50:11:00"], "25:35:30"),
        (["0:00:00.2", "0:00:00.3"], "0:00:00.25"),
        (["1967", "1970", "1968"], "1968"),
        (["1200", "1300"], "1,250"),
        (["5'6", "5'8"], "5'7\""),
    ],
)
def test_a_mean_is_worded_in_the_columns_style(texts, mean):
    column = column_of(texts, "x")
    assert (column.value_text(column.numbers.mean()), column.value_text(GAP)) == (mean, "–")
