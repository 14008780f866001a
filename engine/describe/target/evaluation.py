"""How the model's predictions and clusters agree with the target."""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, as_codes, cross_counts
from engine.core.formatting import share_text
from engine.core.translation import tr
from engine.describe.target.rates import class_text
from engine.pipeline.analysis import Analysis
from engine.pipeline.prediction import Target, fit_on
from engine.tables.table import Column

_MOST_SHOWN_CLASSES = 40
TOP_SHARE = 0.2
_FEWEST_CASES = 10


@dataclass(frozen=True)
class Fit:
    """How well one predictor does on the training and the test rows.

    Accuracy for classes, mean absolute error for an amount; None for a set with no known value.
    """

    model: str
    train: float | None
    test: float | None


@dataclass(frozen=True)
class Evaluation:
    """How the target is predicted. `contingency` is clusters x `classes`; `confusion` is true x predicted.

    The `baseline` is the best guess that knows no input. `caught` is the share of the test rows' cases that
    lie in the TOP_SHARE of them with the highest probability; it needs two classes and enough cases.
    """

    target: Target
    column: Column
    fits: tuple[Fit, ...]
    baseline: Fit
    test_rows: int
    caught: float | None
    classes: tuple[str, ...]
    contingency: Ints
    confusion: Ints
    confusion_title: str

    @property
    def measure(self) -> str:
        return tr("Accuracy") if self.target.classes else tr("Mean absolute error")

    def text(self, fit: float | None) -> str:
        if fit is None or not self.target.classes:
            return self.column.value_text(fit)
        return share_text(fit, precise=bool(fit))


def evaluate(analysis: Analysis) -> Evaluation | None:
    """The evaluation of an analysis; None without a target."""
    predictor, column, final = analysis.predictor, analysis.target, analysis.placement.predicted
    if predictor is None or column is None or final is None:
        return None
    target, truth = predictor.target, predictor.target.truth(column)
    predictions = {tr("The trained network"): predictor.by_cell(analysis.placement.winners)}
    if analysis.recipe.lvq is not None:
        predictions[tr("After {rule}", rule=analysis.recipe.lvq.rule.upper())] = final

    def fit(name: str, predicted: Floats) -> Fit:
        train, test = (
            fit_on(target, truth, predicted, rows) for rows in (analysis.is_train, analysis.is_test)
        )
        return Fit(name, train, test)

    known = truth[analysis.is_train & ~np.isnan(truth)]
    if target.classes:
        guess = float(np.bincount(known.astype(int)).argmax())
        guessing = tr("Baseline: always “{value}”", value=class_text(target, int(guess)))
    else:
        guess = float(np.median(known))
        guessing = tr("Baseline: always the median")
    classes, true_codes, predicted_codes = _in_classes(target, column, truth, final)
    tested = analysis.is_test & ~np.isnan(truth)
    judged = tested if tested.any() else analysis.is_train
    chances = predictor.probabilities(analysis.placement.winners[tested], final[tested])
    return Evaluation(
        target=target,
        column=column,
        fits=tuple(fit(name, predicted) for name, predicted in predictions.items()),
        baseline=fit(guessing, np.full(len(truth), guess)),
        test_rows=int(tested.sum()),
        caught=None
        if chances is None or target.rarer is None
        else share_caught(chances, truth[tested] == target.rarer),
        classes=classes,
        contingency=cross_counts(
            analysis.membership.labels, true_codes, analysis.membership.count, len(classes)
        ),
        confusion=cross_counts(true_codes[judged], predicted_codes[judged], len(classes), len(classes)),
        confusion_title=tr("Confusion on the test rows")
        if tested.any()
        else tr("Confusion on the training rows"),
    )


def share_caught(chances: Floats, is_case: Bools) -> float | None:
    """The gains curve at TOP_SHARE. Rows of equal probability share their cases evenly."""
    if is_case.sum() < _FEWEST_CASES:
        return None
    steps = np.unique(-np.nan_to_num(chances), return_inverse=True)[1]
    rows, cases = (np.append(0, np.bincount(steps, weights).cumsum()) for weights in (None, is_case))
    return float(np.interp(TOP_SHARE * len(steps), rows, cases) / cases[-1])


def _in_classes(
    target: Target, column: Column, truth: Floats, predicted: Floats
) -> tuple[tuple[str, ...], Ints, Ints]:
    """Amounts are cut into quarters, and the rarest of too many classes are pooled."""
    if not target.classes:
        edges = np.unique(np.nanquantile(truth, [0.25, 0.5, 0.75]))
        names = (
            *(tr("up to {amount}", amount=column.value_text(edge)) for edge in edges),
            tr("over {amount}", amount=column.value_text(edges[-1])),
        )
        first, second = (
            np.where(np.isnan(values), -1, np.searchsorted(edges, values)) for values in (truth, predicted)
        )
        return names, first, second
    first, second = (as_codes(values) for values in (truth, predicted))
    if len(target.classes) <= _MOST_SHOWN_CLASSES:
        return tuple(class_text(target, code) for code in range(len(target.classes))), first, second
    common = np.argsort(-np.bincount(first[first >= 0]), kind="stable")[: _MOST_SHOWN_CLASSES - 1]
    pooled = np.append(np.full(len(target.classes), len(common)), -1)
    pooled[common] = np.arange(len(common))
    return (*(target.classes[code] for code in common), tr("all others")), pooled[first], pooled[second]
