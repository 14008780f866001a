"""The settings of learning vector quantization."""

from typing import Literal

from engine.core.limits import MAX_LVQ_STEPS
from engine.core.settings import Settings, require_within

LvqRule = Literal["lvq1", "lvq2", "lvq3"]


class Lvq(Settings, frozen=True):
    rule: LvqRule = "lvq3"
    rate: float = 0.02
    window: float = 0.3
    epsilon: float = 0.3
    steps: int | None = None

    def __post_init__(self) -> None:
        require_within(self.rate, 0.0001, 1, "The LVQ rate")
        require_within(self.window, 0, 1, "The LVQ window")
        require_within(self.epsilon, 0, 1, "The LVQ epsilon")
        require_within(self.steps, 1, MAX_LVQ_STEPS, "The number of LVQ steps")
