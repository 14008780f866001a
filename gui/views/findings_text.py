"""The findings as pages of text: who is in each cluster, the target, and the quality."""

from collections.abc import Iterator

from engine.clusters.verdict import Assessment
from engine.core.arrays import Ints
from engine.core.formatting import count_text, rows_text, share_text, shortened
from engine.core.translation import tr
from engine.describe.findings import Findings
from engine.describe.names import cluster_titles, description
from engine.describe.quality import QUALITY_HINT, quality_facts
from engine.describe.settings import setting_facts
from engine.describe.target.evaluation import Evaluation
from engine.pipeline.analysis import Analysis
from gui.widgets.text import html_heading, html_paragraph, html_table

_CLUSTERS_WITH_ROWS = 30


def descriptions(analysis: Analysis, findings: Findings, assessment: Assessment | None) -> Iterator[str]:
    """Each cluster's size, description and most typical rows, as parts of a Sheet."""
    items, table = analysis.model.clusters, analysis.table
    placed = sum(item.rows for item in items)
    naming = [
        column
        for plan, column in zip(analysis.plans, table.columns, strict=True)
        if plan.role == "info" and column.kind == "text"
    ]
    for cluster, (item, rows) in enumerate(zip(items, findings.typical_rows, strict=True)):
        yield html_heading(cluster_titles(analysis.model.partition)[cluster], item.colour)
        figures = [rows_text(item.rows), tr("{share} of the table", share=share_text(item.rows / placed))]
        if assessment and assessment.stability:
            figures.append(tr("stability {share}", share=share_text(assessment.stability[cluster])))
        yield html_paragraph(" · ".join(figures), faint=True)
        yield html_paragraph(description(item))
        if len(rows) and cluster < _CLUSTERS_WITH_ROWS:
            shown = [*naming[:1], *(table.column(trait.column) for trait in findings.traits[cluster])]
            texts = [
                [str(number) for number in table.row_numbers[rows]],
                *([shortened(text, 30) for text in column.texts(rows)] for column in shown),
            ]
            yield html_table(
                [tr("Most typical rows"), *(shortened(column.name, 30) for column in shown)],
                zip(*texts, strict=True),
            )


def target(analysis: Analysis, evaluation: Evaluation) -> Iterator[str]:
    """How well the target is predicted and how it falls among the clusters, as parts of a Sheet."""
    classes = [shortened(name, 24) for name in evaluation.classes]
    yield html_heading(tr("Predicting {target}", target=evaluation.target.name))
    yield html_paragraph(
        tr("The test rows took no part in training, so their figure is what to expect on new rows."),
        faint=True,
    )
    fits = [(fit.model, evaluation.text(fit.train), evaluation.text(fit.test)) for fit in evaluation.fits]
    yield html_table([evaluation.measure, tr("Training rows"), tr("Test rows")], fits, numbers_from=1)
    yield html_heading(tr("Rows of each cluster, by target"))
    names = [shortened(title, 53) for title in cluster_titles(analysis.model.partition)]
    yield _counts(tr("Cluster"), names, classes, evaluation.contingency)
    yield html_heading(evaluation.confusion_title)
    yield _counts(tr("True ↓   Predicted →"), classes, classes, evaluation.confusion)


def quality(analysis: Analysis, assessment: Assessment | None) -> Iterator[str]:
    """The quality figures and the settings, as parts of a Sheet."""
    yield html_heading(tr("Quality"))
    yield html_paragraph(str(QUALITY_HINT), faint=True)
    yield html_table((), quality_facts(analysis, assessment))
    yield html_heading(tr("Settings"))
    yield html_table((), [(name, shortened(value, 1500)) for name, value in setting_facts(analysis)])


def _counts(corner: str, names: list[str], classes: list[str], counts: Ints) -> str:
    rows = (
        [name, *(count_text(count) if count else "·" for count in line)]
        for name, line in zip(names, counts, strict=True)
    )
    return html_table([corner, *classes], rows, numbers_from=1)
