"""Visits every page, view and dialog in the language in use, on tables that hold no Latin letter."""

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QDialog

from engine.core.translation import tr
from gui.views.result_view import TABS
from tests.driver import Button, click, press, settle
from tests.order_lines import order_lines


def customers(seed=0):
    """Three kinds of customer, with gaps, a year and a flag."""
    rng, kind = np.random.default_rng(seed), np.arange(150) % 3
    return pd.DataFrame(
        {
            "Код клиента": np.arange(7001, 7151),
            "Доход": rng.normal(np.array([30000, 65000, 140000])[kind], 6000).round(),
            "Возраст": np.where(
                np.arange(150) % 17, rng.normal(np.array([24, 61, 40])[kind], 3).round(), np.nan
            ),
            "Сумма покупок": rng.normal(np.array([900, 2500, 9000])[kind], 200).round(2),
            "Год рождения": rng.normal(np.array([2001, 1964, 1985])[kind], 3).astype(int),
            "Канал": np.array(["Сайт", "Магазин", "Приложение"])[kind],
            "Отток": np.where(rng.random(150) < np.array([0.6, 0.2, 0.05])[kind], "Да", "Нет"),
        }
    )


def purchases():
    lines = order_lines(40)[["Invoice", "Day", "Customer", "Sum"]].replace({"A": "А", "C": "К"}, regex=True)
    return lines.set_axis(["Заказ", "Дата", "Клиент", "Сумма"], axis=1)


def caption(text):
    return tr(text).replace("&", "")


def pages(app):
    while True:
        settle()
        yield app.page.name, app.wizard
        if app.wizard.nextId() < 0:
            return
        click(app.wizard.button(Button.NextButton))


def dialog(app, name):
    settle()
    yield name, (shown := app.dialog(QDialog))
    shown.reject()
    settle()


def results(app):
    for tab in TABS:
        app.results.open_tab(tab)
        settle()
        yield tab, app.window


def tour(app, folder):
    """Yields a name and the window on top at each stop."""
    table, lines = folder / "клиенты.csv", folder / "заказы.csv"
    customers().to_csv(table, index=False, sep=";", decimal=",")
    purchases().to_csv(lines, index=False)
    opening, saving = app.window.opening, app.window.saving
    yield "start", app.window

    opening.open_path(lines)
    app.finish()
    yield "grouping", app.wizard
    for step in ("&New column", "F&ilter", "Ren&ame a column", "&Merge values"):
        press(app.wizard, caption(step))
        settle(0.3)
        yield step, app.wizard
    app.wizard.done(QDialog.DialogCode.Rejected)
    settle()

    opening.open_path(table)
    yield from pages(app)
    app.finish()
    app.set_role("target", "Отток")
    yield from pages(app)
    app.finish()
    yield from results(app)
    app.act(caption("R&ules…").rstrip("…"))
    yield from dialog(app, "rules")
    saving.report()
    yield from dialog(app, "report")
    saving.export(None)
    yield from dialog(app, "export")
    saving.score_file(table)
    app.finish()
    yield from dialog(app, "score")
    app.act(caption("Networks step &by step…").rstrip("…"))
    settle()
    press(app.dialog(), caption("&Present the row"))
    yield from dialog(app, "lesson")

    opening.cluster()
    app.go_to(tr("Training")).mode.set_value("online")
    yield "online", app.wizard
    app.go_to(tr("Clusters")).rule.set_value("lvq3")
    yield "lvq", app.wizard
    app.page.rule.set_value(None)
    app.back_to(tr("Training")).mode.set_value("batch")
    app.go_to(tr("Clusters")).method.set_value("threshold")
    yield "threshold", app.wizard
    click(app.wizard.button(Button.NextButton))
    app.finish()
    app.window.menus.analyses.compare()
    yield from dialog(app, "compare")
    opening.close_work()
    yield from dialog(app, "question")
