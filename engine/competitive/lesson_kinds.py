"""The kinds of network that can be stepped through: what each takes, puts out and learns.

Their rules are imported where they are used, because they load numba.
"""

from typing import Literal

import numpy as np

from engine.core.arrays import Floats
from engine.core.errors import UserError
from engine.core.formatting import exact_text
from engine.core.translation import Text, later
from engine.features.coded_rows import Rows

LessonKey = Literal["maxnet", "hamming", "layer"]


class LessonKind:
    """What the kinds share: by default, any numbers, and the nearest neuron wins."""

    has_contest = False  # it takes yes/no rows, and its neurons' outputs meet in MAXNET's contest
    has_patterns = False  # it stores its weights instead of learning them
    no = 0  # how the answer no is written

    def check(self, weights: Floats, values: Floats) -> None:
        """Refuse weights, or rows' values, that this kind does not take. Both are flat and without gaps."""

    def written(self, values: Floats) -> Floats:
        """The engine's values, where yes is 1 and no is 0, as this kind's are written."""
        return values

    def new_weight(self, n_inputs: int) -> float:
        """Each weight of a neuron that is added."""
        return self.no

    def outputs(self, values: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """For a kind with a contest: the outputs (rows x neurons), and the same as they enter it."""
        raise NotImplementedError

    def learnt(self, weights: Floats, row: Floats, rate: float) -> Floats:
        """For a kind with a contest and no patterns: the weights after one row (1 x inputs)."""
        raise NotImplementedError


class MaxnetLesson(LessonKind):
    """Rows of ones and zeros, and weights from 0 to 1."""

    has_contest = True

    def check(self, weights: Floats, values: Floats) -> None:
        refuse(values[~np.isin(values, (0, 1))], later("MAXNET's rows hold only 1 and 0, not {value}."))
        refuse(weights[(weights < 0) | (weights > 1)], later("MAXNET's weights are 0 to 1, not {value}."))

    def new_weight(self, n_inputs: int) -> float:
        return 1 / n_inputs

    def outputs(self, values: Floats, weights: Floats) -> tuple[Floats, Floats]:
        from engine.competitive.maxnet import maxnet_outputs

        outputs = maxnet_outputs(np.nan_to_num(values), weights)
        return outputs, outputs

    def learnt(self, weights: Floats, row: Floats, rate: float) -> Floats:
        from engine.competitive.maxnet import learn

        moving = weights.astype(np.float64)
        learn(moving, Rows.of(row).packed, np.arange(1), rate)
        return moving


class HammingLesson(LessonKind):
    """Rows and patterns of +1 and -1."""

    has_contest = True
    has_patterns = True
    no = -1

    def check(self, weights: Floats, values: Floats) -> None:
        both = np.append(weights, values)
        refuse(both[np.abs(both) != 1], later("A Hamming network takes only +1 and −1, not {value}."))

    def written(self, values: Floats) -> Floats:
        return 2 * values - 1

    def outputs(self, values: Floats, weights: Floats) -> tuple[Floats, Floats]:
        from engine.competitive.hamming import hamming_outputs, lifted

        outputs = hamming_outputs(np.nan_to_num(values), weights)
        return outputs, lifted(outputs, weights.shape[1])


LESSON_KINDS: dict[LessonKey, LessonKind] = {
    "maxnet": MaxnetLesson(),
    "hamming": HammingLesson(),
    "layer": LessonKind(),
}


def refuse(wrong: Floats, refusal: Text) -> None:
    """Refuse the first of the `wrong` values, if there is one. It fills the place {value}."""
    if len(wrong):
        raise UserError(refusal.filled(value=exact_text(float(wrong[0]))))
