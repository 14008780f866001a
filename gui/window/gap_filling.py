"""The offer to fill an exported table's gaps from the map."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from engine.core.arrays import Ints
from engine.core.progress import Progress
from engine.features.coding import input_columns
from engine.output.export import Labelled
from engine.pipeline.analysis import Analysis
from engine.pipeline.filling import filled_columns, why_not_fillable
from engine.pipeline.filling_trial import FillQuality, trial_on_new_rows, trial_on_own_rows
from engine.pipeline.model import Model
from engine.pipeline.scoring import Scoring
from engine.tables.table import Table


@dataclass(frozen=True)
class GapFilling:
    """Two jobs: the `trial` of the filling, and making the `table` with the filled columns."""

    trial: Callable[[Progress], list[FillQuality]]
    table: Callable[[Progress], Table]


def filling_of_analysis(
    analysis: Analysis, labelled: Labelled, rows: Ints | None = None
) -> GapFilling | None:
    """For the clustered table, or some `rows` of it. None if there is nothing that can be filled."""

    def table(progress: Progress) -> Table:
        whole = labelled.extended(
            filled_columns(analysis.model, analysis.table, analysis.placement, progress)
        )
        return whole.table if rows is None else whole.table.take(rows)

    trial = partial(trial_on_own_rows, analysis)
    return GapFilling(trial, table) if _can_fill(analysis.model, analysis.table) else None


def filling_of_scoring(model: Model, scoring: Scoring, labelled: Labelled) -> GapFilling | None:
    """For a scored table. None if there is nothing that can be filled."""
    if not _can_fill(model, scoring.table):
        return None
    return GapFilling(
        lambda _: trial_on_new_rows(model, scoring.table, scoring.placement),
        lambda progress: (
            labelled.extended(filled_columns(model, scoring.table, scoring.placement, progress)).table
        ),
    )


def _can_fill(model: Model, table: Table) -> bool:
    coding = model.network.coding
    if why_not_fillable(model.network.kind, unit_rows=coding.row_length is not None):
        return False
    return any(column.data_gaps for column in input_columns(coding.inputs, table))
