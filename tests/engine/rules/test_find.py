import numpy as np
import pandas as pd
import pytest

from engine.clusters.profiles import Membership
from engine.describe.rules import agreement_text, main_rule_text, rule_lines, rule_notes, rule_text
from engine.rules.find import find_rules
from engine.rules.sql import as_sql
from tests.samples import table_of


def texts(rules):
    return [[rule_text(rule) for rule in found.rules] for found in rules.clusters]


def test_figures_count_members_and_strangers(rules_for):
    income = [*np.linspace(21_300, 43_100, 60), *np.linspace(57_200, 88_400, 40)]
    labels = np.repeat([0, 1], [60, 40])
    income[11:14] = [income[10]] * 3
    income[80:83] = [income[79]] * 3
    labels[[11, 80]] = 1, 0
    labels[99] = -1
    _, rules = rules_for({"Income": income, "Same": 1}, labels)
    assert rule_lines(rules.clusters[0]) == [("Income < 50,000", "59", "98%", "98%")]
    assert rule_lines(rules.clusters[1]) == [("Income ≥ 50,000", "38", "97%", "97%")]
    assert rules.agreement == 97 / 99
    assert agreement_text(rules) == "The rules give the right cluster to 98.0% of the rows (97 of 99)."
    assert main_rule_text(rules.clusters[1]) == (
        "Main rule: Income ≥ 50,000. It catches 97% of the cluster, and is right for 97% of the rows that "
        "meet it."
    )


def test_alternatives_lose_the_conditions_that_only_part_them(rules_for):
    plan, flag = np.tile(["a", "a", "b", "c"], 30), np.repeat([0, 0, 1], 40)
    _, rules = rules_for({"Plan": plan, "Complain": flag}, ((plan == "a") | (flag == 1)).astype(int))
    assert texts(rules)[0] == ["Plan is not “a” and Complain = 0"]
    assert rule_lines(rules.clusters[1]) == [
        ("Plan is “a”", "60", "75%", "100%"),
        ("Complain = 1", "40", "50%", "100%"),
        ("Any of these", "80", "100%", "100%"),
    ]


def test_ranges_years_and_gaps_read_as_words(rules_for):
    years = [*range(1950, 1995)] * 2
    labels = [*np.digitize(years, [1965, 1978]), *[2] * 10]
    _, rules = rules_for({"Year": [*years, *["?"] * 10], "Same": 1}, labels)
    assert texts(rules) == [["Year < 1965"], ["1965 ≤ Year < 1978"], ["Year ≥ 1978 (or missing)"]]


def test_a_set_of_categories_is_one_condition(rules_for):
    towns = np.tile(list("abcdefg"), 20)
    _, rules = rules_for({"Town": towns, "Same": 1}, np.isin(towns, ["b", "e", "f"]).astype(int))
    assert texts(rules) == [["Town is not “b”, “e” or “f”"], ["Town is “b”, “e” or “f”"]]


def test_ordered_answers_are_cut_along_their_scale():
    scale = ["Never", "Rarely", "Sometimes", "Often", "Always"]
    column = table_of(pd.DataFrame({"Visits": [*scale, "Don't know"] * 9, "Same": 1})).columns[0]
    rules = find_rules([column.ordered(scale)], Membership(np.tile([0, 0, 1, 1, 1, 0], 9), 2))
    assert texts(rules) == [
        ["Visits is “Never” or “Rarely” (or missing)"],
        ["Visits is from “Sometimes” to “Always”"],
    ]
    assert """"Visits" IN ('Don''t know', 'Never', 'Rarely')""" in as_sql(rules, "ab")


def test_a_tiny_cluster_in_a_long_table_gets_its_rule(rules_for):
    spend = np.append(np.random.default_rng(0).uniform(0, 400, 20_000).round(2), [1500, 1700, 2600])
    _, rules = rules_for({"Spend": spend, "Same": 1}, (spend > 1000).astype(int))
    assert texts(rules) == [["Spend < 1,000"], ["Spend ≥ 1,000"]]


def test_percentages_are_shown_so_and_explained(rules_for):
    _, rules = rules_for({"Rate": ["12%", "14%", "66%", "71%"] * 5, "Same": 1}, [0, 0, 1, 1] * 5)
    assert texts(rules) == [["Rate < 50%"], ["Rate ≥ 50%"]]
    assert rule_notes(rules) == ["For the SQL, load “Rate” as plain numbers: “12%” must become 0.12."]


def test_one_cluster_and_a_cluster_without_a_rule(rules_for):
    assert texts(rules_for({"a": [1, 5, 2, 7], "b": 1}, [0, 0, 0, 0])[1]) == [["Every row"]]
    _, rules = rules_for({"a": [1] * 20, "b": 1}, [0] * 15 + [1] * 5)
    assert main_rule_text(rules.clusters[1]) == "No short rule tells it from the other clusters."
    assert rules.agreement == 0.75


@pytest.mark.parametrize("seed", range(3))
def test_rules_stay_few_and_short_where_no_rule_fits(rules_for, seed):
    values = np.random.default_rng(seed).normal(size=(1500, 10)).round(2)
    labels = np.column_stack([values[:, :5].sum(axis=1), values[:, 5:].sum(axis=1), np.ones(1500)]).argmax(1)
    _, rules = rules_for({f"x{index}": column for index, column in enumerate(values.T)}, labels)
    found = [rule for cluster in rules.clusters for rule in cluster.rules]
    assert len(found) <= 12 and max(len(rule.conditions) for rule in found) <= 4
    assert sum(cluster.picked for cluster in rules.clusters) == 1500
