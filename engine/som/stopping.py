"""Which stop condition, if any, has been met."""

from engine.som.quality import Errors
from engine.som.settings import ErrorGoals, Stop

EPOCH_LIMIT = "The epoch limit was reached"
BY_USER = "You chose when to stop"


def stop_reason(
    stop: Stop, train: Errors | None, test: Errors | None, movement: float, is_last: bool
) -> str | None:
    if stop.at_epoch is not None:
        return BY_USER if is_last else None
    if stop.movement is not None and movement <= stop.movement:
        return f"The weights moved by no more than {stop.movement:g}"
    reached = _reached(stop.train, train, "training") or _reached(stop.test, test, "test")
    return reached or (EPOCH_LIMIT if is_last else None)


def _reached(goals: ErrorGoals, errors: Errors | None, sample: str) -> str | None:
    if errors is None:
        return None
    if goals.mean_error is not None and errors.mean <= goals.mean_error:
        return f"The mean error on the {sample} rows fell to {goals.mean_error:g}"
    if goals.largest_error is not None and errors.largest <= goals.largest_error:
        return f"The largest error on the {sample} rows fell to {goals.largest_error:g}"
    if goals.recognised is not None and errors.recognised >= goals.recognised:
        return f"{100 * goals.recognised:g}% of the {sample} rows were recognised"
    return None
