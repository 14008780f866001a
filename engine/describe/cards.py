"""A cluster's card: its description, the user's note, and its most typical members."""

from collections.abc import Iterator, Sequence

from engine.core.formatting import in_fewer_words
from engine.core.translation import tr
from engine.describe.blocks import Block, Grid, Heading, Paragraph
from engine.describe.findings import Findings
from engine.describe.names import cluster_titles, description
from engine.pipeline.analysis import Analysis

_SHOWN_INPUTS = 4
_LONGEST_TEXT = 40


def cluster_card(analysis: Analysis, findings: Findings, position: int) -> Iterator[Block]:
    """What the window and the report both say of one cluster."""
    cluster = analysis.model.clusters[position]
    yield Heading(cluster_titles(analysis.model.partition)[position], cluster.colour)
    if cluster.note:
        yield Paragraph(cluster.note, "note")
    yield Paragraph(description(cluster))


def typical_members(
    analysis: Analysis, findings: Findings, position: int, naming: Sequence[str]
) -> Iterator[Block]:
    """The rows nearest to the cluster's centre: their `naming` columns, then the inputs that set it apart."""
    rows = findings.typical_rows[position]
    if not len(rows):
        return
    inputs = [line for line in findings.profiles if line.role == "input"]
    inputs.sort(key=lambda line: -abs(line.entries[position].effect or 0))
    telling = [*(trait.column for trait in findings.traits[position]), *(line.name for line in inputs)]
    names = [*naming, *list(dict.fromkeys(telling))[:_SHOWN_INPUTS]]
    texts = [
        [tr("Row {row}", row=number) for number in analysis.table.row_numbers[rows]],
        *(
            [in_fewer_words(text, _LONGEST_TEXT) for text in analysis.table.column(name).texts(rows)]
            for name in names
        ),
    ]
    header = [tr("Typical members"), *(in_fewer_words(name, _LONGEST_TEXT) for name in names)]
    yield Grid.of_texts(header, list(zip(*texts, strict=True)))
