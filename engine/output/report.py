"""The report: one HTML file that needs nothing beside it."""

import base64
import datetime
from pathlib import Path

from engine.core.atomic import replacing
from engine.core.formatting import (
    count_text,
    fixed_text,
    share_text,
)
from engine.core.paths import RESOURCES
from engine.core.progress import Progress, part, unwatched
from engine.core.translation import tr, tr_n
from engine.describe.findings import findings_of
from engine.describe.names import cluster_titles, description
from engine.describe.profile_grid import PROFILES_HINT
from engine.describe.quality import QUALITY_HINT, quality_facts
from engine.describe.settings import setting_facts
from engine.describe.verdict import verdict_text
from engine.output.pictures.canvas import Picture, encode
from engine.output.pictures.charts import support_picture
from engine.output.pictures.layers import CLUSTERS, HITS, U_MATRIX, column_key, layer_titles
from engine.output.pictures.maps import map_picture
from engine.pipeline.analysis import Analysis

_MOST_PLANES = 24
_MOST_PROFILES = 100
_CLUSTERS_PER_GRID = 5
_PLANE_SIZE, _MAIN_SIZE, _CHART_SIZE = (300, 280), (460, 420), (460, 220)
_REPORT_DPI = 144


def write_report(
    analysis: Analysis, path: Path, progress: Progress = unwatched, with_rows: bool = False
) -> None:
    """Write the report. It is sent on, so it shows rows only if asked: the inputs of three a cluster."""
    import jinja2  # not at the top, where it would slow the window's start

    analysis = analysis.for_others()
    findings, assessment = (
        findings_of(analysis, part(progress, 0, 0.1)),
        analysis.assessment(part(progress, 0.1, 0.3)),
    )
    clusters, offered = analysis.model.clusters, layer_titles(analysis)
    lines = [line for line in findings.profiles if line.role != "info"]
    keys = []
    if analysis.model.network.kind.has_lattice:
        keys = [CLUSTERS, U_MATRIX, HITS, *(column_key(line.name) for line in lines[:_MOST_PLANES])]
    maps: list[tuple[str, str]] = []
    for key in keys:
        progress(0.3 + 0.7 * len(maps) / len(keys))
        maps.append(
            (offered[key], _embedded(map_picture(analysis, key)[0], _PLANE_SIZE if maps else _MAIN_SIZE))
        )
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(RESOURCES),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {
        "share": share_text,
        "count": count_text,
        "fixed": fixed_text,
        "description": description,
    }
    environment.globals |= {"tr": tr, "tr_n": tr_n}
    page = environment.get_template("report.html").render(
        table=analysis.table,
        today=datetime.date.today().isoformat(),
        verdict=verdict_text(analysis),
        titles=cluster_titles(analysis.model.partition),
        profiles_hint=str(PROFILES_HINT),
        quality_hint=str(QUALITY_HINT),
        clusters=clusters,
        placed=sum(cluster.rows for cluster in clusters),
        findings=findings,
        assessment=assessment,
        quality=quality_facts(analysis, assessment),
        settings=setting_facts(analysis, ("input", "target")),
        profiles=lines[:_MOST_PROFILES],
        profiles_left_out=max(0, len(lines) - _MOST_PROFILES),
        grids=[
            range(len(clusters))[start:][:_CLUSTERS_PER_GRID]
            for start in range(0, len(clusters), _CLUSTERS_PER_GRID)
        ],
        typical=[
            {
                name: analysis.table.column(name).texts(rows)
                for name in (trait.column for trait in findings.traits[cluster])
            }
            for cluster, rows in enumerate(findings.typical_rows)
            if with_rows
        ],
        maps=maps,
        support=_embedded(support_picture(analysis), _CHART_SIZE) if analysis.verdict.counts else None,
    )
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")


def _embedded(picture: Picture, size: tuple[int, int]) -> str:
    return "data:image/png;base64," + base64.b64encode(encode(picture, size, "png", _REPORT_DPI)).decode()
