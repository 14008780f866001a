import pytest

from engine.tables.read import read_table
from engine.tables.reading import Reading


@pytest.mark.parametrize(
    ("encoding", "names", "values"),
    [
        ("cp932", "都道府県,人口", "東京都 大阪府 北海道"),
        ("gb18030", "城市,收入", "北京 上海 广州"),
        ("cp949", "도시,인구", "서울특별시 부산광역시 인천광역시"),
        ("cp1253", "Πόλη,Εισόδημα", "Αθήνα Θεσσαλονίκη Πάτρα"),
        ("cp1254", "İlçe,Yaş", "Kadıköy Beşiktaş Üsküdar"),
        ("cp1250", "Město,Příjem", "Plzeň Žďár Ústí"),
        ("cp1251", "ФИО,ИНН", "ИВАНОВ ПЕТРОВА СИДОРОВ"),
    ],
)
def test_a_code_page_is_found_and_called_a_guess(read_text, encoding, names, values):
    table = read_text(
        f"{names}\n" + "".join(f"{value},{len(value)}\n" for value in values.split() * 10), encoding
    )
    assert [column.name for column in table.columns] == names.split(",")
    assert table.source.sentences[0].startswith(f"The encoding {encoding} is only a guess.")


def test_unicode_and_a_chosen_encoding_are_no_guesses(read_text):
    text = "город,вес\nМосква,1\nТверь,2\n"
    assert not read_text(text).source.notes and not read_text(text, "cp1251", encoding="cp1251").source.notes


def test_utf_8_can_be_chosen_despite_a_stray_byte(tmp_path):
    (tmp_path / "t.csv").write_bytes("town,a\nBesançon,1\n".encode() + b"\xa0Nice,2\n")
    table = read_table(tmp_path / "t.csv", Reading(encoding="utf-8"))
    assert table.columns[0].texts([0, 1]) == ["Besançon", "�Nice"]
    assert table.source.sentences == ("A sign that could not be read is shown as � in row 3.",)


def test_a_file_that_was_saved_with_replacement_signs_is_read(read_text):
    assert read_text("town,a\n" + "Plze�,1\n" * 30, encoding="utf-8").n_rows == 30
