"""Who moved: each member's cluster in the project beside their cluster in a new table."""

from dataclasses import dataclass

import numpy as np

from engine.compare.identifiers import identify
from engine.core.arrays import Ints, cross_counts
from engine.pipeline.analysis import Analysis
from engine.pipeline.scoring import Scoring
from engine.tables.table import Column


@dataclass(frozen=True)
class Movement:
    """The rows of a new table, matched with the project's by its column `identifier`.

    `counts` is from x to: the clusters and then "no cluster", with a last row for the new members and a last
    column for the lost ones. `previous` is each new row's former cluster, or -1. `movers` and `new` are
    positions in the new table, and `lost` in the old one. `unnamed` counts either table's rows that have no
    identifier.
    """

    identifier: Column
    counts: Ints
    previous: Ints
    movers: Ints
    new: Ints
    lost: Ints
    unnamed: tuple[int, int]

    @property
    def stayed(self) -> int:
        return int(np.trace(self.counts[:-2, :-2]))


def who_moved(analysis: Analysis, scoring: Scoring, identifier: str) -> Movement:
    """Match the scored rows with the analysis's. A row that has no cluster in either table counts nowhere."""
    old_ids, new_ids = identify(analysis.table, scoring.table, identifier)
    before, now = analysis.membership.labels, analysis.model.partition.of_rows(scoring.placement.cells)
    no_cluster, absent = analysis.membership.count, analysis.membership.count + 1
    came_from = _by_identifier(new_ids, old_ids, np.where(before < 0, no_cluster, before), absent)
    went_to = _by_identifier(old_ids, new_ids, np.zeros_like(now), absent)
    counted = (new_ids >= 0) & ((came_from < no_cluster) | (now >= 0))
    to = np.where(now < 0, no_cluster, now)
    counts = cross_counts(came_from[counted], to[counted], absent + 1, absent + 1)
    lost = np.flatnonzero((old_ids >= 0) & (went_to == absent) & (before >= 0))
    counts[:, absent] = np.bincount(before[lost], minlength=absent + 1)
    return Movement(
        identifier=scoring.table.column(identifier),
        counts=counts,
        previous=np.where(came_from < no_cluster, came_from, -1),
        movers=np.flatnonzero(counted & (came_from != absent) & (came_from != to)),
        new=np.flatnonzero(counted & (came_from == absent)),
        lost=lost,
        unnamed=(int(np.sum((old_ids < 0) & (before >= 0))), int(np.sum((new_ids < 0) & (now >= 0)))),
    )


def _by_identifier(wanted: Ints, identifiers: Ints, values: Ints, otherwise: int) -> Ints:
    """For each wanted identifier, the value of the row that has it."""
    # The place after the last identifier serves -1.
    found = np.full(len(wanted) + len(identifiers) + 1, otherwise, np.int32)
    found[identifiers] = values
    found[-1] = otherwise
    return found[wanted]
