"""A mixture of Gaussians in which all rows of a site belong together, so its cost ignores the rows."""

import numpy as np

from engine.clusters.survey import Survey
from engine.core.arrays import Ints
from engine.som.batch import sum_by_group

_MOST_AXES = 12
_ROWS_PER_AXIS = 8
_MOST_STEPS = 25
_SETTLED = 3e-4
_LEAST_VARIANCE = 1e-4


class Mixture:
    def __init__(self, survey: Survey) -> None:
        variances, axes = np.linalg.eigh(survey.rows.T @ survey.rows)
        count = int(np.clip(len(survey.rows) / _ROWS_PER_AXIS, 2, _MOST_AXES))
        axes = axes[:, -count:] / (np.sqrt(variances[-count:].mean() / len(survey.rows)) or 1)
        rows, noise = survey.rows @ axes, (survey.blurred - survey.rows) @ axes
        self._sizes, self._centres = survey.sizes, survey.centres @ axes
        products = [sum_by_group(rows * column[:, None], survey.of_row, len(survey)) for column in rows.T]
        floor = noise.T @ noise / len(noise) + _LEAST_VARIANCE * np.eye(rows.shape[1])
        self._squares = np.hstack(products) / survey.sizes[:, None] + floor.ravel()

    def fit(self, labels: Ints) -> tuple[float, Ints]:
        """The mean log-likelihood and the labels that EM reaches from `labels`. No cluster is emptied."""
        count, n_axes = int(labels.max()) + 1, self._centres.shape[1]
        memberships, likelihood = np.eye(count)[labels], -np.inf
        for _ in range(_MOST_STEPS):
            masses = memberships.T * self._sizes
            totals = masses.sum(axis=1)
            means = masses @ self._centres / totals[:, None]
            scatters = (masses @ self._squares).reshape(count, n_axes, n_axes)
            scatters -= totals[:, None, None] * means[:, :, None] * means[:, None]
            # Each cluster borrows the common shape, as if from one more row for each axis.
            common = scatters.sum(axis=0) / totals.sum()
            covariances = (scatters + n_axes * common) / (totals + n_axes)[:, None, None]
            precisions = np.linalg.inv(covariances)
            pulls = np.einsum("kij,kj->ki", precisions, means)
            scores = self._centres @ pulls.T - self._squares @ precisions.reshape(count, -1).T / 2
            scores += np.log(totals) - (np.linalg.slogdet(covariances)[1] + (pulls * means).sum(axis=1)) / 2
            best = scores.max(axis=1)
            memberships = np.exp(np.maximum(scores - best[:, None], -50))
            sums = memberships.sum(axis=1)
            memberships /= sums[:, None]
            before, likelihood = likelihood, float(np.average(best + np.log(sums), weights=self._sizes))
            moved = scores.argmax(axis=1)
            if not np.bincount(moved, minlength=count).all():
                break
            labels = moved
            if abs(likelihood - before) < _SETTLED:
                break
        return likelihood, labels
