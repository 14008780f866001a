"""The page on the target, for the window and the report."""

from collections.abc import Iterator, Sequence

from engine.core.arrays import Ints
from engine.core.formatting import NO_VALUE, count_text, share_text, shortened
from engine.core.translation import tr, tr_n
from engine.describe.blocks import Block, Entry, Grid, Heading, Paragraph, bar_of
from engine.describe.findings import Findings
from engine.describe.names import cluster_titles
from engine.describe.target.drivers import Driver
from engine.describe.target.evaluation import TOP_SHARE, Evaluation
from engine.describe.target.rates import TargetRates, counted_subject
from engine.pipeline.analysis import Analysis

_MOST_DRIVERS = 10
_CLASSES_PER_GRID = 8


def target_page(analysis: Analysis, findings: Findings) -> Iterator[Block]:
    """The target in each cluster, what drives it, and how well it is predicted. Empty without a target."""
    evaluation, rates = findings.evaluation, findings.rates
    if evaluation is None:
        return
    titles = cluster_titles(analysis.model.partition)
    names = [
        Entry(title, colour=cluster.colour)
        for title, cluster in zip(titles, analysis.model.clusters, strict=True)
    ]
    yield Heading(tr("{target} in each cluster", target=evaluation.target.name))
    if rates is not None:
        yield _rates(rates, names)
        yield Paragraph(tr("Lift is the cluster's figure over the whole table's."), "faint")
    else:
        yield from _counts(tr("Rows"), names, evaluation.classes, evaluation.contingency)
    yield from _drivers(findings.drivers, rates)
    yield from _accuracy(evaluation)


def _rates(rates: TargetRates, names: Sequence[Entry]) -> Grid:
    header = [tr("Cluster"), tr("Rows"), rates.title, tr("Lift")]
    rows = []
    for position, name in enumerate([*names, Entry(tr("Whole table"))]):
        rate = rates.entry(position, name.colour)
        row = [
            name,
            Entry(count_text(rates.rows[position])),
            Entry(rate.text, "", rate.bar, rate.mark, rate.colour),
        ]
        rows.append([*row, Entry(rates.lift_text(position))])
    if rates.target.classes:
        header.append(tr("Share of all cases"))
        cases = rates.values * rates.rows
        for row, own in zip(rows, cases, strict=True):
            row.append(Entry(share_text(own / cases[-1]) if cases[-1] else NO_VALUE))
    return Grid(header, rows, numbers=(1, 3, 4))


def _drivers(drivers: Sequence[Driver], rates: TargetRates | None) -> Iterator[Block]:
    shown = [driver for driver in drivers if driver.is_notable][:_MOST_DRIVERS]
    yield Heading(tr("What drives it"))
    if not shown:
        yield Paragraph(tr("No input explains a notable part of it."))
        return
    header, rows = [tr("Input"), tr("Explains")], []
    for driver in shown:
        bar = bar_of(driver.strength, 0, shown[0].strength)
        rows.append([Entry(driver.column), Entry(share_text(driver.strength), bar=bar)])
        if rates is not None:
            ends = (driver.highest, driver.lowest)
            rows[-1] += [Entry(end[0], f"({rates.text(end[1])})") if end else Entry(NO_VALUE) for end in ends]
    yield Grid(header if rates is None else [*header, tr("Highest for"), tr("Lowest for")], rows)
    hint = tr("Each input is taken alone, with numbers cut into fifths. A link need not be a cause.")
    if left := len(drivers) - len(shown):
        hint += " " + tr_n("{n} weaker input is left out.", "{n} weaker inputs are left out.", left)
    yield Paragraph(hint, "faint")


def _accuracy(evaluation: Evaluation) -> Iterator[Block]:
    yield Heading(tr("How well it is predicted"))
    fits = [
        (fit.model, evaluation.text(fit.train), evaluation.text(fit.test))
        for fit in (*evaluation.fits, evaluation.baseline)
    ]
    yield Grid.of_texts([evaluation.measure, tr("Training rows"), tr("Test rows")], fits, numbers=(1, 2))
    if evaluation.test_rows:
        yield Paragraph(
            tr_n(
                "The {n} test row took no part in training, so its figure is what to expect on new rows.",
                "The {n} test rows took no part in training, so their figure is what to expect on new rows.",
                evaluation.test_rows,
            ),
            "faint",
        )
    if evaluation.caught is not None:
        yield Paragraph(
            tr(
                "The {top} of the test rows with the highest probability hold {caught} of their "
                "cases of {target}.",
                top=share_text(TOP_SHARE),
                caught=share_text(evaluation.caught),
                target=counted_subject(evaluation.target),
            )
        )
    yield Heading(evaluation.confusion_title)
    names = [Entry(name) for name in evaluation.classes]
    yield from _counts(tr("True ↓   Predicted →"), names, evaluation.classes, evaluation.confusion)


def _counts(corner: str, names: Sequence[Entry], classes: Sequence[str], counts: Ints) -> Iterator[Grid]:
    for start in range(0, len(classes), _CLASSES_PER_GRID):
        shown = slice(start, start + _CLASSES_PER_GRID)
        rows = [
            [name, *(Entry(count_text(count) if count else "·") for count in line[shown])]
            for name, line in zip(names, counts, strict=True)
        ]
        header = [corner, *(shortened(name, 24) for name in classes[shown])]
        yield Grid(header, rows, numbers=range(1, len(header)))
