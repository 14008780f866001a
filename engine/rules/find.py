"""Finds each cluster's rules, and counts on every row how well they do."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.clusters.profiles import Membership
from engine.core.arrays import Bools, Floats, Ints
from engine.core.progress import Progress, part, unwatched
from engine.core.sampling import generator, sample_indices
from engine.rules.conditions import Condition, condition_of
from engine.rules.questions import BandedColumn
from engine.rules.tree import Leaf, grow_tree
from engine.tables.table import Column

_SAMPLED_ROWS = 8000
_SAMPLED_ENTRIES = 2_000_000
# A cluster is sampled and weighed as if it held at least this share of the rows, so that it gets a rule.
_LEAST_SHARE = 0.02


@dataclass(frozen=True)
class Rule:
    """Conditions that must all hold. `picked` rows meet them, and `caught` of those are in the cluster."""

    conditions: tuple[Condition, ...]
    picked: int
    caught: int


@dataclass(frozen=True)
class ClusterRules:
    """The rules of a cluster of `members` rows, best first. `picked` and `caught` count for them together."""

    rules: tuple[Rule, ...]
    members: int
    picked: int
    caught: int


@dataclass(frozen=True)
class Rules:
    """Every cluster's rules, in the clusters' order. No row of the table meets those of two clusters.

    They are `prepared` if the table is not the file as it was read.
    """

    clusters: tuple[ClusterRules, ...]
    prepared: bool = False

    @property
    def agreement(self) -> float:
        """Of the rows that have a cluster, the share to which the rules give it."""
        return sum(found.caught for found in self.clusters) / sum(found.members for found in self.clusters)

    @property
    def columns(self) -> list[Column]:
        """The columns that the rules read."""
        rules = (rule for found in self.clusters for rule in found.rules)
        return list(dict.fromkeys(condition.column for rule in rules for condition in rule.conditions))


def find_rules(inputs: Sequence[Column], membership: Membership, progress: Progress = unwatched) -> Rules:
    """The rules are fitted on a sample of the rows, and their figures count all that have a cluster."""
    inputs = [column for column in inputs if column.kind != "date"]
    rows, weights = _sample(membership, min(_SAMPLED_ROWS, _SAMPLED_ENTRIES // max(len(inputs), 1)))
    labels = membership.labels[rows]
    columns: list[BandedColumn] = []
    for column in inputs:
        progress(0.2 * len(columns) / len(inputs))
        columns.append(BandedColumn.of(column, rows, labels))
    leaves = _shortened(grow_tree(columns, labels, weights, partial(progress, 0.5)))
    counting, clusters = part(progress, 0.8, 1), []
    for cluster in range(membership.count):
        counting(cluster / membership.count)
        clusters.append(_counted([leaf for leaf in leaves if leaf.cluster == cluster], cluster, membership))
    return Rules(tuple(clusters))


def _sample(membership: Membership, size: int) -> tuple[Ints, Floats]:
    """The positions of some rows of every cluster, and the weight of one such row in each cluster."""
    sizes, rng = membership.sizes, generator(0, "rules")
    shares = np.where(sizes > 0, np.maximum(sizes / sizes.sum(), _LEAST_SHARE), 0)
    shares /= shares.sum()
    wanted = sizes if sizes.sum() <= size else np.minimum(sizes, np.ceil(shares * size).astype(int))
    rows = [
        np.flatnonzero(membership.labels == cluster)[sample_indices(sizes[cluster], count, rng)]
        for cluster, count in enumerate(wanted)
    ]
    return np.concatenate(rows), shares / np.maximum(wanted, 1)


def _shortened(leaves: Sequence[Leaf]) -> list[Leaf]:
    """Without the conditions that only part a cluster's leaves from one another. They then may overlap."""

    def meets(first: Leaf, second: Leaf) -> bool:
        return all(bands & second.path.get(column, bands) for column, bands in first.path.items())

    def covers(first: Leaf, second: Leaf) -> bool:
        return all(second.path.get(column, column.bands) <= bands for column, bands in first.path.items())

    kept: list[Leaf] = []
    for leaf in leaves:
        rivals = [other for other in leaves if other.cluster != leaf.cluster]
        for column in list(leaf.path):
            wider = leaf._replace(path={c: bands for c, bands in leaf.path.items() if c is not column})
            if not any(meets(wider, rival) for rival in rivals):
                leaf = wider
        if not any(covers(other, leaf) for other in kept):
            kept = [*(other for other in kept if not covers(leaf, other)), leaf]
    return kept


def _counted(leaves: Sequence[Leaf], cluster: int, membership: Membership) -> ClusterRules:
    is_member, placed = membership.labels == cluster, membership.labels >= 0
    picked_by_any, rules = np.zeros_like(placed), []
    for leaf in leaves:
        conditions = tuple(condition_of(column, bands) for column, bands in leaf.path.items())
        picked = placed.copy()
        for condition in conditions:
            picked &= condition.holds()
        picked_by_any |= picked
        rules.append(Rule(conditions, _count(picked), _count(picked & is_member)))
    return ClusterRules(
        rules=tuple(sorted(rules, key=lambda rule: -rule.caught)),
        members=int(membership.sizes[cluster]),
        picked=_count(picked_by_any),
        caught=_count(picked_by_any & is_member),
    )


def _count(rows: Bools) -> int:
    return int(np.count_nonzero(rows))
