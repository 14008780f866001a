"""The recipe's choices for the columns, laid over what was suggested for a table."""

import difflib
from collections.abc import Sequence
from dataclasses import replace

import msgspec
import numpy as np

from engine.core.errors import require
from engine.core.progress import Progress, unwatched
from engine.core.translation import later, tr
from engine.features.roles import ColumnPlan, find_name, matching_name, suggest_columns
from engine.features.settings import ColumnChoice
from engine.pipeline.recipe import Recipe
from engine.prepare.ordering import completed, suggested_order, with_order
from engine.prepare.run import Prepared, prepare
from engine.tables.table import Column, Table, category_key

_MISSPELT = 0.8


def suggest_plans(prepared: Prepared, progress: Progress = unwatched) -> tuple[ColumnPlan, ...]:
    """The plans suggested for a prepared table: from its values, and from what the steps know."""
    table, plans = prepared.table, []
    made = {c.name for c in table.columns if c.kind == "number" and c.name not in prepared.origins}
    for column, plan in zip(table.columns, suggest_columns(table, progress, made), strict=True):
        if order := suggested_order(column):
            plan = replace(plan, order=order, reason=plan.reason or later("ordered answers"))
        if column.name in prepared.aside:
            plan = replace(plan, role="info", reason=prepared.aside[column.name])
        plans.append(plan)
    return tuple(plans)


def in_planned_order(table: Table, plans: Sequence[ColumnPlan]) -> Table:
    """The table with its ordered answers ranked as the plans say."""
    planned = zip(table.columns, plans, strict=True)
    return table.with_columns(with_order(column, plan.order) for column, plan in planned)


def with_steps(recipe: Recipe, before: Prepared, after: Prepared) -> Recipe:
    """The recipe under other steps. A choice follows its column to a new name, or goes with it."""
    names = {column.name for column in after.table.columns}
    name_of_origin = {origin: name for name, origin in after.origins.items()}
    columns = {}
    for name, choice in with_own_names(recipe, before.table).columns.items():
        now = name_of_origin.get(before.origins.get(name, ""), name)
        if now in names and after.table.column(now).kind == before.table.column(name).kind:
            columns[now] = _reordered(choice, before.table.column(name), after.table.column(now))
    lvq = recipe.lvq if any(choice.role == "target" for choice in columns.values()) else None
    return msgspec.structs.replace(recipe, prepare=after.steps, columns=columns, lvq=lvq)


def _reordered(choice: ColumnChoice, before: Column, after: Column) -> ColumnChoice:
    """A merged value takes the place of the first of its parts."""
    if not choice.order or before.entries is after.entries or len(before) != len(after):
        return choice
    ranks, (codes, levels) = before.ordered(choice.order).numbers, after.categories
    lowest = np.full(len(levels) + 1, np.nan)
    np.fmin.at(lowest, codes, ranks)
    order = tuple(levels[code] for code in np.argsort(lowest[:-1]) if not np.isnan(lowest[code]))
    return msgspec.structs.replace(choice, order=order if len(order) > 1 else None)


def with_own_names(recipe: Recipe, table: Table) -> Recipe:
    """The recipe with its columns spelt as the table spells them.

    A column that is not trained on may be absent, unless it looks misspelt.
    """
    names = [column.name for column in table.columns]
    known, columns = set(names), {}
    # Kinds belong to the file's own columns, which steps may have renamed or grouped away.
    kinds = {} if recipe.prepare else recipe.reading.kinds
    unnamed = sorted(known - set(recipe.columns) - set(kinds))
    for name in {**kinds, **recipe.columns}:
        choice = recipe.columns.get(name)
        own = name if name in known else matching_name(name, names)
        needed = choice is not None and choice.role not in ("info", "unused")
        if own is None and (needed or difflib.get_close_matches(name, unnamed, 1, _MISSPELT)):
            own = find_name(name, names, table.name)
        if own is not None and choice is not None:
            columns[own] = choice
    return msgspec.structs.replace(recipe, columns=columns)


def pinned(recipe: Recipe, source: Table | Prepared, plans: tuple[ColumnPlan, ...]) -> Recipe:
    """The recipe with every column's plan written out.

    With nothing about the columns left to suggestion, so that next month's table is treated alike.
    """
    prepared = prepare(source, recipe.prepare)
    inputs = [plan.name for plan in plans if plan.role == "input"]
    columns, kinds = {}, recipe.reading.kinds | prepared.preparation(inputs).kinds
    for column, plan in zip(prepared.table.columns, plans, strict=True):
        scaled = plan.role == "input" and column.kind == "number"
        order = plan.order if plan.order or (plan.role == "input" and column.kind == "category") else None
        columns[plan.name] = ColumnChoice(plan.role, plan.scaling if scaled else None, plan.weight, order)
        if plan.role == "input" and not prepared.steps:
            kinds[plan.name] = column.kind
    found = {column.name: column.notation.no_answer_codes for column in prepared.source.columns}
    codes = {name: codes for name, codes in found.items() if codes} | recipe.reading.no_answer_codes
    reading = msgspec.structs.replace(recipe.reading, kinds=kinds, no_answer_codes=codes)
    return msgspec.structs.replace(recipe, reading=reading, columns=columns, prepare=prepared.steps)


def plan_columns(table: Table, suggested: tuple[ColumnPlan, ...], recipe: Recipe) -> tuple[ColumnPlan, ...]:
    """Each column's plan: as the recipe chooses, or else as suggested."""
    choices = with_own_names(recipe, table).columns
    plans = []
    for column, plan in zip(table.columns, suggested, strict=True):
        choice = choices.get(plan.name, ColumnChoice())
        role = choice.role or plan.role
        require(
            role not in ("input", "target") or column.kind != "empty",
            tr("The column “{name}” is empty, so it cannot be an input or the target.", name=plan.name),
        )
        require(
            role not in ("input", "target") or column.kind != "date",
            tr("The column “{name}” holds dates, which cannot be an input or the target.", name=plan.name),
        )
        reason = plan.reason if role == plan.role else None
        scaling = choice.scaling or plan.scaling
        order = plan.order if choice.order is None else _checked_order(column, choice.order)
        if order != plan.order and role == "input":
            reason = later("ordered by hand") if order else None
        plans.append(
            replace(plan, role=role, scaling=scaling, weight=choice.weight, reason=reason, order=order)
        )
    return tuple(plans)


def _checked_order(column: Column, order: tuple[str, ...]) -> tuple[str, ...]:
    if not order:
        return ()
    levels, keys = column.categories.levels, {category_key(value) for value in order}
    require(len(keys) == len(order), tr("The order of “{name}” names a value twice.", name=column.name))
    require(
        not levels or keys & {category_key(level) for level in levels},
        tr("The order of “{name}” names none of the column's values.", name=column.name),
    )
    return completed(order, levels)


def only_reading(recipe: Recipe, table: Table) -> Recipe:
    """What is left of a recipe whose columns do not suit the table: how the table was read."""
    names = {column.name for column in table.columns}
    kinds = {name: kind for name, kind in recipe.reading.kinds.items() if name in names}
    return Recipe(msgspec.structs.replace(recipe.reading, kinds=kinds))
