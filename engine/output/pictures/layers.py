"""What can be painted on the map: a value or a class for every cell."""

from dataclasses import dataclass, replace

import numpy as np

from engine.clusters.partition import Partition
from engine.core.arrays import Floats, Ints, count_codes, every_nth
from engine.core.translation import later, tr
from engine.describe.names import cluster_titles
from engine.describe.profile_grid import scale_colours
from engine.describe.target.rates import rate_title
from engine.features.coding import NumberInput
from engine.pipeline.analysis import Analysis
from engine.som.cell_values import majority_by_cell, mean_by_cell
from engine.som.quality import u_matrix
from engine.tables.notation import PLAIN, Notation
from engine.tables.table import Column

CLUSTERS, U_MATRIX, HITS, SAMMON = "clusters", "u-matrix", "hits", "sammon"
_MAP_TITLES = {
    CLUSTERS: later("Clusters"),
    U_MATRIX: later("U-matrix"),
    HITS: later("Hits"),
    "training hits": later("Hits: training rows"),
    "test hits": later("Hits: test rows"),
    "error": later("Quantization error"),
    SAMMON: later("Sammon projection"),
}
# The clusters without their names, for a place where those stand beside the map.
NUMBERED_CLUSTERS = "numbered clusters"
_PREDICTED = "predicted"
_COLUMN = "column:"
# Under this part of a column's least value other than 0, a cell holds only a trace of remote rows.
_TRACE = 1e-3
_ROWS_SEEN = 20_000
# Paler than the clusters' colours, so that a class is not taken for a cluster. Mostly Paul Tol's light set.
_CLASS_COLOURS = (
    *("#8e6bbf", "#eedd88", "#44bb99", "#ee8866", "#77aadd"),
    *("#ffaabb", "#aaaa00", "#99ddff", "#885544", "#bbcc33"),
)
_OTHER_COLOUR = "#8d939c"


@dataclass(frozen=True)
class Layer:
    """One value a cell, and how to colour it.

    NaN marks a cell without a value. With `classes`, the values are positions in them. A `numbered`
    layer bears the clusters' numbers.
    """

    title: str
    values: Floats
    classes: tuple[str, ...] = ()
    colours: tuple[str, ...] = ()
    ramp: str = "viridis"
    logarithmic: bool = False
    blank: str = "–"
    notation: Notation = PLAIN
    has_key: bool = True
    numbered: bool = False

    def text(self, cell: int) -> str:
        value = self.values[cell]
        if np.isnan(value):
            return self.blank
        return self.classes[int(value)] if self.classes else self.notation.value_text(float(value))

    @property
    def limits(self) -> tuple[float, float]:
        """The colour range. Remote extremes are left outside, so that they do not flatten the rest."""
        known = self.values[np.isfinite(self.values)]
        if not len(known):
            return 0.0, 1.0
        low, high = np.quantile(known, [0.05, 0.95])
        reach = (high - low) * (10 if self.logarithmic else 0.75)
        ordinary = known[(known >= low - reach) & (known <= high + reach)] if reach > 0 else known
        return float(ordinary.min()), float(ordinary.max())


def column_key(name: str) -> str:
    """The key of a column's layer."""
    return _COLUMN + name


def layer_titles(analysis: Analysis) -> dict[str, str]:
    """Every layer on offer, by key: the map's own, the target, the inputs by importance, and the rest."""
    titles = {key: str(title) for key, title in _MAP_TITLES.items()}
    if not analysis.is_test.any():
        del titles["training hits"], titles["test hits"]
    ranks = {name: rank for rank, name in enumerate(analysis.ranking)}
    plans = sorted(analysis.plans, key=lambda plan: ranks.get(plan.name, len(ranks)))
    for role in ("target", "input", "info"):
        for name in (plan.name for plan in plans if plan.role == role):
            if role != "info" or analysis.table.column(name).kind in ("number", "category"):
                titles[column_key(name)] = name
    if (
        analysis.target is not None
        and len(analysis.model.predictor.target.classes if analysis.model.predictor else ()) == 2
    ):
        titles[_PREDICTED] = tr("Predicted {target}", target=analysis.target.name)
    return titles


def cluster_layer(partition: Partition) -> Layer:
    """Each cell's cluster, in its own colour."""
    return Layer(
        str(_MAP_TITLES[CLUSTERS]),
        partition.of_cell.astype(float),
        cluster_titles(partition),
        tuple(cluster.colour for cluster in partition.clusters),
    )


