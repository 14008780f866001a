import msgspec
import numpy as np
import pandas as pd
import pytest

from engine.core.errors import UserError
from engine.prepare import ready_made
from engine.prepare.chosen_rows import leave_out
from engine.prepare.offer import offer_grouping
from engine.prepare.run import prepare
from engine.prepare.steps import Filter, Group, Merge, NewColumn, Rename, Step, Summary
from engine.tables.read import read_pasted
from tests.order_lines import AGREEMENT, order_lines, survey
from tests.samples import customers, frame_of, table_of

RFM = Group(("Customer",), "Day", "Sum", "Invoice", "Category")
AWKWARD = read_pasted(
    "Customer\tDay\tSum\tInvoice\tCategory\tCity\n"
    "Ann\t2024-01-01 23:00\t100\tA1\tTea\t\n"
    "Bob\t2024-01-05 10:00\t0.3\tA2\tTea\tBrno\n"
    "ann \t2024-01-10 01:00\t-100\tA3\tTea\tPraha\n"
    "Ann\t\t50\t\tCake\tPraha\n"
    "\t2024-01-20 00:30\t7\tA4\tCake\tBrno\n"
    "Bob\t2024-01-05 10:00\t-0.1\tA2\tTea\tBrno\n"
    "Bob\t2024-01-05 10:00\t-0.2\tA2\tTea\tBrno\n"
    "Cid\t\t\tA2\tCake\tBrno\n"
)


def test_the_steps_are_stored_under_their_documented_keys():
    written = [
        {"step": "column", "name": "Spend", "formula": "[Wine] + [Meat]"},
        {"step": "filter", "formula": "[Income] < 200000", "label": True},
        {
            "step": "group",
            "by": ["Customer"],
            "date": "Day",
            "amount": "Sum",
            "order": "No",
            "shares": "Kind",
        },
    ]
    steps = msgspec.convert(written, list[Step])
    assert msgspec.json.decode(msgspec.json.encode(steps)) == written


def test_grouping_agrees_with_pandas():
    lines = order_lines().sample(frac=1, random_state=0)
    statistics = ("sum", "mean", "min", "max", "count")
    step = msgspec.structs.replace(RFM, summaries=tuple(Summary("Pieces", name) for name in statistics))
    ours = frame_of(prepare(table_of(lines), [step]).table).set_index("Customer")
    groups = lines.groupby("Customer", sort=False)
    spend = lines.pivot_table("Sum", "Customer", "Category", "sum", fill_value=0)
    expected = pd.DataFrame(
        {
            "Recency": (lines.Day.max() - groups.Day.max()).dt.days,
            "Frequency": groups.Invoice.nunique(),
            "Monetary": groups.Sum.sum(),
            "Mean order": groups.Sum.sum() / groups.Invoice.nunique(),
            "Tenure": (lines.Day.max() - groups.Day.min()).dt.days,
            "Tea share": spend.Tea / spend.sum(axis=1),
            **{f"Pieces {name}": groups.Pieces.agg(name) for name in statistics},
        }
    ).loc[lines.Customer.unique()]
    assert list(ours.index) == list(expected.index)
    np.testing.assert_allclose(ours[expected.columns], expected, atol=1e-6)
    assert (ours.City == groups.City.first()).all()
    assert "Pieces" not in ours


def test_returns_gaps_and_missing_keys_have_their_stated_fate():
    prepared = prepare(AWKWARD, [RFM])
    rows = frame_of(prepared.table)
    assert rows.Customer.tolist() == ["Ann", "Bob", "Cid"]
    assert rows.City.tolist() == ["Praha", "Brno", "Brno"]
    np.testing.assert_array_equal(
        rows[["Recency", "Frequency", "Monetary", "Tenure", "Cake share"]],
        [[10, 3, 50, 19, 1], [15, 1, 0, 15, np.nan], [np.nan, 1, np.nan, np.nan, np.nan]],
    )
    assert prepared.lines.rows.tolist() == [0, 1, 0, 0, -1, 1, 1, 2]
    assert prepared.table.row_numbers.tolist() == [2, 3, 9]
    notes = " ".join(map(str, prepared.notes))
    assert "1 line has no “Customer”" in notes
    assert "3 lines have a negative amount" in notes


