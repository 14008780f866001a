"""From a file to a director's briefing and next month's movers, in one sitting at the real window."""

import sqlite3

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QApplication

from engine.output.project_file import open_project
from gui.views.acting.compare_dialog import CompareDialog
from gui.views.acting.rules_dialog import RulesDialog
from gui.views.score_dialog import ScoreDialog
from tests.driver import click, press, settle
from tests.samples import names_of, saved
from tests.shop import texts_of

SIZES = (150, 90, 60)


def subscribers():
    """Three types, who spend 20, 50 and 300 on average, and of whom 10%, 20% and 60% have left."""
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "Customer": [f"K-{number:04}" for number in rng.permutation(300)],
            "Spend": np.repeat([20, 50, 300], SIZES) + np.resize([-2, -1, 0, 1, 2], 300),
            "Tenure": (np.repeat([60, 30, 6], SIZES) + rng.normal(size=300)).round(1),
            "Plan": np.repeat(["Basic", "Plus", "Gold"], SIZES),
            "Churn": np.where(np.arange(300) % 10 < np.repeat([1, 2, 6], SIZES), "Yes", "No"),
        }
    )


def type_text(app, text):
    app.dialog().setTextValue(text)
    app.dialog().accept()
    settle()


def test_the_whole_story(app, tmp_path):
    frame, overview = subscribers(), app.results.overview
    app.load(saved(frame, tmp_path / "january.csv"))
    app.set_role("target", "Churn")
    app.run()
    settle()

    # Who matters is on the first screen.
    assert overview.isVisible() and [row[1:4] for row in texts_of(overview.model.grid)] == [
        ["50% 150", "12%", "10% vs 23%"],
        ["30% 90", "18%", "20% vs 23%"],
        ["20% 60", "71%", "60% vs 23%"],
    ]
    app.rename(2, "Big spenders")
    headline = "20% of the rows, “Big spenders”, bring 71% of Spend, and their rate of Churn is 60%"
    assert headline in overview.headlines.text()
    app.select_clusters(2)
    assert "median 300, overall 35" in overview.card.toPlainText() and "K-0" in overview.card.toPlainText()
    click(overview.note_button)
    type_text(app, "Ring them this week")

    # Why: the profiles and the target.
    app.open_tab("Profiles")
    press(app.results.profiles, "Copy")
    churn = QApplication.clipboard().text().splitlines()[1].split("\t")
    assert [churn[0], *churn[2:]] == ["Churn: yes", "23%", "10%", "20%", "60%"]
    target = app.sheet_text("Target")
    assert all(words in target for words in ("2.6×", "What drives it", "Baseline: always “no”"))

    # By what rule: the copied SQL finds the same customers.
    app.act("Rules")
    settle()
    press(app.dialog(RulesDialog), "Copy as SQL")
    settle()
    press(app.dialog(RulesDialog), "Close")
    database = sqlite3.connect(":memory:")
    frame.to_sql("customers", database)
    found = database.execute(f"SELECT {QApplication.clipboard().text()} FROM customers").fetchall()
    database.close()
    assert [cluster for (cluster,) in found] == np.repeat([1, 2, 3], SIZES).tolist()

    # A split leaves the others alone, and can be taken back.
    first = app.analysis
    app.select_clusters(0)
    click(app.results.clusters.split_button)
    settle()
    assert len(names_of(app.analysis)) == 4 and set(names_of(first)[1:]) < set(names_of(app.analysis))
    app.act("Undo")
    settle()

    # A second run keeps the first, and takes over its names and notes.
    app.act("Wizard")
    app.fix_count(4)
    app.run()
    app.act("Compare analyses")
    settle()
    press(app.dialog(CompareDialog), "Carry names over")
    settle()
    press(app.dialog(CompareDialog), "Close")
    assert "Big spenders" in names_of(app.analysis)
    app.act("Delete this analysis")
    app.answer("Delete")
    assert app.analysis is first

    # Handing over: the report, the workbook and the project.
    app.act("Report")
    app.dialog().title.setText("Who we are losing")
    press(app.dialog(), "Save…")
    app.choose(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(words in page for words in ("<h1>Who we are losing", headline, "Ring them this week"))
    assert not any(customer in page for customer in frame["Customer"])
    app.export(tmp_path / "clusters.xlsx")
    sheets = pd.read_excel(tmp_path / "clusters.xlsx", None, engine="openpyxl")
    assert sheets["Clusters"]["target_rate"].tolist() == [0.1, 0.2, 0.6] and {"Profiles", "Rules"} < {*sheets}
    chances = sheets["Data"].groupby("cluster")["probability_Churn_Yes"].mean()
    assert chances[3] > 2 * chances[1]
    app.act("Save")
    app.choose(tmp_path / "january.somw")
    assert open_project(tmp_path / "january.somw").analysis.briefing.title == "Who we are losing"

    # Who moved: next month, five of the big spenders are on the basic plan.
    frame.loc[295:, ["Spend", "Tenure", "Plan"]] = 20, 60, "Basic"
    app.act("Score")
    app.choose(saved(frame, tmp_path / "february.csv"))
    app.finish()
    press(app.dialog(ScoreDialog), "Export…")
    app.export(tmp_path / "scored.csv")
    scored = pd.read_csv(tmp_path / "scored.csv")
    moved = scored[scored["cluster"] != scored["previous_cluster"]]
    assert moved["Customer"].tolist() == frame["Customer"][295:].tolist()
    assert set(moved["previous_cluster_name"]) == {"Big spenders"}
