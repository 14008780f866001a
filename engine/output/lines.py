"""The lines that were grouped, each with its customer's cluster."""

import numpy as np

from engine.clusters.partition import Partition
from engine.core.errors import UserError
from engine.core.translation import tr
from engine.output.export import Labelled, cluster_columns
from engine.pipeline.trained_network import FLAG_WORDS, Flag, Placement
from engine.prepare.run import Lines, Prepared
from engine.tables.table import Table, category_column


def lines_of(prepared: Prepared) -> Lines:
    """The lines that the steps grouped."""
    if prepared.lines is None:
        raise UserError(tr("There are no lines to write, since no step makes one row per customer."))
    return prepared.lines


def clustered_lines(prepared: Prepared, partition: Partition, placement: Placement) -> Table:
    """Every line in its place. It has its customer's flag, unless a filter left the line itself out."""
    lines = lines_of(prepared)
    table, clusters = lines.table, lines.spread(partition.of_rows(placement.cells))
    flags = np.append(placement.flags, np.int8(Flag.UNASSIGNED))[lines.rows]
    flags[~table.is_data] = Flag.EXCLUDED
    flags[table.totals] = Flag.TOTAL
    results = [*cluster_columns(clusters, partition), category_column("flag", flags, FLAG_WORDS)]
    return Labelled(table, len(table.columns)).extended(results).table
