"""Excel's functions of dates."""

import numpy as np

from engine.core.arrays import Floats
from engine.core.errors import UserError
from engine.core.translation import tr
from engine.prepare.formula.values import SERIAL_OF_1970, Value, date, number

_DAYS_IN_YEAR = 365.25
_MONTHS_AT_MOST = 12 * 10_000


def calendar_parts(value: Value) -> tuple[Floats, Floats, Floats]:
    """The year, the month and the day."""
    serials = np.floor(value.days())
    gaps = np.where(np.isnan(serials), np.nan, 0)
    days = (np.nan_to_num(serials) - SERIAL_OF_1970).astype(np.int64).astype("datetime64[D]")
    months = days.astype("datetime64[M]")
    years, month = np.divmod(months.astype(np.int64), 12)
    return years + 1970 + gaps, month + 1 + gaps, (days - months).astype(np.int64) + 1 + gaps


def make_date(year: Value, month: Value, day: Value) -> Value:
    """Months and days past their end roll over."""
    months = (np.trunc(year.numbers()) - 1970) * 12 + np.trunc(month.numbers()) - 1
    known = np.abs(months) < _MONTHS_AT_MOST
    firsts = np.where(known, months, 0).astype(np.int64).astype("datetime64[M]").astype("datetime64[D]")
    return date(
        np.where(known, firsts.astype(np.int64), np.nan) + SERIAL_OF_1970 + np.trunc(day.numbers()) - 1
    )


def weekday(value: Value, style: Value | None = None) -> Value:
    """Style 1 counts from Sunday, 2 from Monday, 3 from Monday as 0, and 11 to 17 from Monday to Sunday."""
    from_monday = (np.floor(value.days()) - 2) % 7
    styles = np.ones(1) if style is None else style.numbers()
    starts = np.select(
        [styles == 1, np.isin(styles, (2, 3)), np.isin(styles, range(11, 18))], [6, 0, styles - 11], np.nan
    )
    return number((from_monday - starts) % 7 + (styles != 3))


def hour(value: Value) -> Value:
    """The hour of the day, from 0 to 23."""
    return number(_seconds(value) // 3600 % 24)


def minute(value: Value) -> Value:
    """The minute of the hour, from 0 to 59."""
    return number(_seconds(value) // 60 % 60)


def _seconds(value: Value) -> Floats:
    return np.round(value.days() % 1 * 86_400)


def days_between(end: Value, start: Value) -> Value:
    """Calendar days, whatever the times of day."""
    return number(np.floor(end.days()) - np.floor(start.days()))


def years_between(start: Value, end: Value) -> Value:
    """YEARFRAC, with a year of 365.25 days."""
    return number(np.abs(days_between(end, start).data) / _DAYS_IN_YEAR)


def whole_units_between(start: Value, end: Value, unit: Value) -> Value:
    """DATEDIF. Where Excel refuses an end before the start, this counts backwards."""
    letter = unit.keys()[0].as_py() if len(unit) == 1 else None
    if letter == "d":
        return days_between(end, start)
    if letter not in ("y", "m"):
        raise UserError(tr('The unit of DATEDIF is "Y", "M" or "D".'))
    (year, month, day), (end_year, end_month, end_day) = calendar_parts(start), calendar_parts(end)
    # The days only decide whether the last month is complete.
    months = (end_year - year) * 12 + end_month - month + (end_day - day) / 32
    return number(np.trunc(months / 12 if letter == "y" else months))
