"""The files that a command reads and writes."""

import argparse
import itertools
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from engine.cli.console import Steps
from engine.core.atomic import check_place
from engine.core.errors import require
from engine.core.limits import MAX_INPUTS, check_limit
from engine.core.paths import same_file
from engine.core.translation import later, tr
from engine.describe.preparation import offer_text
from engine.features.result_names import RESULT_NAMES
from engine.features.roles import find_name, suggest_columns
from engine.output.lines import lines_of
from engine.pipeline.recipe import Recipe
from engine.prepare.offer import offer_grouping
from engine.prepare.run import Prepared, prepare
from engine.tables.dialect import Dialect, system_dialect
from engine.tables.read import read_table
from engine.tables.table import Table, category_key
from engine.tables.write import check_writable

_GLANCED_COLUMNS = MAX_INPUTS + 250  # with room for identifiers and other information


def read_input(options: argparse.Namespace, recipe: Recipe, steps: Steps, to_train: bool = False) -> Table:
    """Read the command's table, with a progress bar.

    A table `to_train` on is refused as soon as its first columns alone are too many inputs, unless
    steps will make another table of it.
    """
    glanced = _GLANCED_COLUMNS if to_train and not (recipe.prepare or options.per_customer) else None
    with steps.step("read", tr("Reading")) as progress:
        table = read_table(options.table, recipe.reading, progress, max_columns=glanced)
        if len(table.columns) == glanced:
            _check_inputs(table, recipe)
            table = read_table(options.table, recipe.reading, progress)
    return table


def prepare_input(
    options: argparse.Namespace, recipe: Recipe, table: Table, steps: Steps
) -> tuple[Recipe, Prepared, list[str]]:
    """The recipe with its steps settled, the table after them, and a hint if it still holds order lines."""
    with steps.step("steps", tr("Preparing")) as progress:
        prepared = prepare(table, recipe.prepare, progress)
        offer, hints = None if prepared.lines else offer_grouping(prepared.table), []
        if offer is not None and options.per_customer:
            for step in offer.steps:
                prepared = prepared.then(step, progress)
        elif offer is not None:
            hints = [
                f"{offer_text(offer, table.n_rows)} {tr('To cluster the customers, add --per-customer.')}"
            ]
    require(
        prepared.lines or not options.per_customer,
        tr(
            "No customer was found to repeat beside a date and an amount in {file}. "
            "Name the columns in a recipe's group step.",
            file=table.name,
        ),
    )
    # A recipe may name information that this table lacks; an option may not.
    for name in options.info:
        find_name(name, [column.name for column in prepared.table.columns], table.name)
    return replace(recipe, prepare=prepared.steps), prepared, hints


def _check_inputs(first_columns: Table, recipe: Recipe) -> None:
    chosen = {category_key(name): choice.role for name, choice in recipe.columns.items()}
    roles = [chosen.get(category_key(plan.name)) or plan.role for plan in suggest_columns(first_columns)]
    refusal = later(
        "{file} has too many inputs ({amount} or more); the limit is {limit}. Make fewer columns inputs.",
        file=first_columns.name,
    )
    check_limit(roles.count("input"), MAX_INPUTS, refusal)


def dialect_from(options: argparse.Namespace) -> Dialect:
    """The system's dialect, unless --decimal or --separator say otherwise."""
    system = system_dialect()
    return system._replace(decimal=options.decimal or system.decimal, separator=options.separator)


def check_table_names(paths: Sequence[Path | None]) -> None:
    """Refuse a name that no table can be written under."""
    for path in filter(None, paths):
        check_writable(path, 0, 0)


def check_fits(path: Path, table: Table) -> None:
    """Refuse early a format that cannot hold the table with its results."""
    check_writable(path, table.n_rows, len(table.columns) + len(RESULT_NAMES) + 1)


def check_lines_fit(path: Path | None, prepared: Prepared) -> None:
    """As `check_fits` for the file of --lines, if there is one."""
    if path is not None:
        check_fits(path, lines_of(prepared).table)


def check_paths(inputs: Sequence[Path | None], outputs: Sequence[Path | None]) -> None:
    """Before any slow work: every output can be made, and none would replace an input or another output."""
    sources, goals = [path for path in inputs if path], [path for path in outputs if path]
    for goal, source in itertools.product(goals, sources):
        require(
            not same_file(goal, source),
            tr("Writing {path} would overwrite the source file. Choose another name.", path=goal),
        )
    for first, second in itertools.combinations(goals, 2):
        require(
            not same_file(first, second),
            tr("Two outputs are both named {path}. Give each its own name.", path=first),
        )
    for goal in goals:
        check_place(goal)
