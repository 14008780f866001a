"""What is said about a clustering. These values are stored in projects."""

import msgspec


class Verdict(msgspec.Struct, frozen=True):
    """`support` pairs each count that was weighed with its support, from 0 to 1.

    `outlier_cells` are the cells of tiny, remote clusters, which are presented as outliers.
    """

    summary: str
    natural: bool = True
    support: tuple[tuple[int, float], ...] = ()
    outlier_cells: tuple[int, ...] = ()


class Assessment(msgspec.Struct, frozen=True):
    """`stability` is, for each cluster, how well resampled rows find it again, from 0 to 1."""

    silhouette: float | None
    explained_variance: float
    stability: tuple[float, ...]
