"""The profiles as a grid of columns by clusters, worked out and worded for the window and the report."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.clusters.profiles import NumberProfile, Profile, importance
from engine.core.arrays import Floats
from engine.core.formatting import number_text, share_text
from engine.core.progress import Progress, unwatched

_MOST_BARS = 14
_LISTED_LEVELS = 8


@dataclass(frozen=True)
class ProfileCell:
    """`effect` is from -1 to 1, and None for the whole table."""

    text: str
    details: str
    bars: Floats
    effect: float | None


@dataclass(frozen=True)
class ProfileLine:
    """`cells` has one entry a cluster, then the whole table."""

    name: str
    role: str
    importance: float
    cells: tuple[ProfileCell, ...]


def profile_lines(
    profiles: Sequence[tuple[str, Profile]], progress: Progress = unwatched
) -> list[ProfileLine]:
    """Takes each profile with its column's role, and returns the most telling first."""
    lines = []
    for done, (role, profile) in enumerate(profiles):
        progress(done / len(profiles))
        lines.append(ProfileLine(profile.column.name, role, importance(profile), _cells(profile)))
    return sorted(lines, key=lambda line: -line.importance)


def _cells(profile: Profile) -> tuple[ProfileCell, ...]:
    effects: list[float | None] = [*profile.effects.tolist(), None]
    if isinstance(profile, NumberProfile):
        means, spreads = ([number_text(value) for value in values] for values in profile.moments)
        return tuple(
            ProfileCell(f"{mean} ± {spread}", f"Mean {mean}, standard deviation {spread}", bars, effect)
            for mean, spread, bars, effect in zip(means, spreads, profile.distributions, effects, strict=True)
        )
    distributions, cells = profile.distributions, []
    common = (-distributions[-1]).argsort(kind="stable")[:_MOST_BARS]
    # The level that sets a cluster apart says more than its commonest, unless the effect is slight.
    marked = [*profile.marked_levels, 0]
    for shares, level, effect in zip(distributions, marked, effects, strict=True):
        level = level if effect is not None and effect >= 0.1 else shares.argmax()
        listed = (each for each in (-shares).argsort(kind="stable")[:_LISTED_LEVELS] if shares[each] > 0)
        details = "\n".join(f"{share_text(shares[each])}  {profile.levels[each]}" for each in listed)
        text = f"{share_text(shares[level])} {profile.levels[level]}" if shares.any() else "–"
        cells.append(ProfileCell(text, details, shares[common], effect))
    return tuple(cells)
