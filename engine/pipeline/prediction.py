"""The target laid over the cells: what each cell predicts, and how well."""

from dataclasses import dataclass, replace

import msgspec
import numpy as np

from engine.clusters.profiles import yes_level
from engine.core.arrays import Bools, Floats, Ints, as_codes, count_codes, cross_counts
from engine.core.errors import require
from engine.core.progress import Progress, unwatched
from engine.core.translation import tr
from engine.pipeline.trained_network import TrainedNetwork
from engine.som.cell_chances import cell_chances
from engine.som.cell_values import fill_from_nearest, majority_by_cell, pooled_means
from engine.tables.entries import all_whole
from engine.tables.notation import PLAIN, Notation
from engine.tables.table import Column, Table, category_column, number_column

_FEW_CLASSES, _MOST_NUMBERED_CLASSES = 10, 50
_ROWS_PER_CLASS = 5
_ROWS_PER_AMOUNT = 5


def holds_classes(column: Column) -> bool:
    """Whether a target holds classes and not amounts.

    A few whole numbers close together are classes, and so are well-used codes from 0 or 1 up.
    """
    if column.kind != "number":
        return True
    numbers = column.known_numbers()
    if (
        not len(numbers)
        or numbers.max() > numbers.min() + 2 * _MOST_NUMBERED_CLASSES
        or not all_whole(numbers)
    ):
        return False
    uses = np.bincount((numbers - numbers.min()).astype(np.intp))
    codes = numbers.min() in (0, 1) and len(uses) <= _MOST_NUMBERED_CLASSES and uses.min() >= _ROWS_PER_CLASS
    return bool(codes or np.count_nonzero(uses) <= np.clip(len(numbers) // _ROWS_PER_CLASS, 3, _FEW_CLASSES))


class Target(msgspec.Struct, frozen=True):
    """The column that is predicted.

    No `classes` for an amount. Classes that were numbers keep those in `class_numbers`. Of two classes,
    `rarer` is the one whose rate is told; a project of format 1 did not store it.
    """

    name: str
    classes: tuple[str, ...] = ()
    class_numbers: tuple[float, ...] = ()
    rarer: int | None = None
    notation: Notation = PLAIN  # of an amount

    @classmethod
    def of(cls, column: Column) -> "Target":
        if not holds_classes(column):
            return cls(column.name, notation=column.notation.of_aggregates)
        codes, levels = column.categories
        rarer = None
        if len(levels) == 2:
            first, second = count_codes(codes, 2)
            rarer = int(second < first) if first != second else int(yes_level(levels) != 0)
        if column.kind != "number":
            return cls(column.name, levels, rarer=rarer)
        numbers = np.zeros(len(levels) + 1)
        numbers[codes] = column.numbers
        return cls(column.name, levels, tuple(numbers[:-1].tolist()), rarer)

    def truth(self, column: Column) -> Floats:
        """The amounts, or the class codes, with NaN for gaps."""
        if not self.classes:
            return column.numbers
        codes, levels = column.categories
        # By name, since a project of format 1 counts a total's label or sum among the classes.
        code_of = {level: code for code, level in enumerate(self.classes)}
        return np.array([*(code_of.get(level, np.nan) for level in levels), np.nan])[codes]

    def as_column(self, name: str, values: Floats) -> Column:
        if not self.classes:
            return number_column(name, values, notation=self.notation)
        codes = as_codes(values)
        if not self.class_numbers:
            return category_column(name, codes, self.classes)
        return number_column(name, np.array([*self.class_numbers, np.nan])[codes])


@dataclass(frozen=True)
class Predictor:
    """What each cell predicts.

    `of_cell` is each cell's amount or class code. LVQ adds `refined` weights for the `refined_cells`.
    `chances` are probabilities, cells x classes: None for an amount, for very many classes, and in format 1.
    """

    target: Target
    of_cell: Floats
    refined: Floats | None = None
    refined_cells: tuple[int, ...] = ()
    chances: Floats | None = None

    def by_cell(self, cells: Ints) -> Floats:
        return np.append(self.of_cell, np.nan)[cells]

    def with_chances(self, network: TrainedNetwork, cells: Ints, truth: Floats) -> "Predictor":
        """With the probabilities that rows in these `cells` and of these classes give."""
        n_classes = len(self.target.classes)
        if not 2 <= n_classes <= _MOST_NUMBERED_CLASSES:
            return self
        codes = as_codes(truth)
        counts = cross_counts(cells, codes, len(self.of_cell), n_classes)
        lattice = network.lattice if network.kind.has_lattice else None
        return replace(self, chances=cell_chances(counts, network.weights, lattice))

    def by_chances(self) -> "Predictor":
        """Predicting each cell's likeliest class, which is steadier than its few rows' majority."""
        return (
            self if self.chances is None else replace(self, of_cell=self.chances.argmax(axis=1).astype(float))
        )

    def probabilities(self, cells: Ints, predicted: Floats) -> Floats | None:
        """Each row's probability of the rarer of two classes or, among more, of its `predicted` one."""
        if self.chances is None:
            return None
        classes = np.nan_to_num(predicted).astype(int) if self.target.rarer is None else self.target.rarer
        return np.where(cells >= 0, self.chances[cells, classes], np.nan)

    def predict(
        self, network: TrainedNetwork, table: Table, cells: Ints, progress: Progress = unwatched
    ) -> Floats:
        if self.refined is not None:
            winners = replace(network, weights=self.refined).locate(table, progress).cells
            cells = np.array([*self.refined_cells, -1])[winners]
        return self.by_cell(cells)


def name_cells(column: Column, cells: Ints, train_rows: Ints, weights: Floats) -> Predictor:
    """Each cell's prediction: the mean or the commonest class of its training rows."""
    target = Target.of(column)
    cells = np.where(column.gaps, -1, cells)[train_rows]
    require(
        (cells >= 0).any(), tr("The target “{name}” has no value in the training rows.", name=column.name)
    )
    if not target.classes:
        # One row's amount would predict badly, and would give that row away.
        return Predictor(target, pooled_means(cells, column.numbers[train_rows], weights, _ROWS_PER_AMOUNT))
    majority = majority_by_cell(cells, column.categories.codes[train_rows], len(weights))
    return Predictor(target, fill_from_nearest(np.where(majority >= 0, majority, np.nan), weights))


def fit_on(target: Target, truth: Floats, predicted: Floats, rows: Bools) -> float | None:
    """The accuracy for classes, the mean absolute error for an amount. An unassigned row's class is wrong."""
    rows = rows & ~np.isnan(truth) & (bool(target.classes) | ~np.isnan(predicted))
    if not rows.any():
        return None
    misses = predicted[rows] - truth[rows]
    return float(np.mean(misses == 0) if target.classes else np.mean(np.abs(misses)))
