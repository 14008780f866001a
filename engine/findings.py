"""Everything said about an analysis beyond its clusters, worked out once for the window or the report."""

from dataclasses import dataclass

from engine.analysis import Analysis
from engine.arrays import Ints
from engine.clusters.assess import assess
from engine.clusters.profile_grid import ProfileLine, profile_lines
from engine.clusters.verdict import Assessment
from engine.evaluation import Evaluation, evaluate
from engine.progress import Progress, part, unwatched
from engine.summary import Facts, quality_facts

_TYPICAL_ROWS = 3
_TELLING_INPUTS = 5


@dataclass(frozen=True)
class Findings:
    profiles: list[ProfileLine]
    typical_rows: list[Ints]
    evaluation: Evaluation | None
    assessment: Assessment
    quality: Facts

    def telling_inputs(self, cluster: int) -> list[str]:
        """The few inputs that set the cluster apart most."""
        inputs = (line for line in self.profiles if line.role == "input")
        ranked = sorted(inputs, key=lambda line: -abs(line.cells[cluster].effect or 0))
        return [line.name for line in ranked[:_TELLING_INPUTS]]


def findings_of(analysis: Analysis, progress: Progress = unwatched) -> Findings:
    profiles = [
        (role, profile) for role in ("input", "target", "info") for profile in analysis.profiles(role)
    ]
    segments = analysis.model.segments
    lines = profile_lines(profiles, part(progress, 0, 0.4))
    evaluation = evaluate(analysis)
    assessment = assess(
        analysis.evidence, analysis.recipe.clustering, segments.of_cell, part(progress, 0.4, 1)
    )
    return Findings(
        lines,
        analysis.typical_rows(_TYPICAL_ROWS),
        evaluation,
        assessment,
        quality_facts(analysis, assessment),
    )
