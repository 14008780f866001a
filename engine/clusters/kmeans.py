"""k-means, many runs at a time.

scikit-learn's takes longer to import than all of the clustering takes to run. It also has no soft
assignments, and makes its runs one by one, where resampling needs hundreds of short ones.
"""

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.distances import squared_distances
from engine.core.sampling import generator

_DRAWS, _RUNS, _SEEDING_ROWS = 4, 8, 600
# exp() of anything lower is as good as 0, and slow in float32.
LEAST_EXPONENT = -30


def nearest_centres(points: Floats, centres: Floats) -> Ints:
    """The position of each point's nearest centre."""
    scores = points @ (-2 * centres.T)
    scores += np.einsum("ij,ij->i", centres, centres)
    nearest: Ints = scores.argmin(axis=1)
    return nearest


def centres_of(points: Floats, labels: Ints, count: int) -> Floats:
    """The mean of each cluster's points, as count x axes."""
    members = (labels == np.arange(count)[:, None]).astype(points.dtype)
    centres: Floats = members @ points / np.maximum(members.sum(axis=1, keepdims=True), 1)
    return centres


def seed_centres(points: Floats, count: int, runs: int, rng: np.random.Generator) -> Floats:
    """Runs x count x axes, by greedy k-means++ (Arthur and Vassilvitskii, 2007)."""
    chosen = [rng.integers(len(points), size=runs)]
    nearest, every_run = squared_distances(points[chosen[0]], points), np.arange(runs)
    for _ in range(count - 1):
        # Draw a few points, the likelier the farther from the centres so far, and keep the best.
        odds = nearest.cumsum(axis=1, dtype=np.float64)
        drawn = np.array([line.searchsorted(rng.random(_DRAWS) * line[-1]) for line in odds])
        squares = squared_distances(points[drawn.ravel()], points).reshape(runs, _DRAWS, -1)
        np.minimum(squares, nearest[:, None], out=squares)
        best = squares.sum(axis=2).argmin(axis=1)
        chosen.append(drawn[every_run, best])
        nearest = squares[every_run, best]
    return points[np.transpose(chosen)]


def lloyd(
    points: Floats, centres: Floats, steps: int, temperature: float = 0.0, weights: Floats | None = None
) -> tuple[Floats, Floats]:
    """Lloyd's steps from `centres` (runs x count x axes), with `weights` (runs x points) if given.

    Returns the new centres and each point's cost in each run (runs x points), less a constant of the point's.
    Above a `temperature` of 0 a point is shared between the centres near it (Rose, Gurewitz and Fox, 1990).
    """
    runs, count, _ = centres.shape
    extended = np.column_stack([points, np.ones(len(points), np.float32)])
    transposed = np.ascontiguousarray(extended.T)
    for _ in range(steps):
        scorer = np.concatenate([-2 * centres, np.square(centres).sum(axis=2, keepdims=True)], axis=2)
        shares = (scorer.reshape(runs * count, -1) @ transposed).reshape(runs, count, -1)
        costs = shares.min(axis=1, keepdims=True)
        if temperature:
            shares -= costs
            shares *= np.float32(-1 / temperature)
            np.exp(np.maximum(shares, LEAST_EXPONENT, out=shares), out=shares)
            totals = shares.sum(axis=1, keepdims=True)
            shares *= (1 if weights is None else weights[:, None]) / totals
            costs -= np.float32(temperature) * np.log(totals)
        else:
            np.equal(shares, costs, out=shares)
            if weights is not None:
                shares *= weights[:, None]
        sums = (shares.reshape(runs * count, -1) @ extended).reshape(runs, count, -1)
        masses = sums[..., -1:]
        before, centres = centres, np.where(masses > 1e-6, sums[..., :-1] / np.maximum(masses, 1e-6), centres)
        if np.abs(centres - before).max() < 1e-3:
            break
    return centres, costs[:, 0]


def kmeans_runs(points: Floats, start: Floats) -> Floats:
    """Runs x count x axes, best first: k-means from the `start` and from random ones."""
    count = len(start)
    # Random starts seldom beat the given one among many clusters, so those get fewer.
    seeds = seed_centres(
        points[:_SEEDING_ROWS], count, min(_RUNS, 1 + 80 // count), generator(count, "k-means")
    )
    centres, costs = lloyd(points, np.concatenate([start[None], seeds]), steps=8)
    ranked: Floats = centres[costs.sum(axis=1, dtype=np.float64).argsort(kind="stable")]
    return ranked


def shrinking(points: Floats, most: int) -> dict[int, Floats]:
    """Centres for each count from `most` down to 2: the cheapest pair joins, and the rest settle again.

    This finds optima that random starts miss when there are many clusters (Fränti and Virmajoki, 2006).
    """
    centres, found = seed_centres(points, most, 1, generator(0, "shrinking"))[0], {}
    for count in range(most, 1, -1):
        found[count] = centres = lloyd(points, centres[None], steps=2)[0][0]
        sizes = np.bincount(nearest_centres(points, centres), minlength=count) + 1e-9
        costs = squared_distances(centres, centres) / (1 / sizes + 1 / sizes[:, None])
        np.fill_diagonal(costs, np.inf)
        pair = list(divmod(int(costs.argmin()), count))
        joined = np.average(centres[pair], axis=0, weights=sizes[pair]).astype(np.float32)
        centres = np.vstack([np.delete(centres, pair, axis=0), joined])
    return found
