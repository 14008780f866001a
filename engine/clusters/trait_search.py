"""Finding each cluster's traits, and choosing those that name it apart from the other clusters."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, permutations, takewhile

import numpy as np

from engine.clusters.profiles import NOTABLE, NumberProfile, Profile, Statistic
from engine.clusters.series import Run, find_series, run_of
from engine.clusters.traits import CategoryTrait, Degree, NumberTrait, Trait
from engine.core.arrays import Bools, Floats

_TRAITS_WEIGHED = 20
_FEWEST_TRAITS, _MOST_TRAITS = 3, 4
# How far the members' mean rank lies from the table's middle, from 0 to 1, where "very" is said.
_VERY = 0.85
# Traits that correlate this closely say much the same thing, and the very same thing.
_ALIKE, _SAME = 0.8, 0.98
# A trait also fits a cluster that leans this way half as much; one half as strong as the first is telling.
_HALF = 0.5
_NEARLY = 0.9


def find_traits(profiles: Sequence[Profile], count: int) -> list[tuple[tuple[Trait, ...], tuple[Trait, ...]]]:
    """For each of the `count` clusters, the traits that describe it, and the first few, which name it."""
    series = find_series([profile.column.name for profile in profiles if isinstance(profile, NumberProfile)])
    ranked = [
        list(islice(_candidates(profiles, series, cluster), _TRAITS_WEIGHED)) for cluster in range(count)
    ]
    names = [_naming(candidates) for candidates in ranked]
    fitting = [_fitting(name, count) for name in names]
    for cluster, other in permutations(range(count), 2):
        twins = fitting[cluster][other] and fitting[other][cluster]
        if twins and len(names[cluster]) < _FEWEST_TRAITS and _fitting(names[cluster], count)[other]:
            telling = (candidate for candidate in ranked[cluster] if not candidate.fits[other])
            names[cluster] += islice(telling, 1)
    return [
        (
            tuple(chosen.trait for chosen in _describing(name, candidates)),
            tuple(chosen.trait for chosen in name),
        )
        for name, candidates in zip(names, ranked, strict=True)
    ]


@dataclass(frozen=True, eq=False)
class _Candidate:
    """A column's trait in one cluster. Like columns that share it are the `members` of its `run`."""

    profile: Profile
    cluster: int
    position: int
    run: Run | None = None
    members: Sequence["_Candidate"] = ()

    @property
    def strength(self) -> float:
        return float(self.profile.separations[self.cluster])

    @property
    def interest(self) -> float:
        """Being in the middle says less than being at an end."""
        medium = isinstance(self.profile, NumberProfile) and not self.direction
        return round(self.strength * (_HALF if medium else 1), 2)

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

    def unlike(self, others: Sequence["_Candidate"], likeness: float) -> bool:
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
        others = 1 - profile.filled[cluster] / profile.filled.sum()
        if abs(profile.effects[cluster]) * others > _VERY:
            return "very_high" if self.direction > 0 else "very_low"
        return "high" if self.direction > 0 else "low"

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
        degree = self.degree
        if self.direction and any(member.degree != degree for member in self.members):
            degree = "high" if self.direction > 0 else "low"
        return NumberTrait(
            column=column.name,
            strength=self.strength,
            rows=int(profile.filled[cluster]),
            degree=degree,
            statistic=self.statistic,
            figures=(own, overall),
            notation=column.notation.of_aggregates,
            run=self.run,
        )


def _candidates(
    profiles: Sequence[Profile], series: dict[str, list[str]], cluster: int
) -> Iterator[_Candidate]:
    """The cluster's traits, strongest first. A run of like columns is one."""
    by_name = {
        profile.column.name: _Candidate(profile, cluster, position)
        for position, profile in enumerate(profiles)
    }
    said: set[tuple[str, int]] = set()
    for name, candidate in sorted(by_name.items(), key=lambda item: -item[1].interest):
        siblings = series.get(name, [name])
        if (siblings[0], candidate.direction) in said or not candidate.holds:
            continue
        alike = [by_name[sibling] for sibling in siblings]
        if _is_borderline(candidate, alike):
            continue
        members = _run_around(alike, siblings.index(name))
        if run := run_of([member.profile.column.name for member in members], siblings):
            said.add((siblings[0], candidate.direction))
            # Of a series in time, the latest figures matter most.
            in_time = reversed(members) if run.whole in ("years", "months") else ()
            bearing_out = (
                member for member in in_time if member.direction == candidate.direction and member.holds
            )
            quoted = next(bearing_out, candidate)
            candidate = replace(quoted, run=run, members=members)
        yield candidate


def _is_borderline(candidate: _Candidate, series: list[_Candidate]) -> bool:
    """Whether the word of most of its series fits it too, as with one low year among medium ones."""
    usual, count = Counter(member.direction for member in series if member.strength >= NOTABLE).most_common(
        1
    )[0]
    is_other = usual != candidate.direction and count > len(series) / 2
    return is_other and bool(candidate.leaning(usual)[candidate.cluster] >= NOTABLE)


def _run_around(series: list[_Candidate], position: int) -> list[_Candidate]:
    def agrees(candidate: _Candidate) -> bool:
        return bool(candidate.leaning(series[position].direction)[candidate.cluster] >= NOTABLE)

    before = list(takewhile(agrees, reversed(series[:position])))
    return [*reversed(before), series[position], *takewhile(agrees, series[position + 1 :])]


def _fitting(name: Sequence[_Candidate], count: int) -> Bools:
    """The clusters of which the whole name is true."""
    fitting: Bools = np.all([np.ones(count, bool), *(candidate.fits for candidate in name)], axis=0)
    return fitting


def _naming(ranked: list[_Candidate]) -> list[_Candidate]:
    """The strongest trait, and a second: best one that is false of other clusters which the first fits."""
    if not ranked:
        return []
    # Of the columns that say the same about as strongly, the table's first names every cluster alike.
    equals = (
        candidate
        for candidate in ranked
        if candidate.interest >= _NEARLY * ranked[0].interest and not candidate.unlike(ranked[:1], _NEARLY)
    )
    first = min(equals, key=lambda candidate: candidate.position, default=ranked[0])
    rivals = first.fits.copy()
    rivals[first.cluster] = False

    def worth(candidate: _Candidate) -> float:
        ruled_out = np.sum(rivals & ~candidate.fits) / max(int(rivals.sum()), 1)
        return round(candidate.interest * (1 + 2 * float(ruled_out)), 2)

    seconds = [
        candidate
        for candidate in ranked
        if worth(candidate) >= _HALF * first.interest
        and candidate is not first
        and candidate.unlike([first], _ALIKE)
    ]
    return [first, max(seconds, key=worth)] if seconds else [first]


def _describing(name: list[_Candidate], ranked: list[_Candidate]) -> list[_Candidate]:
    """The name's traits, then the strongest that add something; if those are few, some that add little."""
    chosen = list(name)
    for likeness, most in ((_ALIKE, _MOST_TRAITS), (_SAME, _FEWEST_TRAITS)):
        for candidate in ranked:
            if len(chosen) < most and candidate not in chosen and candidate.unlike(chosen, likeness):
                chosen.append(candidate)
    return chosen
