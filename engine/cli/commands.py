"""The commands inspect, cluster and score. Each imports only what it needs, to start quickly."""

import argparse
import io
import itertools
import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np

from engine.arrays import Bools
from engine.atomic import check_place
from engine.cli.arguments import build_parser, reading_from, recipe_from
from engine.cli.console import Steps, aligned, show_result
from engine.errors import OUT_OF_MEMORY, UserError, require
from engine.features.roles import find_name, plan_columns, suggest_columns
from engine.features.scaling import fit_scale
from engine.labels import SEPARATORS
from engine.paths import same_file
from engine.progress import part
from engine.recipe import Recipe, load_recipe
from engine.result_names import RESULT_NAMES
from engine.tables.read import read_table
from engine.tables.reading import Reading
from engine.tables.table import Column, Table
from engine.tables.write import EXTENSIONS, check_writable, write_table
from engine.wording import counted, number_text, share_text, shortened


def run(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    options = build_parser().parse_args(arguments)
    try:
        {"inspect": _inspect, "cluster": _cluster, "score": _score}[options.command](options)
    except (UserError, MemoryError) as error:
        print(f"somwizard: {OUT_OF_MEMORY if isinstance(error, MemoryError) else error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _inspect(options: argparse.Namespace) -> None:
    recipe = recipe_from(options)
    table = _read(options, recipe, Steps())
    source, plans = table.source, plan_columns(table, suggest_columns(table), recipe)
    means = [_mean(column, table.totals) for column in table.columns]
    described = list(zip(table.columns, plans, means, strict=True))
    reading = {name: value for name, value in msgspec.to_builtins(source.reading).items() if name != "kinds"}
    result = {
        "rows": table.n_rows,
        "columns": [
            {
                "name": column.name,
                "kind": column.kind,
                "role": plan.role,
                "missing": column.missing,
                "mean": mean,
            }
            for column, plan, mean in described
        ],
        "total_rows": int(table.totals.sum()),
        "reading": reading,
        "sample_words": source.sample_words,
        "notes": source.notes,
    }
    how = (
        f"{name.replace('_', ' ')}: {SEPARATORS.get(value, value).lower() if name == 'separator' else value}"
        for name, value in reading.items()
    )
    lines = [
        f"{table.name}: {counted(table.n_rows, 'row')}, {counted(len(plans), 'column')}",
        "   ".join(how),
    ]
    lines += [f"Words to check the encoding by: {', '.join(source.sample_words)}"] * bool(source.sample_words)
    rows = [
        (
            shortened(column.name, 40),
            column.kind,
            plan.role,
            f"{column.missing:,}",
            number_text(mean),
            plan.reason,
        )
        for column, plan, mean in described
    ]
    show_result(
        options.json,
        result,
        [*lines, "", *aligned([("column", "kind", "role", "gaps", "mean", ""), *rows]), *source.notes],
    )


def _cluster(options: argparse.Namespace) -> None:
    from engine.analysis import analyse
    from engine.export import cell_table, clustered_rows, write_clustered
    from engine.project import save_project
    from engine.summary import flag_notes, quality_facts

    recipe, steps = recipe_from(options), Steps()
    _check_paths(
        [options.table, options.recipe], [options.output, options.cells, options.save, options.report]
    )
    for path in filter(None, [options.output, options.cells]):
        check_writable(path, 0, 0)
    for path in filter(None, [options.save, options.report]):
        require(
            path.suffix.lower() not in EXTENSIONS,
            f"{path.name} is a name for a table, not a project or a report.",
        )
    table = _read(options, recipe, steps)
    _check_fits(options.output, table)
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
        from engine.report.html import write_report

        with steps.step("report", "Reporting") as progress:
            write_report(analysis, options.report, progress)

    outcome, items, lattice = analysis.outcome, analysis.model.segments.items, analysis.model.network.lattice
    notes = [*table.source.notes, *labelled.notes, *written]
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


def _score(options: argparse.Namespace) -> None:
    from engine.project import open_project
    from engine.scoring import reading_for, score

    _check_paths([options.table, options.project, options.recipe], [options.output])
    check_writable(options.output, 0, 0)
    project, steps = open_project(options.project, with_rows=False), Steps()
    given = reading_from(options, load_recipe(options.recipe).reading if options.recipe else Reading())
    with steps.step("read", "Reading") as progress:
        table = read_table(
            options.table, reading_for(project.model, project.recipe, options.table, given), progress
        )
    _check_fits(options.output, table)
    with steps.step("score", "Scoring") as progress:
        scoring = score(project.model, project.recipe, table, progress)
    with steps.step("write", "Writing") as progress:
        notes = [
            *table.source.notes,
            *scoring.notes,
            *write_table(scoring.labelled.table, options.output, progress),
        ]
    shares = list(zip(project.model.segments.items, scoring.old_shares, scoring.new_shares, strict=True))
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


def _read(options: argparse.Namespace, recipe: Recipe, steps: Steps) -> Table:
    with steps.step("read", "Reading") as progress:
        table = read_table(options.table, recipe.reading, progress)
    # A recipe may name information that this table lacks; an option may not.
    for name in options.info:
        find_name(name, [column.name for column in table.columns], table.name)
    return table


def _mean(column: Column, totals: Bools) -> float | None:
    """Totals would count their rows twice."""
    numbers = column.numbers[~(column.gaps | totals)] if column.kind == "number" else ()
    return fit_scale(np.asarray(numbers), "zscore").origin if len(numbers) else None


def _check_fits(path: Path, table: Table) -> None:
    check_writable(path, table.n_rows, len(table.columns) + len(RESULT_NAMES) + 1)


def _check_paths(inputs: Sequence[Path | None], outputs: Sequence[Path | None]) -> None:
    """Before any slow work: every output can be made, and none would replace an input or another output."""
    sources, goals = [path for path in inputs if path], [path for path in outputs if path]
    for goal, source in itertools.product(goals, sources):
        require(
            not same_file(goal, source),
            f"Writing {goal} would overwrite the source file. Choose another name.",
        )
    for first, second in itertools.combinations(goals, 2):
        require(not same_file(first, second), f"Two outputs are both named {first}. Give each its own name.")
    for goal in goals:
        check_place(goal)
