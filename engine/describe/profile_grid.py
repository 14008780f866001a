"""The profiles as a grid, worked out and worded for the window, the report and the workbook.

Every line compares like with like: one statistic of a number, or one answer of a category, in every cluster.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.clusters.profiles import Answer, CategoryProfile, NumberProfile, Profile, importance
from engine.core.arrays import Floats
from engine.core.formatting import fixed_text, share_text
from engine.core.progress import Progress, unwatched
from engine.core.threads import in_threads
from engine.core.translation import later, tr
from engine.describe import labels
from engine.describe.trait_words import answer_label, answer_text, figure_text
from engine.tables.notation import Notation
from engine.tables.table import Column

_MOST_LEVELS = 8
_FEWEST_ROWS = 3
_DEEPEST_TINT = 0.42
_SHARES = Notation("percent")

_ABOVE, _BELOW = "#d55e00", "#0072b2"
PROFILES_HINT = later(
    "A number shows its mean ± standard deviation, and an answer its share of the rows. Orange is above the "
    "other rows and blue below; the deeper, the more so."
)


@dataclass(frozen=True)
class ProfileEntry:
    """One line within one cluster. `effect` is from -1 to 1, and None for the whole table.

    `bars` are shares of the rows: those of a histogram, of a scale's steps, or the one share of an answer.
    """

    value: float
    text: str
    aside: str
    details: str
    bars: Floats
    effect: float | None


@dataclass(frozen=True)
class ProfileLine:
    """A column, or one answer in it: an entry for each cluster, then one for the whole table.

    `measure` says what the figures are, and `importance` is the whole column's.
    """

    name: str
    measure: str
    sort: Literal["number", "answer", "scale"]
    role: str
    importance: float
    notation: Notation
    entries: tuple[ProfileEntry, ...]

    @property
    def caption(self) -> str:
        """What stands under the column's name: the measure, and the role unless it is an input."""
        return self.measure if self.role == "input" else f"{self.measure} · {labels.ROLES[self.role]}"

    @property
    def label(self) -> str:
        if self.sort == "number":
            return tr("{column}, {statistic}", column=self.name, statistic=self.measure)
        return answer_label(self.name, self.measure)


def profile_lines(
    profiles: Sequence[tuple[str, Profile]], progress: Progress = unwatched
) -> list[ProfileLine]:
    """The lines of profiles that come with their roles: the target, then the most telling columns."""
    repeated = _repeated_answers([profile for _, profile in profiles])
    by_column = in_threads(lambda pair: list(_lines(*pair, repeated)), profiles, progress)
    lines = (line for own in by_column for line in own)
    return sorted(lines, key=lambda line: (line.role != "target", -round(line.importance, 9)))


def line_of_answer(role: str, profile: CategoryProfile, answer: Answer) -> ProfileLine:
    """The line of this answer's share. On a scale, the bars are all its steps."""
    shares, yes = profile.shares(answer), profile.yes_level
    entries = []
    for share, steps, effect in zip(
        shares.tolist(), profile.distributions, [*profile.excess(answer).tolist(), None], strict=True
    ):
        listed = [f"{share_text(steps[level])}  {profile.levels[level]}" for level in profile.scale]
        bars = steps if profile.scale else np.nan_to_num([share])
        entries.append(ProfileEntry(share, share_text(share), "", _details(listed, effect), bars, effect))
    return ProfileLine(
        name=profile.column.name,
        measure=answer_text(
            profile.levels[answer.level], answer.side, None if yes is None else answer.level == yes
        ),
        sort="scale" if profile.scale else "answer",
        role=role,
        importance=importance(profile),
        notation=_SHARES,
        entries=tuple(entries),
    )


def tint(effect: float) -> tuple[str, float]:
    """The colour that shows an effect, and its opacity."""
    return _ABOVE if effect > 0 else _BELOW, _DEEPEST_TINT * min(abs(effect), 1)


def scale_colours(steps: int) -> list[str]:
    """The colours of a scale's steps, from pale for the lowest to deep for the highest."""
    pale, deep = np.array([222, 216, 238]), np.array([84, 48, 150])
    return [
        "#{:02x}{:02x}{:02x}".format(*colour) for colour in np.linspace(pale, deep, steps).round().astype(int)
    ]


def _repeated_answers(profiles: Sequence[Profile]) -> set[tuple[str, Answer]]:
    """Answers that the very same rows gave to an earlier column, as "No internet service" is to many."""
    first: dict[bytes, tuple[Column, int]] = {}
    repeated = set()
    for profile in profiles:
        if isinstance(profile, NumberProfile) or profile.scale:
            continue
        column = profile.column
        for level in range(len(profile.levels)) if len(profile.levels) <= _MOST_LEVELS else ():
            earlier, code = first.setdefault(profile.counts[:, level].tobytes(), (column, level))
            if earlier is not column and np.array_equal(
                earlier.categories.codes == code, column.categories.codes == level
            ):
                repeated.add((column.name, Answer(level)))
    return repeated


def _lines(role: str, profile: Profile, repeated: set[tuple[str, Answer]]) -> Iterator[ProfileLine]:
    if isinstance(profile, NumberProfile):
        yield _line_of_number(role, profile)
    else:
        answers = _shown_answers(profile)
        new = [answer for answer in answers if (profile.column.name, answer) not in repeated]
        # Only a lone repeat goes: a column that repeats more is still a column of its own.
        shown = new if len(new) == len(answers) - 1 > 1 and role != "target" else answers
        yield from (line_of_answer(role, profile, answer) for answer in shown)


def _shown_answers(profile: CategoryProfile) -> list[Answer]:
    """A flag's yes, a scale's upper half, the rarer of two values, or the levels that matter most."""
    overall, steps = profile.distributions[-1], len(profile.scale)
    if profile.yes_level is not None:
        return [Answer(profile.yes_level)]
    if steps:
        upper = min((steps + 1) // 2, steps - 1)
        return [Answer(upper, "or_higher" if upper < steps - 1 else "only")]
    if len(overall) == 2:
        return [Answer(int(overall[1] <= overall[0]))]
    rows = profile.counts.sum(axis=0)
    kept = np.argsort(-profile.distributions.max(axis=0), kind="stable")[:_MOST_LEVELS]
    return [Answer(level) for level in sorted(kept.tolist()) if rows[level] >= min(_FEWEST_ROWS, rows.max())]


def _line_of_number(role: str, profile: NumberProfile) -> ProfileLine:
    column, by_mean = profile.column, profile.statistic == "mean"
    entries, overall = [], float(profile.figures(profile.statistic)[-1])
    for position, effect in enumerate([*profile.effects.tolist(), None]):
        value = float(profile.figures(profile.statistic)[position])
        mean, spread = (
            column.value_text(profile.means[position]),
            column.value_text(profile.spreads[position]),
        )
        moments = tr("Mean {mean}, standard deviation {spread}", mean=mean, spread=spread)
        aside = f"± {spread}" if by_mean and not np.isnan(value) else ""
        bars = profile.distributions[position]
        text = figure_text(column.notation.of_aggregates, value, overall)
        entries.append(ProfileEntry(value, text, aside, _details([moments], effect), bars, effect))
    return ProfileLine(
        name=column.name,
        measure=tr("mean") if by_mean else tr("median"),
        sort="number",
        role=role,
        importance=importance(profile),
        notation=column.notation.of_aggregates,
        entries=tuple(entries),
    )


def _details(lines: list[str], effect: float | None) -> str:
    if effect is not None:
        lines = [*lines, tr("Effect size {effect}", effect=fixed_text(effect, signed=True))]
    return "\n".join(lines)
