"""Find totals whose parts are not a run of rows, as when a region has since moved to another district.

With more columns than neighbouring rows, least squares tells which of the neighbours a row is the sum of.
"""

from collections.abc import Callable

import numpy as np

from engine.core.arrays import Bools, Floats
from engine.tables.detect.sum_evidence import MARGIN_BITS, parts_of, weigh

_NEIGHBOURS = 40
_SPARE_COLUMNS = 8  # beyond those that any choice of neighbours could be fitted to


def sums_of_subsets(rows: Floats, known: Bools, steps: Floats, tick: Callable[[], None]) -> Bools:
    """A mask of the rows (of rows x columns) that are sums of some neighbours, `known` totals aside."""
    found = np.zeros(len(rows), dtype=bool)
    for row in np.flatnonzero(~known):
        tick()
        total = rows[row]
        filled = np.abs(total) > 0
        count = min(_NEIGHBOURS, int(filled.sum()) - _SPARE_COLUMNS)
        plain = np.flatnonzero(~known & ~found)
        for side in (plain[plain > row], plain[plain < row][::-1]) if count >= 2 else ():
            shares = np.nan_to_num(rows[side[:count]][:, filled] / total[filled])
            smaller = ((shares >= 0) & (shares < 1)).all(axis=1)
            weights = np.linalg.lstsq(shares[smaller].T, np.ones(shares.shape[1]))[0]
            parts = rows[side[:count][smaller][weights > 0.5]]
            evidence = weigh(total, parts_of(parts, total), steps, labelled=False)
            # Each neighbour doubles the subsets that could agree by chance.
            found[row] |= (
                evidence.share >= 0.5
                and evidence.columns > _SPARE_COLUMNS
                and evidence.convinces(3 * (MARGIN_BITS + count))
            )
    return found
