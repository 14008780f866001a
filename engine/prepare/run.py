"""Runs the steps in order, for training and for scoring alike."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.arrays import Bools, Ints
from engine.core.errors import UserError, require
from engine.core.formatting import count_text, shortened
from engine.core.limits import MAX_STEPS
from engine.core.progress import Progress, part, unwatched
from engine.core.translation import Text, later, later_n, tr
from engine.prepare.chosen_rows import chosen
from engine.prepare.columns import ColumnFinder
from engine.prepare.formula.evaluate import Evaluator
from engine.prepare.formula.syntax import FormulaError
from engine.prepare.grouping import group
from engine.prepare.keys import folded, text_of
from engine.prepare.ordering import suggested_order
from engine.prepare.steps import Filter, Group, LeaveOut, Merge, NewColumn, Rename, Step
from engine.tables.categories import tidy
from engine.tables.entries import to_mask
from engine.tables.parse.scales import is_no_answer
from engine.tables.reading import Kind
from engine.tables.table import Column, Table, category_key

_OTHER_PERIOD = 1.5


class StepError(UserError):
    """A step that cannot run. `position` is its place in the list, and `cause` the fault itself."""

    def __init__(self, position: int, step: Step, cause: UserError) -> None:
        if isinstance(cause, FormulaError) and isinstance(step, NewColumn | Filter):
            message = tr(
                "Preparing step {number}, at character {place} of {formula}: {cause}",
                number=position + 1,
                place=cause.start + 1,
                formula=shortened(step.formula, 80),
                cause=cause,
            )
        else:
            message = tr("Preparing step {number}: {cause}", number=position + 1, cause=cause)
        super().__init__(message)
        self.position, self.cause = position, cause


@dataclass(frozen=True, eq=False)
class Lines:
    """The lines that were grouped, as the first grouping met them, and each one's row now (-1 for none)."""

    table: Table
    rows: Ints

    def spread(self, labels: Ints) -> Ints:
        """Each line's label, from its row's; -1 for a line that gets none."""
        return np.append(labels, -1)[np.where(self.table.is_placeable, self.rows, -1)]


