"""Find the rows whose numbers are the sums of other rows.

A row with a label such as "Total" is checked against the few sets of rows that the label can mean. A row
without one must be the sum of a run of its neighbours, or of the whole table, beyond any coincidence.
"""

from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa

from engine.core.arrays import Bools, Floats, Ints
from engine.core.translation import Text, later_n
from engine.tables.column import Column
from engine.tables.detect.statistic_rows import find_summaries
from engine.tables.detect.subtotal_runs import sums_of_runs
from engine.tables.detect.subtotal_subsets import sums_of_subsets
from engine.tables.detect.sum_evidence import MARGIN_BITS, NEAR, Evidence, Parts, finest_step, parts_of, weigh
from engine.tables.entries import Array, as_text, is_numeric, matches, pieces, raw_bytes, take, where_watched
from engine.tables.notes import rows_named

_WORDS = "(sub-?)?totals?|sum|итого?|всего|сумма|celkem|součet|úhrn(em)?|(ins)?gesamt|summe|razem|spolu"
_FIRST_WORDS = "all|overall|σ"
_LABEL = rf"(?i)(^|\PL)({_WORDS})(\PL|$)|^\s*({_FIRST_WORDS})(\s|$)"
_COLUMNS_CHECKED = 256
_PROBE_ROWS = 20_000  # a long table is searched throughout only if its start shows totals
_PROBE_ENTRIES = 1_000_000
_SUBSET_ROWS = 1_000
_SEARCH_ENTRIES = 20_000_000
Tick = Callable[[], None]


def find_totals(columns: list[Column], row_numbers: Ints, tick: Tick) -> tuple[Bools, list[Text]]:
    """A mask of the totals, and notes about them."""
    totals = np.zeros(len(row_numbers), dtype=bool)
    numeric = _spread([column for column in columns if column.kind == "number"], _COLUMNS_CHECKED)
    if not numeric or len(totals) < 3:
        return totals, []
    with np.errstate(all="ignore"):  # sums of values like 1e308 overflow, and then match nothing
        ledger = _Ledger([column.numbers for column in numeric], tick)
        labelled = _labelled_rows(columns, tick)
        totals[ledger.verify_labelled(labelled, columns)] = True
        ledger.search_runs(totals)
        ledger.search_subsets(totals)
        # The label of a grand total is borne out only once the unlabelled subtotals are set aside.
        pending = labelled[~totals[labelled]].tolist()
        ledger.search_grand_total(totals, (pending if len(pending) <= 2 else []) + _unlabelled_ends(columns))
        summaries = find_summaries(columns, numeric, totals, tick)
    notes = []
    if totals.any():
        notes.append(
            later_n(
                "Taken as a total, being a sum of other rows: row {rows}.",
                "Taken as totals, being sums of other rows: {n} rows ({rows}).",
                int(totals.sum()),
                rows=rows_named(row_numbers[totals]),
            )
        )
    if summaries:
        totals[summaries] = True
        notes.append(
            later_n(
                "Taken as a total, being a statistic of the other rows: row {rows}.",
                "Taken as totals, being statistics of the other rows: {n} rows ({rows}).",
                len(summaries),
                rows=rows_named(row_numbers[sorted(summaries)]),
            )
        )
    doubtful = labelled[~totals[labelled]]
    if 0 < len(doubtful) <= max(3, len(totals) / 10):
        notes.append(
            later_n(
                "Labelled like a total, but not a sum of other rows, and so kept as data: row {rows}.",
                "Labelled like totals, but not sums of other rows, and so kept as data: {n} rows ({rows}).",
                len(doubtful),
                rows=rows_named(row_numbers[doubtful]),
            )
        )
    return totals, notes


def is_total_label(text: str) -> bool:
    return bool(matches(pa.array([text]), _LABEL)[0])


