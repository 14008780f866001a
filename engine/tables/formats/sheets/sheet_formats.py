"""Find the number formats of a sample of a sheet's entries, which calamine does not give.

This runs in the process that reads the workbook, and imports little.
"""

import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

from engine.core.limits import EXCEL_COLUMNS
from engine.tables.number_formats import SHORT_DATE

# By the column's position and then the row's number. General is "".
Formats = dict[int, dict[int, str]]

# Those that a workbook need not spell out: ECMA-376, part 1, section 18.8.30.
# fmt: off
BUILT_IN = {
    0: "", 1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?",
    13: "# ??/??", 14: SHORT_DATE, 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: f"{SHORT_DATE} h:mm", 37: "#,##0_);(#,##0)",
    38: "#,##0_);[Red](#,##0)", 39: "#,##0.00_);(#,##0.00)", 40: "#,##0.00_);[Red](#,##0.00)", 45: "mm:ss",
    46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0", 49: "",
}
# fmt: on
SAMPLED_ROWS = 500
_START_BYTES, _LATER_BYTES = 1 << 18, 1 << 13
_TYPED_ENTRY = re.compile(rb"<(?:\w+:)?c\s([^>]*[^/>])>\s*<(?:\w+:)?[vf]")
_PLACE = re.compile(rb"\br=[\"']([A-Z]+)(\d+)")
_STYLE = re.compile(rb"\bs=[\"'](\d+)")
_UNTYPED = re.compile(rb"\bt=[\"'][seb]")
_FIRST_ROWS = 5

_ODS = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}"
ODS_TABLE = _ODS % "table"
_NUMBER, _ODS_STYLE, _ODS_OFFICE = _ODS % "datastyle", _ODS % "style", _ODS % "office"
_ODS_PARTS = {"day": "d", "month": "m", "year": "yy", "hours": "h", "minutes": "m", "seconds": "s"}


def spelled_out(code: str) -> str:
    """A workbook's own format code, or "" if it shows a number as General does."""
    return "" if code.lower() in ("general", "@") else code


def position_of(letters: bytes) -> int:
    """0 for column A, 26 for AA."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number - 1


class XlsxFormats:
    """Collects `formats` from the chunks of a sheet's XML: its first rows, and some of every later chunk."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.formats: Formats = {}
        self._of_style = _xlsx_styles(archive)
        self._rows: set[bytes] = set()

    def add(self, chunk: bytes) -> None:
        """Sample the next chunk."""
        if not any(self._of_style.values()):
            return
        size = _LATER_BYTES if self._rows else _START_BYTES
        for entry in _TYPED_ENTRY.finditer(chunk):
            if entry.start() > size and len(self._rows) > _FIRST_ROWS:
                return
            place, style = _PLACE.search(entry[1]), _STYLE.search(entry[1])
            if place:
                self._rows.add(place[2])
            if place and not _UNTYPED.search(entry[1]):
                code = self._of_style.get(int(style[1]) if style else 0, "")
                self.formats.setdefault(position_of(place[1]), {})[int(place[2])] = code


def _xlsx_styles(archive: zipfile.ZipFile) -> dict[int, str]:
    member = next((name for name in archive.namelist() if name.lower().endswith("styles.xml")), None)
    try:
        root = ElementTree.fromstring(archive.read(member) if member else "<none/>")
    except ElementTree.ParseError:  # calamine is more lenient, and the values matter more
        return {}
    codes = {str(number): code for number, code in BUILT_IN.items()}
    for stated in root.iterfind("{*}numFmts/{*}numFmt"):
        codes[stated.get("numFmtId", "")] = spelled_out(stated.get("formatCode", ""))
    styles = root.iterfind("{*}cellXfs/{*}xf")
    return {number: codes.get(style.get("numFmtId", ""), "") for number, style in enumerate(styles)}


def ods_formats(archive: zipfile.ZipFile, sheet: str) -> Formats:
    """The formats in the first rows of an ods sheet, as the codes that xlsx would have."""
    try:
        return _ods_formats(archive, sheet)
    except (ElementTree.ParseError, ValueError):  # calamine is more lenient, and the values matter more
        return {}


