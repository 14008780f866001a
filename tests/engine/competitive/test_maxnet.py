import itertools

import numpy as np
import pandas as pd
import pytest

from engine.competitive.hamming import hamming_match, hamming_outputs
from engine.competitive.maxnet import NO_WINNER, contest, contest_rounds, learn, maxnet_match
from engine.core.errors import UserError
from engine.features.coded_rows import Rows
from engine.features.coding import Coder
from engine.features.settings import Split
from engine.pipeline.recipe import Network
from tests.samples import BASKETS, analysis_of, blobs, exported, scored_frame, table_of

INPUTS = ["".join(bits) for bits in itertools.product("01", repeat=4)]
START = [[0.2, 0.2, 0.3, 0.3], [0.2, 0.3, 0.3, 0.2]]


def wins(weights):
    rows = Rows.of(np.array([list(map(float, each)) for each in INPUTS]))
    cells = maxnet_match(rows, np.array(weights, np.float32)).cells
    return [" ".join(np.array(INPUTS)[cells == neuron]) for neuron in (0, 1)]


def test_the_worked_example_as_given():
    assert wins(START) == ["0001 0011 1001 1011", "0100 0110 1100 1110"]


def test_the_worked_example_after_learning_one_row():
    weights = np.array(START)
    learn(weights, np.array([[1, 1, 0, 0]], np.float32), np.arange(1), 0.5)
    assert weights == pytest.approx(np.array([START[0], [0.35, 0.4, 0.15, 0.1]]))
    assert wins(weights) == ["0001 0010 0011 0111 1001 1011", "0100 0110 1000 1100 1101 1110"]


def test_the_contest_leaves_the_largest_unless_the_leaders_are_equal():
    outputs = np.random.default_rng(0).integers(0, 6, (2000, 7)).astype(float)
    best = outputs.max(axis=1, keepdims=True)
    expected = np.where((outputs == best).sum(axis=1) == 1, outputs.argmax(axis=1), NO_WINNER)
    assert contest(outputs).tolist() == expected.tolist()


def test_each_round_takes_a_share_of_the_others_away():
    rounds = contest_rounds(np.array([1, 2, 3]))
    assert rounds[:2].tolist() == [[1, 2, 3], [0, 1, 2.25]]
    assert np.flatnonzero(rounds[-1]).tolist() == [2] and rounds[-2, 1] > 0


def test_the_worked_hamming_example():
    patterns = np.array([[1, -1, -1, 1, 1], [-1, 1, -1, 1, -1], [1, -1, 1, -1, 1]])
    row = np.array([[1, 1, 1, -1, -1]])
    assert hamming_outputs(row, patterns).tolist() == [[-4, -3, -2]]
    found = hamming_match(Rows.of((row + 1) / 2), (patterns + 1) / 2)
    assert (found.cells[0], found.distances[0], found.tied[0]) == (2, 2, False)


def answers(*rows):
    return pd.DataFrame([[*bits, name] for bits, name in map(str.split, rows)], columns=[*"abcd", "kind"])


def test_a_tie_goes_to_the_larger_class_and_is_flagged():
    frame = answers(*["1100 small"] * 3, *["0011 large"] * 5, "1010 small")
    rows = exported(analysis_of(frame, "kind", network=Network("hamming"), split=Split(0)))
    assert rows.cluster_name.tolist() == ["small"] * 3 + ["large"] * 6
    assert rows.flag.tolist() == [""] * 8 + ["tied"]
    assert rows.distance_to_cell.tolist() == [0] * 8 + [2]


def test_without_classes_a_tie_goes_to_the_first_reference_row():
    frame = answers("1100 -", "0011 -", "1010 -", "0111 -").drop(columns="kind")
    rows = exported(analysis_of(frame, network=Network("hamming", reference_rows=(2, 1)), split=Split(0)))
    assert rows.cluster_name.tolist() == ["Like row 2", "Like row 3", "Like row 3", "Like row 3"]


def test_a_row_with_no_winner_is_unassigned():
    frame = answers(*["1100 a"] * 9, *["0011 b"] * 9, "0000 a")
    analysis = analysis_of(frame, "kind", network=Network("maxnet", 2), split=Split(0))
    rows = exported(analysis)
    assert rows.flag.tolist() == [""] * 18 + ["unassigned"]
    assert rows.cluster[:9].nunique() == rows.cluster[9:18].nunique() == 1
    assert rows.cluster.nunique() == 2
    assert analysis.model.network.weights.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("kind", ["maxnet", "hamming"])
def test_both_networks_tell_the_example_shoppers_apart(kind):
    frame = pd.read_csv(BASKETS)
    rows = exported(analysis_of(frame, "Shopper", network=Network(kind, frame.Shopper.nunique())))
    assert (rows.predicted_Shopper == rows.Shopper).mean() > 0.85


def test_an_input_that_is_not_yes_or_no_is_named():
    with pytest.raises(UserError, match="“x0” is not one"):
        analysis_of(blobs(), "group", network=Network("maxnet"))


@pytest.mark.parametrize(("yes", "no"), [("1", "-1"), ("+1", "−1"), ("1.0", "-1.0")])
def test_the_hamming_example_is_taken_as_it_is_written(yes, no):
    signs = [[yes if sign == "+" else no for sign in row] for row in ("+--++", "-+-+-", "+-+-+", "+++--")]
    frame = pd.DataFrame(signs, columns=[*"abcde"])
    analysis = analysis_of(frame, network=Network("hamming", pattern_rows=(2, 3, 4)))
    for rows in (exported(analysis), scored_frame(analysis, table_of(frame.tail(1)))):
        assert (rows.cluster_name.iloc[-1], rows.distance_to_cell.iloc[-1]) == ("Like row 4", 2)


@pytest.mark.parametrize("kind", ["maxnet", "hamming"])
def test_signs_are_coded_as_ones_and_zeros(kind):
    bits = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (60, 6)), columns=[*"abcdef"])
    network = Network(kind, 3, pattern_rows=(2, 3, 4))
    analysis = analysis_of(2 * bits - 1, network=network)
    coded = Coder(analysis.model.network.coding, analysis.table).encode(np.arange(60))
    assert coded.values.tolist() == bits.to_numpy().tolist() and not len(coded.gappy)


def test_minus_one_beside_zero_is_no_answer():
    bits = pd.DataFrame({"a": [1, 0, 1, 0], "b": [1, 0, 0, 1], "c": [1, 0, 1, 1]})
    network = Network("hamming", pattern_rows=(2,))
    with pytest.raises(UserError, match="“c” is not one"):
        analysis_of(bits.assign(c=[1, 0, -1, 1]), network=network)
    rows = scored_frame(analysis_of(bits, network=network), table_of(bits.assign(c=-1)))
    assert rows.distance_to_cell.tolist() == [0, 2, 1, 1]


def test_a_lone_pattern_ties_with_nothing():
    found = hamming_match(Rows.of(np.zeros((1, 3))), np.ones((1, 3)))
    assert (found.cells[0], found.distances[0], found.tied[0]) == (0, 3, False)
