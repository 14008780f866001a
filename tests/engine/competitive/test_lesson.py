from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine.core.errors import UserError
from engine.pipeline.lessons import example_lesson, lesson_of, with_rows, with_weights
from engine.pipeline.recipe import Network
from engine.tables.read import read_pasted
from tests.samples import BASKETS, analysis_of, customers, names_of


def table_of_winners(lesson):
    rows = np.array(["".join(f"{value:.0f}" for value in row) for row in lesson.rows.values])
    assert len(set(rows)) == 16
    return [" ".join(sorted(rows[lesson.winners() == neuron])) for neuron in (0, 1)]


def test_the_maxnet_example_before_and_after_learning():
    step = example_lesson("maxnet").present(0, learning=True)
    assert table_of_winners(step.before) == ["0001 0011 1001 1011", "0100 0110 1100 1110"]
    assert (step.outputs.tolist(), step.winner) == (pytest.approx([0.4, 0.5]), 1)
    assert step.after.neurons.values.ravel() == pytest.approx([0.2, 0.2, 0.3, 0.3, 0.35, 0.4, 0.15, 0.1])
    assert table_of_winners(step.after) == ["0001 0010 0011 0111 1001 1011", "0100 0110 1000 1100 1101 1110"]


def test_the_hamming_example():
    step = example_lesson("hamming").present(0, learning=True)
    assert (step.outputs.tolist(), step.rounds[0].tolist(), step.winner) == ([-4, -3, -2], [1, 2, 3], 2)
    assert step.after is step.before


@pytest.mark.parametrize(("conscience", "won"), [(False, [0, 0, 12]), (True, [4, 4, 4])])
def test_the_far_start_is_cured_by_a_conscience(conscience, won):
    lesson = replace(example_lesson("layer"), conscience=conscience)
    for position in range(12):
        lesson = lesson.present(position, learning=True).after
    assert sorted(np.bincount(lesson.winners(), minlength=3)) == won


@pytest.mark.parametrize("kind", ["maxnet", "hamming", "layer"])
def test_a_trained_network_gives_its_rows_the_same_winners(kind):
    if kind == "layer":
        analysis = analysis_of(customers(), network=Network(kind))
    else:
        frame = pd.read_csv(BASKETS)
        frame.iloc[::7, 3] = None
        analysis = analysis_of(frame, "Shopper", network=Network(kind))
    lesson = lesson_of(analysis, names_of(analysis))
    tied = analysis.placement.flags == 2
    assert lesson.winners().tolist() == np.where(tied, -1, analysis.placement.cells).tolist()
    assert [lesson.present(row, learning=False).winner for row in range(20)] == lesson.winners()[:20].tolist()


def test_loaded_columns_are_matched_by_name_and_the_rest_is_fitted():
    lesson = with_rows(example_lesson("layer"), read_pasted("x2;note;x1\n0,5;a;7\n1,5;b;8\n"))
    assert lesson.rows.values.tolist() == [[7, 0.5], [8, 1.5]]
    lesson = with_weights(lesson, read_pasted("name\tp\tq\tr\nleft\t1\t2\t3\nright\t4\t5\t7\n"))
    assert (lesson.inputs, lesson.neurons.names) == (("p", "q", "r"), ("left", "right"))
    assert lesson.rows.values.tolist() == [[7, 0.5, 0], [8, 1.5, 0]]


@pytest.mark.parametrize(
    ("load", "text", "cause"),
    [
        (with_weights, "a\tb\n0.5\t0.5\n1.5\t-0.5\n", "0 to 1, not 1.5"),
        (with_weights, "a\tb\n0.5\t0.5\n0.2\t\n0.3\t0.7\n", "“b” lacks one"),
        (with_weights, "a\tb\n" + "0.5\t0.5\n" * 31, "too many neurons"),
        (with_rows, "a\tb\n1\t0\n2\t1\n", "“a” is not one"),
        (with_rows, "a\tb\nred\tbig\nblue\tsmall\n", "no column of numbers"),
        (with_rows, "a\tb\n" + "1\t0\n" * 501, "too many rows"),
    ],
)
def test_an_unsuitable_table_is_refused_with_its_cause(load, text, cause):
    with pytest.raises(UserError, match=cause):
        load(example_lesson("maxnet"), read_pasted(text))