class Preparation(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a model keeps to prepare a later file: the steps, and how the columns that it needs were read."""

    steps: tuple[Step, ...] = ()
    columns: tuple[str, ...] = ()
    kinds: dict[str, Kind] = {}
    no_answer_codes: dict[str, tuple[float, ...]] = {}
    day_first: bool | None = None
    days: int | None = None  # the period that the grouped lines covered

    def period_notes(self, later_file: "Prepared") -> list[Text]:
        """A warning if a later file's purchases were summed over a much longer or shorter time."""
        before, now = self.days, later_file.days
        if before is None or now is None or max(before, now) < _OTHER_PERIOD * min(before, now):
            return []
        note = later_n(
            "These lines cover {n} day, against {before} in training, so Frequency and Monetary are not "
            "comparable. Score a file that covers a like period.",
            "These lines cover {n} days, against {before} in training, so Frequency and Monetary are not "
            "comparable. Score a file that covers a like period.",
            now,
            before=count_text(before),
        )
        return [note]


@dataclass(frozen=True, eq=False)
class Prepared:
    """A `source` table and the `table` that the `steps` make of it. The steps are settled: see steps.py.

    `aside` says why a column is best no input. `origins` gives the source's name for a column that comes from
    it, and `needs` the kinds of the source's columns that the steps read (None where any will do).
    """

    source: Table
    table: Table
    steps: tuple[Step, ...] = ()
    lines: Lines | None = None
    notes: tuple[Text, ...] = ()
    aside: Mapping[str, Text] = field(default_factory=dict)
    origins: Mapping[str, str] = field(default_factory=dict)
    needs: Mapping[str, Kind | None] = field(default_factory=dict)
    days: int | None = None  # the period that the grouped lines cover

    @classmethod
    def untouched(cls, source: Table) -> "Prepared":
        return cls(source, source, origins={column.name: column.name for column in source.columns})

    def preparation(self, inputs: Iterable[str]) -> Preparation:
        """For a model of these inputs."""
        if not self.steps:
            return Preparation()
        carried = [self.origins[name] for name in inputs if name in self.origins]
        needs = {**{name: self.source.column(name).kind for name in carried}, **self.needs}
        kinds: dict[str, Kind] = {name: kind for name, kind in needs.items() if kind and kind != "empty"}
        numbers = [self.source.column(name) for name, kind in kinds.items() if kind == "number"]
        codes = {column.name: column.notation.no_answer_codes for column in numbers}
        return Preparation(
            self.steps, tuple(needs), kinds, codes, self.source.source.reading.day_first, self.days
        )

    def then(self, step: Step, progress: Progress = unwatched) -> "Prepared":
        """After one more step."""
        require(len(self.steps) < MAX_STEPS, tr("There can be {limit} steps at most.", limit=MAX_STEPS))
        columns = ColumnFinder(self.table)
        try:
            after, settled = _apply(self, step, columns, progress)
        except UserError as error:
            raise StepError(len(self.steps), step, error) from None
        needs = dict(self.needs)
        for column, kind in columns.used.items():
            if (origin := self.origins.get(column.name)) is not None:
                needs[origin] = needs.get(origin) or (kind and self.source.column(origin).kind)
        return replace(after, steps=(*self.steps, settled), needs=needs)


def prepare(source: Table | Prepared, steps: Sequence[Step], progress: Progress = unwatched) -> Prepared:
    """The source after the steps. What these very steps have prepared already is not prepared again."""
    if isinstance(source, Prepared):
        if source.steps == tuple(steps):
            return source
        source = source.source
    prepared = Prepared.untouched(source)
    for position, step in enumerate(steps):
        prepared = prepared.then(step, part(progress, position / len(steps), (position + 1) / len(steps)))
    return prepared


def _apply(before: Prepared, step: Step, columns: ColumnFinder, progress: Progress) -> tuple[Prepared, Step]:
    match step:
        case NewColumn() | Filter():
            evaluator = Evaluator(columns, step.today, step.orders, progress)
            value = evaluator.evaluate(step.formula)
            if isinstance(step, NewColumn):
                after = _with_column(
                    before, step, value.as_column(tidy(step.name), before.table.n_rows), columns
                )
            elif value.kind in ("truth", "number", "blank"):
                after = _filtered(before, step, np.broadcast_to(value.truths(), before.table.n_rows))
            else:
                message = tr("A filter needs a test that is true or false, such as [Income] < 200000.")
                raise FormulaError(message, 0, len(step.formula))
            return after, msgspec.structs.replace(step, today=evaluator.today, orders=evaluator.orders)
        case LeaveOut():
            return _without(before, chosen(columns, step), step.label), step
        case Group():
            return _grouped(before, step, columns, progress)
        case Rename():
            return _renamed(before, columns.find(step.column), tidy(step.name), columns), step
        case Merge():
            return _merged(before, columns.find(step.column), step), step


def _swapped(table: Table, old: Column, new: Column) -> Table:
    return table.with_columns(new if column is old else column for column in table.columns)


def _with_column(before: Prepared, step: NewColumn, column: Column, columns: ColumnFinder) -> Prepared:
    table, notes, aside, origins = before.table, list(before.notes), dict(before.aside), dict(before.origins)
    if (namesake := columns.table.get(column.name)) is None:
        table = table.with_columns([*table.columns, column])
    else:
        table = _swapped(table, namesake, column)
        origins.pop(namesake.name, None)
        notes.append(
            later("The new column “{name}” takes the place of the one of that name.", name=column.name)
        )
    if step.replaces and (replaced := columns.table.get(step.replaces)) not in (None, namesake):
        aside[replaced.name] = later("“{name}” stands for it", name=column.name)
    if count := int(np.count_nonzero(column.gaps & table.is_data)):
        notes.append(
            later_n(
                "“{name}” has no value in {n} row.",
                "“{name}” has no value in {n} rows.",
                count,
                name=column.name,
            )
        )
    return replace(before, table=table, notes=tuple(notes), aside=aside, origins=origins)


def _filtered(before: Prepared, step: Filter, holds: np.ndarray) -> Prepared:
    """Only a row that is known to fail is left out."""
    after = _without(before, holds == 0, step.label)
    if count := int(np.count_nonzero(np.isnan(holds) & before.table.is_data)):
        note = later_n(
            "{n} row is kept because a gap leaves the test {formula} open.",
            "{n} rows are kept because a gap leaves the test {formula} open.",
            count,
            formula=shortened(step.formula, 60),
        )
        return replace(after, notes=(*after.notes, note))
    return after


def _without(before: Prepared, rows: Bools, label: bool) -> Prepared:
    return replace(before, table=before.table.excluding(rows, label))


def _grouped(
    before: Prepared, step: Group, columns: ColumnFinder, progress: Progress
) -> tuple[Prepared, Step]:
    grouped = group(columns, step, progress)
    if before.lines is None:
        lines = Lines(before.table, grouped.row_of_line)
    else:
        rows = np.where(before.table.is_placeable, grouped.row_of_line, -1)
        lines = Lines(before.lines.table, np.append(rows, -1)[before.lines.rows])
    notes = [*before.notes, *grouped.notes]
    if count := int(np.count_nonzero(~before.table.is_data & ~before.table.totals)):
        notes.append(
            later_n("{n} line is left out before grouping.", "{n} lines are left out before grouping.", count)
        )
    carried = {*step.by, *(grouped.step.keep or ())}
    origins = {name: origin for name, origin in before.origins.items() if name in carried}
    aside = {**{name: why for name, why in before.aside.items() if name in carried}, **grouped.aside}
    after = replace(
        before, table=grouped.table, lines=lines, notes=tuple(notes), aside=aside, origins=origins
    )
    return replace(after, days=grouped.days or before.days), grouped.step


def _renamed(before: Prepared, column: Column, name: str, columns: ColumnFinder) -> Prepared:
    require(columns.table.get(name) in (None, column), tr("There is a column “{name}” already.", name=name))
    return replace(
        before,
        table=_swapped(before.table, column, replace(column, name=name)),
        aside={name if old == column.name else old: why for old, why in before.aside.items()},
        origins={name if old == column.name else old: origin for old, origin in before.origins.items()},
    )


def _merged(before: Prepared, column: Column, step: Merge) -> Prepared:
    """Ordered answers stay so, with the merged value in the place of its lowest part."""
    text, into, keys = text_of(column), tidy(step.into), {category_key(value) for value in step.values}
    merging = to_mask(pc.is_in(folded(text), pa.array(keys)))
    entries = pa.chunked_array([pc.if_else(merging, into, text)])
    merged = Column(column.name, "text" if column.kind == "text" else "category", entries, column.gaps)
    answers = (into if category_key(value) in keys else value for value in suggested_order(column))
    order = tuple(dict.fromkeys(answer for answer in answers if not is_no_answer(answer)))
    return replace(before, table=_swapped(before.table, column, merged.ordered(order)))
