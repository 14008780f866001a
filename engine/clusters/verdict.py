"""The facts about a clustering as a whole. engine/describe words them."""

from typing import Literal

import msgspec

Basis = Literal["borders", "one_cell", "few_rows", "threshold", "neurons", "patterns"]

LISTED_COUNTS = range(2, 11)
# A cluster with a lower stability is shaky.
FIRM = 0.7


class CountFacts(msgspec.Struct, frozen=True):
    """What the Automatic method makes of one count. Its clusters are listed largest first.

    `shares` are their parts of the rows, and `stabilities` how well each is found again, from 0 to 1.
    `sources[i][j]` is the part of all rows that is in cluster i here and in cluster j of the count before.
    """

    count: int
    natural: bool
    explained_variance: float
    shares: tuple[float, ...]
    stabilities: tuple[float, ...]
    sources: tuple[tuple[float, ...], ...] = ()

    @property
    def stability(self) -> float:
        return sum(self.stabilities) / self.count

    @property
    def smallest(self) -> float:
        return min(self.shares)

    @property
    def shaky(self) -> int:
        """How many of the clusters are shaky."""
        return sum(stability < FIRM for stability in self.stabilities)


class Verdict(msgspec.Struct, frozen=True):
    """What the clustering found, and on what `basis`.

    The rows have so many natural `groups` (1 for none), and were cut into `count` clusters. Those are
    `natural` if every border between them is real and each is found again. `counts` are the Automatic
    method's choices, of which it would take `suggested`. By threshold, `groups` were founded and merged
    within `merge_distance`. `outlier_cells` are the cells of tiny, remote clusters. `stored_summary` is the
    verdict of a project that stored it as a sentence.
    """

    basis: Basis
    natural: bool = True
    groups: int = 1
    count: int = 1
    counts: tuple[CountFacts, ...] = ()
    suggested: int | None = None
    merge_distance: float = 0.0
    outlier_cells: tuple[int, ...] = ()
    stored_summary: str | None = None

    @property
    def facts(self) -> CountFacts | None:
        """Those of the count that was made, if the Automatic method made it."""
        return next((facts for facts in self.counts if facts.count == self.count), None)


class Assessment(msgspec.Struct, frozen=True):
    """How good the clusters are, without any labels.

    `stability` is, for each cluster, how well resampled rows find it again, from 0 to 1.
    """

    silhouette: float | None
    explained_variance: float
    stability: tuple[float, ...]
