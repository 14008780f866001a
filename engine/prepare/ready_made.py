"""The formulas behind the columns and filters that are put together without typing."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pyarrow as pa

from engine.core.arrays import Floats
from engine.core.errors import require
from engine.core.translation import current_locale, tr
from engine.prepare.formula.syntax import literal, reference
from engine.prepare.formula.values import Value, calendar_date
from engine.tables.parse.dates import DAY
from engine.tables.table import Column

_GLANCE_ROWS = 2000

Test = Literal["<", "<=", ">", ">=", "=", "<>", "contains", "lacks", "filled", "blank"]


def sum_formula(names: Sequence[str]) -> str:
    """The columns' sum, which passes over gaps."""
    require(names, tr("Tick the columns to add up."))
    return reference(names[0]) if len(names) == 1 else f"SUM({', '.join(map(reference, names))})"


def ratio_formula(above: str, below: str) -> str:
    """One column divided by another."""
    return f"{reference(above)} / {reference(below)}"


def share_formula(part: str, total: Sequence[str]) -> str:
    """One column divided by the sum of several."""
    return f"{reference(part)} / {sum_formula(total)}"


def age_formula(born: Column) -> str:
    """In whole years, from a date or a year of birth."""
    if born.kind == "date":
        return f'DATEDIF({reference(born.name)}, TODAY(), "Y")'
    return f"YEAR(TODAY()) - {reference(born.name)}"


def days_since_formula(name: str) -> str:
    """The days from a date to the step's stored one."""
    return f"DAYS(TODAY(), {reference(name)})"


def month_formula(name: str) -> str:
    """Gives the month's name, since December is not twelve times January."""
    months = current_locale().months["stand-alone"]["wide"]
    return f"CHOOSE(MONTH({reference(name)}), {', '.join(literal(months[n]) for n in range(1, 13))})"


def weekday_formula(name: str) -> str:
    """Gives the day's name."""
    days = current_locale().days["stand-alone"]["wide"]
    return f"CHOOSE(WEEKDAY({reference(name)}, 2), {', '.join(literal(days[n]) for n in range(7))})"


def holds_years(column: Column) -> bool:
    """Whether it could hold years of birth."""
    years = _first_values(column) if column.kind == "number" else ()
    return len(years) > 0 and bool(1850 <= np.median(years) <= 2100)


def _first_values(column: Column) -> Floats:
    numbers = column.data_numbers(slice(_GLANCE_ROWS))
    return numbers[~np.isnan(numbers)]


def filter_formula(column: Column, test: Test, typed: str) -> str:
    """The formula that keeps the rows whose value passes the test against what the user typed."""
    name = reference(column.name)
    if test in ("filled", "blank"):
        return f"ISBLANK({name})" if test == "blank" else f"NOT(ISBLANK({name}))"
    require(typed.strip(), tr("Give the value to compare with."))
    if test in ("contains", "lacks"):
        found = f"ISNUMBER(SEARCH({literal(typed)}, {name}))"
        return found if test == "contains" else f"NOT({found})"
    value = Value("text", pa.array([typed.strip()]))
    if column.kind == "number":
        figure = np.format_float_positional(value.numbers()[0], trim="-")
        return f"{name} {test} {literal(typed.strip()) if ':' in typed else figure}"
    if column.kind == "date":
        day = calendar_date(value.days()[0])
        timed = bool((_first_values(column) % DAY).any())
        return f"{f'INT({name})' if timed else name} {test} DATE({day.year}, {day.month}, {day.day})"
    return f"{name} {test} {literal(typed.strip())}"
