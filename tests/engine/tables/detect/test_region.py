import csv
import io
import random

import numpy as np
import pytest

from engine.core.errors import UserError
from engine.tables.formats.text import delimited
from engine.tables.read import read_pasted, read_table
from engine.tables.reading import Reading

CLEAN = "city,size,price\nBrno,1.5,30\nPraha,2.25,41\nCheb,3.5,52\nMost,4.75,17\nZlin,6.5,29\n"
HEADER, BODY = CLEAN.split("\n", 1)
FORMS = {
    "semicolons": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "runs of spaces": "  " + CLEAN.replace(",", "   "),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "sep line": "sep=:\n" + CLEAN.replace(",", ":"),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator in the body": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "padded": CLEAN.replace(",", " , "),
    "padded quotes": CLEAN.replace(",", ", ").replace("price", '"price"'),
    "titles": "Prices, by city\n(in crowns)\n\n" + CLEAN,
    "padded titles": "Prices,,\n,,\n" + CLEAN,
    "centred title": ",Prices,\n" + CLEAN,
    "export details": "Report,Prices\nExported,2024-01-31\nRows,5\n\n" + CLEAN,
    "export details without a gap": "Exported,2024-01-31\nRows,5\n" + CLEAN,
    "comments": "# made by a script, version 2\n# units: m, crowns\n" + CLEAN,
    "notes": CLEAN + "\nSource: an office\n1) estimated\n",
    "notes without a gap": CLEAN + "* estimated,,\n",
    "details below": CLEAN + "\nRows:,5,\n",
    "code fence": "```csv\n" + CLEAN + "```\n",
    "empty rows": CLEAN.replace("\nCheb", "\n\n , ,\nCheb") + ",,\n\n",
    "empty columns": "".join(f",{line.replace(',', ',,', 1)}\n" for line in CLEAN.splitlines()),
    "units": f"{HEADER}\n,m,Kč\n{BODY}",
    "units in brackets": f"{HEADER}\n(name),[m],[m]\n{BODY}",
    "group names": ",Flat,\n" + CLEAN,
    "repeated header": CLEAN.replace("Cheb", HEADER + "\nCheb"),
    "repeated header and units": f"{HEADER}\n,m,Kč\n" + BODY.replace("Cheb", f"\n{HEADER}\n,m,Kč\nCheb"),
    "one unit": f"{HEADER}\n,-,$\n{BODY}",
    "a unit under every name": f"{HEADER}\ntext,m²,тыс. руб.\n{BODY}",
    "a long preamble": "".join(f"setting {n},{n}\n" for n in range(4)) + "\n" + CLEAN,
    "markdown": "".join(f"| {line} |\n" for line in [HEADER, "---,--:,:-:", *BODY.split()]).replace(
        ",", " | "
    ),
    "a database's output": f"{HEADER}\n----,----,-----\n{BODY}\n(5 rows affected)\n",
    "a database's box": "+---+---+---+\n"
    + "".join(f"| {line} |\n" for line in CLEAN.split()).replace(",", " | ")
    + "+---+---+---+\n5 rows in set (0.00 sec)\n",
    "single spaces": CLEAN.replace(",", " "),
    "a long note without a gap": CLEAN + "The last figures are preliminary and may change,,\n* estimated,,\n",
    "a header written as a comment": "# " + CLEAN.replace(",", " "),
    "lined up with tabs": CLEAN.replace("o,", "o,,").replace(",", "\t"),
    "whole lines in quotes": "".join(f'"{line}"\n' for line in CLEAN.split()),
    "another table below": CLEAN + "\nOwners\ncode,name,role\n1,Ann,heir\n2,Bob,buyer\n",
}


def names(table):
    return [column.name for column in table.columns]


def content(table):
    return [
        (c.name, c.kind, [c.categories.levels[code] for code in c.categories.codes]) for c in table.columns
    ]


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_reads_like_the_clean_one(read_text, form):
    table = read_text(FORMS[form])
    assert content(table) == content(read_pasted(CLEAN))
    assert content(read_table(table.source.path, table.source.reading)) == content(table)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1251", "cp866"]
)
def test_encodings(read_text, encoding):
    table = read_text("Область;Население\nМосковская область;7,5\nТверская область;1,3\n", encoding)
    assert names(table) == ["Область", "Население"]
    assert "Московская" in table.source.sample_words


