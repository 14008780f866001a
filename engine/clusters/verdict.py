"""What is said about a clustering. These values are stored in projects."""

import msgspec

from engine.clusters.settings import Clustering
from engine.core.formatting import counted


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


def summary_of(clustering: Clustering, groups: int, count: int, specks: int) -> str:
    """`groups` are natural. `count` clusters were made, besides one for each of the `specks`."""
    found = f"The rows fall into {groups} natural groups."
    if groups == 1:
        found = "No natural groups were found: the rows form one continuous cloud."
        made = f"These {count} clusters are a compact segmentation of it, and other cuts would do as well."
    elif clustering.count is not None:
        made = f"{'They are' if count < groups else 'The rows are'} "
        made += f"{'merged' if count < groups else 'divided'} into {counted(count, 'cluster')}, as asked."
    elif clustering.method == "kmeans":
        made = f"k-means needs {count} round clusters to describe them."
    elif count < groups:
        made = f"The least distinct are merged, which leaves {count} clusters."
    else:
        made = f"The largest is divided into {count - groups + 1} compact segments of a usable size."
    sentences = [found] if count == groups else [found, made]
    if specks:
        holds = "One more cluster holds" if specks == 1 else f"{specks} more clusters hold"
        sentences.append(f"{holds} outliers: a few rows far from all others.")
    return " ".join(sentences)
