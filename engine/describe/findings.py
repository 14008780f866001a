"""Who is in each cluster, worked out once for the window or the report."""

from dataclasses import dataclass

from engine.core.arrays import Ints
from engine.core.progress import Progress, unwatched
from engine.describe.evaluation import Evaluation, evaluate
from engine.describe.profile_grid import ProfileLine, profile_lines
from engine.pipeline.analysis import Analysis

_TYPICAL_ROWS = 3
_TELLING_INPUTS = 5


@dataclass(frozen=True)
class Findings:
    """The profiles, the positions of each cluster's most typical rows, and how the target is predicted."""

    profiles: list[ProfileLine]
    typical_rows: list[Ints]
    evaluation: Evaluation | None

    def telling_inputs(self, cluster: int) -> list[str]:
        """The few inputs that set the cluster apart most."""
        inputs = (line for line in self.profiles if line.role == "input")
        ranked = sorted(inputs, key=lambda line: -abs(line.entries[cluster].effect or 0))
        return [line.name for line in ranked[:_TELLING_INPUTS]]


def findings_of(analysis: Analysis, progress: Progress = unwatched) -> Findings:
    """Work out an analysis's findings. Slow on a large table."""
    profiles = [
        (role, profile) for role in ("input", "target", "info") for profile in analysis.profiles(role)
    ]
    return Findings(
        profile_lines(profiles, progress), analysis.typical_rows(_TYPICAL_ROWS), evaluate(analysis)
    )
