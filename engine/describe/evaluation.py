"""How the model's predictions and clusters agree with the target."""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats, Ints, cross_counts
from engine.core.formatting import number_text, share_text
from engine.core.translation import tr
from engine.pipeline.analysis import Analysis
from engine.pipeline.prediction import Target, fit_on

_MOST_SHOWN_CLASSES = 40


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
    """How the target is predicted. `contingency` is clusters x `classes`; `confusion` is true x predicted."""

    target: Target
    fits: tuple[Fit, ...]
    classes: tuple[str, ...]
    contingency: Ints
    confusion: Ints
    confusion_title: str

    @property
    def measure(self) -> str:
        return tr("Accuracy") if self.target.classes else tr("Mean absolute error")

    def text(self, fit: float | None) -> str:
        if fit is None or not self.target.classes:
            return number_text(fit)
        return share_text(fit, precise=bool(fit))


def evaluate(analysis: Analysis) -> Evaluation | None:
    """The evaluation of an analysis; None without a target."""
    predictor, column, final = analysis.model.predictor, analysis.target, analysis.placement.predicted
    if predictor is None or column is None or final is None:
        return None
    target, truth = predictor.target, predictor.target.truth(column)
    predictions = {tr("The trained network"): predictor.by_cell(analysis.placement.cells)}
    if analysis.recipe.lvq is not None:
        predictions[tr("After {rule}", rule=analysis.recipe.lvq.rule.upper())] = final
    fits = tuple(
        Fit(
            name,
            fit_on(target, truth, predicted, analysis.is_train),
            fit_on(target, truth, predicted, analysis.is_test),
        )
        for name, predicted in predictions.items()
    )
    classes, true_codes, predicted_codes = _in_classes(target, truth, final)
    held_out = fits[-1].test is not None
    judged = analysis.is_test if held_out else analysis.is_train
    return Evaluation(
        target,
        fits,
        classes,
        cross_counts(analysis.membership.labels, true_codes, analysis.membership.count, len(classes)),
        cross_counts(true_codes[judged], predicted_codes[judged], len(classes), len(classes)),
        tr("Confusion on the test rows") if held_out else tr("Confusion on the training rows"),
    )


def _in_classes(target: Target, truth: Floats, predicted: Floats) -> tuple[tuple[str, ...], Ints, Ints]:
    """Amounts are cut into quarters, and the rarest of too many classes are pooled."""
    if not target.classes:
        edges = np.unique(np.nanquantile(truth, [0.25, 0.5, 0.75]))
        names = (
            *(tr("up to {amount}", amount=number_text(edge)) for edge in edges),
            tr("over {amount}", amount=number_text(edges[-1])),
        )
        first, second = (
            np.where(np.isnan(each), -1, np.searchsorted(edges, each)) for each in (truth, predicted)
        )
        return names, first, second
    first, second = (np.nan_to_num(each, nan=-1).astype(np.int32) for each in (truth, predicted))
    if len(target.classes) <= _MOST_SHOWN_CLASSES:
        return target.classes, first, second
    common = np.argsort(-np.bincount(first[first >= 0]), kind="stable")[: _MOST_SHOWN_CLASSES - 1]
    pooled = np.append(np.full(len(target.classes), len(common)), -1)
    pooled[common] = np.arange(len(common))
    return (*(target.classes[code] for code in common), tr("all others")), pooled[first], pooled[second]
