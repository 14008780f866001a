"""What `score --id` adds to the command's result."""

from dataclasses import dataclass
from pathlib import Path

from engine.cli.console import aligned
from engine.compare.drift import Drift
from engine.compare.movement import Movement
from engine.core.errors import UserError
from engine.describe.comparing.movement import (
    NEEDS_ROWS,
    NO_DRIFT,
    drift_grid,
    movement_grid,
    movement_sentences,
)
from engine.output.project_file import SavedModel, open_project
from engine.pipeline.analysis import Analysis


def open_analysis(path: Path) -> Analysis:
    """The project's analysis, with its rows."""
    project = open_project(path)
    if isinstance(project, SavedModel):
        raise UserError(str(NEEDS_ROWS))
    return project.analysis


@dataclass(frozen=True)
class Moving:
    """Who moved since the analysis, and which inputs drifted."""

    analysis: Analysis
    movement: Movement
    drifts: list[Drift]

    @property
    def result(self) -> dict[str, object]:
        """The keys for `--json`."""
        movement, counts = self.movement, self.movement.counts
        return {
            "movement": {
                "stayed": movement.stayed,
                "moved": len(movement.movers),
                "new": len(movement.new),
                "lost": len(movement.lost),
                "from_to": counts[:-2, :-2].tolist(),
                "new_by_cluster": counts[-1, :-2].tolist(),
                "lost_by_cluster": counts[:-2, -1].tolist(),
            },
            "drift": [{"column": drift.column.name, "stability_index": drift.index} for drift in self.drifts],
        }

    @property
    def lines(self) -> list[str]:
        moves = aligned(movement_grid(self.movement, self.analysis.model.partition))
        drifts = aligned(drift_grid(self.drifts)) if self.drifts else [str(NO_DRIFT)]
        return ["", " ".join(movement_sentences(self.movement)), *moves, "", *drifts]
