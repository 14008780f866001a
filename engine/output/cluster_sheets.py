"""The clusters' figures for a workbook: a row a cluster, and the profiles as a formatted sheet."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from engine.clusters.partition import Partition
from engine.clusters.profiles import Answer, NumberProfile, Profile
from engine.core.translation import tr
from engine.describe.briefing.amounts import chosen_amount, find_amounts
from engine.describe.names import cluster_titles
from engine.describe.profile_grid import ProfileLine, tint
from engine.describe.target.rates import target_rates
from engine.pipeline.analysis import Analysis
from engine.pipeline.prediction import Target
from engine.tables.formats.export.styled_sheet import StyledEntry, StyledSheet
from engine.tables.notation import Notation
from engine.tables.table import Column, category_column, number_column

_PERCENT = Notation("percent")
_DECIMALS = 4
_MOST_LINES = 500
_FORMATS = {"percent": "0.0%", "tick": "0.0%", "year": "0", "duration": "[h]:mm:ss", "time": "h:mm:ss"}


def rate_columns(analysis: Analysis, profiles: Sequence[Profile]) -> Iterator[Column]:
    """Each cluster's share of the amount, and the target's rate and lift."""
    if amount := chosen_amount(find_amounts(profiles), analysis.briefing.amount):
        yield number_column(f"share_of_{amount.stem}", amount.shares.round(_DECIMALS), notation=_PERCENT)
    if rates := target_rates(analysis):
        notation = _PERCENT if rates.target.classes else rates.column.notation.of_aggregates
        yield number_column("target_rate", rates.values[:-1], notation=notation)
        yield number_column("target_lift", rates.lifts[:-1].round(2))


def typical_column(profile: Profile, is_target: bool) -> Column:
    """Each cluster's mean, rate of a flag's yes or of a target's rarer class, or commonest category."""
    column = profile.column
    if column.kind == "number":
        means = (
            profile if isinstance(profile, NumberProfile) else NumberProfile(column, profile.membership)
        ).means
        is_flag = not isinstance(profile, NumberProfile) and profile.yes_level is not None
        return number_column(
            column.name, means[:-1], notation=_PERCENT if is_flag else column.notation.of_aggregates
        )
    assert not isinstance(profile, NumberProfile)
    level = Target.of(column).rarer if is_target else profile.yes_level
    if level is None:
        return category_column(column.name, profile.commonest[:-1], profile.levels)
    return number_column(
        f"{column.name}: {profile.levels[level]}", profile.shares(Answer(level))[:-1], notation=_PERCENT
    )


def profile_sheet(lines: Sequence[ProfileLine], partition: Partition) -> StyledSheet:
    """The Profiles view as numbers, with its tints."""
    titles = [tr("Column"), tr("Figure"), tr("Importance"), tr("Whole table"), *cluster_titles(partition)]
    sizes = [cluster.rows for cluster in partition.clusters]
    rows = [
        [StyledEntry(title, bold=True) for title in titles],
        [
            *map(StyledEntry, (tr("Rows"), "", "")),
            *(StyledEntry(size, "#,##0") for size in (sum(sizes), *sizes)),
        ],
    ]
    for line in lines[:_MOST_LINES]:
        number_format = _number_format(line)
        figures = (
            StyledEntry(entry.value, number_format, _on_white(*tint(entry.effect)) if entry.effect else "")
            for entry in (line.entries[-1], *line.entries[:-1])
        )
        rows.append(
            [
                StyledEntry(line.name),
                StyledEntry(line.measure),
                StyledEntry(line.importance, "0.00"),
                *figures,
            ]
        )
    longest = (max((len(getattr(line, part)) for line in lines), default=0) for part in ("name", "measure"))
    return StyledSheet(
        rows, [*(min(max(length + 2, 10), 50) for length in longest), 12, 13, *[20] * len(sizes)]
    )


def _number_format(line: ProfileLine) -> str:
    """Unless the column has a style of its own, enough decimals for three digits of the largest figure."""
    if line.notation.measure in _FORMATS:
        return _FORMATS[line.notation.measure]
    largest = np.abs(np.nan_to_num([entry.value for entry in line.entries])).max() or 1
    return f"#,##0.{'0' * min(max(2 - math.floor(math.log10(largest)), 0), 15)}".rstrip(".")


def _on_white(colour: str, opacity: float) -> str:
    return "#" + bytes(round(255 - (255 - channel) * opacity) for channel in bytes.fromhex(colour[1:])).hex()
