import numpy as np
import pandas as pd
import pytest

from engine.clusters.profiles import Membership, profile_of
from engine.describe.findings import findings_of, selection_profile
from engine.describe.profile_grid import profile_lines, tint
from tests.samples import table_of
from tests.shop import shop


@pytest.fixture(scope="module")
def lines():
    return {line.label: line for line in findings_of(shop()).profiles}


def texts(line):
    return [f"{entry.text} {entry.aside}".strip() for entry in line.entries]


def test_the_target_leads_and_identifiers_have_no_profile(lines):
    assert next(iter(lines)) == "Left: yes"
    assert {line.name for line in lines.values()} == {"Left", "Spend", "Age", "Card", "Region", "Opinion"}


def test_a_number_shows_its_mean_and_then_its_spread(lines):
    assert texts(lines["Age, mean"]) == ["40 ± 1.43", "70 ± 1.44", "20 ± 1.45", "45 ± 18.2"]
    assert [entry.effect for entry in lines["Age, mean"].entries[1:]] == pytest.approx([1, -1, None])


def test_a_line_holds_one_answer_so_the_best_and_the_worst_differ_in_colour(lines):
    left = lines["Left: yes"]
    assert texts(left) == ["10%", "20%", "70%", "25%"]
    assert [entry.effect for entry in left.entries[:3]] == pytest.approx([-0.3, 0.2 - 19 / 70, 0.7 - 11 / 80])
    assert (tint(-0.3)[0], tint(0.5)) == ("#0072b2", ("#d55e00", 0.21))
    assert texts(lines["Card: yes"]) == ["0%", "100%", "0%", "30%"]
    assert texts(lines["Region: South"]) == ["20%", "50%", "0%", "25%"]


def test_ordered_answers_are_one_scale(lines):
    opinion = lines["Opinion: Agree or higher"]
    assert texts(opinion) == ["0%", "40%", "100%", "32%"]
    assert opinion.entries[0].bars.tolist() == [0.5, 0.5, 0, 0, 0]
    assert opinion.entries[2].details.splitlines()[3:5] == ["50%  Agree", "50%  Strongly agree"]


def test_any_cells_are_profiled_against_the_rest():
    cells = np.flatnonzero(shop().model.partition.of_cell != 1).tolist()
    found, sizes = selection_profile(shop(), cells)
    by_label = {line.label: line for line in found}
    assert sizes.tolist() == [70, 30]
    assert texts(by_label["Left: yes"]) == ["27%", "20%", "25%"]
    assert [entry.value for entry in by_label["Age, mean"].entries] == pytest.approx([2400 / 70, 70, 45])


def test_an_answer_that_only_repeats_an_earlier_columns_has_no_line():
    frame = pd.DataFrame(
        {
            "Internet": ["Without"] * 6 + ["DSL"] * 6 + ["Fibre"] * 6,
            "Backup": ["No internet"] * 6 + ["Daily", "Weekly"] * 6,
        }
    )
    membership = Membership(np.repeat([0, 1], 9), 2)
    lines = profile_lines([("input", profile_of(column, membership)) for column in table_of(frame).columns])
    assert {line.measure for line in lines if line.name == "Backup"} == {"Daily", "Weekly"}
    assert sum(line.name == "Internet" for line in lines) == 3
