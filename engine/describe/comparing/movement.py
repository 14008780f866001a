"""Who moved and which inputs drifted, in words."""

from collections.abc import Sequence

from engine.clusters.partition import Partition
from engine.compare.drift import Drift
from engine.compare.movement import Movement
from engine.core.formatting import count_text, share_text
from engine.core.translation import later, tr, tr_in, tr_n
from engine.describe.comparing.counts import count_grid
from engine.describe.names import cluster_titles

NEEDS_ROWS = later(
    "This model was saved without its rows, so it cannot tell who moved or which inputs have drifted. "
    "Use the whole project for that."
)
NO_DRIFT = later("No input has drifted since training.")


def movement_sentences(movement: Movement) -> list[str]:
    """The main figures, and the rows that could not be matched."""
    both = movement.stayed + len(movement.movers)
    if both:
        first = tr_n(
            "Of the {n} member in both tables, {moved} ({share}) changed cluster.",
            "Of the {n} members in both tables, {moved} ({share}) changed cluster.",
            both,
            moved=count_text(len(movement.movers)),
            share=share_text(len(movement.movers) / both),
        )
    else:
        first = tr("No value of “{column}” is in both tables.", column=movement.identifier.name)
    sentences = [
        first,
        tr(
            "New: {new}. Lost: {lost}.",
            new=count_text(len(movement.new)),
            lost=count_text(len(movement.lost)),
        ),
    ]
    if any(movement.unnamed):
        old, new = map(count_text, movement.unnamed)
        sentences.append(
            tr(
                "Rows with no “{column}” are not counted: {old} in the project and {new} in this table.",
                column=movement.identifier.name,
                old=old,
                new=new,
            )
        )
    return sentences


def movement_grid(movement: Movement, partition: Partition) -> list[list[str]]:
    """The from-and-to table under its headings."""
    count = len(partition)
    side = [*cluster_titles(partition), tr("No cluster"), tr("New")]
    goals = (tr("To {number}", number=number) for number in range(1, count + 1))
    return count_grid(
        movement.counts,
        side,
        [tr_in("cluster", "From"), *goals, tr("No cluster"), tr("Lost")],
        (count, count),
    )


def drift_grid(drifts: Sequence[Drift]) -> list[list[str]]:
    """A line for each drifted input, under the headings."""
    heading = [tr("Drifted input"), tr("What changed"), tr("Trained on"), tr("This table")]
    return [heading, *map(_drift_line, drifts)]


def _drift_line(drift: Drift) -> list[str]:
    figure = {
        "mean": tr("Mean"),
        "spread": tr("Standard deviation"),
        "share": tr("Share of “{value}”", value=drift.level),
        "unseen": tr("Share of values that training never met"),
        "gaps": tr("Share of gaps"),
    }[drift.figure]
    worded = drift.column.value_text if drift.figure in ("mean", "spread") else share_text
    return [drift.column.name, figure, worded(drift.before), worded(drift.now)]
