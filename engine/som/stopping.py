"""Which stop condition, if any, has been met."""

from enum import StrEnum

from engine.som.quality import Errors
from engine.som.settings import Stop


class StopReason(StrEnum):
    """Why training ended. The goal that was reached is in the recipe."""

    EPOCH_LIMIT = "epoch_limit"
    BY_USER = "by_user"
    MOVEMENT = "movement"
    TRAIN_MEAN_ERROR = "train_mean_error"
    TRAIN_LARGEST_ERROR = "train_largest_error"
    TRAIN_RECOGNISED = "train_recognised"
    TEST_MEAN_ERROR = "test_mean_error"
    TEST_LARGEST_ERROR = "test_largest_error"
    TEST_RECOGNISED = "test_recognised"


def condition_met(
    stop: Stop, train: Errors | None, test: Errors | None, movement: float
) -> StopReason | None:
    """The first of the user's conditions that holds after an epoch."""
    if stop.movement is not None and movement <= stop.movement:
        return StopReason.MOVEMENT
    for sample, goals, errors in (("train", stop.train, train), ("test", stop.test, test)):
        if errors is None:
            continue
        if goals.mean_error is not None and errors.mean <= goals.mean_error:
            return StopReason(f"{sample}_mean_error")
        if goals.largest_error is not None and errors.largest <= goals.largest_error:
            return StopReason(f"{sample}_largest_error")
        if goals.recognised is not None and errors.recognised >= goals.recognised:
            return StopReason(f"{sample}_recognised")
    return None
