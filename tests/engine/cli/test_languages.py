"""--language changes the words, and none of the names that programs read."""

import json
import re

import openpyxl
import pytest

from engine.core.formatting import shortened
from engine.core.translation import use_language
from engine.tables.read import read_table
from tests.samples import saved
from tests.tour import customers


def test_a_russian_run_is_russian_but_for_its_keys_and_column_names(somwizard, tmp_path):
    table, out, report = saved(customers(), tmp_path / "т.csv"), tmp_path / "out.xlsx", tmp_path / "r.html"
    options = ("-o", out, "--json", "--clusters", 3, "--target", "Отток")
    english = json.loads(somwizard("cluster", table, *options)[1])
    header = [cell.value for cell in openpyxl.load_workbook(out).active[1]]
    russian = json.loads(somwizard("cluster", table, *options, "--report", report, "--language", "ru")[1])
    assert russian.keys() == english.keys()
    assert not re.search("[a-z]", "".join(segment["name"] for segment in russian["segments"]))
    book = openpyxl.load_workbook(out)
    assert book.sheetnames[:2] == ["Данные", "Кластеры"]
    assert [cell.value for cell in book.active[1]] == header
    page = report.read_text("utf-8")
    words = re.sub(r"(?s)<style>.*</style>|<[^>]*>|&\w+;", "", page)
    assert '<html lang="ru">' in page
    assert set(re.findall("[A-Za-z]{2,}", words)) <= {"SOM", "Wizard", "csv", "unusual"}
    born = re.search(r"(?s)Год рождения</?[^>]*><small>.*?</tr>", page.replace("<wbr>", ""))[0]
    assert re.search(r"\b198\d ", born) and not re.search(r"1\s9\d\d", born)


def test_the_language_may_come_first_and_reaches_a_child_process(somwizard, tmp_path):
    (damaged := tmp_path / "a.xlsx").write_bytes(b"PK\x03\x04" + bytes(100))
    status, _, error = somwizard("--language=ru", "inspect", damaged)
    assert status == 2 and "повреждён" in error
    assert "damaged" in somwizard("inspect", damaged)[2]


def test_the_help_is_translated(somwizard, capsys):
    with pytest.raises(SystemExit):
        somwizard("cluster", "--help", "--language", "ru")
    assert "также записать отчёт" in capsys.readouterr().out


def test_a_workbooks_numbers_are_shown_with_the_languages_mark_and_its_text_as_it_is(tmp_path):
    book = openpyxl.Workbook()
    for row in (["a", "b"], [1.5, 2.5], [3.25, "n.a."], [4, 1]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    use_language("cs")
    shown = [column.displayed([0, 1]) for column in read_table(tmp_path / "a.xlsx").columns]
    assert shown == [["1,5", "3,25"], ["2,5", "n.a."]]


def test_a_shortened_name_keeps_its_high_or_low():
    assert shortened("Сумма всех покупок: высокий, Возраст: низкий", 20) == "Сумма всех…: высокий"


def test_a_project_saved_in_one_language_speaks_the_one_that_it_is_opened_in(somwizard, tmp_path):
    table, project = saved(customers(), tmp_path / "т.csv"), tmp_path / "p.somw"

    def names(*command):
        assert somwizard(*command, "-o", tmp_path / "out.csv")[0] == 0
        return set(read_table(tmp_path / "out.csv").column("cluster_name").categories.levels)

    russian = names("cluster", table, "--save", project, "--language", "ru")
    assert names("score", project, table) == names("cluster", table) != russian
    assert names("score", project, table, "--language", "ru") == russian
