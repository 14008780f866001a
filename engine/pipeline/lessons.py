"""Where a lesson's numbers come from: an example that ships, a table of the user's, or a trained network."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.competitive.lesson import NEURON_NAMES, Lesson, Vectors, check_size
from engine.competitive.lesson_kinds import LESSON_KINDS, LessonKey, LessonKind
from engine.core.arrays import Floats
from engine.core.errors import require
from engine.core.limits import MAX_LESSON_ROWS
from engine.core.paths import RESOURCES
from engine.core.sampling import thinned
from engine.core.translation import tr
from engine.features.coding import CategoryInput, Coder
from engine.features.yes_no import YesNoInput, is_yes_no
from engine.pipeline.analysis import Analysis
from engine.tables.read import read_table
from engine.tables.table import Column, Table, new_table

_EXAMPLES = RESOURCES / "examples" / "lessons"


def example_lesson(key: LessonKey) -> Lesson:
    """The worked example of this kind of network."""
    kind = LESSON_KINDS[key]
    inputs, neurons = _neurons(kind, read_table(_EXAMPLES / f"{key}-weights.csv"))
    table = read_table(_EXAMPLES / f"{key}-rows.csv")
    # Nobody has these files open in a spreadsheet, so their rows count from 1.
    return Lesson(kind, inputs, neurons, _rows(kind, new_table(table.name, table.columns), inputs)[1])


def with_weights(lesson: Lesson, table: Table) -> Lesson:
    """With a neuron for each of the table's rows. The lesson's rows are cut or filled up to suit."""
    inputs, neurons = _neurons(lesson.kind, table, lesson.inputs)
    fitted = lesson.resized(1, len(inputs), len(lesson.rows.names))
    return replace(fitted, inputs=inputs, neurons=neurons)


def with_rows(lesson: Lesson, table: Table) -> Lesson:
    """With the table's rows. The lesson's weights are cut or filled up to suit."""
    inputs, rows = _rows(lesson.kind, table, lesson.inputs)
    return replace(lesson.resized(len(lesson.neurons.names), len(inputs), 1), inputs=inputs, rows=rows)


def lesson_of(analysis: Analysis, cluster_names: Sequence[str]) -> Lesson:
    """A trained network that is not a map, with as many of its coded rows as a lesson holds."""
    network, table = analysis.model.network, analysis.table
    assert network.kind.key != "map"
    kind, coding = LESSON_KINDS[network.kind.key], network.coding
    check_size(*network.weights.shape)
    inputs: list[str] = []
    for coded in coding.inputs:
        levels = coded.levels if isinstance(coded, CategoryInput) else ()
        inputs += [f"{coded.name}: {level}" for level in levels] or [coded.name]
    coder = Coder(coding, table)
    positions = thinned(np.flatnonzero(coder.usable), MAX_LESSON_ROWS)
    coded_rows = coder.encode(positions)
    values = coded_rows.values + np.array(coding.centre)
    values[:, coded_rows.gappy] = np.where(coded_rows.marks, values[:, coded_rows.gappy], np.nan)
    weights = network.weights + np.array(coding.centre)
    partition = analysis.model.partition
    names = tuple(cluster_names[cluster] for cluster in partition.of_cell)
    return Lesson(
        kind,
        tuple(inputs),
        Vectors(names, kind.written(weights)),
        Vectors(tuple(map(str, table.row_numbers[positions])), kind.written(values)),
        conscience=network.kind.follows_kohonen and analysis.recipe.training.conscience,
        colours=tuple(partition.clusters[cluster].colour for cluster in partition.of_cell),
    )


def _neurons(kind: LessonKind, table: Table, known: tuple[str, ...] = ()) -> tuple[tuple[str, ...], Vectors]:
    """The inputs' names and the neurons, which the first column of words names."""
    columns = _input_columns(kind, table, known)
    check_size(table.n_rows, len(columns))
    for column in columns:
        message = tr("Every weight needs a value, and “{name}” lacks one.", name=column.name)
        require(not column.missing, message)
    words = (column for column in table.columns if column not in columns and not column.missing)
    naming = next((column for column in words if column.kind != "number"), None)
    names = tuple(naming.texts(range(table.n_rows))) if naming else ()
    if len(set(names)) < table.n_rows:
        names = NEURON_NAMES[: table.n_rows]
    values = _answers(kind, columns) if kind.has_patterns else _numbers(columns)
    return tuple(column.name for column in columns), Vectors(names, values)


def _rows(kind: LessonKind, table: Table, known: tuple[str, ...]) -> tuple[tuple[str, ...], Vectors]:
    """The inputs' names, and the rows that have a value."""
    columns = _input_columns(kind, table, known)
    values = _answers(kind, columns) if kind.has_contest else _numbers(columns)
    kept = ~np.isnan(values).all(axis=1) & ~table.totals
    require(kept.any(), tr("{file} has no rows with values.", file=table.name))
    names = tuple(map(str, table.row_numbers[kept]))
    return tuple(column.name for column in columns), Vectors(names, values[kept])


def _input_columns(kind: LessonKind, table: Table, known: tuple[str, ...]) -> list[Column]:
    """All columns of numbers or answers: in the order of the `known` inputs, if they have those names."""
    usable = {
        column.name: column
        for column in table.columns
        if column.kind == "number" or (kind.has_contest and is_yes_no(column))
    }
    require(usable, tr("{file} has no column of numbers.", file=table.name))
    return [usable[name] for name in known] if set(known) == set(usable) else list(usable.values())


def _numbers(columns: list[Column]) -> Floats:
    for column in columns:
        require(column.kind == "number", tr("“{name}” is not a column of numbers.", name=column.name))
    return np.column_stack([column.numbers for column in columns])


def _answers(kind: LessonKind, columns: list[Column]) -> Floats:
    answers = [YesNoInput.of(column).coder(column)(np.arange(len(column))) for column in columns]
    return kind.written(np.vstack(answers).T.astype(np.float64))
