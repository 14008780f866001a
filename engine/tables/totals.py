"""Find the rows whose numbers are the sums of other rows."""

import numpy as np

from engine.arrays import Bools, Ints
from engine.progress import Progress
from engine.tables.column import Column


def find_totals(columns: list[Column], row_numbers: Ints, progress: Progress) -> tuple[Bools, list[str]]:
    return np.zeros(len(row_numbers), dtype=bool), []
