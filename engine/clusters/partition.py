"""The clusters as the user knows them: numbered by size, named and coloured, and open to edits."""

import colorsys
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np
from msgspec.structs import replace

from engine.clusters.traits import Trait
from engine.clusters.verdict import FIRM
from engine.core.arrays import Floats, Ints
from engine.core.limits import MAX_CLUSTERS, check_limit
from engine.core.translation import later

# Okabe and Ito's colours for colour-blind readers, then Paul Tol's muted ones.
_PALETTE = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442"),
    *("#882255", "#999933", "#44aa99", "#332288", "#cc6677", "#117733", "#aa4499", "#ddcc77"),
)
_GOLDEN_TURN = 0.381966


def palette() -> Iterator[str]:
    """The clusters' colours, without end."""
    yield from _PALETTE
    for step in itertools.count():
        channels = colorsys.hls_to_rgb(step * _GOLDEN_TURN % 1, (0.4, 0.7, 0.55)[step % 3], 0.55)
        yield "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


class Wording(msgspec.Struct, frozen=True):
    """A suggested name and a description that a project stored as sentences, without their traits."""

    name: str
    description: str


class Cluster(msgspec.Struct, frozen=True, omit_defaults=True):
    """One cluster. Its `id` stays with it through every edit, while its number follows its size.

    `name` is the user's, or empty for the one suggested by `name_traits`; `traits` make its description.
    `note` is the user's too. An `outlying` cluster is a few remote rows. A Hamming pattern was taken from
    `pattern_row`. `stability`, from 0 to 1, is known while the cluster is as the Automatic method made it.
    """

    id: int = 0
    name: str = ""
    note: str = ""
    colour: str = ""
    rows: int = 0
    traits: tuple[Trait, ...] = ()
    name_traits: tuple[Trait, ...] = ()
    outlying: bool = False
    stability: float | None = None
    pattern_row: int | None = None
    stored_wording: Wording | None = None

    @property
    def shaky(self) -> bool:
        return self.stability is not None and self.stability < FIRM


@dataclass(frozen=True)
class Partition:
    """The cells divided into clusters.

    `of_cell` is each cell's position in `clusters`; users see that position plus one. No identity is used
    twice: `next_id` is the first that is free.
    """

    of_cell: Ints
    clusters: tuple[Cluster, ...]
    next_id: int

    @classmethod
    def of_labels(cls, labels: Ints, clusters: Sequence[Cluster] = (), first_id: int = 1) -> "Partition":
        """New clusters for the cells' labels, which count from 0. `clusters` may bring their names."""
        clusters = clusters or [Cluster() for _ in range(int(labels.max()) + 1)]
        numbered = tuple(replace(cluster, id=number) for number, cluster in enumerate(clusters, first_id))
        return cls(labels, numbered, first_id + len(numbered))

    def __len__(self) -> int:
        return len(self.clusters)

    def of_rows(self, cells: Ints) -> Ints:
        """Each row's cluster, given its cell; -1 for a row in no cell."""
        return np.append(self.of_cell, -1).astype(np.int32)[cells]

    def by_size(self, hits: Ints, weights: Floats) -> "Partition":
        """Largest first, without the clusters that have no cell left, and with a colour for each.

        Of two equal ones, that with the lower `weights` comes first, wherever the map has put it.
        """
        sizes = np.bincount(self.of_cell, hits, len(self))
        heights = np.bincount(self.of_cell, hits * weights.sum(axis=1), len(self))
        present = np.unique(self.of_cell)
        order = present[np.lexsort((heights[present], -sizes[present]))]
        positions = np.zeros(len(self), np.int32)
        positions[order] = np.arange(len(order))
        taken = {self.clusters[index].colour for index in order}
        free = (colour for colour in palette() if colour not in taken)
        clusters = (
            replace(self.clusters[i], rows=int(sizes[i]), colour=self.clusters[i].colour or next(free))
            for i in order
        )
        return Partition(positions[self.of_cell], tuple(clusters), self.next_id)

    def with_clusters(self, clusters: Iterable[Cluster]) -> "Partition":
        """The same cells under other facts about their clusters."""
        return Partition(self.of_cell, tuple(clusters), self.next_id)

    def renamed(self, position: int, name: str) -> "Partition":
        """An empty name brings the suggested one back."""
        return self._changed(position, name=name)

    def recoloured(self, position: int, colour: str) -> "Partition":
        return self._changed(position, colour=colour)

    def noted(self, position: int, note: str) -> "Partition":
        return self._changed(position, note=note.strip())

    def merged(self, positions: Sequence[int]) -> "Partition":
        """The largest of them lives on, or the largest that the user has named. It keeps all their notes."""
        keeper = min(positions, key=lambda position: (not self.clusters[position].name, position))
        notes = dict.fromkeys(self.clusters[position].note for position in (keeper, *positions))
        noted = self.noted(keeper, "\n".join(filter(None, notes)))
        return noted.moved(np.flatnonzero(np.isin(self.of_cell, positions)), keeper)

    def moved(self, cells: Ints, position: int | None) -> "Partition":
        """Move the cells to a cluster, or to a new one for None."""
        of_cell = self.of_cell.copy()
        touched = {*of_cell[cells].tolist(), position}
        clusters = tuple(
            replace(cluster, stability=None) if index in touched else cluster
            for index, cluster in enumerate(self.clusters)
        )
        if position is not None:
            of_cell[cells] = position
            return Partition(of_cell, clusters, self.next_id)
        check_limit(len(self) + 1, MAX_CLUSTERS, later("The number of clusters is at its limit of {limit}."))
        of_cell[cells] = len(self)
        return Partition(of_cell, (*clusters, Cluster(id=self.next_id)), self.next_id + 1)

    def divided(self, position: int, part_of_cell: Ints, parts: Sequence[Cluster]) -> "Partition":
        """New clusters, the `parts`, take the place of one. `part_of_cell` is -1 for other cells."""
        count = len(self) + len(parts)
        check_limit(count - 1, MAX_CLUSTERS, later("The number of clusters is at its limit of {limit}."))
        numbered = (replace(cluster, id=number) for number, cluster in enumerate(parts, self.next_id))
        of_cell = np.where(self.of_cell == position, len(self) + part_of_cell, self.of_cell)
        return Partition(of_cell, (*self.clusters, *numbered), self.next_id + len(parts))

    def _changed(self, position: int, **changes: str) -> "Partition":
        clusters = list(self.clusters)
        clusters[position] = replace(clusters[position], **changes)
        return self.with_clusters(clusters)