@pytest.mark.parametrize(
    ("keys", "frequencies"),
    [
        (["C1", "C10", "C1", "NA"], [2, 1]),
        (["C01", "C1", "C01"], [2, 1]),
        (["C09", "C100", "C09", "C0100"], [2, 1, 1]),
        (["C0000000000000001", "C00000000000000012", "C0000000000000001"], [2, 1]),
        (["C5", "C99999999999", "C5"], [2, 1]),
        (["C01", "c01", "D01"], [2, 1]),
        (["1.5", "1", "1.5"], [2, 1]),
        (["90071992547409931", "90071992547409932", "90071992547409931"], [2, 1]),
        (["Юля", "юля", "Ян"], [2, 1]),
    ],
)
def test_which_keys_are_one_customer(keys, frequencies):
    table = table_of(pd.DataFrame({"Customer": keys, "Sum": 1}))
    assert prepare(table, [Group(("Customer",))]).table.column("Frequency").numbers.tolist() == frequencies


def test_only_the_key_is_required_and_it_may_be_several_columns():
    step = Group(("Customer", "Category"), summaries=(Summary("City", "commonest"), Summary("Day", "max")))
    rows = frame_of(prepare(AWKWARD, [step]).table)
    assert rows.Frequency.tolist() == [2, 3, 1, 1]
    assert rows["City commonest"].tolist() == ["Praha", "Brno", "Praha", "Brno"]
    assert rows["Day max"][0] == "2024-01-10 01:00:00"


def test_a_later_file_gets_the_same_columns():
    lines = order_lines()
    first = prepare(table_of(lines), [RFM])
    later = lines[lines.Category != "Tea"].copy()
    later.loc[later.index[0], "City"] = "Moved"
    again = prepare(table_of(later), first.steps).table
    assert [column.name for column in again.columns] == [column.name for column in first.table.columns]
    assert not again.column("Tea share").numbers.any()


def test_a_filter_before_grouping_keeps_lines_out_of_the_figures():
    prepared = prepare(AWKWARD, [Filter("[Sum] > 0"), RFM, Filter("[Monetary] > 1")])
    np.testing.assert_array_equal(prepared.table.column("Monetary").numbers, [150, 0.3, np.nan])
    assert prepared.table.is_data.tolist() == [True, False, True]
    assert prepared.needs == {
        "Sum": "number",
        **{name: AWKWARD.column(name).kind for name in ("Day", "Category")},
        "Customer": None,
        "Invoice": None,
    }


def test_a_row_gets_a_cluster_only_if_every_filter_that_it_fails_says_so():
    table = prepare(AWKWARD, [Filter("[Sum] < 60"), Filter("ABS([Sum]) < 10", label=True)]).table
    assert table.is_data[:4].tolist() == [False, True, False, False]
    assert table.is_placeable[:4].tolist() == [False, True, True, True]


def test_merged_answers_keep_their_order():
    table = prepare(table_of(survey()[1]), [Merge("Price matters", AGREEMENT[3:], "Yes")]).table
    assert table.column("Price matters").order == (*AGREEMENT[:3], "Yes")


def test_rename_and_merge():
    steps = [
        Rename("category", "Kind"),
        Merge("Kind", ("tea", "Cake"), "Food"),
        NewColumn("N", "LEN([Kind])"),
    ]
    prepared = prepare(AWKWARD, steps)
    assert prepared.table.column("Kind").categories.levels == ("Food",)
    assert list(prepared.needs) == ["Category"]


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (Group(("Client",)), "has no column “Client”"),
        (Group(("Customer",), date="City"), "“City” does not hold dates"),
        (Group(("Customer",), amount="City"), "“City” does not hold numbers"),
        (Rename("City", "sum"), "already"),
        (Filter("[City]"), "true or false"),
    ],
)
def test_a_wrong_step_is_explained(step, words):
    with pytest.raises(UserError, match=words):
        prepare(AWKWARD, [step])


@pytest.mark.parametrize("dropped", [[], ["id"]])
def test_picked_rows_are_found_wherever_they_stand_and_are_not_spelt_out(dropped):
    frame = customers().drop(columns=dropped)
    step = leave_out(table_of(frame), np.array([3, 7]))
    assert np.flatnonzero(~prepare(table_of(frame[::-1]), [step]).table.is_data).tolist() == [292, 296]
    assert prepare(table_of(customers(seed=1).drop(columns=dropped)), [step]).table.is_data.all()
    assert b"C0-" not in msgspec.json.encode(step)


@pytest.mark.parametrize(
    ("name", "test", "typed", "kept"),
    [
        ("Sum", ">=", "0,3", [0, 1, 3, 4, 7]),
        ("Day", "=", "5.1.2024", [1, 5, 6]),
        ("City", "=", "praha", [2, 3]),
        ("City", "lacks", "RN", [0, 2, 3]),
        ("City", "blank", "", [0]),
    ],
)
def test_filters_from_a_column_a_test_and_a_value(name, test, typed, kept):
    formula = ready_made.filter_formula(AWKWARD.column(name), test, typed)
    assert np.flatnonzero(prepare(AWKWARD, [Filter(formula)]).table.is_data).tolist() == kept


