"""The command `cluster`: train a map and write the clustered table."""

import argparse

from engine.cli.arguments import recipe_from
from engine.cli.console import Steps, aligned, show_result
from engine.cli.files import check_fits, check_paths, read_input
from engine.core.errors import require
from engine.core.formatting import counted, share_text
from engine.core.progress import part
from engine.describe.summary import flag_notes, quality_facts
from engine.output.export import cell_table, clustered_rows, write_clustered
from engine.output.project_file import save_project
from engine.pipeline.analysis import analyse
from engine.tables.write import EXTENSIONS, check_writable, write_table


def run(options: argparse.Namespace) -> None:
    """Do the command, and print its result."""

    recipe, steps = recipe_from(options), Steps()
    check_paths(
        [options.table, options.recipe], [options.output, options.cells, options.save, options.report]
    )
    for path in filter(None, [options.output, options.cells]):
        check_writable(path, 0, 0)
    for path in filter(None, [options.save, options.report]):
        require(
            path.suffix.lower() not in EXTENSIONS,
            f"{path.name} is a name for a table, not a project or a report.",
        )
    table = read_input(options, recipe, steps)
    check_fits(options.output, table)
    with steps.step("cluster", "Training") as progress:
        analysis = analyse(table, recipe, progress, steps.lap)
    with steps.step("write", "Writing") as progress:
        labelled = clustered_rows(analysis, part(progress, 0, 0.1))
        written = write_clustered(analysis, labelled.table, options.output, part(progress, 0.1, 1))
        if options.cells:
            write_table(cell_table(analysis), options.cells)
    if options.save:
        with steps.step("save", "Saving") as progress:
            save_project(analysis, options.save, progress=progress)
    if options.report:
        from engine.output.report import write_report

        with steps.step("report", "Reporting") as progress:
            write_report(analysis, options.report, progress)

    outcome, items, lattice = analysis.outcome, analysis.model.clusters, analysis.model.network.lattice
    notes = [*table.source.sentences, *labelled.notes, *written]
    result = {
        "rows": table.n_rows,
        "clusters": len(items),
        "quantization_error": outcome.quantization_error,
        "topographic_error": outcome.topographic_error,
        "map": {"width": lattice.width, "height": lattice.height, "shape": lattice.shape},
        "epochs": outcome.epochs,
        "stop_reason": outcome.stop_reason,
        "natural_groups": analysis.verdict.natural,
        "verdict": analysis.verdict.summary,
        "segments": [
            {"name": item.name, "rows": item.rows, "description": item.description} for item in items
        ],
        "flags": analysis.placement.flag_counts(),
        "notes": [*notes, *flag_notes(analysis.placement)],
        "seconds": steps.seconds,
    }
    placed = sum(item.rows for item in items)
    sizes = [
        (str(n), f"{item.rows:,}", share_text(item.rows / placed), item.name)
        for n, item in enumerate(items, 1)
    ]
    lines = [
        f"{counted(table.n_rows, 'row')} in {counted(len(items), 'cluster')}, written to {options.output}"
    ]
    lines += [analysis.verdict.summary, "", *aligned([("cluster", "rows", "share", "name"), *sizes]), ""]
    show_result(options.json, result, [*lines, *aligned(quality_facts(analysis)), *notes])
