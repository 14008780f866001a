"""The overview: a few headline sentences, and a line for each cluster. Quick, once the findings are known."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from engine.clusters.traits import CategoryTrait, Trait
from engine.clusters.verdict import FIRM, Assessment
from engine.core.arrays import Ints
from engine.core.formatting import NO_VALUE, count_text, listed, share_text
from engine.core.translation import tr, tr_n
from engine.describe.blocks import Entry, Grid, bar_of
from engine.describe.briefing.amounts import chosen_amount
from engine.describe.briefing.headlines import headlines
from engine.describe.findings import Findings
from engine.describe.names import cluster_titles, description
from engine.describe.trait_words import (
    capitalised,
    contrasted,
    subjects_of,
    trait_label,
    trait_phrase,
    usual_text,
)
from engine.pipeline.analysis import Analysis

SHOWN_TRAITS = 3


@dataclass(frozen=True)
class Overview:
    """The grid has a row for each cluster, whose last SHOWN_TRAITS entries are traits. `hint` explains it."""

    headlines: list[str]
    grid: Grid
    hint: str


def overview_of(analysis: Analysis, findings: Findings, assessment: Assessment | None) -> Overview:
    """Without the `assessment`, which takes longer, the firmness of edited clusters is left blank."""
    clusters, sizes = analysis.model.clusters, analysis.membership.sizes
    shares, colours = sizes / sizes.sum(), [cluster.colour for cluster in clusters]
    amount, rates = chosen_amount(findings.amounts, analysis.briefing.amount), findings.rates
    longest = max(shares.max(), amount.shares.max() if amount else 0)
    positions, titles = range(len(clusters)), cluster_titles(analysis.model.partition)
    columns = [
        (
            tr("Cluster"),
            [
                Entry(title, colour=cluster.colour, details=description(cluster))
                for title, cluster in zip(titles, clusters, strict=True)
            ],
        ),
        (
            tr("Rows"),
            [
                Entry(share_text(shares[at]), count_text(sizes[at]), shares[at] / longest, None, colours[at])
                for at in positions
            ],
        ),
    ]
    hints = [tr("A tick marks the whole table's figure, which also follows “vs”.")]
    if amount is not None:
        bars = [(bar_of(amount.shares[at], 0, longest), shares[at] / longest) for at in positions]
        entries = [Entry(share_text(amount.shares[at]), "", *bars[at], colours[at]) for at in positions]
        columns.append((tr("Share of {amount}", amount=amount.label), entries))
        hints.append(tr("For the amount, it marks the share of the rows."))
        if len(amount.columns) > 1:
            hints.append(tr("The amount is the sum of {columns}.", columns=listed(amount.columns)))
    if rates is not None:
        columns.append((rates.title, [rates.entry(at, colours[at]) for at in positions]))
    elif (evaluation := findings.evaluation) is not None:
        entries = [
            _leading_class(evaluation.classes, evaluation.contingency, at, colours[at]) for at in positions
        ]
        columns.append((evaluation.target.name, entries))
    if analysis.model.network.kind.has_lattice:
        stabilities = assessment.stability if assessment else [cluster.stability for cluster in clusters]
        columns.append((tr("Firmness"), [_firmness(stability) for stability in stabilities]))
        hints.append(tr("A firm cluster is found again when the rows are resampled."))

    header, by_column = zip(*columns, strict=True)
    subjects = subjects_of(trait.column for traits in findings.traits for trait in traits)
    rows = []
    for figures, traits, colour in zip(zip(*by_column, strict=True), findings.traits, colours, strict=True):
        entries = [_trait_entry(trait, subjects[trait.column], colour, findings) for trait in traits]
        rows.append([*figures, *[*entries, *[Entry("")] * SHOWN_TRAITS][:SHOWN_TRAITS]])
    grid = Grid([*header, tr("What sets it apart (vs the whole table)"), *[""] * (SHOWN_TRAITS - 1)], rows)
    return Overview(headlines(analysis, findings), grid, " ".join(hints))


def _firmness(stability: float | None) -> Entry:
    if stability is None:
        return Entry("…")
    return Entry(tr("Firm") if stability >= FIRM else tr("Shaky"), share_text(stability))


def _leading_class(classes: Sequence[str], counts: Ints, cluster: int, colour: str) -> Entry:
    if not counts[cluster].any():
        return Entry(NO_VALUE)
    leading = counts[cluster].argmax()
    share, overall = counts[cluster, leading] / counts[cluster].sum(), counts[:, leading].sum() / counts.sum()
    return Entry(classes[leading], share_text(share), share, overall, colour)


def _trait_entry(trait: Trait, subject: str, colour: str, findings: Findings) -> Entry:
    """A share's bar runs to 100%, and a number's to the highest of the clusters."""
    low, high, label, usual = 0.0, 1.0, trait_label(trait, subject), ""
    if isinstance(trait, CategoryTrait):
        own, overall = trait.share, trait.overall
        texts = share_text(own), share_text(overall)
    else:
        own, overall = trait.figures or (np.nan, np.nan)
        texts, usual = contrasted(trait.notation, own, overall), usual_text(trait)
        line = next(line for line in findings.profiles if line.name == trait.column)
        known = [own, overall, *(entry.value for entry in line.entries)]
        low, high = float(np.nanmin(known)), float(np.nanmax(known))
        low = low - (high - low) / 4 if trait.notation.measure == "year" else min(low, 0)
        # The figures of a run are those of one column, which must then be named.
        if trait.run is not None and trait.run.whole in ("years", "months"):
            label = tr(
                "{trait}, here {column}", trait=label, column=subject.removeprefix(trait.run.stem).strip()
            )
        elif trait.run is not None:
            alone = trait_label(replace(trait, run=None), subject)
            label = tr_n("{trait}, +{n} alike", "{trait}, +{n} alike", trait.run.count - 1, trait=alone)
    return Entry(
        text=capitalised(label),
        aside="" if np.isnan(own) else usual or tr("{own} vs {overall}", own=texts[0], overall=texts[1]),
        bar=bar_of(own, low, high),
        mark=bar_of(overall, low, high),
        colour=colour,
        details=capitalised(trait_phrase(trait)),
    )
