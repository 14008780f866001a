"""The project file: a zip of JSON, plain arrays and Parquet. Nothing in it is ever executed."""

import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from engine.clusters.partition import Cluster, Partition
from engine.clusters.verdict import Verdict
from engine.core.atomic import replacing
from engine.core.errors import UserError, require
from engine.core.limits import MAX_UNPACKED_PROJECT_BYTES, check_limit
from engine.core.progress import Progress, part, unwatched
from engine.features.coding import Coding
from engine.features.roles import ColumnPlan
from engine.pipeline.analysis import Analysis, Outcome, gather_evidence
from engine.pipeline.model import Model
from engine.pipeline.prediction import Predictor, Target
from engine.pipeline.recipe import Recipe
from engine.pipeline.trained_network import Placement, TrainedNetwork
from engine.pipeline.unusual import UnusualRule
from engine.som.lattice import Lattice
from engine.tables.formats.project_table import load_table, save_table

FORMAT = 1
SUFFIX = ".somw"
_MANIFEST, _TABLE = "project.json", "table.parquet"
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, msgspec.DecodeError, EOFError, KeyError, IndexError),
    *(ValueError, RuntimeError, OverflowError),
)


@dataclass(frozen=True)
class Project:
    """`analysis` is None where the project was saved without its rows, or they were not asked for."""

    recipe: Recipe
    model: Model
    analysis: Analysis | None


class _Version(msgspec.Struct):
    format: int


class _Manifest(msgspec.Struct, rename={"coding": "encoding", "partition": "segments"}):
    format: int
    recipe: Recipe
    plans: tuple[ColumnPlan, ...]
    coding: Coding
    lattice: Lattice
    partition: tuple[Cluster, ...]
    unusual: UnusualRule
    target: Target | None
    refined_cells: tuple[int, ...]
    outcome: Outcome
    verdict: Verdict
    edited: bool
    has_rows: bool


def is_project(path: Path) -> bool:
    """By its extension or, whatever it was named, by its content."""
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        with zipfile.ZipFile(path) as archive:
            return _MANIFEST in archive.namelist()
    except (OSError, *_DAMAGE):
        return False


def save_project(
    analysis: Analysis, path: Path, with_rows: bool = True, progress: Progress = unwatched
) -> None:
    analysis = analysis if with_rows else analysis.for_others()
    model, network, predictor = analysis.model, analysis.model.network, analysis.model.predictor
    manifest = _Manifest(
        FORMAT,
        analysis.recipe,
        analysis.plans,
        network.coding,
        network.lattice,
        model.clusters,
        model.unusual,
        predictor.target if predictor else None,
        predictor.refined_cells if predictor else (),
        analysis.outcome,
        analysis.verdict,
        analysis.edited,
        with_rows,
    )
    arrays: dict[str, np.ndarray | None] = {
        "weights": network.weights,
        "hits": model.hits,
        "clusters": model.partition.of_cell,
    }
    if predictor:
        arrays |= {"predictions": predictor.of_cell, "refined": predictor.refined}
    if with_rows:
        placement = analysis.placement
        arrays |= {"cells": placement.cells, "distances": placement.distances, "flags": placement.flags}
        arrays |= {
            "predicted": placement.predicted,
            "is_train": analysis.is_train,
            "is_test": analysis.is_test,
        }
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        archive.writestr(_MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)), zipfile.ZIP_DEFLATED)
        for name, array in arrays.items():
            if array is not None:
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)
            progress(0.1)
        if with_rows:
            with archive.open(_TABLE, "w", force_zip64=True) as member:
                save_table(analysis.table, member, part(progress, 0.1, 1))


def open_project(path: Path, with_rows: bool = True, progress: Progress = unwatched) -> Project:
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            check_limit(
                unpacked, MAX_UNPACKED_PROJECT_BYTES, path.name, "bytes unpacked", "It cannot be opened."
            )
            text = archive.read(_MANIFEST)
            version = msgspec.json.decode(text, type=_Version).format
            require(
                version <= FORMAT,
                f"{path.name} was saved by a newer SOM Wizard (format {version}; this one reads up to "
                f"{FORMAT}). Update SOM Wizard to open it.",
            )
            manifest = msgspec.json.decode(text, type=_Manifest)
            model = _model(manifest, archive)
            has_rows = with_rows and manifest.has_rows
            return Project(
                manifest.recipe, model, _analysis(manifest, model, archive, progress) if has_rows else None
            )
    except OSError as error:
        raise UserError(
            f"The project {path} cannot be opened: {error.strerror or 'it is damaged'}."
        ) from error
    except _DAMAGE as error:
        raise UserError(
            f"{path.name} is damaged, or is not a SOM Wizard project. Try another copy of it."
        ) from error


def _array(archive: zipfile.ZipFile, name: str, kind: str, *shape: int) -> np.ndarray:
    """`kind` is NumPy's letter for floats, integers or booleans."""
    with archive.open(f"{name}.npy") as member:
        # The header is checked first, so that a damaged one cannot ask for unbounded memory.
        np.lib.format.read_magic(member)
        found, by_column, dtype = np.lib.format.read_array_header_1_0(member)
        if found != shape or dtype.kind != kind:
            raise ValueError(name)
        return np.frombuffer(member.read(), dtype).reshape(shape, order="F" if by_column else "C").copy()


def _model(manifest: _Manifest, archive: zipfile.ZipFile) -> Model:
    cells, features = manifest.lattice.n_cells, sum(each.width for each in manifest.coding.inputs)
    weights = _array(archive, "weights", "f", cells, features)
    partition = Partition(_array(archive, "clusters", "i", cells), manifest.partition)
    if (
        set(partition.of_cell.tolist()) != set(range(len(partition)))
        or len(manifest.coding.centre) != features
    ):
        raise ValueError("clusters")
    predictor = None
    if manifest.target is not None:
        kept = manifest.refined_cells
        refined = _array(archive, "refined", "f", len(kept), features) if kept else None
        predictor = Predictor(manifest.target, _array(archive, "predictions", "f", cells), refined, kept)
    network = TrainedNetwork(manifest.recipe.network.kind, manifest.coding, manifest.lattice, weights)
    return Model(network, _array(archive, "hits", "i", cells), partition, manifest.unusual, predictor)


def _analysis(manifest: _Manifest, model: Model, archive: zipfile.ZipFile, progress: Progress) -> Analysis:
    table = load_table(archive.read(_TABLE), part(progress, 0, 0.9))
    rows = table.n_rows
    placement = Placement(
        _array(archive, "cells", "i", rows),
        _array(archive, "distances", "f", rows),
        _array(archive, "flags", "i", rows),
        _array(archive, "predicted", "f", rows) if model.predictor else None,
    )
    if placement.cells.max() >= len(model.hits) or placement.cells.min() < -1:
        raise ValueError("cells")
    is_train, is_test = (_array(archive, name, "b", rows) for name in ("is_train", "is_test"))
    evidence = gather_evidence(
        model.network,
        table,
        np.flatnonzero(is_train),
        np.flatnonzero(is_test),
        model.hits,
        manifest.recipe.seed,
    )
    return Analysis(
        table,
        manifest.recipe,
        manifest.plans,
        model,
        placement,
        is_train,
        is_test,
        manifest.outcome,
        manifest.verdict,
        evidence,
        manifest.edited,
    )
