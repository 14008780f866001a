import msgspec
import numpy as np
import pandas as pd
import pytest

from engine.features.comparison import comparable
from engine.features.yes_no import YesNoInput
from engine.pipeline.scoring import reading_for, score
from engine.tables.read import read_table
from engine.tables.reading import Reading
from tests.samples import analysis_of, saved, table_of

ROWS = range(60)
TRAINING = pd.DataFrame(
    {
        "a": [n * 7 % 23 + 0.5 for n in ROWS],
        "price": [f"${n * 5 % 31 + 10}" for n in ROWS],
        "len": [f"{n * 3 % 41 + 20} mm" for n in ROWS],
        "sparse": [n + 0.5 if n % 3 == 0 else None for n in ROWS],
        "q": [99 if n % 10 == 0 else n * 3 % 5 + 1 for n in ROWS],
        "visits": [n * n % 101 for n in ROWS],
        "Uses chat": ["Chat" if n % 2 else None for n in ROWS],
    }
)


@pytest.fixture(scope="module")
def analysis():
    return analysis_of(TRAINING)


def scored(analysis, frame, folder):
    path = saved(frame, folder / "new.csv")
    table = read_table(path, reading_for(analysis.model, analysis.recipe, path, Reading()))
    return score(analysis.model, analysis.recipe, table)


@pytest.mark.parametrize(
    ("changes", "notes"),
    [
        ({}, []),
        ({"price": TRAINING.price.str.replace("$", "USD ")}, []),
        (
            {"price": TRAINING.price.str.replace("$", "€")},
            ["“price” has the currency € here, but had $ in training. The amounts are not converted."],
        ),
        (
            {"len": TRAINING.len.str.replace("mm", "cm")},
            ["“len” has the unit cm here, but had mm in training. The numbers are not converted."],
        ),
        (
            {"a": [3.5] + [None] * 59},
            ["“a” is blank in 98% of the rows; those were matched by their other inputs."],
        ),
    ],
)
def test_what_changed_since_training_is_named(analysis, tmp_path, changes, notes):
    assert list(map(str, scored(analysis, TRAINING.assign(**changes), tmp_path).notes)) == notes


@pytest.mark.parametrize("rows", [[0], [0, 2], [1, 3], [0, 1], [9, 10, 11]])
def test_a_few_rows_are_read_as_they_were_in_training(analysis, tmp_path, rows):
    table = scored(analysis, TRAINING.iloc[rows], tmp_path).table
    for column in analysis.table.columns:
        np.testing.assert_array_equal(table.column(column.name).numbers, column.numbers[rows])


def test_a_yes_no_network_reads_one_rows_tick_or_blank(analysis):
    coded = YesNoInput.of(analysis.table.column("Uses chat"))
    for row, answer in ((0, 0), (1, 1)):
        column = table_of(TRAINING.iloc[[row]]).column("Uses chat")
        assert coded.coder(column)(np.arange(1)).tolist() == [[answer]]


def test_a_number_that_was_real_in_training_is_no_code(analysis, tmp_path):
    frame = TRAINING.iloc[:6].assign(visits=[1, 2, 3, 1, 99, 99])
    assert scored(analysis, frame, tmp_path).table.column("visits").numbers[-1] == 99


def test_a_model_of_format_1_reads_values_as_version_0_1_did(analysis):
    old = msgspec.structs.replace(analysis.model.network.coding.inputs[0], notation=None)
    table = table_of(pd.DataFrame({"a": ["1.5", "<0.5", "2k", "3"], "b": [1, 2, 3, 5]}))
    np.testing.assert_array_equal(comparable(table, [old]).column("a").numbers, [1.5, np.nan, np.nan, 3])


def test_one_giant_in_a_long_tail_is_no_other_unit(tmp_path):
    sizes = pd.DataFrame({"staff": [round(1.15**n, 1) for n in ROWS], "age": [n * 7 % 31 for n in ROWS]})
    analysis = analysis_of(sizes)
    assert not scored(analysis, sizes.assign(staff=[*sizes.staff[1:], 50_000]), tmp_path).notes
    [note] = scored(analysis, sizes.assign(staff=sizes.staff * 1000), tmp_path).notes
    assert note.endswith("Check its unit.")
