"""Find which of a grid's first rows are its header."""

import re
from itertools import pairwise

from engine.tables.detect.first_rows import FirstRows, Row, count_filled, is_all_names, sort_of
from engine.tables.detect.number_labels import counts_questions, is_scale, numbers_columns
from engine.tables.detect.surveys import ANSWER_HEADINGS, is_import_row, record_names
from engine.tables.number_formats import CURRENCY
from engine.tables.parse.gaps import NUMBER_GAP_WORDS

_DEEPEST_HEADER = 6
_LONGEST_PREAMBLE = 100
_LONGEST_TITLE = 12
_UNIT = re.compile(
    rf"[(\[].*|(in |v |в )?((tis|mil|тыс|млн)\.? ?)?({CURRENCY}|[%‰]|°[CF]?|[kcmµ]?[mgls][²³23]?|"
    r"t|h|ha|min|pcs|ks|years?|days?|[ксм]?[мгл][²³23]?|т|га|шт|ед|чел|лет|osob|roky)(/\w+)?\.?"
)


def find_header(head: FirstRows) -> int | None:
    """The index of the header's first row, or None if the table has no header."""
    at = _row_of_names(head)
    if at is None:
        return None
    # A name that is merged down into this row starts the header.
    for top in sorted({span.top for span in head.spans if span.top < at <= span.bottom}):
        if count_filled(head.rows[top]) > 1 and top + header_depth(head, top) > at:
            return top
    return at


def header_depth(head: FirstRows, at: int) -> int:
    """How many rows the header that starts here takes up."""
    end = at + 1
    while end - at < _DEEPEST_HEADER and end < len(head.rows) - 1 and _continues_header(head, at, end):
        end += 1
    return end - at


def are_units(head: FirstRows, row: Row) -> bool:
    """Whether the row holds units, such as kg or (%), over the columns of numbers."""
    entries = [row[index] for index in head.typed if sort_of(row[index]) != "gap"]
    return bool(entries) and all(map(_UNIT.fullmatch, entries))


def _row_of_names(head: FirstRows) -> int | None:
    rows, start = head.rows, _after_preamble(head)
    at = next((i for i in range(start, len(rows)) if _spans_table(head, rows[i])), start)
    # Questions and their parts may each leave most columns blank.
    for top in range(max(start, at - 2), min(at + 1, len(rows) - 2)):
        if count_filled(rows[top]) > 1 and _names_parts(head, top, top + 1):
            return _top_of_header(head, top)
    above = rows[at - 1] if at and head.touches_next(at - 1) else []
    has_group_names = any(above[head.used[0] + 1 :]) if above and head.used else False
    if not _holds_names(head, at):
        values, words = head.values_and_words(above) if has_group_names else (0, 0)
        return at - 1 if words and not values else None
    if has_group_names and not head.names_all(rows[at]) and not above[head.used[0]].endswith(":"):
        over_typed = any(above[index] for index in head.typed)
        return _top_of_header(head, at - 1) if over_typed and header_depth(head, at - 1) > 1 else at
    if header_depth(head, at) == 2 and head.names_all(rows[at + 1]) and not head.names_all(rows[at]):
        return at + 1  # the names of groups add nothing to names that are complete
    return at


def _top_of_header(head: FirstRows, at: int) -> int:
    """Climb to the row that names the first column, whose entry stands for the whole header's height."""
    first = head.used[0]
    for top in range(at - 1, max(-1, at + header_depth(head, at) - _DEEPEST_HEADER - 1), -1):
        row = head.rows[top]
        if head.rows[top + 1][first] or not head.touches_next(top) or not any(row[i] for i in head.typed):
            break
        if row[first] and not row[first].endswith(":") and header_depth(head, top) > at - top + 1:
            return top
    return at - 1 if _needs_groups(head, at) else at


def _needs_groups(head: FirstRows, at: int) -> bool:
    """Whether the row's names repeat, and the row just above has groups to tell them apart."""
    names = [head.rows[at][index] for index in head.typed if head.rows[at][index]]
    if not at or not head.touches_next(at - 1) or len(set(names)) == len(names):
        return False
    return sum(bool(head.rows[at - 1][index]) for index in head.typed) > 1


def _spans_table(head: FirstRows, row: Row) -> bool:
    if head.values_and_words(row)[1] == len(head.typed) > 1:
        return True
    return head.is_wide(row) or (len(head.used) == 2 and not row[head.used[0]] and bool(row[head.used[1]]))


