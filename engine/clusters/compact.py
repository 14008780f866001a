"""Compact segments, for rows that have no borders of their own to be cut along."""

import numpy as np

from engine.clusters.kmeans import centres_of, kmeans
from engine.clusters.specks import OUTLIER_SHARE
from engine.clusters.survey import Survey, nearest_kept
from engine.core.arrays import Ints
from engine.core.distances import squared_distances
from engine.core.sampling import generator

FEWEST_SEGMENTS, MOST_SEGMENTS = 3, 10
LARGEST_SHARE = 0.6
_COUNTS_TRIED = 4
# With fewer, a segment of one row is no oddity.
_ROWS_PER_SEGMENT = 4


def compact(survey: Survey, count: int, seed: int) -> Ints:
    """k-means over the sites, weighted by their hits. An extreme row joins the segment nearest to it."""
    labels = kmeans(survey.centres, survey.hits, count, generator(seed, f"{count} segments"))
    kept = np.bincount(labels, survey.hits)[labels] > 1
    if kept.all() or survey.hits[kept].sum() < _ROWS_PER_SEGMENT * count or kept.sum() < count:
        return labels
    return compact(survey.only(kept), count, seed)[nearest_kept(survey.centres, kept)]


def best_compact(survey: Survey, fewest: int, most: int, seed: int) -> Ints:
    """Of a few counts, the one whose segments are of a usable size and stand apart best."""

    def merit(labels: Ints) -> tuple[bool, float]:
        shares = survey.shares(labels)
        centres = centres_of(survey.centres, survey.hits, labels, len(shares))
        squares = np.sort(squared_distances(survey.centres, centres)) + survey.spreads[:, None] ** 2 + 1e-300
        usable = shares.min() >= max(OUTLIER_SHARE, 1.5 / survey.hits.sum()) and shares.max() <= LARGEST_SHARE
        return usable, -float(survey.hits @ np.sqrt(squares[:, 0] / squares[:, 1]))

    counts = range(min(fewest, len(survey)), min(most, len(survey)) + 1)[:_COUNTS_TRIED]
    return max((compact(survey, count, seed) for count in counts), key=merit)


def with_largest_divided(survey: Survey, labels: Ints, seed: int) -> Ints:
    shares = survey.shares(labels)
    inside = labels == shares.argmax()
    if inside.sum() < 2 or len(shares) >= MOST_SEGMENTS:
        return labels
    parts = best_compact(survey.only(inside), 2, MOST_SEGMENTS + 1 - len(shares), seed)
    divided = labels.copy()
    divided[inside] = np.where(parts > 0, len(shares) + parts - 1, shares.argmax())
    return divided
