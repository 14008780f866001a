"""The clusters as the user knows them: numbered by size, named and coloured, and open to edits."""

import colorsys
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np
from msgspec.structs import replace

from engine.arrays import Ints
from engine.errors import require
from engine.limits import MAX_CLUSTERS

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


class Segment(msgspec.Struct, frozen=True):
    """A `fixed_name` is not suggested anew when the cluster changes."""

    name: str = ""
    colour: str = ""
    rows: int = 0
    description: str = ""
    fixed_name: bool = False


@dataclass(frozen=True)
class Segments:
    """`of_cell` is each cell's position in `items`. Users see that position plus one."""

    of_cell: Ints
    items: tuple[Segment, ...]

    @classmethod
    def of_labels(cls, labels: Ints) -> "Segments":
        return cls(labels, (Segment(),) * (int(labels.max()) + 1))

    def __len__(self) -> int:
        return len(self.items)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(item.name for item in self.items)

    def of_rows(self, cells: Ints) -> Ints:
        return np.append(self.of_cell, -1).astype(np.int32)[cells]

    def by_size(self, hits: Ints) -> "Segments":
        """Largest first, without the clusters that have no cell left, and with a colour for each."""
        sizes = np.bincount(self.of_cell, hits, len(self))
        present, first_cells = np.unique(self.of_cell, return_index=True)
        order = present[np.lexsort((first_cells, -sizes[present]))]
        positions = np.zeros(len(self), np.int32)
        positions[order] = np.arange(len(order))
        taken = {self.items[index].colour for index in order}
        free = (colour for colour in _palette() if colour not in taken)
        items = (
            replace(self.items[i], rows=int(sizes[i]), colour=self.items[i].colour or next(free))
            for i in order
        )
        return Segments(positions[self.of_cell], tuple(items))

    def renamed(self, cluster: int, name: str) -> "Segments":
        """An empty name brings the suggested one back."""
        name = " ".join(name.split())
        if name == self.items[cluster].name:
            return self
        others = (item.name for index, item in enumerate(self.items) if index != cluster)
        require(
            name not in others,
            f"Another cluster is already named “{name}”. Merge them, or choose another name.",
        )
        return self._with_item(cluster, replace(self.items[cluster], name=name, fixed_name=bool(name)))

    def recoloured(self, cluster: int, colour: str) -> "Segments":
        return self._with_item(cluster, replace(self.items[cluster], colour=colour))

    def merged(self, clusters: Sequence[int]) -> "Segments":
        """The largest of them lives on, or the largest that the user has named."""
        keeper = min(clusters, key=lambda cluster: (not self.items[cluster].fixed_name, cluster))
        return self.moved(np.flatnonzero(np.isin(self.of_cell, clusters)), keeper)

    def moved(self, cells: Ints, cluster: int | None) -> "Segments":
        """Move the cells to a cluster, or to a new one for None."""
        require(
            cluster is not None or len(self) < MAX_CLUSTERS, f"There can be at most {MAX_CLUSTERS} clusters."
        )
        of_cell = self.of_cell.copy()
        of_cell[cells] = len(self) if cluster is None else cluster
        return Segments(of_cell, (*self.items, Segment()) if cluster is None else self.items)

    def _with_item(self, cluster: int, item: Segment) -> "Segments":
        return Segments(self.of_cell, (*self.items[:cluster], item, *self.items[cluster + 1 :]))
