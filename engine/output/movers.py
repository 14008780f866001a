"""What matching by an identifier adds to a scored table, and the table of the members who were lost."""

from engine.compare.movement import Movement
from engine.core.arrays import Ints
from engine.features.result_names import PREVIOUS
from engine.output.export import Labelled, cluster_columns
from engine.pipeline.analysis import Analysis
from engine.tables.table import Column, Table


def with_previous(labelled: Labelled, analysis: Analysis, movement: Movement) -> Labelled:
    """The scored rows with the cluster that each had in the analysis, and the identifier even if unused."""
    has_identifier = any(column.name == movement.identifier.name for column in labelled.table.columns)
    identifier = [] if has_identifier else [movement.identifier]
    return labelled.extended([*identifier, *_previous(analysis, movement.previous)])


def lost_members(analysis: Analysis, identifier: str, lost: Ints) -> Table:
    """The analysis's rows that the new table lacks, with the cluster that each had."""
    table = analysis.table.take(lost)
    kept = [
        column
        for column, plan in zip(table.columns, analysis.plans, strict=True)
        if plan.role != "unused" or column is table.column(identifier)
    ]
    results = _previous(analysis, analysis.membership.labels[lost])
    return Labelled(table.with_columns(kept), len(kept)).extended(results).table


def _previous(analysis: Analysis, clusters: Ints) -> list[Column]:
    return cluster_columns(clusters, analysis.model.partition, PREVIOUS)
