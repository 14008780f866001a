import numpy as np
import pytest

from engine.competitive.lvq import refine, trusted_cells
from engine.competitive.settings import Lvq
from engine.core.errors import UserError
from engine.describe.target.evaluation import evaluate
from engine.features.coded_rows import Rows
from engine.features.settings import Split
from engine.som.settings import MapSize
from tests.samples import analysis_of, blobs, exported


def one_step(rule, row, cell_classes):
    """Cells at 0, 1 and 5; the row is of class 0. The window spans 0.35 to 0.65."""
    weights = np.array([[0], [1], [5]], np.float32)
    settings = Lvq(rule, rate=0.1, window=0.3, epsilon=0.2, steps=1)
    rows = Rows.of(np.array([[row]]))
    return refine(weights, np.array(cell_classes), rows, np.zeros(1, int), settings, 0)[:, 0]


@pytest.mark.parametrize(
    ("rule", "row", "cell_classes", "expected"),
    [
        ("lvq1", 0.4, [0, 1, 1], [0 + 0.1 * 0.4, 1, 5]),
        ("lvq1", 0.4, [1, 0, 0], [0 - 0.1 * 0.4, 1, 5]),
        ("lvq2", 0.4, [1, 0, 0], [0 - 0.1 * 0.4, 1 + 0.1 * (0.4 - 1), 5]),
        ("lvq2", 0.4, [0, 1, 0], [0 + 0.1 * 0.4, 1 - 0.1 * (0.4 - 1), 5]),
        ("lvq2", 0.34, [1, 0, 0], [0, 1, 5]),
        ("lvq2", 0.4, [0, 0, 1], [0, 1, 5]),
        ("lvq2", 0.4, [1, 1, 0], [0, 1, 5]),
        ("lvq3", 0.4, [1, 0, 0], [0 - 0.1 * 0.4, 1 + 0.1 * (0.4 - 1), 5]),
        ("lvq3", 0.2, [0, 0, 1], [0 + 0.2 * 0.1 * 0.2, 1 + 0.2 * 0.1 * (0.2 - 1), 5]),
        ("lvq3", 0.4, [1, 1, 0], [0, 1, 5]),
    ],
)
def test_one_step_follows_the_formula(rule, row, cell_classes, expected):
    assert one_step(rule, row, cell_classes) == pytest.approx(expected)


def overlapping(lvq, frame=None):
    frame = blobs((300, 300, 300), apart=2.5) if frame is None else frame
    return analysis_of(frame, "group", lvq=lvq, map=MapSize(2, 2), split=Split(0.3))


def test_refining_improves_the_predictions_and_leaves_the_clusters():
    plain, refined = overlapping(None), overlapping(Lvq())
    before, after = evaluate(refined).fits
    assert after.train > before.train and after.test > before.test
    assert exported(plain)[["cell", "cluster"]].equals(exported(refined)[["cell", "cluster"]])
    rows = exported(refined).query("sample == 'test'")
    assert (rows.predicted_group == rows.group).mean() == pytest.approx(after.test)


def test_the_test_rows_classes_reach_neither_naming_nor_refining():
    frame = blobs((300, 300, 300), apart=2.5)
    first = overlapping(Lvq(), frame)
    second = overlapping(Lvq(), frame.assign(group=frame.group.mask(first.is_test, "g1")))
    assert exported(first).predicted_group.equals(exported(second).predicted_group)


def test_a_cell_named_by_one_stray_row_is_left_out_unless_its_class_needs_it():
    weights, hits = np.array([[0], [0.3], [5], [5.3]], np.float32), np.array([5, 1, 5, 1])
    rows = Rows.of(np.repeat(weights, hits, axis=0))
    classes = np.array([0, 1, 1, 2])
    assert trusted_cells(weights, classes, hits, rows, np.repeat(classes, hits), 0).tolist() == [0, 2, 3]


def test_refining_needs_classes():
    with pytest.raises(UserError, match="holds classes"):
        analysis_of(blobs(), "x0", lvq=Lvq())
