"""The rows that clusters are fitted on: few, distinct, without gaps or remote rows, and on few axes."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.clusters.kmeans import lloyd, nearest_centres, seed_centres
from engine.clusters.rule import FEWEST_ROWS, Space
from engine.core.arrays import Bools, Floats, Ints
from engine.core.distances import squared_distances
from engine.core.sampling import generator
from engine.features.coded_rows import Rows
from engine.som.principal import leading_axes
from engine.som.search import nearest_cells

# Neighbours are cheap to find on few axes, and drawn shapes need many rows to show their gaps.
_MOST_ROWS, _MOST_FLAT_ROWS, _FLAT_AXES = 4000, 8000, 3
_MOST_AXES, _WIDE = 20, 200
_STAND_INS = 20
# A feature with more values than this is a measurement, which two rows seldom share by chance.
_MOST_LEVELS = 12
_RARE = 0.05
_REMOTE = 1.5
_GAP_DOUBT = 1.5


@dataclass(frozen=True)
class Sample:
    """`points` (rows x axes) are fitted on. `everyone` are all the given rows, copies and remote ones too.

    `positions` are those of the points among everyone, and `remote` those of the rows that were set aside.

    `blur` (axes x axes) is the covariance of the noise that smooths flags, categories and ratings.
    `blurred` are the points with that noise: there, one step is no gap, while several that agree are.
    `has_steps` is whether the inputs include categories, flags or ratings, as in a table of customers.
    """

    space: Space
    points: Floats
    blurred: Floats
    blur: Floats
    everyone: Floats
    positions: Ints
    remote: Ints
    has_steps: bool

    def __len__(self) -> int:
        return len(self.points)

    @property
    def is_flat(self) -> bool:
        """Whether the rows could be drawn as they are: measurements along three axes at most."""
        return self.points.shape[1] <= _FLAT_AXES and not self.has_steps

    @cached_property
    def distinct(self) -> tuple[Floats, Ints]:
        """The points that differ by more than rounding, and how many there are of each."""
        _, firsts, copies = np.unique(self.points.round(4), axis=0, return_index=True, return_counts=True)
        return self.points[firsts], copies


def sample_of(rows: Rows, is_level: Bools) -> Sample:
    """The `rows` must come in a random order. `is_level` marks the features of categories."""
    # With the features in an order of their own, not even rounding depends on the order of the columns.
    some = rows.values[:_MOST_ROWS]
    order = np.argsort((some * generator(0, "features").random((len(some), 1))).sum(axis=0), kind="stable")
    rows, is_level, back = Rows.of(_with_gaps(rows).take(order, axis=1)), is_level[order], np.argsort(order)
    ranked = np.sort(_with_gaps(rows.take(slice(_MOST_ROWS))), axis=0)
    levels = 1 + np.count_nonzero(np.diff(ranked, axis=0) > 0, axis=0)
    distinct = _without_copies(rows, levels)
    stand_ins = _stand_ins(rows.take(distinct[:_MOST_ROWS]))
    values = Space.filled(rows, stand_ins)

    origin = values[distinct].mean(axis=0, dtype=np.float64).astype(np.float32)
    values = values - origin
    fitted = _without_remote(values, distinct, stand_ins - origin)
    axes = _principal_axes(values[fitted[:_MOST_ROWS]])
    positions = fitted[: _MOST_FLAT_ROWS if axes.shape[1] <= _FLAT_AXES else _MOST_ROWS]
    everyone = values @ axes
    points = everyone[positions] + _scatter(rows.take(positions), stand_ins) @ axes[rows.gappy]

    ranked = np.sort(_with_gaps(rows.take(fitted[:_MOST_ROWS])), axis=0)
    spreads = np.array([_blur_of(column[~np.isnan(column)]) for column in ranked.T])
    # Two levels differ in two features, so the step between them is a diagonal.
    steps = (spreads * np.where(is_level, math.sqrt(2), 1))[:, None] * axes
    blur = steps.T @ steps
    root = np.linalg.cholesky(blur + 1e-9 * np.eye(len(blur)))
    blurred = (points + generator(0, "blur").standard_normal(points.shape) @ root.T).astype(np.float32)
    space, remote = (
        Space(stand_ins.take(back, axis=1), origin[back], axes[back]),
        np.setdiff1d(distinct, fitted),
    )
    varies = (np.abs(ranked - ranked[len(ranked) // 2]) > 0).mean(axis=0) > _RARE
    has_steps = (is_level | (varies & (levels <= min(_MOST_LEVELS, len(ranked) / 4)))).any()
    return Sample(space, points, blurred, blur, everyone, positions, remote, bool(has_steps))


def _with_gaps(rows: Rows) -> Floats:
    values = rows.values.copy()
    values[:, rows.gappy] = np.where(rows.marks, values[:, rows.gappy], np.nan)
    return values


def _without_copies(rows: Rows, levels: Ints) -> Ints:
    """The positions of the rows that are evidence. A customer who is repeated for every order counts once.

    Copies all count where chance makes them: among a few answers, or on a grid of values that is well filled.
    """
    bits = rows.packed.view(np.uint32)
    # A hash of each row, since sorting wide rows whole is slow.
    factors = generator(0, "copies").integers(1 << 64, size=bits.shape[1], dtype=np.uint64)
    _, firsts = np.unique(np.einsum("rf,f->r", bits, factors), return_index=True)
    is_sparse = np.log(levels).sum() > math.log(10 * len(firsts))
    return np.sort(firsts) if is_sparse and levels.max() > _MOST_LEVELS else np.arange(len(rows))


def _stand_ins(rows: Rows) -> Floats:
    """Typical rows to fill gaps from: k-means centres, each the mean of several rows."""
    values = rows.values
    seeds = seed_centres(values, min(_STAND_INS, len(values) // 20 + 1), 1, generator(0, "stand-ins"))
    centres = lloyd(values, seeds, steps=5)[0][0]
    labels = nearest_centres(values, centres)
    kept = np.flatnonzero(np.bincount(labels) >= min(FEWEST_ROWS, len(values) / len(centres)))
    members = (labels == kept[:, None]).astype(np.float32)
    present = np.repeat(members.sum(axis=1, keepdims=True), rows.n_features, axis=1)
    present[:, rows.gappy] = members @ rows.marks
    stand_ins: Floats = np.where(present >= FEWEST_ROWS, members @ values / np.maximum(present, 1), 0)
    return stand_ins.astype(np.float32)


def _scatter(rows: Rows, stand_ins: Floats) -> Floats:
    """Rows x gappy features: noise for the gaps, since rows filled from one stand-in would form a clump.

    Each gap borrows the amount by which an earlier row differs from its own stand-in, enlarged because a row
    fits the stand-in that it chose better than its unknown values would.
    """
    if not len(rows.gappy):
        return rows.marks
    misses = (rows.values - stand_ins[nearest_cells(rows, stand_ins, 1)[:, 0]])[:, rows.gappy] * rows.marks
    donors = np.maximum.accumulate(np.where(rows.marks, np.arange(len(rows))[:, None], 0))
    scatter: Floats = _GAP_DOUBT * np.take_along_axis(misses, donors, axis=0) * (1 - rows.marks)
    return scatter


def _without_remote(values: Floats, positions: Ints, typical: Floats) -> Ints:
    """The positions without the few rows that lie far from all `typical` ones.

    Remote rows that lie close together are plainly a group. They stay, and come first, to be sampled.
    """
    if len(positions) < 4 * FEWEST_ROWS:
        return positions
    few = max(FEWEST_ROWS + 1, len(positions) // 100)
    squares = squared_distances(values[positions], typical)
    sizes = np.bincount(squares.argmin(axis=1), minlength=len(typical))
    radii = np.sqrt(squares[:, sizes >= min(few, sizes.max())].min(axis=1))
    spread = math.sqrt(values[positions[:_MOST_ROWS]].var(axis=0).sum())
    usual = max(float(np.sort(radii)[-few]), spread / 2)
    is_remote = radii > _REMOTE * usual
    remote = values[positions[is_remote]]
    is_grouped: Bools = (squared_distances(remote, remote) < usual**2).sum(axis=1) >= 2 * FEWEST_ROWS
    return np.append(positions[is_remote][is_grouped], positions[~is_remote])


def _principal_axes(values: Floats) -> Floats:
    """Features x axes, scaled so that the rows have a mean variance of 1 along them."""
    centred = values - values.mean(axis=0, dtype=np.float64)
    # The loading of a feature that only one or two rows have would give those rows away.
    is_rare = (values != np.median(values, axis=0)).sum(axis=0) < min(FEWEST_ROWS, len(values) // 20)
    centred[:, is_rare & ~is_rare.all()] = 0
    is_wide = centred.shape[1] > _WIDE
    basis = leading_axes(centred.astype(np.float32), 3 * _MOST_AXES) if is_wide else np.eye(centred.shape[1])
    reduced = centred @ basis
    variances, axes = (part[..., ::-1] for part in np.linalg.eigh(reduced.T @ reduced / len(reduced)))
    count = max(1, min(_MOST_AXES, max(3, len(values) // 5), int((variances > 1e-6 * variances[0]).sum())))
    # An axis's sign is arbitrary, and rounding can flip it. So it is tied to the rows.
    signs = np.copysign(1, generator(0, "signs").standard_normal(len(centred)) @ reduced @ axes[:, :count])
    scaled: Floats = basis @ axes[:, :count] * signs / (math.sqrt(max(variances[:count].mean(), 0)) or 1)
    return scaled.astype(np.float32)


def _blur_of(ranked: Floats) -> float:
    """The spread of the noise that merges a feature's heaps of equal values with their neighbours.

    Two heaps just merge when each is blurred by half their distance. A heap reaches as far as half its own
    number of rows do on either side: the next value for a rating, and well into the amounts for zeros.
    """
    values, starts, sizes = np.unique(ranked, return_index=True, return_counts=True)
    if len(values) <= 2:
        return float(np.ptp(values)) / 2 if len(values) else 0.0
    ends = starts + sizes
    above = ranked[np.minimum(ends + np.minimum(sizes, len(ranked) - ends) // 2, len(ranked) - 1)] - values
    below = values - ranked[np.maximum(starts - 1 - np.minimum(sizes, starts) // 2, 0)]
    reach = np.maximum(above, below)
    return 0.5 * math.sqrt(
        np.average(reach**2, weights=sizes * (sizes - 1) + 1e-9) * (1 - len(values) / len(ranked))
    )
