"""Find the merged ranges and hidden rows of an xlsx or ods sheet.

calamine knows no hidden rows, and no merged ranges in ods; for those of xlsx it parses the sheet again.
This runs in the process that reads the workbook, and imports little.
"""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree

from engine.tables.formats.sheets.sheet_formats import ODS_TABLE, Formats, XlsxFormats, ods_count, position_of

_CHUNK = 1 << 20
_HIDDEN_ROW = re.compile(rb"<(?:\w+:)?row\s(?=[^>]*\shidden=[\"'](?:1|true))(?:[^>]*\s)?r=[\"'](\d+)")
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=[\"']([A-Z]+)(\d+):([A-Z]+)(\d+)")


class MergedRange(NamedTuple):
    """Entries that show as one, whose value is stored in the first. Both ends are included."""

    first_row: int  # as the spreadsheet numbers it
    last_row: int
    first_position: int  # of the column, from 0
    last_position: int


class Marks(NamedTuple):
    """What a sheet knows about its layout and its number formats."""

    merged: tuple[MergedRange, ...] = ()
    hidden_rows: tuple[int, ...] = ()
    formats: Formats | None = None


def sheet_member(archive: zipfile.ZipFile, sheet: str) -> str | None:
    """The name of the archive's member that holds this sheet, or None if the archive is no xlsx workbook."""
    members = {name.replace("\\", "/").lower(): name for name in archive.namelist()}

    def elements(member: str, tag: str) -> list[ElementTree.Element]:
        found = members.get(member.lower())
        return ElementTree.fromstring(archive.read(found)).findall(f".//{{*}}{tag}") if found else []

    links = {link.get("Id"): link for link in elements("xl/_rels/workbook.xml.rels", "Relationship")}
    for element in elements("xl/workbook.xml", "sheet"):
        for attribute, key in element.items():
            if element.get("name") == sheet and attribute.endswith("}id") and key in links:
                target = posixpath.normpath(posixpath.join("/xl", links[key].get("Target", "")))
                return members.get(target.lstrip("/").lower())
    return None


def xlsx_marks(archive: zipfile.ZipFile, member: str) -> Marks:
    """The marks of the sheet in this member. Searching its bytes is many times as fast as parsing them."""
    merged: list[MergedRange] = []
    hidden: list[int] = []
    sampled = XlsxFormats(archive)
    for chunk in _whole_tags(archive, member):
        sampled.add(chunk)
        if b"hidden=" in chunk:
            hidden += map(int, _HIDDEN_ROW.findall(chunk))
        if b"mergeCell" in chunk:
            merged += (
                MergedRange(int(top), int(bottom), position_of(left), position_of(right))
                for left, top, right, bottom in _MERGED.findall(chunk)
            )
    return Marks(tuple(merged), tuple(hidden), sampled.formats)


def ods_marks(archive: zipfile.ZipFile, sheet: str, last_row: int) -> Marks:
    """The marks of an ods sheet down to `last_row`, below which an empty row may repeat a million times."""
    signs = (b"-spanned=", b":visibility=")
    if not any(sign in chunk for chunk in _whole_tags(archive, "content.xml") for sign in signs):
        return Marks()
    merged: list[MergedRange] = []
    hidden: list[int] = []
    number = 1
    for row in _ods_rows(archive, sheet):
        repeats = ods_count(row, "rows-repeated")
        if row.get(f"{ODS_TABLE}visibility", "visible") != "visible":
            hidden += range(number, min(number + repeats, last_row + 1))
        position = 0
        for entry in row:
            height, width = ods_count(entry, "rows-spanned"), ods_count(entry, "columns-spanned")
            if height * width > 1:
                merged.append(MergedRange(number, number + height - 1, position, position + width - 1))
            position += ods_count(entry, "columns-repeated")
        number += repeats
    return Marks(tuple(merged), tuple(hidden))


def _whole_tags(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """A member's XML in chunks, none of which ends inside a tag."""
    rest = b""
    with archive.open(member) as file:
        while block := file.read(_CHUNK):
            end = block.rfind(b">") + 1
            if end:
                yield rest + block[:end]
            rest = block[end:]


def _ods_rows(archive: zipfile.ZipFile, sheet: str) -> Iterator[ElementTree.Element]:
    inside = False
    with archive.open("content.xml") as file:
        for event, element in ElementTree.iterparse(file, ("start", "end")):
            if element.tag == f"{ODS_TABLE}table":
                if inside:
                    return
                inside = element.get(f"{ODS_TABLE}name") == sheet
            elif element.tag == f"{ODS_TABLE}table-row" and event == "end":
                if inside:
                    yield element
                element.clear()
