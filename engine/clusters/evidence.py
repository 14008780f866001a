"""What clustering may know about a trained map. Its size does not grow with the table."""

from dataclasses import dataclass

from engine.core.arrays import Floats, Ints
from engine.features.coded_rows import Rows
from engine.som.lattice import Lattice

EVIDENCE_ROWS = 20_000
HELD_OUT_ROWS = 2000


@dataclass(frozen=True)
class Evidence:
    """`hits` counts every training row; `rows` is a random sample of at most EVIDENCE_ROWS of them.

    `held_out` samples the test rows. They only settle which cluster a cell without training rows goes to.
    """

    lattice: Lattice
    weights: Floats
    hits: Ints
    rows: Rows
    seed: int
    held_out: Rows | None = None
