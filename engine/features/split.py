"""Which rows are held out for testing."""

import numpy as np

from engine.core.arrays import Bools, Ints
from engine.core.errors import require
from engine.core.sampling import generator, sample_indices
from engine.features.settings import Split


def count_test_rows(n_rows: int, split: Split) -> int:
    count = split.count if split.count is not None else int(n_rows * split.share + 0.5)
    require(
        n_rows >= 2,
        f"Clustering needs at least two rows with values; there {'is one' if n_rows else 'are none'}.",
    )
    require(
        n_rows - count >= 2, f"{count:,} test rows of {n_rows:,} leave too few to train on. Choose fewer."
    )
    return count


def check_strata(split: Split, has_target: bool) -> None:
    require(
        has_target or split.method != "stratified",
        "A stratified split needs a target column. Choose one, or split at random.",
    )


def choose_test_rows(n_rows: int, split: Split, strata: Ints | None, seed: int) -> Bools:
    """In order, the test rows are the last ones. `strata` holds each row's class, if there is a target."""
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
