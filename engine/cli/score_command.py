"""The command `score`: label new rows with a saved model."""

import argparse

from engine.cli.arguments import reading_from
from engine.cli.console import Steps, aligned, show_result
from engine.cli.files import check_fits, check_paths
from engine.core.formatting import counted, share_text
from engine.output.project_file import open_project
from engine.pipeline.recipe import load_recipe
from engine.pipeline.scoring import reading_for, score
from engine.tables.read import read_table
from engine.tables.reading import Reading
from engine.tables.write import check_writable, write_table


def run(options: argparse.Namespace) -> None:
    """Do the command, and print its result."""

    check_paths([options.table, options.project, options.recipe], [options.output])
    check_writable(options.output, 0, 0)
    project, steps = open_project(options.project, with_rows=False), Steps()
    given = reading_from(options, load_recipe(options.recipe).reading if options.recipe else Reading())
    with steps.step("read", "Reading") as progress:
        table = read_table(
            options.table, reading_for(project.model, project.recipe, options.table, given), progress
        )
    check_fits(options.output, table)
    with steps.step("score", "Scoring") as progress:
        scoring = score(project.model, project.recipe, table, progress)
    with steps.step("write", "Writing") as progress:
        notes = [
            *table.source.sentences,
            *scoring.notes,
            *write_table(scoring.labelled.table, options.output, progress),
        ]
    shares = list(zip(project.model.clusters, scoring.old_shares, scoring.new_shares, strict=True))
    result = {
        "rows": table.n_rows,
        "clusters": len(shares),
        "segments": [{"name": item.name, "old_share": old, "new_share": new} for item, old, new in shares],
        "unseen_categories": scoring.unseen,
        "flags": scoring.placement.flag_counts(),
        "notes": notes,
        "seconds": steps.seconds,
    }
    rows = [
        (str(n), share_text(old), share_text(new), item.name) for n, (item, old, new) in enumerate(shares, 1)
    ]
    lines = [f"{counted(table.n_rows, 'row')} scored, written to {options.output}", ""]
    show_result(
        options.json, result, [*lines, *aligned([("cluster", "before", "now", "name"), *rows]), *notes]
    )
