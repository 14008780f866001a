"""The tables that are handed out: the clustered rows, the cells, and the workbook's further sheets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from engine.clusters.partition import Partition
from engine.core.arrays import Floats, Ints
from engine.core.progress import Progress, unwatched
from engine.core.translation import tr
from engine.describe.findings import profiles_with_roles
from engine.describe.names import cluster_names, description
from engine.describe.preparation import preparation_notes
from engine.describe.profile_grid import profile_lines
from engine.describe.quality import flag_notes, quality_facts
from engine.describe.rules import figures, rule_text, rules_of
from engine.describe.settings import setting_facts
from engine.features.result_names import PREDICTED, PROBABILITY
from engine.output.cluster_sheets import profile_sheet, rate_columns, typical_column
from engine.pipeline.analysis import Analysis
from engine.pipeline.model import Model
from engine.pipeline.scoring import Scoring
from engine.pipeline.trained_network import FLAG_WORDS, Placement
from engine.tables.dialect import STANDARD, Dialect
from engine.tables.formats.export.styled_sheet import StyledSheet
from engine.tables.notation import Notation
from engine.tables.table import Column, Table, category_column, new_table, number_column, unique_name
from engine.tables.write import write_table

_DISTANCE_DECIMALS = 6
_SHARE_DECIMALS = 4


@dataclass(frozen=True)
class Labelled:
    """The user's columns, then the results from position `first_result` on."""

    table: Table
    first_result: int

    @property
    def notes(self) -> list[str]:
        name = self.table.columns[self.first_result].name
        return (
            []
            if name == "cluster"
            else [tr("The table has a column “cluster”, so the new one is “{name}”.", name=name)]
        )

    def renamed(self, partition: Partition) -> "Labelled":
        """For the same clusters under new names."""
        columns, place = list(self.table.columns), self.first_result + 1
        columns[place] = category_column(
            columns[place].name, columns[place].categories.codes, cluster_names(partition)
        )
        return replace(self, table=self.table.with_columns(columns))

    def extended(self, further: Sequence[Column]) -> "Labelled":
        """With more results at the end, under names that are still free."""
        columns = self.table.columns
        added = _renamed(further, (column.name for column in columns))
        return replace(self, table=self.table.with_columns([*columns, *added]))


def cluster_columns(clusters: Ints, partition: Partition, prefix: str = "") -> list[Column]:
    """Each row's cluster by its number and by its name. `clusters` are positions, or -1 for none."""
    return [
        number_column(f"{prefix}cluster", clusters + 1, gaps=clusters < 0),
        category_column(f"{prefix}cluster_name", clusters, cluster_names(partition)),
    ]


