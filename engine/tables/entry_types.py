"""What a workbook's entry can hold. Kept apart so that the process which reads a workbook starts quickly."""

from enum import IntEnum


class EntryType(IntEnum):
    """What an entry was stored as."""

    TEXT = 0
    NUMBER = 1
    DATE = 2
    TIME = 3  # a time of day or a duration
    TRUTH = 4
