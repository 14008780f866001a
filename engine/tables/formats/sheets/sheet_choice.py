"""Tell the sheet that holds a workbook's table from its cover, its list of contents and its notes."""

from collections.abc import Callable, Iterable

from engine.tables.column import Column
from engine.tables.detect.region import NoTable
from engine.tables.entries import all_whole
from engine.tables.table import Table


def first_table(sheets: Iterable[str], read: Callable[[str], Table]) -> Table:
    """The first sheet that plainly holds data or, failing that, the likeliest."""
    tables: list[Table] = []
    faults: list[NoTable] = []
    for sheet in sheets:
        try:
            table = read(sheet)
        except NoTable as fault:
            faults.append(fault)
            continue
        if _holds_data(table):
            return table
        tables.append(table)
    if not tables:
        raise faults[0]
    return max(
        tables, key=lambda table: (any(map(_measures, table.columns)), table.n_rows * len(table.columns))
    )


def _holds_data(table: Table) -> bool:
    measures = sum(map(_measures, table.columns))
    numbers, categories = (sum(c.kind == kind for c in table.columns) for kind in ("number", "category"))
    if table.n_rows < 10:
        return table.n_rows >= 3 and (numbers > 2 or (numbers == 2 and measures > 0))
    return measures > 0 or numbers > 2 or (table.n_rows >= 20 and categories >= 2)


def _measures(column: Column) -> bool:
    """Whether it holds numbers, other than a counter or page numbers."""
    if column.kind != "number" or 2 * column.missing >= len(column):
        return False
    values = column.numbers[~column.gaps]
    return not (all_whole(values) and (values[1:] >= values[:-1]).all() and values[0] <= 20)
