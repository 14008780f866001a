"""What the settings of every stage share."""

import math

import msgspec

from engine.core.errors import UserError
from engine.core.formatting import exact_text
from engine.core.translation import tr


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A group of settings that checks itself when it is made. None means "choose it from the data"."""


def require_within(value: float | None, low: float, high: float, key: str) -> None:
    """Refuse a value outside its range. `key` is the setting's place in a recipe, such as "map.width"."""
    if value is None or low <= value <= high:
        return
    values = {"key": key, "value": exact_text(value), "low": exact_text(low)}
    if high == math.inf:
        raise UserError(tr("The setting {key} must be at least {low}, not {value}.", **values))
    raise UserError(
        tr("The setting {key} must be from {low} to {high}, not {value}.", high=exact_text(high), **values)
    )
