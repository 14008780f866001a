"""A model that can be handed on: no value in it rests on fewer than five rows.

This is microaggregation (Domingo-Ferrer and Mateo-Sanz, 2002) over the cells. Cells with few rows are pooled
with their nearest ones in the same cluster, and each keeps only the mean of its pool's rows.
"""

from dataclasses import dataclass, replace

import msgspec
import numpy as np

from engine.clusters.partition import Cluster, Partition
from engine.clusters.rule import FEWEST_ROWS
from engine.clusters.traits import without_single_values
from engine.core.arrays import Bools, Floats, Ints, as_codes, count_codes
from engine.core.errors import require
from engine.core.progress import Progress, part, unwatched
from engine.core.translation import tr
from engine.features.coded_rows import Rows
from engine.features.coding import CategoryInput, Coder, Input, NumberInput, OrderedInput
from engine.features.comparison import comparable
from engine.features.scaling import fit_scale
from engine.pipeline.analysis import Analysis
from engine.pipeline.model import Model
from engine.pipeline.networks import line_of
from engine.pipeline.prediction import Predictor
from engine.pipeline.recipe import Recipe
from engine.pipeline.trained_network import TrainedNetwork
from engine.pipeline.unusual import fit_unusual
from engine.prepare.anonymous_steps import anonymously_prepared
from engine.som.batch import sum_by_group
from engine.som.cell_values import fill_from_nearest, majority_by_cell, mean_by_cell
from engine.tables.table import Column

_HIDDEN = "\u2060"  # an invisible sign
# These scalings keep single values of the column: its ends, or a quantile. So does a flag's.
_SCALINGS_OF_SINGLE_VALUES = ("range", "log")


@dataclass(frozen=True)
class AnonymousModel:
    """The model with its recipe, and how many of the table's rows it labels otherwise than the analysis."""

    recipe: Recipe
    model: Model
    changed_clusters: int
    changed_predictions: int


def anonymous_model(analysis: Analysis, progress: Progress = unwatched) -> AnonymousModel:
    """The analysis's model, without anything that gives a row away."""
    analysis = analysis.for_others()
    table, full, before = analysis.table, analysis.model, analysis.placement
    positions = np.flatnonzero(analysis.is_train & (before.cells >= 0))
    cells = before.cells[positions]
    inputs = (
        _pooled_input(coded, table.column(coded.name), positions) for coded in full.network.coding.inputs
    )
    coding = msgspec.structs.replace(full.network.coding, inputs=tuple(inputs))
    rows = Coder(coding, table).encode(positions, part(progress, 0, 0.2))

    pools = _pools(full, part(progress, 0.2, 0.4))
    kept = np.arange(len(pools))
    if full.network.kind.has_lattice:
        weights = _pool_means(rows, pools[cells], len(pools))[pools]
        network = replace(full.network, coding=coding, weights=weights)
    else:
        # Twin neurons would tie in a contest, so only each pool's leader stays.
        kept = np.unique(pools)
        weights = full.network.weights[kept]
        if full.network.kind.has_patterns:
            weights = (_pool_means(rows, pools[cells], len(pools))[kept] > 0.5).astype(np.float32)
        network = replace(full.network, coding=coding, weights=weights, lattice=line_of(len(kept)))
    hits = count_codes(pools[cells], len(pools))[kept]
    distances = network.kind.matcher(rows, weights, part(progress, 0.4, 0.6)).distances
    prepared = anonymously_prepared(analysis.prepared, FEWEST_ROWS, part(progress, 0.6, 0.7))
    model = replace(
        full,
        preparation=prepared.preparation(coded.name for coded in coding.inputs),
        network=network,
        hits=hits,
        partition=_partition(full.partition, full.partition.of_cell[pools][kept]),
        unusual=fit_unusual(distances, weights, hits),
        predictor=_predictor(analysis, positions, pools, kept, network),
        divisions=tuple(d for d in full.divisions if d.prototypes.fewest_rows >= FEWEST_ROWS),
    )

    scored = table if prepared is analysis.prepared else comparable(prepared.table, coding.inputs)
    after = model.place(scored, part(progress, 0.7, 1))
    # Lines that are let back in can add rows to a grouped table, so rows are matched by their numbers.
    _, old, new = np.intersect1d(table.row_numbers, scored.row_numbers, True, return_indices=True)
    same = _identities(model, after.cells[new]) == _identities(full, before.cells[old])
    changed_predictions = 0
    if before.predicted is not None and after.predicted is not None:
        alike = np.isclose(before.predicted[old], after.predicted[new], equal_nan=True)
        changed_predictions = scored.n_rows - int(alike.sum())
    recipe = msgspec.structs.replace(analysis.recipe, prepare=prepared.steps)
    return AnonymousModel(recipe, model, scored.n_rows - int(same.sum()), changed_predictions)


def _identities(model: Model, cells: Ints) -> Ints:
    return np.array([*(cluster.id for cluster in model.clusters), -1])[model.partition.of_rows(cells)]


