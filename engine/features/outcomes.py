"""Which column looks like an outcome, such as Churn: something to lay over the clusters, not to train on."""

import re
from collections.abc import Iterable

import numpy as np

from engine.tables.parse.name_hints import words_of
from engine.tables.table import Column

# A whole name that says so outright, whatever the column holds.
_TARGET = re.compile(
    r"(target|outcome)( (var|variable|class|flag|value))?|(dependent|response) variable"
    r"|таргет|исход|целев(ая|ой) (переменная|признак)|c[íi]lov[áa] prom[ěe]nn[áa]"
)
# A whole name that an ordinary column can have too, as the purpose of a loan is its «цель».
_MAYBE_TARGET = re.compile(r"y|label|class|result|цель|класс|метка|результат|c[íi]l|t[řr][íi]da|v[ýy]sledek")
# A word, in a name or among the values, for something that happened to a customer or an employee.
_EVENT = re.compile(
    r"target|outcome|churn\w*|attrit\w+|exited|response|responded|default(ed|er)?|fraud\w*|converted"
    r"|conversion|survived|cancell?ed|renewed|retained|resigned|bankrupt\w*"
    r"|отток\w*|уш[её]л|ушедший|уволил\w+|уволен\w*|увольнение|отклик\w*|дефолт|мошенни\w+|выжил|расторг\w*"
    r"|odchod\w*|ode[šs]el|odliv|odezva|reakce|reagoval|fluktuace|podvod\w*|storno|v[ýy]pov[ěe][ďd]|p[řr]e[žz]il"
)
_VERDICTS = ({"good", "bad"}, {"хороший", "плохой"}, {"dobrý", "špatný"})
_MOST_EVENT_LEVELS = 3


def likely_outcome(columns: Iterable[Column]) -> Column | None:
    """The column that most looks like an outcome, if any does. Of equally likely ones, the last."""
    best, best_likeness = None, 1
    for column in columns:
        if column.kind in ("number", "category") and (likeness := _likeness(column)) >= best_likeness:
            best, best_likeness = column, likeness
    return best


def _likeness(column: Column) -> int:
    """3 if the name says outright that it is the target, 2 for a bare event, 1 for a hint, else 0."""
    words = words_of(column.name)
    name = " ".join(words)
    if _TARGET.fullmatch(name):
        return 3 if column.kind == "category" or column.extent[0] < column.extent[1] else 0
    if _MAYBE_TARGET.fullmatch(name) or _EVENT.fullmatch(name):
        if _is_two_valued(column):
            return 2
    elif any(map(_EVENT.fullmatch, words)) and _is_two_valued(column):
        return 1
    return 1 if _values_are_outcomes(column) else 0


def _is_two_valued(column: Column) -> bool:
    if column.kind == "category":
        return len(column.categories.levels) == 2
    low, high = column.extent
    return bool(low < high and not np.any((column.data_numbers() > low) & (column.data_numbers() < high)))


def _values_are_outcomes(column: Column) -> bool:
    """Such as Stayed, Churned and Joined under the name Status."""
    if column.kind != "category" or not 2 <= len(column.categories.levels) <= _MOST_EVENT_LEVELS:
        return False
    firsts = {words[0] for level in column.categories.levels if (words := words_of(level))}
    return firsts in _VERDICTS or any(map(_EVENT.fullmatch, firsts - {"default"}))
