"""The number format under which an exported column looks as it did in its file."""

import datetime
import re

import numpy as np
import pyarrow as pa

from engine.core.arrays import every_nth
from engine.tables.column import Column
from engine.tables.dialect import Dialect
from engine.tables.entries import all_whole, is_numeric
from engine.tables.notation import SECONDS_A_DAY, TWO_PARTS
from engine.tables.number_formats import SHORT_DATE

_SAMPLE = 200
_MOST_DECIMALS = 10
_SCIENTIFIC_FROM = 1e11  # under General
_FIGURE = re.compile(r"\d(?:[\d.,'’\s]*\d)?")
_TIME = re.compile(
    r"(?:T|,? +)(?P<hour>\d\d?):\d\d(?P<seconds>:\d\d(?P<fraction>\.\d+)?)?(?P<half> ?[AaPp][Mm])?$"
)
_DATE_PART = re.compile(r"\d+|[A-Za-z]+")


def number_format_of(column: Column, dialect: Dialect) -> str:
    """The workbook's own format, or one that writes the values as their text did. "" is the usual one."""
    notation = column.notation
    if notation.number_format:
        return notation.number_format.replace(SHORT_DATE, dialect.short_date)
    if notation.measure in ("duration", "time"):
        return _time_format(column)
    if column.kind == "number" and column.entries.type != pa.string():
        if notation.measure == "percent":
            return "0.0%"
        return "0" if is_numeric(column.entries) and _is_long_and_whole(column) else ""
    if column.kind not in ("number", "date") or column.entries.type != pa.string():
        return ""
    rows = np.flatnonzero(~column.gaps)
    rows = rows[every_nth(len(rows), _SAMPLE)]
    written = [
        (text.strip(), value) for text, value in zip(column.texts(rows), column.numbers[rows], strict=True)
    ]
    return _amount_format(column, written) if column.kind == "number" else _date_format(written)


def _is_long_and_whole(column: Column) -> bool:
    return _SCIENTIFIC_FROM <= max(map(abs, column.extent)) < 1e15 and all_whole(column.numbers)


def _time_format(column: Column) -> str:
    hours = "h" if column.notation.measure == "time" else "[h]"
    if column.notation.unit == TWO_PARTS:
        return f"{hours}:mm"
    has_fractions = not is_numeric(column.entries) and not all_whole(
        np.round(column.numbers * SECONDS_A_DAY, 3)
    )
    return f"{hours}:mm:ss.000" if has_fractions else f"{hours}:mm:ss"


def _amount_format(column: Column, written: list[tuple[str, float]]) -> str:
    is_percent = column.notation.measure == "percent"
    texts = [text for text, _ in written]
    if any(re.search(r"\d[eE][-+]?\d", text) for text in texts):
        return ""
    decimals: set[int] = set()
    grouped = False
    for text, value in written:
        if figure := _FIGURE.search(text):
            # The value tells whether the last mark of 1,234 is the decimal one.
            *groups, last = re.split(r"\D+", figure[0])
            size = abs(value) * 100 if is_percent and "%" in text else abs(value)
            is_whole = not groups or round(size) == int("".join([*groups, last])) > 0
            decimals.add(0 if is_whole else len(last))
            grouped |= len(groups) > (0 if is_whole else 1)
    most = min(max(decimals, default=0), _MOST_DECIMALS)
    padded = len(decimals) == 1 and 0 < most < _MOST_DECIMALS
    digits = "General"
    if grouped or padded or is_percent or _is_long_and_whole(column):
        digits = f"{'#,##0' if grouped else '0'}.{'0' * most}".rstrip(".")
    positive = _with_sign(digits, "%" if is_percent else column.notation.unit, texts)
    if any(text.endswith(")") for text in texts):
        return f"{positive};({positive})"
    if any(re.search(r"\d-$", text) for text in texts):
        return f"{positive};{positive}-"
    return "" if positive == "General" else positive


def _with_sign(digits: str, sign: str, texts: list[str]) -> str:
    """The format with the currency, unit or percent sign where the texts have it."""
    for text in texts if sign else ():
        found = re.search(rf"(?P<before>\d\s?)?(?P<sign>{re.escape(sign)}\.?)(?P<after>\s)?", text)
        if found and sign == "%":
            return f"{digits} %" if found["before"] and found["before"][-1].isspace() else f"{digits}%"
        if found and _FIGURE.search(text[: found.start("sign")]):
            space = " " if text[found.start("sign") - 1].isspace() else ""
            return f'{digits}"{space}{found["sign"]}"'
        if found:
            return f'"{sign}{" " if found["after"] else ""}"{digits}'
    return f"{digits}%" if sign == "%" else digits


def _date_format(written: list[tuple[str, float]]) -> str:
    """The format of a date that shows which part is which, and which parts are padded with zeros."""
    formats = []
    for text, milliseconds in written:
        day = datetime.date(1970, 1, 1) + datetime.timedelta(milliseconds=milliseconds)
        if found := _format_of_date(text, day):
            formats.append(((day.day != day.month, day.month < 10, day.day < 10, len(found)), found))
    return max(formats)[1] if formats else ""


def _format_of_date(text: str, day: datetime.date) -> str:
    clock = ""
    if time := _TIME.search(text):
        text = text[: time.start()]
        clock = f" {'h' if time['half'] else 'hh'}:mm{':ss' if time['seconds'] else ''}"
        clock += f"{'.000' if time['fraction'] else ''}{' AM/PM' if time['half'] else ''}"
    if text == f"{day:%Y%m%d}":
        return f"yyyymmdd{clock}"
    if not re.fullmatch(r"[-\w/., ]+", text, re.ASCII):
        return ""
    # Each part of the date may be spelled once, in one of these ways.
    parts = [
        {f"{day.year}": "yyyy", f"{day:%y}": "yy"},
        {f"{day.month}": "m", f"{day:%m}": "mm", f"{day:%B}": "mmmm", f"{day:%b}": "mmm"},
        {f"{day.day}": "d", f"{day:%d}": "dd"},
    ]
    if len(_DATE_PART.findall(text)[0]) < 4 or not text[0].isdigit():
        parts.reverse()
    codes = []
    for word in _DATE_PART.findall(text):
        spellings = next((spellings for spellings in parts if word in spellings), None)
        if spellings is None:
            return ""
        codes.append(spellings[word])
        parts.remove(spellings)
    return _DATE_PART.sub("{}", text).format(*codes) + clock
