"""The numbers of clusters side by side: each one's figures, and how the clusters of one become the next's."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.clusters.partition import Cluster
from engine.clusters.verdict import FIRM, LISTED_COUNTS, CountFacts
from engine.core.arrays import Floats
from engine.core.formatting import share_text
from engine.core.translation import later, tr, tr_n
from engine.pipeline.analysis import Analysis

COUNT_HEADINGS = (
    later("Clusters"),
    later("Stability"),
    later("Smallest cluster"),
    later("Explained variance"),
)
_THINNEST_FLOW = 0.005


class Stretch(NamedTuple):
    """A cluster as a stretch of the sampled rows, from 0 to 1. Only those in view have a `colour`.

    `stated_share` is the one to print. For a cluster in view it is of all rows, as in the other views.
    """

    start: float
    share: float
    stated_share: float
    shaky: bool
    colour: str


class Flow(NamedTuple):
    """A share of the rows, with where it starts in the line of the count before and in this count's."""

    source: float
    goal: float
    share: float


@dataclass(frozen=True)
class CountLine:
    """One count: its `texts` under COUNT_HEADINGS, and its clusters with the `flows` that lead into them."""

    count: int
    in_view: bool
    texts: tuple[str, ...]
    stretches: tuple[Stretch, ...]
    flows: tuple[Flow, ...]


def count_lines(analysis: Analysis) -> list[CountLine]:
    """A line for each count that the Automatic method weighed; none if another method made the clusters."""
    if analysis.outcome.unfinished:
        return []
    verdict = analysis.verdict
    lines: list[CountLine] = []
    before, placed = np.zeros(1), sum(cluster.rows for cluster in analysis.model.clusters)
    for facts in (facts for facts in verdict.counts if facts.count in LISTED_COUNTS):
        sources, shares = np.array(facts.sources), np.array(facts.shares)
        # A cluster lies under the mean place of its rows in the line before, so that few flows cross.
        middles = before + sources.sum(axis=0) / 2
        order = np.argsort(sources @ middles / np.maximum(shares, _THINNEST_FLOW**2), kind="stable")
        starts = np.zeros(facts.count)
        starts[order] = np.cumsum(shares[order]) - shares[order]
        in_view = facts.count == verdict.count == len(analysis.model.partition)
        clusters = _clusters_by_place(analysis, facts) if in_view else {}
        stretches = tuple(
            Stretch(
                start=float(starts[at]),
                share=facts.shares[at],
                stated_share=clusters[at].rows / placed if at in clusters else facts.shares[at],
                shaky=facts.stabilities[at] < FIRM,
                colour=clusters[at].colour if at in clusters else "",
            )
            for at in order.tolist()
        )
        texts = _texts(facts, min(stretch.stated_share for stretch in stretches), verdict.suggested)
        flows = _flows(sources, before, starts) if lines else ()
        lines.append(CountLine(facts.count, in_view, texts, stretches, flows))
        before = starts
    return lines


def _texts(facts: CountFacts, smallest: float, suggested: int | None) -> tuple[str, ...]:
    count, stability = [str(facts.count)], [share_text(facts.stability)]
    if facts.count == suggested:
        count.append(tr("suggested"))
    if facts.natural:
        count.append(tr("natural groups"))
    if facts.shaky:
        stability.append(tr_n("{n} shaky", "{n} shaky", facts.shaky))
    return (
        " · ".join(count),
        " · ".join(stability),
        share_text(smallest),
        share_text(facts.explained_variance),
    )


def _clusters_by_place(analysis: Analysis, facts: CountFacts) -> dict[int, Cluster]:
    """A sample may sort the clusters otherwise than all rows do, so each is told by its stability."""
    clusters: dict[int, Cluster] = {}
    for cluster in analysis.model.clusters:
        same = (at for at, stability in enumerate(facts.stabilities) if stability == cluster.stability)
        if (place := next((at for at in same if at not in clusters), None)) is not None:
            clusters[place] = cluster
    return clusters


def _flows(sources: Floats, source_starts: Floats, goal_starts: Floats) -> tuple[Flow, ...]:
    """`sources` is this count's clusters x those of the count before."""
    leaving, arriving, flows = source_starts.copy(), goal_starts.copy(), []
    for goal in np.argsort(goal_starts):
        for source in np.argsort(source_starts):
            share = float(sources[goal, source])
            if share >= _THINNEST_FLOW:
                flows.append(Flow(float(leaving[source]), float(arriving[goal]), share))
            leaving[source] += share
            arriving[goal] += share
    return tuple(flows)
