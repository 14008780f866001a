"""What each kind of network calls its units: cells, neurons or patterns."""

from engine.core.translation import tr, tr_n
from engine.pipeline.networks import NetworkKind


def units_text(kind: NetworkKind, count: int) -> str:
    """The label "300 cells", "4 neurons" or "3 patterns"."""
    if kind.has_lattice:
        return tr_n("{n} cell", "{n} cells", count)
    if kind.has_patterns:
        return tr_n("{n} pattern", "{n} patterns", count)
    return tr_n("{n} neuron", "{n} neurons", count)


def unit_title(kind: NetworkKind, number: int) -> str:
    """The label "Cell 12", "Neuron 2" or "Pattern 0"."""
    if kind.has_lattice:
        return tr("Cell {number}", number=number)
    if kind.has_patterns:
        return tr("Pattern {number}", number=number)
    return tr("Neuron {number}", number=number)
