"""The facts about a clustering as a whole. engine/describe words them."""

from typing import Literal

import msgspec

Basis = Literal["borders", "one_cell", "few_rows", "threshold", "neurons", "patterns"]


class Verdict(msgspec.Struct, frozen=True):
    """What the clustering found, and on what `basis`.

    The rows have so many natural `groups` (1 for none), and were cut into `count` clusters, besides one for
    each of the `specks`. By threshold, `groups` were founded and merged within `merge_distance`. `support`
    pairs each count that was weighed with its support, from 0 to 1. `outlier_cells` are the cells of tiny,
    remote clusters. `stored_summary` is the verdict of a project that stored it as a sentence.
    """

    basis: Basis
    natural: bool = True
    groups: int = 1
    count: int = 1
    specks: int = 0
    merge_distance: float = 0.0
    support: tuple[tuple[int, float], ...] = ()
    outlier_cells: tuple[int, ...] = ()
    stored_summary: str | None = None


class Assessment(msgspec.Struct, frozen=True):
    """How good the clusters are, without any labels.

    `stability` is, for each cluster, how well resampled rows find it again, from 0 to 1.
    """

    silhouette: float | None
    explained_variance: float
    stability: tuple[float, ...]
