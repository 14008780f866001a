"""Who is in each cluster, worked out once for the window or the report."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from engine.clusters.profiles import Answer, CategoryProfile, Membership, Profile, profile_of
from engine.clusters.trait_search import find_traits
from engine.clusters.traits import CategoryTrait, Trait
from engine.core.arrays import Ints
from engine.core.progress import Progress, part, unwatched
from engine.describe.briefing.amounts import Amount, find_amounts
from engine.describe.briefing.information import informative_columns, naming_column
from engine.describe.profile_grid import ProfileLine, line_of_answer, profile_lines
from engine.describe.target.drivers import Driver, find_drivers
from engine.describe.target.evaluation import Evaluation, evaluate
from engine.describe.target.rates import TargetRates, target_rates
from engine.pipeline.analysis import Analysis

_TYPICAL_ROWS = 3
_LEADING_COLUMNS = 6


@dataclass(frozen=True)
class Findings:
    """All the figures that depend on who is in which cluster, and not on names, notes or colours.

    `leading` are the lines that tell the clusters apart best. `traits` and the positions of the
    `typical_rows` are by cluster, and `naming` is the column that names a row.
    """

    profiles: list[ProfileLine]
    leading: list[ProfileLine]
    traits: list[tuple[Trait, ...]]
    typical_rows: list[Ints]
    naming: str | None
    amounts: list[Amount]
    rates: TargetRates | None
    drivers: list[Driver]
    evaluation: Evaluation | None

    @property
    def ranking(self) -> list[str]:
        """The profiled columns' names, the most telling first."""
        return list(dict.fromkeys(line.name for line in self.profiles))


def findings_of(analysis: Analysis, progress: Progress = unwatched) -> Findings:
    """Work out an analysis's findings. Slow on a large table."""
    profiles = profiles_with_roles(analysis, analysis.membership)
    lines = profile_lines(profiles, part(progress, 0, 0.7))
    inputs = [profile for role, profile in profiles if role == "input"]
    traits = [cluster.traits for cluster in analysis.model.clusters]
    if any(cluster.stored_wording for cluster in analysis.model.clusters):
        traits = [found for found, _ in find_traits(inputs, len(traits))]
    return Findings(
        profiles=lines,
        leading=_leading(lines, inputs, traits),
        traits=traits,
        typical_rows=analysis.typical_rows(_TYPICAL_ROWS),
        naming=naming_column(analysis),
        amounts=find_amounts([profile for _, profile in profiles]),
        rates=target_rates(analysis),
        drivers=find_drivers(analysis, part(progress, 0.7, 0.9)),
        evaluation=evaluate(analysis),
    )


def profiles_with_roles(analysis: Analysis, membership: Membership) -> list[tuple[str, Profile]]:
    """The profiles of the inputs, the target and the information columns that do not just name the rows."""
    informative = informative_columns(analysis)
    plans = (plan for plan in analysis.plans if plan.role in ("input", "target") or plan.name in informative)
    profiles = ((plan.role, profile_of(analysis.table.column(plan.name), membership)) for plan in plans)
    return [(role, profile) for role, profile in profiles if profile is not None]


def selection_profile(
    analysis: Analysis, cells: Collection[int], progress: Progress = unwatched
) -> tuple[list[ProfileLine], Ints]:
    """The lines that compare the rows of these cells with the rest, and how many rows are on either side."""
    sides = np.append(np.ones(len(analysis.model.hits), np.int32), -1)
    sides[list(cells)] = 0
    membership = Membership(np.where(analysis.membership.labels >= 0, sides[analysis.placement.cells], -1), 2)
    return profile_lines(profiles_with_roles(analysis, membership), progress), membership.sizes


def _leading(
    lines: Sequence[ProfileLine], inputs: Sequence[Profile], traits: Sequence[Sequence[Trait]]
) -> list[ProfileLine]:
    """Every cluster's first trait, then their second ones, and so on: each column or run once."""
    profiles = {profile.column.name: profile for profile in inputs}
    by_name = {line.name: line for line in lines}
    leading: dict[object, ProfileLine] = {}
    for trait in (trait for alike in zip_longest(*traits) for trait in alike if trait is not None):
        if len(leading) == _LEADING_COLUMNS:
            break
        profile = profiles[trait.column]
        if not isinstance(trait, CategoryTrait):
            if not any(line.name == trait.column for line in leading.values()):
                leading.setdefault(trait.run or trait.column, by_name[trait.column])
        elif trait.column not in leading and isinstance(profile, CategoryProfile):
            answer = Answer(profile.levels.index(trait.level), trait.side)
            is_flag = trait.means_yes is not None
            leading[trait.column] = (
                by_name[trait.column] if is_flag else line_of_answer("input", profile, answer)
            )
    return list(leading.values())
