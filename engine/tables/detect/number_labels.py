"""Tell a row of numbers that label the columns, such as years, from a row of data."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from engine.tables.detect.first_rows import FirstRows, Row, sort_of
from engine.tables.parse.numbers import plain_number


def is_scale(head: FirstRows, row: Row, hinted: bool) -> bool:
    """Whether the row's numbers are years, or 0, 1, 2, or ages, or wavelengths.

    `hinted` says that something else already speaks for a header.
    """
    entries = {i: row[i] for i, sort in head.typed.items() if sort == sort_of(row[i]) == "number"}
    labels = {i: label for i, text in entries.items() if (label := plain_number(text)) is not None}
    if not entries or len(labels) < len(entries):
        return False
    steps = [round(b - a, 6) for a, b in pairwise(labels.values())]
    ordered = all(step > 0 for step in steps) or all(step < 0 for step in steps)
    even = ordered and len(steps) > 1 and len(set(steps)) == 1
    unlike = 2 * sum(not _is_usual(label, head.body[i]) for i, label in labels.items()) > len(labels)
    nearly_even = ordered and len(steps) > 2 and max(map(abs, steps)) < 1.5 * min(map(abs, steps))
    if nearly_even and all(_is_far_out(label, head.body[i]) for i, label in labels.items()):
        return True
    if all(label.is_integer() and 1900 <= label <= 2100 for label in labels.values()):
        yearly = sum(abs(step) == 1 for step in steps)
        return unlike or hinted or (even and yearly >= 2)
    blank_corner = not row[head.used[0]] and all(head.body[head.used[0]])
    if hinted or blank_corner:
        return ordered and (unlike or even) and all(label.is_integer() or even for label in labels.values())
    from_zero = next(iter(labels.values())) == 0 and steps[:1] == [1]
    return even and unlike and len(labels) >= (3 if from_zero else 5) and not _steps_evenly(head, labels)


def counts_questions(head: FirstRows, row: Row) -> bool:
    """Whether the row is 1, 2, 3, 4 over the answers to four questions or more."""
    entries = [row[index] for index in head.typed]
    counted = any(entries == [str(first + n) for n in range(len(entries))] for first in (0, 1))
    return counted and len(entries) >= 4 and not _steps_evenly(head, head.typed)


def numbers_columns(head: FirstRows, row: Row) -> bool:
    """Whether it is the row "А 1 2 3" that official forms put under their header."""
    entries = [row[index] for index in head.used]
    lettered = (
        len(entries) > 3 and entries[0] in ("А", "A", "а", "a") and len(head.body[head.used[0]][-1]) > 2
    )
    numbers = entries[1:] if lettered else entries
    counted = numbers == [str(number + 1) for number in range(len(numbers))]
    return counted and len(entries) >= 3 and len(head.typed) < len(entries)


def _is_usual(label: float, column: Sequence[str]) -> bool:
    """Whether the label could be one more value of its column."""
    others = list(column)
    if f"{label:g}" in others and len(others) > 1:
        others.remove(f"{label:g}")  # in a short table, the row itself
    whole = [float(text) for text in others if text.removeprefix("-").isdecimal()]
    near = any(abs(value - label) <= 0.05 * label + 10 for value in whole)
    return near and 2 * len(whole) > len(others)


def _is_far_out(label: float, column: Sequence[str]) -> bool:
    sizes = [size for text in column if (size := plain_number(text.lstrip("-"))) is not None]
    return len(sizes) >= 2 and label > 20 * max(sizes)


def _steps_evenly(head: FirstRows, indices: Iterable[int]) -> bool:
    """Whether the last row steps evenly too, as made-up data does."""
    last = [head.body[index][-1] for index in indices]
    return all(map(str.isdecimal, last)) and len({int(b) - int(a) for a, b in pairwise(last)}) == 1
