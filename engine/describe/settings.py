"""An analysis's settings as named facts, for the window, the workbook and the report."""

from collections.abc import Iterable, Iterator

from engine.core.formatting import exact_text, rows_text
from engine.core.translation import tr, tr_n
from engine.describe import labels
from engine.describe.networks import units_text
from engine.describe.preparation import step_text
from engine.describe.quality import Facts
from engine.describe.trait_words import capitalised
from engine.features.roles import ColumnPlan
from engine.pipeline.analysis import Analysis
from engine.pipeline.recipe import Recipe
from engine.tables.table import Column

# Excel holds no more in one place.
_LONGEST_VALUE = 30_000


def setting_facts(analysis: Analysis, roles: Iterable[str] = labels.ROLES) -> Facts:
    """Every setting that shaped the result. Only the columns of these `roles` are named."""
    recipe, table, network = analysis.recipe, analysis.table, analysis.model.network
    lattice, kind, sheet = network.lattice, network.kind, table.source.reading.sheet
    name = tr("{file}, sheet {sheet}", file=table.name, sheet=sheet) if sheet else table.name
    facts = [(tr("Table"), f"{name}: {rows_text(table.n_rows)}")]
    for number, step in enumerate(recipe.prepare, 1):
        facts.append((tr("Step {number}", number=number), step_text(step)[:_LONGEST_VALUE]))
    planned = list(zip(analysis.plans, table.columns, strict=True))
    for role in roles:
        if names := [_column_text(plan, column) for plan, column in planned if plan.role == role]:
            facts.append((str(labels.ROLES[role]), ", ".join(names)[:_LONGEST_VALUE]))
    if recipe.unit_rows:
        facts.append((tr("Rows"), tr("Scaled to unit length")))
    held_out = rows_text(int(analysis.is_test.sum()))
    facts.append(
        (tr("Held out for testing"), f"{held_out}, {str(labels.SPLITS[recipe.split.method]).lower()}")
    )
    size = f"{lattice.width} × {lattice.height}, {str(labels.SHAPES[lattice.shape]).lower()}"
    if lattice.wrap:
        size = tr("{size}, without edges", size=size)
    facts.append(
        (str(labels.NETWORKS[kind.key]), size if kind.has_lattice else units_text(kind, lattice.n_cells))
    )
    if not kind.has_patterns:
        facts += _training_facts(analysis)
    if kind.has_lattice:
        facts.append((tr("Clustering"), _clustering_text(analysis)))
    if (lvq := recipe.lvq) is not None:
        rule = tr("{rule}, rate {rate}", rule=labels.LVQ_RULES[lvq.rule], rate=exact_text(lvq.rate))
        facts.append((tr("Classifier"), rule))
    for name, value in _fine_settings(recipe):
        if value is not None:
            facts.append((capitalised(name), exact_text(value)))
    return [*facts, (tr("Seed"), str(recipe.seed))]


def _fine_settings(recipe: Recipe) -> Iterator[tuple[str, float | None]]:
    """The numbers that only some methods use."""
    if recipe.training.mode == "online":
        yield tr("epochs between reshuffles"), recipe.training.reshuffle_every
    if recipe.clustering.method == "threshold":
        yield tr("output threshold"), recipe.clustering.output_threshold
        yield tr("merging threshold"), recipe.clustering.merge_threshold
    if recipe.lvq is not None:
        yield tr("LVQ window"), recipe.lvq.window
        yield tr("LVQ epsilon"), recipe.lvq.epsilon
        yield tr("LVQ steps"), recipe.lvq.steps


def _column_text(plan: ColumnPlan, column: Column) -> str:
    details = []
    if plan.role == "input" and column.kind == "number" and plan.scaling != "auto":
        details.append(tr("scaling: {scaling}", scaling=str(labels.SCALINGS[plan.scaling]).lower()))
    if plan.role == "input" and plan.order:
        details.append(tr("ranked from “{low}” to “{high}”", low=plan.order[0], high=plan.order[-1]))
    if plan.role == "input" and plan.weight != 1:
        details.append(tr("weight {weight}", weight=exact_text(plan.weight)))
    return f"{plan.name} ({', '.join(details)})" if details else plan.name


def _clustering_text(analysis: Analysis) -> str:
    clustering = analysis.recipe.clustering
    details = [str(labels.METHODS[clustering.method])]
    if clustering.count:
        details.append(tr_n("{n} cluster", "{n} clusters", clustering.count))
    elif clustering.method != "threshold":
        details.append(tr("count at significance {level}", level=exact_text(clustering.significance)))
    if analysis.edited:
        details.append(tr("edited afterwards"))
    return ", ".join(details)


def _training_facts(analysis: Analysis) -> Facts:
    network = analysis.model.network
    training = network.kind.training(analysis.recipe)
    assert training.start is not None
    details = [str(labels.MODES[training.mode])]
    if network.kind.has_lattice:
        details.append(tr("neighbourhood: {kind}", kind=labels.NEIGHBOURHOODS[training.neighbourhood]))
    if training.conscience:
        details.append(tr("conscience"))
    if training.convex_combination:
        details.append(tr("convex combination"))
    else:
        details.append(tr("start: {start}", start=str(labels.STARTS[training.start]).lower()))
    stages = network.kind.stages(analysis.recipe, network.lattice, int(analysis.is_train.sum()))
    intervals = (
        f"{stage.epochs} × ({exact_text(stage.radius)}; {exact_text(stage.rate)})" for stage in stages
    )
    return [(tr("Training"), ", ".join(details)), (tr("Epochs × (radius; rate)"), ", ".join(intervals))]
