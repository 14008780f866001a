"""The settings of learning vector quantization."""

from typing import Literal

from engine.core.limits import MAX_LVQ_STEPS
from engine.core.settings import Settings, require_within
from engine.core.translation import tr

LvqRule = Literal["lvq1", "lvq2", "lvq3"]


class Lvq(Settings, frozen=True):
    """The rule that refines the named cells into a classifier, and its parameters."""

    rule: LvqRule = "lvq3"
    rate: float = 0.02
    window: float = 0.3
    epsilon: float = 0.3
    steps: int | None = None

    def __post_init__(self) -> None:
        require_within(self.rate, 0.0001, 1, tr("LVQ rate"))
        require_within(self.window, 0, 1, tr("LVQ window"))
        require_within(self.epsilon, 0, 1, tr("LVQ epsilon"))
        require_within(self.steps, 1, MAX_LVQ_STEPS, tr("LVQ steps"))
