"""The cells that hold rows, described by those rows. Every method but the threshold one starts from this."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.clusters.evidence import Evidence
from engine.clusters.ward import labels_after, renumbered, ward_merges
from engine.core.arrays import Bools, Floats, Ints, every_nth
from engine.core.sampling import generator
from engine.features.coded_rows import Rows
from engine.som.batch import sum_by_group
from engine.som.principal import leading_axes
from engine.som.search import nearest_cells

_MOST_SITES = 640
_MOST_DIMENSIONS = 24
_AXES_ROWS = 2000
_LEVEL_ROWS = 500
_MOST_LEVELS = 12
# In steps between values. Two equal heaps blurred by half their distance just merge into one.
_BLUR = 0.55
# A cell guesses a missing value this many times worse than it fits the values it was chosen by.
_GAP_DOUBT = 2.5


@dataclass(frozen=True)
class Survey:
    """A site is an occupied cell or, on a large map, a few neighbouring ones.

    `of_cell` gives every cell a site, an empty cell that of the nearest row; `of_row` does so for the sample.
    Its `rows` are centred, have their gaps filled and, if wide, are reduced to their principal components.
    `blurred` adds noise to the features with few values, so that the step from yes to no is not a valley.
    """

    of_cell: Ints
    hits: Floats
    rows: Floats
    of_row: Ints
    blurred: Floats
    has_steps: bool

    def __len__(self) -> int:
        return len(self.hits)

    @cached_property
    def sizes(self) -> Floats:
        """Each site's number of sampled rows."""
        return np.bincount(self.of_row).astype(np.float64)

    @cached_property
    def centres(self) -> Floats:
        """Unlike a cell's weights, the mean of its rows is not pulled into the gap between two groups."""
        return sum_by_group(self.rows, self.of_row, len(self)) / self.sizes[:, None]

    @cached_property
    def spreads(self) -> Floats:
        """The root mean square distance of each site's rows from its centre."""
        squares = np.bincount(self.of_row, np.einsum("ij,ij->i", self.rows, self.rows)) / self.sizes
        spreads: Floats = np.sqrt(np.maximum(squares - np.square(self.centres).sum(axis=1), 0))
        return spreads

    @property
    def is_repetitive(self) -> bool:
        """Whether each site holds copies of a single row, and more than one."""
        return bool(self.hits.min() > 1 and self.spreads.max() <= 1e-5 * np.abs(self.centres).max())

    def shares(self, labels: Ints) -> Floats:
        shares: Floats = np.bincount(labels, self.hits) / self.hits.sum()
        return shares

    def members(self, labels: Ints) -> list[Ints]:
        """The sampled rows of each cluster of sites."""
        of_row = labels[self.of_row].astype(np.int16)
        return np.split(np.argsort(of_row, kind="stable"), np.cumsum(np.bincount(of_row))[:-1])

    def only(self, kept: Bools) -> "Survey":
        """Without the other sites' rows. Their cells go to the nearest site that is kept."""
        if kept.all():
            return self
        sites = nearest_kept(self.centres, kept)
        of_kept = kept[self.of_row]
        middle = self.rows[of_kept].mean(axis=0)
        return replace(
            self,
            of_cell=sites[self.of_cell],
            hits=self.hits[kept],
            rows=self.rows[of_kept] - middle,
            blurred=self.blurred[of_kept] - middle,
            of_row=sites[self.of_row[of_kept]],
        )


def nearest_kept(points: Floats, kept: Bools) -> Ints:
    """For each point, the position among the kept ones of itself or else of the nearest."""
    positions = np.cumsum(kept) - 1
    if not kept.all():
        positions[~kept] = nearest_cells(Rows.of(points[~kept]), points[kept], 1)[:, 0]
    return positions


def placed_rows(evidence: Evidence) -> tuple[Floats, Ints]:
    """The sampled rows, with their gaps filled from their cells, and those cells."""
    occupied = np.flatnonzero(evidence.hits)
    cells = occupied[nearest_cells(evidence.rows, evidence.weights[occupied], 1)[:, 0]]
    return evidence.rows.filled(evidence.weights[cells]), cells


