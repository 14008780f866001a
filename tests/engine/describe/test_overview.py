import pandas as pd
import pytest

from engine.clusters.profiles import Membership, profile_of
from engine.clusters.verdict import Assessment
from engine.describe.briefing.amounts import chosen_amount, find_amounts
from engine.describe.briefing.cards import cluster_card, typical_members
from engine.describe.briefing.headlines import headlines
from engine.describe.briefing.overview import overview_of
from engine.describe.findings import findings_of
from engine.output.project_file import open_model, open_project, save_project, save_without_rows
from engine.pipeline.project import Project
from tests.samples import table_of
from tests.shop import briefed, named_shop, shop, texts_of

ASSESSED = Assessment(0.5, 0.9, (0.85, 0.5, 1))


def test_the_headlines_need_no_arithmetic():
    analysis = named_shop()
    assert headlines(analysis, findings_of(analysis)) == [
        "20% of the rows, “Young”, bring 80% of Spend, and their rate of Left is 70% against 25% overall.",
        "They hold 56% of all cases of Left.",
        "Left is lowest in “Thrifty”: 10%.",
        "Left varies most with Age: 70% for “22 or lower”, against 0% for “40 to 41”.",
    ]


def test_without_an_amount_the_highest_rate_is_named_in_full():
    analysis = briefed(named_shop(), amount=())
    assert headlines(analysis, findings_of(analysis))[0] == (
        "Left is highest in “Young”: 70% against 25% overall. That is 56% of all cases, in 20% of the rows."
    )


def test_each_cluster_has_its_size_amount_rate_firmness_and_traits():
    analysis = named_shop()
    grid = overview_of(analysis, findings_of(analysis), ASSESSED).grid
    assert grid.header[:5] == ["Cluster", "Rows", "Share of Spend", "Rate of Left", "Firmness"]
    assert [row[:5] for row in texts_of(grid)] == [
        ["1  Thrifty", "50% 50", "5.0%", "10% vs 25%", "Firm 85%"],
        ["2  Seniors", "30% 30", "15%", "20% vs 25%", "Shaky 50%"],
        ["3  Young", "20% 20", "80%", "70% vs 25%", "Firm 100%"],
    ]
    assert texts_of(grid)[2][5:] == ["High Spend 400 vs 29.5", "Low Age 20 vs 45", "Card: no 100% vs 70%"]
    size, amount, rate = grid.rows[1][1:4]
    assert (size.bar, amount.bar, amount.mark) == pytest.approx((30 / 80, 15 / 80, 30 / 80))
    assert (rate.bar, rate.mark) == pytest.approx((20 / 70, 25 / 70))
    (age,) = (entry for entry in grid.rows[2][5:] if "Age" in entry.text)
    assert (age.bar, age.mark) == pytest.approx((20 / 70, 45 / 70))


def test_the_amount_is_the_users_choice_or_none():
    findings = findings_of(shop())
    assert [amount.columns for amount in findings.amounts] == [("Spend",), ("Age",)]
    by_age = overview_of(briefed(shop(), amount=("Age",)), findings, None).grid
    assert [row[2] for row in texts_of(by_age)] == ["44%", "47%", "8.9%"]
    assert overview_of(briefed(shop(), amount=()), findings, None).grid.header[2] == "Rate of Left"


def test_a_target_of_many_classes_shows_the_leading_one_and_an_amount_its_mean():
    by_region, by_age = (
        overview_of(shop(name), findings_of(shop(name)), None).grid for name in ("Region", "Age")
    )
    assert [texts_of(by_region)[at][3] for at in (0, 2)] == ["North 80%", "West 100%"]
    assert [row[3] for row in texts_of(by_age)] == ["40 vs 45", "70 vs 45", "20 vs 45"]


@pytest.mark.parametrize(
    ("columns", "suggested"),
    [
        (["Income", "Total spend", "Age"], ("Total spend",)),
        (["Income", "MntWines", "MntFruits", "MntFish"], ("MntWines", "MntFruits", "MntFish")),
        (["Spending Score", "Annual Income"], ("Annual Income",)),
        (["Возраст", "Сумма покупок"], ("Сумма покупок",)),
        (["Věk", "Tržby"], ("Tržby",)),
        (["Petal length", "Average sales"], None),
    ],
)
def test_the_suggested_amount_is_one_that_adds_up(columns, suggested):
    table = table_of(pd.DataFrame({name: [1.5, 2.5, 6.0] for name in columns}))
    membership = Membership(pd.Series([0, 0, 1]).to_numpy(), 2)
    amount = chosen_amount(find_amounts([profile_of(column, membership) for column in table.columns]), None)
    assert (amount and amount.columns) == suggested
    assert amount is None or amount.shares.tolist() == pytest.approx([0.4, 0.6])


def test_an_amount_that_is_mostly_one_rows_is_offered_but_not_suggested():
    table = table_of(pd.DataFrame({"Revenue": [*range(10, 29), 9_000_000], "Income": range(100, 120)}))
    membership = Membership(pd.Series([0, 1] * 10).to_numpy(), 2)
    amounts = find_amounts([profile_of(column, membership) for column in table.columns])
    assert len(amounts) == 2 and chosen_amount(amounts, None).columns == ("Income",)


def test_typical_members_go_by_their_name():
    findings = findings_of(shop())
    (grid,) = typical_members(shop(), findings, 2, [findings.naming])
    assert grid.header[:2] == ["Typical members", "Spend"]
    for member, *_ in grid.rows:
        position = int(member.aside.removeprefix("Row ")) - 2
        assert member.text == shop().table.column("Customer").texts([position])[0] and member.text[-2] in "IJ"


def test_notes_and_choices_are_kept_through_edits_and_the_file_but_not_handed_on(tmp_path):
    analysis = briefed(shop(), amount=("Age",), title="Q3", notes="Mine", information=("Region",))
    noted = analysis.with_edit(analysis.model.partition.noted(1, " Call Ann\nfirst ").noted(2, "Big"))
    assert [block.text for block in cluster_card(noted, 1, None)][1] == "Call Ann\nfirst"
    save_project(Project.of(noted.with_edit(noted.model.partition.merged([1, 2]))), tmp_path / "a.somw")
    opened = open_project(tmp_path / "a.somw").analysis
    assert {cluster.note for cluster in opened.model.clusters} == {"", "Call Ann\nfirst\nBig"}
    assert (opened.briefing, opened.ranking) == (analysis.briefing, analysis.ranking)
    save_without_rows(opened, tmp_path / "model.somw")
    assert not any(cluster.note for cluster in open_model(tmp_path / "model.somw").model.clusters)
