"""Two analyses side by side, in words: their titles, their settings and their clusters."""

from collections import defaultdict
from dataclasses import replace

from engine.compare.analyses import Crossing
from engine.core.errors import require
from engine.core.formatting import NO_VALUE, exact_text, listed, quoted, share_text
from engine.core.translation import Text, later, tr, tr_n
from engine.describe import labels
from engine.describe.comparing.counts import count_grid
from engine.describe.names import cluster_titles
from engine.describe.quality import ending_text
from engine.describe.settings import setting_facts
from engine.pipeline.analysis import Analysis
from engine.pipeline.project import KeptAnalysis, Project

Difference = tuple[str, str, str]  # a setting, and its two values


def analysis_name(kept: KeptAnalysis) -> str:
    """The user's name for it, or its number."""
    return kept.name or tr("Analysis {number}", number=kept.id)


def analysis_title(kept: KeptAnalysis) -> str:
    """Its name, and enough to tell it from the others."""
    count = len(kept.analysis.model.partition)
    return tr_n("{name} ({n} cluster)", "{name} ({n} clusters)", count, name=analysis_name(kept))


def with_analysis_name(project: Project, name: str) -> Project:
    """Name the analysis in view as the user typed it. An empty name brings its number back."""
    name = " ".join(name.split())
    require(
        all(analysis_name(kept) != name for kept in project.analyses if kept is not project.current),
        tr("Another analysis is already named “{name}”.", name=name),
    )
    return project.with_changed(replace(project.current, name=name))


def setting_differences(first: Analysis, second: Analysis) -> list[Difference]:
    """Each setting that differs, with its value in either. Columns that changed alike share a line."""
    ours, theirs = ({plan.name: plan for plan in analysis.plans} for analysis in (first, second))
    inputs = [name for name in ours if name in theirs and ours[name].role == theirs[name].role == "input"]
    roles = ({name: str(labels.ROLES[plan.role]) for name, plan in side.items()} for side in (ours, theirs))
    scalings = (
        {name: str(labels.SCALINGS[side[name].scaling]) for name in inputs} for side in (ours, theirs)
    )
    weights = ({name: exact_text(side[name].weight) for name in inputs} for side in (ours, theirs))
    orders = ({name: " < ".join(side[name].order) or NO_VALUE for name in inputs} for side in (ours, theirs))
    return [
        *_by_change(later("Role of {columns}"), _differing(*roles)),
        *_by_change(later("Scaling of {columns}"), _differing(*scalings)),
        *_by_change(later("Weight of {columns}"), _differing(*weights)),
        *_by_change(later("Order of {columns}"), _differing(*orders)),
        *_differing(*(dict(setting_facts(analysis, roles=())) for analysis in (first, second))),
        *_differing(*({tr("Training ended"): ending_text(analysis)} for analysis in (first, second))),
    ]


def crossing_text(crossing: Crossing) -> str:
    """A sentence on how far the two agree."""
    rows, pairs = int(crossing.shared.sum()), len(crossing.matches)
    if not pairs:
        return tr("No two clusters match: none shares more than half its rows with one of the other's.")
    share = share_text(crossing.in_matches / rows)
    if crossing.of_lines:
        return tr_n(
            "{n} pair of clusters matches, and holds {share} of the lines that both analyses place.",
            "{n} pairs of clusters match, and hold {share} of the lines that both analyses place.",
            pairs,
            share=share,
        )
    return tr_n(
        "{n} pair of clusters matches, and holds {share} of the rows that both analyses place.",
        "{n} pairs of clusters match, and hold {share} of the rows that both analyses place.",
        pairs,
        share=share,
    )


def crossing_grid(crossing: Crossing, first: KeptAnalysis, second: KeptAnalysis) -> list[list[str]]:
    """The cross-table under its headings: the first's clusters down the side, then the match of each."""
    ours, theirs = (cluster_titles(kept.analysis.model.partition) for kept in (first, second))
    numbers = [tr("In {number}", number=number) for number in range(1, len(theirs) + 1)]
    top = [analysis_name(first), *numbers, tr("No cluster")]
    grid = count_grid(crossing.counts, [*ours, tr("No cluster")], top, kept=(len(ours), len(theirs)))
    matches = {position: theirs[match] for position, match in crossing.matches}
    grid[0].append(tr("Match in “{name}”", name=analysis_name(second)))
    for position, line in enumerate(grid[1:]):
        line.append(matches.get(position, NO_VALUE))
    return grid


def crossing_legend(crossing: Crossing, second: KeptAnalysis) -> str:
    """What the cross-table counts, and what its columns are."""
    places = {
        "name": analysis_name(second),
        "clusters": "; ".join(cluster_titles(second.analysis.model.partition)),
    }
    if crossing.of_lines:
        return tr("The file's lines are counted, by the clusters of “{name}”: {clusters}.", **places)
    return tr("Rows are counted by the clusters of “{name}”: {clusters}.", **places)


def _by_change(title: Text, lines: list[Difference]) -> list[Difference]:
    alike = defaultdict(list)
    for name, ours, theirs in lines:
        alike[ours, theirs].append(quoted(name))
    return [(title.filled(columns=listed(names)), *change) for change, names in alike.items()]


def _differing(first: dict[str, str], second: dict[str, str]) -> list[Difference]:
    lines = ((name, first.get(name, NO_VALUE), second.get(name, NO_VALUE)) for name in first | second)
    return [line for line in lines if line[1] != line[2]]
