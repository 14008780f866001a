"""What the tutorial says of its example is so."""

import pandas as pd


def test_the_tutorials_findings_hold(app, tmp_path):
    app.act("Customers")
    analysis = app.run()
    app.export(tmp_path / "out.csv")
    rows = pd.read_csv(tmp_path / "out.csv")
    clusters = rows.groupby("cluster").agg(
        size=("Spend", "size"),
        spend=("Spend", "sum"),
        churn=("Churn", lambda churn: (churn == "Yes").mean()),
        inactive=("Days inactive", "median"),
    )
    best, leaving = clusters.loc[clusters.spend.idxmax()], clusters.loc[clusters.churn.idxmax()]
    assert len(clusters) == 5 and analysis.verdict.natural
    assert round(len(rows) / best["size"]) == 6 and best.spend > rows.Spend.sum() / 2 and best.churn < 0.05
    assert round(1 / leaving.churn) == 2 and leaving.inactive > 90
    assert any("probability" in name for name in rows)