def _after_preamble(head: FirstRows) -> int:
    """Skip remarks, and export details such as "Rows: 344", which in a narrow table look like data."""
    for at in range(min(_LONGEST_PREAMBLE, (len(head.rows) - 1) // 2), 0, -1):
        row, before = head.rows[at], head.rows[:at]
        values, words = head.values_and_words(row)
        if values or words < len(head.typed) or not head.names_all(row) or row in before:
            continue
        labelled = all(_is_labelled_detail(above) or not head.is_wide(above) for above in before)
        set_apart = not head.touches_next(at - 1) and bool(head.typed) and at <= _LONGEST_TITLE
        complete_above = any(map(head.names_all, before)) and len(head.used) > 2
        if labelled or (set_apart and not complete_above) or _follows_remarks(head, at):
            return at
        if at == 1 and _is_split_title(head, before[0]):
            return at
    # In a table of mostly gaps, a title is as full as a row, but the header is fuller than both.
    at = next((i for i, row in enumerate(head.rows) if count_filled(row) > 1), 0)
    return at if is_all_names(head.rows[at], 3) and at <= _LONGEST_TITLE else 0


def _is_labelled_detail(row: Row) -> bool:
    return next(filter(None, row), "").endswith(":")


def _follows_remarks(head: FirstRows, at: int) -> bool:
    """Whether each row above is emptier than this one, and is words or else a label and its value."""
    row = head.rows[at]
    if not head.typed or any(count_filled(above) >= count_filled(row) for above in head.rows[:at]):
        return False
    longer = [above for above in head.rows[:at] if count_filled(above) > 2]
    if longer and (are_units(head, row) or _has_slips(head, row) or is_import_row(row)):
        return False
    return not any(2 * head.values_and_words(above)[0] >= max(3, len(head.typed)) for above in longer)


def _is_split_title(head: FirstRows, row: Row) -> bool:
    """Whether it is a title like "Sales by shop, 2024", which fills a table of two columns."""
    return len(head.used) == 2 and len(row[head.used[0]].split()) > 2 and head.values_and_words(row)[0] > 0


def _holds_names(head: FirstRows, at: int) -> bool:
    row = head.rows[at]
    values, words = head.values_and_words(row)
    if len(head.rows) == 1:
        return any(sort_of(text) == "word" for text in row)
    if values == words == 0:  # only words to go by: names do not come again below
        later = head.rows[at + 1 :]
        again = [any(below[i] == row[i] for below in later) for i in head.used if sort_of(row[i]) != "gap"]
        fresh = bool(again) and 2 * sum(again) <= len(again)
        return fresh or (row in later[10:] and head.names_all(row))
    if words >= values or is_scale(head, row, hinted=words > 0) or counts_questions(head, row):
        return True
    return _repeats_names(head, head.rows[min(at + 1, len(head.rows) - 1)])


def _repeats_names(head: FirstRows, row: Row) -> bool:
    """Whether it is like Count, Percent, Count, Percent, which needs a row above to tell them apart."""
    values, words = head.values_and_words(row)
    names = {row[index] for index in head.typed} - {""}
    return not values and 2 <= len(names) <= words / 2 and not _has_slips(head, row)


def _continues_header(head: FirstRows, at: int, below: int) -> bool:
    row, upper = head.rows[below], head.rows[at:below]
    if numbers_columns(head, row) or is_import_row(row) or _names_parts(head, at, below):
        return True
    values, words = head.values_and_words(row)
    merged_down = any(at <= span.top < below <= span.bottom < at + _DEEPEST_HEADER for span in head.spans)
    unnamed = [i for i in head.used if row[i] and not any(above[i] for above in upper)]
    repeated = len(set(filter(None, upper[-1]))) < count_filled(upper[-1])
    if values:
        return bool(unnamed or repeated or merged_down) and is_scale(
            head, row, hinted=merged_down or _repeats_names(head, head.rows[below + 1])
        )
    if merged_down or (below == at + 1 and words and record_names([*upper[0], *row])):
        return True
    labels = [row[index] for index in head.used if index not in head.typed]
    if not words:  # dashes say that the columns have no unit
        return bool(labels) and not any(labels) and set(row) <= {"", "-", "–", "—"}
    if are_units(head, row):
        return True
    if (set(unnamed) & set(head.typed)) or (labels and not any(labels) and 2 * words >= len(head.typed)):
        return True
    # Under complete names, a row of words is units only if it cannot be a row with slips in it.
    entries = [row[index] for index in head.typed if row[index]]
    return words >= 2 and not _has_slips(head, row) and (not labels or len(set(entries)) > 1 or repeated)


def _has_slips(head: FirstRows, row: Row) -> bool:
    """Whether some entry also stands among the data, or is a word for a gap."""
    return any(text in head.body[i] or text.lower() in NUMBER_GAP_WORDS for i, text in enumerate(row) if text)


def _names_parts(head: FirstRows, at: int, below: int) -> bool:
    """Whether a row with nothing in the typed columns names columns that the rows above leave unnamed.

    So a survey names the parts of a question, and a pivot table its columns of labels.
    """
    row, upper = head.rows[below], head.rows[at:below]
    values, words = head.values_and_words(row)
    filled = [index for index, text in enumerate(row) if text]
    if values or not head.used or any(_is_answer(head, index, below) for index in filled):
        return False
    if ANSWER_HEADINGS.intersection(row):
        return True
    unnamed = [index for index in filled if not any(above[index] for above in upper)]
    leads = filled == head.used[: len(filled)] and max(filled, default=0) < max(head.typed, default=0)
    if (words and not leads) or not all(row[i] or any(above[i] for above in upper) for i in head.typed):
        return False
    if not head.typed:  # a row of data would fill the first column
        return bool(unnamed) and len(filled) > 1 and not row[head.used[0]] and bool(upper[0][head.used[0]])
    if len(filled) > 1:
        return bool(unnamed)
    # Over years, the corner names them and not the first column. A lone word could also head a section.
    over_years = head.values_and_words(upper[-1])[0] > 1
    return leads and bool(filled) and (bool(unnamed) or over_years) and not _has_sections(head, below + 1)


def _has_sections(head: FirstRows, start: int) -> bool:
    """Whether some row without values stands just above one with values."""
    valued = [head.values_and_words(row)[0] > 0 for row in head.rows[start:]]
    return any(below and not above for above, below in pairwise(valued))


def _is_answer(head: FirstRows, index: int, at: int) -> bool:
    """Whether the entry is one of its column's values. A tick box's column repeats its name, and no more."""
    later = {row[index] for row in head.rows[at + 1 :]} - {""}
    return head.rows[at][index] in later and len(later) > 1
