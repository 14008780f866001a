"""The verdict on an analysis's clusters, in words."""

from engine.clusters.settings import Clustering
from engine.clusters.verdict import CountFacts, Verdict
from engine.core.formatting import number_text, share_text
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
    if count == 1:
        return [tr("All rows are in one cluster, as asked.")]
    if verdict.natural:
        found = tr_n(
            "The rows fall into {n} natural group.", "The rows fall into {n} natural groups.", groups
        )
        merged = tr_n(
            "They are merged into {n} cluster, as asked.",
            "They are merged into {n} clusters, as asked.",
            count,
        )
        return [found] if count == groups else [found, merged]
    if groups == 1:
        segments = tr_n(
            "No natural groups were found, so this {n} cluster is a useful segment of like rows.",
            "No natural groups were found, so these {n} clusters are useful segments of like rows.",
            count,
        )
        return [segments, *_firmness(verdict.facts)]
    segments = tr_n(
        "This {n} cluster is a useful segment of like rows, not a natural group.",
        "These {n} clusters are useful segments of like rows, not natural groups.",
        count,
    )
    if clustering.method == "auto":
        advice = tr_n(
            "To follow only the gaps between the rows, ask for {n} cluster.",
            "To follow only the gaps between the rows, ask for {n} clusters.",
            groups,
        )
    else:
        advice = tr_n(
            "To follow only the gaps between the rows, ask the Automatic method for {n} cluster.",
            "To follow only the gaps between the rows, ask the Automatic method for {n} clusters.",
            groups,
        )
    return [segments, *_firmness(verdict.facts), advice]


def _firmness(facts: CountFacts | None) -> list[str]:
    if facts is None:
        return []
    # A lower bound, which "100% or more" would not be.
    lowest = share_text(min(round(min(facts.stabilities), 2), 0.99))
    if not facts.shaky:
        return [
            tr(
                "They are firm: each is found again in resampled rows (stability {lowest} or more).",
                lowest=lowest,
            )
        ]
    return [
        tr_n(
            "{n} of them is shaky: resampled rows often cut it otherwise (stability {lowest}).",
            "{n} of them are shaky: resampled rows often cut them otherwise (stability down to {lowest}).",
            facts.shaky,
            lowest=lowest,
        )
    ]