def test_months_and_weekdays_are_named():
    steps = [
        NewColumn("M", ready_made.month_formula("Day")),
        NewColumn("W", ready_made.weekday_formula("Day")),
    ]
    assert frame_of(prepare(AWKWARD, steps).table).loc[0, ["M", "W"]].tolist() == ["January", "Monday"]


@pytest.mark.parametrize(
    "names",
    [
        ("Invoice", "Day", "Customer", "Sum"),
        ("№ чека", "Дата", "Код клиента", "Сумма, руб."),
        ("Číslo objednávky", "Datum", "Zákazník", "Částka"),
        ("order_id", "ts", "household_id", "revenue"),
    ],
)
def test_grouping_is_offered_for_order_lines(names):
    lines = order_lines().rename(columns=dict(zip(("Invoice", "Day", "Customer", "Sum"), names, strict=True)))
    offer = offer_grouping(table_of(lines))
    assert offer.steps == (Group((names[2],), names[1], names[3], names[0], "Category"),)
    assert offer.customers == 150


@pytest.mark.parametrize(
    ("decoy", "amount"),
    [
        ("Сумма НДС", "Сумма без НДС"),
        ("Сумма скидки", "Сумма с учетом скидки"),
        ("Стоимость доставки", "Итого"),
        ("DPH celkem", "Celkem vč. DPH"),
        ("total_items", "total_after_discount"),
        ("Tax amount", "Total incl. tax and shipping"),
        ("Množství", "Netto"),
    ],
)
def test_the_offer_takes_the_amount_and_not_what_stands_beside_it(decoy, amount):
    lines = order_lines().drop(columns="Pieces").rename(columns={"Sum": amount})
    lines.insert(0, decoy, lines[amount] / 5)
    assert offer_grouping(table_of(lines)).steps[-1].amount == amount


@pytest.mark.parametrize("key", ["Телефон", "Firma", "IČO"])
def test_a_phone_or_a_firm_stands_for_the_customer(key):
    assert offer_grouping(table_of(order_lines().rename(columns={"Customer": key}))).key == key


@pytest.mark.parametrize("key", ["Карта", "Покупатель", "Карта лояльности", "Karta", "Организация"])
def test_a_customer_may_be_a_number_under_an_inflected_name(key):
    lines = order_lines().assign(Customer=lambda lines: lines.Customer.factorize()[0] * 37)
    assert offer_grouping(table_of(lines.rename(columns={"Customer": key}))).key == key


@pytest.mark.parametrize("sign", [1, -1])
def test_returns_that_a_column_names_are_subtracted_once(sign):
    lines = order_lines()
    back = lines.index % 9 == 0
    net = lines.Sum.where(~back, -lines.Sum).groupby(lines.Customer, sort=False).sum()
    lines["Вид операции"] = np.where(back, "Возврат", "Продажа")
    table = table_of(lines.assign(Sum=lines.Sum.where(~back, sign * lines.Sum)))
    np.testing.assert_allclose(
        prepare(table, offer_grouping(table).steps).table.column("Monetary").numbers, net
    )


def test_the_offer_multiplies_price_by_quantity():
    lines = order_lines().rename(columns={"Sum": "UnitPrice", "Pieces": "Quantity"})
    making, grouping = offer_grouping(table_of(lines)).steps
    assert (making.formula, grouping.amount) == ("[UnitPrice] * [Quantity]", making.name)


def test_nothing_is_offered_for_a_table_of_customers():
    people = order_lines().drop_duplicates("Customer").drop(columns="Invoice")
    people["Agent ID"] = np.arange(len(people)) % 15 + 100
    assert offer_grouping(table_of(people)) is None
    assert offer_grouping(table_of(people.rename(columns={"Customer": "ID"}))) is None
    assert (
        offer_grouping(table_of(order_lines().assign(Customer=0, Customers=lambda f: f.index % 40))) is None
    )


def test_a_time_of_day_is_filtered_as_it_is_typed():
    table = read_pasted("Time\tSum\n09:15:00\t1\n12:00:00\t2\n18:40:10\t3\n")
    formula = ready_made.filter_formula(table.column("Time"), ">=", "12:00")
    assert formula == '[Time] >= "12:00"'
    assert prepare(table, [Filter(formula)]).table.is_data.tolist() == [False, True, True]
