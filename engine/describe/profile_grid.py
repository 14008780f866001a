"""The profiles as a grid of columns by clusters, worked out and worded for the window and the report."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.clusters.profiles import NumberProfile, Profile, importance
from engine.core.arrays import Floats
from engine.core.formatting import (
    NO_VALUE,
    number_text,
    share_text,
)
from engine.core.progress import Progress, unwatched
from engine.core.translation import later, tr

_MOST_BARS = 14
_LISTED_LEVELS = 8

PROFILES_HINT = later(
    "Numbers show mean ± standard deviation. The signed figure is the effect size, from −1 to +1: "
    "orange is above the other rows, and blue below."
)


@dataclass(frozen=True)
class ProfileEntry:
    """One column within one cluster. `effect` is from -1 to 1, and None for the whole table."""

    text: str
    details: str
    bars: Floats
    effect: float | None


@dataclass(frozen=True)
class ProfileLine:
    """One column: an entry for each cluster, then one for the whole table."""

    name: str
    role: str
    importance: float
    entries: tuple[ProfileEntry, ...]


def profile_lines(
    profiles: Sequence[tuple[str, Profile]], progress: Progress = unwatched
) -> list[ProfileLine]:
    """The grid's lines, the most telling first. Each profile comes with its column's role."""
    lines = []
    for done, (role, profile) in enumerate(profiles):
        progress(done / len(profiles))
        lines.append(ProfileLine(profile.column.name, role, importance(profile), _entries(profile)))
    return sorted(lines, key=lambda line: -line.importance)


def _entries(profile: Profile) -> tuple[ProfileEntry, ...]:
    effects: list[float | None] = [*profile.effects.tolist(), None]
    if isinstance(profile, NumberProfile):
        means, spreads = ([number_text(value) for value in values] for values in profile.moments)
        return tuple(
            ProfileEntry(
                f"{mean} ± {spread}",
                tr("Mean {mean}, standard deviation {spread}", mean=mean, spread=spread),
                bars,
                effect,
            )
            for mean, spread, bars, effect in zip(means, spreads, profile.distributions, effects, strict=True)
        )
    distributions, entries = profile.distributions, []
    common = (-distributions[-1]).argsort(kind="stable")[:_MOST_BARS]
    # The level that sets a cluster apart says more than its commonest, unless the effect is slight.
    marked = [*profile.marked_levels, 0]
    for shares, level, effect in zip(distributions, marked, effects, strict=True):
        level = level if effect is not None and effect >= 0.1 else shares.argmax()
        listed = (each for each in (-shares).argsort(kind="stable")[:_LISTED_LEVELS] if shares[each] > 0)
        details = "\n".join(f"{share_text(shares[each])}  {profile.levels[each]}" for each in listed)
        text = f"{share_text(shares[level])} {profile.levels[level]}" if shares.any() else NO_VALUE
        entries.append(ProfileEntry(text, details, shares[common], effect))
    return tuple(entries)
