"""One row per customer, or per any other key."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import msgspec
import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.errors import require
from engine.core.progress import Progress, part
from engine.core.threads import in_threads
from engine.core.translation import Text, later, later_n, tr
from engine.prepare.columns import ColumnFinder
from engine.prepare.formula.values import without_noise
from engine.prepare.keys import find_keys, joint_keys
from engine.prepare.steps import Group
from engine.prepare.summaries import MEAN_DIGITS, Buckets, require_numbers, summarise
from engine.tables.notation import DAYS_AGO, Notation
from engine.tables.parse.dates import DAY
from engine.tables.table import Column, Table, category_key, number_column, unique_name

MOST_SHARES = 20
_SHARE_DECIMALS = 6


@dataclass(frozen=True)
class Grouped:
    """`row_of_line` is each line's position in `table`, or -1. `aside` says why a column is best no input.

    `days` is the period that the lines cover, if they have dates.
    """

    table: Table
    step: Group
    row_of_line: Ints
    aside: dict[str, Text]
    notes: tuple[Text, ...]
    days: int | None


def group(columns: ColumnFinder, step: Group, progress: Progress) -> Grouped:
    """Rows come in the order of their first lines, whose row numbers they take."""
    lines = columns.table
    by = [columns.find(name, any_kind=True) for name in step.by]
    order = None if step.order is None else columns.find(step.order, any_kind=True)
    date, amount, shares = (
        None if name is None else columns.find(name) for name in (step.date, step.amount, step.shares)
    )
    asked = [(columns.find(summary.column), summary.statistic) for summary in step.summaries]
    _check_kinds(date, amount)
    find_keys([*by, order] if order else by, part(progress, 0, 0.6))
    buckets, row_of_line, first_lines = _bucket(by, lines.is_data)

    keys = [_as_key(column.take(first_lines), alone=len(by) == 1) for column in by]
    main, further = _purchase_figures(buckets, lines.is_data, date, amount, order)
    progress(0.7)
    notes = list(_notes(buckets, lines.is_data, by[0], date, amount, order))
    parts: list[Column] = []
    if shares is not None:
        levels = _share_levels(buckets, shares, amount) if step.levels is None else step.levels
        step = msgspec.structs.replace(step, levels=levels)
        parts = _shares(buckets, shares, amount, levels)
    chosen = list(in_threads(lambda pair: summarise(buckets, *pair), asked, part(progress, 0.75, 0.85)))
    spent = [*by, date, amount, order, shares]
    kept = _kept(buckets, columns, step.keep, spent, part(progress, 0.85, 1))
    if step.keep is None:
        step = msgspec.structs.replace(step, keep=tuple(column.name for column in kept))

    tenure = further[-1].extent[1] if date is not None else np.nan
    days = None if np.isnan(tenure) else int(tenure) + 1
    describing = later("describes the clusters")
    is_rfm = date is not None and amount is not None
    result: list[Column] = []
    aside = {}
    for added, reason in (
        (keys, later("says whose row it is")),
        (main, None),
        (further, describing),
        (parts, describing if is_rfm else None),
        (chosen, None),
        (kept, describing if is_rfm else None),
    ):
        for column in added:
            name = unique_name(column.name, (other.name for other in result))
            result.append(replace(column, name=name))
            if reason is not None:
                aside[name] = reason
    table = Table(
        lines.name, tuple(result), np.zeros(buckets.size, bool), lines.row_numbers[first_lines], lines.source
    )
    return Grouped(table, step, row_of_line, aside, tuple(notes), days)


def _check_kinds(date: Column | None, amount: Column | None) -> None:
    if date is not None:
        require(
            date.kind in ("date", "empty"),
            tr("“{name}” does not hold dates. Choose another column, or change its kind.", name=date.name),
        )
    if amount is not None:
        require_numbers(amount)


def _bucket(by: list[Column], is_data: Bools) -> tuple[Buckets, Ints, Ints]:
    """Also each line's row whether it counts or not (-1 for none), and each row's first line."""
    codes, bound = joint_keys(by)
    counted_codes = codes if is_data.all() else np.where(is_data, codes, np.int32(-1))
    # The code -1 indexes a spare last place.
    first_of_code = np.full(bound + 1, len(codes), np.int32)
    np.minimum.at(first_of_code, counted_codes, np.arange(len(codes), dtype=np.int32))
    first_lines = np.sort(first_of_code[:-1][first_of_code[:-1] < len(codes)])
    size = len(first_lines)
    require(size, tr("No line has a value in “{name}”, so there is nothing to group.", name=by[0].name))
    row_of_code = np.full(bound + 1, size, np.int32)
    row_of_code[codes[first_lines]] = np.arange(size)
    buckets = Buckets(row_of_code[counted_codes], size)
    row_of_code[row_of_code == size] = -1
    return buckets, row_of_code[codes], first_lines


def _as_key(column: Column, alone: bool) -> Column:
    """What was a category among the lines now names the rows one by one."""
    return replace(column, kind="text") if alone and column.kind == "category" else column


def _purchase_figures(
    buckets: Buckets, is_data: Bools, date: Column | None, amount: Column | None, order: Column | None
) -> tuple[list[Column], list[Column]]:
    """Recency, Frequency and Monetary, and then the figures that mostly follow from them."""
    jobs: dict[str, Callable[[], np.ndarray]] = {
        "orders": buckets.count if order is None else partial(buckets.distinct, order)
    }
    if amount is not None:
        jobs["spend"] = partial(buckets.total, amount)
    if date is not None:
        jobs["last"] = partial(buckets.extreme, np.fmax, date.numbers)
        jobs["first"] = partial(buckets.extreme, np.fmin, date.numbers)
    found = dict(zip(jobs, in_threads(lambda job: job(), jobs.values()), strict=True))
    main, further = [number_column("Frequency", found["orders"])], []
    if amount is not None:
        money = partial(number_column, notation=amount.notation.of_aggregates)
        main.append(money("Monetary", found["spend"]))
        further.append(money("Mean order", without_noise(found["spend"] / found["orders"], MEAN_DIGITS)))
    if date is not None:
        end = np.floor(np.fmax.reduce(date.numbers, where=is_data, initial=-np.inf) / DAY)
        recency = end - np.floor(found["last"] / DAY)
        main.insert(0, number_column("Recency", recency, notation=Notation(unit=DAYS_AGO)))
        further.append(number_column("Tenure", end - np.floor(found["first"] / DAY)))
    return main, further


def _spend(buckets: Buckets, amount: Column | None) -> Floats:
    """What each line adds to a share: its amount or, with no amounts, 1."""
    return np.where(buckets.counted, 1.0 if amount is None else np.nan_to_num(amount.numbers), 0)


def _share_levels(buckets: Buckets, column: Column, amount: Column | None) -> tuple[str, ...]:
    """The values with the most spend, the largest first."""
    codes, levels = column.categories
    totals = np.bincount(codes + 1, np.abs(_spend(buckets, amount)), len(levels) + 1)[1:]
    largest = np.argsort(-totals, kind="stable")[:MOST_SHARES]
    return tuple(levels[code] for code in largest if totals[code] > 0)


def _shares(buckets: Buckets, column: Column, amount: Column | None, levels: tuple[str, ...]) -> list[Column]:
    """Each level's part of the spend whose category is known. Returns reduce a level's spend, down to 0."""
    codes, present = column.categories
    place_of_key = {category_key(level): place for place, level in enumerate(levels)}
    other, unknown = len(levels), len(levels) + 1
    places = np.array([*(place_of_key.get(category_key(level), other) for level in present), unknown])
    width = unknown + 1
    spend = np.bincount(
        buckets.rows * np.int64(width) + places[codes], _spend(buckets, amount), (buckets.size + 1) * width
    )
    spend = np.maximum(spend.reshape(-1, width)[:-1, :unknown], 0)
    totals = spend.sum(axis=1, keepdims=True)
    parts = np.round(spend / np.where(totals > 0, totals, np.nan), _SHARE_DECIMALS)
    names = [*levels, "Other"] if len(levels) == MOST_SHARES else levels
    # A bare code such as 3 would not say what it is a share of.
    names = [name if any(map(str.isalpha, name)) else f"{column.name} {name}" for name in names]
    return [number_column(f"{name} share", parts[:, place].copy()) for place, name in enumerate(names)]


def _kept(
    buckets: Buckets,
    columns: ColumnFinder,
    keep: tuple[str, ...] | None,
    spent: list[Column | None],
    progress: Progress,
) -> list[Column]:
    """The columns that are constant for a key. Those that an earlier run kept give their commonest value."""
    if keep is None:
        wanted = [
            column for column in columns.table.columns if column not in spent and column.kind != "empty"
        ]
    else:
        wanted = [column for name in keep if (column := columns.table.get(name)) is not None]

    def carried(column: Column) -> Column | None:
        lines = buckets.constant_lines(column)
        if lines is None and keep is not None:
            lines = buckets.commonest_lines(column)
        return None if lines is None else column.take(lines)

    return [column for column in in_threads(carried, wanted, progress) if column is not None]


def _notes(
    buckets: Buckets,
    is_data: Bools,
    key: Column,
    date: Column | None,
    amount: Column | None,
    order: Column | None,
) -> Iterator[Text]:
    def lines_with(flags: Bools) -> int:
        return int(np.count_nonzero(flags & buckets.counted))

    if count := int(np.count_nonzero(is_data & ~buckets.counted)):
        yield later_n(
            "{n} line has no “{name}” and belongs to no row.",
            "{n} lines have no “{name}” and belong to no row.",
            count,
            name=key.name,
        )
    if amount is not None and (count := lines_with(amount.numbers < 0)):
        yield later_n(
            "{n} line has a negative amount, which is subtracted as a return.",
            "{n} lines have a negative amount, which is subtracted as a return.",
            count,
        )
    for column in (date, amount):
        if column is not None and (count := lines_with(column.gaps)):
            yield later_n(
                "{n} line has no “{name}”; it counts in the other figures.",
                "{n} lines have no “{name}”; they count in the other figures.",
                count,
                name=column.name,
            )
    if order is not None and (count := lines_with(order.gaps)):
        yield later_n(
            "{n} line has no “{name}” and counts as an order of its own.",
            "{n} lines have no “{name}” and count as one order each.",
            count,
            name=order.name,
        )
