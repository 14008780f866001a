"""How well gaps are filled, in words."""

from collections.abc import Sequence

from engine.core.formatting import count_text, listed, number_text, quoted, share_text
from engine.core.translation import tr, tr_n
from engine.pipeline.filling_trial import FillQuality


def filling_table(qualities: Sequence[FillQuality]) -> list[tuple[str, ...]]:
    """A heading, then a line for each column."""
    heading = (tr("Column"), tr("Gaps"), tr("Values tried"), tr("From the map"), tr("With the mean"))
    return [
        heading,
        *(
            (
                quality.column,
                count_text(quality.gaps),
                count_text(quality.hidden),
                _error_text(quality.by_map, quality.is_number),
                _error_text(quality.by_mean, quality.is_number),
            )
            for quality in qualities
        ),
    ]


def filling_notes(qualities: Sequence[FillQuality]) -> list[str]:
    """What the table of the trial means, and which columns are filled no better than by the mean."""
    if not qualities:
        return [tr("No input has gaps, so there is nothing to fill.")]
    notes = [tr("Known values were hidden and filled again; the figures are the mean misses.")]
    if not all(quality.is_number for quality in qualities):
        notes.append(tr("For categories, the commonest one stands for the mean."))
    poor = [
        quoted(quality.column)
        for quality in qualities
        if quality.by_map is not None and quality.by_mean is not None and quality.by_map >= quality.by_mean
    ]
    if poor:
        notes.append(
            tr_n(
                "The map fills {names} no better than the mean: the other columns say little about it.",
                "The map fills {names} no better than the mean: the other columns say little about them.",
                len(poor),
                names=listed(poor),
            )
        )
    return notes


def _error_text(error: float | None, is_number: bool) -> str:
    if error is None:
        return number_text(None)
    if is_number:
        return tr("off by {amount}", amount=number_text(error))
    return tr("{share} wrong", share=share_text(error))
