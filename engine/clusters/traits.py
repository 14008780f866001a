"""What sets a cluster apart, as facts. engine/describe words them as its name and description."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import msgspec
import numpy as np

from engine.clusters.profiles import CategoryProfile, NumberProfile, Profile
from engine.core.arrays import Floats

_NOTABLE = 0.25
_OFF_CENTRE = 0.6
_VERY = 0.85
_MOST_TRAITS = 4
_TRAITS_WEIGHED = 30
# Traits that correlate this closely are one trait in a name, and in a description.
_ALIKE_IN_NAME, _ALIKE_IN_DESCRIPTION = 0.8, 0.98

Degree = Literal["very_low", "low", "medium", "high", "very_high"]


class _Trait(msgspec.Struct, frozen=True):
    """`strength` is from 0 to 1, and `rows` is how many of the cluster's rows the trait rests on."""

    column: str
    strength: float
    rows: int


class NumberTrait(_Trait, frozen=True, tag="number"):
    """A column whose numbers are low, medium or high in the cluster."""

    degree: Degree
    mean: float
    overall: float


class CategoryTrait(_Trait, frozen=True, tag="category"):
    """A category that the cluster has more of than the other rows: its share there, and overall."""

    level: str
    share: float
    overall: float


Trait = NumberTrait | CategoryTrait


def find_traits(profiles: Sequence[Profile], count: int) -> list[tuple[tuple[Trait, ...], tuple[Trait, ...]]]:
    """For each of the `count` clusters, the traits for its description and for its name, strongest first."""
    profiles = [_as_answers(profile) for profile in profiles]
    found = []
    for cluster in range(count):
        candidates = (_Candidate(profile, cluster) for profile in profiles)
        notable = (candidate for candidate in candidates if candidate.strength >= _NOTABLE)
        ranked = sorted(notable, key=lambda candidate: -round(candidate.strength, 2))[:_TRAITS_WEIGHED]
        found.append((_unlike(ranked, _ALIKE_IN_DESCRIPTION), _unlike(ranked, _ALIKE_IN_NAME)))
    return found


@dataclass(frozen=True)
class _Candidate:
    profile: Profile
    cluster: int

    @property
    def strength(self) -> float:
        return float(self.profile.separations[self.cluster])

    @cached_property
    def pattern(self) -> Floats:
        """The trait over the sampled rows, centred and of unit length, so that a product is a correlation."""
        profile = self.profile
        if isinstance(profile, NumberProfile):
            values = np.where(profile.ranks < 0, profile.ranks.max() / 2, profile.ranks)
        else:
            codes = profile.column.categories.codes[profile.membership.sample[0]]
            values = codes == profile.marked_levels[self.cluster]
        centred: Floats = values - values.mean()
        return centred / (float(np.linalg.norm(centred)) or 1.0)

    @cached_property
    def trait(self) -> Trait:
        profile, cluster, name = self.profile, self.cluster, self.profile.column.name
        if isinstance(profile, NumberProfile):
            mean, overall = profile.moments[0][[cluster, -1]].tolist()
            return NumberTrait(
                name, self.strength, int(profile.filled[cluster]), self._degree(), mean, overall
            )
        level = int(profile.marked_levels[cluster])
        share, overall = profile.distributions[[cluster, -1], level].tolist()
        rows = int(profile.counts[cluster, level])
        return CategoryTrait(name, self.strength, rows, profile.levels[level], share, overall)

    def _degree(self) -> Degree:
        effect, sizes = self.profile.effects[self.cluster], self.profile.membership.sizes
        if abs(effect) < _OFF_CENTRE * self.strength:
            return "medium"
        # This is how far the members' mean rank lies from the table's middle, from 0 to 1.
        if abs(effect) * (1 - sizes[self.cluster] / sizes.sum()) > _VERY:
            return "very_high" if effect > 0 else "very_low"
        return "high" if effect > 0 else "low"


def _as_answers(profile: Profile) -> Profile:
    """“Smoker: 1” says more than “high Smoker”."""
    two_valued = isinstance(profile, NumberProfile) and profile.two_valued
    return CategoryProfile(profile.column, profile.membership) if two_valued else profile


def _unlike(candidates: Sequence[_Candidate], likeness: float) -> tuple[Trait, ...]:
    """Columns often repeat one fact, such as a count of purchases and their sum. The strongest says it."""
    chosen: list[_Candidate] = []
    for candidate in candidates:
        if len(chosen) == _MOST_TRAITS:
            break
        if all(abs(candidate.pattern @ other.pattern) < likeness for other in chosen):
            chosen.append(candidate)
    return tuple(candidate.trait for candidate in chosen)
