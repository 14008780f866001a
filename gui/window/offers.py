"""The tables that the export wizard offers, for an analysis and for a scored file."""

from functools import partial

from engine.clusters.partition import Partition
from engine.core.arrays import Ints
from engine.core.translation import tr
from engine.output.export import Labelled, cell_table, cluster_table, write_clustered
from engine.output.lines import clustered_lines
from engine.output.movers import lost_members
from engine.pipeline.analysis import Analysis
from engine.pipeline.trained_network import Placement
from engine.prepare.run import Prepared
from engine.tables.write import write_table
from gui.views.score_dialog import ScoreDialog
from gui.window.gap_filling import filling_of_analysis, filling_of_scoring
from gui.window.wizard_port import Offer


def analysis_offers(
    analysis: Analysis, labelled: Labelled, stem: str, shown: Ints | None, shown_first: bool
) -> list[Offer]:
    """The rows, the clusters, the cells and any `shown` rows, in files whose names start with `stem`."""
    table, model, write = labelled.table, analysis.model, partial(write_clustered, analysis)
    offers = [
        Offer(
            tr("Every row with its cluster"),
            table.n_rows,
            tr("{name} clustered", name=stem),
            lambda: table,
            write,
            filling_of_analysis(analysis, labelled),
        ),
        *_lines_offers(analysis.prepared, model.partition, analysis.placement, stem),
        Offer(
            tr("A row a cluster, with its profile"),
            len(model.partition),
            tr("{name} clusters", name=stem),
            partial(cluster_table, analysis),
            write_table,
        ),
        Offer(
            tr("A row a cell, with its weights"),
            len(model.hits),
            tr("{name} cells", name=stem),
            partial(cell_table, analysis),
            write_table,
        ),
    ]
    if shown is not None:
        offer = Offer(
            tr("The rows now shown"),
            len(shown),
            tr("{name} selection", name=stem),
            partial(table.take, shown),
            write_table,
            filling_of_analysis(analysis, labelled, shown),
        )
        offers.insert(0 if shown_first else 1, offer)
    return offers


def scored_offers(dialog: ScoreDialog, stem: str) -> list[Offer]:
    """The scored rows and, once they are matched by an identifier, those who moved, came or left."""
    table, analysis, movement = dialog.labelled.table, dialog.analysis, dialog.moves.movement
    name = tr("{name} scored", name=stem)
    filling = filling_of_scoring(dialog.model, dialog.scoring, dialog.labelled)
    offers = [
        Offer(tr("Every row with its cluster"), table.n_rows, name, lambda: table, write_table, filling),
        *_lines_offers(dialog.scoring.prepared, dialog.model.partition, dialog.scoring.placement, stem),
    ]
    if analysis is None or movement is None:
        return offers
    for title, name, rows, make in (
        (tr("Members who moved"), tr("{name} movers", name=stem), movement.movers, table.take),
        (tr("New members"), tr("{name} new", name=stem), movement.new, table.take),
        (
            tr("Lost members"),
            tr("{name} lost", name=stem),
            movement.lost,
            partial(lost_members, analysis, movement.identifier.name),
        ),
    ):
        if len(rows):
            offers.append(Offer(title, len(rows), name, partial(make, rows), write_table))
    return offers


def _lines_offers(prepared: Prepared, partition: Partition, placement: Placement, stem: str) -> list[Offer]:
    """The original lines, if a step grouped them."""
    if prepared.lines is None:
        return []
    title, name = tr("Every original line with its customer's cluster"), tr("{name} lines", name=stem)
    lines = partial(clustered_lines, prepared, partition, placement)
    return [Offer(title, prepared.source.n_rows, name, lines, write_table)]
