"""The findings as pages of text: who is in each cluster, the target, and the quality."""

from collections.abc import Iterator

from engine.clusters.verdict import Assessment
from engine.core.arrays import Ints
from engine.core.formatting import counted, share_text, shortened
from engine.describe.evaluation import Evaluation
from engine.describe.findings import Findings
from engine.describe.names import cluster_titles, description
from engine.describe.quality import QUALITY_HINT, quality_facts
from engine.describe.settings import setting_facts
from engine.pipeline.analysis import Analysis
from gui.widgets.text import html_heading, html_paragraph, html_table

_CLUSTERS_WITH_ROWS = 30


def descriptions(analysis: Analysis, findings: Findings, assessment: Assessment | None) -> Iterator[str]:
    items, table = analysis.model.clusters, analysis.table
    placed = sum(item.rows for item in items)
    naming = [
        each
        for plan, each in zip(analysis.plans, table.columns, strict=True)
        if plan.role == "info" and each.kind == "text"
    ]
    for cluster, (item, rows) in enumerate(zip(items, findings.typical_rows, strict=True)):
        yield html_heading(cluster_titles(analysis.model.partition)[cluster], item.colour)
        size = f"{counted(item.rows, 'row')} · {share_text(item.rows / placed)} of the table"
        if assessment and assessment.stability:
            size += f" · stability {share_text(assessment.stability[cluster])}"
        yield html_paragraph(size, faint=True)
        yield html_paragraph(description(item))
        if len(rows) and cluster < _CLUSTERS_WITH_ROWS:
            shown = [*naming[:1], *map(table.column, findings.telling_inputs(cluster))]
            texts = [
                [str(number) for number in table.row_numbers[rows]],
                *([shortened(text, 30) for text in each.texts(rows)] for each in shown),
            ]
            yield html_table(
                ["Most typical rows", *(shortened(each.name, 30) for each in shown)], zip(*texts, strict=True)
            )


def target(analysis: Analysis, evaluation: Evaluation) -> Iterator[str]:
    classes = [shortened(name, 24) for name in evaluation.classes]
    yield html_heading(f"Predicting {evaluation.target.name}")
    yield html_paragraph(
        "The test rows took no part in training, so their figure is what to expect on new rows.", True
    )
    fits = [(fit.model, evaluation.text(fit.train), evaluation.text(fit.test)) for fit in evaluation.fits]
    yield html_table([evaluation.measure, "Training rows", "Test rows"], fits, 1)
    yield html_heading("Rows of each cluster, by target")
    names = [shortened(title, 53) for title in cluster_titles(analysis.model.partition)]
    yield _counts("Cluster", names, classes, evaluation.contingency)
    yield html_heading(evaluation.confusion_title)
    yield _counts("True ↓   Predicted →", classes, classes, evaluation.confusion)


def quality(analysis: Analysis, assessment: Assessment | None) -> Iterator[str]:
    yield html_heading("Quality")
    yield html_paragraph(str(QUALITY_HINT), True)
    yield html_table((), quality_facts(analysis, assessment))
    yield html_heading("Settings")
    yield html_table((), [(name, shortened(value, 1500)) for name, value in setting_facts(analysis)])


def _counts(corner: str, names: list[str], classes: list[str], counts: Ints) -> str:
    rows = (
        [name, *(f"{count:,}" if count else "·" for count in line)]
        for name, line in zip(names, counts, strict=True)
    )
    return html_table([corner, *classes], rows, 1)
