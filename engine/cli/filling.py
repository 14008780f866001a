"""What `--fill-gaps` adds to a command's table and to its result."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.cli.console import aligned
from engine.describe.filling import filling_notes, filling_table
from engine.pipeline.filling_trial import FillQuality
from engine.tables.table import Column


@dataclass(frozen=True)
class Filling:
    """The filled columns and their trial. `qualities` is None if filling was not asked for."""

    columns: Sequence[Column] = ()
    qualities: Sequence[FillQuality] | None = None

    @property
    def result(self) -> dict[str, object]:
        """The keys for `--json`."""
        if self.qualities is None:
            return {}
        return {
            "filling": [
                {
                    "column": quality.column,
                    "gaps": quality.gaps,
                    "hidden": quality.hidden,
                    "measure": "mean_absolute_error" if quality.is_number else "share_wrong",
                    "map_error": quality.by_map,
                    "mean_error": quality.by_mean,
                }
                for quality in self.qualities
            ]
        }

    @property
    def lines(self) -> list[str]:
        if self.qualities is None:
            return []
        table = aligned(filling_table(self.qualities)) if self.qualities else []
        return ["", *table, *filling_notes(self.qualities)]
