"""Every picture of an analysis, saved in one folder."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from engine.core.errors import UserError
from engine.core.progress import Progress, part, unwatched
from engine.core.translation import tr
from engine.describe.briefing.information import informative_columns
from engine.describe.findings import findings_of
from engine.output.pictures.canvas import Picture, save_picture
from engine.output.pictures.comparison import comparison_height, comparison_picture
from engine.output.pictures.layers import column_key, layer_titles
from engine.output.pictures.maps import map_picture
from engine.pipeline.analysis import Analysis

_MAP_SIZE, _CHART_WIDTH, _LEAST_CHART_HEIGHT = (560, 520), 960, 240
_LONGEST_NAME = 60


def save_all_pictures(analysis: Analysis, folder: Path, progress: Progress = unwatched) -> list[Path]:
    """Write the comparison chart and every map as numbered PNG files, and return their paths."""
    analysis = analysis.for_others()
    clusters, findings = analysis.model.clusters, findings_of(analysis, part(progress, 0, 0.1))
    chart_size = _CHART_WIDTH, max(comparison_height(len(clusters)), _LEAST_CHART_HEIGHT)
    pictures: list[tuple[str, Callable[[], Picture], tuple[int, int]]] = [
        (tr("The clusters compared"), partial(comparison_picture, findings.leading, clusters), chart_size)
    ]
    if analysis.model.network.kind.has_lattice:
        informative = informative_columns(analysis)
        idle = {
            column_key(plan.name)
            for plan in analysis.plans
            if plan.role == "info" and plan.name not in informative
        }
        titles = layer_titles(analysis)
        pictures += [
            (titles[key], partial(_map, analysis, key), _MAP_SIZE) for key in titles if key not in idle
        ]
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise UserError(
            tr("The folder {path} cannot be made: {cause}.", path=folder, cause=error.strerror)
        ) from error
    paths: list[Path] = []
    for title, picture, size in pictures:
        progress(0.1 + 0.9 * len(paths) / len(pictures))
        # The number keeps the order, and parts names that differ only in signs which a file cannot have.
        name = " ".join([f"{len(paths) + 1:02}", *re.findall(r"\w+", title)])[:_LONGEST_NAME].strip()
        paths.append(folder / f"{name}.png")
        save_picture(picture(), size, paths[-1])
    return paths


def _map(analysis: Analysis, key: str) -> Picture:
    return map_picture(analysis, key)[0]
