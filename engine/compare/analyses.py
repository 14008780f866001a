"""Two analyses of one table: how their clusters cross, and which of them are the same."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from engine.clusters.partition import Partition
from engine.core.arrays import Ints, cross_counts
from engine.pipeline.analysis import Analysis


@dataclass(frozen=True)
class Crossing:
    """`counts` has the rows of each first cluster x each second one; the last of either is "no cluster".

    With `of_lines`, it counts the source's lines, because the two analyses group them differently.
    """

    counts: Ints
    of_lines: bool = False

    @property
    def shared(self) -> Ints:
        """The counts of the rows that have a cluster in both."""
        return self.counts[:-1, :-1]

    @property
    def matches(self) -> list[tuple[int, int]]:
        """The pairs of clusters that share more than half the rows of each. No cluster is in two pairs."""
        shared = self.shared
        larger = np.maximum(shared.sum(axis=1, keepdims=True), shared.sum(axis=0))
        return [(first, second) for first, second in np.argwhere(2 * shared > larger).tolist()]

    @property
    def in_matches(self) -> int:
        """How many rows are in both clusters of a matching pair."""
        return sum(int(self.counts[pair]) for pair in self.matches)


def cross(first: Analysis, second: Analysis) -> Crossing:
    """Count the rows by their cluster in either analysis. Those that have none in both are left out.

    Analyses that group the table differently are compared by its original lines.
    """
    n_first, n_second = first.membership.count + 1, second.membership.count + 1
    pairs = _row_pairs(_rows_of_lines(first), _rows_of_lines(second), first.table.n_rows, second.table.n_rows)
    if pairs is None:
        ours, theirs = _of_lines(first), _of_lines(second)
    else:
        ours = np.append(first.membership.labels, -1)[pairs[0]]
        theirs = np.append(second.membership.labels, -1)[pairs[1]]
    # The remainder moves -1, for no cluster, to the last place.
    counts = cross_counts(ours % n_first, theirs % n_second, n_first, n_second)
    counts[-1, -1] = 0
    return Crossing(counts, of_lines=pairs is None)


def _rows_of_lines(analysis: Analysis) -> Ints:
    """For each line of the source, the position of the analysis's row that it went into, or -1."""
    lines = analysis.prepared.lines
    return np.arange(analysis.table.n_rows) if lines is None else lines.rows


def _row_pairs(ours: Ints, theirs: Ints, n_ours: int, n_theirs: int) -> tuple[Ints, Ints] | None:
    """Each row of either table beside the same row of the other, or -1; None if they are not one to one."""
    both = (ours >= 0) & (theirs >= 0)
    ours, theirs = ours[both], theirs[both]
    their_twin, our_twin = np.full(n_ours, -1), np.full(n_theirs, -1)
    their_twin[ours], our_twin[theirs] = theirs, ours
    if (their_twin[ours] != theirs).any() or (our_twin[theirs] != ours).any():
        return None
    alone = np.flatnonzero(our_twin < 0)
    return np.append(np.arange(n_ours), np.full(len(alone), -1)), np.append(their_twin, alone)


def _of_lines(analysis: Analysis) -> Ints:
    labels, lines = analysis.membership.labels, analysis.prepared.lines
    return labels if lines is None else lines.spread(labels)


def with_names_of(source: Partition, partition: Partition, matches: list[tuple[int, int]]) -> Partition:
    """The partition with the user's names, notes and colours of the matching clusters of `source`.

    A match is a position in the partition and one in `source`.
    Its own names and notes stay. A suggested name is not carried, since it may not be true of these rows.
    """
    clusters = list(partition.clusters)
    for ours, theirs in matches:
        giver, taker = source.clusters[theirs], clusters[ours]
        # Colours are exchanged, so that no two clusters end up with the same.
        clusters = [replace(c, colour=taker.colour) if c.colour == giver.colour else c for c in clusters]
        is_free = all(cluster.name != giver.name for cluster in clusters)
        name = taker.name or (giver.name if is_free else "")
        clusters[ours] = replace(taker, name=name, note=taker.note or giver.note, colour=giver.colour)
    return partition.with_clusters(clusters)
