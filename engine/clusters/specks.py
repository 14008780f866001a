"""Specks: a few rows far from all others. They are set aside, so that they cannot bend a clustering."""

import numpy as np

from engine.clusters.significance import deviations
from engine.clusters.survey import Survey
from engine.core.arrays import Ints
from engine.core.distances import squared_distances

OUTLIER_SHARE = 0.01
_MOST_ROWS = 9
_USUAL_NEIGHBOUR = 5
_REMOTE = 3.0


def find_specks(survey: Survey) -> Ints:
    """Each site's speck, from 0 and largest first, or -1."""
    specks = np.full(len(survey), -1)
    if len(survey) <= _MOST_ROWS + 1:
        return specks
    squares = squared_distances(survey.centres, survey.centres)
    nearest = np.argpartition(squares, _MOST_ROWS, axis=1)[:, : _MOST_ROWS + 1]
    nearest = np.take_along_axis(nearest, np.take_along_axis(squares, nearest, 1).argsort(axis=1), 1)
    reach = np.sqrt(np.take_along_axis(squares, nearest, 1))
    usual = np.quantile(reach[:, _USUAL_NEIGHBOUR], 0.75)
    few = survey.hits[nearest[:, :-1]].cumsum(axis=1) <= np.clip(
        OUTLIER_SHARE * survey.hits.sum(), 1, _MOST_ROWS
    )
    usual = np.maximum(reach[:, _USUAL_NEIGHBOUR], usual)[nearest[:, 1:]]
    widths = 2 * survey.spreads[nearest[:, :-1]] + reach[:, :-1]
    apart = reach[:, 1:] > _REMOTE * np.maximum(widths, usual)
    for site, last in np.argwhere(few & apart):
        sites = nearest[site, : last + 1]
        specks[sites] = max(specks[sites].max(), sites.max())
    names = np.unique(specks[specks >= 0])
    ranks: Ints = np.full(len(survey) + 1, -1)
    sizes = np.bincount(specks + 1, survey.hits)[names + 1]
    ranks[names[np.argsort(-sizes, kind="stable")]] = np.arange(len(names))
    return ranks.take(specks)


def telling_specks(survey: Survey, specks: Ints, significance: float) -> int:
    """How many specks have enough rows to be more than a slip. One row alone never has."""
    rows = np.bincount(specks + 1, survey.hits)[1:]
    # Rows against none in the gap: the square root of a count has a standard deviation of a half.
    return int(np.count_nonzero((rows > 1) & (2 * np.sqrt(rows) > deviations(significance))))
