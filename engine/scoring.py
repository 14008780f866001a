"""A saved model applied to a new table."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from engine.arrays import Floats
from engine.cell_values import count_by_cell
from engine.export import Labelled, label_rows
from engine.features.encoding import CategoryInput, NumberInput, input_columns
from engine.features.roles import matching_name
from engine.model import Model
from engine.network import Flag, Placement
from engine.progress import Progress, part, unwatched
from engine.recipe import Recipe
from engine.summary import flag_notes
from engine.tables.read import sheet_names
from engine.tables.reading import Kind, Reading
from engine.tables.table import Table
from engine.wording import counted, listed, shortened

_SHOWN_LEVELS = 3


@dataclass(frozen=True)
class Scoring:
    """`unseen` counts, by column, the rows whose category training never saw."""

    labelled: Labelled
    placement: Placement
    old_shares: Floats
    new_shares: Floats
    unseen: dict[str, int]
    notes: tuple[str, ...]


def model_kinds(model: Model) -> dict[str, Kind]:
    """A few new rows may look like another kind than the column had in training."""
    inputs = model.network.encoding.inputs
    kinds: dict[str, Kind] = {each.name: "number" for each in inputs if isinstance(each, NumberInput)}
    return kinds | {each.name: "category" for each in inputs if isinstance(each, CategoryInput)}


def reading_for(model: Model, recipe: Recipe, path: Path) -> Reading:
    """The new file's dialect is guessed afresh. The sheet is the one trained on, if the file has it."""
    sheet = recipe.reading.sheet
    reading = Reading(kinds=recipe.reading.kinds | model_kinds(model))
    return replace(reading, sheet=sheet) if sheet is not None and sheet in sheet_names(path) else reading


def score(model: Model, recipe: Recipe, table: Table, progress: Progress = unwatched) -> Scoring:
    placement = model.place(table, part(progress, 0, 0.6))
    names = [column.name for column in table.columns]
    unused = {
        matching_name(name, names) or "" for name, choice in recipe.columns.items() if choice.role == "unused"
    }
    labelled = label_rows(table, model, placement, unused, None, part(progress, 0.6, 1))
    old = np.array([item.rows for item in model.segments.items])
    new = count_by_cell(model.segments.of_rows(placement.cells), len(old))
    unseen, notes = {}, []
    inputs = model.network.encoding.inputs
    for each, column in zip(inputs, input_columns(inputs, table), strict=True):
        if column.missing == len(column):
            notes.append(f"“{column.name}” has no usable value; rows were matched by their other inputs.")
        if isinstance(each, NumberInput):
            continue
        codes, levels = column.categories
        strangers = codes[each.gaps(column) & (codes >= 0) & (placement.flags != Flag.TOTAL)]
        if len(strangers):
            unseen[column.name] = len(strangers)
            examples = listed(
                [f"“{shortened(levels[code], 30)}”" for code in np.unique(strangers)[:_SHOWN_LEVELS]]
            )
            notes.append(
                f"“{column.name}” has unseen categories in {counted(len(strangers), 'row')}, "
                f"such as {examples}. They were treated as gaps."
            )
    return Scoring(
        labelled,
        placement,
        old / old.sum(),
        new / max(new.sum(), 1),
        unseen,
        (*notes, *flag_notes(placement)),
    )
