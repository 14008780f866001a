"""One column's trait in one cluster, while it is weighed against the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.clusters.profiles import NOTABLE, NumberProfile, Profile, Statistic
from engine.clusters.series import Run
from engine.clusters.traits import CategoryTrait, Degree, NumberTrait, Trait
from engine.core.arrays import Bools, Floats

# How far the members' mean rank lies from the table's middle, from 0 to 1, where "very" is said.
_VERY = 0.85
# Under this part of the table's mean, a count or an amount is almost none.
_ALMOST_NONE = 0.1
# A trait also fits a cluster that leans this way half as much, and being medium is half as interesting.
_HALF = 0.5


@dataclass(frozen=True, eq=False)
class TraitCandidate:
    """A column's trait in one cluster. Like columns that share it are the `members` of its `run`."""

    profile: Profile
    cluster: int
    position: int
    run: Run | None = None
    members: Sequence["TraitCandidate"] = ()

    @property
    def strength(self) -> float:
        return float(self.profile.separations[self.cluster])

    @property
    def is_medium(self) -> bool:
        return isinstance(self.profile, NumberProfile) and not self.direction

    @property
    def interest(self) -> float:
        """Being in the middle says less than being at an end."""
        return round(self.strength * (_HALF if self.is_medium else 1), 2)

    @property
    def direction(self) -> int:
        return int(self.profile.directions[self.cluster]) if isinstance(self.profile, NumberProfile) else 0

    def leaning(self, direction: int) -> Floats:
        """How far each cluster is low, medium or high, or gives this one's answer."""
        profile = self.profile
        if not isinstance(profile, NumberProfile):
            return profile.excess(profile.marked(self.cluster))
        return direction * profile.effects if direction else profile.centrality

    @cached_property
    def fits(self) -> Bools:
        """For each cluster, whether the trait is true of it too."""
        leaning = self.leaning(self.direction)
        fits: Bools = leaning >= _HALF * leaning[self.cluster]
        return fits

    @cached_property
    def pattern(self) -> Floats:
        """The trait over the sampled rows, centred and of unit length, so that a product is a correlation."""
        profile = self.profile
        if isinstance(profile, NumberProfile):
            values = np.where(profile.ranks < 0, profile.ranks.max() / 2, profile.ranks)
        else:
            codes = profile.column.categories.codes[profile.membership.sample[0]]
            values = np.isin(codes, profile.covered(profile.marked(self.cluster)))
        centred: Floats = values - values.mean()
        return centred / (float(np.linalg.norm(centred)) or 1.0)

    def unlike(self, others: Sequence["TraitCandidate"], likeness: float) -> bool:
        """Columns often repeat one fact, such as a count of purchases and their sum."""
        return all(abs(self.pattern @ other.pattern) < likeness for other in others)

    @cached_property
    def statistic(self) -> Statistic | None:
        """The figure that bears the word out. Without one, the word is not said."""
        profile = self.profile
        if not isinstance(profile, NumberProfile):
            return "mean"
        tried: tuple[Statistic, ...] = (profile.statistic, "mean")
        return next((statistic for statistic in tried if profile.supports(statistic, self.cluster)), None)

    @property
    def holds(self) -> bool:
        return self.strength >= NOTABLE and self.statistic is not None

    @cached_property
    def degree(self) -> Degree:
        profile, cluster = self.profile, self.cluster
        if not isinstance(profile, NumberProfile) or not self.direction:
            return "medium"
        if profile.means[cluster] == 0 and profile.spreads[cluster] <= 1e-7 * profile.spreads[-1]:
            return "zero"
        if (
            self.direction < 0
            and profile.column.extent[0] == 0
            and profile.means[cluster] < _ALMOST_NONE * profile.means[-1]
            and profile.medians[cluster] == 0
        ):
            return "almost_zero"
        if self.strength < NOTABLE:
            return "slightly_high" if self.direction > 0 else "slightly_low"
        others = 1 - profile.filled[cluster] / profile.filled.sum()
        if abs(profile.effects[cluster]) * others > _VERY:
            return "very_high" if self.direction > 0 else "very_low"
        return "high" if self.direction > 0 else "low"

    @property
    def run_degree(self) -> Degree:
        """The word that is true of all the members."""
        if self.direction and any(member.degree != self.degree for member in self.members):
            return "high" if self.direction > 0 else "low"
        return self.degree

    @cached_property
    def trait(self) -> Trait:
        profile, cluster, column = self.profile, self.cluster, self.profile.column
        if not isinstance(profile, NumberProfile):
            answer = profile.marked(cluster)
            share, overall = profile.shares(answer)[[cluster, -1]].tolist()
            return CategoryTrait(
                column=column.name,
                strength=self.strength,
                rows=int(profile.counts[cluster, profile.covered(answer)].sum()),
                level=profile.levels[answer.level],
                share=share,
                overall=overall,
                side=answer.side,
                means_yes=None if profile.yes_level is None else answer.level == profile.yes_level,
            )
        assert self.statistic is not None
        own, overall = profile.figures(self.statistic)[[cluster, -1]].tolist()
        return NumberTrait(
            column=column.name,
            strength=self.strength,
            rows=int(profile.filled[cluster]),
            degree=self.run_degree,
            statistic=self.statistic,
            figures=(own, overall),
            notation=column.notation.of_aggregates,
            run=self.run,
            usual=profile.usual_range(cluster) if self.is_medium else None,
        )
