"""The table after each step, worked out again only from the first step that changed."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.core.progress import Progress
from engine.prepare.run import Prepared, StepError
from engine.prepare.steps import Step


@dataclass(frozen=True)
class Stages:
    """`results[0]` is the source, and `results[n]` follows the first n `steps`. `fault` stopped the next."""

    steps: tuple[Step, ...]
    results: tuple[Prepared, ...]
    fault: StepError | None = None

    def of(self, steps: Sequence[Step], progress: Progress) -> "Stages":
        """The stages of these steps."""
        same = 0
        while same < min(len(steps), len(self.steps)) and steps[same] == self.steps[same]:
            same += 1
        results, fault = list(self.results[: same + 1]), None
        try:
            for step in steps[same:]:
                results.append(results[-1].then(step, progress))
        except StepError as error:
            fault = error
        return Stages(tuple(steps[: len(results) - 1]), tuple(results), fault)