def test_letters_outside_ascii_that_come_late(read_text):
    table = read_text("a,b\n" + "plain,1\n" * 40_000 + "Московская область и город Москва,2\n", "cp1251")
    assert table.column("a").texts([40_000]) == ["Московская область и город Москва"]


@pytest.mark.parametrize(
    ("text", "expected", "rows"),
    [
        ("x,x,x_2,abc #1,\n1,2,3,4,5\n", ["x", "x_3", "x_2", "abc #1", "Column 5"], 1),
        ("1.5,2\n3,4.5\n", ["Column 1", "Column 2"], 2),
        ("1,2,3\n4,5,6\n7,8,9\n", ["Column 1", "Column 2", "Column 3"], 3),
        ("a,b,c\n1,2,3\n4,5,6\n7,8,9\n", ["a", "b", "c"], 3),
        ("oops,2.5,1.5\n1.5,2,7\n3,4.5,8\n4,1,2\n", ["Column 1", "Column 2", "Column 3"], 4),
        ("y,n\nn,y\ny,y\nn,n\n", ["Column 1", "Column 2"], 4),
        ("smokes,drinks\nn,y\ny,y\nn,n\n", ["smokes", "drinks"], 3),
        ("region,2019,2020\nA,5,6.5\nB,7,8\n", ["region", "2019", "2020"], 2),
        (
            "region,2019,2020,2021\nA,2000,1990,2015\nB,2030,2010,1980\n",
            ["region", "2019", "2020", "2021"],
            2,
        ),
        ("A,1990,2005\nB,1985,2001\nC,1992,2010\n", ["Column 1", "Column 2", "Column 3"], 3),
        (",2020\nA,5\nB,7\nC,9\n", ["Column 1", "2020"], 3),
        ("shop,2024-01-31,2024-02-29\nA,5,6\nB,7,8\n", ["shop", "2024-01-31", "2024-02-29"], 2),
        ("0,1,2\n1.5,2.5,3.5\n4.5,5.5,6.1\n", ["0", "1", "2"], 2),
        (",10,20,50\nA,1.5,2.5,3.5\nB,4.5,5.5,6.1\n", ["Column 1", "10", "20", "50"], 2),
        (
            "id,Sales,,Cost,\n,Q1,Q2,Q1,Q2\na,1,2,3,4\nb,5,6,7,9\n",
            ["id", "Sales Q1", "Sales Q2", "Cost Q1", "Cost Q2"],
            2,
        ),
        (
            ",In,,Out,\nid,2019,2020,2019,2020\na,1,2,3,4\nb,5,6,7,9\n",
            ["id", "In 2019", "In 2020", "Out 2019", "Out 2020"],
            2,
        ),
        (
            "id,In,,Out,\n,2019,2020,2019,2020\na,1,2,3,4\nb,5,6,7,9\n",
            ["id", "In 2019", "In 2020", "Out 2019", "Out 2020"],
            2,
        ),
        (
            "id,All,,,\n,A,,B,\n,m,w,m,w\n" + "a,1,2,3,4\nb,5,6,7,9\n" * 4,
            ["id", "All A m", "All A w", "All B m", "All B w"],
            8,
        ),
        ("?,?,a\n1,5,b\n7,2,a\n3,9,b\n", ["Column 1", "Column 2", "Column 3"], 4),
        ("край,x,y,z\nА,1,2,3\nТверь,5,6,7\nПсков,8,9,4\n", ["край", "x", "y", "z"], 2),
        ("name,age\nBob,unknown\nEve,31\nAnn,45\nJoe,27\n", ["name", "age"], 4),
        ("name,a,b\nBob,unknown,unknown\nEve,31,1\nAnn,45,2\nJoe,27,7\n", ["name", "a", "b"], 4),
        ("name,a,b\nBob,refused,absent\nEve,31,1\nAnn,45,2\nJoe,27,7\n", ["name", "a", "b"], 4),
        ("name,a,b\nNorth,,\nEve,31,1\nAnn,45,2\nJoe,,\n", ["name", "a", "b"], 4),
        ("Report,Ages\nRows,3\n\nname,age\nEve,31\nAnn,45\nJoe,27\n", ["name", "age"], 3),
        ('"a" "b"\n"1" 5 6\n"2" 7 8\n"3" 1 2\n"4" 1 5\n"5" 3 2\n', ["Column 1", "a", "b"], 5),
        ("name,25%,50%\na,5.5,30\nb,2.1,20\nc,1.7,40\n", ["name", "25%", "50%"], 3),
        ("край;2019;2020 1);2021*\nа;5,5;30;4\nб;2,1;20;5\n", ["край", "2019", "2020 1)", "2021*"], 2),
        ("край;2019;2020\nа;5,5;30\nб;2,1;20\nкрай;2019;2020\nв;1;7\n", ["край", "2019", "2020"], 3),
        ("id,1,2,3,4\na,5,3,4,1\nb,2,2,5,4\nc,4,4,2,5\n", ["id", "1", "2", "3", "4"], 3),
        ("400.5,402.1,403.8,405.4\n" + "0.1,0.3,0.2,0.7\n" * 4, ["400.5", "402.1", "403.8", "405.4"], 4),
        ("Sales by shop, 2024\nshop,sales\nx,1\ny,3\nz,5\n", ["shop", "sales"], 3),
        ("Title\nid,a,b,c,d\nx,1,,,\ny,,7,,\nz,,,5,\nw,,,,2\nv,3,,,\n", ["id", "a", "b", "c", "d"], 5),
        ("north,a,b\nx,1,2\ny,3,7\nv,4,4\n\nsouth,a,b\nz,5,1\nw,6,3\n", ["north", "a", "b"], 5),
        ("weight\n0,9\n1,2\n", ["weight"], 2),
        ("weight;sort\n0,9;1\n1,2;2\n", ["weight", "sort"], 2),
        ("0,9;1\n1,2;2\n", ["Column 1", "Column 2"], 2),
        ("full name\nJohn Smith\nAnn Lee\n", ["full name"], 2),
        ("id,tags\n1,a;b\n2,c;d\n", ["id", "tags"], 2),
    ],
)
def test_headers(text, expected, rows):
    table = read_pasted(text)
    assert (names(table), table.n_rows) == (expected, rows)


