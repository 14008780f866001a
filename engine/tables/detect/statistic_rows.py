"""Find rows such as "Average" and "Max" at a table's ends, where their numbers bear out the label."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from engine.core.arrays import Bools, Floats
from engine.tables.column import Column
from engine.tables.detect.sum_evidence import NEAR, finest_step

_END_ROWS = 10
_STATISTICS: dict[str, Callable[[Floats], Any]] = {
    r"average|avg|mean|среднее( значение)?|в среднем|průměr": np.mean,
    r"medi[aá]n|медиана": np.median,
    r"min(imum)?|мин(имум)?": np.min,
    r"max(imum)?|макс(имум)?": np.max,
    r"sd|std|st(d|andard)?\.? ?dev(iation)?": partial(np.std, ddof=1),
    r"count|количество|počet": len,
}


def find_summaries(
    columns: list[Column], numeric: list[Column], totals: Bools, tick: Callable[[], None]
) -> list[int]:
    """The rows whose label names a statistic that their numbers are, of the rows that are not totals."""
    rows = sorted({*range(len(totals))[:_END_ROWS], *range(len(totals))[-_END_ROWS:]})
    claims = {
        row: statistic
        for column in columns[:3]
        for row, text in zip(rows, column.texts(rows), strict=True)
        for label, statistic in _STATISTICS.items()
        if re.fullmatch(rf"\s*({label})[.:]?\s*", text, re.IGNORECASE)
    }
    # A label that comes twice is a rating or a name.
    if not claims or len(set(claims.values())) < len(claims):
        return []
    plain = ~totals
    plain[list(claims)] = False
    found = []
    for row, statistic in claims.items():
        agreeing = []
        for column in numeric:
            tick()
            claimed, values = column.numbers[row], column.numbers[plain & ~column.gaps]
            if np.isfinite(claimed) and len(values) >= 3 and values.min() < values.max():
                rounding = min(finest_step(np.array([claimed])), 1) / 2
                allowed = max(NEAR * abs(claimed), min(rounding, 0.02 * abs(claimed)))
                agreeing.append(abs(statistic(values) - claimed) <= allowed)
        if sum(agreeing) >= max(2, 0.75 * len(agreeing)):
            found.append(row)
    return found
