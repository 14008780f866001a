"""G-means (Hamerly and Elkan): k-means gains a cluster for as long as one does not look Gaussian."""

import math

import numpy as np

from engine.clusters.kmeans import centres_of, settle
from engine.clusters.significance import deviations
from engine.clusters.survey import Survey
from engine.core.arrays import Floats, Ints
from engine.core.sampling import thinned

_FEWEST_ROWS = 16
# No real group is exactly Gaussian, and a test of every row would split them all.
_TESTED_ROWS = 250


def gmeans_strengths(survey: Survey, significance: float, most: int) -> dict[int, float]:
    """For each count, the evidence for the weakest halving that led to it, up to the first that fails."""
    labels: Ints = np.zeros(len(survey), np.intp)
    strengths, reached = {}, math.inf
    halvings: dict[bytes, tuple[float, Ints]] = {}
    for count in range(2, most + 1):
        clusters = [np.flatnonzero(labels == label) for label in range(count - 1)]
        for sites in clusters:
            if sites.tobytes() not in halvings:
                halvings[sites.tobytes()] = _halving(survey, sites)
        strength, half = max((halvings[sites.tobytes()] for sites in clusters), key=lambda each: each[0])
        strengths[count] = reached = min(reached, strength)
        if reached <= deviations(significance):
            break
        labels[half] = count - 1
        labels = settle(survey.centres, survey.hits, labels)
    return strengths


def _halving(survey: Survey, sites: Ints) -> tuple[float, Ints]:
    """How far the sites' rows are from Gaussian along the line between two halves, and one of the halves."""
    rows = survey.blurred[thinned(np.flatnonzero(np.isin(survey.of_row, sites, kind="table")), _TESTED_ROWS)]
    masses = survey.hits[sites]
    points = survey.centres[sites] - np.average(survey.centres[sites], axis=0, weights=masses)
    sides = points @ np.linalg.eigh(points.T * masses @ points)[1][:, -1] > 0
    if len(rows) < _FEWEST_ROWS or sides.all() or not sides.any():
        return 0.0, sites
    halves = settle(points, masses, sides.astype(np.intp))
    first, second = centres_of(points, masses, halves, 2)
    return deviations(_gaussian_chance(rows @ (second - first))), sites[halves == 1]


def _gaussian_chance(values: Floats) -> float:
    """The Anderson-Darling test's p-value, by the formulas of D'Agostino and Stephens."""
    count = len(values)
    scores = np.sort(values - values.mean()) / (values.std() or 1)
    below = np.clip([math.erfc(-score / math.sqrt(2)) / 2 for score in scores], 1e-15, 1 - 1e-15)
    misfit = -count - np.mean(np.arange(1, 2 * count, 2) * (np.log(below) + np.log1p(-below[::-1])))
    misfit = min(misfit * (1 + 0.75 / count + 2.25 / count**2), 100)
    return 0.5 if misfit < 0.6 else math.exp(1.2937 - 5.709 * misfit + 0.0186 * misfit**2)
