"""The report: one HTML file that needs nothing beside it."""

import base64
import datetime
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine.core.arrays import ceil_div
from engine.core.atomic import replacing
from engine.core.formatting import date_text, fixed_text, rows_text, words_of
from engine.core.paths import RESOURCES
from engine.core.progress import Progress, part, unwatched
from engine.core.threads import spans
from engine.core.translation import current_language, tr, tr_n
from engine.describe.blocks import Grid, Heading
from engine.describe.briefing.cards import cluster_card, rules_page, typical_members
from engine.describe.briefing.few_rows import tiny_clusters, without_tiny_figures
from engine.describe.briefing.overview import SHOWN_TRAITS, overview_of
from engine.describe.briefing.quality_page import quality_page
from engine.describe.findings import Findings, findings_of
from engine.describe.names import cluster_titles
from engine.describe.profile_grid import PROFILES_HINT, scale_colours, tint
from engine.describe.rules import rules_of
from engine.describe.target.page import target_page
from engine.describe.verdict import verdict_text
from engine.output.pictures.canvas import Picture, encode
from engine.output.pictures.charts import support_picture
from engine.output.pictures.comparison import comparison_height, comparison_picture
from engine.output.pictures.layers import HITS, NUMBERED_CLUSTERS, U_MATRIX, column_key, layer_titles
from engine.output.pictures.maps import map_picture
from engine.pipeline.analysis import Analysis

if TYPE_CHECKING:
    from jinja2 import Template

_MOST_PLANES = 24
_MOST_PROFILES = 100
_CLUSTERS_PER_GRID = 8
_PLANE_SIZE, _MAIN_SIZE, _CHART_WIDTH = (300, 280), (250, 230), 570
_SUPPORT_SIZE = (460, 200)
_REPORT_DPI = 168


def usual_title(analysis: Analysis) -> str:
    """The report's title unless the user gives one."""
    return tr("Clusters of {table}", table=analysis.table.name)


def write_report(
    analysis: Analysis, path: Path, progress: Progress = unwatched, with_rows: bool = False
) -> None:
    """Write the report. It is sent on, so it shows real rows only if asked: three of each cluster."""
    analysis = analysis.for_others()
    findings = findings_of(analysis, part(progress, 0, 0.1))
    rules = rules_of(analysis, part(progress, 0.1, 0.2))
    assessment = analysis.assessment(part(progress, 0.2, 0.3))
    chosen = [
        plan.name
        for plan in analysis.plans
        if plan.role == "info" and plan.name in analysis.briefing.information
    ]
    findings = _with_information(findings, chosen, analysis.briefing.amount or ())
    hidden = [] if with_rows else tiny_clusters(analysis)
    if hidden:
        analysis, findings = without_tiny_figures(analysis, findings)
    clusters, count = analysis.model.clusters, len(analysis.model.clusters)
    cards = [list(cluster_card(analysis, at, None if at in hidden else rules)) for at in range(count)]
    if with_rows:
        for position, card in enumerate(cards):
            card += typical_members(analysis, findings, position, chosen)
    # The columns that the user asked for are never the ones to be left out.
    profiles = [
        line for rank, line in enumerate(findings.profiles) if rank < _MOST_PROFILES or line.name in chosen
    ]
    chart_size = _CHART_WIDTH, max(_MAIN_SIZE[1], comparison_height(min(count, 2 * _CLUSTERS_PER_GRID)))

    page = _template().render(
        tr=tr,
        tr_n=tr_n,
        language=current_language(),
        title=analysis.briefing.title or usual_title(analysis),
        notes=analysis.briefing.notes,
        table=analysis.table,
        today=date_text(datetime.date.today()),
        overview=overview_of(analysis, findings, assessment),
        shown_traits=SHOWN_TRAITS,
        chart=_embedded(comparison_picture(findings.leading, clusters), chart_size),
        verdict=verdict_text(analysis),
        hidden=hidden,
        clusters=clusters,
        titles=cluster_titles(analysis.model.partition),
        cards=cards,
        target=list(target_page(analysis, findings)),
        profiles_hint=str(PROFILES_HINT),
        profiles=profiles,
        profiles_left_out=len(findings.profiles) - len(profiles),
        grids=[
            range(count)[span] for span in spans(count, ceil_div(count, ceil_div(count, _CLUSTERS_PER_GRID)))
        ],
        rules=list(rules_page(analysis.model.partition, rules, hidden)),
        quality=list(quality_page(analysis, assessment, ("input", "target"))),
        support=_embedded(support_picture(analysis), _SUPPORT_SIZE) if analysis.verdict.counts else None,
        **_maps(analysis, findings, chosen, part(progress, 0.3, 1)),
    )
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")


def _with_information(findings: Findings, chosen: Sequence[str], amount: Sequence[str]) -> Findings:
    """The findings with no information columns but the `chosen` ones, and those of the user's `amount`."""
    lines = [line for line in findings.profiles if line.role != "info" or line.name in chosen]
    shown = {*(line.name for line in lines), *amount}
    amounts = [offered for offered in findings.amounts if shown.issuperset(offered.columns)]
    return replace(findings, profiles=lines, amounts=amounts)


def _template() -> "Template":
    import jinja2  # not at the top, where it would slow the window's start

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(RESOURCES),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {
        "fixed": fixed_text,
        "rows": rows_text,
        "words": words_of,
        "tint": tint,
        "scale_colours": scale_colours,
    }
    environment.tests |= {
        "heading": lambda block: isinstance(block, Heading),
        "grid": lambda block: isinstance(block, Grid),
    }
    return environment.get_template("report.html")


def _maps(
    analysis: Analysis, findings: Findings, chosen: Sequence[str], progress: Progress
) -> dict[str, object]:
    """The first page's map, and the others with their titles."""
    if not analysis.model.network.kind.has_lattice:
        return {"cluster_map": None, "maps": []}
    names = [name for rank, name in enumerate(findings.ranking) if rank < _MOST_PLANES or name in chosen]
    titles = layer_titles(analysis)
    keys = [key for key in (*map(column_key, names), U_MATRIX, HITS) if key in titles]
    maps: list[tuple[str, str]] = []
    for key in keys:
        progress(len(maps) / len(keys))
        maps.append((titles[key], _embedded(map_picture(analysis, key)[0], _PLANE_SIZE)))
    return {"cluster_map": _embedded(map_picture(analysis, NUMBERED_CLUSTERS)[0], _MAIN_SIZE), "maps": maps}


def _embedded(picture: Picture, size: tuple[int, int]) -> str:
    return "data:image/png;base64," + base64.b64encode(encode(picture, size, "png", _REPORT_DPI)).decode()
