"""A small decision tree whose every leaf can be told by conditions on four columns at most.

It splits by Gini impurity, as CART does (Breiman et al., 1984), but near the root it grows a subtree for
each of the few best columns and keeps the best of every size. scikit-learn's tree can neither limit the
columns of a path nor ask for a set of categories.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, cross_counts
from engine.rules.questions import BandedColumn

MOST_CONDITIONS = 4

_LEAVES_A_CLUSTER = 4
_MOST_QUESTIONS = 1500
# How many columns are tried at the root, below it, and so on. Many clusters leave no time for that.
_TRIED = (5, 3, 2)
_MOST_CLUSTERS_TO_TRY = 12
# Each digit or listed value costs a question this share of its gain, so the rounder of two like ones wins.
_COST_OF_LENGTH = 0.02
# So does a column that the rule has not yet named: one range reads better than two like columns.
_COST_OF_COLUMN = 0.1
# The share of the rows that one more leaf must put right: at the least, and once the tree is good enough.
_LEAST_GAIN, _FAIR_GAIN, _GOOD_ENOUGH = 0.001, 0.005, 0.92

Path = Mapping[BandedColumn, frozenset[int]]


class Leaf(NamedTuple):
    """The bands that lead to a leaf, by column, and the cluster that it gives."""

    path: Path
    cluster: int


class _Tree(NamedTuple):
    right: float
    leaves: tuple[Leaf, ...]


def grow_tree(
    columns: Sequence[BandedColumn], labels: Ints, weights: Floats, tick: Callable[[], None]
) -> tuple[Leaf, ...]:
    """The leaves. `labels` are the sampled rows' clusters, and a row counts as its cluster's weight.

    The weights of all rows add up to 1. `tick` is called often, and may raise to stop the search.
    """
    search = _Search(_telling(columns, labels, weights), labels, weights, tick)
    trees = search.grow(search.every_row, np.bincount(labels, minlength=len(weights)) * weights, {}, 0)
    enough = [tree for tree in trees if tree.right >= _GOOD_ENOUGH] or trees[-1:]
    return max(enough, key=lambda tree: tree.right - _FAIR_GAIN * len(tree.leaves)).leaves


def _purity(masses: Floats) -> Floats:
    """The mass less its Gini impurity, given the clusters' masses along the last axis."""
    purity: Floats = (masses**2).sum(axis=-1) / np.maximum(masses.sum(axis=-1), 1e-12)
    return purity


def _telling(columns: Sequence[BandedColumn], labels: Ints, weights: Floats) -> list[BandedColumn]:
    """The columns that say most about the clusters, as many as there is time for."""

    def purity(column: BandedColumn) -> float:
        counts = cross_counts(column.of_row + 1, labels, max(column.bands) + 2, len(weights))
        return float(_purity(counts * weights).sum())

    ranked = sorted((column for column in columns if column.questions), key=purity, reverse=True)
    asked = np.cumsum([len(column.questions) for column in ranked])
    return ranked[: max(MOST_CONDITIONS, int(np.searchsorted(asked, _MOST_QUESTIONS)))]


class _Search:
    """A set of rows is a bit set in which each cluster has its own words, so counting it is quick."""

    def __init__(
        self, columns: Sequence[BandedColumn], labels: Ints, weights: Floats, tick: Callable[[], None]
    ) -> None:
        self._columns, self._weights, self._tick = columns, weights, tick
        self._members = [np.flatnonzero(labels == cluster) for cluster in range(len(weights))]
        self._first_words = np.cumsum([0, *(len(rows) // 64 + 1 for rows in self._members[:-1])])
        answers = [column.answers()[:, column.of_row] for column in columns]
        self._says_yes = self._bits(np.vstack([np.empty((0, len(labels)), bool), *answers]))
        self._questions = [(column, question) for column in columns for question in column.questions]
        self._column_of = np.repeat(np.arange(len(columns)), [len(c.questions) for c in columns])
        self._discounts = np.array([1 - _COST_OF_LENGTH * question.length for _, question in self._questions])
        self._tried = _TRIED if len(weights) <= _MOST_CLUSTERS_TO_TRY else ()
        self._deepest = MOST_CONDITIONS + len(weights)
        self.every_row = self._bits(np.ones((1, len(labels)), bool))[0]

    def grow(self, rows: Ints, masses: Floats, path: Path, depth: int) -> list[_Tree]:
        """The best trees for these rows, from one leaf upwards; each is clearly better than the last."""
        self._tick()
        best = {1: _Tree(float(masses.max()), (Leaf(path, int(masses.argmax())),))}
        if depth == self._deepest or masses.sum() - masses.max() < 2 * _LEAST_GAIN:
            return [best[1]]
        for index, yes_masses in self._best_questions(rows, masses, path, depth):
            column, question = self._questions[index]
            bands, says_yes = path.get(column, column.bands), self._says_yes[index]
            yes = self.grow(rows & says_yes, yes_masses, {**path, column: bands & question.bands}, depth + 1)
            no = self.grow(
                rows & ~says_yes, masses - yes_masses, {**path, column: bands - question.bands}, depth + 1
            )
            for first in yes:
                for second in no:
                    size, right = len(first.leaves) + len(second.leaves), first.right + second.right
                    if size not in best or right > best[size].right + 1e-9:
                        best[size] = _Tree(right, first.leaves + second.leaves)
        trees = [best.pop(1)]
        for size in sorted(best):
            gain, added = best[size].right - trees[-1].right, size - len(trees[-1].leaves)
            if size <= _LEAVES_A_CLUSTER * len(self._weights) and gain >= _LEAST_GAIN * added:
                trees.append(best[size])
        return trees

    def _best_questions(self, rows: Ints, masses: Floats, path: Path, depth: int) -> list[tuple[int, Floats]]:
        """The best question of each of the best columns, with the clusters' masses that say yes to it."""
        indices, says_yes = np.arange(len(self._questions)), self._says_yes
        asked = [self._columns.index(column) for column in path]
        if len(path) == MOST_CONDITIONS:
            indices = np.flatnonzero(np.isin(self._column_of, asked))
            says_yes = says_yes[indices]
        counts = np.add.reduceat(np.bitwise_count(says_yes & rows), self._first_words, axis=1, dtype=np.int32)
        yes = counts * self._weights
        gains = (_purity(yes) + _purity(masses - yes) - _purity(masses)) * self._discounts[indices]
        gains[~np.isin(self._column_of[indices], asked)] *= 1 - _COST_OF_COLUMN
        ranked = np.argsort(-gains, kind="stable")[: np.count_nonzero(gains > 1e-9)]
        _, firsts = np.unique(self._column_of[indices[ranked]], return_index=True)
        tried = self._tried[depth] if depth < len(self._tried) else 1
        return [(int(indices[place]), yes[place]) for place in ranked[np.sort(firsts)[:tried]]]

    def _bits(self, answers: Bools) -> Ints:
        """Questions x rows as questions x words."""
        padded = [np.pad(answers[:, rows], ((0, 0), (0, 64 - len(rows) % 64))) for rows in self._members]
        return np.ascontiguousarray(np.packbits(np.hstack(padded), axis=1)).view(np.uint64)
