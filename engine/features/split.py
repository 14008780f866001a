"""Which rows are held out for testing."""

import numpy as np

from engine.core.arrays import Bools, Ints
from engine.core.errors import UserError, require
from engine.core.formatting import count_text
from engine.core.sampling import generator, sample_indices
from engine.core.translation import tr, tr_n
from engine.features.settings import Split


def count_test_rows(n_rows: int, split: Split) -> int:
    """How many of the usable rows are held out. Too many to leave two for training are refused."""
    count = split.count if split.count is not None else int(n_rows * split.share + 0.5)
    if n_rows == 0:
        raise UserError(tr("Clustering needs at least two rows with values; there are none."))
    require(n_rows >= 2, tr("Clustering needs at least two rows with values; there is one."))
    if n_rows - count < 2:
        message = tr_n(
            "{n} test row of {rows} leaves too few to train on. Choose fewer.",
            "{n} test rows of {rows} leave too few to train on. Choose fewer.",
            count,
            rows=count_text(n_rows),
        )
        raise UserError(message)
    return count


def check_strata(split: Split, has_target: bool) -> None:
    """Refuse a stratified split that has no target to go by."""
    require(
        has_target or split.method != "stratified",
        tr("A stratified split needs a target column. Choose one, or split at random."),
    )


def choose_test_rows(n_rows: int, split: Split, strata: Ints | None, seed: int) -> Bools:
    """Which rows are held out. `strata` holds each row's class, if there is a target."""
    check_strata(split, strata is not None)
    count, rng = count_test_rows(n_rows, split), generator(seed, "split")
    is_test = np.zeros(n_rows, bool)
    if split.method == "ordered":
        is_test[n_rows - count :] = True
    elif split.method == "random":
        is_test[sample_indices(n_rows, count, rng)] = True
    else:
        assert strata is not None
        # Evenly spaced picks from the rows sorted by class give each class its share, to within a row.
        shuffled = rng.permutation(n_rows)
        by_class = shuffled[np.argsort(strata[shuffled], kind="stable")]
        is_test[by_class[((np.arange(count) + 0.5) * n_rows / max(count, 1)).astype(np.intp)]] = True
    return is_test
