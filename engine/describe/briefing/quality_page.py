"""The page on quality and settings, for the window and the report."""

from collections.abc import Iterable, Iterator

from engine.clusters.verdict import Assessment
from engine.core.formatting import shortened
from engine.core.translation import tr
from engine.describe.blocks import Block, Grid, Heading, Paragraph
from engine.describe.labels import ROLES
from engine.describe.quality import QUALITY_HINT, quality_facts
from engine.describe.settings import setting_facts
from engine.pipeline.analysis import Analysis

_LONGEST_SETTING = 1500


def quality_page(
    analysis: Analysis, assessment: Assessment | None, roles: Iterable[str] = ROLES
) -> Iterator[Block]:
    """The quality figures and the settings. Only the columns of these `roles` are named."""
    yield Heading(tr("Quality"))
    yield Paragraph(str(QUALITY_HINT), "faint")
    yield Grid.of_texts((), quality_facts(analysis, assessment))
    yield Heading(tr("Settings"))
    yield Grid.of_texts(
        (), [(name, shortened(value, _LONGEST_SETTING)) for name, value in setting_facts(analysis, roles)]
    )
