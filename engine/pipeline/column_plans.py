"""The recipe's choices for the columns, laid over what was suggested for a table."""

import difflib
from dataclasses import replace

import msgspec

from engine.core.errors import require
from engine.core.translation import tr
from engine.features.roles import ColumnPlan, find_name, matching_name
from engine.features.settings import ColumnChoice
from engine.pipeline.recipe import Recipe
from engine.tables.table import Table

_MISSPELT = 0.8


def with_own_names(recipe: Recipe, table: Table) -> Recipe:
    """The recipe with its columns spelt as the table spells them.

    A column that is not trained on may be absent, unless it looks misspelt.
    """
    names = [column.name for column in table.columns]
    known, columns = set(names), {}
    unnamed = sorted(known - set(recipe.columns) - set(recipe.reading.kinds))
    for name in {**recipe.reading.kinds, **recipe.columns}:
        choice = recipe.columns.get(name)
        own = name if name in known else matching_name(name, names)
        needed = choice is not None and choice.role not in ("info", "unused")
        if own is None and (needed or difflib.get_close_matches(name, unnamed, 1, _MISSPELT)):
            own = find_name(name, names, table.name)
        if own is not None and choice is not None:
            columns[own] = choice
    return msgspec.structs.replace(recipe, columns=columns)


def pinned(recipe: Recipe, table: Table, plans: tuple[ColumnPlan, ...]) -> Recipe:
    """The recipe with every column's plan written out.

    With nothing about the columns left to suggestion, so that next month's table is treated alike.
    """
    columns, kinds = {}, dict(recipe.reading.kinds)
    for column, plan in zip(table.columns, plans, strict=True):
        scaled = plan.role == "input" and column.kind == "number"
        columns[plan.name] = ColumnChoice(plan.role, plan.scaling if scaled else None, plan.weight)
        if plan.role == "input":
            kinds[plan.name] = column.kind
    found = {column.name: column.notation.no_answer_codes for column in table.columns}
    codes = {name: codes for name, codes in found.items() if codes} | recipe.reading.no_answer_codes
    reading = msgspec.structs.replace(recipe.reading, kinds=kinds, no_answer_codes=codes)
    return msgspec.structs.replace(recipe, reading=reading, columns=columns)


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
        plans.append(replace(plan, role=role, scaling=scaling, weight=choice.weight, reason=reason))
    return tuple(plans)


def only_reading(recipe: Recipe, table: Table) -> Recipe:
    """What is left of a recipe whose columns do not suit the table: how the table was read."""
    names = {column.name for column in table.columns}
    kinds = {name: kind for name, kind in recipe.reading.kinds.items() if name in names}
    return Recipe(msgspec.structs.replace(recipe.reading, kinds=kinds))
