"""The names of the columns that an export adds."""

import re
from collections.abc import Sequence

RESULT_NAMES = (
    "cluster",
    "cluster_name",
    "cell",
    "cell_x",
    "cell_y",
    "distance_to_cell",
    "distance_to_cluster",
    "sample",
    "flag",
)
PREDICTED = "predicted_"
PROBABILITY = "probability_"
FILLED = "filled_"
PREVIOUS = "previous_"

_RESULT = re.compile(
    rf"({PREVIOUS})?({'|'.join(RESULT_NAMES)})(\W?_?\(?\d+\)?)?|({PREDICTED}|{PROBABILITY}|{FILLED}).+"
)


def earlier_results(names: Sequence[str]) -> set[str]:
    """The result columns of a table that is itself an export."""
    if "distance_to_cell" not in names or "cluster_name" not in names:
        return set()
    first = names.index("cluster_name") - 1
    return {name for name in names[max(first, 0) :] if _RESULT.fullmatch(name)}
