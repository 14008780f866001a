import pytest

from engine.core import translation
from engine.core.translation import later, later_in, tr, tr_in, tr_n, use_language
from tests.translations import faults, marked_texts, page_faults, update

SOURCE = """
tr("&Open {file}", file=tr_in("colours", "Scale"))
f"<b>{later('Scale')}</b>"
tr_n("One row", "{n} rows", count)
tr_n("Column {names}", "Columns {names}", count)
"""
RUSSIAN = """
msgid "&Open {file}"
msgstr "&Открыть {file}"

msgctxt "colours"
msgid "Scale"
msgstr "Шкала"

msgid "Scale"
msgstr "Масштаб"

msgid "One row"
msgid_plural "{n} rows"
msgstr[0] "{n} строка"
msgstr[1] "{n} строки"
msgstr[2] "{n} строк"

msgid "Column {names}"
msgid_plural "Columns {names}"
msgstr[0] "Столбец {names}"
msgstr[1] "Столбцы {names}"
msgstr[2] "Столбцы {names}"
"""


def texts_of(folder, source):
    (folder / "main.py").write_text(source, "utf-8")
    return marked_texts(folder)


def edit(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


@pytest.fixture
def russian(tmp_path):
    path = tmp_path / "ru.po"
    update(path, texts_of(tmp_path, ""))
    path.write_text(path.read_text("utf-8") + RUSSIAN, "utf-8")
    return path


def test_an_update_keeps_translations_and_changes_nothing_when_lines_move(russian, tmp_path):
    update(russian, texts_of(tmp_path, SOURCE))
    before = russian.read_text("utf-8")
    update(russian, texts := texts_of(tmp_path, "\n\n" + SOURCE))
    assert russian.read_text("utf-8") == before
    assert "#: main.py\n" in before and "Date" not in before
    assert not list(faults(russian, texts))


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('"Шкала"', '""', "missing"),
        ('msgctxt "colours"', '#, fuzzy\nmsgctxt "colours"', "fuzzy"),
        ("Открыть {file}", "Открыть {файл}", "placeholders differ"),
        ("Открыть {file}", "Открыть {file", "placeholders differ"),
        ("&Открыть", "Открыть", "placeholders differ"),
        ("{n} строка", "Одна строка", "placeholders differ"),
        ('msgstr[2] "{n} строк"', "", "wrong number of plural forms"),
    ],
)
def test_an_unsound_translation_is_found(russian, tmp_path, old, new, fault):
    edit(russian, old, new)
    assert [line.split(": ")[1] for line in faults(russian, texts_of(tmp_path, SOURCE))] == [fault]


def test_a_reworded_text_needs_its_translation_looked_at(russian, tmp_path):
    texts = texts_of(tmp_path, SOURCE.replace("&Open {file}", "&Open {file} again"))
    assert [line.split(": ")[1] for line in faults(russian, texts)] == ["missing", "stale"]
    update(russian, texts)
    assert list(faults(russian, texts)) == ["ru.po: fuzzy: '&Open {file} again'"]


def test_templates_are_read_and_a_computed_text_is_refused(tmp_path):
    (tmp_path / "resources").mkdir()
    (tmp_path / "resources" / "page.html").write_text("{{ tr('Maps') | own_filter }}")
    assert "Maps" in texts_of(tmp_path, "")
    with pytest.raises(ValueError, match=r"main\.py:1"):
        texts_of(tmp_path, "tr(f'{count} rows')")


def test_a_translated_page_goes_stale_when_the_english_changes(tmp_path):
    original, translated = tmp_path / "page.md", tmp_path / "ru.md"
    original.write_text("# One")
    (missing,) = page_faults(original, translated)
    translated.write_text(missing[missing.index("<!--") :] + "\n# Один", "utf-8")
    assert not list(page_faults(original, translated))
    original.write_text("# Two")
    assert "stale" in next(page_faults(original, translated))


def test_the_program_reads_the_catalogue_as_it_is_written(russian, monkeypatch, request):
    monkeypatch.setattr(translation, "catalogue_path", lambda language: russian)
    translation._catalogue.cache_clear()
    request.addfinalizer(translation._catalogue.cache_clear)
    meanings = later("Scale"), later_in("colours", "Scale")
    use_language("ru")
    assert (
        [str(text) for text in meanings] == [tr("Scale"), tr_in("colours", "Scale")] == ["Масштаб", "Шкала"]
    )
    counted = [tr_n("One row", "{n} rows", count) for count in (21, 3, 12000)]
    assert counted == ["21 строка", "3 строки", "12\u00a0000 строк"]
    assert tr_n("Column {names}", "Columns {names}", 21, names="…") == "Столбцы …"
