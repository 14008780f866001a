"""The clusters as the user knows them: numbered by size, named and coloured, and open to edits."""

import colorsys
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np
from msgspec.structs import replace

from engine.core.arrays import Ints
from engine.core.errors import require
from engine.core.limits import MAX_CLUSTERS

# Okabe and Ito's colours for colour-blind readers, then Paul Tol's muted ones.
_PALETTE = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442"),
    *("#882255", "#999933", "#44aa99", "#332288", "#cc6677", "#117733", "#aa4499", "#ddcc77"),
)
_GOLDEN_TURN = 0.381966


def _palette() -> Iterator[str]:
    yield from _PALETTE
    for step in itertools.count():
        channels = colorsys.hls_to_rgb(step * _GOLDEN_TURN % 1, (0.4, 0.7, 0.55)[step % 3], 0.55)
        yield "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


class Cluster(msgspec.Struct, frozen=True):
    """A `fixed_name` is not suggested anew when the cluster changes."""

    name: str = ""
    colour: str = ""
    rows: int = 0
    description: str = ""
    fixed_name: bool = False


@dataclass(frozen=True)
class Partition:
    """`of_cell` is each cell's position in `clusters`. Users see that position plus one."""

    of_cell: Ints
    clusters: tuple[Cluster, ...]

    @classmethod
    def of_labels(cls, labels: Ints) -> "Partition":
        return cls(labels, (Cluster(),) * (int(labels.max()) + 1))

    def __len__(self) -> int:
        return len(self.clusters)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(item.name for item in self.clusters)

    def of_rows(self, cells: Ints) -> Ints:
        return np.append(self.of_cell, -1).astype(np.int32)[cells]

    def by_size(self, hits: Ints) -> "Partition":
        """Largest first, without the clusters that have no cell left, and with a colour for each."""
        sizes = np.bincount(self.of_cell, hits, len(self))
        present, first_cells = np.unique(self.of_cell, return_index=True)
        order = present[np.lexsort((first_cells, -sizes[present]))]
        positions = np.zeros(len(self), np.int32)
        positions[order] = np.arange(len(order))
        taken = {self.clusters[index].colour for index in order}
        free = (colour for colour in _palette() if colour not in taken)
        clusters = (
            replace(self.clusters[i], rows=int(sizes[i]), colour=self.clusters[i].colour or next(free))
            for i in order
        )
        return Partition(positions[self.of_cell], tuple(clusters))

    def renamed(self, cluster: int, name: str) -> "Partition":
        """An empty name brings the suggested one back."""
        name = " ".join(name.split())
        if name == self.clusters[cluster].name:
            return self
        others = (item.name for index, item in enumerate(self.clusters) if index != cluster)
        require(
            name not in others,
            f"Another cluster is already named “{name}”. Merge them, or choose another name.",
        )
        return self._with_item(cluster, replace(self.clusters[cluster], name=name, fixed_name=bool(name)))

    def recoloured(self, cluster: int, colour: str) -> "Partition":
        return self._with_item(cluster, replace(self.clusters[cluster], colour=colour))

    def merged(self, clusters: Sequence[int]) -> "Partition":
        """The largest of them lives on, or the largest that the user has named."""
        keeper = min(clusters, key=lambda cluster: (not self.clusters[cluster].fixed_name, cluster))
        return self.moved(np.flatnonzero(np.isin(self.of_cell, clusters)), keeper)

    def moved(self, cells: Ints, cluster: int | None) -> "Partition":
        """Move the cells to a cluster, or to a new one for None."""
        require(
            cluster is not None or len(self) < MAX_CLUSTERS, f"There can be at most {MAX_CLUSTERS} clusters."
        )
        of_cell = self.of_cell.copy()
        of_cell[cells] = len(self) if cluster is None else cluster
        return Partition(of_cell, (*self.clusters, Cluster()) if cluster is None else self.clusters)

    def _with_item(self, cluster: int, item: Cluster) -> "Partition":
        return Partition(self.of_cell, (*self.clusters[:cluster], item, *self.clusters[cluster + 1 :]))
