"""The verdict on an analysis's clusters, in words."""

from engine.clusters.settings import Clustering
from engine.clusters.verdict import Verdict
from engine.core.formatting import number_text
from engine.core.translation import tr, tr_n
from engine.pipeline.analysis import Analysis


def verdict_text(analysis: Analysis) -> str:
    """Whether the rows fall into natural groups, and how the clusters were made."""
    verdict = analysis.verdict
    if analysis.outcome.unfinished:
        return tr(
            "The map is unfinished: training stopped while the radius was still wide, so it cannot show "
            "whether there are natural groups. Train it to the end."
        )
    if verdict.stored_summary is not None:
        return verdict.stored_summary
    match verdict.basis:
        case "one_cell":
            return tr("All rows fall in one cell.")
        case "few_rows":
            return tr_n(
                "There is only {n} different row, and it is a cluster.",
                "There are only {n} different rows, and each is a cluster.",
                verdict.count,
            )
        case "neurons":
            return tr("Each neuron is a cluster.")
        case "patterns":
            return tr("Each pattern is a cluster.")
        case "threshold":
            founded = tr_n(
                "The network founded {n} cluster.", "The network founded {n} clusters.", verdict.groups
            )
            merged = tr(
                "Merging centres closer than {distance} left {count}.",
                distance=number_text(verdict.merge_distance),
                count=verdict.count,
            )
            return f"{founded} {merged}"
        case "borders":
            return " ".join(_by_borders(verdict, analysis.recipe.clustering))


def _by_borders(verdict: Verdict, clustering: Clustering) -> list[str]:
    groups, count = verdict.groups, verdict.count
    if groups == 1:
        sentences = [tr("No natural groups were found: the rows form one continuous cloud.")]
    else:
        sentences = [
            tr_n("The rows fall into {n} natural group.", "The rows fall into {n} natural groups.", groups)
        ]
    if count != groups:
        sentences.append(_how_cut(groups, count, clustering))
    if verdict.specks:
        sentences.append(
            tr_n(
                "{n} more cluster holds outliers: a few rows far from all others.",
                "{n} more clusters hold outliers: a few rows far from all others.",
                verdict.specks,
            )
        )
    return sentences


def _how_cut(groups: int, count: int, clustering: Clustering) -> str:
    if groups == 1:
        return tr_n(
            "This {n} cluster is a compact segmentation of it, and other cuts would do as well.",
            "These {n} clusters are a compact segmentation of it, and other cuts would do as well.",
            count,
        )
    if clustering.count is not None and count < groups:
        return tr_n(
            "They are merged into {n} cluster, as asked.",
            "They are merged into {n} clusters, as asked.",
            count,
        )
    if clustering.count is not None:
        return tr_n(
            "The rows are divided into {n} cluster, as asked.",
            "The rows are divided into {n} clusters, as asked.",
            count,
        )
    if clustering.method == "kmeans":
        return tr_n(
            "k-means needs {n} round cluster to describe them.",
            "k-means needs {n} round clusters to describe them.",
            count,
        )
    if count < groups:
        return tr_n(
            "The least distinct are merged, which leaves {n} cluster.",
            "The least distinct are merged, which leaves {n} clusters.",
            count,
        )
    return tr_n(
        "The largest is divided into {n} compact cluster of a usable size.",
        "The largest is divided into {n} compact clusters of a usable size.",
        count - groups + 1,
    )
