"""The command `score`: label new rows with a saved model."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from engine.cli.arguments import reading_from
from engine.cli.console import Steps, aligned, show_result
from engine.cli.files import check_fits, check_lines_fit, check_paths, check_table_names, dialect_from
from engine.cli.filling import Filling
from engine.cli.moving import Moving, open_analysis
from engine.compare.drift import drifted_inputs
from engine.compare.movement import who_moved
from engine.core.errors import require
from engine.core.formatting import share_text
from engine.core.progress import Progress, part
from engine.core.translation import tr, tr_n
from engine.describe.names import cluster_names
from engine.output.export import scored_rows, scoring_notes
from engine.output.lines import clustered_lines
from engine.output.movers import with_previous
from engine.output.project_file import open_model
from engine.pipeline.filling import filled_columns
from engine.pipeline.filling_trial import trial_on_new_rows
from engine.pipeline.model import Model
from engine.pipeline.recipe import load_recipe
from engine.pipeline.scoring import Scoring, reading_for, score
from engine.tables.read import read_table
from engine.tables.reading import Reading
from engine.tables.write import write_table


def run(options: argparse.Namespace) -> None:
    """Do the command, and print its result."""
    _check_options(options)
    saved, steps = open_model(options.project), Steps()
    analysis = None if options.id is None else open_analysis(options.project)
    given = reading_from(options, load_recipe(options.recipe).reading if options.recipe else Reading())
    with steps.step("read", tr("Reading")) as progress:
        table = read_table(
            options.table, reading_for(saved.model, saved.recipe, options.table, given), progress
        )
    with steps.step("score", tr("Scoring")) as progress:
        scoring = score(saved.model, saved.recipe, table, progress)
    moving = None
    if analysis is not None:
        with steps.step("match", tr("Matching")) as progress:
            movement = who_moved(analysis, scoring, options.id)
            moving = Moving(analysis, movement, drifted_inputs(analysis, scoring, progress))
    check_fits(options.output, scoring.table)
    check_lines_fit(options.lines, scoring.prepared)
    filling = Filling()
    if options.fill_gaps:
        with steps.step("fill", tr("Filling")) as progress:
            filling = Filling(
                filled_columns(saved.model, scoring.table, scoring.placement, progress),
                trial_on_new_rows(saved.model, scoring.table, scoring.placement),
            )
    with steps.step("write", tr("Writing")) as progress:
        notes = _write_tables(options, saved.model, scoring, filling, moving, progress)
    names = cluster_names(saved.model.partition)
    result = {
        **_result_keys(names, scoring),
        **filling.result,
        **(moving.result if moving else {}),
        "notes": notes,
        "seconds": steps.seconds,
    }
    lines = [*_result_lines(names, scoring, options.output), *notes, *filling.lines]
    show_result(options.json, result, [*lines, *(moving.lines if moving else ())])


def _check_options(options: argparse.Namespace) -> None:
    """Refuse what can be refused before the table is read."""
    check_paths(
        [options.table, options.project, options.recipe], [options.output, options.movers, options.lines]
    )
    check_table_names([options.output, options.movers, options.lines])
    require(
        options.id is not None or not options.movers, tr("--movers needs --id, which names the identifier.")
    )


def _write_tables(
    options: argparse.Namespace,
    model: Model,
    scoring: Scoring,
    filling: Filling,
    moving: Moving | None,
    progress: Progress,
) -> list[str]:
    """Write the scored table and those of --movers and --lines. Returns notes for the user."""
    dialect = dialect_from(options)
    labelled = scored_rows(model, scoring, part(progress, 0, 0.3)).extended(filling.columns)
    if moving is not None:
        labelled = with_previous(labelled, moving.analysis, moving.movement)
    notes = scoring_notes(scoring, labelled)
    notes += write_table(labelled.table, options.output, part(progress, 0.3, 1), dialect=dialect)
    if moving is not None and options.movers:
        write_table(labelled.table.take(moving.movement.movers), options.movers, dialect=dialect)
    if options.lines:
        lines = clustered_lines(scoring.prepared, model.partition, scoring.placement)
        notes += write_table(lines, options.lines, dialect=dialect)
    return notes


def _result_keys(names: Sequence[str], scoring: Scoring) -> dict[str, object]:
    shares = zip(names, scoring.old_shares, scoring.new_shares, strict=True)
    return {
        "rows": scoring.table.n_rows,
        "clusters": len(names),
        "segments": [{"name": name, "old_share": old, "new_share": new} for name, old, new in shares],
        "unseen_categories": scoring.unseen,
        "flags": scoring.placement.flag_counts(),
    }


def _result_lines(names: Sequence[str], scoring: Scoring, output: Path) -> list[str]:
    shares = zip(names, scoring.old_shares, scoring.new_shares, strict=True)
    rows = [
        (str(number), share_text(old), share_text(new), name)
        for number, (name, old, new) in enumerate(shares, 1)
    ]
    written = tr_n(
        "{n} row scored, written to {path}",
        "{n} rows scored, written to {path}",
        scoring.table.n_rows,
        path=output,
    )
    heading = (tr("cluster"), tr("before"), tr("now"), tr("name"))
    return [written, "", *aligned([heading, *rows])]
