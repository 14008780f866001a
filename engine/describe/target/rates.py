"""The target within each cluster."""

from dataclasses import dataclass

import numpy as np

from engine.clusters.profiles import NumberProfile, yes_level
from engine.core.arrays import Floats, Ints, cross_counts
from engine.core.formatting import NO_VALUE, fixed_text, quoted, share_text
from engine.core.translation import tr
from engine.describe.blocks import Entry, bar_of
from engine.describe.trait_words import answer_label, answer_text
from engine.pipeline.analysis import Analysis
from engine.pipeline.prediction import Target
from engine.tables.table import Column

# Standard errors by which a cluster must differ from the table before that is called a finding.
_CLEARLY = 2.5


@dataclass(frozen=True)
class TargetRates:
    """The share of the rarer of two classes, or an amount's mean: in each cluster, then in the whole table.

    `rows` counts the rows whose target is known, in the same order. `spread` is the whole table's.
    """

    target: Target
    column: Column
    values: Floats
    rows: Ints
    spread: float

    @property
    def overall(self) -> float:
        return float(self.values[-1])

    @property
    def lifts(self) -> Floats:
        """Each value over the whole table's; NaN where a ratio means nothing, as with negative amounts."""
        meaningful = (
            self.overall > 0 and np.nanmin(self.values) >= 0 and self.column.notation.measure != "year"
        )
        return self.values / (self.overall if meaningful else np.nan)

    @property
    def distinct(self) -> list[int]:
        """The clusters that differ from the table beyond chance."""
        errors = self.spread * np.sqrt(
            np.maximum(1 / np.maximum(self.rows[:-1], 1) - 1 / max(self.rows[-1], 1), 0)
        )
        scores = (self.values[:-1] - self.overall) / np.where(errors > 0, errors, np.nan)
        return [int(cluster) for cluster in np.flatnonzero(np.abs(scores) > _CLEARLY)]

    @property
    def title(self) -> str:
        return rate_title(self.target)

    def text(self, value: float) -> str:
        return share_text(value) if self.target.classes else self.column.value_text(value)

    def lift_text(self, cluster: int) -> str:
        lift = self.lifts[cluster]
        return NO_VALUE if np.isnan(lift) else f"{fixed_text(lift, 1)}×"

    def entry(self, cluster: int, colour: str) -> Entry:
        """The cluster's value, as a bar beside the whole table's mark."""
        low, high = float(np.nanmin(self.values, initial=0)), float(np.nanmax(self.values, initial=0))
        value = float(self.values[cluster])
        bars = bar_of(value, low, high), bar_of(self.overall, low, high)
        return Entry(self.text(value), tr("vs {overall}", overall=self.text(self.overall)), *bars, colour)


def target_rates(analysis: Analysis) -> TargetRates | None:
    """None without a target, and for one of more than two classes."""
    column, membership = analysis.target, analysis.membership
    if column is None:
        return None
    target = Target.of(column)
    if not target.classes:
        profile = NumberProfile(column, membership)
        rows = np.append(profile.filled, profile.filled.sum())
        return TargetRates(target, column, profile.means, rows, float(profile.spreads[-1]))
    if target.rarer is None:
        return None
    counts = cross_counts(membership.labels, column.categories.codes, membership.count, 2)
    counts = np.vstack([counts, counts.sum(axis=0)])
    rows = counts.sum(axis=1)
    rates = counts[:, target.rarer] / np.where(rows > 0, rows, np.nan)
    return TargetRates(target, column, rates, rows, float(np.sqrt(rates[-1] * (1 - rates[-1]))))


def class_text(target: Target, code: int) -> str:
    """A class in its own words; a flag's as yes or no."""
    yes = yes_level(target.classes)
    return answer_text(target.classes[code], means_yes=None if yes is None else code == yes)


def counted_subject(target: Target) -> str:
    """What a rate counts: "Churn" for a flag's yes, else a quoted label such as “Status: bad”."""
    if target.rarer is None or target.rarer == yes_level(target.classes):
        return target.name
    return quoted(answer_label(target.name, class_text(target, target.rarer)))


def rate_title(target: Target) -> str:
    """The heading of a column or a map of the target's rate or mean."""
    if target.classes:
        return tr("Rate of {target}", target=counted_subject(target))
    return tr("Mean of {target}", target=target.name)
