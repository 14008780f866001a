"""Find where a table ends: at another table, or at the notes below it."""

import re
import statistics
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from engine.core.arrays import Ints
from engine.tables.categories import tidy
from engine.tables.detect.first_rows import FirstRows, Row, Sort, count_filled, is_all_names, sort_of
from engine.tables.detect.total_labels import is_total_label
from engine.tables.grid import Grid
from engine.tables.parse.numbers import plain_number

_NOTE = re.compile(
    r"[*#©¹²³`_(]|(\S)\1{4}|-{3}|\d\) ?\D|.*: |.*:$|(source|notes?|источник|примечани[ея]|zdroj|pozn\w*)\b",
    re.IGNORECASE,
)
_BREAK_ENTRIES = 4_000  # bounds the search for another table in a file full of empty rows
_TITLE_ROWS = 3
_LAST_ROWS = 40
_MOST_PAGES = 500
_COMPARED_ROWS = 20


def start_of_other_table(grid: Grid, head: FirstRows, names: list[str], body: Ints) -> int:
    """Where in `body` another table starts, or the length of `body` if none does.

    A row of names is not enough, since a row of remarks such as "pending" looks the same. It takes two more
    signs, and where no empty row comes before it, the rows below must be of another kind.
    """
    after_gaps = 1 + np.flatnonzero(np.diff(grid.row_numbers[body]) > 1)
    breaks: list[int] = after_gaps[: 1 + _BREAK_ENTRIES // len(grid.columns)].tolist()
    last_rows = range(len(body))[2:][-_LAST_ROWS:]
    near = sorted(
        {*last_rows, *(at for start in breaks for at in range(len(body))[start:][: _TITLE_ROWS + 1])}
    )
    rows = dict(zip(near, grid.texts(body[near]), strict=True))
    for start in sorted({*breaks, *last_rows}):
        empty_rows = int(grid.row_numbers[body[start]] - grid.row_numbers[body[start - 1]]) - 1
        at = start
        while at < start + _TITLE_ROWS and at + 1 in rows and count_filled(rows[at]) == 1:
            at += 1
        if at >= len(body) - 1 or not _has_other_names(head, names, rows[at]):
            continue
        above = grid.texts(body[max(0, start - _COMPARED_ROWS) : start])
        if _is_labelled_alike(head, rows[at], above):
            continue
        unlike = _share_unlike(above, grid.texts(body[at + 1 : at + 1 + _COMPARED_ROWS]))
        weak_signs = (empty_rows > 1, unlike > 0, unlike >= 0.5, head.values_and_words(rows[at])[1] >= 4)
        if empty_rows and (at > start or _starts_like_header(head, names, rows[at]) or sum(weak_signs) >= 2):
            return start
        if unlike > 0.5 and at < len(body) - 3:
            return start
    return len(body)


def _has_other_names(head: FirstRows, names: list[str], row: Row) -> bool:
    same = sum(bool(row[i]) and tidy(row[i]) in names[i] for i in head.typed)
    if head.typed and 2 * same >= len(head.typed):
        return False
    if _starts_like_header(head, names, row):  # the rest may be years
        return count_filled(row) > 1 and [tidy(text) for text in row] != names[: len(row)]
    has_more_columns = any(text and not names[index] for index, text in enumerate(row))
    return is_all_names(row, 2) and (bool(head.typed) or has_more_columns or not head.is_wide(row))


def _starts_like_header(head: FirstRows, names: list[str], row: Row) -> bool:
    """Whether the row starts with the first column's name, and that is none of the column's values."""
    first = head.used[0] if head.used else 0
    return (
        sort_of(row[first]) == "word"
        and tidy(row[first]) == names[first]
        and head.body[first].count(row[first]) < 2
    )


def _is_labelled_alike(head: FirstRows, row: Row, above: list[Row]) -> bool:
    """Whether the row has a label that a row above has too, but for its digits."""
    return any(
        re.sub(r"\d+", "0", row[index]) == re.sub(r"\d+", "0", other[index])
        for index in head.used
        if index not in head.typed and row[index]
        for other in above
    )


def _share_unlike(above: list[Row], below: list[Row]) -> float:
    """The share of the filled columns whose entries below are of another sort or size than those above."""
    unlike = []
    for upper, lower in zip(zip(*above, strict=True), zip(*below, strict=True), strict=True):
        sorts = {_usual_sort(upper), _usual_sort(lower)}
        if sorts != {"gap"}:
            unlike.append(len(sorts) > 1 or (sorts == {"number"} and _is_far_off(upper, lower)))
    return sum(unlike) / max(1, len(unlike))


def _usual_sort(entries: Sequence[str]) -> Sort:
    sorts = Counter(sort for sort in map(sort_of, entries) if sort != "gap")
    return sorts.most_common(1)[0][0] if sorts else "gap"


def _is_far_off(upper: Sequence[str], lower: Sequence[str]) -> bool:
    """Whether the sizes differ by far more than either part's own spread would explain."""
    first, second = (
        [size for text in entries if (size := plain_number(text.lstrip("-"))) is not None]
        for entries in (upper, lower)
    )
    if len(first) < 3 or not second:
        return False
    return any(
        not min(sizes) / 3 <= statistics.median(others) <= 3 * max(sizes)
        for sizes, others in ((first, second), (second, first))
        if len(sizes) >= 3
    )


def notes_below(grid: Grid, head: FirstRows, body: Ints) -> Ints:
    """The rows after the table's end. A last row that merely lacks its numbers is not among them."""
    tail = body[-_LAST_ROWS:]
    rows = grid.texts(tail)
    usual = [row for row in (*head.rows[len(head.rows) // 3 : -1], *rows[:-1]) if head.is_wide(row)]
    longest = [max(map(len, entries)) for entries in zip(*usual, rows[0], strict=True)]
    end = _start_of_signatures(grid, head, tail, rows)
    scattered = False  # a row further down has words where the table has numbers, and lacks the first column
    for index in range(end - 1, 0, -1):
        row = rows[index]
        if not any(row):  # its entries are in the columns that are not looked at
            break
        position, text = next((i, text) for i, text in enumerate(row) if text)
        values, words = head.values_and_words(row)
        worded = bool(_NOTE.match(text)) and sort_of(text) == "word"
        if values:  # only a detail such as "Rows:, 344" can be a note
            is_data = not worded or all(row[i] for i in head.used) or is_total_label(text)
        else:
            is_data = head.is_wide(row) and not (worded and head.typed)
        if is_data:
            break
        scattered |= bool(words) and not values and not row[head.used[0]]
        set_apart = grid.row_numbers[tail[index]] > grid.row_numbers[tail[index - 1]] + 1
        if count_filled(row) == 1 and sort_of(text) != "gap":
            short_line = grid.widths is not None and grid.widths[tail[index]] == 1 and len(head.used) > 1
            long_text = len(text) > max(30, 2 * longest[position])
            starts_notes = set_apart or worded or words or short_line or long_text
        else:
            starts_notes = (set_apart and head.typed) or (worded and words and not values)
        if starts_notes or scattered or not any(row[i] for i in head.used):
            end = index
    return tail[end:]


def _start_of_signatures(grid: Grid, head: FirstRows, tail: Ints, rows: list[Row]) -> int:
    """Where the last rows start that stand apart and have words but no values, or else their end."""
    counts = [head.values_and_words(row) for row in rows]
    start = max((index + 1 for index, (values, _) in enumerate(counts) if values), default=len(rows))
    if start == len(rows) or not any(words for _, words in counts[start:]):
        return len(rows)
    return start if grid.row_numbers[tail[start]] > grid.row_numbers[tail[start - 1]] + 1 else len(rows)


def notes_between(
    grid: Grid, head: FirstRows, titles: list[Row], body: Ints, repeats: Ints
) -> tuple[Ints, int]:
    """The notes and titles that come before repeats of the header, and where in `body` the table ends.

    It ends early where the same rows come again under another detail, such as "Unit: percent".
    """
    details = dict(map(_detail, titles))
    between = [body[:0]]
    for start in np.unique(np.searchsorted(body, repeats))[:_MOST_PAGES].tolist():
        if not 1 < start < len(body):
            continue
        before = body[max(1, start - len(titles)) : start]
        # A title such as "Page, 2" could pass for data, were it not above the first header too.
        labels = (label for label, _ in map(_detail, reversed(grid.texts(before))))
        data_end = start - len(list(takewhile(details.__contains__, labels)))
        notes = np.append(notes_below(grid, head, body[:data_end]), body[data_end:start])
        if not len(notes):
            continue
        changed = any(details.get(label, value) != value for label, value in map(_detail, grid.texts(notes)))
        first_labels, next_labels = (grid.narrowed(1).texts(body[at : at + 3]) for at in (0, start))
        if changed and first_labels == next_labels:
            return np.concatenate(between), start
        between.append(notes)
    return np.concatenate(between), len(body)


def _detail(row: Row) -> tuple[str, str]:
    """A title's label and the rest of it, which is blank if it is a number, as a page's is."""
    label, _, value = ":".join(text.rstrip(":") for text in row if text).partition(":")
    return label, value.strip() if sort_of(value.strip()) == "word" else ""
