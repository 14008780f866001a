"""Rows leave the table only on strong evidence, and none stays that belongs to another."""

import random

import pytest

from engine.core.errors import UserError
from engine.tables.read import is_read_so, read_pasted, read_table
from engine.tables.reading import Reading
from tests.engine.tables.sheets import FORMATS, save_sheet

NAMES = ["Иванов", "Nováková", "Smith", "Петрова", "Dvořák", "Lee", "Орлов"]


def people(count, seed=0):
    draw = random.Random(seed)
    name = lambda: f"{draw.choice(NAMES)} {''.join(draw.sample('ABCDEFGH', 3))}"  # noqa: E731
    return "".join(f"{name()};{draw.randint(18, 80)};{draw.randint(100, 900)}\n" for _ in range(count))


HEADER = "name;age;spend\n"


@pytest.mark.parametrize("gap", ["", "\n", ";;\n", "\n\n"])
@pytest.mark.parametrize(
    "odd", ["Lee Ann;pending;unknown yet", "Сидоров;уточняется;не знает", "Malý;čeká;nevíme"]
)
@pytest.mark.parametrize("below", [3, 100])
def test_one_odd_line_never_ends_the_table(gap, odd, below):
    assert read_pasted(f"{HEADER}{people(100)}{gap}{odd}\n{people(below, 1)}").n_rows == 101 + below


@pytest.mark.parametrize(
    "other",
    [
        "\n\nYear;Budget\n2015;517\n2016;1517\n2017;2517\n",
        "\nГод;Бюджет\n2015;517\n2016;1517\n",
        "Rok;Rozpočet;Stav\n2015;51700;ano\n2016;151700;ne\n2017;25170;ano\n",
        "\nDodavatelé\nfirma;stáří;obrat\n" + people(90, 1),
        "\nTable 2\nin crowns\nfirm;years;sales\n" + people(9, 1),
        "\nname;age;debt\n" + people(60, 1),
        "\nname;2020;2021\n" + people(60, 1),
        "\nitem;price;stock\nTea;2,5;12000\nOil;3,1;45000\nSalt;0,4;9000\n",
        "\ncode;town;zip;owner;since\n1;Brno;60200;Ann;2001\n2;Cheb;35002;Bob;2007\n",
    ],
)
def test_another_table_is_left_out(other):
    table = read_pasted(HEADER + people(60) + other)
    assert (table.n_rows, len(table.columns)) == (60, 3)
    assert "another table" in table.source.sentences[0]


def test_another_table_as_wide_as_a_table_of_two_columns():
    rows = "".join(f"{19 + n % 5 / 4},{21 - n % 7 / 4}\n" for n in range(60))
    assert read_pasted(f"x,y\n{rows}\nYear,Budget\n2015,517\n2016,1517\n2017,2517\n").n_rows == 60


@pytest.mark.parametrize(
    ("second", "sizes", "prices"),
    [
        ("город;цена;вес\nc;30;3\nd;40;4\n", "3 4", "30 40"),
        ("\n\ufeffВес;Цена;Город\n3;30;c\n4;40;d\n", "3 4", "30 40"),
        ("город;цена\nc;30\nd;40\n", " ", "30 40"),
        ("город;цена;вес\nc;30;3\nгород;вес;цена\nd;4;40\n", "3 4", "30 40"),
    ],
)
def test_joined_files_are_read_by_their_own_headers(second, sizes, prices):
    table = read_pasted("город;вес;цена\n" + "a;1;10\nb;2;20\n" * 4 + second)
    assert table.n_rows == 10
    assert [" ".join(column.texts([8, 9])) for column in table.columns] == ["c d", sizes, prices]
    assert any("another order" in note for note in table.source.sentences)


def test_a_joined_file_with_a_new_column_is_refused():
    with pytest.raises(UserError, match=r"Row 10 .* “colour”"):
        read_pasted(
            "id,size,price\n" + "a,1,10\nb,2,20\n" * 4 + "id,colour,size,price\nc,red,3,30\nd,tan,4,9\n"
        )


