"""Which information columns say something about the clusters, and which only name the rows."""

import numpy as np

from engine.core.arrays import every_nth
from engine.features.identifiers import TIMES_OF_DAY, YEARS, why_identifier
from engine.pipeline.analysis import Analysis
from engine.tables.parse.name_hints import names_a_person
from engine.tables.table import Column

_JUDGED_ROWS = 5000


def informative_columns(analysis: Analysis) -> list[str]:
    """The information columns that can be profiled: numbers and categories that vary and name nobody."""
    return [
        column.name
        for column in _information(analysis)
        if column.kind in ("number", "category") and _variety(column) > 0 and not _names_rows(column)
    ]


def naming_column(analysis: Analysis) -> str | None:
    """The column by which a person knows a row: a name if there is one, else an identifier."""
    naming = [column for column in _information(analysis) if _names_rows(column) and _variety(column) > 0.5]

    def is_in_words(column: Column) -> bool:
        return not any(sign.isdigit() for sign in "".join(column.texts(range(min(3, len(column))))))

    best = max(naming, key=lambda column: (names_a_person(column.name), is_in_words(column)), default=None)
    return best.name if best else None


def _information(analysis: Analysis) -> list[Column]:
    return [analysis.table.column(plan.name) for plan in analysis.plans if plan.role == "info"]


def _variety(column: Column) -> float:
    """From 0 if the rows all have one value to 1 if they all differ."""
    texts = [
        text for text in column.texts(np.arange(len(column))[every_nth(len(column), _JUDGED_ROWS)]) if text
    ]
    return max(len(set(texts)) - 1, 0) / max(len(texts) - 1, 1)


def _names_rows(column: Column) -> bool:
    if column.kind == "number":
        sample = column.data_numbers(every_nth(len(column), _JUDGED_ROWS))
        return why_identifier(column, column.data_numbers(slice(_JUDGED_ROWS)), sample) not in (
            None,
            YEARS,
            TIMES_OF_DAY,
        )
    if column.kind == "category":
        return names_a_person(column.name) or _variety(column) > 0.5
    return column.kind == "text"
