import datetime
import io
import zipfile

import openpyxl
import pyarrow.parquet as pq
import pytest

from engine.tables.dialect import STANDARD, Dialect, dialect_of, system_dialect
from engine.tables.formats.project_table import load_table, save_table
from engine.tables.read import read_pasted, read_table
from engine.tables.write import clipboard_text, write_table

day, hours = datetime.datetime, lambda count: datetime.timedelta(hours=count)


def pasted(name, texts):
    return read_pasted(f"{name}\tn\n" + "".join(f"{text}\t{n}.5\n" for n, text in enumerate(texts)))


def exported(table, folder, **settings):
    """The first column's values and the format of its first one, as another library reads them."""
    write_table(table, folder / "out.xlsx", **settings)
    entries = openpyxl.load_workbook(folder / "out.xlsx").active["A"][1:]
    return [entry.value for entry in entries], entries[0].number_format


def in_parquet(table, folder):
    write_table(table, folder / "out.parquet")
    return pq.read_table(folder / "out.parquet").column(0).to_pylist()


def formatted(folder, values, *number_formats, name="value"):
    """A workbook whose first column has these formats in turn."""
    book = openpyxl.Workbook()
    book.active.append([name, "n"])
    for row, value in enumerate(values):
        book.active.append([value, row + 0.5])
        book.active.cell(row + 2, 1).number_format = number_formats[row % len(number_formats)]
    book.save(folder / "in.xlsx")
    return read_table(folder / "in.xlsx")


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("icd", ["250.1", "250.10"] * 3),
        ("icd_code", ["401.9", "428.0", "250.1"]),
        ("part", ["10E1", "11E2", "12E3"]),
        ("x", ["100.200.000", "101.200.001", "102.200.002"]),
        ("x", ["192.168.100.200", "192.168.101.201", "192.168.102.202"]),
        ("order", ["1000-", "1001-", "1002-"]),
        ("invoice", ["20240101", "20240102", "20240103"]),
        ("Faktura", ["20240101", "20240102", "20240103"]),
        ("x", ["20240101", "20240102", "20240103"]),
        ("ИНН", ["7707083893", "7736050003", "5009051111"]),
        ("x", ["12345678.123456789012", "12345678.123456789013"]),
        ("x", ["€24.8M", "€408K"]),
        ("x", ["5'7", "6'1"]),
        ("x", ["5.2 e", "6.1 p", "7.5 1)"]),
        ("Uses chat", ["Chat", None, "Chat"]),
        ("lap", [f"{minutes}:15" for minutes in range(20, 40)]),
    ],
)
def test_what_a_type_would_change_comes_back_as_written(tmp_path, name, texts):
    table = pasted(name, [text or "" for text in texts])
    assert exported(table, tmp_path)[0] == in_parquet(table, tmp_path) == texts


@pytest.mark.parametrize(
    ("texts", "values", "number_format"),
    [
        (["1.5", "2.25", "0.9937531027501582"], [1.5, 2.25, 0.9937531027501582], "General"),
        (["1.50", "2.25"], [1.5, 2.25], "0.00"),
        (["1 234,50", "7,00"], [1234.5, 7], "#,##0.00"),
        (["$1,200.50", "($3.00)"], [1200.5, -3], '"$"#,##0.00;("$"#,##0.00)'),
        (["1 200 Kč", "35 Kč"], [1200, 35], '#,##0" Kč"'),
        (["12 руб.", "13,5 руб."], [12, 13.5], 'General" руб."'),
        (["45%", "7.5%"], [0.45, 0.075], "0.0%"),
        (["43 mm", "75 mm"], [43, 75], 'General" mm"'),
        (["5.10-", "7.25"], [-5.1, 7.25], "0.00;0.00-"),
        (["123456789012", "5"], [123456789012, 5], "0"),
        (["<0.05", "0.5", "0.75"], ["<0.05", 0.5, 0.75], "General"),
        (["1", "2", "3", "99", "NA"], [1, 2, 3, 99, None], "General"),
        (["1", "", "1"], [1, None, 1], "General"),
        (["26:30:00", "0:30:00"], [hours(26.5), hours(0.5)], "[h]:mm:ss"),
        (["31.01.2024", "05.02.2024"], [day(2024, 1, 31), day(2024, 2, 5)], "dd.mm.yyyy"),
        (["1/31/24", "2/5/24"], [day(2024, 1, 31), day(2024, 2, 5)], "m/d/yy"),
        (["5. 2. 2024", "31. 1. 2024"], [day(2024, 2, 5), day(2024, 1, 31)], "d. m. yyyy"),
        (["05-Jan-24"], [day(2024, 1, 5)], "dd-mmm-yy"),
        (["2024-01-05 10:30"], [day(2024, 1, 5, 10, 30)], "yyyy-mm-dd hh:mm"),
    ],
)
def test_amounts_and_dates_are_typed_and_look_as_written(tmp_path, texts, values, number_format):
    assert exported(pasted("value", texts), tmp_path) == (values, number_format)


