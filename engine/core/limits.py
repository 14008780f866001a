"""Every size limit of the product."""

from engine.core.errors import UserError
from engine.core.translation import Text

MAX_ROWS = 12_000_000
MAX_COLUMNS = 16_384
MAX_TABLE_ENTRIES = 1_500_000_000
EXCEL_ROWS = 1_048_576
EXCEL_COLUMNS = 16_384
EXCEL_FORMULA_LENGTH = 8_192
EXCEL_NESTING = 64
EXCEL_ARGUMENTS = 255
MAX_INPUTS = 2_500
MAX_MATRIX_VALUES = 1_000_000_000
MAX_CELLS = 10_000
MAX_MAP_SIDE = 1_000
MAX_CLUSTERS = 100
MAX_EPOCHS = 100_000
MAX_LVQ_STEPS = 100_000_000
MAX_LESSON_NEURONS = 30
MAX_LESSON_INPUTS = 200
MAX_LESSON_ROWS = 500
MAX_LISTED_ROWS = 100_000
MAX_STEPS = 500
MAX_FORMULA_LENGTH = 8_192
MAX_FORMULA_DEPTH = 64
MAX_FORMULA_BYTES = 1024**3
MAX_UNPACKED_WORKBOOK_BYTES = 2 * 1024**3
MAX_UNPACKED_PROJECT_BYTES = 8 * 1024**3


def check_limit(amount: int, limit: int, refusal: Text) -> None:
    """Refuse an amount past its limit. The two fill the places {amount} and {limit} of the `refusal`."""
    if amount > limit:
        from engine.core.formatting import count_text  # a child process starts sooner without Babel

        raise UserError(refusal.filled(amount=count_text(amount), limit=count_text(limit)))