def test_columns_lined_up_with_spaces_keep_their_words_and_gaps():
    table = read_pasted(
        "City         Mean size   Price\n"
        "New York     12.5           30\n"
        "Brno                       410\n"
        "San Luis     7.25           52\n"
        "Cheb         1.5            17\n"
    )
    assert names(table) == ["City", "Mean size", "Price"]
    assert [column.texts([0, 1]) for column in table.columns] == [
        ["New York", "Brno"],
        ["12.5", ""],
        ["30", "410"],
    ]


def test_lines_that_only_start_alike_are_split_at_every_space():
    table = read_pasted("id  a b c\nr1  1.5 22.25 3\nr2  10.25 2 31.5\nr3  7 1.125 4\nr4  3.5 1\n")
    assert table.column("b").numbers.tolist() == [22.25, 2, 1.125, 1]


def test_rows_left_out_are_told_and_the_rest_keep_their_numbers():
    table = read_pasted("Prices\n\n" + CLEAN + "\nSource: an office\n", Reading(skip_rows=(5,)))
    assert table.row_numbers.tolist() == [4, 6, 7, 8]
    assert table.source.reading.header_row == 3
    assert [note.split(": ")[1] for note in table.source.sentences] == ["row 1.", "row 10.", "row 5."]


def test_the_header_can_be_set():
    assert read_pasted(CLEAN, Reading(header_row="none")).n_rows == 6
    assert names(read_pasted(CLEAN, Reading(header_row=2))) == ["Brno", "1.5", "30"]
    assert read_pasted(FORMS["units"], Reading(header_row=1, header_depth=1)).n_rows == 6


def test_rows_that_would_be_misread_are_named():
    with pytest.raises(UserError, match=r"Row 3 .* 4 values"):
        read_pasted(CLEAN.replace("Praha", "Praha, centre"))
    assert read_pasted(CLEAN.replace("Praha", "Praha, centre"), Reading(skip_rows=(3,))).n_rows == 4
    with pytest.raises(UserError, match=r"Line 3 .* quotation mark"):
        read_pasted(CLEAN.replace("Praha", '"Praha, centre'))
    assert "row 6" in read_pasted(CLEAN[:-4]).source.sentences[0]
    assert read_pasted(CLEAN.replace("Praha", 'a 5" disk')).column("city").texts([1]) == ['a 5" disk']