def _spread(columns: list[Column], count: int) -> list[Column]:
    return columns[:: 1 + (len(columns) - 1) // count] if columns else []


def _labelled_rows(columns: list[Column], tick: Tick) -> Ints:
    labelled = np.zeros(len(columns[0]), dtype=bool)
    worded = [
        column for column in columns if column.kind in ("category", "text") and not is_numeric(column.entries)
    ]
    for column in worded[:3]:
        tick()
        if column.kind == "category":
            codes, levels = column.categories
            labelled |= np.append(matches(pa.array(levels, pa.string()), _LABEL), False)[codes]
        else:
            labelled |= where_watched(column.entries, _is_labelled, lambda done: tick())
    for column in columns[:3]:  # a label typed in a column of numbers or dates
        for rows, piece in pieces(take(column.entries, column.strays)):
            labelled[column.strays[rows]] |= matches(as_text(piece), _LABEL)
    return np.flatnonzero(labelled)


def _is_labelled(text: Array) -> Bools:
    # Most pieces have none of the words, and one search of all their text shows that far sooner.
    if not matches(pa.array([raw_bytes(text)], pa.string()), f"(?i){_WORDS}|{_FIRST_WORDS}")[0]:
        return np.zeros(len(text), dtype=bool)
    return matches(text, _LABEL)


def _unlabelled_ends(columns: list[Column]) -> list[int]:
    """A last row that alone has nothing in the first column is as good as labelled."""
    first = columns[0]
    return [len(first) - 1] if first.missing == 1 and first.gaps[-1] and len(first) > 3 else []


class _Ledger:
    def __init__(self, columns: list[Floats], tick: Tick) -> None:
        self._columns, self._tick = columns, tick
        self._n_rows = len(columns[0])
        self._steps = np.array([finest_step(values[:2000]) for values in columns])

    def _rows(self, rows: Ints | Bools | slice | int) -> Floats:
        return np.stack([values[rows] for values in self._columns], axis=-1)

    def _weigh(self, row: int, others: Ints | Bools, labelled: bool) -> Evidence:
        total = self._rows(row)
        if len(others) * len(total) <= _PROBE_ENTRIES:
            return weigh(total, parts_of(self._rows(others), total), self._steps, labelled)
        each = []
        for values, value in zip(self._columns, total, strict=True):  # one column's copy at a time
            self._tick()
            each.append(parts_of(values[others], value))
        return weigh(total, Parts(*map(np.array, zip(*each, strict=True))), self._steps, labelled)

    def verify_labelled(self, labelled: Ints, columns: list[Column]) -> list[int]:
        plain = np.ones(self._n_rows, dtype=bool)
        plain[labelled] = False
        strong: list[int] = []
        weak: list[int] = []
        for index, row in enumerate(labelled.tolist()):
            self._tick()
            if index == 20 and len(strong) + len(weak) < 5:
                return strong  # the word is an ordinary value here
            for others in self._meanings(index, labelled, plain, columns):
                evidence = self._weigh(row, others, labelled=True)
                if evidence.convinces(MARGIN_BITS):
                    strong.append(row)
                elif _bears_out_label(evidence):
                    weak.append(row)
                else:
                    continue
                break
        return strong + weak if 2 * (len(strong) + len(weak)) >= len(labelled) else strong

    def _meanings(self, index: int, labelled: Ints, plain: Bools, columns: list[Column]) -> Iterator[Ints]:
        """The rows since the label before, those up to the next, all rows, or those of the same group."""
        row = int(labelled[index])
        yield np.arange(labelled[index - 1] + 1 if index else 0, row)
        yield np.arange(row + 1, labelled[index + 1] if index + 1 < len(labelled) else self._n_rows)
        if len(labelled) > 1 and (index < 2 or index >= len(labelled) - 2 or self._n_rows <= _PROBE_ROWS):
            yield np.flatnonzero(plain)
        if self._n_rows * len(labelled) <= 50 * _SEARCH_ENTRIES and self._n_rows <= 10 * _PROBE_ROWS:
            same = [
                plain & (column.categories.codes == column.categories.codes[row])
                for column in columns[:4]
                if column.kind != "text"
            ]
            groups = [group for group in same if np.count_nonzero(group) >= 2]
            yield from map(np.flatnonzero, groups)
            if len(groups) > 1:
                yield np.flatnonzero(np.logical_and.reduce(groups))

    def search_grand_total(self, totals: Bools, labelled: list[int]) -> None:
        """Mark the sum of all the rows that are not totals, wherever it stands."""
        suspects: Counter[int] = Counter()
        known = np.flatnonzero(totals)
        for values in self._columns[:: 1 + len(self._columns) * self._n_rows // _SEARCH_ENTRIES]:
            self._tick()
            whole = values.sum()
            half = ((np.nansum(values) if np.isnan(whole) else whole) - np.nansum(values[known])) / 2
            if half:
                low, high = half - NEAR * abs(half), half + NEAR * abs(half)
                suspects.update(np.flatnonzero((values >= low) & (values <= high) & ~totals)[:3].tolist())
        for row in dict.fromkeys([*labelled, *(row for row, _ in suspects.most_common(3))]):
            others = np.flatnonzero(~totals)
            evidence = self._weigh(row, others[others != row], labelled=row in labelled)
            at_an_end = row in (0, self._n_rows - 1) and len(others) > 4
            totals[row] |= (
                evidence.convinces(MARGIN_BITS + (0 if at_an_end else np.log2(self._n_rows)))
                or (at_an_end and evidence.share == 1 and evidence.bits >= MARGIN_BITS + 3)
                or (row in labelled and _bears_out_label(evidence))
            )

    def search_runs(self, totals: Bools) -> None:
        """Mark the sums of neighbouring rows, innermost first."""
        width, labelled = len(self._columns), totals.copy()
        step = min(_PROBE_ROWS, _PROBE_ENTRIES // width)
        for start in range(0, self._n_rows if width > 1 else 0, step // 2):  # the windows overlap
            window = slice(start, start + step)
            found = sums_of_runs(self._rows(window), labelled[window], self._steps, self._tick)
            totals[window] |= found
            if not found.any() or window.stop >= self._n_rows:
                break

    def search_subsets(self, totals: Bools) -> None:
        """Only in a short table that is known to hold totals."""
        if totals.any() and self._n_rows <= _SUBSET_ROWS:
            totals |= sums_of_subsets(self._rows(slice(None)), totals, self._steps, self._tick)


def _bears_out_label(evidence: Evidence) -> bool:
    return evidence.share >= 0.5 or evidence.bits >= 10
