"""The window in Russian and Czech, and changing from one language to another."""

import re

import pytest
from PySide6.QtCore import QLocale
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QAbstractButton, QLabel, QMenu, QTextEdit, QToolBar, QWidget

from engine.describe.names import cluster_names
from gui.window.help import HelpWindow
from gui.window.language import preferred_language
from gui.work.preferences import remember, user_dialect
from tests.driver import settle
from tests.samples import saved
from tests.tour import customers, tour

# Names of programs, formats and methods, and what exports and recipes spell alike in every language.
SAME_IN_RUSSIAN = (
    "SOM Wizard Excel CSV csv xlsx OpenDocument Parquet SPSS Stata SQL LTER MAXNET LVQ UTF Language "
    "Recency Frequency Monetary Tenure Mean order unusual"
)


def choose_language(app, name):
    app.act(name)
    settle(0.01)


def captions(window):
    """Each visible label and button, with the text that it shows."""
    parts = (*window.findChildren(QLabel), *window.findChildren(QAbstractButton))
    return [(part, part.text()) for part in parts if part.isVisible() and part.window() is window]


def latin_words(window):
    texts = [window.windowTitle(), *(text for _, text in captions(window))]
    texts += [sheet.toPlainText() for sheet in window.findChildren(QTextEdit)]
    texts += [action.text() for menu in window.findChildren(QMenu) for action in menu.actions()]
    texts += [part.toolTip() + " " + part.accessibleName() for part in window.findChildren(QWidget)]
    plain = re.sub(r"<[^>]*>|&\w+;|Ctrl\+\S+|\S*[/\\]\S+", " ", " ".join(texts))
    return set(re.findall(r"\b[A-Za-z]{3,}\b", plain)) - {*SAME_IN_RUSSIAN.split(), "English"}


def shared_keys(texts):
    keys = [key for text in texts if (key := QKeySequence.mnemonic(text).toString())]
    return {key for key in keys if keys.count(key) > 1}


@pytest.mark.parametrize("name", ["Русский", "Čeština"])
def test_every_page_is_translated_and_has_its_own_alt_keys(app, tmp_path, name):
    choose_language(app, name)
    bar, faults = app.window.menuBar(), {}
    for menu in (bar, *bar.findChildren(QMenu)):
        faults[menu.actions()[0].text() if menu.actions() else ""] = shared_keys(
            a.text() for a in menu.actions()
        )
    for stop, window in tour(app, tmp_path):
        menus = [action.text() for action in bar.actions() if window is app.window]
        faults[stop] = shared_keys([*menus, *(text for _, text in captions(window))])
        if name == "Русский":
            faults[stop] |= latin_words(window)
    assert {stop: found for stop, found in faults.items() if found} == {}


def test_another_language_keeps_the_work_and_rewords_only_the_generated_names(app, tmp_path):
    app.load(saved(customers(), tmp_path / "клиенты.csv"))
    app.fix_count(3)
    app.run()
    app.rename(0, "Mine")
    app.open_tab("Maps")
    analysis, dialect = app.analysis, user_dialect()
    assert re.search("(?i)high|low", " ".join(cluster_names(analysis.model.partition)))

    choose_language(app, "Русский")
    assert app.analysis is analysis and app.document.unsaved and app.results.tab == "maps"
    names = app.document.labelled.table.column("cluster_name").categories.levels
    assert names[0] == "Mine" and re.fullmatch("[^a-z]*: (высокий|низкий)[^a-z]*", " ".join(names[1:]))
    assert len(app.window.findChildren(QToolBar)) == 1
    assert QLocale().decimalPoint() == "," and user_dialect() == dialect
    app.act("Первые шаги")
    assert app.dialog(HelpWindow).text.toPlainText().startswith("Первые шаги")

    choose_language(app, "English")
    app.act("Undo")
    assert "Mine" not in cluster_names(app.analysis.model.partition)
    app.act("Close")
    assert "not saved" in app.answer("Cancel")


@pytest.mark.parametrize(
    ("system", "chosen", "language"), [("ru_KZ", "", "ru"), ("de_DE", "", "en"), ("ru_RU", "cs", "cs")]
)
def test_the_system_decides_unless_a_language_was_chosen(monkeypatch, system, chosen, language):
    monkeypatch.setattr(QLocale, "system", lambda: QLocale(system))
    remember("language", chosen)
    assert preferred_language() == language
