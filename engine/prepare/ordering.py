"""Ordered answers: a category whose values run from low to high, and so have ranks."""

from collections.abc import Sequence

import numpy as np

from engine.core.arrays import Floats, count_codes
from engine.tables.parse.scales import is_no_answer, recognise_order
from engine.tables.table import Column, category_key

MOST_ORDERED_VALUES = 50
# Beside this many answers, a value that occurs once and fits no scale is taken for a slip of the pen.
_ROWS_PER_SLIP = 200


def can_be_ordered(column: Column) -> bool:
    """Whether it is a category with few enough values."""
    return column.kind == "category" and 1 < len(column.categories.levels) <= MOST_ORDERED_VALUES


def suggested_order(column: Column) -> tuple[str, ...]:
    """The column's values from low to high, or nothing if they show no order."""
    if column.order or not can_be_ordered(column):
        return column.order
    codes, levels = column.categories
    if order := recognise_order(levels):
        return order
    counts = count_codes(codes, len(levels))
    usual = [level for level, count in zip(levels, counts, strict=True) if count > 1]
    slips = len(levels) - len(usual)
    if not 0 < slips <= counts.sum() / _ROWS_PER_SLIP or not (order := recognise_order(usual)):
        return ()
    for level in levels:
        if level not in usual:
            order = recognise_order([*order, level]) or order
    return order


def ranks_of_values(values: Sequence[str], order: Sequence[str]) -> Floats:
    """Each value's rank from 1, or NaN.

    A point of the same scale that `order` lacks, since nobody chose it then, falls between its neighbours.
    """
    known = {category_key(value): rank for rank, value in enumerate(order, 1)}
    ranks = np.array([known.get(category_key(value), np.nan) for value in values], dtype=np.float64)
    if len(values) <= MOST_ORDERED_VALUES:
        for position in np.flatnonzero(np.isnan(ranks)).tolist():
            ranks[position] = _rank_between(values[position], order)
    return ranks


def ranks_of(column: Column, order: Sequence[str]) -> Floats:
    """Each row's rank from 1, or NaN."""
    codes, levels = column.categories
    return np.append(ranks_of_values(levels, order), np.nan)[codes]


def unknown_values(column: Column, order: Sequence[str]) -> list[str]:
    """The column's values that have no rank, other than "Don't know" and the like."""
    levels = column.categories.levels
    ranks = ranks_of_values(levels, order)
    return [
        level for level, rank in zip(levels, ranks, strict=True) if np.isnan(rank) and not is_no_answer(level)
    ]


def completed(order: Sequence[str], values: Sequence[str]) -> tuple[str, ...]:
    """The order, with those of the values put in that are further points of its scale."""
    if not order:
        return ()
    known = {category_key(value) for value in order}
    others = [value for value in values if category_key(value) not in known]
    ranked = [*enumerate(order, 1), *zip(ranks_of_values(others, order), others, strict=True)]
    whole = [value for _, value in sorted(pair for pair in ranked if not np.isnan(pair[0]))]
    # Two new points may fall into the same gap.
    settled = recognise_order(whole) if len(whole) > len(order) else ()
    return next((way for way in (settled, settled[::-1]) if _follows(way, order)), tuple(whole))


def with_order(column: Column, order: Sequence[str]) -> Column:
    """The column ranked by the completed order, or a plain one if the order is empty."""
    if column.order == tuple(order):
        return column
    return column.ordered(completed(order, column.categories.levels))


def _follows(values: Sequence[str], order: Sequence[str]) -> bool:
    return [value for value in values if value in order] == list(order)


def _rank_between(value: str, order: Sequence[str]) -> float:
    wider = recognise_order([*order, value])
    for direction in (wider, wider[::-1]):
        if value in direction and _follows(direction, order):
            place = direction.index(value)
            return 0.0 if place == 0 else place + 1.0 if place == len(order) else place + 0.5
    return np.nan
