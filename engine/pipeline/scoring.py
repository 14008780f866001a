"""A saved model applied to a new table."""

import math
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

from engine.core.arrays import Floats, count_codes
from engine.core.errors import UserError
from engine.core.progress import Progress, part, unwatched
from engine.features.coding import CategoryInput, NumberInput
from engine.features.comparison import comparable, differences, known_codes, misfit
from engine.features.roles import matching_name
from engine.pipeline.model import Model
from engine.pipeline.recipe import Recipe
from engine.pipeline.trained_network import Placement
from engine.prepare.run import Preparation, Prepared, prepare
from engine.tables.read import read_table, sheet_names
from engine.tables.reading import Kind, Reading
from engine.tables.table import Column, Table

_TRIAL_ROWS = 500
# Another reading must fit better by more than a few odd rows.
_CLEARLY = 0.1
_PLAIN_READINGS = (
    Reading(header_row=1, header_depth=1),
    Reading(header_row="none"),
    Reading(decimal="."),
    Reading(decimal=","),
)


@dataclass(frozen=True)
class Scoring:
    """A new table as a model placed it.

    `table` is the `prepared` one with its inputs mended to mean what they meant in training, and `kept` are
    its own columns for the export.
    `unseen` counts, by column, the rows whose category training never saw.
    """

    table: Table
    kept: tuple[Column, ...]
    placement: Placement
    old_shares: Floats
    new_shares: Floats
    unseen: dict[str, int]
    notes: tuple[str, ...]
    prepared: Prepared


def reading_for(model: Model, recipe: Recipe, path: Path, given: Reading) -> Reading:
    """How to read a new file, where `given` leaves it open.

    Its dialect may be another than the training file's, so it is guessed afresh. If the model's inputs do not
    come out as it knows them, the training file's settings are tried, and then the plainest ones.
    """
    inputs, saved = model.network.coding.inputs, recipe.reading
    # A few new rows may look like another kind than the column had in training.
    kinds: dict[str, Kind] = {each.name: "number" for each in inputs if isinstance(each, NumberInput)}
    kinds |= {each.name: "category" for each in inputs if isinstance(each, CategoryInput)}
    preparation = model.preparation
    if preparation.steps:
        # Inputs that the steps make cannot be judged on a file's first lines.
        kinds, inputs = preparation.kinds, tuple(coded for coded in inputs if coded.name in preparation.kinds)
    sheet = saved.sheet if saved.sheet is not None and saved.sheet in sheet_names(path) else None
    settled = {"sheet": sheet, **msgspec.to_builtins(given), "kinds": saved.kinds | given.kinds | kinds}
    settled["skip_rows"] = ()
    settled["no_answer_codes"] = saved.no_answer_codes | known_codes(inputs) | preparation.no_answer_codes
    settled["no_answer_codes"] |= given.no_answer_codes
    if preparation.day_first is not None:
        settled.setdefault("day_first", preparation.day_first)
    best, least = Reading(**settled), math.inf
    readings = [replace(base, **settled) for base in (Reading(), saved, *_PLAIN_READINGS)]
    # Several often come to the same, and each trial unpacks a workbook's whole sheet.
    for reading in (each for index, each in enumerate(readings) if each not in readings[:index]):
        try:
            trial = read_table(path, reading, max_rows=_TRIAL_ROWS)
        except UserError:
            continue
        found = misfit(trial, inputs) + _unread(trial, preparation)
        if found < least - _CLEARLY:
            best, least = reading, found
        if least <= _CLEARLY:
            break
    return best


def _unread(table: Table, preparation: Preparation) -> float:
    """How many columns' worth of what the steps need is missing or unreadable."""
    found = map(table.get, preparation.columns)
    return sum(2 if column is None else len(column.strays) / table.n_rows for column in found)


def score(model: Model, recipe: Recipe, source: Table, progress: Progress = unwatched) -> Scoring:
    """Prepare a new table, place its every row, and say how it differs from the training one."""
    prepared = prepare(source, model.preparation.steps, part(progress, 0, 0.3))
    table, progress = prepared.table, part(progress, 0.3, 1)
    inputs, names = model.network.coding.inputs, [column.name for column in table.columns]
    mended = comparable(table, inputs)
    placement = model.place(mended, progress)
    unused = {
        matching_name(name, names) for name, choice in recipe.columns.items() if choice.role == "unused"
    }
    kept = tuple(column for column in table.columns if column.name not in unused)
    old = np.array([item.rows for item in model.clusters])
    new = count_codes(model.partition.of_rows(placement.cells), len(old))
    unseen, notes = differences(mended, inputs)
    return Scoring(
        table=mended,
        kept=kept,
        placement=placement,
        old_shares=old / old.sum(),
        new_shares=new / max(new.sum(), 1),
        unseen=unseen,
        prepared=prepared,
        notes=tuple(map(str, [*model.preparation.period_notes(prepared), *notes])),
    )
