import datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from engine.core.errors import UserError
from engine.tables.read import read_table
from engine.tables.write import write_table

WINTER, SUMMER, NEVER = 1704110400, 1719835200, 253402300799  # noon UTC twice in 2024, and the end of 9999


def zoned(folder, zone, seconds):
    moments = pa.array(seconds, pa.timestamp("s", zone))
    pq.write_table(pa.table({"when": moments, "n": range(len(seconds))}), folder / "zoned.parquet")
    return folder / "zoned.parquet"


@pytest.mark.parametrize(
    ("zone", "winter", "summer"),
    [
        ("UTC", "12:00:00.000Z", "12:00:00.000Z"),
        ("Europe/Prague", "13:00:00.000+0100", "14:00:00.000+0200"),
        ("America/St_Johns", "08:30:00.000-0330", "09:30:00.000-0230"),
        ("+03:00", "15:00:00.000+0300", "15:00:00.000+0300"),
    ],
)
def test_moments_are_exported_by_their_own_clock(zone, winter, summer, tmp_path):
    table = read_table(zoned(tmp_path, zone, [WINTER, None, SUMMER]))
    write_table(table, tmp_path / "out.csv")
    lines = (tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()
    assert lines[1:] == [f"2024-01-01 {winter},0", ",1", f"2024-07-01 {summer},2"]
    write_table(table, tmp_path / "out.xlsx")
    shown = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A4"].value
    assert shown == datetime.datetime.fromisoformat(f"2024-07-01 {summer[:8]}")


def test_the_date_that_means_never_is_read(tmp_path):
    column = read_table(zoned(tmp_path, "Europe/Prague", [WINTER, NEVER])).columns[0]
    assert column.numbers.tolist() == [(WINTER + 3600) * 1000, (NEVER + 3600) * 1000]


def test_an_unknown_zone_is_named(tmp_path):
    with pytest.raises(UserError, match="Europe/Atlantis"):
        read_table(zoned(tmp_path, "Europe/Atlantis", [WINTER]))
