"""The directions in which rows spread most."""

import numpy as np

from engine.core.arrays import Floats

_WIDE, _AXES_OF_WIDE = 128, 16


def leading_axes(rows: Floats, count: int, steps: int = 4) -> Floats:
    """A basis (features x count) of the leading principal components of `rows`.

    By subspace iteration: a full decomposition of a thousand columns would take seconds.
    """
    centred = rows - rows.mean(axis=0)
    axes: Floats = centred[np.linspace(0, len(rows) - 1, min(len(rows), count)).astype(int)].T
    for _ in range(steps):
        axes = np.linalg.qr(centred.T @ (centred @ axes))[0]
    return axes


def principal_plane(values: Floats) -> tuple[Floats, Floats]:
    """The spreads along the two leading principal components, and those components as two rows."""
    centred = (values - values.mean(axis=0)).astype(np.float64)
    basis = leading_axes(centred, _AXES_OF_WIDE) if centred.shape[1] > _WIDE else np.eye(centred.shape[1])
    reduced = centred @ basis
    variances, vectors = np.linalg.eigh(reduced.T @ reduced / len(reduced))
    leading = basis @ vectors[:, :-3:-1]
    spreads, axes = np.zeros(2), np.zeros((2, centred.shape[1]))
    spreads[: leading.shape[1]] = np.sqrt(np.maximum(variances[:-3:-1], 0))
    axes[: leading.shape[1]] = leading.T
    # An eigenvector's sign is arbitrary; fixing it keeps the map from mirroring between seeds.
    return spreads, axes * np.where((axes**3).sum(axis=1) < 0, -1, 1)[:, None]
