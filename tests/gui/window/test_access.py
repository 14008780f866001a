"""Accessible names, shortcuts and help."""

import re
from collections import Counter

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QWidget,
)

from engine.core.paths import MANUAL
from gui.views.result_view import TAB_TITLES, TABS
from gui.window.help import HelpWindow
from tests.driver import Button, click, settle
from tests.samples import IRISES


def unnamed(root):
    """Controls that a screen reader could say nothing about."""
    return [
        type(each).__name__
        for each in root.findChildren(QWidget)
        if each.isVisible()
        and each.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not isinstance(each.parent(), QAbstractSpinBox | QComboBox | QLineEdit)
        and not each.accessibleName()
        and not (isinstance(each, QAbstractButton) and each.text())
    ]


def shared_shortcuts(root):
    labels = [each for each in root.findChildren(QLabel) if each.buddy()]
    assert all(each.buddy().focusPolicy() != Qt.FocusPolicy.NoFocus for each in labels)
    texts = [each.text() for each in (*labels, *root.findChildren(QAbstractButton)) if each.isVisible()]
    keys = Counter(QKeySequence.mnemonic(text).toString() for text in texts)
    return [key for key, uses in keys.items() if key and uses > 1]


def heading_in_view(app):
    window = app.dialog(HelpWindow)
    heading = window.text.textCursor().block().text()
    window.close()
    settle()
    return heading


def check_every_page(app):
    while True:
        settle()
        assert (unnamed(app.wizard), shared_shortcuts(app.wizard)) == ([], []), app.page.name
        click(app.wizard.button(Button.HelpButton))
        assert heading_in_view(app) == app.page.name
        if app.wizard.nextId() < 0:
            return
        click(app.wizard.button(Button.NextButton))


def test_every_page_and_view_names_its_controls_and_opens_its_help(app):
    assert unnamed(app.window) == []
    app.preview(IRISES)
    check_every_page(app)
    app.finish()
    app.set_role("target", "Species")
    app.page.unit_rows.set_value(True)
    app.go_to("Training").mode.set_value("online")
    app.go_to("Clusters").rule.set_value("lvq3")
    app.back_to("Column roles")
    check_every_page(app)
    app.finish()
    for tab in TABS:
        app.results.open_tab(tab)
        settle()
        assert unnamed(app.window) == [], tab
        app.act("Help")
        assert heading_in_view(app) == str(TAB_TITLES[tab])
    app.act("Export")
    check_every_page(app)


@pytest.mark.parametrize(
    "page", [*sorted(MANUAL.rglob("*.md")), MANUAL.parent / "README.md"], ids=lambda p: p.name
)
def test_the_manuals_links_and_pictures_exist(page):
    links = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
