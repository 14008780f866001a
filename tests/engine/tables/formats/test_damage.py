import io
import random
import struct
import zipfile
from contextlib import suppress

import pytest

from engine.core.errors import UserError
from engine.tables import grid
from engine.tables.formats.project_table import load_table, save_table
from engine.tables.formats.text import delimited
from engine.tables.read import read_pasted, read_table
from engine.tables.reading import Reading
from engine.tables.write import write_table

TEXT = (
    'Title\ncity;size;day\n"Plzeň; jih";1,5;31.01.2024\nPraha;1 200;01.02.2024\nCheb;7;NA\nCelkem;1208,5;\n'
)
OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


def damaged(data, draw):
    data = bytearray(data)
    for _ in range(draw.randint(1, 6)):
        start = draw.randrange(len(data) + 1)
        junk = draw.choice([draw.randbytes(draw.randint(0, 4)), *(bytes([sign]) for sign in b'"\n;,9 -')])
        data[start : start + draw.choice([0, 1, 1, len(junk), 40])] = junk
    return bytes(data)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"\n ,\n", "is empty"),
        ("a.csv", b"a,b\n", "no rows"),
        ("a.xlsx", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "not a table"),
        ("a.xlsx", b"PK\x03\x04" + bytes(100), "cut off"),
        ("a.xlsx", OLE + bytes(600) + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("a.xls", OLE + bytes(600), "damaged"),
        ("a.xls", b"<html><table><tr><td>1</td></tr></table>", "web page"),
        ("a.txt", b"% made up\n\n@RELATION t\n@attribute x numeric\n@data\n1\n", "ARFF"),
        ("a.parquet", b"PAR1\x15 and no more", "damaged"),
    ],
)
def test_the_cause_is_named(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(UserError, match=f"{name}.*{cause}"):
        read_table(tmp_path / name)


def test_wrong_paths_and_settings(tmp_path, read_text):
    with pytest.raises(UserError, match="does not exist"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(UserError, match="folder"):
        read_table(tmp_path)
    with pytest.raises(UserError, match="encoding utf-8"):
        read_text(TEXT * 5, "cp1250", encoding="utf-8")
    with pytest.raises(UserError, match="Row 99 "):
        read_text(TEXT, header_row=99)
    for settings in ({"encoding": "klingon"}, {"separator": "::"}, {"header_row": 0}, {"skip_rows": (0,)}):
        with pytest.raises(UserError):
            Reading(**settings)


def test_limits(monkeypatch, workbook):
    with pytest.raises(UserError, match="too many columns"):
        read_pasted("a," * 20_000 + "\n1\n")
    path = workbook(Data=[["a"], [1]])
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, data.index(b"PK\x01\x02") + 24, 4_000_000_000)  # a member's unpacked size
    path.write_bytes(data)
    with pytest.raises(UserError, match="when unpacked"):
        read_table(path)
    monkeypatch.setattr(grid, "MAX_ROWS", 3)
    with pytest.raises(UserError, match="the limit is 3"):
        read_pasted(TEXT)


def test_a_file_past_the_limit_is_refused_before_it_is_split(monkeypatch, read_text):
    monkeypatch.setattr(delimited, "_BLOCK", 100)
    monkeypatch.setattr(delimited, "MAX_ROWS", 500)
    monkeypatch.setattr(grid, "MAX_ROWS", 500)
    monkeypatch.delattr(delimited, "_Splitter")
    with pytest.raises(UserError, match=r"too many rows.* the limit is 500"):
        read_text("a,b\n" + "1,2\n" * 1000)


def test_a_cut_off_workbook(workbook):
    path = workbook(Data=[["a"], [1]])
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(UserError, match="cut off"):
        read_table(path)


@pytest.mark.parametrize(("extension", "tries"), [("csv", 200), ("parquet", 100), ("xlsx", 10)])
def test_damaged_files_raise_only_user_errors(tmp_path, extension, tries):
    path = tmp_path / f"table.{extension}"
    write_table(read_pasted(TEXT), path)
    whole, draw = path.read_bytes(), random.Random(0)
    for _ in range(tries):
        path.write_bytes(damaged(whole, draw))
        with suppress(UserError):
            read_table(path)


def test_a_damaged_sheet_in_a_sound_archive_raises_only_user_errors(workbook):
    path, draw = workbook(Data=[["a", "b"], [1, "x"], [2.5, "y"]]), random.Random(0)
    with zipfile.ZipFile(path) as book:
        members = {name: book.read(name) for name in book.namelist()}
    for _ in range(10):
        with zipfile.ZipFile(path, "w") as book:
            for name, data in members.items():
                book.writestr(name, damaged(data, draw) if "sheet1" in name else data)
        with suppress(UserError):
            read_table(path)


def test_a_damaged_stored_table_raises_only_user_errors():
    file, draw = io.BytesIO(), random.Random(0)
    save_table(read_pasted(TEXT), file)
    for _ in range(200):
        with suppress(UserError):
            load_table(damaged(file.getvalue(), draw))
