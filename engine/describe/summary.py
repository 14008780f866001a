"""An analysis's settings and quality as named facts, for the window, the workbook and the report."""

from collections.abc import Iterable

import numpy as np

from engine.clusters.verdict import Assessment
from engine.core.formatting import counted, number_text, share_text
from engine.describe import labels
from engine.pipeline.analysis import Analysis
from engine.pipeline.trained_network import Placement
from engine.pipeline.training_plan import stages_of, training_of

Facts = list[tuple[str, str]]

_FLAG_NOTES = {
    "total": "sums of other rows, left out of the clusters",
    "unassigned": "no usable input, or no winner",
    "tied": "equally near to several patterns",
    "unusual": "far from the rows that the model learnt",
}


def flag_notes(placement: Placement) -> list[str]:
    counts = placement.flag_counts().items()
    return [
        f"{counted(count, 'row')} flagged “{flag}”: {_FLAG_NOTES[flag]}." for flag, count in counts if count
    ]


def quality_facts(analysis: Analysis, assessment: Assessment | None = None) -> Facts:
    outcome, network = analysis.outcome, analysis.model.network
    facts = []
    if assessment is not None:
        facts += [
            ("Silhouette", "–" if assessment.silhouette is None else f"{assessment.silhouette:.2f}"),
            ("Explained variance", share_text(assessment.explained_variance)),
        ]
    facts.append(("Quantization error", number_text(outcome.quantization_error)))
    if outcome.topographic_error is not None:
        facts.append(("Topographic error", share_text(outcome.topographic_error)))
    for sample, errors in (("Training", outcome.train), ("Test", outcome.test)):
        if errors is not None:
            figures = f"mean error {number_text(errors.mean)}, largest {number_text(errors.largest)}"
            facts.append(
                (f"{sample} rows", f"{errors.rows:,}: {figures}, {share_text(errors.recognised)} recognised")
            )
    unused = f"{np.count_nonzero(analysis.model.hits == 0):,} of {network.lattice.n_cells:,}"
    facts.append(("Empty cells" if network.is_map else "Dead neurons", unused))
    if network.kind != "hamming":
        facts.append(("Training ended", f"{outcome.stop_reason}, after {counted(outcome.epochs, 'epoch')}"))
    if notes := flag_notes(analysis.placement):
        facts.append(("Flags", " ".join(notes)))
    return facts


def setting_facts(analysis: Analysis, roles: Iterable[str] = labels.ROLES) -> Facts:
    recipe, table, network = analysis.recipe, analysis.table, analysis.model.network
    lattice, sheet = network.lattice, table.source.reading.sheet
    facts = [("Table", f"{table.name}{f', sheet {sheet}' if sheet else ''}: {counted(table.n_rows, 'row')}")]
    for role in roles:
        if names := [
            _column_text(analysis, index) for index, plan in enumerate(analysis.plans) if plan.role == role
        ]:
            facts.append((labels.ROLES[role], ", ".join(names)[:30_000]))
    if recipe.unit_rows:
        facts.append(("Rows", "Scaled to unit length"))
    held_out = f"{counted(int(analysis.is_test.sum()), 'row')}, {labels.SPLITS[recipe.split.method].lower()}"
    size = f"{lattice.width} × {lattice.height}, {labels.SHAPES[lattice.shape].lower()}"
    facts += [
        ("Held out for testing", held_out),
        (labels.NETWORKS[network.kind], size if network.is_map else counted(lattice.n_cells, network.unit)),
    ]
    if network.kind != "hamming":
        facts += _training_facts(analysis)
    if network.is_map:
        clustering = recipe.clustering
        count = (
            f"{clustering.count} clusters"
            if clustering.count
            else f"count at significance {clustering.significance:g}"
        )
        method = labels.METHODS[clustering.method] + (
            "" if clustering.method == "threshold" else f", {count}"
        )
        facts.append(("Clustering", method + ("; edited afterwards" if analysis.edited else "")))
    if recipe.lvq is not None:
        facts.append(("Classifier", f"{labels.LVQ_RULES[recipe.lvq.rule]}, rate {recipe.lvq.rate:g}"))
    return [*facts, ("Seed", str(recipe.seed))]


def _column_text(analysis: Analysis, index: int) -> str:
    plan = analysis.plans[index]
    scaled = (
        plan.role == "input" and analysis.table.columns[index].kind == "number" and plan.scaling != "zscore"
    )
    details = [f"scaling: {labels.SCALINGS[plan.scaling].lower()}"] * scaled
    details += [f"weight {plan.weight:g}"] * (plan.role == "input" and plan.weight != 1)
    return f"{plan.name} ({', '.join(details)})" if details else plan.name


def _training_facts(analysis: Analysis) -> Facts:
    training, network = training_of(analysis.recipe), analysis.model.network
    assert training.start is not None
    rule = [labels.MODES[training.mode]]
    rule += [f"{labels.NEIGHBOURHOODS[training.neighbourhood]} neighbourhood"] * network.is_map
    rule += ["conscience"] * training.conscience
    rule.append(
        "convex combination"
        if training.convex_combination
        else f"start: {labels.STARTS[training.start].lower()}"
    )
    stages = stages_of(analysis.recipe, network.lattice, int(analysis.is_train.sum()))
    intervals = "; ".join(f"{stage.epochs} × ({stage.radius:g}, {stage.rate:g})" for stage in stages)
    return [("Training", ", ".join(rule)), ("Epochs × (radius, rate)", intervals)]
