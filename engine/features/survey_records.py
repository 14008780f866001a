"""The columns in which a survey tool records the response itself, and not an answer."""

from collections.abc import Sequence

from engine.tables.detect.surveys import record_names
from engine.tables.table import Column, category_key

_STATUSES = frozenset({"ip address", "survey preview", "survey test", "imported", "spam", "offline"})


def survey_records(columns: Sequence[Column]) -> frozenset[str]:
    """The names of those columns, if the table is a survey tool's export. Elsewhere Status may matter."""
    names = [column.name for column in columns]
    suspects = record_names(names, known_export=True)
    return record_names(names, any(_holds_statuses(column) for column in columns if column.name in suspects))


def _holds_statuses(column: Column) -> bool:
    if column.kind != "category":
        return False
    levels = set(map(category_key, column.categories.levels))
    return levels <= _STATUSES and bool(levels & {"ip address", "survey preview"})
