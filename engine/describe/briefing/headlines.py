"""The few sentences with which a briefing opens."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.core.formatting import share_text
from engine.core.translation import tr
from engine.describe.briefing.amounts import Amount, chosen_amount
from engine.describe.findings import Findings
from engine.describe.names import cluster_names
from engine.describe.target.drivers import Driver
from engine.describe.target.rates import TargetRates, counted_subject
from engine.pipeline.analysis import Analysis

# A cluster's share of the amount is news if it exceeds its share of the rows by this much.
_NOTABLE_EXCESS = 0.03
# A cluster under this share of the rows makes a headline on the target only if no larger one does.
_SIZEABLE = 0.03


def headlines(analysis: Analysis, findings: Findings) -> list[str]:
    """Who brings the amount, where the target is highest and lowest, and what it depends on most."""
    names, sizes = cluster_names(analysis.model.partition), analysis.membership.sizes
    shares, rates = (sizes / sizes.sum()).tolist(), findings.rates
    amount = chosen_amount(findings.amounts, analysis.briefing.amount)
    richest = _richest(shares, amount) if amount else None
    sentences = []
    if len(names) > 1 and amount is not None:
        sentences.append(_on_amount(names, shares, amount, richest, rates))
    if len(names) > 1 and rates is not None:
        sentences += _on_target(names, shares, rates, richest if rates.target.classes else None)
    if rates is not None and findings.drivers:
        sentences += _on_driver(findings.drivers[0], rates)
    largest = tr(
        "The largest cluster, “{name}”, holds {share} of the rows.",
        name=names[0],
        share=share_text(shares[0]),
    )
    return sentences or [largest]


def _richest(shares: list[float], amount: Amount) -> int | None:
    # The excess counts by its ratio too, so that a few rich rows outrank many slightly richer ones.
    excess = amount.shares - shares
    worth = excess * amount.shares / np.maximum(shares, _NOTABLE_EXCESS) * (excess >= _NOTABLE_EXCESS)
    return int(worth.argmax()) if worth.max() > 0 else None


def _on_amount(
    names: Sequence[str], shares: list[float], amount: Amount, richest: int | None, rates: TargetRates | None
) -> str:
    if richest is None:
        return tr("Each cluster's share of {amount} is close to its share of the rows.", amount=amount.label)
    values = {
        "name": names[richest],
        "rows": share_text(shares[richest]),
        "share": share_text(amount.shares[richest]),
        "amount": amount.label,
    }
    if rates is None or not rates.target.classes or np.isnan(rates.values[richest]):
        return tr("{rows} of the rows, “{name}”, bring {share} of {amount}.", **values)
    return tr(
        "{rows} of the rows, “{name}”, bring {share} of {amount}, and their rate of {target} is {rate} "
        "against {overall} overall.",
        **values,
        target=counted_subject(rates.target),
        rate=rates.text(rates.values[richest]),
        overall=rates.text(rates.overall),
    )


def _on_target(
    names: Sequence[str], shares: list[float], rates: TargetRates, just_named: int | None
) -> Iterator[str]:
    """The highest and the lowest of the clusters that differ beyond chance."""
    target, known = counted_subject(rates.target), rates.values[:-1]
    top, bottom = (
        max(
            (cluster for cluster in rates.distinct if side * (known[cluster] - rates.overall) > 0),
            key=lambda cluster: (shares[cluster] >= _SIZEABLE, side * known[cluster]),
            default=None,
        )
        for side in (1, -1)
    )
    if top is None and bottom is None:
        yield tr("The clusters do not differ clearly in {target}.", target=target)
    if top is not None:
        yield _on_top(names[top], shares[top], rates, top, is_named=top == just_named)
    if bottom is not None:
        values = {"target": target, "name": names[bottom], "own": rates.text(known[bottom])}
        if known[bottom] > np.nanmin(known):
            yield tr("{target} is low in “{name}”: {own}.", **values)
        else:
            yield tr("{target} is lowest in “{name}”: {own}.", **values)


def _on_top(name: str, share: float, rates: TargetRates, cluster: int, is_named: bool) -> str:
    own, target = rates.values[cluster], counted_subject(rates.target)
    values = {"target": target, "name": name, "own": rates.text(own), "overall": rates.text(rates.overall)}
    if own < np.nanmax(rates.values):
        sentence = tr("{target} is high in “{name}”: {own} against {overall} overall.", **values)
    else:
        sentence = tr("{target} is highest in “{name}”: {own} against {overall} overall.", **values)
    if not rates.target.classes:
        return sentence
    cases = share_text(own * rates.rows[cluster] / (rates.overall * rates.rows[-1]))
    if is_named:
        return tr("They hold {cases} of all cases of {target}.", cases=cases, target=target)
    more = tr("That is {cases} of all cases, in {rows} of the rows.", cases=cases, rows=share_text(share))
    return f"{sentence} {more}"


def _on_driver(driver: Driver, rates: TargetRates) -> Iterator[str]:
    if driver.is_notable and driver.highest and driver.lowest:
        yield tr(
            "{target} varies most with {column}: {highest} for “{high}”, against {lowest} for “{low}”.",
            target=counted_subject(rates.target),
            column=driver.column,
            highest=rates.text(driver.highest[1]),
            high=driver.highest[0],
            lowest=rates.text(driver.lowest[1]),
            low=driver.lowest[0],
        )