def test_a_running_number_stays_a_number(tmp_path):
    assert exported(pasted("id", range(8, 12)), tmp_path)[0] == [8, 9, 10, 11]


@pytest.mark.parametrize(
    ("values", "number_format", "texts"),
    [
        ([4994, 10022], "00000", ["04994", "10022"]),
        ([11000, 60200], r"000\ 00", ["110 00", "602 00"]),
        (
            [2125550100, 4155550111],
            r"[<=9999999]###\-####;\(###\)\ ###\-####",
            ["(212) 555-0100", "(415) 555-0111"],
        ),
        ([0.95, 0.145], "0.0%", ["95%", "14.5%"]),
        ([1200.5, -3], '#,##0.00\\ "₽";[Red]\\-#,##0.00\\ "₽"', ["1200.5", "-3"]),
        ([1200.5, 7], "#,##0.00\\ [$Kč-405]", ["1200.5", "7"]),
        ([datetime.time(0, 0), datetime.time(13, 1)], "h:mm", ["00:00:00", "13:01:00"]),
        ([hours(53.5), datetime.timedelta(seconds=0.25)], "[h]:mm:ss.00", ["53:30:00", "00:00:00.250"]),
        ([day(2024, 1, 1), day(2024, 2, 1)], "mmm-yy", ["2024-01-01", "2024-02-01"]),
    ],
)
def test_a_workbooks_formats_carry_over_through_a_project(tmp_path, values, number_format, texts):
    file = io.BytesIO()
    save_table(formatted(tmp_path, values, number_format), file)
    table = load_table(file.getvalue())
    assert exported(table, tmp_path) == (values, number_format)
    assert table.columns[0].texts([0, 1]) == texts
    assert [line.split("\t")[0] for line in clipboard_text(table).splitlines()[1:]] == texts


def test_a_view_rounds_a_percentage_and_an_export_does_not(tmp_path):
    table = formatted(tmp_path, [0.95342, 0.07], "0%")
    assert table.columns[0].texts([0, 1]) == ["95%", "7%"]
    assert table.columns[0].contains("95%").tolist() == [True, False]
    assert clipboard_text(table).splitlines()[1] == "95.342%\t0.5"


def test_durations_are_numbers_past_a_day_under_any_time_format(tmp_path):
    table = formatted(tmp_path, [0.25, 1.5, 1], "h:mm")
    assert table.columns[0].numbers.tolist() == [0.25, 1.5, 1]
    assert in_parquet(table, tmp_path) == [hours(6), hours(36), hours(24)]


def test_a_postcode_keeps_its_zeros_in_parquet(tmp_path):
    assert in_parquet(formatted(tmp_path, [4994, 10022], "00000"), tmp_path) == ["04994", "10022"]


def test_serials_among_dates_get_the_dates_format(tmp_path):
    table = formatted(tmp_path, [day(2007, 1, 1), 39097], "dd.mm.yyyy", "General", name="Hire Date")
    assert exported(table, tmp_path) == ([day(2007, 1, 1), day(2007, 1, 15)], "dd.mm.yyyy")


