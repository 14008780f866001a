"""The words that stand for the reading's settings."""

from collections.abc import Mapping
from typing import Any

from engine.core.formatting import rows_text
from engine.core.translation import Text, later, tr, tr_n
from engine.tables.table import Table

KINDS = {
    "number": later("Number"),
    "category": later("Category"),
    "date": later("Date"),
    "text": later("Text"),
    "empty": later("Empty"),
}
ENCODINGS = {
    "utf-8": later("UTF-8"),
    "utf-16": later("UTF-16"),
    "cp1250": later("Central European (1250)"),
    "cp1251": later("Cyrillic (1251)"),
    "cp1252": later("Western (1252)"),
    "cp866": later("DOS Cyrillic (866)"),
    "cp852": later("DOS Latin 2 (852)"),
    "koi8-r": later("KOI8-R"),
    "iso8859-2": later("ISO Latin 2"),
    "cp1253": later("Greek (1253)"),
    "cp1254": later("Turkish (1254)"),
    "cp1255": later("Hebrew (1255)"),
    "cp1256": later("Arabic (1256)"),
    "cp1257": later("Baltic (1257)"),
    "cp1258": later("Vietnamese (1258)"),
    "cp874": later("Thai (874)"),
    "mac-roman": later("Mac Western"),
    "gb18030": later("Chinese (GB18030)"),
    "big5hkscs": later("Chinese (Big5)"),
    "cp932": later("Japanese (Shift JIS)"),
    "cp949": later("Korean (949)"),
}
SEPARATORS = {
    ",": later("Comma"),
    ";": later("Semicolon"),
    "\t": later("Tab"),
    "|": later("Bar"),
    " ": later("Spaces"),
}
DECIMAL_MARKS = {".": later("Point"), ",": later("Comma")}
DATE_ORDERS = {True: later("Day first"), False: later("Month first")}
_LISTED: dict[str, Mapping[Any, Text]] = {
    "encoding": ENCODINGS,
    "separator": SEPARATORS,
    "decimal": DECIMAL_MARKS,
    "day_first": DATE_ORDERS,
}


def setting_text(name: str, value: Any) -> str:
    """The label for a value of this field of `Reading`."""
    if name == "header_row":
        return tr("No header") if value == "none" else tr("Row {row}", row=value)
    if name == "header_depth":
        return rows_text(value)
    return str(_LISTED.get(name, {}).get(value, value))


def size_text(table: Table) -> str:
    """The label "150 rows, 5 columns"."""
    columns = tr_n("{n} column", "{n} columns", len(table.columns))
    return tr("{rows}, {columns}", rows=rows_text(table.n_rows), columns=columns)
