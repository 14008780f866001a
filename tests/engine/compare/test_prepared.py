"""Comparing, matching and rules where an analysis has its own prepared table."""

import numpy as np
import pandas as pd
import pytest

from engine.clusters.settings import Clustering
from engine.compare.analyses import cross
from engine.compare.drift import drifted_inputs
from engine.compare.identifiers import suggest_identifier
from engine.compare.movement import who_moved
from engine.describe.comparing.analyses import setting_differences
from engine.describe.comparing.movement import drift_grid
from engine.describe.rules import rule_notes, rule_text, rules_of
from engine.pipeline.scoring import score
from engine.prepare.steps import Filter, Group, NewColumn
from tests.samples import analysis_of, table_of

TWO, BY_CUSTOMER = Clustering(count=2), Group(("Customer",), amount="Sum")


def purchases():
    """Sixty customers with two small purchases each, and twenty with three large ones."""
    customers = np.append(np.repeat(np.arange(60), 2), np.repeat(np.arange(60, 80), 3)) + 1001
    sums = np.where(customers > 1060, 900, 20) + np.random.default_rng(0).uniform(0, 9, 180).round(2)
    return pd.DataFrame({"Customer": customers, "Sum": sums})


@pytest.fixture(scope="module")
def grouped():
    return analysis_of(purchases(), prepare=(BY_CUSTOMER,), clustering=TWO)


def scoring_of(analysis, frame):
    return score(analysis.model, analysis.recipe, table_of(frame))


def test_customers_are_counted_where_both_analyses_have_them(grouped):
    fewer = analysis_of(purchases(), prepare=(Filter("[Customer] > 1010"), BY_CUSTOMER), clustering=TWO)
    crossing = cross(grouped, fewer)
    assert crossing.counts.tolist() == [[50, 0, 10], [0, 20, 0], [0, 0, 0]] and not crossing.of_lines
    assert cross(fewer, grouped).counts.tolist() == crossing.counts.T.tolist()
    assert {"Step 1", "Step 2"} <= {line[0] for line in setting_differences(grouped, fewer)}


def test_lines_are_counted_where_only_one_analysis_groups_them(grouped):
    crossing = cross(grouped, analysis_of(purchases(), clustering=TWO))
    assert crossing.shared.tolist() == [[120, 0], [0, 60]] and crossing.of_lines


def test_grouped_customers_move_by_their_key(grouped):
    later = pd.concat([purchases()[2:], pd.DataFrame({"Customer": [1002] * 2, "Sum": 1300})])
    scoring = scoring_of(grouped, later)
    movement = who_moved(grouped, scoring, suggest_identifier(grouped, scoring.table))
    assert movement.counts[:2].tolist() == [[58, 1, 0, 1], [0, 20, 0, 0]]


def test_repeats_that_a_filter_leaves_out_do_no_harm():
    year = purchases().drop_duplicates("Customer")
    both = pd.concat([year.assign(Year=2025), year.assign(Year=2026)])
    analysis = analysis_of(both, prepare=(Filter("[Year] = 2026"),), clustering=TWO)
    movement = who_moved(analysis, scoring_of(analysis, both), "Customer")
    assert (movement.stayed, movement.counts.sum(), movement.unnamed) == (80, 80, (0, 0))
    assert rules_of(analysis).agreement == 1


def test_rules_read_the_prepared_columns_and_say_so():
    steps = (NewColumn("Net", "[Sum] / 2", replaces="Sum"),)
    rules = rules_of(analysis_of(purchases(), prepare=steps, clustering=TWO))
    assert rule_text(rules.clusters[1].rules[0]).startswith("Net ≥ ")
    assert rule_notes(rules)[0].startswith("The rules are for the prepared table")


def test_ordered_answers_drift_by_their_shares():
    answers = ["Strongly disagree", "Disagree", "Agree", "Strongly agree"]
    frame = pd.DataFrame({"Q": answers * 100, "Age": np.tile([20, 30, 45, 50, 60], 80)})
    analysis = analysis_of(frame, clustering=TWO)
    scoring = scoring_of(analysis, frame.assign(Q=["Agree", "Agree", "Agree", "Disagree"] * 100))
    assert analysis.table.column("Q").order
    assert drift_grid(drifted_inputs(analysis, scoring))[1:] == [["Q", "Share of “Agree”", "25%", "75%"]]