def test_a_preview_guesses_like_the_real_load(tmp_path):
    path = tmp_path / "long.txt"
    path.write_text("Title\n\na;b\n" + "".join(f"{row};{row},5\n" for row in range(30_000)))
    preview, whole = read_table(path, max_rows=10), read_table(path)
    assert (preview.n_rows, whole.n_rows) == (10, 30_000)
    assert preview.source == whole.source
    assert whole.column("b").texts([29_999, 0, 20_000]) == ["29999,5", "0,5", "20000,5"]


@pytest.mark.parametrize("seed", range(60))
def test_random_tables_in_random_dialects(read_text, monkeypatch, seed):
    monkeypatch.setattr(delimited, "_BLOCK", 200)  # so that blocks end inside quoted cells
    monkeypatch.setattr(delimited, "_FIRST_BLOCK", 1000)
    draw = random.Random(seed)
    size, decimal, group = draw.randint(5, 80), draw.choice(".,"), draw.choice(["", " ", "'", "other"])
    marks = {ord("."): decimal, ord(","): {".": ",", ",": "."}[decimal] if group == "other" else group}
    words = ["a, b", 'say "hi"', "two\nlines", "x;y", "Žluťoučký kůň", "Москва", "tab\there", "a|b"]
    labels = [draw.choice(words) for _ in range(size)]
    numbers = np.random.default_rng(seed).normal(0, 5000, (size, draw.randint(1, 5))).round(2)
    numbers[2:-1][np.random.default_rng(seed).random(numbers[2:-1].shape) < 0.1] = np.nan
    stream = io.StringIO()
    writer = csv.writer(
        stream,
        delimiter=draw.choice(",;\t|"),
        lineterminator=draw.choice(["\n", "\r\n"]),
        quoting=draw.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    )
    writer.writerows(draw.choice([[], [["A title"], []]]))
    writer.writerow(["label", *(f"x{index}" for index in range(numbers.shape[1]))])
    for label, row in zip(labels, numbers, strict=True):
        cells = [draw.choice(["", "NA", "-"]) if np.isnan(x) else f"{x:,.2f}".translate(marks) for x in row]
        writer.writerow([label, *cells])
    table = read_text(stream.getvalue(), draw.choice(["utf-8", "utf-8-sig", "utf-16"]))
    assert table.columns[0].texts(range(table.n_rows)) == labels
    np.testing.assert_array_equal(np.column_stack([c.numbers for c in table.columns[1:]]), numbers)


def test_thousands_in_lined_up_columns_stay_whole():
    table = read_pasted(
        "city    people     area\n" + "".join(f"c{n}      12{n} 456    7{n},5\n" for n in range(5))
    )
    assert names(table) == ["city", "people", "area"]
    assert table.column("people").numbers[0] == 120456


def test_commas_in_titles_and_names_do_not_outvote_semicolons():
    rows = "".join(f"63{row},3;11{row},1\n" for row in range(6))
    table = read_pasted(f"Sales, 2024\nIncome, EUR;size\n{rows}Source: us, 2024\n")
    assert (names(table), table.n_rows) == (["Income, EUR", "size"], 6)


def test_blocks_split_by_several_threads_keep_their_order(monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK", 50)
    monkeypatch.setattr(delimited, "_FIRST_BLOCK", 100)
    lines = (f"{row},{row % 7}\n" if row % 100 else f"{row}\n" for row in range(1, 3000))
    table = read_pasted("a,b\n" + "".join(lines))
    assert table.column("a").numbers.tolist() == list(range(1, 3000))
    assert table.column("b").missing == 29


def test_a_column_of_phrases_with_a_number_stays_one_column(read_text):
    table = read_text("name\n" + "".join(f"Store {n}\n" for n in range(30)))
    assert [column.name for column in table.columns] == ["name"]


@pytest.mark.parametrize("separator", ",;\t|")
def test_an_empty_column_beside_one_of_numbers_is_kept(read_text, separator):
    table = read_text("a,b\n1.5,\n2.5,\n3.5,\n".replace(",", separator))
    assert [(column.name, column.kind) for column in table.columns] == [("a", "number"), ("b", "empty")]