def u_matrix_layer(heights: Floats) -> Layer:
    """Each cell's mean distance to its neighbours."""
    return Layer(str(_MAP_TITLES[U_MATRIX]), heights, ramp="cividis")


def layer_of(analysis: Analysis, key: str) -> Layer:
    """The layer with this key, one of `layer_titles`."""
    network, cells = analysis.model.network, analysis.placement.cells
    n_cells = network.lattice.n_cells
    if key.startswith(_COLUMN):
        return _plane(analysis, analysis.table.column(key.removeprefix(_COLUMN)))
    if key in (CLUSTERS, SAMMON):
        return cluster_layer(analysis.model.partition)
    if key == NUMBERED_CLUSTERS:
        return replace(cluster_layer(analysis.model.partition), has_key=False, numbered=True)
    if key == _PREDICTED and (predictor := analysis.model.predictor) is not None:
        title = tr("Predicted {target}", target=predictor.target.name)
        return _class_layer(title, predictor.of_cell.astype(np.int32), predictor.target.classes)
    title = str(_MAP_TITLES[key])
    if key == U_MATRIX:
        return u_matrix_layer(u_matrix(network.weights, network.lattice))
    if key == "error":
        return Layer(title, mean_by_cell(cells, analysis.placement.distances, n_cells), ramp="plasma")
    if key == "test hits":
        hits = count_codes(cells[analysis.is_test], n_cells)
    else:
        hits = analysis.hits if key == HITS else analysis.model.hits
    return Layer(title, np.where(hits > 0, hits, np.nan), ramp="plasma", blank="0")


def _plane(analysis: Analysis, column: Column) -> Layer:
    """An input shows the weights, the target its rate or predictions, any other what the rows hold."""
    network, cells = analysis.model.network, analysis.placement.cells
    coding, n_cells, notation = network.coding, network.lattice.n_cells, column.notation
    coded = next((each for each in coding.inputs if each.name == column.name), None)
    # A row of unit length has lost its size, so its weights have no original units.
    if coded is not None and coding.row_length is None:
        decoded = coding.decode_input(coded, network.weights)
        if isinstance(coded, NumberInput):
            return Layer(
                column.name,
                _without_traces(decoded.numbers, column),
                logarithmic=coded.scale.kind == "log",
                notation=notation,
            )
        return _category_layer(column, *decoded.categories)
    if (predictor := analysis.predictor) is not None and column is analysis.target:
        if predictor.chances is not None and predictor.target.rarer is not None:
            rates = predictor.chances[:, predictor.target.rarer].round(3)
            return Layer(
                rate_title(predictor.target),
                rates,
                ramp="plasma",
                notation=Notation("percent"),
                numbered=True,
            )
        if not (classes := predictor.target.classes):
            return Layer(column.name, predictor.of_cell, notation=notation)
        return _category_layer(column, predictor.of_cell.astype(np.int32), classes)
    if column.kind == "number":
        return Layer(column.name, mean_by_cell(cells, column.numbers, n_cells), notation=notation)
    codes, levels = column.categories
    return _category_layer(column, majority_by_cell(cells, codes, n_cells), levels)


def _without_traces(values: Floats, column: Column) -> Floats:
    """The neighbourhood leaves a billionth of a far cell's value where every row has 0."""
    sizes = np.abs(column.numbers[every_nth(len(column), _ROWS_SEEN)])
    return np.where(
        np.abs(values) < _TRACE * sizes.min(where=sizes > 0, initial=np.abs(values).max()), 0, values
    )


def _category_layer(column: Column, codes: Ints, levels: tuple[str, ...]) -> Layer:
    """Ordered answers keep all their steps, from pale to deep."""
    if not column.order:
        return _class_layer(column.name, codes, levels)
    return Layer(column.name, np.where(codes >= 0, codes, np.nan), levels, tuple(scale_colours(len(levels))))


def _class_layer(title: str, codes: Ints, levels: tuple[str, ...]) -> Layer:
    """Only the classes that lead in some cell are kept; the rarest of too many share one grey."""
    shown, counts = np.unique(codes[codes >= 0], return_counts=True)
    if len(shown) > len(_CLASS_COLOURS):
        shown = shown[np.argsort(-counts, kind="stable")]
    positions = np.full(len(levels) + 1, np.nan)
    positions[shown] = np.arange(len(shown))
    colours = (_CLASS_COLOURS + (_OTHER_COLOUR,) * len(shown))[: len(shown)]
    return Layer(title, positions[codes], tuple(levels[code] for code in shown), colours)
