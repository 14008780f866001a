"""The overview: a few headline sentences, and a line for each cluster. Quick, once the findings are known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from engine.clusters.traits import CategoryTrait, Trait
from engine.clusters.verdict import FIRM, Assessment
from engine.core.arrays import Ints
from engine.core.formatting import NO_VALUE, count_text, listed, share_text
from engine.core.translation import tr, tr_n
from engine.describe.blocks import Entry, Grid, bar_of
from engine.describe.briefing.amounts import Amount, chosen_amount
from engine.describe.findings import Findings
from engine.describe.names import cluster_names, cluster_titles, description
from engine.describe.target.rates import TargetRates, counted_subject
from engine.describe.trait_words import capitalised, contrasted, subjects_of, trait_label, trait_phrase
from engine.pipeline.analysis import Analysis

SHOWN_TRAITS = 3
# A cluster's share of the amount is news if it exceeds its share of the rows by this much.
_NOTABLE_EXCESS = 0.03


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


def headlines(analysis: Analysis, findings: Findings) -> list[str]:
    """Who brings the amount, where the target is highest and lowest, and what it depends on most."""
    names, sizes = cluster_names(analysis.model.partition), analysis.membership.sizes
    shares, rates = (sizes / sizes.sum()).tolist(), findings.rates
    amount = chosen_amount(findings.amounts, analysis.briefing.amount)
    sentences = []
    if len(names) > 1 and amount is not None:
        sentences.append(_amount_headline(names, shares, amount, rates))
    if len(names) > 1 and rates is not None:
        sentences.append(" ".join(_target_headlines(names, shares, rates)))
    if (
        rates is not None
        and (driver := next(iter(findings.drivers), None))
        and driver.is_notable
        and driver.highest
        and driver.lowest
    ):
        sentences.append(
            tr(
                "{target} varies most with {column}: {highest} for “{high}”, against {lowest} for “{low}”.",
                target=counted_subject(rates.target),
                column=driver.column,
                highest=rates.text(driver.highest[1]),
                high=driver.highest[0],
                lowest=rates.text(driver.lowest[1]),
                low=driver.lowest[0],
            )
        )
    largest = tr(
        "The largest cluster, “{name}”, holds {share} of the rows.",
        name=names[0],
        share=share_text(shares[0]),
    )
    return sentences or [largest]


def _amount_headline(
    names: Sequence[str], shares: list[float], amount: Amount, rates: TargetRates | None
) -> str:
    # The excess counts by its ratio too, so that a few rich rows outrank many slightly richer ones.
    excess = amount.shares - shares
    best = int(
        np.argmax(excess * amount.shares / np.maximum(shares, _NOTABLE_EXCESS) * (excess >= _NOTABLE_EXCESS))
    )
    if excess[best] < _NOTABLE_EXCESS:
        return tr("Each cluster's share of {amount} is close to its share of the rows.", amount=amount.label)
    values = {
        "name": names[best],
        "rows": share_text(shares[best]),
        "share": share_text(amount.shares[best]),
        "amount": amount.label,
    }
    if rates is None or not rates.target.classes or np.isnan(rates.values[best]):
        return tr("{rows} of the rows, “{name}”, bring {share} of {amount}.", **values)
    return tr(
        "{rows} of the rows, “{name}”, bring {share} of {amount}, and their rate of {target} is {rate} "
        "against {overall} overall.",
        **values,
        target=counted_subject(rates.target),
        rate=rates.text(rates.values[best]),
        overall=rates.text(rates.overall),
    )


def _target_headlines(names: Sequence[str], shares: list[float], rates: TargetRates) -> Iterator[str]:
    """The clusters that stand out most clearly, which a handful of rows seldom does."""
    target, known = counted_subject(rates.target), rates.values[:-1]
    above = [cluster for cluster in rates.distinct if known[cluster] > rates.overall]
    below = [cluster for cluster in rates.distinct if known[cluster] < rates.overall]
    if not above and not below:
        yield tr("The clusters do not differ clearly in {target}.", target=target)
    if above:
        top = above[-1]
        values = {
            "target": target,
            "name": names[top],
            "own": rates.text(known[top]),
            "overall": rates.text(rates.overall),
        }
        if known[top] < np.nanmax(known):
            yield tr("{target} is high in “{name}”: {own} against {overall} overall.", **values)
        else:
            yield tr("{target} is highest in “{name}”: {own} against {overall} overall.", **values)
        if rates.target.classes:
            cases = known[top] * rates.rows[top] / (rates.overall * rates.rows[-1])
            yield tr(
                "That is {cases} of all cases, in {rows} of the rows.",
                cases=share_text(cases),
                rows=share_text(shares[top]),
            )
    if below:
        values = {"target": target, "name": names[below[0]], "own": rates.text(known[below[0]])}
        if known[below[0]] > np.nanmin(known):
            yield tr("{target} is low in “{name}”: {own}.", **values)
        else:
            yield tr("{target} is lowest in “{name}”: {own}.", **values)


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
    low, high, label = 0.0, 1.0, trait_label(trait, subject)
    if isinstance(trait, CategoryTrait):
        own, overall = trait.share, trait.overall
        texts = share_text(own), share_text(overall)
    else:
        own, overall = trait.figures or (np.nan, np.nan)
        texts = contrasted(trait.notation, own, overall)
        line = next(line for line in findings.profiles if line.name == trait.column)
        known = [own, overall, *(entry.value for entry in line.entries)]
        low, high = float(np.nanmin(known)), float(np.nanmax(known))
        low = low - (high - low) / 4 if trait.notation.measure == "year" else min(low, 0)
        # The figures of a run are those of one column, which must then be named.
        if trait.run is not None and trait.run.whole in ("years", "months"):
            label = tr(
                "{trait} (here {column})", trait=label, column=subject.removeprefix(trait.run.stem).strip()
            )
        elif trait.run is not None:
            alone = trait_label(replace(trait, run=None), subject)
            label = tr_n("{trait} (+{n} alike)", "{trait} (+{n} alike)", trait.run.count - 1, trait=alone)
    return Entry(
        text=capitalised(label),
        aside="" if np.isnan(own) else tr("{own} vs {overall}", own=texts[0], overall=texts[1]),
        bar=bar_of(own, low, high),
        mark=bar_of(overall, low, high),
        colour=colour,
        details=capitalised(trait_phrase(trait)),
    )
