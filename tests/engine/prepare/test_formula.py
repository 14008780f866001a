import datetime
import math

import numpy as np
import pytest

from engine.prepare.formula.evaluate import read_formula
from engine.prepare.formula.functions import FUNCTIONS
from engine.prepare.formula.syntax import FormulaError, literal, reference
from engine.prepare.run import StepError, prepare
from engine.prepare.steps import NewColumn
from engine.tables.read import read_pasted

GAP = math.nan
TODAY = datetime.date(2024, 3, 1)
TABLE = read_pasted(
    "Wine\tMeat\tCity\tBorn\tIncome [EUR]\tAnswer\n"
    "10\t30\tPraha\t2000-02-29\t1.5\tAgree\n"
    "0\t0\tbrno \t1990-03-02\t2.5\tStrongly disagree\n"
    "\t5\t\t\t-2.5\tDon't know\n"
    "4\t1\tМосква\t1969-12-31\t2.675\tDisagree\n"
    "4\t1\tPraha\t1969-12-31\t1\tDisagree\n"
).take([0, 1, 2, 3])


def column_of(formula, table=TABLE):
    return prepare(table, [NewColumn("New", formula, today=TODAY)]).table.column("New")


def values_of(formula, table=TABLE):
    column = column_of(formula, table)
    return column.numbers.tolist() if column.kind == "number" else column.texts(range(len(column)))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=1+2*3", 7),
        ("-2^2", 4),
        ("2^3^2", 64),
        ("2^-1", 0.5),
        ("10-2-3", 5),
        ("50%*8", 4),
        ("0.1+0.2", 0.3),
        ("0.1+0.2=0.3", 1),
        ("1000000000000001=1000000000000002", 0),
        ("1e3+.5", 1000.5),
        ("(1<2)+(2<=2)+(3<>3)", 2),
        ('"a"="A"', 1),
        ('"12"+1', 13),
        ("MOD(-3,2)", 1),
        ("INT(-1.5)", -2),
        ("round(1234,-2)", 1200),
        ("ROUNDUP(0.1+0.2,1)", 0.3),
        ("ROUNDDOWN(-1.99,1)", -1.9),
        ("LOG(8,2)+LOG(100)", 5),
        ("WEEKDAY(DATE(2024,1,1))", 2),
        ("WEEKDAY(DATE(2024,1,7),2)", 7),
        ("MONTH(DATE(2023,14,1))", 2),
        ("DATE(2024,1,1)*1", 45292),
        ('HOUR("2024-01-01 13:00")', 13),
        ('SEARCH("ск","Москва")', 3),
        ("IF(FALSE,1)", 0),
        ("1-0.9-0.1=0", 1),
        ("(2≥2)+(1≠2)", 2),
        ("WEEKDAY(DATE(2024,1,1),3)+WEEKDAY(DATE(2024,1,1),16)", 3),
        ("FLOOR(0.3,0.1)+CEILING(-12,5)", -9.7),
        ("ОКРУГЛ((3.14159),2)", 3.14),
        ("1/0", GAP),
        ("LN(0)", GAP),
        ("SQRT(-1)", GAP),
        ("9^9^9^9^9", GAP),
        ("YEAR(1e300)", GAP),
        ("1,5*2", 3),
        ("ABS(-0,25)", 0.25),
        ("MAX(1,5)", 5),
        ("MAX(1,5;1)", 1.5),
        ("ЕСЛИ(И(1,5>1;ИСТИНА);ОКРУГЛ(2,55;1);0)", 2.6),
        ("když(A(1<2;NE(NEPRAVDA));1,5;2)", 1.5),
        ('LEN("a;b")+MAX(1,2)', 5),
    ],
)
def test_constants_come_out_as_in_excel(formula, expected):
    np.testing.assert_array_equal(values_of(formula), [expected] * 4)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("[Wine] / ([Wine] + [Meat])", [0.25, GAP, GAP, 0.8]),
        ("wine + [@Meat]", [40, 0, GAP, 5]),
        ("[Wine]^0", [1, 1, GAP, 1]),
        ("SUM([Wine], [Meat])", [40, 0, 5, 5]),
        ("AVERAGE([Wine], [Meat])", [20, 0, 5, 2.5]),
        ("MIN([Wine], [Meat])", [10, 0, 5, 1]),
        ("IFERROR([Wine] / [Meat], 0) > 0", [1, 0, 0, 1]),
        ("ROUND([Income [EUR]], 0)", [2, 3, -3, 3]),
        ("ROUND([@[Income '[EUR']]], 2)", [1.5, 2.5, -2.5, 2.68]),
        ("ISBLANK([Wine])", [0, 0, 1, 0]),
        ('[Wine] = ""', [0, 0, 1, 0]),
        ('[City] <> ""', [1, 1, 0, 1]),
        ('[City] = "BRNO"', [0, 1, 0, 0]),
        ("[City] <> «москва»", [1, 1, 1, 0]),
        ("OR([Wine] > 5, [Meat] > 2)", [1, 0, 1, 0]),
        ("AND([Wine] > 5, [Meat] > 2)", [1, 0, GAP, 0]),
        ('IF([Wine] > 0, [Wine], "")', [10, GAP, GAP, 4]),
        ('IF([Wine] > 5, "much", "little")', ["much", "little", "", "little"]),
        ('IFS([Meat] < 1, "none", [Meat] < 10, "some", TRUE, "much")', ["much", "none", "some", "some"]),
        ('SWITCH([City], "Praha", 1, "Brno", 2, 0)', [1, 2, 0, 0]),
        ('UPPER(LEFT([City], 2)) & "-" & [Meat]', ["PR-30", "BR-0", "-5", "МО-1"]),
        ("[Income [EUR]] * [Meat]", [45, 0, -12.5, 2.675]),
        ('LEFT([City], SEARCH("a", [City]) - 1)', ["Pr", "", "", ""]),
        ("RIGHT(TRIM([City]), LEN([Meat]) + 1)", ["aha", "no", "", "ва"]),
        ("MID([City], [Wine] - 1, 2)", ["", "", "", "ск"]),
        ('SUBSTITUTE([City], "a", "")', ["Prh", "brno ", "", "Москва"]),
        ('FIND("P", [City]) & FIND("B", [City])', ["1", "", "", ""]),
        ("YEAR([Born])", [2000, 1990, GAP, 1969]),
        ('DATEDIF([Born], TODAY(), "y")', [24, 33, GAP, 54]),
        ("TODAY() - [Born]", [8767, 12418, GAP, 19784]),
        ("[Born] + 1", ["2000-03-01", "1990-03-03", "", "1970-01-01"]),
        ('[Born] >= "02.03.1990"', [1, 1, GAP, 0]),
        ("[Answer] * 1", [3, 1, GAP, 2]),
        ('[Answer] = "Don\'t know"', [0, 0, 1, 0]),
    ],
)
def test_columns_are_worked_out_row_by_row(formula, expected):
    np.testing.assert_array_equal(values_of(formula), expected)
    settled = prepare(TABLE, [NewColumn("New", formula, today=TODAY)]).steps
    alone = prepare(TABLE.take([0]), settled).table.column("New")
    assert alone.texts([0]) == column_of(formula).texts([0])