def survey_of(evidence: Evidence) -> Survey:
    rows, cells = placed_rows(evidence)
    _scatter_gaps(evidence, rows, cells)
    occupied = evidence.hits > 0
    # A cell that the sample missed stands in for its own rows.
    missed = np.flatnonzero(occupied & (np.bincount(cells, minlength=len(occupied)) == 0))
    rows, cells = np.vstack([rows, evidence.weights[missed]]), np.append(cells, missed)
    blur, places = _blur(evidence.rows), _places(evidence)[~occupied]
    if rows.shape[1] > _MOST_DIMENSIONS:
        axes = leading_axes(rows[every_nth(len(rows), _AXES_ROWS)], _MOST_DIMENSIONS)
        rows, places, blur = rows @ axes, places @ axes, np.linalg.qr(blur @ axes)[1]
    of_cell = np.empty(len(occupied), np.intp)
    of_cell[occupied] = _sites(evidence)
    of_cell[~occupied] = of_cell[cells[nearest_cells(Rows.of(places), rows, 1)[:, 0]]]
    centred = rows - rows.mean(axis=0, dtype=np.float64)
    noise = generator(evidence.seed, "blur").standard_normal((len(rows), len(blur)), np.float32) @ blur
    hits = np.bincount(of_cell, evidence.hits).astype(np.float64)
    return Survey(of_cell, hits, centred, of_cell[cells], centred + noise, bool(len(blur)))


def _scatter_gaps(evidence: Evidence, rows: Floats, cells: Ints) -> None:
    """Filled in exactly from their cells, rows with gaps would form clumps that look like groups."""
    gappy, marks = evidence.rows.gappy, evidence.rows.marks
    misses = rows[:, gappy] - evidence.weights[:, gappy][cells]
    spreads = _GAP_DOUBT * np.sqrt(np.square(misses).sum(axis=0) / np.maximum(marks.sum(axis=0), 1))
    noise = generator(evidence.seed, "gaps").standard_normal(marks.shape, np.float32)
    rows[:, gappy] += noise * spreads * (1 - marks)


def _places(evidence: Evidence) -> Floats:
    """Each cell's weights, or the mean of the test rows that fall in it."""
    places = evidence.weights.copy()
    if evidence.held_out is not None:
        cells = nearest_cells(evidence.held_out, places, 1)[:, 0]
        sums = sum_by_group(evidence.held_out.filled(places[cells]), cells, len(places))
        sizes = np.bincount(cells, minlength=len(places))[:, None]
        np.divide(sums, sizes, out=places, where=sizes > 0)
    return places


def _sites(evidence: Evidence) -> Ints:
    """The site of each occupied cell."""
    occupied = np.flatnonzero(evidence.hits)
    if len(occupied) <= _MOST_SITES:
        return np.arange(len(occupied))
    merges = ward_merges(evidence.weights, evidence.hits, evidence.lattice.edges, _MOST_SITES)
    return renumbered(labels_after(merges, len(evidence.hits))[occupied])


def _blur(rows: Rows) -> Floats:
    """A line for each feature with few values, holding the spread of its noise."""
    some = rows.take(slice(None, None, -(-len(rows) // _LEVEL_ROWS)))
    values = some.values.copy()
    values[:, some.gappy] = np.where(some.marks, values[:, some.gappy], np.nan)
    rises = np.nan_to_num(np.diff(np.sort(values, axis=0), axis=0))
    steps = np.count_nonzero(rises, axis=0)
    stepped = (steps > 0) & (steps < min(_MOST_LEVELS, len(some) / 4))
    # A rare "yes" is a long step, and blurring that much would drown every other column.
    usual_spread = np.sqrt(some.values.var(axis=0).sum() / rows.total_weight)
    spreads = np.minimum(_BLUR * rises.sum(axis=0) / np.maximum(steps, 1), 2 * _BLUR * usual_spread)
    blur: Floats = np.diag(spreads)[stepped]
    return blur
