"""The lines that were grouped, each with its customer's cluster."""

from dataclasses import replace

import numpy as np

from engine.clusters.partition import Partition
from engine.core.errors import UserError
from engine.core.translation import tr
from engine.describe.names import cluster_names
from engine.pipeline.trained_network import FLAG_WORDS, Flag, Placement
from engine.prepare.run import Lines, Prepared
from engine.tables.table import Table, category_column, number_column, unique_name


def lines_of(prepared: Prepared) -> Lines:
    """The lines that the steps grouped."""
    if prepared.lines is None:
        raise UserError(tr("There are no lines to write, since no step makes one row per customer."))
    return prepared.lines


def clustered_lines(prepared: Prepared, partition: Partition, placement: Placement) -> Table:
    """Every line in its place. It has its customer's flag, unless a filter left the line itself out."""
    lines, rows = lines_of(prepared).table, lines_of(prepared).rows
    clusters = lines_of(prepared).spread(partition.of_rows(placement.cells))
    flags = np.append(placement.flags, np.int8(Flag.UNASSIGNED))[rows]
    flags[~lines.is_data] = Flag.EXCLUDED
    flags[lines.totals] = Flag.TOTAL
    results = (
        number_column("cluster", clusters + 1, gaps=clusters < 0),
        category_column("cluster_name", clusters, cluster_names(partition)),
        category_column("flag", flags, FLAG_WORDS),
    )
    taken = [column.name for column in lines.columns]
    added = [replace(column, name=unique_name(column.name, taken)) for column in results]
    return lines.with_columns([*lines.columns, *added])
