"""Find the rows whose numbers are the sums of other rows.

A row with a label such as "Total" is checked against the few sets of rows that the label can mean. A row
without one must be the sum of a run of its neighbours, or of the whole table, beyond any coincidence.
Rates add up to nothing, so their totals are known by a label that can mean nothing else.
"""

from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, every_nth
from engine.core.translation import Text
from engine.tables.column import Column
from engine.tables.detect.row_notes import RowNote, row_notes
from engine.tables.detect.statistic_rows import find_summaries
from engine.tables.detect.subtotal_runs import sums_of_runs
from engine.tables.detect.subtotal_subsets import sums_of_subsets
from engine.tables.detect.sum_evidence import MARGIN_BITS, NEAR, Evidence, Parts, finest_step, parts_of, weigh
from engine.tables.detect.total_labels import breakdown_rows, labelled_rows, totals_by_label

_COLUMNS_CHECKED = 256
_PROBE_ROWS = 20_000  # a long table is searched throughout only if its start shows totals
_PROBE_ENTRIES = 1_000_000
_SHORT_TABLE = 1_000  # rows, up to which the slower searches are made
_SEARCH_ENTRIES = 20_000_000
Tick = Callable[[], None]


def find_totals(columns: list[Column], row_numbers: Ints, tick: Tick) -> tuple[Bools, list[Text]]:
    """A mask of the totals, and notes about them."""
    totals = np.zeros(len(row_numbers), dtype=bool)
    numeric = [column for column in columns if column.kind == "number"]
    numeric = numeric[every_nth(len(numeric), _COLUMNS_CHECKED)]
    if not numeric or len(totals) < 3:
        return totals, []
    with np.errstate(all="ignore"):  # sums of values like 1e308 overflow, and then match nothing
        ledger = _Ledger([column.numbers for column in numeric], tick)
        labelled = labelled_rows(columns, tick)
        totals[ledger.verify_labelled(labelled, columns)] = True
        ledger.search_runs(totals, breakdown_rows(columns) if len(totals) <= _SHORT_TABLE else labelled[:0])
        ledger.search_subsets(totals)
        # The label of a grand total is borne out only once the unlabelled subtotals are set aside.
        pending = labelled[~totals[labelled]].tolist()
        ledger.search_grand_total(totals, (pending if len(pending) <= 2 else []) + _unlabelled_ends(columns))
        sums = np.flatnonzero(totals)
        summaries = find_summaries(columns, numeric, totals, tick)
    totals[summaries] = True
    named, doubtful = totals_by_label(columns, labelled, totals)
    totals[named] = True
    found = {
        RowNote.SUMS: sums,
        RowNote.STATISTICS: np.array(summaries),
        RowNote.NAMED_TOTALS: named,
        RowNote.DOUBTFUL_TOTALS: doubtful,
    }
    return totals, row_notes(row_numbers, found)


def _unlabelled_ends(columns: list[Column]) -> list[int]:
    """A last row that alone has nothing in the first column is as good as labelled."""
    first = columns[0]
    return [len(first) - 1] if first.missing == 1 and first.gaps[-1] and len(first) > 3 else []


class _Ledger:
    """A table's columns of numbers, and the searches for sums among their rows."""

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
        by_column = []
        for values, value in zip(self._columns, total, strict=True):  # one column's copy at a time
            self._tick()
            by_column.append(parts_of(values[others], value))
        return weigh(total, Parts(*map(np.array, zip(*by_column, strict=True))), self._steps, labelled)

    def verify_labelled(self, labelled: Ints, columns: list[Column]) -> list[int]:
        """The labelled rows whose numbers bear the label out."""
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

    def search_runs(self, totals: Bools, breakdowns: Ints) -> None:
        """Mark the sums of neighbouring rows, innermost first. `breakdowns` are labelled "of which"."""
        width, labelled = len(self._columns), totals.copy()
        step = min(_PROBE_ROWS, _PROBE_ENTRIES // width)
        for start in range(0, self._n_rows if width > 1 else 0, step // 2):  # the windows overlap
            window = slice(start, start + step)
            found = sums_of_runs(self._rows(window), labelled[window], breakdowns, self._steps, self._tick)
            totals[window] |= found
            if not found.any() or window.stop >= self._n_rows:
                break

    def search_subsets(self, totals: Bools) -> None:
        """Only in a short table that is known to hold totals."""
        if totals.any() and self._n_rows <= _SHORT_TABLE:
            totals |= sums_of_subsets(self._rows(slice(None)), totals, self._steps, self._tick)


def _bears_out_label(evidence: Evidence) -> bool:
    return evidence.share >= 0.5 or evidence.bits >= 10
