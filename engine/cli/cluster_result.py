"""What the command `cluster` prints about its analysis."""

from pathlib import Path

import numpy as np

from engine.cli.console import aligned
from engine.core.formatting import (
    count_text,
    rows_text,
    share_text,
)
from engine.core.translation import tr, tr_n
from engine.describe.counts import COUNT_HEADINGS, count_lines
from engine.describe.left_out import left_out
from engine.describe.names import cluster_names, description
from engine.describe.quality import quality_facts, stop_text
from engine.describe.target.rates import target_rates
from engine.describe.verdict import verdict_text
from engine.pipeline.analysis import Analysis


def result_keys(analysis: Analysis) -> dict[str, object]:
    """The keys for `--json`."""
    rates = target_rates(analysis)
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


def result_lines(analysis: Analysis, output: Path) -> list[str]:
    """What was written, the verdict, the clusters, the other counts and the quality, as lines to print."""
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
