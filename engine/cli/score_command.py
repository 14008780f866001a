"""The command `score`: label new rows with a saved model."""

import argparse

from engine.cli.arguments import reading_from
from engine.cli.console import Steps, aligned, show_result
from engine.cli.files import check_fits, check_lines_fit, check_paths, dialect_from
from engine.cli.filling import Filling
from engine.cli.moving import Moving, open_analysis
from engine.compare.drift import drifted_inputs
from engine.compare.movement import who_moved
from engine.core.errors import require
from engine.core.formatting import share_text
from engine.core.progress import part
from engine.core.translation import tr, tr_n
from engine.describe.names import cluster_names
from engine.output.export import scored_rows, scoring_notes
from engine.output.lines import clustered_lines
from engine.output.movers import with_previous
from engine.output.project_file import open_model
from engine.pipeline.filling import filled_columns
from engine.pipeline.filling_trial import trial_on_new_rows
from engine.pipeline.recipe import load_recipe
from engine.pipeline.scoring import reading_for, score
from engine.tables.read import read_table
from engine.tables.reading import Reading
from engine.tables.write import check_writable, write_table


def run(options: argparse.Namespace) -> None:
    """Do the command, and print its result."""

    check_paths(
        [options.table, options.project, options.recipe], [options.output, options.movers, options.lines]
    )
    for path in filter(None, [options.output, options.movers, options.lines]):
        check_writable(path, 0, 0)
    require(
        options.id is not None or not options.movers, tr("--movers needs --id, which names the identifier.")
    )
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
        labelled = scored_rows(saved.model, scoring, part(progress, 0, 0.3)).extended(filling.columns)
        if moving is not None:
            labelled = with_previous(labelled, moving.analysis, moving.movement)
        notes = [
            *scoring_notes(scoring, labelled),
            *write_table(
                labelled.table, options.output, part(progress, 0.3, 1), dialect=dialect_from(options)
            ),
        ]
        if moving is not None and options.movers:
            movers = labelled.table.take(moving.movement.movers)
            write_table(movers, options.movers, dialect=dialect_from(options))
        if options.lines:
            lines = clustered_lines(scoring.prepared, saved.model.partition, scoring.placement)
            notes += write_table(lines, options.lines, dialect=dialect_from(options))
    shares = list(
        zip(cluster_names(saved.model.partition), scoring.old_shares, scoring.new_shares, strict=True)
    )
    result = {
        "rows": scoring.table.n_rows,
        "clusters": len(shares),
        "segments": [{"name": name, "old_share": old, "new_share": new} for name, old, new in shares],
        "unseen_categories": scoring.unseen,
        "flags": scoring.placement.flag_counts(),
        **filling.result,
        **(moving.result if moving else {}),
        "notes": notes,
        "seconds": steps.seconds,
    }
    rows = [
        (str(number), share_text(old), share_text(new), name)
        for number, (name, old, new) in enumerate(shares, 1)
    ]
    written = tr_n(
        "{n} row scored, written to {path}",
        "{n} rows scored, written to {path}",
        scoring.table.n_rows,
        path=options.output,
    )
    heading = (tr("cluster"), tr("before"), tr("now"), tr("name"))
    show_result(
        options.json,
        result,
        [written, "", *aligned([heading, *rows]), *notes, *filling.lines, *(moving.lines if moving else ())],
    )