@pytest.mark.parametrize(
    ("formats", "said"), [(("0%", "General"), "several formats"), (('"$"0', '"€"0'), "mixes currencies")]
)
def test_a_format_of_some_rows_is_not_put_on_all(tmp_path, formats, said):
    table = formatted(tmp_path, [0.5, 1500, 0.25, 1700], *formats)
    assert exported(table, tmp_path) == ([0.5, 1500, 0.25, 1700], "General")
    assert said in table.source.sentences[0]


def test_a_star_in_a_name_formats_no_other_column(tmp_path):
    write_table(read_pasted("share*\tshares\n5%\t3\n7%\t4\n"), tmp_path / "out.xlsx")
    row = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [entry.number_format for entry in row] == ["0%", "General"]


def test_a_format_or_a_tick_cannot_smuggle_a_formula(tmp_path):
    assert clipboard_text(formatted(tmp_path, [1, 2], '"=A"00')).splitlines()[1] == "'=A01\t0.5"
    assert (
        clipboard_text(read_pasted("a\tb\tn\n=x\t\t1\n\t=y\t2\n=x\t=y\t3\n")).splitlines()[3] == "'=x\t'=y\t3"
    )


ODS = """<office:document-content xmlns:office="{0}office:1.0" xmlns:table="{0}table:1.0"
xmlns:text="{0}text:1.0" xmlns:number="{0}datastyle:1.0" xmlns:style="{0}style:1.0"><office:automatic-styles>
<number:number-style style:name="N1"><number:number number:decimal-places="0" number:min-integer-digits="5"/>
</number:number-style><number:percentage-style style:name="N2"><number:number number:decimal-places="1"
number:min-integer-digits="1"/><number:text>%</number:text></number:percentage-style>
<style:style style:name="zip" style:data-style-name="N1"/>
<style:style style:name="p" style:data-style-name="N2"/>
</office:automatic-styles><office:body><office:spreadsheet><table:table table:name="S">
<table:table-column table:default-cell-style-name="zip"/>{1}</table:table></office:spreadsheet></office:body>
</office:document-content>"""


def test_the_formats_of_an_ods_sheet(tmp_path):
    word = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    numbers = (
        '<table:table-cell office:value-type="float" office:value="{}"/>'
        '<table:table-cell table:style-name="p" office:value-type="percentage" office:value="{}"/>'
    )
    rows = [word.format("zip") + word.format("rate"), numbers.format(501, 0.5), numbers.format(7, 0.125)]
    content = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "in.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", ODS.format("urn:oasis:names:tc:opendocument:xmlns:", content))
    assert clipboard_text(read_table(tmp_path / "in.ods")) == "zip\trate\n00501\t50%\n00007\t12.5%\n"


def test_only_a_source_without_a_dialect_follows_the_users(tmp_path, read_text):
    russian, table = dialect_of("ru_RU"), formatted(tmp_path, [0.125, 0.5], "0.0%")
    for source, expected in (
        (table, "value;n\n12,5%;0,5\n50%;1,5\n"),
        (read_text("a,b\n1.5,2\n"), "a,b\n1.5,2\n"),
    ):
        write_table(source, tmp_path / "out.csv", dialect=russian)
        assert (tmp_path / "out.csv").read_text() == expected
    assert clipboard_text(table, dialect=russian).splitlines()[1] == "12,5%\t0,5"


def test_the_computers_short_date_is_the_users(tmp_path):
    table = formatted(tmp_path, [day(2024, 1, 31)], "mm-dd-yy")  # openpyxl's name for that built-in format
    assert exported(table, tmp_path, dialect=dialect_of("cs_CZ"))[1] == "dd.mm.yyyy"


def test_dialects_of_locales(monkeypatch):
    assert dialect_of("C") == STANDARD
    assert dialect_of("en_US", ",") == Dialect(",", None, "m/d/yyyy")
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setenv("LC_ALL", "ru_RU.UTF-8")
    assert system_dialect() == Dialect(",", None, "dd.mm.yyyy")