def test_a_renamed_column_of_numbers_is_never_joined_silently():
    with pytest.raises(UserError, match=r"Row 62 .* “debt”"):
        read_pasted(HEADER + people(60) + "name;age;debt\n" + people(60, 1))


@pytest.mark.parametrize(
    ("first", "second", "rows"),
    [("Unit;Number", "Unit;Percent", 20), ("Page;1", "Page;2", 40), ("Ceník", "Ceník", 40)],
)
def test_the_same_header_goes_on_with_a_table_unless_a_detail_changes(first, second, rows):
    part = (
        "\nland;a;b;c;d\n"
        + "".join(f"Land {n};{n};{n * n};{n % 7};5\n" for n in range(20))
        + "\nSource: us\n"
    )
    table = read_pasted(f"{first}\n{part}\n{second}\n{part}")
    assert table.n_rows == rows and not any(column.missing for column in table.columns)


def test_signatures_below_the_table_are_notes():
    assert (
        read_pasted(HEADER + people(20) + "\nРуководитель;______;Иванов\nБухгалтер;______;Орлова\n").n_rows
        == 20
    )


def test_answers_that_are_the_columns_names_are_data():
    draw = random.Random(0)
    rows = "".join(",".join(draw.sample(["tea", "milk", "juice"], 3)) + "\n" for _ in range(30))
    assert read_pasted("first,second,third\n" + rows).n_rows == 30


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "marks",
    [{4: '"Big pie', 39: 'pipe 12"'}, {4: '"ООО Заря'}, {4: '"', 5: '"', 9: '"'}, {58: '"a', 59: 'b"'}],
)
def test_stray_quotation_marks_swallow_no_rows(separator, marks):
    items = [marks.get(n, f"thing {n}") for n in range(60)]
    rows = "".join(f"{item}{separator}{n}{separator}{n * n}\n" for n, item in enumerate(items))
    assert read_pasted(separator.join(["item", "a", "b\n"]) + rows).columns[0].texts(range(60)) == items


def test_a_value_of_several_lines_with_separators_is_one_value():
    address = "Hlavní 5, Brno\n602 00, Česko"
    table = read_pasted("id,address,size\n" + f'1,Cheb,5\n2,"{address}",7\n3,Most,9\n' * 5)
    assert (table.n_rows, table.columns[1].texts([1])) == (15, [address])


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r'"pipe 3\" wide, no 4"', 'pipe 3" wide, no 4'),
        (r'"ООО \"Заря\", Тверь"', 'ООО "Заря", Тверь'),
        (r'"pipe 3\""', 'pipe 3"'),
        (r'"C:\data\"', "C:\\data\\"),
        (r'"{""a"":""b\""""}"', r'{"a":"b\""}'),
    ],
)
def test_quotation_marks_after_a_backslash(written, meant):
    table = read_pasted('"item","a"\n' + f'"plain","1"\n{written},"2"\n' * 3)
    assert table.columns[0].texts(range(table.n_rows)) == ["plain", meant] * 3


@pytest.mark.parametrize("extension", FORMATS)
def test_hidden_rows_are_told_and_left_out_on_request(tmp_path, extension):
    rows = [["old title"], ["state", "size"], *([["open", "closed"][n % 2], n * n] for n in range(8))]
    path = save_sheet(tmp_path / f"t.{extension}", rows, hidden=[1, 4, 5, 10])
    table = read_table(path)
    assert (table.n_rows, table.source.hidden_rows) == (8, 3)
    assert table.source.sentences[-1].startswith("3 rows are hidden")
    visible = read_table(path, Reading(skip_hidden=True))
    assert visible.row_numbers.tolist() == [3, 6, 7, 8, 9]
    assert visible.source.sentences[-1] == "Left out as hidden in the sheet: 3 rows (4-5, 10)."
    assert not is_read_so(visible, Reading()) and not is_read_so(table, Reading(skip_hidden=True))