def _ods_formats(archive: zipfile.ZipFile, sheet: str) -> Formats:
    styles, formats = _OdsStyles(), Formats()
    number, inside = 1, False
    for event, element in _ods_events(archive):
        if element.tag == f"{ODS_TABLE}table":
            if inside:
                break
            inside = element.get(f"{ODS_TABLE}name") == sheet
        elif event == "start":
            continue
        elif element.tag == f"{ODS_TABLE}table-column" and inside:
            styles.add_columns(element)
        elif element.tag == f"{ODS_TABLE}table-row":
            if inside:
                for position, code in styles.codes_in(element):
                    formats.setdefault(position, {})[number] = code
                number += ods_count(element, "rows-repeated")
            element.clear()
            if number > SAMPLED_ROWS:
                break
        else:
            styles.note(element)
    return formats


def ods_count(element: ElementTree.Element, what: str) -> int:
    """An ods element's count of this, such as "rows-repeated", which is 1 unless it is stated."""
    return int(element.get(f"{ODS_TABLE}number-{what}", 1))


def _ods_events(archive: zipfile.ZipFile) -> Iterator[tuple[str, ElementTree.Element]]:
    """The start and the end of every element of the shared styles, and then of the sheets."""
    for member in ("styles.xml", "content.xml"):
        if member in archive.namelist():
            with archive.open(member) as file:
                yield from ElementTree.iterparse(file, ("start", "end"))


class _OdsStyles:
    """An entry has its own style or its column's. That names a data style, which has the format."""

    def __init__(self) -> None:
        self._codes: dict[str | None, str] = {}
        self._data_styles: dict[str | None, str | None] = {}
        self._of_column: list[str | None] = []

    def note(self, element: ElementTree.Element) -> None:
        """Keep the element if it is a style or a data style."""
        if element.tag.startswith(_NUMBER) and element.tag.endswith("-style"):
            self._codes[element.get(f"{_ODS_STYLE}name")] = _ods_code(element, self._codes)
        elif element.tag == f"{_ODS_STYLE}style":
            inherited = self._data_styles.get(element.get(f"{_ODS_STYLE}parent-style-name"))
            data_style = element.get(f"{_ODS_STYLE}data-style-name", inherited)
            self._data_styles[element.get(f"{_ODS_STYLE}name")] = data_style

    def add_columns(self, columns: ElementTree.Element) -> None:
        self._of_column += [columns.get(f"{ODS_TABLE}default-cell-style-name")] * _ods_width(columns)

    def codes_in(self, row: ElementTree.Element) -> Iterator[tuple[int, str]]:
        """The position and the format of each of the row's numbers, dates and times."""
        start = 0
        for entry in row:
            end = start + _ods_width(entry)
            if entry.get(f"{_ODS_OFFICE}value-type") not in (None, "string", "boolean"):
                for position in range(start, end):
                    usual = self._of_column[position] if position < len(self._of_column) else None
                    style = self._data_styles.get(entry.get(f"{ODS_TABLE}style-name", usual))
                    yield position, self._codes.get(style, "")
            start = end


def _ods_width(element: ElementTree.Element) -> int:
    return min(ods_count(element, "columns-repeated"), EXCEL_COLUMNS)


def _ods_code(style: ElementTree.Element, earlier: dict[str | None, str]) -> str:
    """The code of a data style, which refers to an `earlier` one if positive numbers look otherwise."""
    code = ""
    for part in style:
        tag = part.tag.removeprefix(_NUMBER)
        decimals = "0" * min(int(part.get(f"{_NUMBER}decimal-places", 0)), 15)
        if tag == "number":
            whole = "0" * min(int(part.get(f"{_NUMBER}min-integer-digits", 1)), 30) or "#"
            if part.get(f"{_NUMBER}grouping") == "true":
                whole = "#,##0"
            is_general = whole == "0" and part.get(f"{_NUMBER}decimal-places") is None
            code += "General" if is_general else f"{whole}.{decimals}".rstrip(".")
        elif tag in _ODS_PARTS:
            letters = _ODS_PARTS[tag] * (2 if part.get(f"{_NUMBER}style") == "long" else 1)
            if part.get(f"{_NUMBER}textual") == "true":
                letters += "mm"
            elapsed = not code and style.get(f"{_NUMBER}truncate-on-overflow") == "false"
            code += f"[{letters}]" if elapsed else f"{letters}.{decimals}".rstrip(".")
        elif tag == "am-pm":
            code += "AM/PM"
        elif tag in ("text", "currency-symbol") and part.text:
            as_it_is = re.fullmatch(r"[-/:. %()]+", part.text)
            code += part.text if as_it_is else '"{}"'.format(part.text.replace('"', ""))
    positive = style.find(f"{_ODS_STYLE}map")
    if positive is not None:
        return earlier.get(positive.get(f"{_ODS_STYLE}apply-style-name"), "")
    return spelled_out(code)
