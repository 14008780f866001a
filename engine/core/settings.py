"""What the settings of every stage share."""

import math

import msgspec

from engine.core.errors import UserError
from engine.core.formatting import exact_text
from engine.core.translation import tr


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A group of settings that checks itself when it is made. None means "choose it from the data"."""


def require_within(value: float | None, low: float, high: float, name: str) -> None:
    """Refuse a value outside its range. `name` is what users call the setting."""
    if value is None or low <= value <= high:
        return
    values = {"name": name, "value": exact_text(value), "low": exact_text(low)}
    if high == math.inf:
        raise UserError(tr("The setting “{name}” must be at least {low}, not {value}.", **values))
    raise UserError(
        tr("The setting “{name}” must be from {low} to {high}, not {value}.", high=exact_text(high), **values)
    )