def label_rows(
    table: Table,
    model: Model,
    placement: Placement,
    kept: Sequence[Column],
    samples: Ints | None = None,
    progress: Progress = unwatched,
) -> Labelled:
    """The `kept` columns, then the results. `samples` is 0 for training, 1 for test and -1 for neither."""
    cells, lattice = placement.cells, model.network.lattice
    clusters, unplaced = model.partition.of_rows(cells), cells < 0
    results = [
        *cluster_columns(clusters, model.partition),
        number_column("cell", cells, gaps=unplaced),
        number_column("cell_x", cells % lattice.width, gaps=unplaced),
        number_column("cell_y", cells // lattice.width, gaps=unplaced),
        number_column("distance_to_cell", _rounded(placement.distances)),
        number_column("distance_to_cluster", _rounded(model.cluster_distances(table, placement, progress))),
    ]
    if samples is not None:
        results.append(category_column("sample", samples, ("train", "test")))
    results.append(category_column("flag", placement.flags.astype(np.int32), FLAG_WORDS))
    if model.predictor is not None and placement.predicted is not None:
        target = model.predictor.target
        results.append(target.as_column(PREDICTED + target.name, placement.predicted))
        if (chances := model.predictor.probabilities(placement.winners, placement.predicted)) is not None:
            of_class = "" if target.rarer is None else f"_{target.classes[target.rarer]}"
            results.append(
                number_column(PROBABILITY + target.name + of_class, chances.round(_SHARE_DECIMALS))
            )
    return Labelled(
        table.with_columns([*kept, *_renamed(results, (c.name for c in table.columns))]), len(kept)
    )


def clustered_rows(analysis: Analysis, progress: Progress = unwatched) -> Labelled:
    """The analysis's table, less its unused columns, with each row's results."""
    samples = np.select([analysis.is_train, analysis.is_test], [0, 1], -1).astype(np.int32)
    kept = [
        column
        for column, plan in zip(analysis.table.columns, analysis.plans, strict=True)
        if plan.role != "unused"
    ]
    return label_rows(analysis.table, analysis.model, analysis.placement, kept, samples, progress)


def scored_rows(model: Model, scoring: Scoring, progress: Progress = unwatched) -> Labelled:
    """A new table with the results that the model gave it."""
    return label_rows(scoring.table, model, scoring.placement, scoring.kept, None, progress)


def scoring_notes(scoring: Scoring, labelled: Labelled) -> list[str]:
    """All that the user should know about a scored table."""
    return [
        *scoring.table.source.sentences,
        *preparation_notes(scoring.prepared),
        *map(str, scoring.notes),
        *labelled.notes,
        *flag_notes(scoring.placement),
    ]


def cell_table(analysis: Analysis) -> Table:
    """A row a cell, with its weights in original units. `hits` counts the training and the test rows."""
    network = analysis.model.network
    weights = [network.coding.decode_input(each, network.weights) for each in network.coding.inputs]
    places = [
        number_column("cell", np.arange(network.lattice.n_cells)),
        number_column("cell_x", network.lattice.x),
        number_column("cell_y", network.lattice.y),
        number_column("cluster", analysis.model.partition.of_cell + 1),
        number_column("hits", analysis.hits),
    ]
    return new_table(
        "Cells", [*_renamed(places, (column.name for column in weights)), *weights], analysis.table.source
    )


def cluster_table(analysis: Analysis) -> Table:
    """A row a cluster, with its rates and each column's typical value."""
    clusters, sizes = analysis.model.clusters, analysis.membership.sizes
    summary = [
        number_column("cluster", np.arange(1, len(clusters) + 1)),
        _text_column("cluster_name", cluster_names(analysis.model.partition)),
        number_column("rows", sizes),
        number_column("share", np.round(sizes / sizes.sum(), _SHARE_DECIMALS)),
        _text_column("description", [description(cluster) for cluster in clusters]),
    ]
    if any(cluster.note for cluster in clusters):
        summary.append(_text_column("note", [cluster.note for cluster in clusters]))
    profiles = profiles_with_roles(analysis, analysis.membership)
    summary += rate_columns(analysis, [profile for _, profile in profiles])
    typical = [typical_column(profile, role == "target") for role, profile in profiles if role != "info"]
    return new_table(
        "Clusters",
        [*_renamed(summary, (column.name for column in typical)), *_renamed(typical, ())],
        analysis.table.source,
    )


def rule_table(analysis: Analysis) -> Table:
    """A row a rule, with the members that it catches and how often it is right."""
    clusters, names = rules_of(analysis).clusters, cluster_names(analysis.model.partition)
    positions = np.repeat(np.arange(len(clusters)), [len(found.rules) for found in clusters])
    rules = [(rule, found) for found in clusters for rule in found.rules]
    catches, right = np.round([figures(rule, found) for rule, found in rules], _SHARE_DECIMALS).T
    percent = Notation("percent")
    columns = [
        number_column("cluster", positions + 1),
        category_column("cluster_name", positions, names),
        _text_column("rule", [rule_text(rule) for rule, _ in rules]),
        number_column("rows_that_meet_it", np.array([rule.picked for rule, _ in rules])),
        number_column("members_caught", np.array([rule.caught for rule, _ in rules])),
        number_column("share_caught", catches, notation=percent),
        number_column("share_right", right, notation=percent),
    ]
    return new_table("Rules", columns, analysis.table.source)


def write_clustered(
    analysis: Analysis, table: Table, path: Path, progress: Progress = unwatched, dialect: Dialect = STANDARD
) -> tuple[str, ...]:
    """Write `table`, some or all of the clustered rows, and return notes for the user."""
    sheets: dict[str, Table | StyledSheet] = {}
    if path.suffix.lower() == ".xlsx":
        names, values = zip(*setting_facts(analysis), *quality_facts(analysis), strict=True)
        settings = new_table("Settings", [_text_column("setting", names), _text_column("value", values)])
        sheets = {
            tr("Clusters"): cluster_table(analysis),
            tr("Settings"): settings,
            tr("Profiles"): profile_sheet(
                profile_lines(profiles_with_roles(analysis, analysis.membership)), analysis.model.partition
            ),
            tr("Rules"): rule_table(analysis),
        }
    return write_table(table, path, progress, sheets, dialect)


def _rounded(distances: Floats) -> Floats:
    """Digits beyond float32's precision are noise."""
    return np.round(distances.astype(np.float64), _DISTANCE_DECIMALS)


def _renamed(columns: Iterable[Column], reserved: Iterable[str]) -> list[Column]:
    taken, renamed = set(reserved), []
    for column in columns:
        name = unique_name(column.name, taken)
        taken.add(name)
        renamed.append(column if name == column.name else replace(column, name=name))
    return renamed


def _text_column(name: str, texts: Sequence[str]) -> Column:
    levels = tuple(dict.fromkeys(texts))
    return category_column(name, np.array([levels.index(text) for text in texts], np.int32), levels)
