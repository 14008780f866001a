"""The command `cluster`: train a map and write the clustered table."""

import argparse
import os
from dataclasses import replace

from engine.cli.arguments import recipe_from
from engine.cli.briefing import briefing_from
from engine.cli.cluster_result import result_keys, result_lines
from engine.cli.console import Steps, show_result
from engine.cli.files import (
    check_fits,
    check_lines_fit,
    check_paths,
    check_table_names,
    dialect_from,
    prepare_input,
    read_input,
)
from engine.cli.filling import Filling
from engine.core.atomic import check_place
from engine.core.errors import require
from engine.core.progress import part
from engine.core.translation import tr
from engine.describe.column_advice import advice_notes
from engine.describe.left_out import left_out_notes
from engine.describe.names import cluster_names
from engine.describe.preparation import preparation_notes
from engine.describe.quality import flag_notes, pooling_notes
from engine.describe.rules import agreement_text, rule_notes, rules_of
from engine.output.export import cell_table, clustered_rows, write_clustered
from engine.output.lines import clustered_lines
from engine.output.project_file import save_project, save_without_rows
from engine.pipeline.analysis import Analysis
from engine.pipeline.filling import check_fillable, filled_columns
from engine.pipeline.filling_trial import trial_on_own_rows
from engine.pipeline.networks import kind_of
from engine.pipeline.project import Project
from engine.pipeline.recipe import Recipe
from engine.pipeline.run import analyse
from engine.rules.sql import write_sql
from engine.tables.write import EXTENSIONS, write_table


def run(options: argparse.Namespace) -> None:
    """Do the command, and print its result."""
    recipe, steps = recipe_from(options), Steps()
    _check_options(options, recipe)
    table = read_input(options, recipe, steps, to_train=True)
    recipe, prepared, hints = prepare_input(options, recipe, table, steps)
    check_fits(options.output, prepared.table)
    check_lines_fit(options.lines, prepared)
    with steps.step("cluster", tr("Training")) as progress:
        analysis = analyse(prepared, recipe, progress, steps.lap)
    analysis = replace(analysis, briefing=briefing_from(options, analysis))
    filling = Filling()
    if options.fill_gaps:
        with steps.step("fill", tr("Filling")) as progress:
            filling = Filling(
                filled_columns(analysis.model, analysis.table, analysis.placement, part(progress, 0, 0.5)),
                trial_on_own_rows(analysis, part(progress, 0.5, 1)),
            )
    notes = [
        *hints,
        *table.source.sentences,
        *preparation_notes(prepared, analysis.plans),
        *advice_notes(analysis.table, analysis.plans),
        *_write_tables(options, analysis, filling, steps),
    ]
    if options.save:
        notes += _save(options, analysis, steps)
    _draw(options, analysis, steps)
    of_rules = {}
    if options.rules:
        with steps.step("rules", tr("Rules")) as progress:
            rules = rules_of(analysis, progress)
            write_sql(rules, cluster_names(analysis.model.partition), options.rules)
        of_rules = {"rules_agreement": rules.agreement}
        notes += [agreement_text(rules), *rule_notes(rules)]
    result = {
        **result_keys(analysis),
        **of_rules,
        **filling.result,
        "notes": [*notes, *flag_notes(analysis.placement)],
        "seconds": steps.seconds,
    }
    show_result(
        options.json,
        result,
        [*result_lines(analysis, options.output), *left_out_notes(analysis.plans), *notes, *filling.lines],
    )


def _check_options(options: argparse.Namespace, recipe: Recipe) -> None:
    """Refuse what can be refused before the table is read."""
    check_paths(
        [options.table, options.recipe],
        [options.output, options.lines, options.cells, options.save, options.report, options.rules],
    )
    check_table_names([options.output, options.lines, options.cells])
    for path in filter(None, [options.save, options.report]):
        require(
            path.suffix.lower() not in EXTENSIONS,
            tr("{file} is a name for a table, not a project or a report.", file=path.name),
        )
    if options.pictures and not os.path.isdir(options.pictures):  # noqa: PTH112 (it takes any name)
        check_place(options.pictures)
    if options.rules:
        require(
            options.rules.suffix.lower() in ("", ".sql", ".txt"),
            tr("The rules are SQL, so {file} should end in .sql.", file=options.rules.name),
        )
    require(
        options.save or not options.without_rows, tr("--without-rows needs --save, which names the file.")
    )
    if options.fill_gaps:
        check_fillable(kind_of(recipe), recipe.unit_rows)


def _write_tables(
    options: argparse.Namespace, analysis: Analysis, filling: Filling, steps: Steps
) -> list[str]:
    """Write the clustered table and those of --lines and --cells. Returns notes for the user."""
    dialect = dialect_from(options)
    with steps.step("write", tr("Writing")) as progress:
        labelled = clustered_rows(analysis, part(progress, 0, 0.1)).extended(filling.columns)
        notes = write_clustered(analysis, labelled.table, options.output, part(progress, 0.1, 1), dialect)
        if options.lines:
            lines = clustered_lines(analysis.prepared, analysis.model.partition, analysis.placement)
            notes += write_table(lines, options.lines, dialect=dialect)
        if options.cells:
            write_table(cell_table(analysis), options.cells, dialect=dialect)
    return [*labelled.notes, *notes]


def _save(options: argparse.Namespace, analysis: Analysis, steps: Steps) -> list[str]:
    """Write the project, or the model alone. Returns notes for the user."""
    with steps.step("save", tr("Saving")) as progress:
        if options.without_rows:
            return pooling_notes(save_without_rows(analysis, options.save, progress))
        save_project(Project.of(analysis), options.save, progress)
        return []


def _draw(options: argparse.Namespace, analysis: Analysis, steps: Steps) -> None:
    """Write the report and the pictures. Their modules load matplotlib, which is slow."""
    if options.report:
        from engine.output.report import write_report

        with steps.step("report", tr("Reporting")) as progress:
            write_report(analysis, options.report, progress, with_rows=options.report_rows)
    if options.pictures:
        from engine.output.all_pictures import save_all_pictures

        with steps.step("pictures", tr("Drawing")) as progress:
            save_all_pictures(analysis, options.pictures, progress)