def _pooled_input(coded: Input, column: Column, positions: Ints) -> Input:
    if isinstance(coded, OrderedInput):
        return coded  # its levels are a scale, or an order that the user wrote
    if isinstance(coded, CategoryInput):
        uses = count_codes(coded.codes(column)[positions], coded.width)
        return msgspec.structs.replace(coded, levels=_without_rare(coded.levels, uses))
    if not isinstance(coded, NumberInput):
        return coded
    numbers = np.sort(column.numbers[positions][~column.gaps[positions]])
    require(
        len(numbers) >= FEWEST_ROWS,
        tr(
            "“{name}” has too few values to be saved without giving them away. Make it information, or save "
            "the project with its rows.",
            name=coded.name,
        ),
    )
    # Each run of five or more sorted values stands as its mean.
    runs = np.arange(len(numbers)) * (len(numbers) // FEWEST_ROWS) // len(numbers)
    pooled = mean_by_cell(runs, numbers, len(numbers) // FEWEST_ROWS)[runs]
    scale = coded.scale
    if scale.kind in _SCALINGS_OF_SINGLE_VALUES or (scale.kind == "auto" and len(np.unique(numbers)) <= 2):
        scale = fit_scale(pooled, scale.kind)
    return msgspec.structs.replace(coded, scale=scale, low=float(pooled[0]), high=float(pooled[-1]))


def _without_rare(levels: tuple[str, ...], uses: Ints) -> tuple[str, ...]:
    """A rare value keeps its place under a name that no value matches."""
    return tuple(
        level if count >= FEWEST_ROWS else _HIDDEN for level, count in zip(levels, uses, strict=True)
    )


def _pools(model: Model, progress: Progress) -> Ints:
    """Each cell's pool, as its leading cell. The smallest pool joins its nearest, until none is small."""
    weights, of_cell = model.network.weights, model.partition.of_cell
    sizes, leaders = model.hits.copy(), np.arange(len(weights))
    large: Bools = np.bincount(of_cell, sizes)[of_cell] >= FEWEST_ROWS
    require(
        large.any(),
        tr(
            "Every cluster has fewer than five rows, so the model would give them away. Ask for fewer "
            "clusters, or save the project with its rows."
        ),
    )
    done = sizes >= FEWEST_ROWS
    while len(small := np.flatnonzero(~done)):
        progress(float(done.mean()))
        cell = small[sizes[small].argmin()]
        others = np.flatnonzero((sizes > 0) & (of_cell == of_cell[cell] if large[cell] else large))
        others = others[others != cell]
        nearest = others[np.square(weights[others] - weights[cell]).sum(axis=1).argmin()]
        sizes[nearest], sizes[cell] = sizes[nearest] + sizes[cell], 0
        leaders[leaders == cell] = nearest
        done[cell], done[nearest] = True, sizes[nearest] >= FEWEST_ROWS
    return leaders


def _pool_means(rows: Rows, pool_of_row: Ints, n_cells: int) -> Floats:
    """Cells x features. Where too few of a pool's rows have a value, it takes the table's mean."""
    sums = sum_by_group(rows.packed, pool_of_row, n_cells)
    counts = np.repeat(sums[:, -1:], rows.n_features, axis=1)
    counts[:, rows.gappy] = sums[:, rows.n_features : -1]
    means = np.zeros(counts.shape, np.float32)
    np.divide(sums[:, : rows.n_features], counts, out=means, where=counts >= FEWEST_ROWS)
    return means


def _partition(full: Partition, labels: Ints) -> Partition:
    """The clusters that are left, in their order and under their names, less what rests on few rows."""

    def cleared(cluster: Cluster) -> Cluster:
        traits, name_traits = (
            tuple(without_single_values(trait) for trait in found if trait.rows >= FEWEST_ROWS)
            for found in (cluster.traits, cluster.name_traits)
        )
        # A note may well name a member.
        return msgspec.structs.replace(cluster, traits=traits, name_traits=name_traits, note="")

    left, of_cell = np.unique(labels, return_inverse=True)
    return Partition(of_cell, tuple(cleared(full.clusters[position]) for position in left), full.next_id)


def _predictor(
    analysis: Analysis, positions: Ints, pools: Ints, kept: Ints, network: TrainedNetwork
) -> Predictor | None:
    """What each pool predicts. LVQ stays if its cells with enough rows still cover every class."""
    full, column = analysis.model.predictor, analysis.target
    if full is None or column is None:
        return None
    target, truth = full.target, full.target.truth(column)[positions]
    if target.classes:
        codes = as_codes(truth)
        uses = count_codes(codes, len(target.classes))
        codes[np.append(uses, 0)[codes] < FEWEST_ROWS] = -1
        truth = np.where(codes >= 0, truth, np.nan)
        numbers = tuple(
            number if count >= FEWEST_ROWS else 0.0
            for number, count in zip(target.class_numbers, uses, strict=False)
        )
        target = msgspec.structs.replace(
            target, classes=_without_rare(target.classes, uses), class_numbers=numbers
        )
    pool_of_row = np.where(np.isnan(truth), -1, pools[analysis.placement.cells[positions]])
    values = (
        majority_by_cell(pool_of_row, codes, len(pools))
        if target.classes
        else mean_by_cell(pool_of_row, truth, len(pools))
    )
    large = count_codes(pool_of_row, len(pools)) >= FEWEST_ROWS
    of_cell = np.where(large, values, np.nan)[pools][kept]
    if np.isnan(of_cell).all():
        return None
    predictor = Predictor(target, fill_from_nearest(of_cell, network.weights))
    if full.chances is not None:
        # Each pool's rows count together, in its leading cell.
        leaders = np.where(np.append(large, False)[pool_of_row], np.searchsorted(kept, pool_of_row), -1)
        predictor = predictor.with_chances(network, leaders, truth)
    if full.refined is None or len(kept) < len(pools):
        return predictor if network.kind.has_patterns else predictor.by_chances()
    refined_cells = np.array(full.refined_cells)
    firm = (analysis.model.hits >= FEWEST_ROWS)[refined_cells] & (predictor.of_cell == full.of_cell)[
        refined_cells
    ]
    if set(full.of_cell[refined_cells[firm]]) != set(predictor.of_cell):
        return predictor
    return replace(predictor, refined=full.refined[firm], refined_cells=tuple(refined_cells[firm].tolist()))