@pytest.mark.parametrize(
    ("formula", "place", "words"),
    [
        ("[Wine] + [Maet]", "[Maet]", "Did you mean “Meat”"),
        ("[Wine] + * 2", "*", "not expected"),
        ("ROUND([Wine], 2", "2", "closing bracket"),
        ("[Wine] +", "+", "ends too soon"),
        ("1 + [Wine", "[Wine", "closing ]"),
        ('[City] = "Brno', '"Brno', "quotation"),
        ("1 + RUOND([Wine], 2)", "RUOND", "Did you mean ROUND"),
        ("[Wine] / SUM([Wine])", "SUM([Wine])", "within a row"),
        ("1 + LN([City])", "LN([City])", "“Praha”"),
        ("[Wine] < 200,000", "200,000", "200000"),
        ('[Born] > "1/2/2000"', '[Born] > "1/2/2000"', "two ways"),
        ("[Wine] > 1 AND [Meat] > 1", "AND", "before its tests"),
        ("[Wine] > 1 И [Meat] > 1", "И", "before its tests"),
        ("[Born] > 2000-01-31", "2000-01-31", "DATE("),
        ("[Born] > 1/2/2000", "1/2/2000", "DATE("),
        ("[Born] > 31.01.2000", "31.01.2000", "DATE("),
        ("IF(1 < [Wine] < 5, 1, 0)", "1 < [Wine] < 5", "two values at a time"),
        ("ОКРУГЛ([Wine] * 1,2)", "1,2", "one number or two"),
        ('__import__("os")', "__import__", "no function"),
    ],
)
def test_an_error_points_at_its_place(formula, place, words):
    with pytest.raises(StepError, match="step 1, at character") as raised:
        column_of(formula)
    fault = raised.value.cause
    assert formula[fault.start : fault.end] == place
    assert words in str(fault)


@pytest.mark.parametrize(
    "formula", ["1+" * 5000 + "1", "(" * 3000 + "1" + ")" * 3000, "-" * 3000 + "1", "1" + "%" * 3000]
)
def test_length_and_depth_have_limits(formula):
    with pytest.raises(FormulaError, match="at most"):
        read_formula(formula)


def test_a_long_sum_and_the_deepest_nesting_are_within_the_limits():
    assert values_of("+".join(["[Meat]"] * 1000))[0] == 30_000
    assert values_of("ABS(" * 64 + "[Meat]" + ")" * 64)[0] == 30


@pytest.mark.parametrize(
    "text",
    ['say "no"', "a]b", "[x]", "@home", "1;2,3", "a [b] c", "@[x]", "5'", "it's '#1", "[[x]]", "2024-01-31"],
)
def test_any_name_and_text_can_be_written(text):
    table = prepare(TABLE, [NewColumn(text, literal(text))]).table
    assert values_of(f"CONCAT({reference(text)}, 1)", table)[0] == f"{text}1"


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.name)
def test_every_function_runs_as_its_usage_shows(function):
    table = prepare(TABLE, [NewColumn("A", "[Wine]"), NewColumn("B", "[Meat]")]).table
    assert len(column_of(function.usage, table)) == 4


def test_the_first_run_stores_the_date_and_the_ranks():
    [step] = prepare(TABLE, [NewColumn("New", "YEAR(TODAY()) + [Answer]")]).steps
    assert step.today == datetime.date.today()
    assert prepare(TABLE.take([0]), [step]).table.column("New").numbers[0] == step.today.year + 3


def test_a_code_keeps_its_zeros_as_text():
    assert values_of("LEFT([Code], 2)", read_pasted("Code\tSum\n007\t1\n012\t2\n113\t3\n")) == [
        "00",
        "01",
        "11",
    ]


def test_arguments_that_would_fill_the_memory_are_refused(monkeypatch):
    monkeypatch.setattr("engine.prepare.formula.evaluate.MAX_FORMULA_BYTES", 1000)
    assert values_of(f"SUM({', '.join(['[Meat]'] * 99)})")[0] == 2970
    with pytest.raises(StepError, match="too much memory"):
        column_of(f"SUM({', '.join(['-[Meat]'] * 99)})")
