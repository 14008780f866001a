"""The one fault that is shown to users."""


class UserError(Exception):
    """A fault the user can mend. The message names the file, column or setting, and what to do."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise UserError(message)


OUT_OF_MEMORY = (
    "There is not enough free memory for this. Close other programs, or use fewer rows or columns."
)
