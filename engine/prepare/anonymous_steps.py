"""The steps of a model that is handed on, which must not single out the rows that they were made on."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow.compute as pc
from msgspec.structs import replace

from engine.core.arrays import Ints
from engine.core.progress import Progress, part, unwatched
from engine.prepare.columns import ColumnFinder
from engine.prepare.formula.evaluate import read_formula
from engine.prepare.formula.syntax import Node
from engine.prepare.keys import folded, joint_keys, text_of
from engine.prepare.run import Prepared
from engine.prepare.steps import Filter, Group, LeaveOut, Merge, Rename, Step
from engine.tables.entries import to_mask
from engine.tables.table import Column, category_key

_EQUALITIES = ("=", "==", "<>", "!=")


def anonymously_prepared(prepared: Prepared, fewest: int, progress: Progress = unwatched) -> Prepared:
    """The source prepared again, by steps that quote no value that under `fewest` rows have.

    Picked rows are let back in, since a fingerprint confirms a guessed name. So are those of a filter that
    quotes a rare value, and a merge forgets its rare values. Before grouping, a key's lines count as one row.
    """
    steps, result = prepared.steps, Prepared.untouched(prepared.source)
    if not any(isinstance(step, LeaveOut | Filter | Merge) for step in steps):
        return prepared
    for position, step in enumerate(steps):
        columns = ColumnFinder(result.table)
        owners = _owners(columns, steps[position + 1 :])
        if isinstance(step, Merge):
            column = columns.find(step.column)
            common = tuple(value for value in step.values if _holders(column, value, owners) >= fewest)
            step = replace(step, values=common or (step.into,))
        elif isinstance(step, LeaveOut) or (
            isinstance(step, Filter) and _quotes_rare_value(step, columns, owners, fewest)
        ):
            continue
        result = result.then(step, part(progress, position / len(steps), (position + 1) / len(steps)))
    return prepared if result.steps == steps else result


def _owners(columns: ColumnFinder, later_steps: Sequence[Step]) -> Ints:
    """For each row, a number that it shares with the rows that will be grouped with it."""
    former_names: dict[str, str] = {}
    for step in later_steps:
        if isinstance(step, Rename):
            former_names[step.name] = former_names.get(step.column, step.column)
        elif isinstance(step, Group):
            found = (columns.table.get(former_names.get(name, name)) for name in step.by)
            if keys := [column for column in found if column is not None]:
                return joint_keys(keys).codes
    return np.arange(columns.table.n_rows)


def _quotes_rare_value(step: Filter, columns: ColumnFinder, owners: Ints, fewest: int) -> bool:
    nodes = list(read_formula(step.formula).walk())
    read = {columns.table.get(node.word) for node in nodes if node.form in ("column", "name")}
    return any(
        0 < _holders(column, value, owners) < fewest
        for value in _quoted_values(nodes)
        for column in read
        if column is not None
    )


def _quoted_values(nodes: Sequence[Node]) -> Iterator[str | float]:
    """Every text, and the numbers that are tested for equality. A bound is not a row's value."""
    for node in nodes:
        if node.form == "text":
            yield node.word
        elif any(each.form == "operator" and each.word in _EQUALITIES for each in node.parts):
            yield from (float(each.word.replace(",", ".")) for each in node.parts if each.form == "number")


def _holders(column: Column, value: str | float, owners: Ints) -> int:
    """How many owners have the value or, if none has that very text, one that contains it."""
    if isinstance(value, float):
        holds = column.numbers == value if column.kind == "number" else np.zeros(len(owners), bool)
    else:
        texts, key = folded(text_of(column)), category_key(value)
        holds = to_mask(pc.equal(texts, key))
        if not holds.any():
            holds = to_mask(pc.match_substring(texts, key))
    return len(np.unique(owners[holds]))
