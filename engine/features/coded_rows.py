"""Coded rows, packed so that one matrix product finds winners whether or not there are gaps."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.progress import Progress, unwatched
from engine.core.sampling import sample_indices
from engine.core.threads import run_in_threads, spans

_VALUES_PER_BLOCK = 1 << 18
# A block is coded a column at a time, and short columns would be all overhead.
_FEWEST_BLOCK_ROWS = 10_000


@dataclass(frozen=True)
class Rows:
    """Rows as the networks take them.

    `packed` holds, in float32: the values with gaps as 0, a presence mark for each of `gappy`, and a 1.

    `shares` is each feature's part of the inputs' total weight.
    """

    packed: Floats
    gappy: Ints
    shares: Floats

    @classmethod
    def pack(
        cls,
        length: int,
        values_of: Callable[[slice], Floats],
        gappy: Ints,
        shares: Floats,
        progress: Progress = unwatched,
    ) -> "Rows":
        """Build from blocks of values with NaN for gaps, which may occur only in the `gappy` features."""
        n_features = len(shares)
        packed = np.empty((length, n_features + len(gappy) + 1), np.float32)

        def fill(span: slice) -> None:
            block = packed[span]
            block[:, :n_features] = values_of(span)
            block[:, -1] = 1
            if len(gappy):
                gaps = np.isnan(block[:, :n_features])
                np.copyto(block[:, :n_features], 0, where=gaps)
                block[:, n_features:-1] = ~gaps[:, gappy]

        run_in_threads(
            fill, spans(length, max(_FEWEST_BLOCK_ROWS, _VALUES_PER_BLOCK // n_features)), progress
        )
        return cls(packed, gappy, shares)

    @classmethod
    def of(cls, values: Floats, shares: Floats | None = None) -> "Rows":
        # One product finds the columns with a NaN far faster than a scan of each.
        gappy = np.flatnonzero(np.isnan(np.ones(len(values), values.dtype) @ values))
        shares = np.ones(values.shape[1]) if shares is None else shares
        return cls.pack(len(values), values.__getitem__, gappy, shares)

    def __len__(self) -> int:
        return len(self.packed)

    @property
    def n_features(self) -> int:
        return len(self.shares)

    @property
    def total_weight(self) -> float:
        return float(self.shares.sum())

    @property
    def values(self) -> Floats:
        """Gaps read 0, which is about the mean because the data is centred."""
        return self.packed[:, : self.n_features]

    @property
    def marks(self) -> Floats:
        """1 where a `gappy` feature is present, 0 where it is a gap."""
        return self.packed[:, self.n_features : -1]

    def take(self, positions: Ints | slice) -> "Rows":
        taken = (
            self.packed[positions] if isinstance(positions, slice) else self.packed.take(positions, axis=0)
        )
        return Rows(taken, self.gappy, self.shares)

    def sample(self, size: int, rng: np.random.Generator) -> "Rows":
        return self if size >= len(self) else self.take(sample_indices(len(self), size, rng))

    def filled(self, stand_ins: Floats) -> Floats:
        """The values, with each gap taken from the same place of `stand_ins`."""
        values = self.values.copy()
        values[:, self.gappy] += (1 - self.marks) * stand_ins[:, self.gappy]
        return values

    def distances(self, points: Floats) -> Floats:
        """Each row's distance to its own point, over the values present and scaled up for those missing."""
        offsets = self.values - points
        if not len(self.gappy):
            lengths: Floats = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
            return lengths
        offsets[:, self.gappy] *= self.marks
        gappy_shares = self.shares[self.gappy]
        present = self.marks @ gappy_shares + np.delete(self.shares, self.gappy).sum()
        squares = np.einsum("ij,ij->i", offsets, offsets) * self.total_weight
        # A row with no value at all has no distance.
        scaled = np.full(len(self), np.nan)
        np.divide(squares, present, out=scaled, where=present > 0)
        np.sqrt(scaled, out=scaled)
        return scaled
