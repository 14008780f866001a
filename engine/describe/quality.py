"""How training ended and how good the result is, in words."""

import numpy as np

from engine.clusters.verdict import Assessment
from engine.core.formatting import count_text, exact_text, fixed_text, number_text, share_text
from engine.core.translation import later, tr, tr_n
from engine.pipeline.analysis import Analysis
from engine.pipeline.anonymous import AnonymousModel
from engine.pipeline.trained_network import Placement
from engine.som.quality import Errors
from engine.som.stopping import StopReason

# Each is a name and its value.
Facts = list[tuple[str, str]]

# Beyond these decimals, an error is only the rounding of the weights.
_ERROR_DECIMALS = 6

QUALITY_HINT = later(
    "A silhouette above 0.5 means well separated clusters, and one near 0 overlapping ones. "
    "Stability is how well a cluster is found again when the rows are resampled."
)


def stop_text(analysis: Analysis) -> str:
    """Why training ended, without a full stop."""
    stop = analysis.recipe.stop
    match analysis.outcome.stop_reason:
        case StopReason.EPOCH_LIMIT:
            return tr("The epoch limit was reached")
        case StopReason.BY_USER:
            return tr("You chose when to stop")
        case StopReason.MOVEMENT:
            return tr("The weights moved by no more than {goal}", goal=_goal(stop.movement))
        case StopReason.TRAIN_MEAN_ERROR:
            return tr("The mean error on the training rows fell to {goal}", goal=_goal(stop.train.mean_error))
        case StopReason.TEST_MEAN_ERROR:
            return tr("The mean error on the test rows fell to {goal}", goal=_goal(stop.test.mean_error))
        case StopReason.TRAIN_LARGEST_ERROR:
            return tr(
                "The largest error on the training rows fell to {goal}", goal=_goal(stop.train.largest_error)
            )
        case StopReason.TEST_LARGEST_ERROR:
            return tr(
                "The largest error on the test rows fell to {goal}", goal=_goal(stop.test.largest_error)
            )
        case StopReason.TRAIN_RECOGNISED:
            return tr("{goal} of the training rows were recognised", goal=share_text(stop.train.recognised))
        case StopReason.TEST_RECOGNISED:
            return tr("{goal} of the test rows were recognised", goal=share_text(stop.test.recognised))


def ending_text(analysis: Analysis) -> str:
    """Why and when training ended."""
    return tr_n(
        "{reason}, after {n} epoch.",
        "{reason}, after {n} epochs.",
        analysis.outcome.epochs,
        reason=stop_text(analysis),
    )


def flag_notes(placement: Placement) -> list[str]:
    """A sentence for each flag that some rows have."""
    counts = placement.flag_counts()
    notes = {
        "unusual": tr_n(
            "{n} row is flagged “unusual”: it is far from the rows that the model learnt.",
            "{n} rows are flagged “unusual”: they are far from the rows that the model learnt.",
            counts["unusual"],
        ),
        "total": tr_n(
            "{n} row is flagged “total”: it sums other rows, and has no cluster.",
            "{n} rows are flagged “total”: they sum other rows, and have no cluster.",
            counts["total"],
        ),
        "excluded": tr_n(
            "{n} row is flagged “excluded”: a filter left it out.",
            "{n} rows are flagged “excluded”: a filter left them out.",
            counts["excluded"],
        ),
        "tied": tr_n(
            "{n} row is flagged “tied”: it is equally near to several patterns.",
            "{n} rows are flagged “tied”: they are equally near to several patterns.",
            counts["tied"],
        ),
        "unassigned": tr_n(
            "{n} row is flagged “unassigned”: it has no usable input, or no winner.",
            "{n} rows are flagged “unassigned”: they have no usable input, or no winner.",
            counts["unassigned"],
        ),
    }
    return [note for flag, note in notes.items() if counts[flag]]


def pooling_notes(anonymous: AnonymousModel) -> list[str]:
    """What it cost to save a model without its rows."""
    notes = [tr("The model holds no value that rests on fewer than five rows.")]
    if anonymous.changed_clusters:
        notes.append(
            tr_n(
                "That changes the cluster of {n} row of this table.",
                "That changes the cluster of {n} rows of this table.",
                anonymous.changed_clusters,
            )
        )
    else:
        notes.append(tr("It gives every row of this table the same cluster as before."))
    if anonymous.changed_predictions:
        notes.append(
            tr_n(
                "The prediction changes for {n} row.",
                "The prediction changes for {n} rows.",
                anonymous.changed_predictions,
            )
        )
    return notes


def quality_facts(analysis: Analysis, assessment: Assessment | None = None) -> Facts:
    """The figures of the clusters, if they are assessed yet, and of the network."""
    outcome, network = analysis.outcome, analysis.model.network
    facts = []
    if assessment is not None:
        facts.append((tr("Silhouette"), fixed_text(assessment.silhouette)))
        facts.append((tr("Explained variance"), share_text(assessment.explained_variance)))
    facts.append((tr("Quantization error"), number_text(round(outcome.quantization_error, _ERROR_DECIMALS))))
    if outcome.topographic_error is not None:
        facts.append((tr("Topographic error"), share_text(outcome.topographic_error)))
    for sample, errors in ((tr("Training rows"), outcome.train), (tr("Test rows"), outcome.test)):
        if errors is not None:
            facts.append((sample, _errors_text(errors)))
    unused = tr(
        "{count} of {all}",
        count=count_text(int(np.count_nonzero(analysis.model.hits == 0))),
        all=count_text(network.lattice.n_cells),
    )
    facts.append((tr("Empty cells") if network.kind.has_lattice else tr("Dead neurons"), unused))
    if not network.kind.has_patterns:
        facts.append((tr("Training ended"), ending_text(analysis)))
    if notes := flag_notes(analysis.placement):
        facts.append((tr("Flags"), " ".join(notes)))
    return facts


def _errors_text(errors: Errors) -> str:
    return tr(
        "{rows}: mean error {mean}, largest {largest}, {share} recognised",
        rows=count_text(errors.rows),
        mean=number_text(round(errors.mean, _ERROR_DECIMALS)),
        largest=number_text(round(errors.largest, _ERROR_DECIMALS)),
        share=share_text(errors.recognised),
    )


def _goal(value: float | None) -> str:
    return exact_text(value or 0)
