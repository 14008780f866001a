"""How the user's spreadsheet expects numbers and dates to be written."""

import os
import re
import sys
from typing import NamedTuple

from babel import Locale, localedata
from babel.numbers import get_decimal_symbol

from engine.tables.reading import Mark


class Dialect(NamedTuple):
    """What an export follows where its source, a workbook or Parquet, has no dialect of its own."""

    decimal: Mark = "."
    separator: str | None = None  # None is a semicolon beside a decimal comma, and else a comma
    short_date: str = "yyyy-mm-dd"  # as a number format


STANDARD = Dialect()


def dialect_of(locale_name: str, decimal: str | None = None) -> Dialect:
    """The dialect of a locale such as "ru_RU", whose `decimal` mark the user may have changed."""
    name = re.split("[.@]", locale_name)[0]
    if not localedata.exists(name):  # such as "C"
        return Dialect("," if decimal == "," else ".")
    found = Locale.parse(name)
    short_date = re.sub("y+", "yyyy", found.date_formats["short"].pattern.lower())
    return Dialect(
        "," if (decimal or get_decimal_symbol(found)) == "," else ".",
        short_date=short_date if re.fullmatch("[-dmy./ ]+", short_date) else STANDARD.short_date,
    )


def system_dialect() -> Dialect:
    """The dialect of the locale that the system gives a command."""
    return dialect_of(_system_locale())


def _system_locale() -> str:
    if sys.platform == "win32":
        import ctypes
        import locale

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultLCID(), "")
    return next(filter(None, map(os.environ.get, ("LC_ALL", "LC_NUMERIC", "LANG"))), "")
