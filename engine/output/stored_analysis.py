"""One analysis as a project file holds it: facts for the JSON, and plain arrays beside it."""

import zipfile
from dataclasses import dataclass, replace

import msgspec
import numpy as np

from engine.clusters.partition import Cluster, Partition
from engine.clusters.profiles import ranked_names
from engine.clusters.rule import Division, Prototypes, Space
from engine.clusters.verdict import Verdict
from engine.features.coding import Coding
from engine.features.roles import ColumnPlan
from engine.features.row_order import shuffled_rows
from engine.pipeline.analysis import Analysis, Outcome, gather_evidence
from engine.pipeline.briefing import Briefing
from engine.pipeline.column_plans import in_planned_order
from engine.pipeline.model import Model
from engine.pipeline.networks import kind_of
from engine.pipeline.prediction import Predictor, Target
from engine.pipeline.recipe import Recipe
from engine.pipeline.trained_network import Placement, TrainedNetwork
from engine.pipeline.unusual import UnusualRule
from engine.prepare.run import Preparation, Prepared
from engine.som.lattice import Lattice


@dataclass(frozen=True)
class ArrayFolder:
    """An analysis's .npy members of the zip, whose names start with `prefix`. Nothing is ever unpickled."""

    archive: zipfile.ZipFile
    prefix: str

    def within(self, prefix: str) -> "ArrayFolder":
        return ArrayFolder(self.archive, self.prefix + prefix)

    def write(self, **arrays: np.ndarray | None) -> None:
        for name, array in arrays.items():
            if array is not None:
                with self.archive.open(f"{self.prefix}{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)

    def read(self, name: str, kind: str, *shape: int) -> np.ndarray:
        """`kind` is NumPy's letter for floats, integers or booleans."""
        with self.archive.open(f"{self.prefix}{name}.npy") as member:
            # The header is checked first, so that a damaged one cannot ask for unbounded memory.
            np.lib.format.read_magic(member)
            found, by_column, dtype = np.lib.format.read_array_header_1_0(member)
            if found != shape or dtype.kind != kind:
                raise ValueError(name)
            return np.frombuffer(member.read(), dtype).reshape(shape, order="F" if by_column else "C").copy()


class _StoredDivision(msgspec.Struct):
    stand_ins: int
    axes: int
    prototypes: int
    fewest_rows: int
    is_mixture: bool


class StoredModel(msgspec.Struct, kw_only=True):
    """All that scoring needs, less the arrays."""

    recipe: Recipe
    coding: Coding
    lattice: Lattice
    clusters: tuple[Cluster, ...]
    next_cluster_id: int
    unusual: UnusualRule
    target: Target | None
    refined_cells: tuple[int, ...]
    preparation: Preparation = msgspec.field(default_factory=Preparation)
    has_chances: bool = False
    divisions: tuple[_StoredDivision, ...] = ()


class StoredResults(msgspec.Struct, kw_only=True):
    """What is known about the table that the model was trained on, less the arrays."""

    plans: tuple[ColumnPlan, ...]
    outcome: Outcome
    verdict: Verdict
    edited: bool
    ranking: tuple[str, ...] = ()
    briefing: Briefing = Briefing()
    has_nearest: bool = False


def store_model(recipe: Recipe, model: Model, arrays: ArrayFolder) -> StoredModel:
    """Write the model's arrays, and return the rest."""
    network, predictor = model.network, model.predictor
    arrays.write(weights=network.weights, hits=model.hits, clusters=model.partition.of_cell)
    if predictor is not None:
        arrays.write(predictions=predictor.of_cell, refined=predictor.refined, chances=predictor.chances)
    return StoredModel(
        recipe=recipe,
        coding=network.coding,
        lattice=network.lattice,
        clusters=model.clusters,
        next_cluster_id=model.partition.next_id,
        unusual=model.unusual,
        target=predictor.target if predictor else None,
        refined_cells=predictor.refined_cells if predictor else (),
        preparation=model.preparation,
        has_chances=predictor is not None and predictor.chances is not None,
        divisions=tuple(
            _store_division(division, arrays.within(f"division{index}_"))
            for index, division in enumerate(model.divisions)
        ),
    )


def load_model(stored: StoredModel, arrays: ArrayFolder) -> Model:
    """The model as it was stored. ValueError means that its parts do not fit together."""
    cells, features = stored.lattice.n_cells, sum(coded.width for coded in stored.coding.inputs)
    partition = Partition(arrays.read("clusters", "i", cells), stored.clusters, stored.next_cluster_id)
    if set(partition.of_cell.tolist()) != set(range(len(partition))) or len(stored.coding.centre) != features:
        raise ValueError("clusters")
    predictor = None
    if stored.target is not None:
        kept = stored.refined_cells
        refined = arrays.read("refined", "f", len(kept), features) if kept else None
        chances = (
            arrays.read("chances", "f", cells, len(stored.target.classes)) if stored.has_chances else None
        )
        predictor = Predictor(stored.target, arrays.read("predictions", "f", cells), refined, kept, chances)
    weights = arrays.read("weights", "f", cells, features)
    network = TrainedNetwork(kind_of(stored.recipe), stored.coding, stored.lattice, weights)
    divisions = tuple(
        _load_division(division, arrays.within(f"division{index}_"), cells, features)
        for index, division in enumerate(stored.divisions)
    )
    hits = arrays.read("hits", "i", cells)
    return Model(network, hits, partition, stored.unusual, predictor, divisions, stored.preparation)


def _store_division(division: Division, arrays: ArrayFolder) -> _StoredDivision:
    space, prototypes = division.space, division.prototypes
    arrays.write(stand_ins=space.stand_ins, origin=space.origin, axes=space.axes, parts=division.part_of_cell)
    arrays.write(centres=prototypes.centres, owners=prototypes.owners)
    arrays.write(whiteners=prototypes.whiteners, penalties=prototypes.penalties)
    return _StoredDivision(
        stand_ins=len(space.stand_ins),
        axes=space.axes.shape[1],
        prototypes=len(prototypes.centres),
        fewest_rows=prototypes.fewest_rows,
        is_mixture=prototypes.whiteners is not None,
    )


def _load_division(stored: _StoredDivision, arrays: ArrayFolder, cells: int, features: int) -> Division:
    count, axes = stored.prototypes, stored.axes
    space = Space(
        stand_ins=arrays.read("stand_ins", "f", stored.stand_ins, features),
        origin=arrays.read("origin", "f", features),
        axes=arrays.read("axes", "f", features, axes),
    )
    prototypes = Prototypes(
        centres=arrays.read("centres", "f", count, axes),
        owners=arrays.read("owners", "i", count),
        fewest_rows=stored.fewest_rows,
        whiteners=arrays.read("whiteners", "f", count, axes, axes) if stored.is_mixture else None,
        penalties=arrays.read("penalties", "f", count) if stored.is_mixture else None,
    )
    part_of_cell = arrays.read("parts", "i", cells)
    parts = set(part_of_cell.tolist()) - {-1}
    if not (count and stored.stand_ins) or set(prototypes.owners.tolist()) != parts:
        raise ValueError("division")
    return Division(space, prototypes, part_of_cell)


def store_results(analysis: Analysis, arrays: ArrayFolder) -> StoredResults:
    """Write each row's results, and return the rest."""
    placement = analysis.placement
    arrays.write(
        cells=placement.cells,
        distances=placement.distances,
        flags=placement.flags,
        predicted=placement.predicted,
        nearest=placement.nearest,
        is_train=analysis.is_train,
        is_test=analysis.is_test,
    )
    return StoredResults(
        plans=analysis.plans,
        outcome=analysis.outcome,
        verdict=analysis.verdict,
        edited=analysis.edited,
        ranking=analysis.ranking,
        briefing=analysis.briefing,
        has_nearest=placement.nearest is not None,
    )


def load_analysis(
    prepared: Prepared, stored: StoredModel, results: StoredResults, arrays: ArrayFolder
) -> Analysis:
    """The analysis as it was stored, given the project's table after the analysis's own steps."""
    plans = results.plans
    table = in_planned_order(prepared.table, plans)
    model, rows = load_model(stored, arrays), table.n_rows
    placement = Placement(
        arrays.read("cells", "i", rows),
        arrays.read("distances", "f", rows),
        arrays.read("flags", "i", rows),
        arrays.read("predicted", "f", rows) if model.predictor else None,
        arrays.read("nearest", "i", rows) if results.has_nearest else None,
    )
    if any(
        cells.max() >= len(model.hits) or cells.min() < -1 for cells in (placement.cells, placement.winners)
    ):
        raise ValueError("cells")
    is_train, is_test = (arrays.read(name, "b", rows) for name in ("is_train", "is_test"))
    shuffled, seed = shuffled_rows(table, plans), stored.recipe.seed
    analysis = Analysis(
        table=table,
        recipe=stored.recipe,
        plans=plans,
        model=model,
        placement=placement,
        is_train=is_train,
        is_test=is_test,
        outcome=results.outcome,
        verdict=results.verdict,
        evidence=gather_evidence(model.network, table, shuffled, is_train, placement.winners, seed),
        prepared=prepared,
        edited=results.edited,
        briefing=results.briefing,
    )
    return replace(analysis, ranking=results.ranking or ranked_names(analysis.profiles("input")))
