"""A name and a sentence for each cluster, from what sets it apart."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from engine.clusters.partition import Partition
from engine.clusters.profiles import CategoryProfile, NumberProfile, Profile
from engine.core.arrays import Floats
from engine.core.formatting import listed, number_text, share_text, shortened
from engine.tables.table import unique_name

_NOTABLE = 0.25
# A second trait joins the name only if it is nearly as telling as the first.
_COMPANION = 0.55
_OFF_CENTRE = 0.6
_VERY = 0.85
_TRAITS_IN_NAME = 2
_MOST_TRAITS = 4
_TRAITS_WEIGHED = 30
# Traits that correlate this closely are one trait in a name, and in a sentence.
_ALIKE_IN_NAME, _ALIKE_IN_SENTENCE = 0.8, 0.98
_LONGEST_WORDS = 32
_LONGEST_ACRONYM = 5
_UNIT = re.compile(r"\s*[(\[][^()\[\]]{1,12}[)\]]$|_(mm|cm|km|g|kg|pct|usd|eur)$", re.IGNORECASE)


@dataclass(frozen=True)
class _Trait:
    profile: Profile
    cluster: int
    subject: str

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

    @property
    def level(self) -> str:
        profile = self.profile
        if isinstance(profile, CategoryProfile):
            return profile.levels[int(profile.marked_levels[self.cluster])]
        effect = profile.effects[self.cluster]
        if abs(effect) < _OFF_CENTRE * self.strength:
            return "medium"
        # This is how far the members' mean rank lies from the table's middle, from 0 to 1.
        remoteness = abs(effect) * (
            1 - profile.membership.sizes[self.cluster] / profile.membership.sizes.sum()
        )
        return ("very " if remoteness > _VERY else "") + ("high" if effect > 0 else "low")

    @property
    def label(self) -> str:
        name = shortened(self.subject, _LONGEST_WORDS)
        if isinstance(self.profile, NumberProfile):
            return f"{self.level} {name}"
        share = self.profile.distributions[self.cluster, self.profile.marked_levels[self.cluster]]
        level = self.level if len(self.level) <= _LONGEST_WORDS else self.level.split(" (")[0]
        return f"{name}: {'' if share >= 0.5 else 'often '}{shortened(level, _LONGEST_WORDS)}"

    @property
    def phrase(self) -> str:
        profile, name = self.profile, self.profile.column.name
        if isinstance(profile, NumberProfile):
            own, whole = (number_text(mean) for mean in profile.moments[0][[self.cluster, -1]])
            return f"{self.level} {name} (mean {own}, overall {whole})"
        shares = profile.distributions[[self.cluster, -1], profile.marked_levels[self.cluster]]
        return f"{name} “{self.level}” ({share_text(shares[0])} of its rows, overall {share_text(shares[1])})"


def described(
    partition: Partition, profiles: Sequence[Profile], outlier_cells: Collection[int] = ()
) -> Partition:
    """Names that the user fixed are kept; every description is written anew."""
    profiles = [_as_answers(profile) for profile in profiles]
    subjects = _subjects([profile.column.name for profile in profiles])
    taken = {item.name for item in partition.clusters if item.fixed_name}
    items = []
    for cluster, item in enumerate(partition.clusters):
        traits = _traits(profiles, subjects, cluster)
        outlying = np.isin(np.flatnonzero(partition.of_cell == cluster), list(outlier_cells)).all()
        name = item.name
        if not item.fixed_name:
            plain = "Empty" if not item.rows else "All rows" if len(partition) == 1 else "Typical rows"
            name = _name(_unlike(traits, _ALIKE_IN_NAME), "Outliers: " if outlying else "", plain, taken)
            taken.add(name)
        phrases = [trait.phrase for trait in _unlike(traits, _ALIKE_IN_SENTENCE)]
        sentence = f"Stands out by {listed(phrases)}." if phrases else "Nothing sets it apart."
        items.append(replace(item, name=name, description=sentence if item.rows else "It holds no rows."))
    return Partition(partition.of_cell, tuple(items))


def _as_answers(profile: Profile) -> Profile:
    """“Smoker: 1” says more than “high Smoker”."""
    two_valued = isinstance(profile, NumberProfile) and profile.two_valued
    return CategoryProfile(profile.column, profile.membership) if two_valued else profile


def _subjects(names: Sequence[str]) -> list[str]:
    """Column names as words, without their units unless two would then be alike."""
    plain = [_UNIT.sub("", name).replace("_", " ").strip() for name in names]
    plain = [each.lower() if each.isupper() and len(each) > _LONGEST_ACRONYM else each for each in plain]
    uses = Counter(plain)
    return [short if short and uses[short] == 1 else name for short, name in zip(plain, names, strict=True)]


def _traits(profiles: Sequence[Profile], subjects: Sequence[str], cluster: int) -> list[_Trait]:
    """The strongest first; of equal ones, the earlier column."""
    traits = (_Trait(profile, cluster, subject) for profile, subject in zip(profiles, subjects, strict=True))
    notable = (trait for trait in traits if trait.strength >= _NOTABLE)
    return sorted(notable, key=lambda trait: -round(trait.strength, 2))[:_TRAITS_WEIGHED]


def _unlike(traits: Sequence[_Trait], likeness: float) -> list[_Trait]:
    """Columns often repeat one fact, such as a count of purchases and their sum. The strongest says it."""
    chosen: list[_Trait] = []
    for trait in traits:
        if len(chosen) < _MOST_TRAITS and all(
            abs(trait.pattern @ each.pattern) < likeness for each in chosen
        ):
            chosen.append(trait)
    return chosen


def _name(traits: list[_Trait], prefix: str, plain: str, taken: set[str]) -> str:
    telling = sum(trait.strength >= _COMPANION * traits[0].strength for trait in traits[:_TRAITS_IN_NAME])
    name = plain
    for length in range(max(telling, 1), len(traits) + 1):
        name = prefix + ", ".join(trait.label for trait in traits[:length])
        if isinstance(traits[0].profile, NumberProfile):
            name = name[0].upper() + name[1:]
        if name not in taken:
            break
    if name in taken and traits and isinstance(profile := traits[0].profile, NumberProfile):
        name += f" (about {number_text(profile.moments[0][traits[0].cluster])})"
    return unique_name(name, taken)
