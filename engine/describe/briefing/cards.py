"""A cluster's card: its description, the user's note, its main rule and its most typical members."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.clusters.partition import Partition
from engine.core.arrays import Ints
from engine.core.formatting import in_fewer_words
from engine.core.translation import tr
from engine.describe.blocks import Block, Entry, Grid, Heading, Paragraph
from engine.describe.findings import Findings
from engine.describe.names import cluster_titles, description
from engine.describe.rules import RULES_HINT, agreement_text, main_rule_text, rule_headings, rule_lines
from engine.pipeline.analysis import Analysis
from engine.rules.find import Rules
from engine.tables.table import Column

_SHOWN_INPUTS = 4
_LONGEST_TEXT = 40
_DIGITS = 6


def cluster_card(analysis: Analysis, position: int, rules: Rules | None) -> Iterator[Block]:
    """What the window and the report both say of one cluster. The `rules` may not be known yet."""
    cluster = analysis.model.clusters[position]
    yield Heading(cluster_titles(analysis.model.partition)[position], cluster.colour)
    if cluster.note:
        yield Paragraph(cluster.note, "note")
    yield Paragraph(description(cluster))
    if rules is not None and cluster.rows:
        yield Paragraph(main_rule_text(rules.clusters[position]))


def rules_page(partition: Partition, rules: Rules, left_out: Sequence[int] = ()) -> Iterator[Block]:
    """All the rules of every cluster, except those at the positions `left_out`."""
    yield Paragraph(agreement_text(rules))
    yield Paragraph(str(RULES_HINT), "faint")
    for position, (title, found) in enumerate(zip(cluster_titles(partition), rules.clusters, strict=True)):
        if position not in left_out:
            yield Heading(title, partition.clusters[position].colour)
            yield replace(Grid.of_texts(rule_headings(), rule_lines(found), numbers=(1, 2, 3)), is_wide=True)


def typical_members(
    analysis: Analysis, findings: Findings, position: int, naming: Sequence[str]
) -> Iterator[Block]:
    """The rows nearest to the cluster's centre: their `naming` columns, then the inputs that set it apart.

    A row goes by its name if that is among those columns, and otherwise by its number.
    """
    rows = findings.typical_rows[position]
    if not len(rows):
        return
    inputs = [line for line in findings.profiles if line.role == "input"]
    inputs.sort(key=lambda line: -abs(line.entries[position].effect or 0))
    telling = [*(trait.column for trait in findings.traits[position]), *(line.name for line in inputs)]
    table, numbers = analysis.table, [tr("Row {row}", row=row) for row in analysis.table.row_numbers[rows]]
    members = [Entry(number) for number in numbers]
    if findings.naming is not None and findings.naming in naming:
        members = list(map(Entry, _texts(table.column(findings.naming), rows, as_written=True), numbers))
    shown = [name for name in naming if name != findings.naming]
    names = [*shown, *list(dict.fromkeys(telling))[:_SHOWN_INPUTS]]
    entries = [map(Entry, _texts(table.column(name), rows, as_written=name in shown)) for name in names]
    header = [tr("Typical members"), *(in_fewer_words(name, _LONGEST_TEXT) for name in names)]
    yield Grid(header, list(zip(members, *entries, strict=True)))


def _texts(column: Column, rows: Ints, as_written: bool) -> list[str]:
    if column.kind == "number" and not as_written:
        return [column.value_text(number, _DIGITS) for number in column.numbers[rows].tolist()]
    return [in_fewer_words(text, _LONGEST_TEXT) for text in column.displayed(rows)]
