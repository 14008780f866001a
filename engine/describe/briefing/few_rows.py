"""What a report leaves out about a cluster so small that its figures are its rows."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec
import numpy as np

from engine.clusters.traits import NumberTrait, Trait
from engine.core.formatting import NO_VALUE
from engine.describe.findings import Findings
from engine.describe.profile_grid import ProfileEntry, ProfileLine
from engine.pipeline.analysis import Analysis

# The mean of one row is that row, and the mean and the spread of two give both.
_FEWEST_ROWS = 3
_HIDDEN = ProfileEntry(np.nan, NO_VALUE, "", "", np.zeros(0), None)


def tiny_clusters(analysis: Analysis) -> list[int]:
    """The positions of the clusters of one or two rows."""
    return [position for position, size in enumerate(analysis.membership.sizes) if 0 < size < _FEWEST_ROWS]


def without_tiny_figures(analysis: Analysis, findings: Findings) -> tuple[Analysis, Findings]:
    """Both as they are, except that the tiny clusters keep only the words of their traits."""
    if not (tiny := tiny_clusters(analysis)):
        return analysis, findings

    def hidden(line: ProfileLine) -> ProfileLine:
        return replace(
            line, entries=tuple(_HIDDEN if at in tiny else entry for at, entry in enumerate(line.entries))
        )

    clusters, traits, rates = list(analysis.model.clusters), list(findings.traits), findings.rates
    for position in tiny:
        cluster, traits[position] = clusters[position], _in_words(traits[position])
        wording = cluster.stored_wording and msgspec.structs.replace(cluster.stored_wording, description="")
        clusters[position] = msgspec.structs.replace(
            cluster,
            traits=traits[position],
            name_traits=_in_words(cluster.name_traits),
            stored_wording=wording,
        )
    if rates is not None:
        rates = replace(
            rates, values=np.where(np.isin(np.arange(len(rates.values)), tiny), np.nan, rates.values)
        )
    model = replace(analysis.model, partition=analysis.model.partition.with_clusters(clusters))
    profiles, leading = ([hidden(line) for line in lines] for lines in (findings.profiles, findings.leading))
    return replace(analysis, model=model), replace(
        findings, profiles=profiles, leading=leading, traits=traits, rates=rates
    )


def _in_words(traits: Sequence[Trait]) -> tuple[Trait, ...]:
    return tuple(
        msgspec.structs.replace(trait, figures=None, usual=None) if isinstance(trait, NumberTrait) else trait
        for trait in traits
    )
