"""Make one name for each column out of the header's rows."""

from itertools import chain, pairwise

from engine.tables.categories import tidy
from engine.tables.detect.first_rows import FirstRows, Row, count_filled
from engine.tables.detect.header import are_units
from engine.tables.detect.number_labels import numbers_columns
from engine.tables.detect.surveys import ANSWER_HEADINGS, is_import_row, record_names


def column_names(head: FirstRows, at: int, header: list[Row]) -> list[str]:
    """The names, blank where the file gives none. `header` holds the rows from `head.rows[at]` on, whole."""
    levels = {
        index: [tidy(text) for text in row]
        for index, row in enumerate(header, at)
        if index == at or not (numbers_columns(head, row) or is_import_row(row))
    }
    rows = list(levels.values())
    label_names = _pivot_labels(head, rows)
    if len(rows) > 1 and count_filled(label_names) != 1 and _are_remarks(head, rows[0], rows[1]):
        return rows[0]
    merged = [span for span in head.spans if span.top in levels and span.right > span.left]
    for span in merged:
        row = levels[span.top]
        row[span.left : span.right + 1] = [row[span.left]] * (span.right - span.left + 1)
    columns = [list(parts) for parts in zip(*rows, strict=True)]
    # Where a workbook has merged its groups, they reach no further than it says.
    _spread_groups(columns[len(head.body) :] if merged else columns)
    bookkeeping = record_names(chain(*rows))
    names = [parts[0] if parts[0] in bookkeeping else _joined(parts) for parts in columns]
    return [*label_names, *names[len(label_names) :]]


def _are_remarks(head: FirstRows, first: Row, second: Row) -> bool:
    """Whether the second row holds only units or the like, under names that are complete."""
    complete = head.names_all(first) and all(name for name, below in zip(first, second, strict=True) if below)
    return (
        complete
        and not record_names([*first, *second])
        and (not head.names_all(second) or are_units(head, second))
    )


def _pivot_labels(head: FirstRows, rows: list[Row]) -> list[str]:
    """The names that a pivot table gives its first columns, in a last row that holds nothing else."""
    end = max((index + 1 for index, text in enumerate(rows[-1]) if text), default=0)
    labels = [index for index in head.used if index < end]
    # One column of labels may hold years. Several typed ones are figures, with names of their own.
    typed_labels = sum(index in head.typed for index in labels)
    is_pivot = len(rows) > 1 and typed_labels <= 1 and typed_labels < len(head.typed)
    return rows[-1][:end] if is_pivot and all(rows[-1][index] for index in labels) else []


def _spread_groups(columns: list[list[str]]) -> None:
    """A group's name stands over its first column only: copy it right, over the names below it."""
    for previous, parts in pairwise(columns):
        for level in range(len(parts)):
            if parts[level] or not any(parts[level + 1 :]):
                break
            parts[level] = previous[level]


def _joined(parts: list[str]) -> str:
    telling = [parts[0], *(part for part in parts[1:] if part not in ANSWER_HEADINGS)]
    return " ".join(dict.fromkeys(filter(None, telling)))
