"""G-means (Hamerly and Elkan): a cluster is halved for as long as its rows do not look Gaussian."""

import math

import numpy as np

from engine.arrays import Floats
from engine.clusters.kmeans import centres_of, settle
from engine.clusters.significance import deviations
from engine.clusters.survey import Survey

_MOST_COUNT = 50
_FEWEST_ROWS = 16
# No real group is exactly Gaussian, and a test of every row would split them all.
_TESTED_ROWS = 250


def gmeans_strengths(survey: Survey) -> dict[int, float]:
    """For each count, the evidence for the weakest of the halvings that lead to it."""
    waiting, strengths = [(survey.blurred, math.inf)], []
    while waiting and len(strengths) < 2 * _MOST_COUNT:
        rows, reached = waiting.pop(0)
        if len(rows) < _FEWEST_ROWS:
            continue
        some = rows[:: -(-len(rows) // _TESTED_ROWS)]
        middle, direction = _halving(some)
        second = (rows - middle) @ direction > 0
        if second.any() and not second.all():
            strength = min(reached, deviations(_gaussian_chance(some @ direction)))
            if strength > 1:
                strengths.append(strength)
                waiting += [(rows[second], strength), (rows[~second], strength)]
    return dict(enumerate(sorted(strengths, reverse=True)[: _MOST_COUNT - 1], 2))


def _halving(rows: Floats) -> tuple[Floats, Floats]:
    """The plane between two means, as a point on it and its normal."""
    centred, masses = rows - rows.mean(axis=0), np.ones(len(rows))
    sides = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1] > 0
    first, second = centres_of(rows, masses, settle(rows, masses, sides.astype(np.intp)), 2)
    return (first + second) / 2, second - first


def _gaussian_chance(values: Floats) -> float:
    """The Anderson-Darling test's p-value, by the formulas of D'Agostino and Stephens."""
    count = len(values)
    scores = np.sort(values - values.mean()) / (values.std() or 1)
    below = np.clip([math.erfc(-score / math.sqrt(2)) / 2 for score in scores], 1e-15, 1 - 1e-15)
    misfit = -count - np.mean(np.arange(1, 2 * count, 2) * (np.log(below) + np.log1p(-below[::-1])))
    misfit = min(misfit * (1 + 0.75 / count + 2.25 / count**2), 10)
    return 0.5 if misfit < 0.6 else math.exp(1.2937 - 5.709 * misfit + 0.0186 * misfit**2)
