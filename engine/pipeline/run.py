"""From a table and a recipe to an analysis: training, and all that follows its last epoch."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace

import msgspec
import numpy as np

from engine.clusters.evidence import Evidence
from engine.clusters.find import find_clusters
from engine.clusters.partition import Partition
from engine.clusters.verdict import Verdict
from engine.core.arrays import Ints, count_codes
from engine.core.errors import require
from engine.core.progress import Progress, part, unwatched
from engine.core.translation import tr
from engine.pipeline.analysis import Analysis, Outcome, gather_evidence
from engine.pipeline.model import Model
from engine.pipeline.networks import line_of
from engine.pipeline.prediction import Predictor, name_cells
from engine.pipeline.recipe import Recipe
from engine.pipeline.trained_network import Placement, TrainedNetwork
from engine.pipeline.trainer import Trainer
from engine.pipeline.training_plan import plan_training, target_column
from engine.pipeline.unusual import fit_unusual
from engine.prepare.run import Prepared
from engine.som.epochs import Snapshot
from engine.som.quality import errors_of, topographic_error
from engine.som.stopping import StopReason
from engine.tables.table import Table


def analyse(
    source: Table | Prepared,
    recipe: Recipe,
    progress: Progress = unwatched,
    on_phase: Callable[[str], None] = lambda _: None,
) -> Analysis:
    """The whole job in one call. `on_phase` is told when "prepare" has ended, and then "train"."""
    plan = plan_training(source, recipe, None, part(progress, 0, 0.05))
    on_phase("prepare")
    trainer = Trainer(plan, part(progress, 0.05, 0.1))
    last = deque(trainer.run(part(progress, 0.1, 0.7)), maxlen=1)[0]
    return conclude(trainer, last, part(progress, 0.7, 1), lambda: on_phase("train"))


def conclude(
    trainer: Trainer,
    last: Snapshot,
    progress: Progress = unwatched,
    on_placed: Callable[[], None] = lambda: None,
) -> Analysis:
    """Place every row on the weights that training ended with, then find the clusters."""
    plan = trainer.plan
    table, recipe, train_rows = plan.table, plan.recipe, plan.train_rows
    kind = trainer.kind
    lattice = plan.lattice if kind.has_lattice else line_of(len(last.weights))
    network = TrainedNetwork(kind, plan.coding, lattice, last.weights)
    located = network.locate(table, part(progress, 0, 0.3))
    hits = count_codes(located.cells[train_rows], lattice.n_cells)
    require(hits.any(), tr("No row has a winner. Try fewer neurons or another start."))
    predictor = _predictor(trainer, network, located, hits, part(progress, 0.3, 0.4))
    on_placed()

    is_train, is_test = np.zeros((2, table.n_rows), bool)
    is_train[train_rows], is_test[plan.test_rows] = True, True
    evidence = gather_evidence(network, table, plan.shuffled, is_train, located.cells, recipe.seed)
    unusual = fit_unusual(located.distances[train_rows], last.weights, hits)
    if kind.has_lattice:
        remote = {*unusual.cells, *evidence.remote_cells.tolist()}
        unusual = msgspec.structs.replace(unusual, cells=tuple(sorted(remote)))
        # The clusters are found last. Until then there is one, whose identity is not used.
        partition = Partition.of_labels(np.zeros(lattice.n_cells, np.intp), first_id=0)
    else:
        partition = Partition.of_labels(np.arange(lattice.n_cells), trainer.beginning.clusters)
    verdict = Verdict("patterns" if kind.has_patterns else "neurons", count=lattice.n_cells)
    preparation = plan.prepared.preparation(coded.name for coded in plan.coding.inputs)
    model = Model(network, hits, partition, unusual, predictor, preparation=preparation)

    outcome = _outcome(trainer, last, located, evidence)
    placement = model.judged(table, located, part(progress, 0.4, 0.45))
    analysis = Analysis(
        table=table,
        recipe=recipe,
        plans=plan.plans,
        model=model,
        placement=placement,
        is_train=is_train,
        is_test=is_test,
        outcome=outcome,
        verdict=verdict,
        evidence=evidence,
        prepared=plan.prepared,
    )
    if not kind.has_lattice:
        progress(1.0)
        return analysis.with_partition(partition)
    found = find_clusters(evidence, recipe.clustering, part(progress, 0.45, 0.9))
    return analysis.with_found(found, part(progress, 0.9, 1))


def _outcome(trainer: Trainer, last: Snapshot, located: Placement, evidence: Evidence) -> Outcome:
    plan = trainer.plan
    train_errors, test_errors = (
        errors_of(located.distances[rows], trainer.rows.total_weight, plan.recipe.stop.threshold)
        for rows in (plan.train_rows, plan.test_rows)
    )
    is_map = trainer.kind.has_lattice
    return Outcome(
        epochs=last.epoch,
        stop_reason=last.stop_reason or StopReason.BY_USER,
        train=train_errors,
        test=test_errors,
        quantization_error=float(np.nanmean(located.distances[plan.train_rows], dtype=np.float64)),
        topographic_error=topographic_error(evidence.rows, last.weights, plan.lattice) if is_map else None,
        unfinished=last.ordering,
    )


def _predictor(
    trainer: Trainer, network: TrainedNetwork, located: Placement, hits: Ints, progress: Progress
) -> Predictor | None:
    plan = trainer.plan
    target = target_column(plan.table, plan.plans)
    if target is None:
        return None
    predictor = name_cells(target, located.cells, plan.train_rows, network.weights)
    truth = predictor.target.truth(target)[plan.train_rows]
    predictor = predictor.with_chances(network, located.cells[plan.train_rows], truth)
    if trainer.beginning.classes is not None:
        return replace(predictor, of_cell=trainer.beginning.classes)
    if plan.recipe.lvq is None:
        return predictor.by_chances()
    from engine.competitive.lvq import refine, trusted_cells  # it loads numba

    weights, rows, seed = network.weights, trainer.rows, plan.recipe.seed
    classes, cell_classes = target.categories.codes[plan.train_rows], predictor.of_cell.astype(np.int32)
    kept = trusted_cells(weights, cell_classes, hits, rows, classes, seed)
    refined = refine(weights[kept], cell_classes[kept], rows, classes, plan.recipe.lvq, seed, progress)
    return replace(predictor, refined=refined, refined_cells=tuple(kept.tolist()))
