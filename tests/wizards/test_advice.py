"""The roles page points out a likely outcome, and inputs that repeat each other."""

import numpy as np

from tests.driver import click, settle
from tests.samples import IRISES, customers, saved


def test_one_click_follows_each_piece_of_advice(app, tmp_path):
    frame = customers()
    frame["income in euros"] = (frame["income"] * 0.9).round(2)
    frame["<b>Churn"] = np.random.default_rng(0).choice(["Yes", "No"], len(frame))
    app.load(saved(frame, tmp_path / "customers.csv"))
    advice = app.page.advice
    settle()
    assert "“<b>Churn” looks like an outcome" in advice.outcome.text()
    assert "“income”" in advice.repeats.text() and "“income in euros”" in advice.repeats.text()
    click(advice.target_button)
    settle()
    assert not advice.outcome.isVisible()
    click(advice.thin_button)
    settle()
    assert not advice.isVisible()
    roles = {plan.name: plan.role for plan in app.run().plans}
    assert [roles[name] for name in ("income", "income in euros", "<b>Churn")] == ["input", "info", "target"]


def test_a_table_with_neither_gets_no_advice(app):
    app.load(IRISES)
    assert not app.page.advice.isVisible()
