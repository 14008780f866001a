"""The one fault that is shown to users."""

from engine.core.translation import tr


class UserError(Exception):
    """A fault the user can mend. The message names the file, column or setting, and what to do."""


def require(condition: object, message: str) -> None:
    """Raise a UserError with the message unless the condition holds."""
    if not condition:
        raise UserError(message)


def explanation(error: UserError | MemoryError) -> str:
    """What to tell the user about a fault that they can mend."""
    if isinstance(error, MemoryError):
        return tr(
            "There is not enough free memory for this. Close other programs, or use fewer rows or columns."
        )
    return str(error)
