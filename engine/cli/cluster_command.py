"""The command `cluster`: train a map and write the clustered table."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.cli.arguments import recipe_from
from engine.cli.briefing import briefing_from
from engine.cli.console import Steps, aligned, show_result
from engine.cli.files import check_fits, check_lines_fit, check_paths, dialect_from, prepare_input, read_input
from engine.cli.filling import Filling
from engine.core.errors import require
from engine.core.formatting import (
    count_text,
    rows_text,
    share_text,
)
from engine.core.progress import part
from engine.core.translation import tr, tr_n
from engine.describe.column_advice import advice_notes
from engine.describe.counts import COUNT_HEADINGS, count_lines
from engine.describe.left_out import left_out, left_out_notes
from engine.describe.names import cluster_names, description
from engine.describe.preparation import preparation_notes
from engine.describe.quality import flag_notes, pooling_notes, quality_facts, stop_text
from engine.describe.rules import agreement_text, rule_notes, rules_of
from engine.describe.target.rates import TargetRates, target_rates
from engine.describe.verdict import verdict_text
from engine.output.export import cell_table, clustered_rows, write_clustered
from engine.output.lines import clustered_lines
from engine.output.project_file import save_project, save_without_rows
from engine.pipeline.analysis import Analysis, analyse
from engine.pipeline.filling import check_fillable, filled_columns
from engine.pipeline.filling_trial import trial_on_own_rows
from engine.pipeline.networks import kind_of
from engine.pipeline.project import Project
from engine.rules.sql import write_sql
from engine.tables.write import EXTENSIONS, check_writable, write_table


def run(options: argparse.Namespace) -> None:
    """Do the command, and print its result."""

    recipe, dialect, steps = recipe_from(options), dialect_from(options), Steps()
    check_paths(
        [options.table, options.recipe],
        [options.output, options.lines, options.cells, options.save, options.report, options.rules],
    )
    for path in filter(None, [options.output, options.lines, options.cells]):
        check_writable(path, 0, 0)
    for path in filter(None, [options.save, options.report]):
        require(
            path.suffix.lower() not in EXTENSIONS,
            tr("{file} is a name for a table, not a project or a report.", file=path.name),
        )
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
    with steps.step("write", tr("Writing")) as progress:
        labelled = clustered_rows(analysis, part(progress, 0, 0.1)).extended(filling.columns)
        written = write_clustered(analysis, labelled.table, options.output, part(progress, 0.1, 1), dialect)
        if options.lines:
            lines = clustered_lines(prepared, analysis.model.partition, analysis.placement)
            written += write_table(lines, options.lines, dialect=dialect)
        if options.cells:
            write_table(cell_table(analysis), options.cells, dialect=dialect)
    notes = [*hints, *table.source.sentences, *preparation_notes(prepared, analysis.plans)]
    notes += [*advice_notes(analysis.table, analysis.plans), *labelled.notes, *written]
    if options.save:
        with steps.step("save", tr("Saving")) as progress:
            if options.without_rows:
                notes += pooling_notes(save_without_rows(analysis, options.save, progress))
            else:
                save_project(Project.of(analysis), options.save, progress)
    if options.report:
        from engine.output.report import write_report  # matplotlib is slow to load

        with steps.step("report", tr("Reporting")) as progress:
            write_report(analysis, options.report, progress, with_rows=options.report_rows)
    if options.pictures:
        from engine.output.all_pictures import save_all_pictures  # matplotlib is slow to load

        with steps.step("pictures", tr("Drawing")) as progress:
            save_all_pictures(analysis, options.pictures, progress)
    of_rules = {}
    if options.rules:
        with steps.step("rules", tr("Rules")) as progress:
            rules = rules_of(analysis, progress)
            write_sql(rules, cluster_names(analysis.model.partition), options.rules)
        of_rules = {"rules_agreement": rules.agreement}
        notes += [agreement_text(rules), *rule_notes(rules)]
    rates = target_rates(analysis)
    result = {
        **_result(analysis, rates),
        **of_rules,
        **filling.result,
        "notes": [*notes, *flag_notes(analysis.placement)],
        "seconds": steps.seconds,
    }
    show_result(
        options.json,
        result,
        [*_lines(analysis, options.output), *left_out_notes(analysis.plans), *notes, *filling.lines],
    )


def _result(analysis: Analysis, rates: TargetRates | None) -> dict[str, object]:
    outcome, model, lattice = analysis.outcome, analysis.model, analysis.model.network.lattice
    own_rates = rates.values[:-1].tolist() if rates else [np.nan] * len(model.clusters)
    return {
        "rows": analysis.table.n_rows,
        "clusters": len(model.clusters),
        "quantization_error": outcome.quantization_error,
        "topographic_error": outcome.topographic_error,
        "map": {"width": lattice.width, "height": lattice.height, "shape": lattice.shape}
        | ({"wrap": True} if lattice.wrap else {}),
        "epochs": outcome.epochs,
        "stop_reason": stop_text(analysis),
        "natural_groups": analysis.verdict.natural and not outcome.unfinished,
        "verdict": verdict_text(analysis),
        "segments": [
            {
                "name": name,
                "rows": cluster.rows,
                "description": description(cluster),
                "stability": cluster.stability,
                "target_rate": None if np.isnan(rate) else rate,
            }
            for cluster, name, rate in zip(
                model.clusters, cluster_names(model.partition), own_rates, strict=True
            )
        ],
        "counts": [
            {
                "clusters": facts.count,
                "stability": facts.stability,
                "shaky": facts.shaky,
                "smallest_share": facts.smallest,
                "explained_variance": facts.explained_variance,
                "natural_groups": facts.natural,
            }
            for facts in (() if outcome.unfinished else analysis.verdict.counts)
        ],
        "left_out": [{"name": name, "reason": reason} for name, reason in left_out(analysis.plans).items()],
        "flags": analysis.placement.flag_counts(),
    }


def _lines(analysis: Analysis, output: Path) -> list[str]:
    model = analysis.model
    placed, names = sum(cluster.rows for cluster in model.clusters), cluster_names(model.partition)
    sizes = [
        (
            str(position + 1),
            count_text(cluster.rows),
            share_text(cluster.rows / placed),
            names[position],
            tr("shaky") if cluster.shaky else "",
        )
        for position, cluster in enumerate(model.clusters)
    ]
    written = tr_n(
        "{rows} in {n} cluster, written to {path}",
        "{rows} in {n} clusters, written to {path}",
        len(names),
        rows=rows_text(analysis.table.n_rows),
        path=output,
    )
    table = aligned([(tr("cluster"), tr("rows"), tr("share"), tr("name"), ""), *sizes])
    if counts := [line.texts for line in count_lines(analysis)]:
        table += ["", *aligned([tuple(map(str, COUNT_HEADINGS)), *counts])]
    return [written, verdict_text(analysis), "", *table, "", *aligned(quality_facts(analysis))]
