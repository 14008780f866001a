"""Finding each cluster's traits, and choosing those that name it apart from the other clusters."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, permutations, takewhile

import msgspec
import numpy as np

from engine.clusters.profiles import NOTABLE, NumberProfile, Profile
from engine.clusters.series import find_series, run_of
from engine.clusters.trait_candidate import TraitCandidate
from engine.clusters.traits import Degree, NumberTrait, Trait
from engine.core.arrays import Bools

_TRAITS_WEIGHED = 20
_FEWEST_TRAITS, _MOST_TRAITS = 3, 4
# Traits that correlate this closely say much the same thing, and the very same thing.
_ALIKE, _SAME = 0.8, 0.98
# A trait half as strong as the first is telling.
_HALF = 0.5
_NEARLY = 0.9
# A cluster with few notable traits gets slight ones from this strength, if chance could not well give them.
_SLIGHT, _CHANCE = 0.1, 2.3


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
    found = []
    for cluster, (name, candidates) in enumerate(zip(names, ranked, strict=True)):
        traits = [chosen.trait for chosen in _describing(name, candidates, _slight(profiles, cluster))]
        if name and any(_says_the_same(name, other) for other in names if other is not name):
            traits[0] = _as_extreme(name[0])
        found.append((tuple(traits), tuple(traits[: len(name)])))
    return found


def _candidates(
    profiles: Sequence[Profile], series: dict[str, list[str]], cluster: int
) -> Iterator[TraitCandidate]:
    """The cluster's traits, strongest first. A run of like columns is one."""
    by_name = {
        profile.column.name: TraitCandidate(profile, cluster, position)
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


def _slight(profiles: Sequence[Profile], cluster: int) -> Iterator[TraitCandidate]:
    """The traits that are real but not notable, strongest first."""
    candidates = (TraitCandidate(profile, cluster, position) for position, profile in enumerate(profiles))
    for candidate in sorted(candidates, key=lambda candidate: -candidate.strength)[:_TRAITS_WEIGHED]:
        sizes = candidate.profile.membership.sizes
        chance = _CHANCE / np.sqrt(max(sizes[cluster] * (1 - sizes[cluster] / sizes.sum()), 1))
        is_slight = max(_SLIGHT, chance) <= candidate.strength < NOTABLE
        if is_slight and not candidate.is_medium and candidate.statistic is not None:
            yield candidate


def _is_borderline(candidate: TraitCandidate, series: list[TraitCandidate]) -> bool:
    """Whether the word of most of its series fits it too, as with one low year among medium ones."""
    usual, count = Counter(member.direction for member in series if member.strength >= NOTABLE).most_common(
        1
    )[0]
    is_other = usual != candidate.direction and count > len(series) / 2
    return is_other and bool(candidate.leaning(usual)[candidate.cluster] >= NOTABLE)


def _run_around(series: list[TraitCandidate], position: int) -> list[TraitCandidate]:
    def agrees(candidate: TraitCandidate) -> bool:
        return bool(candidate.leaning(series[position].direction)[candidate.cluster] >= NOTABLE)

    before = list(takewhile(agrees, reversed(series[:position])))
    return [*reversed(before), series[position], *takewhile(agrees, series[position + 1 :])]


def _fitting(name: Sequence[TraitCandidate], count: int) -> Bools:
    """The clusters of which the whole name is true."""
    fitting: Bools = np.all([np.ones(count, bool), *(candidate.fits for candidate in name)], axis=0)
    return fitting


def _naming(ranked: list[TraitCandidate]) -> list[TraitCandidate]:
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

    def worth(candidate: TraitCandidate) -> float:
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


def _says_the_same(name: Sequence[TraitCandidate], other: Sequence[TraitCandidate]) -> bool:
    def words(candidates: Sequence[TraitCandidate]) -> set[tuple[object, Degree]]:
        return {(candidate.run or candidate.position, candidate.run_degree) for candidate in candidates}

    return words(name) == words(other)


def _as_extreme(candidate: TraitCandidate) -> Trait:
    """The trait as "highest" or "lowest", if that is true of the cluster in each of its columns."""
    trait = candidate.trait
    if not isinstance(trait, NumberTrait) or not trait.degree.endswith(("high", "low")):
        return trait
    for member in candidate.members or [candidate]:
        assert isinstance(member.profile, NumberProfile)
        figures = candidate.direction * member.profile.figures(trait.statistic)[:-1]
        if np.sum(figures >= figures[candidate.cluster]) != 1:
            return trait
    return msgspec.structs.replace(trait, degree="highest" if candidate.direction > 0 else "lowest")


def _describing(
    name: list[TraitCandidate], ranked: list[TraitCandidate], slight: Iterable[TraitCandidate]
) -> list[TraitCandidate]:
    """The name's traits, then the strongest that add something; if those are few, some that add little.

    Being medium comes last, since its figure is the whole table's.
    """
    chosen, marked = list(name), [candidate for candidate in ranked if not candidate.is_medium]
    for candidates, likeness, most in (
        (marked, _ALIKE, _MOST_TRAITS),
        (marked, _SAME, _FEWEST_TRAITS),
        (slight if name else (), _ALIKE, _FEWEST_TRAITS),
        (ranked, _SAME, _FEWEST_TRAITS),
    ):
        for candidate in candidates:
            if len(chosen) >= most:
                break
            if candidate not in chosen and candidate.unlike(chosen, likeness):
                chosen.append(candidate)
    return chosen
