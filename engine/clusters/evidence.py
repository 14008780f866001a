"""What clustering may know about a trained map. Its size does not grow with the table."""

from dataclasses import dataclass

from engine.arrays import Floats, Ints
from engine.som.lattice import Lattice
from engine.som.rows import Rows

EVIDENCE_ROWS = 20_000


@dataclass(frozen=True)
class Evidence:
    """`hits` counts every training row; `rows` is a random sample of at most EVIDENCE_ROWS of them."""

    lattice: Lattice
    weights: Floats
    hits: Ints
    rows: Rows
    seed: int
